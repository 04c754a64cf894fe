//! A night watch's rewards: for variety, for a goal, and for each wave that is seen off.

use bevy::prelude::*;

use crate::content::Library;
use crate::content::level::{WaveGoal, Waves};
use crate::rules::game::Ledger;
use crate::rules::stage::OnStage;
use crate::state::parts::{Clock, Enemy, Health, Means, Watch, WatchStage};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId};

pub(super) fn score(
    game: Single<(&mut Watch, &Clock, &Settings)>,
    enemies: Query<(&ObjectId, &Enemy, &Health)>,
    (stage, library): (Res<OnStage>, Res<Library>),
    mut ledger: Ledger,
) {
    let (mut watch, clock, settings) = game.into_inner();
    let (Some(waves), WatchStage::Fighting { goal }) = (&stage.level.waves, watch.stage) else {
        return;
    };
    if (settings.difficulty as u8) < watch.easiest as u8 {
        watch.easiest = settings.difficulty;
    }
    let mut goal = goal.and_then(|(index, count)| Some((index, waves.goals.get(index)?, count)));
    let is_hurt = ledger
        .context
        .iter()
        .any(|it| matches!(it, Event::Damage { target, .. } if target.is_player()));
    goal.take_if(|(_, it, _)| is_hurt && it.means.is_none());
    let fellings = Vec::from_iter(ledger.context.iter().filter_map(|event| match event {
        Event::Death { target, cause } => Some((
            enemies.iter().find(|(id, ..)| *id == target)?,
            Means::of(cause)?,
        )),
        _ => None,
    }));
    for ((id, enemy, _), means) in fellings {
        watch.lately.push(means);
        if watch.lately.len() > waves.variety {
            watch.lately.remove(0);
        }
        // It has been given once already.
        let bonus = library.archetypes[&enemy.archetype]
            .score
            .saturating_mul(watch.variety() as u16 - 1);
        if bonus > 0 {
            ledger.award(bonus, Some(id.clone()));
        }
        if let Some((_, goal, count)) = &mut goal {
            *count = count.saturating_add((goal.means == Some(means)).into());
        }
    }
    let is_over = enemies.iter().all(|(.., health)| !health.is_alive());
    if let Some((_, met, _)) =
        goal.take_if(|(_, it, count)| it.means.map_or(is_over, |_| *count >= it.count))
    {
        reward(met, waves, &mut ledger);
    }
    let stage = match is_over {
        true => WatchStage::Resting { since: clock.now },
        false => WatchStage::Fighting {
            goal: goal.map(|(index, _, count)| (index, count)),
        },
    };
    if is_over {
        ledger.award(waves.wave_score.saturating_mul(watch.wave), None);
    }
    watch.map_unchanged(|it| &mut it.stage).set_if_neq(stage);
}

fn reward(goal: &WaveGoal, waves: &Waves, ledger: &mut Ledger) {
    ledger.context.push(Event::Objective {
        text: goal.text.clone(),
    });
    ledger.award(waves.goal_score, None);
}
