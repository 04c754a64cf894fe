//! Spatial audio: the gain, delay and low-pass filter of a sound at each ear.

use bevy::math::FloatPow;
use bevy::prelude::*;

use crate::base::math::Pose;
use crate::base::{Side, Sided};
use crate::content::sound::Group;
use crate::state::settings::{Settings, Switch};

/// A sound is at full strength this near, and halves with each doubling of the distance.
const FULL_WITHIN_M: f32 = 2.5;
/// Voices carry further, so that a scene can be followed from across a room.
const VOICE_FULL_WITHIN_M: f32 = 5.0;
/// The time that sound takes to get round a head.
const ROUND_THE_HEAD_S: f32 = 0.00066;
/// What is left at the far ear, of a sound from straight beside the near one.
const FAR_EAR_GAIN: f32 = 0.35;
const WALL_GAIN: f32 = 0.35;
/// The pitches above which a sound is cut: in the open, at the far ear, from behind, through a wall.
const OPEN_HZ: f32 = 20_000.0;
const FAR_EAR_HZ: f32 = 3500.0;
const BEHIND_HZ: f32 = 2200.0;
const WALL_HZ: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ear {
    pub gain: f32,
    pub delay_s: f32,
    pub cutoff_hz: f32,
}

/// How a sound is heard. One with no `source` is the player's own. `walled` is from 0 to 1.
pub fn hear(
    head: Pose,
    source: Option<Vec3>,
    walled: f32,
    group: Group,
    settings: &Settings,
) -> Sided<Ear> {
    let offset = source.map_or(Vec3::ZERO, |at| head.inverse().point(at));
    let way = offset.normalize_or_zero();
    let full_within_m = match group {
        Group::Voices => VOICE_FULL_WITHIN_M,
        _ => FULL_WITHIN_M,
    };
    let gain = loudness(group, settings) * 1.0.lerp(WALL_GAIN, walled)
        / (offset.length() / full_within_m).max(1.0);
    let cut = |to_hz: f32, share: f32| OPEN_HZ * ops::powf(to_hz / OPEN_HZ, share.max(0.0));
    Sided::from_fn(|side: Side| {
        let shadow = match settings.mono {
            Switch::On => 0.0,
            Switch::Off => (-way.x * side.sign()).max(0.0),
        };
        Ear {
            gain: gain * 1.0.lerp(FAR_EAR_GAIN, shadow),
            delay_s: shadow * ROUND_THE_HEAD_S,
            cutoff_hz: cut(FAR_EAR_HZ, shadow)
                .min(cut(BEHIND_HZ, way.z))
                .min(cut(WALL_HZ, walled)),
        }
    })
}

/// Squared, so that each notch of a setting is about the same step to the ear.
fn loudness(group: Group, settings: &Settings) -> f32 {
    let own = match group {
        Group::Effects => settings.effects_volume,
        Group::Voices => settings.voices_volume,
        Group::Ambience => settings.ambience_volume,
        Group::Music => settings.music_volume,
    };
    (settings.volume * own).squared()
}
