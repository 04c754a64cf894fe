//! Enemies turn, and walk along the navmesh.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::crowd::{Crowd, Walker, give_room};
use super::{Active, Motion, Orders, pathfinding};
use crate::base::math::{Place, TICK_S, Tick, level, turn_between, yaw_of};
use crate::content::archetype::{Archetype, AttackKind, EnemyBody};
use crate::rules::judge::RulesEnv;
use crate::rules::player::PlayerReadOnly;
use crate::rules::stage::{OpenDoors, Stage};
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{Attack, Awareness, Battered, Enemy, NavPath, Rig, Slowed};

const REACHING_M: f32 = 0.1;
/// A push slower than this moves nobody, so that a crowd comes to rest.
const STILL_M_S: f32 = 0.05;
/// A walker that gets less than this share of its step has been jostled off its path.
const HELD_UP: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    let locomotion = (pathfinding::watch_doors, pathfinding::find_paths, walk).chain();
    app.init_resource::<OpenDoors>()
        .add_systems(RunTick, locomotion.in_set(TickPhase::Walk));
}

#[derive(QueryData)]
#[query_data(mutable)]
struct EnemyLocomotion {
    entity: Entity,
    enemy: &'static Enemy,
    orders: &'static Orders,
    attack: &'static Attack,
    awareness: &'static Awareness,
    slowed: Option<&'static Slowed>,
    battered: Option<&'static Battered>,
    place: &'static mut Place,
    route: &'static mut NavPath,
}

fn walk(
    mut enemies: Query<EnemyLocomotion, (With<Active>, Without<Rig>)>,
    player: Single<PlayerReadOnly>,
    (env, open): (RulesEnv, Res<OpenDoors>),
    mut crowd: Local<Crowd>,
) {
    let archetype_of = |enemy: &Enemy| &env.library.archetypes[&enemy.archetype];
    let walker = |entity, place: &Place, archetype: &Archetype| Walker {
        entity,
        feet: place.position,
        radius_m: archetype.body.radius_m,
    };
    crowd.gather(
        enemies
            .iter()
            .map(|it| walker(it.entity, it.place, archetype_of(it.enemy))),
    );
    let space_m = env.library.fights.enemies.personal_space_m;
    let player = player.floor_under_head();
    for mut it in &mut enemies {
        let archetype = archetype_of(it.enemy);
        let Some(wanted) = it.set_off(archetype, env.clock.now) else {
            continue;
        };
        let walker = walker(it.entity, &it.place, archetype);
        // One with a short reach must come near enough to use it.
        let space_m = space_m.min(archetype.weapons[0].range_m - walker.radius_m - REACHING_M);
        let is_aware = *it.awareness == Awareness::Combat;
        let velocity = give_room(
            walker,
            crowd.steer(walker, wanted),
            player,
            space_m,
            is_aware,
        );
        if wanted == Vec3::ZERO && velocity.length() < STILL_M_S {
            continue;
        }
        let feet = step(walker.feet, velocity * TICK_S, &env.stage, *open);
        let progress = (feet - walker.feet).dot(wanted) / TICK_S;
        if progress < wanted.length_squared() * HELD_UP {
            it.route.goal = None;
        }
        it.place.position = feet;
    }
}

impl EnemyLocomotionItem<'_, '_> {
    /// Turns, and gives the velocity that it would like. One that is rooted to the spot has none.
    fn set_off(&mut self, archetype: &Archetype, now: Tick) -> Option<Vec3> {
        let (body, feet) = (&archetype.body, self.place.position);
        let (way, speed_m_s) = match self.orders.motion {
            Motion::Go {
                speed_m_s,
                within_m,
                ..
            } => {
                let corner = self.route.next_corner(feet, within_m);
                (
                    corner.map(|corner| level(corner - feet).normalize()),
                    speed_m_s
                        * Slowed::pace(self.slowed, now)
                        * archetype
                            .shed_by(self.battered)
                            .map(|it| it.pace)
                            .product::<f32>(),
                )
            }
            Motion::Stand | Motion::Face { .. } => (None, 0.0),
        };
        let yaw_rad = match (&self.attack.blow, self.orders.motion) {
            _ if now < self.attack.reels_until => return None,
            (Some(blow), _) => Some(yaw_of(blow.aim - feet)),
            (None, Motion::Face { yaw_rad }) => Some(yaw_rad),
            (None, _) => way.map(yaw_of),
        };
        if let Some(yaw_rad) = yaw_rad {
            *self.place = turned(*self.place, yaw_rad, body);
        }
        let way = way.unwrap_or_default();
        let blow = self.attack.blow.as_ref();
        if let Some(blow) = blow
            && let AttackKind::Melee(melee) = &archetype.weapons[blow.weapon].kind
            && let Some(leap) = melee.lunge(blow, feet, now)
        {
            return Some(leap);
        }
        blow.is_none_or(|blow| archetype.weapons[blow.weapon].walks)
            .then(|| way * speed_m_s * self.place.forward().dot(way).max(0.0))
    }
}

fn turned(place: Place, yaw_rad: f32, body: &EnemyBody) -> Place {
    let most_rad = body.turn_deg_s.to_radians() * TICK_S;
    let turn_rad = turn_between(place.yaw_rad, yaw_rad).clamp(-most_rad, most_rad);
    Place::new(place.position, place.yaw_rad + turn_rad)
}

/// The navmesh keeps a step in bounds. It is only near the floor, so the floor gives the height.
fn step(feet: Vec3, stride: Vec3, stage: &Stage, open: OpenDoors) -> Vec3 {
    let Some(ahead) = stage.navmesh.step(feet, stride, open) else {
        return feet;
    };
    let floor = stage.scenery.floor(ahead.with_y(feet.y));
    floor.map_or(ahead, |floor| floor.point)
}
