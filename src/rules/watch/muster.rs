//! Chooses a wave's enemies and its goal.

use fastrand::Rng;

use crate::base::math::digest;
use crate::content::level::{WaveKind, Waves};

/// However large the budget grows.
const MOST_IN_A_WAVE: usize = 40;

pub struct Muster<'a> {
    /// In the order in which they come.
    pub enemies: Vec<&'a WaveKind>,
    /// The index of one of the level's goals.
    pub goal: Option<usize>,
}

impl<'a> Muster<'a> {
    /// A kind leads the first wave that it may be in, so that each is met in its turn.
    pub fn of(waves: &'a Waves, seed: u64, number: u16) -> Self {
        let mut rng = Rng::with_seed(digest(&(seed, number)));
        let mut budget =
            waves.first_budget + waves.extra_budget * f32::from(number.saturating_sub(1));
        let mut enemies: Vec<&WaveKind> = Vec::new();
        while enemies.len() < MOST_IN_A_WAVE {
            let count = |kind: &WaveKind| {
                enemies
                    .iter()
                    .filter(|it| it.archetype == kind.archetype)
                    .count()
            };
            let open =
                Vec::from_iter(waves.kinds.iter().filter(|it| {
                    it.from_wave <= number && it.cost <= budget && count(it) < it.most
                }));
            let new = open
                .iter()
                .copied()
                .find(|it| it.from_wave == number && count(it) == 0);
            let Some(kind) = new.or_else(|| rng.choice(open)) else {
                break;
            };
            budget -= kind.cost;
            enemies.push(kind);
        }
        let goals = (0..waves.goals.len()).filter(|&index| {
            let goal = &waves.goals[index];
            let fitting = enemies
                .iter()
                .filter(|it| goal.with.as_ref().is_none_or(|with| *with == it.archetype));
            fitting.count() >= goal.count.into()
        });
        Self {
            goal: rng.choice(Vec::from_iter(goals)),
            enemies,
        }
    }
}
