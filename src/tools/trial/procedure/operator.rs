//! What the operator is told, and can do. None of it names a condition.

use std::ops::RangeInclusive;

use super::{Activity, Procedure, TrialPart, TrialStage};
use crate::base::math::TICK_S;
use crate::telemetry::study::answers::{self, Timing};

/// A rating is near the limit from this share of the way to it.
const NEAR_SHARE: f32 = 0.7;

pub struct TrialStatus {
    pub stage: String,
    /// Of a stage that is timed.
    pub stage_left_s: Option<f32>,
    /// An estimate, for the whole session.
    pub left_s: f32,
    pub rating: Option<i16>,
    pub is_near_the_limit: bool,
    pub is_off_pace: bool,
    /// Whether the operator should ask for a rating now.
    pub is_rating_wanted: bool,
    pub is_held: bool,
    pub has_agreed: bool,
}

impl Procedure {
    pub fn status(&self) -> TrialStatus {
        let doing = match (self.activity(), self.stage) {
            (_, TrialStage::Stopped) => "stopped".into(),
            (_, TrialStage::Rating { .. }) => "giving a rating".into(),
            (_, TrialStage::Ready) => "waiting to begin".into(),
            (Activity::Consent, _) => "reading the consent".into(),
            (Activity::Instructions, _) => "reading the instructions".into(),
            (Activity::Ask(asked, _), TrialStage::Asking { item, .. }) => {
                format!(
                    "{}, item {} of {}",
                    asked.title,
                    item + 1,
                    asked.items.len()
                )
            }
            (Activity::Practice(..), _) => "practising".into(),
            (Activity::Rest, _) => "resting".into(),
            (Activity::Stand(timing), _) => format!("the quiet stand {}", timing.word()),
            (Activity::Course, _) => "on the course".into(),
            (Activity::Offer, _) => "choosing settings".into(),
            _ if self.answers.stop().is_some() => "stopped".into(),
            _ => String::from("finished"),
        };
        let place = self.parts.iter().position(|&it| Some(it) == self.part());
        let place = place.map(|it| format!("Part {} of {}: ", it + 1, self.parts.len()));
        let pause = self.interruption.map(|_| ", paused by the participant");
        let stage_left_s = match (self.stage, self.activity()) {
            (TrialStage::Resting { left_s }, _) => Some(left_s),
            (_, Activity::Practice(..) | Activity::Stand(_) | Activity::Course) => {
                Some(self.left_in_block().0 as f32 * TICK_S)
            }
            _ => None,
        };
        let scale = &self.protocol.asks.during;
        let mut ratings = self
            .answers
            .rows()
            .iter()
            .filter(|it| it.question == scale.name);
        let rating = ratings
            .next_back()
            .and_then(|it| it.answer.parse::<i16>().ok());
        let share = |it: i16| f32::from(it - scale.items[0].scale.values.start());
        TrialStatus {
            stage: place.unwrap_or_default() + &doing + pause.unwrap_or_default(),
            stage_left_s,
            left_s: self.later_s() + stage_left_s.unwrap_or(self.length_s(self.activity())),
            rating,
            is_near_the_limit: rating
                .is_some_and(|it| share(it) >= share(self.protocol.stop_above) * NEAR_SHARE),
            is_off_pace: self.is_off_pace(),
            is_rating_wanted: self.protocol.has_spoken_ratings && self.is_rating_due(),
            is_held: self.is_held,
            has_agreed: self.step > 0,
        }
    }

    /// Pauses the trial, or lets it go on. Play starts again only when the participant says so.
    pub fn hold(&mut self, is_held: bool) {
        if self.step > 0 && is_held != self.is_held {
            self.pause();
            self.is_held = is_held;
            self.log(if is_held { "paused" } else { "went on" });
        }
    }

    /// Keeps what the operator did.
    pub fn log(&mut self, deed: &str) {
        if self.step > 0 {
            self.record(self.part(), answers::OPERATOR, deed);
        }
    }

    pub fn note(&mut self, text: &str) {
        if self.step > 0 && !text.trim().is_empty() {
            self.record(self.part(), answers::NOTE, text.trim());
        }
    }

    /// The last part to have begun, until the next begins or the parts are over.
    fn part_to_redo(&self) -> Option<TrialPart> {
        let is_open =
            self.answers.stop().is_none() && !self.has(None, answers::FINISHED) && self.step > 0;
        let mut parts = self.parts.iter().copied();
        parts.rfind(|&it| is_open && self.has(Some(it), answers::BEGAN))
    }

    /// Its place in this session, from 1.
    pub fn redoable_part(&self) -> Option<usize> {
        let part = self.part_to_redo()?;
        Some(self.parts.iter().position(|&it| it == part)? + 1)
    }

    /// Sets that part's answers aside, with any from before the next, and starts it again after a rest.
    pub fn redo(&mut self) {
        let Some(part) = self.part_to_redo() else {
            return;
        };
        if let Some(next) = self.part().filter(|&it| it != part) {
            self.record(Some(next), answers::REDO, "the part before was redone");
        }
        self.record(Some(part), answers::REDO, "the operator asked");
        self.interruption = None;
        self.undo.clear();
        self.settle();
    }

    /// What a spoken answer could now be: one to the question that is up, or a rating on the course.
    pub fn spoken_range(&self) -> Option<RangeInclusive<i16>> {
        let rating = self
            .condition_in_play()
            .map(|_| (&self.protocol.asks.during, 0, 0));
        let (asked, item, _) = self.question().or(rating)?;
        Some(asked.items[item].scale.values.clone())
    }

    pub fn enter_spoken(&mut self, value: i16) {
        if self.spoken_range().is_some_and(|it| it.contains(&value)) {
            let question = match (self.activity(), self.stage) {
                (Activity::Ask(asked, timing), TrialStage::Asking { item, .. }) => {
                    timing.question(asked, item)
                }
                _ => Timing::After.question(&self.protocol.asks.during, 0),
            };
            self.log(&format!("{} {question}", answers::SPOKEN));
            self.allow_undo();
            self.answer_item(value);
        }
    }
}
