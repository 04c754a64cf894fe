//! One participant's way through a protocol, as a plain state machine.
//!
//! Start with [`Procedure::settle`]. What comes next follows from the answers that stand, so taking one
//! back, redoing a part and resuming a sitting are all the same thing.

mod operator;
mod pages;
mod plan;
mod play;
mod replies;

pub use plan::{ANSWERING_S, READING_S};
pub use replies::Reply;

use super::{Enrolment, Protocol};
use crate::state::settings::Change;
use crate::telemetry::study::answers::{self, AnswerRow, StandingAnswers};
use plan::{Activity, PlannedStep, TrialPart};
use play::PlayBlock;

/// Where it is within its step.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TrialStage {
    /// The page with this index.
    Reading(usize),
    Asking {
        item: usize,
        dial: i16,
    },
    Resting {
        left_s: f32,
    },
    /// Waiting to begin a block of play.
    Ready,
    Playing,
    Rating {
        dial: i16,
    },
    /// A staircase's question.
    Which,
    Stopped,
    Offer,
    Done,
}

/// A page that covers the stage, which waits.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Interruption {
    Paused,
    AboutToStop,
}

/// What the procedure needs of the world.
#[derive(Clone, Debug, PartialEq)]
pub enum TrialEffect {
    /// The participant has agreed. Nothing more happens until they are [admitted](Procedure::admit).
    Agreed,
    Answer(AnswerRow),
    Rated {
        condition: String,
        value: i16,
    },
    /// From now on, play with these changes to the participant's own settings.
    Use(Vec<Change>),
    /// This condition's course begins.
    Begin(String),
    /// Back to the start of the level.
    Lap,
    Keep(Vec<Change>),
    Leave,
}

/// How things stood before an answer that can be taken back.
struct UndoPoint {
    rows: usize,
    step: usize,
    stage: TrialStage,
    block: PlayBlock,
}

pub struct Procedure {
    pub(super) protocol: Protocol,
    /// A player's own, in which nothing is hidden or kept. It goes through the conditions as they are written.
    is_fitting: bool,
    participant: String,
    parts: Vec<TrialPart>,
    plan: Vec<PlannedStep>,
    /// An index into `plan`.
    step: usize,
    stage: TrialStage,
    interruption: Option<Interruption>,
    /// By the operator.
    is_held: bool,
    block: PlayBlock,
    answers: StandingAnswers,
    /// Since play last began.
    undo: Vec<UndoPoint>,
    rng: fastrand::Rng,
    effects: Vec<TrialEffect>,
}

impl Procedure {
    /// It starts by asking for consent.
    pub fn new(protocol: Protocol, enrolment: &Enrolment) -> Self {
        let parts = plan::parts(&protocol, enrolment);
        Self::of(protocol, parts, enrolment)
    }

    pub fn fitting(protocol: Protocol) -> Self {
        let parts = (0..protocol.conditions.len()).map(|it| TrialPart {
            number: it + 1,
            condition: it,
        });
        Self {
            is_fitting: true,
            ..Self::of(protocol.clone(), parts.collect(), &Enrolment::first("", 1))
        }
    }

    fn of(protocol: Protocol, parts: Vec<TrialPart>, enrolment: &Enrolment) -> Self {
        Self {
            is_fitting: false,
            participant: enrolment.participant.clone(),
            plan: plan::steps(&protocol, &parts),
            parts,
            step: 0,
            stage: TrialStage::Reading(0),
            interruption: None,
            is_held: false,
            block: PlayBlock::default(),
            answers: enrolment.answers.clone(),
            undo: Vec::new(),
            rng: fastrand::Rng::with_seed((enrolment.order * enrolment.session) as u64),
            effects: Vec::new(),
            protocol,
        }
    }

    /// Goes on from consent. Another PC may have enrolled someone since this began, so it is told again who this is.
    pub fn admit(&mut self, enrolment: &Enrolment) {
        *self = Self::new(self.protocol.clone(), enrolment);
        self.record(None, answers::CONSENT, "yes");
        for (question, answer) in enrolment.rows() {
            self.record(None, question, answer);
        }
        self.record(
            None,
            answers::RATED_ON,
            self.protocol.asks.during.name.clone(),
        );
        let is_broken_off = |it: &TrialPart| {
            let part = Some(it.number);
            self.answers.rows().iter().any(|it| it.part == part)
                && !self.answers.has(part, answers::COMPLETED)
        };
        if let Some(part) = self.parts.iter().copied().find(is_broken_off) {
            self.record(Some(part), answers::REDO, "it was cut off");
        }
        self.settle();
    }

    pub fn take_effects(&mut self) -> Vec<TrialEffect> {
        std::mem::take(&mut self.effects)
    }

    pub fn participant(&self) -> &str {
        &self.participant
    }

    pub fn is_playing(&self) -> bool {
        self.stage == TrialStage::Playing && !self.is_interrupted()
    }

    fn is_interrupted(&self) -> bool {
        self.interruption.is_some() || self.is_held
    }

    fn activity(&self) -> &Activity {
        &self.plan[self.step].activity
    }

    fn part(&self) -> Option<TrialPart> {
        self.plan[self.step].part
    }

    fn has(&self, part: Option<TrialPart>, question: &str) -> bool {
        self.answers.has(part.map(|it| it.number), question)
    }

    fn record(&mut self, part: Option<TrialPart>, question: &str, answer: impl ToString) {
        let condition = part.map(|it| self.protocol.conditions[it.condition].name.clone());
        let row = AnswerRow {
            participant: self.participant.clone(),
            protocol: self.protocol.name.clone(),
            part: part.map(|it| it.number),
            condition: condition.unwrap_or_default(),
            question: question.into(),
            answer: answer.to_string(),
            origin: None,
        };
        self.answers.add(row.clone());
        self.effects.push(TrialEffect::Answer(row));
    }

    /// Goes to the first step that has yet to be done.
    fn settle(&mut self) {
        let due = (1..self.plan.len()).find(|&it| self.is_due(&self.plan[it]));
        self.step = due.expect("the last step is always due");
        self.stage = match self.activity().clone() {
            Activity::Consent | Activity::Instructions => TrialStage::Reading(0),
            Activity::Ask(questionnaire, timing) => {
                let item = self
                    .unanswered(self.part(), &questionnaire, timing)
                    .unwrap_or_default();
                let dial = pages::dial_start(&questionnaire.items[item]);
                TrialStage::Asking { item, dial }
            }
            Activity::Rest => TrialStage::Resting {
                left_s: self.protocol.rest_seconds,
            },
            Activity::Practice(..) | Activity::Stand(_) | Activity::Course => self.prepare_block(),
            Activity::Mark(question) => {
                self.record(None, question, "yes");
                return self.settle();
            }
            Activity::Offer => TrialStage::Offer,
            Activity::End => TrialStage::Done,
        };
    }

    /// Time has gone by on the clock.
    pub fn pass(&mut self, seconds: f32) {
        if let TrialStage::Resting { left_s } = &mut self.stage {
            *left_s -= seconds;
            if *left_s <= 0.0 {
                self.record(self.part(), answers::RESTED, "yes");
                self.undo.clear();
                self.settle();
            }
        }
    }

    /// Nothing can be taken back afterwards.
    pub fn stop(&mut self, by: &str) {
        self.undo.clear();
        self.cut_short(by);
    }

    /// Leaves only the closing questions, or nothing if it was in those already.
    fn cut_short(&mut self, by: &str) {
        (self.interruption, self.is_held) = (None, false);
        if self.step == 0 {
            return self.effects.push(TrialEffect::Leave);
        }
        let was_over = self.answers.stop().is_some() || self.stage == TrialStage::Done;
        if !was_over {
            self.record_exposure();
            let part = self.part().filter(|&it| self.has(Some(it), answers::BEGAN));
            self.record(part, answers::STOPPED_BY, by);
        }
        let was_closing =
            was_over || matches!(self.activity(), Activity::Ask(_, answers::Timing::After));
        self.settle();
        match self.stage {
            TrialStage::Asking { .. } if was_closing && !self.is_fitting => {
                (self.step, self.stage) = (self.plan.len() - 1, TrialStage::Done)
            }
            TrialStage::Asking { .. } => self.stage = TrialStage::Stopped,
            _ => {}
        }
    }
}
