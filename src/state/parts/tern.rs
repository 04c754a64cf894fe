//! A tern. Where it is follows from the time, so a flock in the air changes no state.

use bevy::math::curve::{Curve, EaseFunction};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::{Place, Tick};

const WHEEL_RAD_S: f32 = 2.2;

/// It flies out and back along one straight line, and circles at the far end.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tern {
    pub perch: Place,
    pub far_end: Vec3,
    /// There is nothing solid within twice this of the far end.
    pub wheel_m: f32,
    pub course: Course,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    Perched,
    /// It is about to go up, because of something at `fright`.
    Alarmed {
        until: Tick,
        fright: Vec3,
    },
    /// Between two shares of the way from the perch to the far end. It stays at the second.
    Flying {
        from: f32,
        to: f32,
        since: Tick,
        seconds: f32,
    },
}

impl Tern {
    /// How far it is along its line, `later_s` after a tick.
    pub fn share(&self, now: Tick, later_s: f32) -> f32 {
        let Course::Flying {
            from,
            to,
            since,
            seconds,
        } = self.course
        else {
            return 0.0;
        };
        let flown = (now.seconds_since(since) + later_s) / seconds.max(f32::EPSILON);
        from.lerp(to, EaseFunction::SineOut.sample_clamped(flown))
    }

    /// Where its feet are, `later_s` after a tick.
    pub fn position(&self, now: Tick, later_s: f32) -> Vec3 {
        let on_line = self
            .perch
            .position
            .lerp(self.far_end, self.share(now, later_s));
        let radius_m = self.wheel_m - on_line.distance(self.far_end) / 2.0;
        let angle_rad = (now.seconds() as f32 + later_s) * WHEEL_RAD_S + self.far_end.x * 5.0;
        on_line + Quat::from_rotation_y(angle_rad) * Vec3::X * radius_m.max(0.0)
    }
}
