//! Enemies take turns. The difficulty says how many may attack at once, and how far apart.

use bevy::prelude::*;

use crate::rules::judge::RulesEnv;
use crate::state::parts::Attack;
use crate::state::settings::Settings;

#[derive(Resource, Default)]
pub struct Turns {
    /// Whether one more attack may begin on this tick.
    pub is_free: bool,
}

pub fn count_turns(
    attacks: Query<&Attack>,
    settings: Single<&Settings>,
    env: RulesEnv,
    mut turns: ResMut<Turns>,
) {
    let (pressure, now) = (
        env.library.fights.pressure(settings.difficulty),
        env.clock.now,
    );
    let blows = attacks.iter().filter_map(|attack| attack.blow.as_ref());
    let latest = attacks
        .iter()
        .filter_map(|attack| attack.announced_at)
        .max();
    turns.is_free = blows.filter(|blow| now <= blow.ends_at).count() < pressure.attackers
        && latest.is_none_or(|latest| now >= latest.after(pressure.spacing_s));
}
