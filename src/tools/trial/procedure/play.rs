//! The blocks of play: practice, a quiet stand, a condition's course, and a staircase's looks.

use std::time::Duration;

use bevy::math::Vec3;

use super::{Activity, Interruption, Procedure, TrialEffect, TrialStage, pages};
use crate::base::math::{TICK_S, Ticks, level};
use crate::telemetry::study::answers;
use crate::telemetry::study::measures::{EXPOSURE, SWAY, sway_question};
use crate::tools::trial::Handicap;
use crate::tools::trial::motion::{MotionExposure, MotionStep, sway};
use crate::tools::trial::staircase::Staircase;
use crate::view::GuideProgress;

/// The guide starts this far round the course.
const LEAD_M: f32 = 2.5;
/// Further from the guide than one teleport is off pace.
const OFF_PACE_M: f32 = 5.0;
const LOOKS: usize = 2;

#[derive(Clone, Default)]
pub(super) struct PlayBlock {
    exposure: MotionExposure,
    has_begun: bool,
    /// Its ticks when the guide last set off, and when this look began.
    lap_from: u32,
    look_from: u32,
    is_off_pace: bool,
    /// Of those that were due.
    pub ratings: u32,
    heads: Vec<Vec3>,
    staircase: Option<Staircase>,
    /// Which of a staircase's two looks this is, and which has the latency.
    pub look: usize,
    lagged_look: usize,
}

impl Procedure {
    /// The block's settings are taken up now, so that the card of controls shows them.
    pub(super) fn prepare_block(&mut self) -> TrialStage {
        self.block = PlayBlock::default();
        match (self.activity().clone(), self.part()) {
            (Activity::Practice(_, changes), _) => self.effects.push(TrialEffect::Use(changes)),
            (Activity::Course, Some(part)) => {
                let changes = self.protocol.conditions[part.condition].changes.clone();
                self.effects.push(TrialEffect::Use(changes));
                self.block.lagged_look = self.rng.usize(..LOOKS);
                self.block.staircase =
                    (self.protocol.staircase).map(|it| Staircase::new(it, &mut self.rng));
            }
            _ => {}
        }
        TrialStage::Ready
    }

    pub(super) fn begin_block(&mut self) {
        if !std::mem::replace(&mut self.block.has_begun, true) {
            if let Some(name) = self.condition_in_play().map(String::from) {
                self.record(self.part(), answers::BEGAN, "yes");
                self.effects.push(TrialEffect::Begin(name));
            }
            self.effects.push(TrialEffect::Lap);
        }
        (self.stage, self.block.look_from) = (TrialStage::Playing, self.block.exposure.ticks);
        self.undo.clear();
    }

    /// From when its course begins to when that ends, with any pauses.
    pub fn condition_in_play(&self) -> Option<&str> {
        let is_on = matches!(self.activity(), Activity::Course) && self.block.has_begun;
        Some(&self.protocol.conditions[self.part().filter(|_| is_on)?.condition].name)
    }

    /// Nothing is degraded anywhere but on a condition's course, which comes after consent.
    pub fn handicap(&self) -> Handicap {
        let is_on = self.is_playing() && matches!(self.activity(), Activity::Course);
        match (self.part().filter(|_| is_on), &self.block.staircase) {
            (None, _) => Handicap::default(),
            (_, Some(staircase)) if self.block.look == self.block.lagged_look => Handicap {
                latency: Duration::from_secs_f32(staircase.latency_ms / 1000.0),
                drop_every: None,
            },
            (Some(part), _) => self.protocol.conditions[part.condition].handicap,
        }
    }

    /// In a quiet stand it is something to look at.
    pub fn guide(&self) -> Option<GuideProgress> {
        let pace_m_s = match self.activity() {
            Activity::Stand(_) => 0.0,
            Activity::Practice(..) | Activity::Course if self.protocol.course.is_some() => {
                self.protocol.pace_m_s
            }
            _ => return None,
        };
        let lap_s = (self.block.exposure.ticks - self.block.lap_from) as f32 * TICK_S;
        self.block.has_begun.then_some(GuideProgress {
            along_m: LEAD_M + pace_m_s * lap_s,
            pace_m_s: pace_m_s * f32::from(self.is_playing()),
        })
    }

    pub fn is_off_pace(&self) -> bool {
        self.is_playing() && self.block.is_off_pace
    }

    /// One tick has been played.
    pub fn play(&mut self, step: &MotionStep) {
        if !self.is_playing() {
            return;
        }
        let guide = self
            .guide()
            .filter(|it| it.pace_m_s > 0.0)
            .zip(self.protocol.course.as_ref());
        let gap_m = guide
            .map(|(guide, course)| level(course.at(guide.along_m).position - step.feet).length());
        self.block.is_off_pace = gap_m.is_some_and(|it| it > OFF_PACE_M);
        self.block.exposure.add(step, self.block.is_off_pace);
        match *self.activity() {
            Activity::Stand(_) if step.is_recentred => self.stand_afresh(),
            Activity::Stand(timing) => {
                self.block.heads.extend(step.head);
                if self.left_in_block().0 == 0 {
                    let figures = sway::figures(&self.block.heads);
                    for (index, (name, _)) in SWAY.into_iter().enumerate() {
                        let figure = figures.map(|it| format!("{:.2}", it[index]));
                        self.record(
                            self.part(),
                            &sway_question(name, timing),
                            figure.unwrap_or_default(),
                        );
                    }
                    self.settle();
                }
            }
            Activity::Practice(number, _) if self.left_in_block().0 == 0 => {
                self.record(None, answers::PRACTISED, number);
                self.settle();
            }
            Activity::Course => self.go_on(),
            _ => {}
        }
    }

    /// Of a staircase, in this look.
    pub(super) fn left_in_block(&self) -> Ticks {
        let length = Ticks::from_seconds(match self.activity() {
            Activity::Practice(..) => self.protocol.practice_seconds,
            Activity::Stand(_) => self.protocol.stand_seconds,
            _ => self.protocol.seconds,
        });
        Ticks(
            length
                .0
                .saturating_sub(self.block.exposure.ticks - self.block.look_from),
        )
    }

    /// A stand that is broken would measure the break.
    pub(super) fn stand_afresh(&mut self) {
        if matches!(self.activity(), Activity::Stand(_)) {
            self.block.heads.clear();
            self.block.look_from = self.block.exposure.ticks;
        }
    }

    /// The menu button has stopped play.
    pub fn pause(&mut self) {
        if self.is_playing() {
            self.interruption = Some(Interruption::Paused);
            self.stand_afresh();
        }
    }

    /// The level has been won or lost, which a trial takes no notice of.
    pub fn start_the_level_again(&mut self) {
        self.block.lap_from = self.block.exposure.ticks;
        self.effects.push(TrialEffect::Lap);
    }

    fn is_course_over(&self) -> bool {
        (self.block.staircase.as_ref()).map_or(self.left_in_block().0 == 0, Staircase::is_over)
    }

    /// One for each full interval, and one at the end.
    fn ratings_due(&self) -> u32 {
        let every = Ticks::from_seconds(self.protocol.rating_every_seconds).0;
        match self.is_course_over() {
            true => self.block.exposure.ticks.div_ceil(every),
            false => self.block.exposure.ticks / every,
        }
    }

    pub(super) fn is_rating_due(&self) -> bool {
        self.condition_in_play().is_some() && self.block.ratings < self.ratings_due()
    }

    /// The latest in this part.
    pub(super) fn last_rating(&self) -> Option<i16> {
        let part = Some(self.part()?.number);
        self.answers
            .latest(part, &self.protocol.asks.during.name)?
            .answer
            .parse()
            .ok()
    }

    /// Works out what the course needs next. A staircase's ratings wait for the end of a pair.
    pub(super) fn go_on(&mut self) {
        let (is_staircase, is_over) = (self.block.staircase.is_some(), self.is_course_over());
        self.stage = if is_staircase && self.block.look < LOOKS {
            match (self.left_in_block().0, self.block.look) {
                (1.., _) => self.stage,
                (_, 0) => {
                    self.block.look = 1;
                    TrialStage::Ready
                }
                _ => TrialStage::Which,
            }
        } else if self.is_rating_due() && (is_over || !self.protocol.has_spoken_ratings) {
            let start = pages::dial_start(&self.protocol.asks.during.items[0]);
            TrialStage::Rating {
                dial: self.last_rating().unwrap_or(start),
            }
        } else if is_over {
            self.record_exposure();
            self.record(self.part(), answers::COMPLETED, "yes");
            return self.settle();
        } else if is_staircase {
            self.block.look = 0;
            TrialStage::Ready
        } else {
            TrialStage::Playing
        };
    }

    pub(super) fn rate(&mut self, value: i16) {
        let condition = self.condition_in_play().unwrap_or_default().into();
        self.record(self.part(), &self.protocol.asks.during.name.clone(), value);
        self.effects.push(TrialEffect::Rated { condition, value });
        self.block.ratings = self.ratings_due();
        match self.stage {
            _ if value > self.protocol.stop_above => self.cut_short("a rating past the threshold"),
            TrialStage::Rating { .. } => self.go_on(),
            _ => {}
        }
        if self.stage == TrialStage::Playing {
            self.undo.clear();
        }
    }

    pub(super) fn choose_look(&mut self, look: usize) {
        let Some(staircase) = &mut self.block.staircase else {
            return;
        };
        let (question, is_right) = (
            format!("{}{:.1}_ms", answers::NOTICED, staircase.latency_ms),
            look == self.block.lagged_look,
        );
        staircase.answer(is_right);
        let (threshold_ms, is_over) = (staircase.threshold_ms(), staircase.is_over());
        (self.block.lagged_look, self.block.look) = (staircase.lagged_look(&mut self.rng), LOOKS);
        self.record(self.part(), &question, if is_right { "yes" } else { "no" });
        if is_over {
            let found = threshold_ms.map_or("none".into(), |it| format!("{it:.1}"));
            self.record(self.part(), answers::THRESHOLD_MS, found);
        }
        self.go_on();
    }

    pub(super) fn record_exposure(&mut self) {
        if self.condition_in_play().is_some() {
            for ((question, _), figure) in EXPOSURE.into_iter().zip(self.block.exposure.figures()) {
                self.record(self.part(), question, (figure * 100.0).round() / 100.0);
            }
        }
    }
}
