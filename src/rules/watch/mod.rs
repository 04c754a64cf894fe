//! The night watch: wave after wave, with a rest between, until the last life is lost.
//!
//! Start with `advance`.

mod muster;
mod scoring;

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::enemy::{self, Active};
use super::judge::RulesEnv;
use super::player::PlayerReadOnly;
use super::tick::{RunTick, TickPhase};
use crate::base::math::{Place, Tick};
use crate::content::level::{Level, Waves};
use crate::state::Event;
use crate::state::parts::{AiState, Enemy, Health, Presence, Rng, Thing, Watch, WatchStage};
use crate::state::settings::Difficulty;
use muster::Muster;

/// Wider than any headset shows.
const VIEW_DEG: f32 = 90.0;

pub(super) fn plugin(app: &mut App) {
    let watching = (scoring::score, advance, sweep, hunt).chain();
    app.add_systems(
        RunTick,
        watching
            .run_if(any_with_component::<Watch>)
            .in_set(TickPhase::Waves),
    );
}

pub(super) fn part_for(level: &Level, seed: u64) -> Option<Watch> {
    level.waves.as_ref().map(|_| Watch {
        seed,
        wave: 0,
        stage: WatchStage::Resting { since: Tick(0) },
        easiest: Difficulty::Hard,
        lately: Vec::new(),
    })
}

/// A wave's enemies are all made as it begins, and its encounter brings them in.
fn advance(
    game: Single<(&mut Watch, &mut Rng)>,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let ((mut watch, mut rng), level) = (game.into_inner(), &env.stage.level);
    let (Some(waves), WatchStage::Resting { since }) = (&level.waves, watch.stage) else {
        return;
    };
    if env.clock.now < since.after(waves.rest_s) {
        return;
    }
    watch.wave = watch.wave.saturating_add(1);
    let muster = Muster::of(waves, watch.seed, watch.wave);
    watch.stage = WatchStage::Fighting {
        goal: muster.goal.map(|index| (index, 0)),
    };
    context.push(Event::Wave { number: watch.wave });
    for kind in muster.enemies {
        let enemy = Enemy {
            archetype: kind.archetype.clone(),
            post: level.start,
            patrol: Vec::new(),
            encounter: Some(Waves::encounter()),
            wakes: Vec::new(),
        };
        let id = rng.new_id(&kind.archetype);
        commands
            .spawn(enemy::bundle(id, enemy, &env.library))
            .insert(Presence::Called);
    }
}

/// As each wave begins, the fallen and their parts are cleared from wherever the player is not looking.
fn sweep(
    fallen: Query<(Entity, &Place, &Health), With<Enemy>>,
    things: Query<(Entity, &Thing)>,
    player: Single<PlayerReadOnly>,
    (env, context): (RulesEnv, Res<FrameContext>),
    mut commands: Commands,
) {
    if !context.iter().any(|it| matches!(it, Event::Wave { .. })) {
        return;
    }
    let archetypes = env.library.archetypes.values();
    let worn = Vec::from_iter(archetypes.flat_map(|it| {
        it.sheds
            .iter()
            .map(|it| &it.thing)
            .chain(it.removable.iter().map(|it| &it.thing))
    }));
    let scrap = things.iter().filter(|(_, it)| worn.contains(&&it.kind));
    let scrap = scrap.filter_map(|(entity, it)| Some((entity, it.holder.loose_pose()?.position)));
    let fallen = fallen
        .iter()
        .filter(|(.., health)| !health.is_alive())
        .map(|(entity, place, _)| (entity, place.position));
    let head = player.head();
    for (entity, at) in fallen.chain(scrap) {
        if head.forward().angle_between(at - head.position) > VIEW_DEG.to_radians()
            || !env.physics.is_clear(head.position, at + Vec3::Y)
        {
            commands.entity(entity).despawn();
        }
    }
}

/// Nobody can sit a wave out. An enemy that gives up its search is sent to where the player is.
fn hunt(
    mut enemies: Query<&mut AiState, With<Active>>,
    player: Single<PlayerReadOnly>,
    env: RulesEnv,
) {
    for mut ai in enemies.iter_mut().filter(|it| it.lead.is_none()) {
        ai.suspect(player.floor_under_head(), env.clock.now);
    }
}
