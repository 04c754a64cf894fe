//! Gets a bot along the navmesh, on foot or by teleport as the settings say.

use bevy::prelude::*;

use super::Sight;
use super::puppet::Puppet;
use crate::math::{Pose, level};
use crate::settings::Locomotion;

// A brisk person's rhythm.
const AIMING_TICKS: u32 = 40;
const RESTING_TICKS: u32 = 35;
/// The lengths of hop to try, as shares of the teleport's range.
const HOPS: [f32; 6] = [0.8, 0.65, 0.5, 0.35, 0.2, 0.1];

#[derive(Clone, Copy, Default)]
pub(super) enum Traveller {
    #[default]
    Ready,
    Aiming {
        at: Vec3,
        ticks_left: u32,
    },
    Resting {
        ticks_left: u32,
    },
}

impl Traveller {
    /// Whether letting go of the stick now would set off a teleport.
    pub fn is_aiming(self) -> bool {
        matches!(self, Self::Aiming { .. })
    }

    /// Does one tick's work towards `goal`.
    pub fn head_for(&mut self, goal: Vec3, sight: &Sight, puppet: &mut Puppet) {
        *self = match *self {
            Self::Aiming { at, ticks_left } => {
                puppet.point(lob(puppet.hand().position, at, sight));
                if ticks_left == 0 {
                    Self::Resting {
                        ticks_left: RESTING_TICKS,
                    }
                } else {
                    puppet.controls.sticks[puppet.main_hand] = Vec2::Y;
                    Self::Aiming {
                        at,
                        ticks_left: ticks_left - 1,
                    }
                }
            }
            Self::Resting {
                ticks_left: left @ 1..,
            } => Self::Resting {
                ticks_left: left - 1,
            },
            Self::Ready | Self::Resting { .. } => set_out(goal, sight, puppet),
        };
    }
}

fn set_out(goal: Vec3, sight: &Sight, puppet: &mut Puppet) -> Traveller {
    let Some(path) = sight.session.stage().navmesh.path(sight.feet, goal) else {
        return Traveller::Ready;
    };
    let is_facing = puppet.look_at(along(&path, 2.5));
    match sight.settings.locomotion {
        Locomotion::Smooth => {
            let heading = Quat::from_rotation_y(puppet.head().yaw());
            let way = heading.inverse() * level(along(&path, 0.3) - sight.feet).normalize_or_zero();
            puppet.controls.sticks[puppet.main_hand.other()] = Vec2::new(way.x, -way.z);
            Traveller::Ready
        }
        Locomotion::Teleport if is_facing => match longest_hop(&path, sight, puppet) {
            Some(at) => Traveller::Aiming {
                at,
                ticks_left: AIMING_TICKS,
            },
            None => Traveller::Resting {
                ticks_left: RESTING_TICKS,
            },
        },
        Locomotion::Teleport => Traveller::Ready,
    }
}

/// The furthest point of the path that the teleport marker would land on.
fn longest_hop(path: &[Vec3], sight: &Sight, puppet: &Puppet) -> Option<Vec3> {
    let range_m = sight.session.content().tuning.teleport.range_m;
    let palm = puppet.hand().position;
    let mut hops = HOPS.iter().map(|share| along(path, share * range_m));
    hops.find(|&at| {
        let hand = Pose::facing(palm, lob(palm, at, sight));
        let marker = sight.session.judge().teleport(puppet.head().position, hand);
        marker
            .landing
            .is_ok_and(|landing| landing.distance(at) < 0.7)
    })
}

/// The direction of the low arc from one point to another, or of the longest if none gets there.
fn lob(from: Vec3, to: Vec3, sight: &Sight) -> Vec3 {
    let tuning = &sight.session.content().tuning;
    let (speed_squared, gravity) = (tuning.teleport.arc_m_s.powi(2), tuning.body.gravity_m_s2);
    let (across, rise) = (level(to - from), to.y - from.y);
    let spare = speed_squared.powi(2)
        - gravity * (gravity * across.length_squared() + 2.0 * rise * speed_squared);
    across + Vec3::Y * (speed_squared - spare.max(0.0).sqrt()) / gravity
}

/// The point that is `distance_m` along a path, or its end.
fn along(path: &[Vec3], mut distance_m: f32) -> Vec3 {
    for leg in path.windows(2) {
        let length_m = leg[0].distance(leg[1]);
        if distance_m < length_m {
            return leg[0].lerp(leg[1], distance_m / length_m);
        }
        distance_m -= length_m;
    }
    path.last().copied().unwrap_or_default()
}
