//! Takes a trial's procedure through its pages, with no game behind it.

use skerry::base::math::Ticks;
use skerry::content::Source;
use skerry::telemetry::study::answers::StandingAnswers;
use skerry::tools::trial::motion::MotionStep;
use skerry::tools::trial::{Enrolment, Procedure, Protocol, Reply, TrialEffect};

use super::content;

pub fn shipped(name: &str) -> Protocol {
    Protocol::load(name, &content()).unwrap()
}

pub fn written(text: &str) -> Protocol {
    let source = Source::new("mine.toml", text.into());
    Protocol::parse("mine".into(), &source, &content()).unwrap()
}

/// Someone who gives the first answer to everything, unless they are told otherwise.
pub struct Participant {
    pub trial: Procedure,
    enrolment: Enrolment,
    pub effects: Vec<TrialEffect>,
    pub answers: StandingAnswers,
    /// All that they and the operator have been shown, in lower case.
    pub seen: String,
    /// On a condition's course.
    pub played_s: u32,
    pub rested_s: u32,
}

impl Participant {
    pub fn new(protocol: Protocol, order: usize) -> Self {
        Self::enrolled(protocol, Enrolment::first("Ada", order))
    }

    pub fn enrolled(protocol: Protocol, enrolment: Enrolment) -> Self {
        Self {
            trial: Procedure::new(protocol, &enrolment),
            answers: enrolment.answers.clone(),
            enrolment,
            effects: Vec::new(),
            seen: String::new(),
            played_s: 0,
            rested_s: 0,
        }
    }

    pub fn has_left(&self) -> bool {
        self.effects.last() == Some(&TrialEffect::Leave)
    }

    pub fn title(&self) -> String {
        self.trial.prompt().map(|it| it.title).unwrap_or_default()
    }

    #[track_caller]
    pub fn press(&mut self, reply: Reply) {
        let replies = self.trial.replies();
        let index = replies.iter().position(|&it| it == reply);
        self.trial
            .answer(index.unwrap_or_else(|| panic!("no {reply:?} in {replies:?}")));
        self.take_effects();
    }

    pub fn take_effects(&mut self) {
        for effect in self.trial.take_effects() {
            match &effect {
                TrialEffect::Agreed => {
                    self.trial.admit(&self.enrolment);
                    self.take_effects();
                }
                TrialEffect::Answer(row) => self.answers.add(row.clone()),
                _ => {}
            }
            self.effects.push(effect);
        }
    }

    /// One answer, or one second. On a dial, they give this value.
    pub fn step(&mut self, value: i16) {
        let prompt = self.trial.prompt();
        self.seen += &format!("{prompt:?} {}", self.trial.status().stage).to_lowercase();
        match prompt {
            None => {
                self.played_s += u32::from(self.trial.condition_in_play().is_some());
                (0..Ticks::from_seconds(1.0).0)
                    .for_each(|_| self.trial.play(&MotionStep::default()))
            }
            Some(it) if it.title == "Rest" => {
                self.rested_s += 1;
                self.trial.pass(1.0)
            }
            Some(it) if it.dial.is_some() => {
                self.trial.turn_dial(value - it.dial.unwrap().value);
                self.trial.confirm_dial();
            }
            Some(_) => self.trial.answer(0),
        }
        self.take_effects();
    }

    /// They rate nothing above the least on the way.
    #[track_caller]
    pub fn go_until(&mut self, is_there: impl Fn(&Self) -> bool) {
        self.rate_until(|_| 0, is_there)
    }

    /// `rating` is given the name of the condition that is in play, if one is.
    pub fn finish(&mut self, rating: impl Fn(&str) -> i16) {
        self.rate_until(rating, Self::has_left)
    }

    #[track_caller]
    fn rate_until(&mut self, rating: impl Fn(&str) -> i16, is_there: impl Fn(&Self) -> bool) {
        for _ in 0..5000 {
            if is_there(self) {
                return;
            }
            self.step(rating(self.trial.condition_in_play().unwrap_or_default()));
        }
        panic!("the trial does not get there");
    }

    /// The condition and answer of each that stands, whose question begins so.
    pub fn said(&self, question: &str) -> Vec<String> {
        let rows = self.answers.rows().iter();
        rows.filter(|it| it.question.starts_with(question))
            .map(|it| format!("{} {}", it.condition, it.answer))
            .collect()
    }
}
