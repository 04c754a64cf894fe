//! The player's body, and the play space that it carries.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::math::Place;
use crate::base::{Curls, Sided};

/// The play space's origin in the world. The player's [`Place`] is the body's feet.
///
/// It is only a report. The rules keep the real one in `rules/player/gate.rs`, where nothing else can reach it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, Serialize, Deserialize)]
#[component(immutable)]
pub struct Rig(pub Place);

/// A reason for the play space to move. Promise 1 is that there are no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveCause {
    Walk,
    Dash,
    SmoothTurn,
    Climb,
    Gravity,
    /// Following steps and slopes.
    Floor,
    Platform,
    Teleport,
    SnapTurn,
    Crouch,
    /// A recentre, or the undoing of a jump in the tracking.
    Recentre,
    Calibration,
    /// Entering a level, or going back to a checkpoint.
    Arrival,
}

impl MoveCause {
    /// Whether it happens at once, so that no frame shows the way between.
    pub fn is_jump(self) -> bool {
        use MoveCause::*;
        matches!(
            self,
            Teleport | SnapTurn | Crouch | Recentre | Calibration | Arrival
        )
    }
}

/// What moved the play space on the latest tick.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moves(pub Vec<MoveCause>);

/// A decaying sum of the artificial motion that the player has seen.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dose {
    pub units: f32,
    pub is_high: bool,
}

/// The buttons that are down.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buttons {
    pub triggers: Sided<bool>,
    pub squeezes: Sided<bool>,
    pub menu: bool,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingers(pub Sided<Curls>);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    /// The body is as tall as the head is high, so that it can duck under things.
    pub height_m: f32,
    /// How far the play space is above the feet, for posture, height and the crouch button.
    pub lift_m: f32,
    pub is_crouched: bool,
    /// The heading in the play space that was the player's forward at the last recentre.
    pub forward_rad: f32,
    /// How far teleports have put the player ahead of a runner. None can be taken until this is paid off.
    pub teleport_debt_m: f32,
}

/// Which way the body is estimated to face, in the play space.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Torso {
    pub heading_rad: f32,
}

/// The walking velocity, which a speed ramp changes little by little.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stride(pub Vec3);

/// How fast walking and lifts carried the player on the latest tick. A thing that is let go keeps it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Momentum {
    pub velocity_m_s: Vec3,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Footing {
    /// Put down at a start or checkpoint. The play space has yet to be brought under the head.
    Arriving,
    Grounded,
    Falling {
        speed_m_s: f32,
    },
    /// Dashing, or striding over a gap, by way of these corners, the next one last.
    Gliding {
        corners: Vec<Vec3>,
        speed_m_s: f32,
        cause: MoveCause,
    },
    /// Hanging from a ladder.
    Climbing,
}

/// What the main hand's stick has been doing since it left the centre.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    #[default]
    Centred,
    /// The stick's angle to the left of forward chooses which way to face on landing.
    Aiming {
        stick_rad: f32,
    },
    Turning,
    /// With one controller, forward walks.
    Walking,
    /// Pulled back.
    Back,
    /// Called off. Nothing happens until the stick is centred.
    Spent,
}

/// Whether the player is looking at the wrist instrument.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Glance {
    #[default]
    Away,
    Looking,
    /// Looking, with a fingertip on it.
    Touching,
}
