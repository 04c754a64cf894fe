//! Finds the least latency that a person notices. Of each pair of looks, one has it added. Two
//! right answers in a row lower it and one wrong answer raises it, which settles where 71% are right.
//! A guesser's answers reverse too, so the result stands only if a check at the most latency is passed.

use bevy::math::ops;
use fastrand::Rng;
use serde::Deserialize;

use super::protocol::MOST_LATENCY_MS;

/// The first turns are made on the way to the threshold, and are left out of it.
const EARLY_REVERSALS: usize = 2;
/// A guesser gets all but one of the check's pairs right 9 times in 256. Each look has the latency in
/// half of them, so no habit of answering does better.
const CHECK_PAIRS: usize = 8;
const CHECK_SLIPS: usize = 1;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Steps {
    first_ms: f32,
    least_ms: f32,
    most_ms: f32,
    factor: f32,
    reversals: usize,
    most_pairs: usize,
}

impl Steps {
    pub(super) fn check(&self) -> Result<(), String> {
        if ![
            0.1,
            self.least_ms,
            self.first_ms,
            self.most_ms,
            MOST_LATENCY_MS,
        ]
        .is_sorted()
        {
            return Err(format!(
                "`least_ms`, `first_ms` and `most_ms` must rise, from 0.1 to {MOST_LATENCY_MS}"
            ));
        }
        if self.factor <= 1.0 || self.reversals <= EARLY_REVERSALS || self.most_pairs == 0 {
            return Err(format!(
                "`factor` must be over 1, `reversals` over {EARLY_REVERSALS}, and `most_pairs` over 0"
            ));
        }
        Ok(())
    }

    /// With those of the check.
    pub fn most_pairs(&self) -> usize {
        self.most_pairs + CHECK_PAIRS
    }
}

#[derive(Clone)]
pub(super) struct Staircase {
    steps: Steps,
    pub latency_ms: f32,
    pairs: usize,
    was_right: bool,
    was_rising: Option<bool>,
    reversals_ms: Vec<f32>,
    /// Which look has the latency in each pair of the check that is still to come, the next last.
    check: Vec<usize>,
    slips: usize,
}

impl Staircase {
    pub fn new(steps: Steps, rng: &mut Rng) -> Self {
        let mut check: Vec<usize> = (0..CHECK_PAIRS).map(|pair| pair % 2).collect();
        rng.shuffle(&mut check);
        Self {
            check,
            slips: 0,
            steps,
            latency_ms: steps.first_ms,
            pairs: 0,
            was_right: false,
            was_rising: None,
            reversals_ms: Vec::new(),
        }
    }

    /// Which of the next pair's looks has the latency.
    pub fn lagged_look(&self, rng: &mut Rng) -> usize {
        let checked = self.check.last().filter(|_| self.has_settled());
        checked.copied().unwrap_or_else(|| rng.usize(..2))
    }

    pub fn answer(&mut self, is_right: bool) {
        if self.has_settled() {
            self.check.pop();
            self.slips += usize::from(!is_right);
            return;
        }
        self.pairs += 1;
        self.was_right = is_right && !self.was_right;
        if self.was_right {
            return;
        }
        let is_rising = !is_right;
        if self.was_rising.replace(is_rising) == Some(!is_rising) {
            self.reversals_ms.push(self.latency_ms);
        }
        let factor = if is_rising {
            self.steps.factor
        } else {
            self.steps.factor.recip()
        };
        self.latency_ms = match self.has_settled() {
            true => self.steps.most_ms,
            false => (self.latency_ms * factor).clamp(self.steps.least_ms, self.steps.most_ms),
        };
    }

    fn has_settled(&self) -> bool {
        self.reversals_ms.len() >= self.steps.reversals
    }

    pub fn is_over(&self) -> bool {
        match self.has_settled() {
            true => self.check.is_empty() || self.slips > CHECK_SLIPS,
            false => self.pairs >= self.steps.most_pairs,
        }
    }

    /// The geometric mean of the later reversals. There is none until the check has been passed.
    pub fn threshold_ms(&self) -> Option<f32> {
        let later = self.reversals_ms.get(EARLY_REVERSALS..)?;
        let mean_log = later.iter().map(|ms| ops::ln(*ms)).sum::<f32>() / later.len() as f32;
        (self.check.is_empty() && self.slips <= CHECK_SLIPS).then(|| ops::exp(mean_log))
    }
}
