//! A bot that keeps to a moving point, as a trial's participant is asked to: it faces one way in its room, and turns
//! with the stick.

use bevy::prelude::*;

use super::{BotKnowledge, Puppet, Traveller};
use crate::base::math::{level, turn_between, yaw_of};
use crate::input::Input;
use crate::session::Session;
use crate::state::settings::{Locomotion, Turning};

/// It lets the point get this far before it teleports to it.
const HOP_M: f32 = 2.5;
/// It walks at full speed when the point is this far off.
const FULL_SPEED_M: f32 = 0.8;
/// A smooth turn begins when the point is this far round, and ends at half of that.
const TURN_RAD: f32 = 0.15;

#[derive(Default)]
pub struct Follower {
    puppet: Puppet,
    traveller: Traveller,
    was_turning: bool,
}

impl Follower {
    /// The input for the next tick.
    pub fn input(&mut self, session: &Session, point: Vec3) -> Input {
        let known = BotKnowledge::of(session, None)
            .expect("every start state holds the game and the player");
        self.puppet.relax(&known);
        if !self.traveller.hold_aim(&known, &mut self.puppet) {
            self.go_to(point, &known);
        }
        Input {
            poses: self.puppet.poses,
            controls: self.puppet.controls,
            commands: Vec::new(),
        }
    }

    fn go_to(&mut self, point: Vec3, known: &BotKnowledge) {
        let (settings, main_hand) = (&known.settings, self.puppet.main_hand);
        let (way, heading_rad) = (level(point - known.feet), self.puppet.head().heading());
        let turn_rad = turn_between(heading_rad, yaw_of(way)) * f32::from(way.length() > 0.2);
        let is_turning = match settings.turn {
            // The stick must come back between two snaps.
            Turning::Snap => {
                !self.was_turning && turn_rad.abs() > settings.snap_degrees.to_radians() * 0.7
            }
            Turning::Smooth => {
                turn_rad.abs()
                    > if self.was_turning {
                        TURN_RAD / 2.0
                    } else {
                        TURN_RAD
                    }
            }
            _ => {
                self.puppet.look_at(point);
                false
            }
        };
        let is_settled = !std::mem::replace(&mut self.was_turning, is_turning) && !is_turning;
        let sticks = &mut self.puppet.controls.sticks;
        sticks[main_hand].x = -turn_rad.signum() * f32::from(is_turning);
        if settings.locomotion == Locomotion::Smooth {
            let push =
                Quat::from_rotation_y(-heading_rad) * (way / FULL_SPEED_M).clamp_length_max(1.0);
            sticks[settings.wrist_hand()] += Vec2::new(push.x, -push.z);
        } else if is_settled && way.length() > HOP_M && known.can_teleport {
            self.traveller.hop_towards(point, known, &self.puppet);
        }
    }
}
