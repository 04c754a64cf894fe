//! Plays a recording's History back, with no rules. A thread of its own does the reading.

use std::ops::Deref;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use anyhow::Context;

use super::{GameView, GameWorld, Playback, Recorded};
use crate::base::math::{TICK_HZ, Tick};
use crate::history::file::{Entry, EntryReader, RecordingReader};
use crate::history::{History, RECORDS_KEPT, Record};
use crate::state::Event;

const READ_AHEAD: usize = 256;
/// The view reads what a frame has added from the History's memory, and a tick may be two records.
pub(super) const MOST_TICKS_A_FRAME: f32 = (RECORDS_KEPT - 8) as f32;

/// Each is sent with the number of the seek that it follows from.
enum ReplayMessage {
    Jump(Arc<GameWorld>, Box<History>, Vec<Arc<Record>>),
    Record(Arc<Record>),
    Fault(anyhow::Error),
}

pub struct Replay {
    pub recorded: Arc<Recorded>,
    /// Times the speed of play.
    pub speed: f32,
    pub is_paused: bool,
    /// Whether it waits for what is due to be read.
    is_unhurried: bool,
    playback: Playback,
    /// Ticks that are due, and the part of the next that has gone by.
    owed: f32,
    seeks: Sender<(u64, Tick)>,
    cues: Mutex<Receiver<(u64, ReplayMessage)>>,
    seek_count: u64,
    seeking: Option<Tick>,
    events: Arc<OnceLock<Vec<(Tick, Event)>>>,
}

impl Replay {
    pub fn new(recorded: Arc<Recorded>, tick: Tick) -> anyhow::Result<Self> {
        let sought = recorded.reader.seek(tick)?;
        let ((seeks, asked), (cue, cues)) = (mpsc::channel(), mpsc::sync_channel(READ_AHEAD));
        let events = Arc::new(OnceLock::new());
        let (projected, listed, list) = (recorded.clone(), recorded.clone(), events.clone());
        let world = recorded.world(recorded.reader.stretch_at(&sought.rest))?;
        let first = (world.clone(), sought.rest);
        thread::spawn(move || project(&projected, first, &asked, &cue));
        thread::spawn(move || list.set(list_events(&listed.reader)));
        let playback = Playback::new(world, sought.history, sought.lead_in);
        Ok(Self {
            playback: playback.with_context(|| recorded.reader.path.display().to_string())?,
            speed: 1.0,
            is_paused: false,
            is_unhurried: false,

            owed: 0.0,
            seeks,
            cues: cues.into(),
            seek_count: 0,
            seeking: None,
            events,
            recorded,
        })
    }

    pub fn unhurried(self) -> Self {
        Self {
            is_unhurried: true,
            ..self
        }
    }

    /// Where it is, or is about to be.
    pub fn tick(&self) -> Tick {
        self.seeking.unwrap_or(self.history().tick())
    }

    pub fn is_at_end(&self) -> bool {
        self.tick() >= self.recorded.reader.last
    }

    /// How far it is from the tick before to the latest, from 0 to 1.
    pub fn overstep(&self) -> f32 {
        if self.is_paused {
            1.0
        } else {
            self.owed.min(1.0)
        }
    }

    /// Every event of the recording, once they have all been read.
    pub fn events(&self) -> Option<&[(Tick, Event)]> {
        self.events.get().map(Vec::as_slice)
    }

    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.min(self.recorded.reader.last);
        (self.seek_count, self.seeking, self.owed) = (self.seek_count + 1, Some(tick), 0.0);
        self.seeks.send((self.seek_count, tick)).ok();
    }

    /// Pauses, a tick further on or back. A tick forward is acted out, with its sounds.
    pub fn step(&mut self, is_forward: bool) {
        match is_forward {
            true => {
                self.owed = if self.is_paused {
                    self.owed.floor() + 1.0
                } else {
                    1.0
                }
            }
            false => self.seek(Tick(self.tick().0.saturating_sub(1))),
        }
        self.is_paused = true;
    }

    /// Moves on by so much real time, as far as has been read. After an error it cannot be shown.
    pub fn advance(&mut self, seconds: f32) -> anyhow::Result<()> {
        if !self.is_paused {
            self.owed += seconds * self.speed * TICK_HZ as f32;
        }
        self.owed = self.owed.min(MOST_TICKS_A_FRAME);
        while self.seeking.is_some() || self.owed >= 1.0 && !self.is_at_end() {
            let cues = self.cues.get_mut().unwrap_or_else(PoisonError::into_inner);
            let next = if self.is_unhurried {
                cues.recv().ok()
            } else {
                cues.try_recv().ok()
            };
            let Some((seek, cue)) = next else {
                break;
            };
            let name = || self.recorded.reader.path.display().to_string();
            match cue {
                // One that a later seek has overtaken is still shown, so that scrubbing moves the picture.
                ReplayMessage::Jump(world, history, lead_in) => {
                    self.owed *= f32::from(self.seeking.is_none());
                    self.seeking.take_if(|_| seek == self.seek_count);
                    self.playback
                        .jump(world, *history, lead_in)
                        .with_context(name)?;
                }
                _ if seek != self.seek_count => {}
                ReplayMessage::Fault(error) => return Err(error),
                ReplayMessage::Record(record) => {
                    self.owed -= f32::from(matches!(*record, Record::Frame(_)));
                    self.playback.append(record).with_context(name)?;
                }
            }
        }
        self.is_paused |= self.seeking.is_none() && self.is_at_end();
        Ok(())
    }
}

impl Deref for Replay {
    type Target = Playback;

    fn deref(&self) -> &Playback {
        &self.playback
    }
}

/// Reads on from the latest seek, until the replay is dropped.
fn project(
    recorded: &Recorded,
    first: (Arc<GameWorld>, EntryReader),
    seeks: &Receiver<(u64, Tick)>,
    cues: &SyncSender<(u64, ReplayMessage)>,
) -> Option<()> {
    let (mut count, mut reading) = (0, Some(first));
    let world_at = |reader: &EntryReader| recorded.world(recorded.reader.stretch_at(reader));
    loop {
        let asked = match seeks.try_recv() {
            Err(TryRecvError::Empty) if reading.is_some() => None,
            Err(_) => Some(seeks.recv().ok()?),
            Ok(seek) => Some(seek),
        };
        let mut next_cue = || {
            if let Some((number, tick)) = asked.into_iter().chain(seeks.try_iter()).last() {
                (count, reading) = (number, None);
                let sought = recorded.reader.seek(tick)?;
                let (world, _) = reading.insert((world_at(&sought.rest)?, sought.rest));
                return Ok(Some(ReplayMessage::Jump(
                    world.clone(),
                    sought.history.into(),
                    sought.lead_in,
                )));
            }
            let Some((world, rest)) = &mut reading else {
                return Ok(None);
            };
            match rest.next().transpose()? {
                // The content was edited here, so nothing from before can be shown beside it.
                Some(Entry::Record(record))
                    if matches!(*record, Record::Start(_))
                        && !Arc::ptr_eq(world, &world_at(rest)?) =>
                {
                    let mut history = History::default();
                    history.append(record.clone());
                    *world = world_at(rest)?;
                    return Ok(Some(ReplayMessage::Jump(
                        world.clone(),
                        history.into(),
                        vec![record],
                    )));
                }
                Some(Entry::Record(record)) => return Ok(Some(ReplayMessage::Record(record))),
                Some(_) => {}
                None => reading = None,
            }
            anyhow::Ok(None)
        };
        if let Some(cue) = next_cue().transpose() {
            cues.send((count, cue.unwrap_or_else(ReplayMessage::Fault)))
                .ok()?;
        }
    }
}

fn list_events(reader: &RecordingReader) -> Vec<(Tick, Event)> {
    let mut events = Vec::new();
    for entry in reader.entries().into_iter().flatten() {
        if let Entry::Record(record) = entry {
            events.extend(record.events().map(|it| (it.tick, it.event.clone())));
        }
    }
    events
}
