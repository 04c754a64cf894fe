//! The flare pistol: its ammo, its breech, reloading and firing.

use bevy::prelude::*;

use super::{Equip, ToolTurn};
use crate::base::Side;
use crate::base::math::{Place, Pose, Tick, nearest_on};
use crate::content::Library;
use crate::content::thing::SPENT_CASE;

use crate::content::tuning::PistolTuning;

use crate::rules::hands::{HandsParam, Held, InStock};
use crate::rules::judge::Judge;
use crate::rules::noise::{Noise, NoiseKind};

use crate::rules::player::Respawned;
use crate::rules::things;

use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{Flare, Holder, Holster, Pistol, Rng, Tool};
use crate::state::settings::Reload;
use crate::state::{Event, HandAction, ObjectId, PlayerAction, Refusal};

/// From the palm.
const MUZZLE: Vec3 = Vec3::new(0.0, 0.065, -0.19);
/// The flares load the pistol from this near its grip or its muzzle.
const LOADING_M: f32 = 0.17;
/// Where spent cases leave from, how far apart, and how fast. They go to the outside, away from the face.
const BREECH: Vec3 = Vec3::new(0.0, 0.1, -0.02);
const CASE_M: f32 = 0.028;
const EJECTION_M_S: Vec3 = Vec3::new(0.7, 1.1, 0.25);
const MOST_CASES: u8 = 6;
/// After its last shot, it opens this long before it would have been ready again.
const RECOIL_S: f32 = 0.25;
const FLICK_RAD_S: f32 = 9.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        stock_pouch.in_set(ToolTurn(Tool::Pistol, TickPhase::Operate)),
        (reload, work_breech, fire)
            .chain()
            .in_set(ToolTurn(Tool::Pistol, TickPhase::Use)),
        super::flare::fly.in_set(TickPhase::Flares),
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
        spent: 0,
        is_open: false,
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
fn reload(mut hands: HandsParam, mut pistol: Single<&mut Pistol>, mut commands: Commands) {
    let library = hands.env.library.clone();
    let (tuning, now) = (&library.tuning.pistol, hands.env.clock.now);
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
        break_open(&mut pistol, &mut hands, (side, &gun), &mut commands);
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

/// It breaks open when it is empty, or when the other hand brings flares that it has room for. It
/// snaps shut when it is ready, or sooner with a flick of the wrist.
fn work_breech(mut hands: HandsParam, mut pistol: Single<&mut Pistol>, mut commands: Commands) {
    let Some((side, gun)) = hands.wielding(Tool::Pistol) else {
        pistol.is_open = false;
        return;
    };
    let now = hands.env.clock.now;
    let is_offered = pistol.spent > 0 && hands.wielding(Tool::Flares).is_some();
    let is_flicked = hands
        .player
        .hand(side)
        .is_some_and(|it| it.spin_rad_s.length() > FLICK_RAD_S);
    if (pistol.loaded == 0 || is_offered) && now.after(RECOIL_S) >= pistol.ready_at {
        break_open(&mut pistol, &mut hands, (side, &gun), &mut commands);
    } else if pistol.is_open
        && pistol.loaded > 0
        && (now >= pistol.ready_at || is_flicked && hands.settings.reload == Reload::Hand)
    {
        (pistol.is_open, pistol.ready_at) = (false, pistol.ready_at.min(now));
        hands.note(side, HandAction::Shut, Some(gun.id));
    }
}

fn break_open(
    pistol: &mut Pistol,
    hands: &mut HandsParam,
    (side, gun): (Side, &Held),
    commands: &mut Commands,
) {
    if !std::mem::replace(&mut pistol.is_open, true) {
        hands.note(side, HandAction::Open, Some(gun.id.clone()));
    }
    for case in 0..std::mem::take(&mut pistol.spent).min(MOST_CASES) {
        let spread = Vec3::X * (f32::from(case) - 1.0);
        let holder = Holder::Loose {
            pose: gun.pose * Pose::new(BREECH + spread * CASE_M, Quat::from_rotation_x(-2.2)),
            velocity_m_s: gun.pose.rotation * (EJECTION_M_S * side.mirror() + spread * 0.25)
                + hands.player.momentum.velocity_m_s,
            spin_rad_s: gun.pose.rotation * (Vec3::X * 12.0 + spread.zyx() * 4.0),
            since: hands.env.clock.now,
        };
        things::spawn(commands, SPENT_CASE, holder, ());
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
    let Some((side, gun)) = wielded else {
        return;
    };
    let now = hands.env.clock.now;
    let shot = match **pistol {
        Pistol { flares: 0, .. } => Err(Refusal::NoFlares),
        Pistol { loaded: 0, .. } => Err(Refusal::Empty),
        Pistol {
            ready_at, is_open, ..
        } if now < ready_at || is_open => Err(Refusal::NotReady),
        _ => hands
            .acting(side)
            .and_then(|_| hands.judge().shot(hands.player.head().position, gun.pose)),
    };
    let muzzle = match shot {
        Ok(muzzle) => muzzle,
        Err(reason) => return hands.refuse(PlayerAction::Fire, reason),
    };

    let (tuning, feet) = (&hands.env.library.tuning.pistol, hands.player.feet.position);
    pistol.flares -= 1;
    pistol.loaded -= 1;
    pistol.spent = pistol.spent.saturating_add(1);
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
