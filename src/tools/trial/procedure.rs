//! The course of one participant's trial, as a plain state machine.

use std::time::Duration;

use super::protocol::TrialCondition;
use super::staircase::Staircase;
use super::{Handicap, Protocol, ssq};
use crate::frame::timings::RatingScale;
use crate::state::settings::Change;

pub(super) const AGREE: &str = "I agree to take part";
pub(super) const STOP: &str = "Stop the trial";
pub(super) const FINISH: &str = "Finish";
pub(super) const KEEP: &str = "Keep them";
pub(super) const LOOKS: [&str; 2] = ["The first", "The second"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TrialStage {
    Consent,
    Questions {
        is_after: bool,
        answers: Vec<u8>,
    },
    Rest {
        left_s: f32,
    },
    /// Waiting to begin a condition, or a look.
    Ready,
    Course,
    /// Play has stopped: by the menu button, or at the end of a lap.
    Halted {
        is_lap_over: bool,
    },
    Rating {
        scale: RatingScale,
        value: u8,
    },
    /// The menu button was pressed at a rating.
    Leaving {
        rating: Box<TrialStage>,
    },
    Which,
    Stopped,
    Offer,
    Done,
}

/// What the procedure needs of the world.
#[derive(Clone, Debug, PartialEq)]
pub enum TrialEffect {
    /// One row of `answers.csv`.
    Answer {
        part: Option<(usize, String)>,
        question: String,
        answer: String,
    },
    Rated {
        condition: String,
        scale: RatingScale,
        value: f32,
    },
    Questionnaire {
        is_after: bool,
        answers: Vec<u8>,
    },
    /// A condition begins, with these changes to the participant's own settings.
    Begin {
        name: String,
        changes: Vec<Change>,
    },
    /// Back to the start of the course.
    Lap,
    Keep(Vec<Change>),
    Quit,
}

pub struct Procedure {
    pub(super) protocol: Protocol,
    pub(super) stage: TrialStage,
    pub(super) order: Vec<usize>,
    /// An index into `order`.
    pub(super) part: usize,
    has_begun_part: bool,
    /// Which of a staircase's two looks this is, and which has the latency.
    pub(super) look: usize,
    lagged_look: usize,
    staircase: Option<Staircase>,
    played_s: f32,
    since_rating_s: f32,
    /// For each part so far, its sickness ratings and then its presence.
    ratings: Vec<(Vec<u8>, Option<u8>)>,
    has_stopped: bool,
    rng: fastrand::Rng,
    effects: Vec<TrialEffect>,
}

impl Procedure {
    /// `number` counts the participants, from 1.
    pub fn new(protocol: Protocol, number: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(number as u64);
        Self {
            stage: TrialStage::Consent,
            order: protocol.order(number),
            part: 0,
            has_begun_part: false,
            look: 0,
            lagged_look: rng.usize(..2),
            staircase: protocol
                .staircase
                .map(|steps| Staircase::new(steps, &mut rng)),
            played_s: 0.0,
            since_rating_s: 0.0,
            ratings: Vec::new(),
            has_stopped: false,
            rng,
            effects: Vec::new(),
            protocol,
        }
    }

    pub fn take_effects(&mut self) -> Vec<TrialEffect> {
        std::mem::take(&mut self.effects)
    }

    pub fn is_playing(&self) -> bool {
        self.stage == TrialStage::Course
    }

    /// Nothing is degraded anywhere but on the course, which comes after consent.
    pub fn handicap(&self) -> Handicap {
        match &self.staircase {
            _ if !self.is_playing() => Handicap::default(),
            Some(staircase) if self.look == self.lagged_look => Handicap {
                latency: Duration::from_secs_f32(staircase.latency_ms / 1000.0),
                drop_every: None,
            },
            _ => self.condition().handicap,
        }
    }

    /// Takes one of the present prompt's answers. Any other is from a page that has gone.
    pub fn answer(&mut self, label: &str) {
        if !self.prompt().is_some_and(|it| it.answers.contains(&label)) {
            return;
        }
        match self.stage.clone() {
            _ if label == FINISH => self.effects.push(TrialEffect::Quit),
            _ if label == STOP => self.stop("the participant"),
            TrialStage::Consent if label == AGREE => {
                self.record(None, "consent", "yes");
                self.stage = TrialStage::Questions {
                    is_after: false,
                    answers: Vec::new(),
                };
            }
            TrialStage::Consent => self.effects.push(TrialEffect::Quit),
            TrialStage::Questions { is_after, answers } => {
                self.answer_item(is_after, answers, label)
            }
            TrialStage::Ready => self.begin(),
            TrialStage::Halted { is_lap_over } => {
                self.effects.extend(is_lap_over.then_some(TrialEffect::Lap));
                self.stage = TrialStage::Course;
            }
            TrialStage::Leaving { rating } => self.stage = *rating,
            TrialStage::Which => self.answer_which(label == LOOKS[self.lagged_look]),
            TrialStage::Stopped => {
                self.stage = TrialStage::Questions {
                    is_after: true,
                    answers: Vec::new(),
                }
            }
            TrialStage::Offer => {
                let best = self.best().filter(|_| label == KEEP).cloned();
                self.record(None, "kept", best.as_ref().map_or("nothing", |it| &it.name));
                self.effects
                    .extend(best.map(|it| TrialEffect::Keep(it.changes)));
                self.stage = TrialStage::Done;
            }
            TrialStage::Rest { .. }
            | TrialStage::Course
            | TrialStage::Rating { .. }
            | TrialStage::Done => {}
        }
    }

    /// Moves the rating on the wrist.
    pub fn turn_dial(&mut self, steps: i8) {
        let ends = self.prompt().and_then(|it| it.dial).map(|it| it.ends);
        if let (TrialStage::Rating { value, .. }, Some([(least, _), (most, _)])) =
            (&mut self.stage, ends)
        {
            *value = value.saturating_add_signed(steps).clamp(least, most);
        }
    }

    pub fn confirm_dial(&mut self) {
        let TrialStage::Rating { scale, value } = self.stage else {
            return;
        };
        self.rate(scale, value.into());
        let (sickness, presence) = &mut self.ratings[self.part];
        if scale == RatingScale::Presence {
            *presence = Some(value);
            return self.next_part();
        }
        sickness.push(value);
        self.since_rating_s = 0.0;
        match value > self.protocol.stop_above {
            true => self.stop("a rating past the threshold"),
            false => self.go_on(),
        }
    }

    /// Time has gone by: all of it on the clock, and some of it in play.
    pub fn pass(&mut self, clock_s: f32, played_s: f32) {
        match &mut self.stage {
            TrialStage::Rest { left_s } if *left_s > clock_s => *left_s -= clock_s,
            TrialStage::Rest { .. } => self.stage = TrialStage::Ready,
            TrialStage::Course => {
                self.played_s += played_s;
                self.since_rating_s += played_s;
                self.go_on();
            }
            _ => {}
        }
    }

    /// The game has stopped play by itself.
    pub fn halt(&mut self, is_lap_over: bool) {
        if self.is_playing() {
            self.stage = TrialStage::Halted { is_lap_over };
        }
    }

    /// The menu button was pressed while play was stopped.
    pub fn press_menu(&mut self) {
        self.stage = match self.stage.clone() {
            TrialStage::Halted { is_lap_over: false } => TrialStage::Course,
            rating @ TrialStage::Rating { .. } => TrialStage::Leaving {
                rating: rating.into(),
            },
            TrialStage::Leaving { rating } => *rating,
            other => other,
        };
    }

    pub fn stop(&mut self, by: &str) {
        let is_closing = matches!(
            self.stage,
            TrialStage::Questions { is_after: true, .. } | TrialStage::Offer
        );
        match self.stage {
            TrialStage::Consent => self.effects.push(TrialEffect::Quit),
            TrialStage::Stopped | TrialStage::Done => {}
            _ => {
                self.record(self.this_part(), "stopped_by", by);
                let has_played = !self.ratings.is_empty();
                self.has_stopped = true;
                self.stage = if has_played && !is_closing {
                    TrialStage::Stopped
                } else {
                    TrialStage::Done
                };
            }
        }
    }

    fn condition(&self) -> &TrialCondition {
        &self.protocol.conditions[self.order[self.part]]
    }

    fn this_part(&self) -> Option<(usize, String)> {
        self.has_begun_part
            .then(|| (self.part + 1, self.condition().name.clone()))
    }

    fn record(&mut self, part: Option<(usize, String)>, question: &str, answer: impl ToString) {
        let (question, answer) = (question.into(), answer.to_string());
        self.effects.push(TrialEffect::Answer {
            part,
            question,
            answer,
        });
    }

    fn rate(&mut self, scale: RatingScale, value: f32) {
        let question = match scale {
            RatingScale::Fms => "fms",
            RatingScale::Presence => "presence",
            RatingScale::ThresholdMs => "threshold_ms",
        };
        self.record(self.this_part(), question, (value * 10.0).round() / 10.0);
        let condition = self.condition().name.clone();
        self.effects.push(TrialEffect::Rated {
            condition,
            scale,
            value,
        });
    }

    fn answer_item(&mut self, is_after: bool, mut answers: Vec<u8>, label: &str) {
        let answer = ssq::SCALE.iter().take_while(|it| **it != label).count() as u8;
        let when = if is_after { "after" } else { "before" };
        self.record(
            None,
            &format!("ssq_{when}_{}", ssq::column(answers.len())),
            answer,
        );
        answers.push(answer);
        if answers.len() < ssq::ITEMS.len() {
            self.stage = TrialStage::Questions { is_after, answers };
            return;
        }
        self.effects
            .push(TrialEffect::Questionnaire { is_after, answers });
        self.stage = match is_after {
            false => TrialStage::Ready,
            true if self.best().is_some() => TrialStage::Offer,
            true => TrialStage::Done,
        };
    }

    fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_begun_part, true) {
            let TrialCondition { name, changes, .. } = self.condition().clone();
            self.record(self.this_part(), "began", "yes");
            self.effects
                .extend([TrialEffect::Begin { name, changes }, TrialEffect::Lap]);
            self.ratings.push(Default::default());
        }
        (self.stage, self.played_s) = (TrialStage::Course, 0.0);
    }

    fn answer_which(&mut self, is_right: bool) {
        let Some(staircase) = &mut self.staircase else {
            return;
        };
        let question = format!("noticed_{:.1}_ms", staircase.latency_ms);
        staircase.answer(is_right);
        let (threshold_ms, is_over) = (staircase.threshold_ms(), staircase.is_over());
        self.lagged_look = staircase.lagged_look(&mut self.rng);
        self.record(
            self.this_part(),
            &question,
            if is_right { "yes" } else { "no" },
        );
        match threshold_ms {
            Some(threshold_ms) => self.rate(RatingScale::ThresholdMs, threshold_ms),
            None if is_over => self.record(self.this_part(), "threshold_ms", "none"),
            None => {}
        }
        self.look = LOOKS.len();
        self.go_on();
    }

    /// Works out what is due. A staircase's ratings wait for the end of a pair.
    fn go_on(&mut self) {
        let is_time_up = self.played_s >= self.protocol.seconds;
        let is_over = self
            .staircase
            .as_ref()
            .map_or(is_time_up, Staircase::is_over);
        let is_rating_due = self.since_rating_s >= self.protocol.rating_every_seconds
            || is_over && self.since_rating_s > 0.0;
        let is_in_pair = self.staircase.is_some() && self.look < LOOKS.len();
        self.stage = if is_in_pair {
            match (is_time_up, self.look) {
                (false, _) => TrialStage::Course,
                (true, 0) => {
                    self.look = 1;
                    TrialStage::Ready
                }
                (true, _) => TrialStage::Which,
            }
        } else if is_rating_due {
            let last = self.ratings[self.part].0.last();
            TrialStage::Rating {
                scale: RatingScale::Fms,
                value: last.copied().unwrap_or(0),
            }
        } else if is_over {
            TrialStage::Rating {
                scale: RatingScale::Presence,
                value: 4,
            }
        } else if self.staircase.is_some() {
            self.look = 0;
            TrialStage::Ready
        } else {
            TrialStage::Course
        };
    }

    fn next_part(&mut self) {
        self.has_begun_part = false;
        if self.part + 1 < self.order.len() {
            self.part += 1;
            self.stage = TrialStage::Rest {
                left_s: self.protocol.rest_seconds,
            };
        } else {
            self.stage = TrialStage::Questions {
                is_after: true,
                answers: Vec::new(),
            };
        }
    }

    /// The least sickening, and of equals the most present. One that is degraded is no way to play.
    fn best(&self) -> Option<&TrialCondition> {
        let rated =
            self.order
                .iter()
                .zip(&self.ratings)
                .filter_map(|(&index, (sickness, presence))| {
                    let mean = sickness.iter().map(|&it| f32::from(it)).sum::<f32>()
                        / sickness.len() as f32;
                    Some((mean, (*presence)?, &self.protocol.conditions[index]))
                });
        let sound =
            rated.filter(|(.., it)| it.handicap == Handicap::default() && !it.changes.is_empty());
        let best = sound.min_by(|(a_sickness, a_presence, _), (b_sickness, b_presence, _)| {
            a_sickness
                .total_cmp(b_sickness)
                .then(b_presence.cmp(a_presence))
        })?;
        (self.protocol.offers_best && self.staircase.is_none() && !self.has_stopped)
            .then_some(best.2)
    }
}
