//! The last few seconds' rows, for the panels that show them live.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::Receiver;

use bevy::prelude::*;

use super::{FrameRow, Hitch, Note, NoteKind};

const ROWS_KEPT: usize = 360;
const HITCHES_KEPT: usize = 6;

#[derive(Resource)]
pub struct RecentFrames {
    /// Oldest first, as are the hitches.
    pub rows: VecDeque<FrameRow>,
    /// Each with its time.
    pub hitches: VecDeque<(f64, Hitch)>,
    pub presence_breaks: usize,
    finished: Mutex<Receiver<(FrameRow, Vec<Note>)>>,
}

/// For a run that has no telemetry.
impl Default for RecentFrames {
    fn default() -> Self {
        Self::new(std::sync::mpsc::channel().1)
    }
}

impl RecentFrames {
    pub(crate) fn new(finished: Receiver<(FrameRow, Vec<Note>)>) -> Self {
        Self {
            rows: default(),
            hitches: default(),
            presence_breaks: 0,
            finished: finished.into(),
        }
    }

    /// The value that this share of the rows which have one do not exceed.
    pub fn percentile(&self, share: f64, figure: impl Fn(&FrameRow) -> Option<f32>) -> Option<f32> {
        crate::base::math::percentile(
            &mut self.rows.iter().filter_map(figure).collect::<Vec<_>>(),
            share,
        )
    }

    /// The share of the display's refreshes that got a new frame.
    pub fn served(&self) -> Option<f32> {
        let known = || self.rows.iter().filter_map(|row| row.missed);
        let refreshes: u32 = known().map(|missed| missed + 1).sum();
        (refreshes > 0).then(|| known().count() as f32 / refreshes as f32)
    }
}

pub(crate) fn catch_up(mut recent: ResMut<RecentFrames>) {
    let RecentFrames {
        rows,
        hitches,
        presence_breaks,
        finished,
    } = &mut *recent;
    let arrived = finished.get_mut().into_iter().flat_map(|it| it.try_iter());
    for (row, notes) in arrived.filter(|(row, _)| !row.is_warming) {
        rows.push_back(row);
        for note in notes {
            match note.what {
                NoteKind::Hitch(hitch) => hitches.push_back((note.time_s, hitch)),
                NoteKind::PresenceBreak { .. } => *presence_breaks += 1,
                _ => {}
            }
        }
    }
    rows.drain(..rows.len().saturating_sub(ROWS_KEPT));
    hitches.drain(..hitches.len().saturating_sub(HITCHES_KEPT));
}
