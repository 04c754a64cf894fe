//! Finds the least latency that a person notices. Of each pair of looks, one has it added. Two
//! right answers in a row lower it and one wrong answer raises it, which settles where 71% are right.

use bevy::math::ops;
use serde::Deserialize;

use super::protocol::MOST_LATENCY_MS;

/// The first turns are made on the way to the threshold, and are left out of it.
const EARLY_REVERSALS: usize = 2;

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

    pub fn most_pairs(&self) -> usize {
        self.most_pairs
    }
}

pub(super) struct Staircase {
    steps: Steps,
    pub latency_ms: f32,
    pairs: usize,
    was_right: bool,
    was_rising: Option<bool>,
    reversals_ms: Vec<f32>,
}

impl Staircase {
    pub fn new(steps: Steps) -> Self {
        Self {
            steps,
            latency_ms: steps.first_ms,
            pairs: 0,
            was_right: false,
            was_rising: None,
            reversals_ms: Vec::new(),
        }
    }

    pub fn answer(&mut self, is_right: bool) {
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
        self.latency_ms = (self.latency_ms * factor).clamp(self.steps.least_ms, self.steps.most_ms);
    }

    pub fn is_over(&self) -> bool {
        self.reversals_ms.len() >= self.steps.reversals || self.pairs >= self.steps.most_pairs
    }

    /// The geometric mean of the later reversals. There is none if it ran out of pairs first.
    pub fn threshold_ms(&self) -> Option<f32> {
        let later = self.reversals_ms.get(EARLY_REVERSALS..)?;
        let mean_log = later.iter().map(|ms| ops::ln(*ms)).sum::<f32>() / later.len() as f32;
        (self.reversals_ms.len() >= self.steps.reversals).then(|| ops::exp(mean_log))
    }
}
