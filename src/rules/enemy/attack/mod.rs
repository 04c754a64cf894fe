//! Every attack, melee or projectile: a wind-up, a swing and a recovery. A tree can only ask for one. It is
//! announced here, and [`land`] is the one way from an enemy to the player's health: promise 2.
//!
//! Start with `follow_through`, which hands each kind of attack to its own file.

mod batting;
mod grenades;
mod melee;
mod rivets;
mod turns;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub(super) use melee::REACH_UP_M;
pub(super) use rivets::has_room;
pub(super) use turns::{Turns, count_turns};

use super::perception::Sighting;
use super::{Active, Orders};
use crate::base::Side;
use crate::base::math::{Place, Pose, Tick, level, turn_between, yaw_of};
use crate::content::archetype::{AttackKind, Provocation, SHORTEST_WIND_UP_S, Weapon};
use crate::content::tactics::Leniency;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::hand_tools::ParryGuard;
use crate::rules::health::Hurt;
use crate::rules::judge::RulesEnv;
use crate::rules::player::{PlayerReadOnly, PlayerReadOnlyItem};
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{
    ActiveAttack, Attack, Clock, DamagePermit, Enemy, EnemyPosture, Game, Phase, Rig, Rng, Tool,
};
use crate::state::settings::Settings;
use crate::state::{Cause, Event, HandAction, ObjectId};

/// From further than this off the way that the head faces, a wind-up is at least this long.
const OFF_AXIS_DEG: f32 = 45.0;
const OFF_AXIS_WIND_UP_S: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    let projectiles = (
        batting::bat,
        batting::strike_home,
        rivets::fly,
        grenades::fly,
        grenades::burst,
    )
        .chain();
    app.init_resource::<Turns>()
        .add_systems(
            RunTick,
            (wind_up, follow_through, bear)
                .chain()
                .in_set(TickPhase::Attack),
        )
        .add_systems(RunTick, projectiles.in_set(TickPhase::Projectiles))
        .add_observer(land);
}

impl Attack {
    pub(super) fn is_ready(&self, now: Tick) -> bool {
        self.blow.is_none() && self.reload_left == 0 && now >= self.ready_at.max(self.reels_until)
    }

    /// Stops it short for so long, with any attack that is under way.
    pub(super) fn flinch(&mut self, actor: &ObjectId, now: Tick, flinch_s: f32) -> Event {
        let blow = self.blow.take().filter(|blow| now < blow.ends_at);
        self.foiled = self.foiled.saturating_add(blow.is_some().into());
        self.reels_until = self.reels_until.max(now.after(flinch_s));
        Event::Flinch {
            actor: actor.clone(),
            flinch_s,
            attack: blow.map(|blow| blow.id),
        }
    }

    /// Leaves it reeling, and open to a counter.
    pub(super) fn open_up(&mut self, until: Tick) {
        (self.reels_until, self.open_until) = (self.reels_until.max(until), until);
    }
}

/// Whether an attack that began from here now would have the range and the line.
pub(super) fn can_reach(
    weapon: &Weapon,
    place: Place,
    sighting: Sighting,
    player: &PlayerReadOnlyItem,
    env: &RulesEnv,
) -> bool {
    let offset = player.floor_under_head() - place.position;
    let facing = Place::new(place.position, yaw_of(offset));
    let is_in_sight = sighting.has_a_line();
    level(offset).length() <= weapon.range_m
        && match &weapon.kind {
            AttackKind::Melee(melee) => {
                is_in_sight
                    && offset.y.abs() <= REACH_UP_M
                    && melee.has_a_run_at(
                        place.position,
                        player.floor_under_head(),
                        &env.stage.navmesh,
                    )
            }
            AttackKind::Rivets(gun) => {
                is_in_sight && has_room(gun, place.position, player.head().position, env)
            }
            AttackKind::Grenade(lob) => grenades::arc(lob, facing, player, env).is_some(),
        }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Attacker {
    id: &'static ObjectId,
    enemy: &'static Enemy,
    orders: &'static Orders,
    sighting: &'static Sighting,
    place: &'static Place,
    attack: &'static mut Attack,
}

/// What an attack acts on.
#[derive(SystemParam)]
struct CombatParam<'w, 's> {
    player: Single<'w, 's, PlayerReadOnly>,
    rng: Single<'w, 's, &'static mut Rng>,
    settings: Single<'w, 's, &'static Settings>,
    guard: Res<'w, ParryGuard>,
    env: RulesEnv<'w, 's>,
    context: ResMut<'w, FrameContext>,
    commands: Commands<'w, 's>,
}

impl CombatParam<'_, '_> {
    fn leniency(&self) -> &Leniency {
        self.env.library.tactics.leniency(self.settings.difficulty)
    }

    fn note_hook(&mut self, hand: Side, deed: HandAction) {
        self.context.push(Event::Handle {
            actor: ObjectId::player(),
            hand,
            deed,
            object: Some(Tool::Hook.id()),
        });
    }
}

/// Some of any damage always gets through.
fn scaled(damage: u16, factor: f32) -> u16 {
    ((f32::from(damage) * factor).round() as u16).max(damage.min(1))
}

/// Of those who ask, the one who has waited longest gets the turn.
fn wind_up(mut enemies: Query<Attacker, With<Active>>, mut combat: CombatParam) {
    let asking = enemies
        .iter_mut()
        .filter_map(|it| Some((it.orders.attack?, it)));
    let Some((index, mut it)) = asking.min_by_key(|(_, it)| it.attack.announced_at) else {
        return;
    };
    let archetype = &combat.env.library.archetypes[&it.enemy.archetype];
    let (weapon, now, head) = (
        &archetype.weapons[index],
        combat.env.clock.now,
        combat.player.head(),
    );
    let eye = archetype.senses.eye(*it.place);
    let is_off_axis = is_off_axis(head, eye);
    let least_s = if is_off_axis { OFF_AXIS_WIND_UP_S } else { 0.0 };
    let wind_up_s = weapon.wind_up_s.max(least_s) * combat.settings.wind_up_stretch;
    let swings_at = now.after(wind_up_s);
    let ends_at = swings_at.after(weapon.swing_s);
    let blow = ActiveAttack {
        id: combat.rng.new_id("attack"),
        weapon: index,
        aim: rivets::aim(eye, head.position, &combat.env),
        began_at: now,
        swings_at,
        lands_at: swings_at.after(weapon.swing_s / 2.0),
        ends_at,
        recovers_at: ends_at.after(weapon.recovery_s),
        guarded_since: None,
    };
    combat.context.push(Event::Telegraph {
        attack: blow.id.clone(),
        actor: it.id.clone(),
        archetype: it.enemy.archetype.clone(),
        wind_up_s,
        is_off_axis,
    });
    if weapon.when == Some(Provocation::Foiled) {
        it.attack.foiled = 0;
    }
    it.attack.blow = Some(blow);
    it.attack.announced_at = Some(now);
    it.attack.ready_at = now.after(weapon.interval_s + wind_up_s - weapon.wind_up_s);
}

/// By its bearing or by its true angle, so that neither looking down nor a tall enemy hides it.
fn is_off_axis(head: Pose, attacker: Vec3) -> bool {
    let way = attacker - head.position;
    let bearing_rad = turn_between(head.heading(), yaw_of(way)).abs();
    bearing_rad.max(head.forward().angle_between(way)) > OFF_AXIS_DEG.to_radians()
}

fn follow_through(mut enemies: Query<Attacker, With<Active>>, mut combat: CombatParam) {
    let (library, now) = (combat.env.library.clone(), combat.env.clock.now);
    for mut it in enemies.iter_mut().filter(|it| it.attack.blow.is_some()) {
        let Some(mut blow) = it.attack.blow.take() else {
            continue;
        };
        let archetype = &library.archetypes[&it.enemy.archetype];
        let weapon = &archetype.weapons[blow.weapon];
        let permit = DamagePermit {
            attack: blow.id.clone(),
            actor: it.id.clone(),
            announced_at: blow.began_at,
            damage: scaled(weapon.damage, combat.leniency().harm),
        };
        if now == blow.swings_at {
            combat.context.push(Event::Swing {
                attack: blow.id.clone(),
                actor: it.id.clone(),
                swing_s: weapon.swing_s,
            });
        }
        match &weapon.kind {
            AttackKind::Melee(melee) => {
                melee::swing((melee, archetype), &mut blow, permit, &mut it, &mut combat)
            }
            AttackKind::Rivets(gun) => rivets::fire(gun, &mut blow, permit, &mut it, &mut combat),
            AttackKind::Grenade(lob) => {
                grenades::throw(lob, &mut blow, permit, *it.place, &mut combat)
            }
        }
        it.attack.blow = (now < blow.recovers_at && now >= it.attack.reels_until).then_some(blow);
    }
}

/// An enemy stands to attack, whatever its tree says, and reloads only while it is left to.
fn bear(
    mut enemies: Query<(&ObjectId, &Orders, &mut Attack, &mut EnemyPosture), With<Active>>,
    clock: Single<&Clock>,
    mut context: ResMut<FrameContext>,
) {
    for (id, orders, mut attack, mut bearing) in &mut enemies {
        let wanted = match orders.bearing {
            _ if attack.blow.is_some() => EnemyPosture::Upright,
            EnemyPosture::Reloading if attack.reload_left == 0 => EnemyPosture::Upright,
            bearing => bearing,
        };
        if bearing.set_if_neq(wanted) && wanted == EnemyPosture::Reloading {
            context.push(Event::Reload { actor: id.clone() });
        }
        if wanted == EnemyPosture::Reloading && clock.now >= attack.reels_until {
            attack.reload_left -= 1;
        }
    }
}

/// An attack has reached the player.
#[derive(Event)]
struct Landed {
    permit: DamagePermit,
    from: Vec3,
}

fn land(
    landed: On<Landed>,
    player: Single<Entity, With<Rig>>,
    game: Single<(&Game, &Clock)>,
    mut commands: Commands,
) {
    let (Landed { permit, from }, (game, clock)) = (landed.event(), *game);
    if game.phase == Phase::Play && clock.now >= permit.announced_at.after(SHORTEST_WIND_UP_S) {
        let cause = Cause::Blow {
            actor: permit.actor.clone(),
            attack: permit.attack.clone(),
            from: *from,
        };
        commands.trigger(Hurt::new(*player, permit.damage, cause));
    }
}

impl DamagePermit {
    fn missed(self) -> Event {
        Event::Miss {
            attack: self.attack,
            actor: self.actor,
        }
    }

    fn launched(&self, missile: &ObjectId, from: Vec3) -> Event {
        Event::Launch {
            attack: self.attack.clone(),
            actor: self.actor.clone(),
            missile: missile.clone(),
            from,
        }
    }
}
