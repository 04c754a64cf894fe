//! `skerry exclude`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::ensure;

use crate::base::user_file::{FileBatch, MayReplace};
use crate::content::unknown;
use crate::telemetry::study::{EXCLUSION, Study, is_same_name, run_folders};

/// It only adds a file, so deleting that file undoes it.
pub(super) fn run(study: &Path, participant: &str, reason: &str) -> anyhow::Result<()> {
    ensure!(
        !reason.trim().is_empty(),
        "give the reason, which the report will show"
    );
    let studies = Study::read_all(&run_folders(study)?)?;
    let everyone = Vec::from_iter(studies.iter().flat_map(Study::participants).map(|it| it[0]));
    let theirs = Vec::from_iter(
        everyone
            .iter()
            .filter(|it| is_same_name(&it.participant, participant)),
    );
    let (place, names) = (study.display(), everyone.iter().map(|it| &it.participant));
    ensure!(!everyone.is_empty(), "{place}: there are no sittings in it");
    ensure!(
        !theirs.is_empty(),
        "{place}: {}",
        unknown("participant", participant, names).text
    );

    let (mut batch, mut said) = (FileBatch::default(), String::new());
    for session in theirs {
        ensure!(
            session.exclusion.is_none(),
            "{place}: `{participant}` is {} already",
            session.status().word()
        );
        let path = session.sittings[0].join(EXCLUSION);
        batch.add_bytes(
            &path,
            MayReplace::Nothing,
            format!("{}\n", reason.trim()).as_bytes(),
        )?;
        said += &format!("Excluded. To undo this, delete {}\n", path.display());
    }
    batch.commit()?;
    Ok(io::stdout().write_all(said.as_bytes())?)
}
