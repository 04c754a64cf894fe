//! Whether a run's telemetry and a recording are of the same play.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;

use super::Run;
use crate::frame::timings::{Hitch, Note, NoteKind};
use crate::history::file::{Entry, RecordingReader};

impl Run {
    /// Those of its hitches that happened in this recording, the worst first, each with its number. It is an error if none of the run did.
    pub fn hitches_in(
        &self,
        reader: &RecordingReader,
    ) -> anyhow::Result<Vec<(usize, &Note, &Hitch)>> {
        // Before version 3 telemetry named no recording, and only its events can show which it is of.
        let is_named = self.about.version >= 3;
        let (mut ends, mut events, mut id) = (BTreeMap::new(), BTreeSet::new(), 0);
        let mut is_of_its_build = false;
        for entry in reader.entries()? {
            match entry {
                Entry::Header(header) => {
                    id = header.id;
                    is_of_its_build |= id == 0
                        && (header.build == self.about.build || self.about.build.is_empty());
                }
                Entry::Record(record) => {
                    ends.insert(id, record.tick());
                    let unnamed = record.events().filter(|_| !is_named);
                    events.extend(unnamed.map(|it| {
                        (
                            u64::from(it.tick.0),
                            serde_json::json!(it)["kind"].to_string(),
                        )
                    }));
                }
                _ => {}
            }
        }
        let mut stretch = (!is_named).then_some(0);
        let (mut own, mut is_shared) = (Vec::new(), false);
        for note in &self.notes {
            match &note.what {
                NoteKind::Recording { id } => {
                    stretch = Some(*id);
                    is_shared |= ends.contains_key(id);
                }
                NoteKind::Hitch(hitch)
                    if stretch
                        .and_then(|id| ends.get(&id))
                        .is_some_and(|&end| note.tick <= end) =>
                {
                    own.push((note, hitch))
                }
                _ => {}
            }
        }
        let is_recorded = |event: &serde_json::Value| {
            event["tick"]
                .as_u64()
                .is_some_and(|tick| events.contains(&(tick, event["kind"].to_string())))
        };
        let is_borne_out = || {
            own.len() == self.hitches().count()
                && own
                    .iter()
                    .all(|(_, hitch)| hitch.events.iter().all(is_recorded))
        };
        ensure!(
            is_shared || !is_named && is_of_its_build && is_borne_out(),
            "this is the telemetry of another run than {}",
            reader.path.display()
        );
        let frames = BTreeSet::from_iter(own.iter().map(|(note, _)| note.frame));
        let numbered = self.worst_hitches().into_iter().zip(1..);
        Ok(numbered
            .filter(|((note, _), _)| frames.contains(&note.frame))
            .map(|((note, hitch), number)| (number, note, hitch))
            .collect())
    }
}
