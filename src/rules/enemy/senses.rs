//! Sight and hearing, and the awareness that comes of them.

use bevy::prelude::*;

use crate::content::Library;
use crate::content::archetype::Senses;
use crate::history::parts::{Awareness, Clock, Enemy, Game, Health, Mind, Phase};
use crate::history::{Event, ObjectId};
use crate::math::{Place, Tick, level, turn_between, yaw_of};
use crate::rules::chronicle::Context;
use crate::rules::player::PlayerReadOnly;
use crate::rules::space::Space;
use crate::rules::tick::{RunTick, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, (look, weigh_up).chain().in_set(Step::Sense))
        .add_observer(hear);
}

/// A sound that enemies in earshot come to look into.
#[derive(Event)]
pub(in crate::rules) struct Noise {
    pub at: Vec3,
    /// An enemy that notices at any distance, because it was hit.
    pub felt_by: Option<Entity>,
}

fn look(
    mut enemies: Query<(&Enemy, &Place, &Health, &mut Mind)>,
    player: Single<PlayerReadOnly>,
    game: Single<(&Game, &Clock)>,
    library: Res<Library>,
    space: Res<Space>,
) {
    let (game, clock) = *game;
    let head = player.head().position;
    for (enemy, &place, health, mut mind) in &mut enemies {
        if game.phase != Phase::Play || !health.is_alive() {
            (mind.lead, mind.tracking_until) = (None, Tick(0));
            continue;
        }
        let senses = &library.archetypes[&enemy.archetype].senses;
        let eye = place.position + Vec3::Y * senses.eye_height_m;
        if is_in_view(
            Place {
                position: eye,
                ..place
            },
            head,
            senses,
        ) && space.is_clear(eye, head)
        {
            mind.tracking_until = clock.now.after(senses.memory_s);
        }
        if clock.now < mind.tracking_until {
            mind.lead = Some(head.with_y(player.feet.position.y));
        }
    }
}

/// Whether `point` is near enough and within the cone, whatever may be in the way.
fn is_in_view(eye: Place, point: Vec3, senses: &Senses) -> bool {
    let offset = point - eye.position;
    let off_axis_rad = turn_between(eye.yaw_rad, yaw_of(level(offset))).abs();
    offset.length() <= senses.sight_m && off_axis_rad <= senses.cone_deg.to_radians() / 2.0
}

fn hear(
    noise: On<Noise>,
    mut enemies: Query<(Entity, &Enemy, &Place, &mut Mind)>,
    library: Res<Library>,
) {
    for (entity, enemy, place, mut mind) in &mut enemies {
        let hearing_m = library.archetypes[&enemy.archetype].senses.hearing_m;
        if noise.felt_by == Some(entity) || place.position.distance(noise.at) <= hearing_m {
            mind.lead = Some(noise.at);
        }
    }
}

fn weigh_up(
    mut enemies: Query<(&ObjectId, &Mind, &Health, &mut Awareness)>,
    clock: Single<&Clock>,
    mut context: ResMut<Context>,
) {
    for (id, mind, health, mut awareness) in &mut enemies {
        let state = match mind.lead {
            _ if clock.now < mind.tracking_until => Awareness::Combat,
            Some(_) => Awareness::Alert,
            None => Awareness::Calm,
        };
        if health.is_alive() && awareness.set_if_neq(state) {
            let actor = id.clone();
            context.push(Event::Awareness { actor, state });
        }
    }
}
