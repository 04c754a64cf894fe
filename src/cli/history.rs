//! `skerry history`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use crate::history::file::{Entry, Reader};
use crate::history::{Event, Record};
use crate::math::Tick;

#[derive(Serialize)]
struct Line<'a> {
    tick: Tick,
    #[serde(flatten)]
    event: &'a Event,
}

pub(super) fn run(path: &Path) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut is_closed = false;
    for entry in Reader::open(path)? {
        let entry = entry?;
        is_closed = entry == Entry::End;
        if let Entry::Record(record) = entry
            && let Record::Frame(frame) = &*record
        {
            for event in &frame.context {
                let tick = frame.tick;
                writeln!(out, "{}", serde_json::to_string(&Line { tick, event })?)?;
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
