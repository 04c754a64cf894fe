//! A made-up participant. The model only gives a report something to show, and predicts nothing of people.

use bevy::math::Vec3;
use fastrand::Rng;

use crate::base::math::TICK_S;
use crate::content::questionnaire::Questionnaire;
use crate::tools::trial::Procedure;
use crate::tools::trial::motion::MotionStep;

/// Sickness runs from 0 to 1. It rises by the first of these each second of a condition, and by the second for each
/// degree of optic flow.
const SICKNESS_A_SECOND: f32 = 0.000_25;
const SICKNESS_A_DEGREE: f32 = 0.000_07;
/// The share of it that is left when the next condition begins.
const CARRIED_OVER: f32 = 0.15;
const NOTICED_MS: f32 = 25.0;

pub struct SimulatedPerson {
    rng: Rng,
    susceptibility: f32,
    /// What the susceptibility is multiplied by, in this condition.
    form: f32,
    sickness: f32,
    head: Vec3,
    /// The added latency on the latest tick played, and on that before the page which came between.
    looks_ms: [f32; 2],
    look_ticks: u32,
}

impl SimulatedPerson {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let susceptibility = 0.3 + 1.4 * rng.f32();
        Self {
            rng,
            susceptibility,
            form: 1.0,
            sickness: 0.0,
            head: Vec3::ZERO,
            looks_ms: [0.0; 2],
            look_ticks: 0,
        }
    }

    fn noise(&mut self) -> f32 {
        self.rng.f32() + self.rng.f32() - 1.0
    }

    pub(super) fn start_afresh(&mut self) {
        self.sickness *= CARRIED_OVER;
        self.form = 1.0 + 0.6 * self.noise();
    }

    /// Gives the step a swaying head.
    pub(super) fn undergo(&mut self, step: MotionStep, trial: &Procedure) -> MotionStep {
        if trial.condition_in_play().is_some() {
            let dose = SICKNESS_A_SECOND * TICK_S + SICKNESS_A_DEGREE * step.flow_deg;
            self.sickness += dose * self.susceptibility * self.form;
            let look =
                self.look_ticks / crate::base::math::Ticks::from_seconds(trial.protocol.seconds).0;
            self.looks_ms[look as usize % 2] = trial.handicap().latency.as_secs_f32() * 1000.0;
            self.look_ticks += 1;
        }
        let nudge = Vec3::new(self.noise(), 0.0, self.noise()) * 0.001 * (1.0 + self.sickness);
        self.head = self.head * 0.995 + nudge;
        MotionStep {
            head: Some(self.head),
            ..step
        }
    }

    /// The rating, and any questionnaire of several items, follow the sickness. A lone question gets a middling answer.
    pub(super) fn answer(&mut self, asked: &Questionnaire, item: usize, trial: &Procedure) -> i16 {
        let is_before = trial.is_asking_before();
        let sickness = self.sickness * if is_before { CARRIED_OVER } else { 1.0 };
        let share = match asked.items.len() {
            1 if *asked == trial.protocol.asks.during => sickness + 0.04 * self.noise(),
            1 => 0.6 + 0.35 * self.noise(),
            _ => sickness + 0.25 * self.noise(),
        };
        let values = &asked.items[item].scale.values;
        values.start()
            + (share.clamp(0.0, 1.0) * f32::from(values.end() - values.start())).round() as i16
    }

    pub(super) fn choose_look(&mut self) -> usize {
        let noticed = self
            .looks_ms
            .iter()
            .position(|&it| it > NOTICED_MS / self.susceptibility);
        self.look_ticks = 0;
        noticed.unwrap_or(self.rng.usize(..2))
    }
}
