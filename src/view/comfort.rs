//! What is drawn over the world for comfort: fades, the vignette, and the tint of a wound.

use bevy::prelude::*;

use super::follow::{Before, Drawn, Playhead};
use super::track::{Act, Began, Track};
use crate::app::FramePhase;
use crate::content::Library;
use crate::content::tuning::ComfortTuning;
use crate::history::parts::{Game, Phase, Rig};
use crate::input::Feed;
use crate::math::{Place, TICK_S, turn_between};
use crate::session::Live;

/// With no vignette, the clear part is wider than any headset's view.
const WIDE_OPEN_DEG: f32 = 80.0;
const VIGNETTE_EDGE_DEG: f32 = 16.0;
const HURT_S: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Veil>()
        .init_resource::<Blink>()
        .add_observer(blink)
        .add_systems(Update, draw_veil.in_set(FramePhase::Draw));
}

/// Each from 0, for nothing, to 1. Every material applies them, so they cost no extra pass.
#[derive(Resource, Default)]
pub struct Veil {
    pub fade: f32,
    pub vignette: f32,
    pub(super) hurt: f32,
    /// Drains the world, but not the panels, when the player is down.
    pub(super) dim: f32,
}

impl Veil {
    /// The angles from the gaze at which the vignette begins, and at which it is black.
    pub(super) fn vignette_angles_deg(&self, comfort: &ComfortTuning) -> [f32; 2] {
        // Most of the closing comes early, because the outer degrees are barely seen.
        let closed = 1.0 - (1.0 - self.vignette).powi(2);
        let clear_deg = WIDE_OPEN_DEG.lerp(comfort.vignette_clear_deg, closed);
        [clear_deg, clear_deg + VIGNETTE_EDGE_DEG]
    }
}

/// The fade that hides a jump. It is black on the jump's frame, so the jump itself is not delayed.
#[derive(Resource)]
struct Blink {
    left: f32,
    length_s: f32,
}

impl Default for Blink {
    /// Black until the player first arrives.
    fn default() -> Self {
        Self {
            left: 1.0,
            length_s: f32::INFINITY,
        }
    }
}

fn blink(began: On<Began>, mut blink: ResMut<Blink>, library: Res<Library>) {
    let length_s = match began.act {
        Act::Teleport => library.tuning.comfort.blink_s,
        Act::Arrive => library.tuning.comfort.arrival_fade_s,
        _ => return,
    };
    *blink = Blink {
        left: 1.0,
        length_s,
    };
}

fn draw_veil(
    player: Single<(&Before, &Rig, &Track)>,
    game: Single<&Game>,
    (mut veil, mut blink): (ResMut<Veil>, ResMut<Blink>),
    (drawn, playhead, feed): (Res<Drawn>, Res<Playhead>, Res<Feed>),
    time: Res<Time<Real>>,
    live: Live,
) {
    let (before, rig, track) = *player;
    let (comfort, delta_s) = (&live.content().tuning.comfort, time.delta_secs());
    if !blink.is_changed() {
        let blink = blink.bypass_change_detection();
        blink.left = (blink.left - delta_s / blink.length_s).max(0.0);
    }
    let motion = if feed.is_paused() {
        0.0
    } else {
        motion(**before, rig.0, comfort)
    };
    let is_down = matches!(game.phase, Phase::Down | Phase::Lose);

    veil.fade = blink.left.max(live.judge().wall_fade(drawn.head.position));
    veil.vignette = motion.max(veil.vignette - delta_s / comfort.vignette_open_s);
    veil.hurt = track.fading(Act::Flinch, HURT_S, *playhead);
    veil.dim.smooth_nudge(&f32::from(is_down), 3.0, delta_s);
}

/// How strongly the play space moved over one tick, from 0 to 1. The head's own motion is no part of it.
fn motion(before: Place, after: Place, comfort: &ComfortTuning) -> f32 {
    let speed_m_s = before.position.distance(after.position) / TICK_S;
    let turn_deg_s = turn_between(before.yaw_rad, after.yaw_rad)
        .abs()
        .to_degrees()
        / TICK_S;
    (speed_m_s / comfort.vignette_full_m_s)
        .max(turn_deg_s / comfort.vignette_full_deg_s)
        .min(1.0)
}
