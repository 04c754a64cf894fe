//! How a sound arrives at the listener: from where, how loud, how muffled, and with how much of the room.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::panner::{NEAREST_M, Panning, REACH_M};
use super::propagation::SoundPath;
use crate::base::math::Pose;
use crate::content::sound::Group;
use crate::state::settings::{Settings, Switch};

/// A sound is at full strength this near, and halves with each doubling of the distance.
const FULL_WITHIN_M: f32 = 2.5;
/// Voices carry further, so that a scene can be followed from across a room.
const VOICE_FULL_WITHIN_M: f32 = 5.0;
/// Within reach it grows by this power of its nearness.
const CLOSENESS: f32 = 0.25;
/// Speech and warnings get only these shares of the room and of any muffling.
const CLEAR_WETNESS: f32 = 0.45;
const CLEAR_MUFFLING: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Arrival {
    pub panning: Panning,
    pub gain: f32,
    /// From 0 to 1, which is through a wall.
    pub muffling: f32,
    /// Its gain into the reverberation.
    pub send: f32,
}

/// What a sound is, apart from where.
#[derive(Clone, Copy)]
pub(super) struct Strength {
    pub group: Group,
    pub gain: f32,
    /// Whether it warns of an attack.
    pub is_urgent: bool,
}

/// A sound with no `path` is in the player's own ears. `wetness` is the room's.
pub(super) fn arrival(
    head: Pose,
    path: Option<SoundPath>,
    wetness: f32,
    strength: Strength,
    settings: &Settings,
) -> Arrival {
    let gain = strength.gain * loudness(strength.group, settings);
    let Some(mut path) = path else {
        return Arrival {
            panning: Panning::Centred,
            gain,
            muffling: 0.0,
            send: 0.0,
        };
    };
    let is_speech = strength.group == Group::Voices;
    let must_be_clear = is_speech || strength.is_urgent;
    path.muffling *= if must_be_clear { CLEAR_MUFFLING } else { 1.0 };
    let spread = (if is_speech {
        VOICE_FULL_WITHIN_M
    } else {
        FULL_WITHIN_M
    } / path.length_m)
        .min(1.0);
    let closeness = ops::powf(REACH_M / path.length_m.clamp(NEAREST_M, REACH_M), CLOSENESS);
    let way = Dir3::new(head.inverse().point(path.from)).unwrap_or(Dir3::NEG_Z);
    let gain = gain * path.transmission();
    Arrival {
        panning: match (settings.mono, settings.speakers) {
            (Switch::On, _) => Panning::Centred,
            (_, Switch::On) => Panning::Speakers(way.x),
            _ => Panning::Binaural {
                way,
                range_m: path.length_m.min(REACH_M),
            },
        },
        gain: gain * spread * closeness,
        muffling: path.muffling,
        // A room is nearly as loud from any distance, which is how a far sound is known to be far.
        send: gain
            * wetness
            * if must_be_clear {
                spread * CLEAR_WETNESS
            } else {
                spread.sqrt()
            },
    }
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
