//! `timelines/`: tracks of clips and keys on one clock. `docs/scenes.md` has the format.
//!
//! Start with [`Timeline`].

mod audio;
mod tracks;

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub use audio::{AudioClip, AudioTrack, SpokenLine};
pub use tracks::*;

use super::sound::Sounds;
use super::{ContentError, Files, Source};

const LONGEST_S: f32 = 600.0;
const MOST_TRACKS: usize = 64;

/// Every track but a signal is for a role, which a scene gives to one of its level's objects.
pub struct Timeline {
    pub length_s: f32,
    pub loops: bool,
    pub animation: Vec<AnimationTrack>,
    pub audio: Vec<AudioTrack>,
    pub activation: Vec<ActivationTrack>,
    pub light: Vec<LightTrack>,
    pub signal: Vec<Signal>,
    pub camera: Vec<CameraTrack>,
}

/// A name that a scene casts. Letter case makes no difference to it.
#[derive(Clone, Debug, PartialEq, bevy::prelude::Deref, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl From<String> for Name {
    fn from(name: String) -> Self {
        Self(name.to_lowercase())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TimelineFile {
    length_s: Option<f32>,
    loops: bool,
    animation: Vec<Spanned<AnimationTrack>>,
    audio: Vec<audio::TrackEntry>,
    activation: Vec<Spanned<ActivationTrack>>,
    light: Vec<Spanned<LightTrack>>,
    signal: Vec<Spanned<Signal>>,
    camera: Vec<Spanned<CameraTrack>>,
}

pub(super) fn load_all(
    files: &Files,
    sounds: &Sounds,
) -> Result<BTreeMap<String, Timeline>, ContentError> {
    let load = |(name, path): (String, String)| {
        let mut timeline = Timeline::parse(&files.read(&path)?, sounds)?;
        let clips = timeline.audio.iter_mut().flat_map(|it| &mut it.clips);
        for (line, number) in clips.filter_map(|it| it.line.as_mut()).zip(1..) {
            line.place = format!("{name}-{number}");
        }
        Ok((name, timeline))
    };
    files
        .list("timelines", "toml")
        .into_iter()
        .map(load)
        .collect()
}

impl Timeline {
    pub fn parse(source: &Source, sounds: &Sounds) -> Result<Self, ContentError> {
        let file: TimelineFile = source.toml()?;
        let audio = file.audio.into_iter().map(|it| it.read(source, sounds));
        let audio: Vec<AudioTrack> = ContentError::gather(audio)?;
        let activation_spans: Vec<_> = file.activation.iter().map(Spanned::span).collect();
        let light_spans: Vec<_> = file.light.iter().map(Spanned::span).collect();
        let mut ends_s: Vec<f32> = audio.iter().map(AudioTrack::end_s).collect();
        let timeline = Self {
            animation: checked(file.animation, source, &mut ends_s)?,
            activation: checked(file.activation, source, &mut ends_s)?,
            light: checked(file.light, source, &mut ends_s)?,
            signal: checked(file.signal, source, &mut ends_s)?,
            camera: checked(file.camera, source, &mut ends_s)?,
            // Nothing is cut off: a `length_s` can only make it longer.
            length_s: (ends_s.iter().chain(&file.length_s)).fold(0.0, |end_s, it| it.max(end_s)),
            loops: file.loops,
            audio,
        };
        let loop_s = timeline.loops.then_some(timeline.length_s);
        let cause = if timeline.length_s > LONGEST_S {
            format!("a timeline lasts at most {LONGEST_S} s")
        } else if !(1..=MOST_TRACKS).contains(&ends_s.len()) {
            format!("a timeline has 1 to {MOST_TRACKS} tracks")
        } else if timeline.loops && (timeline.has_speech() || !timeline.signal.is_empty()) {
            "a timeline that loops can have neither speech nor signals".into()
        } else if loop_s.is_some_and(|loop_s| loop_s < 1.0) {
            "a timeline that loops must last at least 1 s".into()
        } else {
            let tracks_of = |role: &Name| {
                timeline
                    .activation
                    .iter()
                    .filter(|it| it.role == *role)
                    .count()
            };
            let blinking = timeline
                .activation
                .iter()
                .zip(activation_spans)
                .find(|(track, _)| tracks_of(&track.role) > 3);
            let blinking = blinking.map(|(it, span)| {
                (
                    span,
                    format!(
                        "`{}` may have at most three activation tracks, so that it cannot flash",
                        *it.role
                    ),
                )
            });
            let flashing = timeline
                .light
                .iter()
                .zip(light_spans)
                .filter(|(track, _)| track.flashes(loop_s) > 3);
            let flashing = flashing.map(|(it, span)| {
                (
                    span,
                    format!(
                        "the light on `{}` flashes more than three times a second",
                        *it.role
                    ),
                )
            });
            ContentError::unless_none(
                flashing
                    .chain(blinking)
                    .map(|(span, cause)| source.at(span).error(cause)),
            )?;
            return Ok(timeline);
        };
        Err(source.whole().top().error(cause))
    }

    pub fn has_speech(&self) -> bool {
        self.audio_clips().any(|clip| clip.line.is_some())
    }

    pub fn audio_clips(&self) -> impl Iterator<Item = &AudioClip> {
        self.audio.iter().flat_map(|track| &track.clips)
    }

    /// Each track's name, and the stretches of time in which it does something.
    pub fn spans(&self) -> Vec<(String, Vec<[f32; 2]>)> {
        fn whole(kind: &str, name: &Name, track: &impl TimelineTrack) -> (String, Vec<[f32; 2]>) {
            (
                format!("{kind}: {}", **name),
                vec![[track.start_s(), track.end_s().unwrap_or(0.0)]],
            )
        }
        let audio = self.audio.iter().map(|track| {
            let clips = track.clips.iter().map(|it| [it.s, it.s + it.length_s]);
            (
                format!("audio: {}", track.role.as_deref().map_or("player", |it| it)),
                clips.collect(),
            )
        });
        audio
            .chain(
                self.animation
                    .iter()
                    .map(|it| whole("animation", &it.role, it)),
            )
            .chain(
                self.activation
                    .iter()
                    .map(|it| whole("activation", &it.role, it)),
            )
            .chain(self.light.iter().map(|it| whole("light", &it.role, it)))
            .chain(self.camera.iter().map(|it| whole("camera", &it.role, it)))
            .chain(self.signal.iter().map(|it| whole("signal", &it.flag, it)))
            .collect()
    }

    /// The roles that only a prop can play.
    pub fn prop_roles(&self) -> impl Iterator<Item = &Name> {
        let shots = self.camera.iter().flat_map(|track| &track.shots);
        (self.animation.iter().map(|track| &track.role))
            .chain(self.activation.iter().map(|track| &track.role))
            .chain(self.camera.iter().map(|track| &track.role))
            .chain(shots.map(|shot| &shot.camera))
    }

    pub fn roles(&self) -> impl Iterator<Item = &Name> {
        (self.prop_roles())
            .chain(self.audio.iter().filter_map(|track| track.role.as_ref()))
            .chain(self.light.iter().map(|track| &track.role))
    }
}

/// Checks each track, and notes when it ends.
fn checked<T: TimelineTrack>(
    tracks: Vec<Spanned<T>>,
    source: &Source,
    ends_s: &mut Vec<f32>,
) -> Result<Vec<T>, ContentError> {
    for track in &tracks {
        let end_s = track.get_ref().end_s();
        ends_s.push(end_s.map_err(|cause| source.at(track.span()).error(cause))?);
    }
    Ok(tracks.into_iter().map(Spanned::into_inner).collect())
}
