//! Footsteps, which sound like the floor that they fall on.

use bevy::prelude::*;

use super::Play;
use super::room::substance_at;
use crate::base::math::level;
use crate::content::substance::Substance;
use crate::frame::{FramePhase, Live};
use crate::state::parts::MoveCause;

const PACE_M: f32 = 0.85;
const QUICKEST_S: f32 = 0.26;
/// Feet that go further than this at once have jumped. Nobody walks it in a frame.
const JUMP_M: f32 = 0.5;
/// The player's own are at their loudest at this speed.
const RUNNING_M_S: f32 = 3.5;
const SOFTEST: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(sound_floor)
        .add_systems(Update, pace.in_set(FramePhase::Draw));
}

/// A foot has come down there.
#[derive(Event)]
pub struct Footstep {
    pub at: Vec3,
    pub pitch: f32,
    pub gain: f32,
}

#[derive(Default)]
struct Pacing {
    feet: Option<Vec3>,
    covered_m: f32,
    since_s: f32,
}

/// Steps that the player really takes make their own sound.
fn pace(mut pacing: Local<Pacing>, (live, time): (Live, Res<Time<Real>>), mut commands: Commands) {
    let player = live.history().player();
    let (at, causes) = (player.feet.position, &player.moves.0);
    let moved_m = level(at - pacing.feet.replace(at).unwrap_or(at)).length();
    let is_carried =
        causes.contains(&MoveCause::Walk) || causes.contains(&MoveCause::Dash) || moved_m > JUMP_M;
    pacing.covered_m += moved_m * f32::from(is_carried);
    pacing.since_s += time.delta_secs();
    if pacing.covered_m >= PACE_M && pacing.since_s >= QUICKEST_S {
        let gain = (pacing.covered_m / pacing.since_s / RUNNING_M_S).clamp(SOFTEST, 1.0);
        commands.trigger(Footstep {
            at,
            pitch: 1.0,
            gain,
        });
        (pacing.covered_m, pacing.since_s) = (0.0, 0.0);
    }
}

fn sound_floor(step: On<Footstep>, live: Live, mut commands: Commands) {
    let physics = live.judge().physics;
    let floor = match step.at.y < physics.sea_m {
        true => Some(Substance::Water),
        false => physics
            .floor(step.at)
            .map(|it| substance_at(it, &live.stage().level)),
    };
    if let Some(floor) = floor {
        // No two are quite alike.
        let pitch = step.pitch * (1.0 + ops::sin(step.at.element_sum() * 913.0) * 0.07);
        commands.trigger(
            Play::at(floor.step(), step.at + Vec3::Y * 0.1)
                .pitched(pitch)
                .softened(step.gain),
        );
    }
}
