//! `skerry history`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::history::file::{Entry, EntryReader};

pub(super) fn run(path: &Path) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_closed = false;
    for entry in EntryReader::open(path)? {
        let entry = entry?;
        is_closed = entry == Entry::End;
        if let Entry::Record(record) = entry {
            for event in record.events() {
                writeln!(out, "{}", serde_json::to_string(&event)?)?;
            }
        }
    }
    out.flush()?;
    if !is_closed {
        let note = "the recording stops here, unclosed: its run is still going, or was cut short";
        writeln!(io::stderr(), "{}: {note}", path.display())?;
    }
    Ok(())
}
