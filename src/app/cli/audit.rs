//! `skerry audit`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::ensure;

use crate::history::audit::{Audit, FindingKind};

pub(super) fn run(path: &Path) -> anyhow::Result<()> {
    let (mut audit, mut out) = (Audit::of(path)?, BufWriter::new(io::stdout().lock()));
    let headings = [
        (
            FindingKind::ForcedMove,
            format!(
                "Promise 1, over {} ticks with a move. Violations",
                audit.moves
            ),
        ),
        (
            FindingKind::UnannouncedHit,
            format!("Promise 2, over {} hits by enemies. Violations", audit.hits),
        ),
        (FindingKind::Hazard, "Hazards".into()),
        (FindingKind::Fall, "Falls".into()),
    ];
    writeln!(out, "Ticks audited: {}", audit.ticks)?;
    for (kind, heading) in headings {
        let found = || audit.findings.iter().filter(|finding| finding.kind == kind);
        writeln!(out, "{heading}: {}", found().count())?;
        found().try_for_each(|finding| writeln!(out, "  {finding}"))?;
    }
    out.flush()?;
    audit.damage.take().map_or(Ok(()), Err)?;
    ensure!(
        audit.ticks > 0,
        "{}: it ends before its first tick",
        path.display()
    );
    let first = audit.violations().next();
    first.map_or(Ok(()), |first| {
        anyhow::bail!("{}: a promise is broken, first at {first}", path.display())
    })
}
