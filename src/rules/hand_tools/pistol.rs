//! The flare pistol: its ammo, reloading, firing, and its projectile, the flare.

use bevy::math::bounding::{BoundingSphere, RayCast3d};
use bevy::prelude::*;

use super::{Equip, ToolTurn};
use crate::base::math::{Place, Pose, TICK_S, Tick, nearest_on};
use crate::content::Library;
use crate::content::archetype::EnemyBody;
use crate::content::tuning::PistolTuning;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::enemy::{Active, Struck};
use crate::rules::hands::{HandsParam, InStock};
use crate::rules::judge::Judge;
use crate::rules::noise::{Noise, NoiseKind};
use crate::rules::physics::Physics;
use crate::rules::player::Respawned;
use crate::rules::stage::OnStage;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{Clock, Enemy, EnemyPosture, Flare, Holder, Holster, Pistol, Rng, Tool};
use crate::state::settings::Reload;
use crate::state::{Cause, Event, HandAction, ObjectId, PlayerAction, Refusal};

/// From the palm.
const MUZZLE: Vec3 = Vec3::new(0.0, 0.065, -0.19);
/// The flares load the pistol from this near its grip or its muzzle.
const LOADING_M: f32 = 0.17;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        stock_pouch.in_set(ToolTurn(Tool::Pistol, TickPhase::Operate)),
        (reload, fire)
            .chain()
            .in_set(ToolTurn(Tool::Pistol, TickPhase::Use)),
        fly.in_set(TickPhase::Flares),
    );
    app.add_systems(RunTick, systems)
        .add_observer(equip)
        .add_observer(restock);
}

/// The mouth of a pistol whose grip is at `grip`.
pub fn muzzle(grip: Pose) -> Pose {
    Pose::new(grip.point(MUZZLE), grip.rotation)
}

impl Judge<'_> {
    /// Tries a shot from a pistol held at `grip`, and gives the pose in which the flare would leave.
    pub fn shot(&self, head: Vec3, grip: Pose) -> Result<Pose, Refusal> {
        let muzzle = muzzle(grip);
        self.check_reach(head, muzzle.position).map(|()| muzzle)
    }
}

impl Pistol {
    /// Whether a pickup of flares would be wasted.
    pub(in crate::rules) fn is_full(&self, tuning: &PistolTuning) -> bool {
        self.flares >= tuning.capacity
    }

    pub(in crate::rules) fn pick_up(&mut self, flares: u8, tuning: &PistolTuning) {
        self.flares = self.flares.saturating_add(flares).min(tuning.capacity);
    }
}

fn equip(player: On<Equip>, library: Res<Library>, mut commands: Commands) {
    let tuning = &library.tuning.pistol;
    commands.entity(player.entity).insert(Pistol {
        flares: tuning.flares,
        loaded: tuning.flares.min(tuning.chambers),
        ready_at: Tick(0),
    });
}

fn restock(_: On<Respawned>, mut pistol: Single<&mut Pistol>, library: Res<Library>) {
    let tuning = &library.tuning.pistol;
    pistol.flares = pistol.flares.max(tuning.flares);
    pistol.loaded = pistol.flares.min(tuning.chambers);
}

/// A hand finds flares in the pouch only if there are some that are not loaded.
fn stock_pouch(pistol: Single<&Pistol>, mut tools: Query<(&Tool, &mut InStock)>) {
    for (_, mut in_stock) in tools.iter_mut().filter(|(tool, _)| **tool == Tool::Flares) {
        in_stock.0 = pistol.flares > pistol.loaded;
    }
}

/// The pistol is loaded by bringing it and the flares together: the flares to it with the other
/// hand, or it to the pouch, which takes only one.
fn reload(mut hands: HandsParam, mut pistol: Single<&mut Pistol>) {
    let (tuning, now) = (&hands.env.library.tuning.pistol, hands.env.clock.now);
    let full = pistol.flares.min(tuning.chambers);
    let Some((side, gun)) = hands
        .wielding(Tool::Pistol)
        .filter(|_| pistol.loaded < full)
    else {
        return;
    };
    let flares = hands
        .things
        .iter()
        .find(|(.., tool)| *tool == Some(&Tool::Flares));
    let flares =
        flares.and_then(|(_, thing, _)| hands.judge().pose_of(thing, &hands.tracked_body()));
    let is_met = flares.is_some_and(|flares| {
        let barrel = nearest_on(
            gun.pose.position,
            muzzle(gun.pose).position,
            flares.position,
        );
        barrel.distance(flares.position) < LOADING_M
    });
    let is_automatic = hands.settings.reload == Reload::Automatic && pistol.loaded == 0;
    if is_met || is_automatic {
        pistol.loaded = full;
        pistol.ready_at = pistol.ready_at.max(now.after(if is_met {
            tuning.reload_s
        } else {
            tuning.automatic_reload_s
        }));
        hands.give(&Tool::Flares.id(), Holder::Holster(Holster::Pouch));
        hands.note(side, HandAction::Load, Some(gun.id));
    }
}

fn fire(
    mut hands: HandsParam,
    mut pistol: Single<&mut Pistol>,
    mut rng: Single<&mut Rng>,
    mut commands: Commands,
) {
    let wielded = hands
        .wielding(Tool::Pistol)
        .filter(|(side, _)| hands.presses.triggers[*side]);
    let Some((side, hand)) = wielded.and_then(|(side, _)| Some((side, hands.player.hand(side)?)))
    else {
        return;
    };
    let now = hands.env.clock.now;
    let shot = match **pistol {
        Pistol { flares: 0, .. } => Err(Refusal::NoFlares),
        Pistol { loaded: 0, .. } => Err(Refusal::Empty),
        Pistol { ready_at, .. } if now < ready_at => Err(Refusal::NotReady),
        _ => hands.judge().shot(hands.player.head().position, hand.pose),
    };
    let muzzle = match shot {
        Ok(muzzle) => muzzle,
        Err(reason) => return hands.refuse(PlayerAction::Fire, reason),
    };

    let (tuning, feet) = (&hands.env.library.tuning.pistol, hands.player.feet.position);
    pistol.flares -= 1;
    pistol.loaded -= 1;
    pistol.ready_at = now.after(tuning.interval_s);
    let (flare, from) = (rng.new_id("flare"), muzzle.position);
    let flight = Flare {
        velocity: muzzle.forward() * tuning.flare_m_s,
        fired_from: feet,
        burns_out_at: now.after(tuning.burn_s),
    };
    commands.spawn((flare.clone(), Place::new(from, 0.0), flight));
    commands.trigger(Noise {
        at: feet,
        source: NoiseKind::Shot,
    });
    hands.context.push(Event::Shot {
        actor: ObjectId::player(),
        flare,
        from,
    });
    hands.note(side, HandAction::Fire, Some(Tool::Pistol.id()));
}

fn fly(
    mut flares: Query<(Entity, &ObjectId, &mut Place, &mut Flare)>,
    enemies: Query<(Entity, &Enemy, &Place, &EnemyPosture), (With<Active>, Without<Flare>)>,
    clock: Single<&Clock>,
    (library, stage, physics): (Res<Library>, Res<OnStage>, Res<Physics>),
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let pistol = &library.tuning.pistol;
    for (entity, id, mut place, mut flare) in &mut flares {
        flare.velocity.y -= pistol.flare_drop_m_s2 * TICK_S;
        let from = place.position;
        let to = from + flare.velocity * TICK_S;
        let wall = physics
            .ray(from, to)
            .map(|hit| hit.point + hit.normal * 0.05);
        place.position = wall.unwrap_or(to);

        let hits = enemies
            .iter()
            .filter_map(|(victim, enemy, feet, &bearing)| {
                let body = &library.archetypes[&enemy.archetype].body;
                let at = strikes(
                    from,
                    place.position,
                    pistol.flare_radius_m,
                    feet.position,
                    (body, bearing),
                )?;
                Some((victim, at))
            });
        let hit = hits.min_by(|(_, a), (_, b)| a.distance(from).total_cmp(&b.distance(from)));
        let burst = hit.map(|(_, at)| at).or(wall);
        if let Some(at) = burst {
            context.push(Event::Burst {
                flare: id.clone(),
                at,
            });
        }
        if let Some((victim, at)) = hit {
            commands.trigger(Struck {
                entity: victim,
                amount: pistol.damage,
                cause: Cause::Flare { flare: id.clone() },
                line: Dir3::new(flare.velocity)
                    .ok()
                    .map(|way| Ray3d::new(at, way)),
                blamed_on: flare.fired_from,
            });
        }
        if burst.is_some() || clock.now >= flare.burns_out_at || to.y < stage.level.sea_m {
            commands.entity(entity).despawn();
        }
    }
}

/// Where a flare's path over one tick meets a body, which is taken as an upright capsule.
fn strikes(
    from: Vec3,
    to: Vec3,
    flare_radius_m: f32,
    feet: Vec3,
    (body, bearing): (&EnemyBody, EnemyPosture),
) -> Option<Vec3> {
    let (direction, length) = Dir3::new_and_length(to - from).ok()?;
    let (low, high) = (
        feet.y + body.radius_m,
        feet.y + body.height_in(bearing) - body.radius_m,
    );
    let level_with_flare = feet.with_y(from.y.midpoint(to.y).max(low).min(high));
    let slice = BoundingSphere::new(level_with_flare, body.radius_m + flare_radius_m);
    let distance = RayCast3d::new(from, direction, length).sphere_intersection_at(&slice)?;
    Some(from + direction * distance)
}
