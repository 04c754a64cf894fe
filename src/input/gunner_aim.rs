//! Where the gunner at this PC is aiming.

use bevy::prelude::*;

use crate::state::parts::Seat;

#[derive(Resource)]
pub struct GunnerAim {
    /// Of whoever is at this window, while it shows the post.
    pub seat: Option<Seat>,
    /// X and Z in the world.
    pub crosshair: Vec2,
    pub zoom: f32,
    pub has_mouse: bool,
    /// Where the mortar was on the last frame.
    pub post: Option<Vec3>,
}

impl Default for GunnerAim {
    fn default() -> Self {
        Self {
            seat: None,
            crosshair: Vec2::ZERO,
            zoom: 1.0,
            has_mouse: false,
            post: None,
        }
    }
}

impl GunnerAim {
    pub fn is_manned(aim: Res<Self>) -> bool {
        aim.seat.is_some()
    }
}
