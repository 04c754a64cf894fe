//! Shells in flight, and the foam that they burst into. It slows bodies, and can do nothing else.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::enemy::Active;
use super::judge::RulesEnv;
use super::player::Player;
use super::tick::{RunTick, TickPhase};
use crate::base::math::{Place, nearest_on};
use crate::state::parts::{Clock, Consent, Enemy, Harbour, Rig, Shell, Slowed};
use crate::state::{Event, ObjectId};

/// Foam spreads from this far above a burst, so that a kerb does not stop it.
const WELLING_M: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, (fly, wash_off).chain().in_set(TickPhase::Shells));
}

fn fly(
    mut shells: Query<(Entity, &ObjectId, &Shell, &mut Place), Without<Rig>>,
    enemies: Query<
        (Entity, &ObjectId, &Enemy, &Place),
        (With<Active>, Without<Shell>, Without<Rig>),
    >,
    (player, mut harbour): (Single<Player>, Single<&mut Harbour>),
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (judge, now, foam) = (env.judge(&player), env.clock.now, env.library.mortar.foam());
    for (entity, id, shell, mut place) in &mut shells {
        let Some(ticks @ 1..) = now.0.checked_sub(shell.fired_at.0) else {
            continue;
        };
        let (at, has_burst) = judge.fly(&shell.arc, ticks);
        place.position = at;
        if !has_burst {
            continue;
        }
        commands.entity(entity).despawn();
        context.push(Event::Foam {
            shell: id.clone(),
            at,
        });

        let enemies = enemies.iter().map(|(entity, id, enemy, place)| {
            (
                entity,
                id.clone(),
                place.position,
                env.library.archetypes[&enemy.archetype].body.height_m,
            )
        });
        let player = (
            player.entity,
            ObjectId::player(),
            player.feet.position,
            player.stance.height_m,
        );
        let is_player_fair = harbour.consent == Consent::Anyone;
        for (body, target, feet, height_m) in enemies.chain(is_player_fair.then_some(player)) {
            let is_near =
                nearest_on(feet, feet + Vec3::Y * height_m, at).distance(at) <= shell.radius_m;
            let is_exposed = || {
                env.physics
                    .is_clear(at + Vec3::Y * WELLING_M, feet + Vec3::Y * height_m / 2.0)
            };
            // The shell of a gunner who has left, or been sent away, is a dud.
            let gunner = harbour
                .gunners
                .get_mut(&shell.seat)
                .filter(|it| it.is_present);
            if let Some(gunner) = gunner.filter(|_| is_near && is_exposed()) {
                let score = if target.is_player() {
                    &mut gunner.for_automata
                } else {
                    &mut gunner.for_keeper
                };
                *score = score.saturating_add(1);
                let speed_factor = 1.0 - foam.slows_by;
                commands.entity(body).insert(Slowed {
                    speed_factor,
                    until: now.after(foam.lasts_s),
                });
                context.push(Event::Slowed {
                    target,
                    actor: shell.seat.id(),
                    speed_factor,
                });
            }
        }
    }
}

/// A player who takes their consent back is free at once.
fn wash_off(mut slowed: Single<&mut Slowed, With<Rig>>, game: Single<(&Harbour, &Clock)>) {
    let (harbour, clock) = *game;
    if harbour.consent != Consent::Anyone && slowed.until > clock.now {
        slowed.until = clock.now;
    }
}
