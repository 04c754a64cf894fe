//! Finds each frame that was late, and why.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::math::{Tick, Ticks};
use crate::base::profiler::CostCategory;
use crate::content::budgets::Budgets;
use crate::frame::timings::{FrameRow, Hitch, HitchCause, Note, NoteKind};
use crate::history::{Record, Timed};
use crate::state::Event;

/// A hitch is given the events of this long before it, up to this many.
const LATELY: Ticks = Ticks(45);
const MOST_EVENTS: usize = 8;

/// Whatever went furthest past what it is allowed, and how long it took. If nothing did, the game
/// was on time and the runtime was not.
pub fn attribute(row: &FrameRow, budgets: &Budgets) -> (HitchCause, Option<f32>) {
    let (period_ms, mut spent) = (row.budget_period_ms(), row.spent);
    let allowed = budgets.allowed(period_ms);
    // A driver may make the frame's thread wait for the GPU, and that time is then the GPU's.
    let gpu_ms = row.gpu_ms.unwrap_or(0.0);
    let is_waiting = gpu_ms > period_ms * budgets.targets.spare
        && (gpu_ms..gpu_ms * 1.5).contains(&spent[CostCategory::Render]);
    let waited_ms = if is_waiting { gpu_ms } else { 0.0 };
    spent[CostCategory::Render] -= waited_ms;
    let gpu_excess_ms = match is_waiting {
        true => row.spent.work_ms() - budgets.work_ms(period_ms).max(spent.work_ms()),
        false => gpu_ms - budgets.gpu_ms(period_ms),
    };
    let excess = |group: &CostCategory| spent[*group] - allowed[*group];
    let worst = CostCategory::GROUPS
        .into_iter()
        .max_by(|a, b| excess(a).total_cmp(&excess(b)));
    let calls = CostCategory::ALL
        .iter()
        .filter(|it| it.is_call() && **it != CostCategory::Wait);
    let calls_ms: f32 = calls.map(|&call| spent[call]).sum();
    let own = |category: CostCategory| (HitchCause::Own(category), Some(spent[category]));
    let suspects = [
        worst.map(|group| (spent.work_ms() - budgets.work_ms(period_ms), own(group))),
        Some((spent[CostCategory::Trial], own(CostCategory::Trial))),
        Some((
            calls_ms - period_ms * budgets.targets.spare,
            (HitchCause::Runtime, Some(calls_ms)),
        )),
        Some((gpu_excess_ms, (HitchCause::Gpu, row.gpu_ms))),
    ];
    let guilty = suspects
        .into_iter()
        .flatten()
        .filter(|&(excess_ms, _)| excess_ms > 0.0);
    guilty
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map_or((HitchCause::Runtime, None), |(_, cause)| cause)
}

/// Reads the rows in order. A runtime tells of a missed refresh on the frame after the late one.
#[derive(Default)]
pub(super) struct HitchAttribution {
    last: Option<FrameRow>,
    events: VecDeque<(Tick, Event)>,
}

impl HitchAttribution {
    /// `records` are those that came with `row`.
    pub fn inspect(
        &mut self,
        row: &FrameRow,
        records: &[Arc<Record>],
        budgets: &Budgets,
    ) -> Vec<Note> {
        let hitch = self
            .last
            .replace(row.clone())
            .and_then(|last| self.hitch(&last, row, budgets));
        let slow = row
            .input_to_display_ms
            .filter(|&ms| ms > budgets.targets.presence_ms);
        let slow = slow.map(|input_to_display_ms| {
            row.note(NoteKind::PresenceBreak {
                input_to_display_ms,
            })
        });
        for event in records.iter().flat_map(|record| record.events()) {
            if self.events.len() == MOST_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back((event.tick, event.event.clone()));
        }
        hitch.into_iter().chain(slow).collect()
    }

    fn hitch(&self, row: &FrameRow, next: &FrameRow, budgets: &Budgets) -> Option<Note> {
        let is_late = match next.missed {
            Some(missed) => missed > 0,
            None => row.spent.work_ms().max(row.gpu_ms.unwrap_or(0.0)) > row.budget_period_ms(),
        };
        is_late.then(|| {
            let (cause, cause_ms) = attribute(row, budgets);
            let recent = self
                .events
                .iter()
                .filter(|(tick, _)| *tick + LATELY >= row.tick);
            let events =
                recent.map(|(tick, event)| serde_json::json!(Timed { tick: *tick, event }));
            row.note(NoteKind::Hitch(Hitch {
                missed: next.missed,
                length_ms: (next.time_s - row.time_s) as f32 * 1000.0,
                cause,
                cause_ms,
                at: row.head.map(|head| head.position),
                events: events.collect(),
            }))
        })
    }
}

impl FrameRow {
    pub fn note(&self, what: NoteKind) -> Note {
        Note {
            frame: self.frame,
            time_s: self.time_s,
            tick: self.tick,
            what,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::{Content, Files};
    use crate::history::Frame;
    use crate::state::ObjectId;

    static BUDGETS: LazyLock<Budgets> =
        LazyLock::new(|| Content::load(Files::default()).unwrap().budgets);

    /// With every group just within its budget.
    fn healthy(rate_hz: f32) -> FrameRow {
        let period_ms = 1000.0 / rate_hz;
        FrameRow {
            period_ms: Some(period_ms),
            missed: Some(0),
            gpu_ms: Some(period_ms * 0.8),
            spent: BUDGETS.allowed(period_ms * 0.99),
            ..FrameRow::default()
        }
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_stall_is_blamed_on_whatever_stalled(
            rate_hz in prop::sample::select(&[72.0, 80.0, 90.0, 120.0, 144.0][..]),
            group in prop::sample::select(&CostCategory::GROUPS[..]),
            stall_ms in 20.0..500f32,
        ) {
            let blamed = |change: &dyn Fn(&mut FrameRow)| {
                let mut row = healthy(rate_hz);
                change(&mut row);
                attribute(&row, &BUDGETS).0
            };
            prop_assert_eq!(blamed(&|row| row.spent[group] += stall_ms), HitchCause::Own(group));
            prop_assert_eq!(blamed(&|row| row.gpu_ms = row.gpu_ms.map(|ms| ms + stall_ms)), HitchCause::Gpu);
            prop_assert_eq!(blamed(&|row| row.spent[CostCategory::WaitImage] += stall_ms), HitchCause::Runtime);
            let waits = |row: &mut FrameRow| (row.gpu_ms, row.spent[CostCategory::Render]) = (Some(stall_ms), stall_ms + 1.0);
            prop_assert_eq!(blamed(&waits), HitchCause::Gpu);
            prop_assert_eq!(blamed(&|_| {}), HitchCause::Runtime);
        }
    }

    #[test]
    fn a_miss_is_laid_to_the_frame_before_with_its_events_and_a_slow_answer_breaks_presence() {
        let mut attribution = HitchAttribution::default();
        let mut frame = |number: u32, change: &dyn Fn(&mut FrameRow)| {
            let mut row = FrameRow {
                frame: number.into(),
                tick: Tick(number),
                ..healthy(90.0)
            };
            change(&mut row);
            let context = vec![Event::Reload {
                actor: ObjectId::player(),
            }];
            let frame = Frame {
                tick: row.tick,
                changed: Default::default(),
                removed: Vec::new(),
                context,
            };
            attribution.inspect(&row, &[Arc::new(Record::Frame(frame))], &BUDGETS)
        };
        assert_eq!(frame(1, &|row| row.input_to_display_ms = Some(99.0)), []);
        assert_eq!(frame(100, &|row| row.spent[CostCategory::Ai] = 30.0), []);
        let notes = frame(101, &|row| {
            (row.missed, row.input_to_display_ms) = (Some(2), Some(101.0))
        });
        let [
            Note {
                frame: 100,
                what: NoteKind::Hitch(hitch),
                ..
            },
            Note {
                frame: 101,
                what: NoteKind::PresenceBreak { .. },
                ..
            },
        ] = &notes[..]
        else {
            panic!("{notes:?}");
        };
        assert_eq!(
            (hitch.cause, hitch.missed),
            (HitchCause::Own(CostCategory::Ai), Some(2))
        );
        assert_eq!(
            hitch.events,
            [serde_json::json!({ "tick": 100, "kind": "reload", "actor": "player" })]
        );
    }
}
