//! A blow by hand. Trees can only ask for one, and every one is announced here: promise 2.

use bevy::prelude::*;

use super::Intent;
use super::leaves::REACH_UP_M;
use crate::content::Library;
use crate::content::archetype::Melee;
use crate::history::parts::{Attack, Blow, Chance, Clock, Enemy, Game, Health, Phase, Tool};
use crate::history::{Cause, Event, Handling, ObjectId};
use crate::math::{Place, level, turn_between, yaw_of};
use crate::rules::chronicle::Context;
use crate::rules::hands::Guard;
use crate::rules::health::Hurt;
use crate::rules::judge::Bench;
use crate::rules::player::PlayerReadOnly;
use crate::rules::tick::{RunTick, Step};

pub(super) fn plugin(app: &mut App) {
    let arms = (wind_up, follow_through).chain().in_set(Arms);
    app.add_systems(RunTick, arms.in_set(Step::Act));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arms;

fn wind_up(
    mut enemies: Query<(&ObjectId, &Enemy, &Intent, &mut Place, &mut Attack)>,
    game: Single<(&Clock, &mut Chance)>,
    library: Res<Library>,
    mut context: ResMut<Context>,
) {
    let (clock, mut chance) = game.into_inner();
    for (id, enemy, intent, mut place, mut attack) in &mut enemies {
        let Intent::Strike { yaw_rad } = *intent else {
            continue;
        };
        let melee = &library.archetypes[&enemy.archetype].attack;
        let swings_at = clock.now.after(melee.wind_up_s());
        let blow = Blow {
            id: chance.new_id("attack"),
            swings_at,
            lands_at: swings_at.after(melee.swing_s / 2.0),
            ends_at: swings_at.after(melee.swing_s),
        };
        context.push(Event::Telegraph {
            attack: blow.id.clone(),
            actor: id.clone(),
            archetype: enemy.archetype.clone(),
            wind_up_s: melee.wind_up_s(),
        });
        place.yaw_rad = yaw_rad;
        attack.blow = Some(blow);
        attack.ready_at = clock.now.after(melee.interval_s);
    }
}

fn follow_through(
    mut enemies: Query<(&ObjectId, &Enemy, &Place, &Health, &mut Attack)>,
    player: Single<PlayerReadOnly>,
    game: Single<(&Game, &Clock)>,
    (bench, guard): (Bench, Res<Guard>),
    mut context: ResMut<Context>,
    mut commands: Commands,
) {
    let (game, clock) = *game;
    let head = player.head().position;
    for (id, enemy, &place, health, mut attack) in &mut enemies {
        let Some(blow) = attack.blow.take().filter(|_| health.is_alive()) else {
            continue;
        };
        let archetype = &bench.library.archetypes[&enemy.archetype];
        if clock.now == blow.swings_at {
            context.push(Event::Swing {
                attack: blow.id.clone(),
                actor: id.clone(),
                swing_s: archetype.attack.swing_s,
            });
        }
        if clock.now == blow.lands_at {
            let (actor, blow_id) = (id.clone(), blow.id.clone());
            let eye = place.position + Vec3::Y * archetype.senses.eye_height_m;
            let hook = &bench.library.tuning.hook;
            if game.phase != Phase::Play
                || !is_under_blow(
                    place,
                    head.with_y(player.feet.position.y),
                    &archetype.attack,
                )
                || !bench.space.is_clear(eye, head)
            {
                context.push(Event::Miss {
                    attack: blow_id,
                    actor,
                });
            } else if let Some(hand) = guard.parries(head, place.position, hook.guard_m) {
                attack.ready_at = clock.now.after(hook.stagger_s);
                context.push(Event::Parry {
                    attack: blow_id,
                    actor,
                });
                context.push(Event::Handle {
                    actor: ObjectId::player(),
                    hand,
                    deed: Handling::Parry,
                    object: Some(Tool::Hook.id()),
                });
            } else {
                commands.trigger(Hurt {
                    entity: player.entity,
                    amount: archetype.attack.damage,
                    cause: Cause::Blow {
                        actor,
                        attack: blow_id,
                        from: eye,
                    },
                });
            }
        }
        attack.blow = (clock.now < blow.ends_at).then_some(blow);
    }
}

/// Whether someone standing at `feet` is in the fan that a blow sweeps.
fn is_under_blow(attacker: Place, feet: Vec3, melee: &Melee) -> bool {
    let offset = feet - attacker.position;
    let off_axis_rad = turn_between(attacker.yaw_rad, yaw_of(offset)).abs();
    level(offset).length() <= melee.reach_m
        && offset.y.abs() <= REACH_UP_M
        && off_axis_rad <= melee.arc_deg.to_radians() / 2.0
}
