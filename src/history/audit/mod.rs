//! Checks a recording against promises 1 and 2. It has only the file: no rules, and no content.
//! A cause that the recording names is believed only if the inputs and the states bear it out.
//!
//! `moves.rs` checks promise 1, and `hits.rs` checks promise 2.

mod hits;
mod moves;

use std::fmt::{self, Display};
use std::path::Path;

use super::file::{Entry, EntryReader, ReadError};
use super::{Frame, History, Record};
use crate::base::math::Tick;
use crate::input::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    /// The play space moved for no cause that promise 1 lists.
    ForcedMove,
    /// The player was hurt by an attack with no telegraph, or with too short a one.
    UnannouncedHit,
    /// These two break no promise.
    Hazard,
    Fall,
}

impl FindingKind {
    pub fn is_violation(self) -> bool {
        matches!(self, Self::ForcedMove | Self::UnannouncedHit)
    }
}

#[derive(Debug)]
pub struct Finding {
    pub tick: Tick,
    pub kind: FindingKind,
    pub what: String,
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "tick {}: {}", self.tick.0, self.what)
    }
}

#[derive(Default)]
pub struct Audit {
    pub findings: Vec<Finding>,
    pub ticks: u32,
    /// The ticks on which the play space moved.
    pub moves: u32,
    /// Enemies' hits on the player.
    pub hits: u32,
    /// Whatever follows this is not audited.
    pub damage: Option<ReadError>,
}

/// One tick, and the states on either side of it.
struct AuditedTick<'a> {
    before: &'a History,
    after: &'a History,
    frame: &'a Frame,
    input: &'a Input,
}

impl Audit {
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        let mut audit = Self::default();
        let (mut before, mut after) = (History::default(), History::default());
        let (mut moves, mut hits) = (moves::MoveAuditor::default(), hits::HitAuditor::default());
        let (mut input, mut is_rebuilt) = (Input::default(), false);
        for entry in EntryReader::open(path)? {
            match entry {
                Ok(Entry::Input(next)) => input = *next,
                Ok(Entry::Header(_)) => is_rebuilt = true,
                Ok(Entry::Record(record)) => {
                    after.append(record.clone());
                    match &*record {
                        Record::Frame(frame) => {
                            let step = AuditedTick {
                                before: &before,
                                after: &after,
                                frame,
                                input: &std::mem::take(&mut input),
                            };
                            moves.check(&step, &mut audit);
                            hits.check(&step, &mut audit);
                            audit.ticks += 1;
                        }
                        Record::Start(_) if before.objects().is_empty() => {}
                        Record::Start(_) => {
                            moves.check_start([&before, &after], (&input, is_rebuilt), &mut audit)
                        }
                    }
                    is_rebuilt = false;
                    before.append(record);
                }
                // Seeking and taking over start from these, and the audit does not.
                Ok(Entry::Snapshot(start)) if before.objects().is_empty() => {
                    for history in [&mut before, &mut after] {
                        history.append(Record::Start(*start.clone()).into());
                    }
                }
                Ok(Entry::Pack(_) | Entry::Snapshot(_) | Entry::End) => {}
                Err(error) => audit.damage = Some(error),
            }
        }
        Ok(audit)
    }

    pub fn violations(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.kind.is_violation())
    }

    fn note(&mut self, tick: Tick, kind: FindingKind, what: impl Into<String>) {
        self.findings.push(Finding {
            tick,
            kind,
            what: what.into(),
        });
    }
}
