//! What the participant's buttons and dial do.

use super::{Activity, Interruption, Procedure, TrialEffect, TrialPart, TrialStage, UndoPoint};
use crate::telemetry::study::answers::{self, Timing};
use crate::tools::trial::Handicap;

/// A fitting offers this many, which with its other buttons fill a page.
const MOST_OFFERS: usize = 5;

/// What a button means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply {
    NextPage,
    Agree,
    Value(i16),
    Begin,
    /// The look with this index lagged more.
    Look(usize),
    Back,
    ChangeRating,
    CarryOn,
    Stop,
    ReallyStop,
    AnswerOn,
    /// The settings of the condition with this index, or none.
    Keep(Option<usize>),
    Leave,
}

impl Procedure {
    /// Presses the button with this index.
    pub fn answer(&mut self, index: usize) {
        let Some(&reply) = self.replies().get(index) else {
            return;
        };
        if matches!(reply, Reply::Value(_) | Reply::Look(_)) {
            self.allow_undo();
        }
        match (reply, self.stage) {
            (Reply::NextPage, TrialStage::Reading(page))
                if page + 1 < self.pages_to_read().len() =>
            {
                self.allow_undo();
                self.stage = TrialStage::Reading(page + 1)
            }
            (Reply::NextPage, _) => {
                self.allow_undo();
                self.record(None, answers::INSTRUCTED, "yes");
                self.settle();
            }
            (Reply::Agree, _) if self.is_fitting => self.settle(),
            (Reply::Agree, _) => self.effects.push(TrialEffect::Agreed),
            (Reply::Value(value), _) => self.answer_item(value),
            (Reply::Begin, _) => self.begin_block(),
            (Reply::Look(look), _) => self.choose_look(look),
            (Reply::Back, _) => self.go_back(),
            (Reply::ChangeRating, _) => {
                self.record(
                    self.part(),
                    answers::TAKEN_BACK,
                    self.protocol.asks.during.name.clone(),
                );
                (self.interruption, self.block.ratings) = (None, self.block.ratings - 1);
                self.go_on();
            }
            (Reply::CarryOn, _) => self.interruption = None,
            (Reply::Stop, _) => self.interruption = Some(Interruption::AboutToStop),
            (Reply::ReallyStop, _) => self.stop("the participant"),
            (Reply::AnswerOn, _) => self.settle(),
            (Reply::Keep(condition), _) => self.keep(condition),
            (Reply::Leave, _) => self.effects.push(TrialEffect::Leave),
        }
    }

    /// The menu button was pressed while play was stopped.
    pub fn press_menu(&mut self) {
        self.interruption = match self.interruption {
            None if self.dial().is_some() => Some(Interruption::Paused),
            _ => None,
        };
    }

    pub fn turn_dial(&mut self, steps: i16) {
        if let (
            Some([(least, _), (most, _)]),
            TrialStage::Rating { dial } | TrialStage::Asking { dial, .. },
        ) = (self.dial().map(|it| it.ends), &mut self.stage)
        {
            *dial = dial.saturating_add(steps).clamp(least, most);
        }
    }

    pub fn confirm_dial(&mut self) {
        if let Some(dial) = self.dial() {
            self.allow_undo();
            self.answer_item(dial.value);
        }
    }

    pub(super) fn answer_item(&mut self, value: i16) {
        match (self.activity(), self.stage) {
            (Activity::Ask(asked, timing), TrialStage::Asking { item, .. }) => {
                self.record(self.part(), &timing.question(asked, item), value);
                self.settle();
            }
            _ => self.rate(value),
        }
    }

    pub(super) fn allow_undo(&mut self) {
        self.undo.push(UndoPoint {
            rows: self.answers.rows().len(),
            step: self.step,
            stage: self.stage,
            block: self.block.clone(),
        });
    }

    /// Takes back the last answer, and all that followed from it. What the operator wrote meanwhile stays.
    fn go_back(&mut self) {
        let Some(point) = self.undo.pop() else { return };
        let since = self.answers.rows().iter().skip(point.rows).rev();
        let since = since.filter(|it| ![answers::NOTE, answers::OPERATOR].contains(&&*it.question));
        for row in Vec::from_iter(since.cloned()) {
            let part = self
                .parts
                .iter()
                .find(|it| Some(it.number) == row.part)
                .copied();
            self.record(part, answers::TAKEN_BACK, row.question);
        }
        (self.step, self.stage, self.block, self.interruption) =
            (point.step, point.stage, point.block, None);
    }

    fn keep(&mut self, condition: Option<usize>) {
        let kept = condition.map(|it| self.protocol.conditions[it].clone());
        self.record(
            None,
            answers::KEPT,
            kept.as_ref().map_or("nothing", |it| &it.name),
        );
        self.effects
            .extend(kept.map(|it| TrialEffect::Keep(it.changes)));
        self.effects
            .extend(self.is_fitting.then_some(TrialEffect::Leave));
        self.undo.clear();
        self.settle();
    }

    /// The conditions that could be kept, best first. A trial offers the least sickening, and of equals the best
    /// rated afterwards. A fitting offers all that did not sicken, the best liked first.
    pub(super) fn offers(&self) -> Vec<usize> {
        let number = |it: &answers::AnswerRow| it.answer.parse::<f32>().ok();
        let single = self
            .protocol
            .asks
            .after_each
            .iter()
            .find(|it| it.items.len() == 1);
        let judged = |part: &TrialPart| {
            let ratings = self
                .answers
                .all(Some(part.number), &self.protocol.asks.during.name);
            let ratings = Vec::from_iter(ratings.filter_map(number));
            let sickness = ratings.iter().sum::<f32>() / ratings.len() as f32;
            let after = single.and_then(|it| {
                self.answers
                    .latest(Some(part.number), &Timing::After.question(it, 0))
            });
            let dislike = -after.and_then(number).unwrap_or_default();
            let condition = &self.protocol.conditions[part.condition];
            // One that is degraded is no way to play.
            let is_sound =
                condition.handicap == Handicap::default() && !condition.changes.is_empty();
            let rank = if self.is_fitting {
                [dislike, sickness]
            } else {
                [sickness, dislike]
            };
            (is_sound && self.has(Some(*part), answers::COMPLETED))
                .then_some((rank, part.condition))
        };
        let mut all = Vec::from_iter(self.parts.iter().filter_map(judged));
        all.sort_by(|([a, b], _), ([c, d], _)| a.total_cmp(c).then(b.total_cmp(d)));
        let most = if self.is_fitting { MOST_OFFERS } else { 1 };
        all.into_iter().take(most).map(|it| it.1).collect()
    }
}
