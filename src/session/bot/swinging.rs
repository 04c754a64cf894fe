//! A bot's arm in motion: it strikes, bats and throws by moving its hand, as the rules ask of a player.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::BotKnowledge;
use super::puppet::Puppet;
use crate::base::math::{Pose, TICK_S, level, yaw_of};
use crate::base::{Hand, Side};
use crate::content::Content;
use crate::rules::anatomy::CHEST_BELOW_HEAD_M;
use crate::state::parts::Tool;

/// One swing, there and back. The clumsiest person can keep up with it.
const SWING_S: f32 = 0.7;
const SWING_RAD: f32 = 0.65;
const THROW_M: f32 = 0.27;
/// It lets go once its hand is going this many times as fast as a throw needs.
const THROW_MARGIN: f32 = 1.15;
/// From the eyes to the palm.
const ARM_M: f32 = 0.65;
/// It keeps this much of the hook's length to spare.
const SPARE_M: f32 = 0.15;

/// From the eyes.
pub(super) fn hook_reach_m(content: &Content) -> f32 {
    ARM_M + content.things[Tool::Hook.name()].tip.length() - SPARE_M
}

/// `pose` is given a value that goes to and fro between -1 and 1.
fn to_and_fro(side: Side, known: &BotKnowledge, puppet: &mut Puppet, pose: impl Fn(f32) -> Pose) {
    let phase_s = (known.now.seconds() % f64::from(SWING_S)) as f32;
    let [before, now] = [phase_s - TICK_S, phase_s].map(|it| pose(ops::sin(it / SWING_S * TAU)));
    puppet.put(side, Hand::moved(before, now, TICK_S));
}

/// Sweeps the hook's head through a point.
pub(super) fn strike(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    let head = puppet.head().position;
    let arm_m = (level(target - head).length() - 1.0).clamp(0.2, ARM_M);
    let palm = (head + level(target - head).normalize_or_zero() * arm_m)
        .with_y(target.y.clamp(head.y - 0.7, head.y - 0.2));
    to_and_fro(puppet.main_hand, known, puppet, |share| {
        let way = Quat::from_rotation_y(share * SWING_RAD) * (target - palm);
        Pose::facing(palm, way)
    });
}

/// The hook lies across the way to `attacker`, this far below the eyes.
fn across(attacker: Vec3, below_m: f32, puppet: &Puppet) -> Pose {
    let (head, side) = (puppet.head().position, puppet.main_hand);
    let facing = Quat::from_rotation_y(yaw_of(attacker - head));
    Pose::new(
        head + facing * (Vec3::new(0.35, -below_m, -0.5) * side.mirror()),
        facing * Quat::from_rotation_y(FRAC_PI_2 * side.sign()),
    )
}

/// Sweeps the shaft through the line of fire.
pub(super) fn bat(shooter: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    let Pose { position, rotation } = across(shooter, CHEST_BELOW_HEAD_M, puppet);
    to_and_fro(puppet.main_hand, known, puppet, |share| {
        Pose::new(
            position,
            Quat::from_rotation_y(share * SWING_RAD) * rotation,
        )
    });
}

/// Holds the hook still, in the way of a blow.
pub(super) fn guard(attacker: Vec3, puppet: &mut Puppet) {
    puppet.put(puppet.main_hand, across(attacker, 0.05, puppet).into());
}

/// Throws what is in the working hand towards a point.
pub(super) fn throw(target: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
    let (side, head) = (known.working_hand(), puppet.head().position);
    let way = level(target - head).normalize_or_zero();
    to_and_fro(side, known, puppet, |share| {
        Pose::facing(head - Vec3::Y * 0.3 + way * (0.45 + share * THROW_M), way)
    });
    let real = known.session.history().player().poses.hands[side];
    let velocity_m_s = real.map_or(Vec3::ZERO, |it| known.rig.pose().rotation * it.velocity_m_s);
    let tuning = &known.session.content().fights.throwing_back;
    if velocity_m_s.dot(way) >= tuning.least_m_s * THROW_MARGIN
        && level(velocity_m_s).angle_between(way) < tuning.assist_deg.to_radians() / 2.0
    {
        puppet.press(side, known.now);
        puppet.is_mid_swing = true;
    }
}
