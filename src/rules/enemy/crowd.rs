//! Local avoidance. It steers enemies round each other, and keeps them out of the player's face.

use bevy::prelude::*;

use crate::base::math::level;

/// Nobody further off than this is heeded, so each enemy's work is bounded however many there are.
const CELL_M: f32 = 2.0;
/// A walker begins to go round someone when there is this much room left between them.
const FORESIGHT_M: f32 = 0.8;
/// The share of its speed with which a walker shoulders on into someone, so that no doorway jams.
const SHOULDERING: f32 = 0.25;
/// Two that overlap part at this speed for each metre of it, up to the most.
const DISCONNECT_PER_S: f32 = 10.0;
const MOST_DISCONNECT_M_S: f32 = 2.0;
const OTHER_FLOOR_M: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub entity: Entity,
    pub feet: Vec3,
    pub radius_m: f32,
}

/// Everyone as they stood at the start of the tick, sorted by the cell that they are in.
#[derive(Default)]
pub(super) struct Crowd(Vec<([i32; 2], Walker)>);

impl Crowd {
    pub fn gather(&mut self, walkers: impl Iterator<Item = Walker>) {
        self.0.clear();
        self.0
            .extend(walkers.map(|walker| (cell_of(walker.feet), walker)));
        self.0.sort_by_key(|&(cell, _)| cell);
    }

    /// The velocity that is most like `wanted`, and makes way for the others.
    pub fn steer(&self, walker: Walker, wanted: Vec3) -> Vec3 {
        let (mut velocity, mut disconnect) = (wanted, Vec3::ZERO);
        for other in self.near(walker) {
            let offset = level(other.feet - walker.feet);
            let room_m = offset.length() - walker.radius_m - other.radius_m;
            if room_m > FORESIGHT_M {
                continue;
            }
            // Two on one spot part in opposite ways.
            let towards = offset.normalize_or(if walker.entity < other.entity {
                Vec3::X
            } else {
                Vec3::NEG_X
            });
            let urgency = (1.0 - room_m / FORESIGHT_M).min(1.0);
            velocity = go_round(velocity, towards, urgency * (1.0 - SHOULDERING));
            disconnect += towards * room_m.min(0.0) * DISCONNECT_PER_S;
        }
        velocity.clamp_length_max(wanted.length())
            + disconnect.clamp_length_max(MOST_DISCONNECT_M_S)
    }

    fn near(&self, walker: Walker) -> impl Iterator<Item = &Walker> {
        let [x, z] = cell_of(walker.feet);
        let rows = (x - 1..=x + 1).flat_map(move |x| {
            let first = self.0.partition_point(|&(cell, _)| cell < [x, z - 1]);
            self.0[first..]
                .iter()
                .take_while(move |&&(cell, _)| cell <= [x, z + 1])
        });
        rows.map(|(_, other)| other).filter(move |other| {
            other.entity != walker.entity && (other.feet.y - walker.feet.y).abs() < OTHER_FLOOR_M
        })
    }
}

/// Never nearer to the player than `space_m`. One that is already nearer backs off, if it `is_aware`.
pub(super) fn give_room(
    walker: Walker,
    velocity: Vec3,
    player: Vec3,
    space_m: f32,
    is_aware: bool,
) -> Vec3 {
    let offset = player - walker.feet;
    let room_m = level(offset).length() - walker.radius_m - space_m;
    if room_m > 0.05 || offset.y.abs() > OTHER_FLOOR_M {
        return velocity;
    }
    let towards = level(offset).normalize_or(Vec3::X);
    let backing_m_s =
        (-room_m * DISCONNECT_PER_S).clamp(0.0, MOST_DISCONNECT_M_S) * f32::from(is_aware);
    go_round(velocity, towards, 1.0) - towards * backing_m_s
}

/// Turns a share of the speed towards an obstacle into speed past it. Head on, both keep right.
fn go_round(velocity: Vec3, towards: Vec3, share: f32) -> Vec3 {
    let right = towards.cross(Vec3::Y);
    let past = if velocity.dot(right) < -0.01 {
        -right
    } else {
        right
    };
    velocity + (past * 0.7 - towards) * velocity.dot(towards).max(0.0) * share
}

fn cell_of(point: Vec3) -> [i32; 2] {
    (point.xz() / CELL_M).floor().as_ivec2().to_array()
}
