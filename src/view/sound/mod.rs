//! The adapter for `bevy_kira_audio`: which action makes which sound, and where it is heard.

mod synth;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_kira_audio::prelude::{
    Audio, AudioControl, AudioPlugin, AudioSource, Frame, StaticSoundData,
};
use cpal::traits::{DeviceTrait, HostTrait};

use super::follow::Drawn;
use super::track::{Act, Began};
use crate::content::Library;
use crate::content::sound::Cue;
use crate::history::parts::{Awareness, Enemy, Mover, Phase};
use crate::history::{Handling, ObjectId, Refusal};
use crate::math::{Place, Pose};

/// A sound is at full strength this near, and halves with each doubling of the distance.
const FULL_WITHIN_M: f32 = 2.5;
/// Neither ear ever loses a sound entirely.
const WIDEST_PAN: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    // With no device the crate would queue every sound for ever, so it is not started at all.
    match output_device() {
        Ok(name) => info!("audio: {name}"),
        Err(cause) => return warn!("playing with no sound: {cause}"),
    }
    app.add_plugins(AudioPlugin)
        .add_systems(Startup, make_sounds)
        .add_observer(cue_action)
        .add_observer(play);
}

/// The name of the device that sound would go to.
pub fn output_device() -> anyhow::Result<String> {
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or_else(|| anyhow::anyhow!("there is no audio device"))?;
    device.default_output_config()?;
    Ok(device.description()?.name().to_owned())
}

/// Plays a sound.
#[derive(Event)]
pub(super) struct Play {
    cue: Cue,
    /// Where in the world, or `None` for a sound that is the player's own.
    at: Option<Vec3>,
}

impl Play {
    pub fn at(cue: Cue, at: Vec3) -> Self {
        Self { cue, at: Some(at) }
    }

    pub fn close(cue: Cue) -> Self {
        Self { cue, at: None }
    }
}

#[derive(Resource)]
struct Bank(BTreeMap<Cue, Handle<AudioSource>>);

fn make_sounds(
    library: Res<Library>,
    audio: Res<Audio>,
    mut sources: ResMut<Assets<AudioSource>>,
    mut commands: Commands,
) {
    let made = library.sounds.0.iter().map(|(&cue, layers)| {
        let mut samples = synth::render(layers);
        if cue == Cue::Surf {
            synth::make_loop(&mut samples);
        }
        let sound = StaticSoundData {
            sample_rate: synth::SAMPLE_HZ,
            frames: samples.into_iter().map(Frame::from_mono).collect(),
            settings: default(),
            slice: None,
        };
        (cue, sources.add(AudioSource { sound }))
    });
    let bank = Bank(made.collect());
    if let Some(surf) = bank.0.get(&Cue::Surf) {
        audio.play(surf.clone()).looped();
    }
    commands.insert_resource(bank);
}

fn cue_action(
    began: On<Began>,
    objects: Query<(&ObjectId, Option<&Place>, Has<Enemy>)>,
    drawn: Res<Drawn>,
    mut commands: Commands,
) -> Result {
    let (id, place, is_enemy) = objects.get(began.entity)?;
    let cue = match began.act {
        Act::Burst { at } => {
            commands.trigger(Play::at(Cue::Burst, at));
            return Ok(());
        }
        Act::Knock { at } => {
            commands.trigger(Play::at(Cue::Knock, at));
            return Ok(());
        }
        Act::Handle(side, deed) => {
            commands.trigger(Play {
                cue: handling_cue(deed),
                at: drawn.hands[side].map(|hand| hand.position),
            });
            return Ok(());
        }
        Act::Jump(Mover::Teleport) | Act::Dash => Cue::Teleport,
        Act::Jump(Mover::SnapTurn | Mover::Crouch) => Cue::Turn,
        Act::Notch => Cue::Notch,
        Act::BeRefused(Refusal::NoFlares | Refusal::NotReady | Refusal::Empty) => Cue::Empty,
        Act::BeRefused(_) => Cue::Refused,
        Act::Notice(Awareness::Alert) => Cue::Suspicion,
        Act::Notice(Awareness::Combat) => Cue::Alarm,
        Act::WindUp { .. } => Cue::WindUp,
        Act::Swing { .. } => Cue::Swing,
        Act::Flinch { .. } if id.is_player() => Cue::Hurt,
        Act::Flinch { .. } => Cue::Clang,
        Act::Fall if is_enemy => Cue::Collapse,
        Act::BeTaken => Cue::Pickup,
        Act::Progress | Act::Checkpoint => Cue::Progress,
        Act::Enter(Phase::Win) => Cue::Victory,
        Act::Enter(Phase::Down | Phase::Lose) => Cue::Defeat,
        Act::Jump(_)
        | Act::Fire
        | Act::BeParried
        | Act::Point(_)
        | Act::Notice(Awareness::Calm)
        | Act::Fall
        | Act::Enter(_) => {
            return Ok(());
        }
    };
    let at = place
        .filter(|_| is_enemy || began.act == Act::Notch)
        .map(|place| place.position + Vec3::Y * 1.5);
    commands.trigger(Play { cue, at });
    Ok(())
}

fn handling_cue(deed: Handling) -> Cue {
    match deed {
        Handling::Touch | Handling::Strike => Cue::Knock,
        Handling::Grab | Handling::Release | Handling::Tether => Cue::Grab,
        Handling::Stow => Cue::Stow,
        Handling::Pull => Cue::Pull,
        Handling::Fire => Cue::Shot,
        Handling::Load => Cue::Load,
        Handling::Shutter => Cue::Shutter,
        Handling::Work => Cue::Click,
        Handling::Parry => Cue::Parry,
    }
}

/// Loudness and direction are set as the sound starts, so a far one is quiet from its first sample.
fn play(play: On<Play>, bank: Res<Bank>, drawn: Res<Drawn>, audio: Res<Audio>) {
    if let Some(sound) = bank.0.get(&play.cue) {
        let (decibels, pan) = play.at.map_or((0.0, 0.0), |at| heard_from(drawn.head, at));
        audio
            .play(sound.clone())
            .with_volume(decibels)
            .with_panning(pan);
    }
}

/// A sound's loudness in decibels, and its pan from -1 on the left to 1 on the right.
fn heard_from(head: Pose, source: Vec3) -> (f32, f32) {
    let offset = head.rotation.inverse() * (source - head.position);
    let decibels = -20.0 * (offset.length() / FULL_WITHIN_M).max(1.0).log10();
    (decibels, offset.normalize_or_zero().x * WIDEST_PAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_sound_on_the_left_is_quiet_and_on_the_left() {
        let facing_east = Pose::facing(Vec3::ZERO, Vec3::X);
        let (decibels, pan) = heard_from(facing_east, Vec3::NEG_Z * 50.0);
        assert!((decibels + 26.0).abs() < 0.1);
        assert!((pan + WIDEST_PAN).abs() < 1e-3);
    }
}
