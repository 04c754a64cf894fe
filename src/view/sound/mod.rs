//! Plays sounds, and keeps each one where it is as the head moves. `docs/sound.md` says how they are heard.
//!
//! Start with `cues.rs`, which says what makes each sound. `listener.rs` works out how one arrives, and
//! `auraliser` is the audio thread.

mod auraliser;
mod cues;
mod device;
mod footsteps;
mod hrtf;
mod listener;
mod mixer;
mod panner;
mod propagation;
mod room;
mod routing;
mod sinc;
mod spatial;
mod sustained;
mod synth;
mod things;
mod voice;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;

pub use device::{check_device, output_device};
pub(super) use footsteps::Footstep;
pub(super) use listener::Sources;
pub use routing::AudioChoice;
pub(super) use sustained::{Sustain, Sustained};
pub use synth::SAMPLE_HZ;

use super::follow::LevelBegan;
use crate::content::Content;
use crate::content::sound::Cue;
use crate::frame::FramePhase;
use auraliser::AuraliserHandle;
use listener::Listener;
use mixer::Mixer;
use propagation::Detours;
use room::RoomSurvey;
use spatial::{Arrival, Strength};
use voice::{Handle, Take};

/// Past the first of these only warnings are played, so that no din can crowd one out.
const MOST_SOUNDS: usize = 40;
const MOST_WITH_WARNINGS: usize = 64;
/// Room beyond those for speech, ambience and music.
const MOST_SUSTAINED: usize = 32;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Speaker>()
        .init_resource::<Sustained>()
        .init_resource::<RoomSurvey>()
        .init_resource::<Detours>()
        .add_plugins((cues::plugin, footsteps::plugin, things::plugin))
        .add_observer(|_: On<LevelBegan>, mut detours: ResMut<Detours>| *detours = default())
        .add_observer(play)
        .add_observer(hush)
        .add_systems(
            Startup,
            routing::open_first.run_if(resource_exists::<AudioChoice>),
        )
        .add_systems(
            Update,
            (
                routing::reroute.run_if(resource_exists::<AudioChoice>),
                room::survey.run_if(|speaker: Res<Speaker>| speaker.has_device()),
                follow,
                sustained::choose_loops,
                sustained::sustain,
            )
                .chain()
                .in_set(FramePhase::Hear),
        );
}

/// Plays a sound.
#[derive(Event)]
pub(super) struct Play {
    pub cue: Cue,
    pub source: SoundSource,
    speed: f32,
    gain: f32,
    /// Whether it warns of an attack.
    pub is_urgent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SoundSource {
    /// The player's own.
    Close,
    At(Vec3),
    /// So many metres above an object, wherever that goes. It ends if the object does.
    On(Entity, f32),
}

impl Play {
    pub fn close(cue: Cue) -> Self {
        Self {
            cue,
            source: SoundSource::Close,
            speed: 1.0,
            gain: 1.0,
            is_urgent: false,
        }
    }

    pub fn at(cue: Cue, at: Vec3) -> Self {
        Self {
            source: SoundSource::At(at),
            ..Self::close(cue)
        }
    }

    fn on(cue: Cue, object: Entity, above_m: f32) -> Self {
        Self {
            source: SoundSource::On(object, above_m),
            ..Self::close(cue)
        }
    }

    /// Faster and higher by this factor.
    pub fn pitched(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// With this share of its usual amplitude.
    pub fn softened(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    fn urgent(self) -> Self {
        Self {
            is_urgent: true,
            ..self
        }
    }
}

/// An enemy's warning is cut short.
#[derive(Event)]
struct StopWarning(Entity);

/// With no device, a sound is dropped at once and nothing is kept.
#[derive(Resource, Default)]
pub struct Speaker {
    /// The mutex is there only because a resource must be `Sync`.
    output: Option<Mutex<Output>>,
}

struct Output {
    mixer: Mixer,
    auraliser: AuraliserHandle,
    /// `None` if it is the system's own choice.
    device_id: Option<String>,
    bank: BTreeMap<Cue, Arc<[f32]>>,
    playing: Vec<PlayingSound>,
    held: Vec<sustained::HeldSound>,
}

struct PlayingSound {
    handle: Handle,
    /// With none, it has been cut short.
    source: Option<SoundSource>,
    strength: Strength,
    latest: Arrival,
}

impl Output {
    fn new(mut mixer: Mixer, device_id: Option<String>, content: &Content) -> Self {
        Self {
            auraliser: mixer.start(),
            mixer,
            device_id,
            bank: synth::bank(&content.sounds).collect(),
            playing: Vec::new(),
            held: Vec::new(),
        }
    }
}

impl Speaker {
    /// One with no device, whose sound is taken with [`mix`](Self::mix).
    pub fn offline(content: &Content) -> Self {
        Self {
            output: Some(Output::new(Mixer::offline(), None, content).into()),
        }
    }

    /// Fills this with the next samples at [`SAMPLE_HZ`], left and right by turns.
    pub fn mix(&mut self, samples: &mut [f32]) {
        self.output()
            .into_iter()
            .for_each(|output| output.mixer.mix(samples));
    }

    pub fn has_device(&self) -> bool {
        self.output.is_some()
    }

    fn output(&mut self) -> Option<&mut Output> {
        self.output.as_mut()?.get_mut().ok()
    }
}

fn play(play: On<Play>, mut speaker: ResMut<Speaker>, mut listener: Listener) {
    let most = if play.is_urgent {
        MOST_WITH_WARNINGS
    } else {
        MOST_SOUNDS
    };
    let Some(output) = speaker
        .output()
        .filter(|output| output.playing.len() < most)
    else {
        return;
    };
    let Some(samples) = output.bank.get(&play.cue) else {
        return;
    };
    let strength = Strength {
        group: play.cue.group(),
        gain: play.gain,
        is_urgent: play.is_urgent,
    };
    let take = Take {
        samples: samples.clone(),
        speed: play.speed,
        is_looped: false,
        from_s: 0.0,
    };
    if let Some(latest) = listener.hear(play.source, strength, &output.auraliser)
        && let Some(handle) = output.auraliser.play(take, latest)
    {
        output.playing.push(PlayingSound {
            handle,
            source: Some(play.source),
            strength,
            latest,
        });
    }
}

fn hush(hush: On<StopWarning>, mut speaker: ResMut<Speaker>) {
    let playing = speaker
        .output()
        .into_iter()
        .flat_map(|output| &mut output.playing);
    for sound in playing.filter(|sound| sound.strength.is_urgent) {
        sound
            .source
            .take_if(|source| matches!(*source, SoundSource::On(object, _) if object == hush.0));
    }
}

fn follow(mut speaker: ResMut<Speaker>, mut listener: Listener) {
    let Some(Output {
        playing, auraliser, ..
    }) = speaker.output()
    else {
        return;
    };
    auraliser.drop_spent();
    listener.begin_frame(auraliser);
    playing.retain(|sound| !sound.handle.is_finished());
    for sound in playing {
        let heard = sound
            .source
            .and_then(|it| listener.hear(it, sound.strength, auraliser));
        sound.latest = heard.unwrap_or(Arrival {
            gain: 0.0,
            send: 0.0,
            ..sound.latest
        });
        sound.handle.set(sound.latest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_device_100_000_sounds_leave_nothing_behind() {
        let mut app = crate::view::follow::tests::following("range");
        app.init_resource::<Speaker>()
            .init_resource::<RoomSurvey>()
            .init_resource::<Detours>()
            .add_observer(play)
            .update();
        let mut shoot = || app.world_mut().trigger(Play::at(Cue::Shot, Vec3::X));
        shoot();
        let memory = allocation_counter::measure(|| (0..100_000).for_each(|_| shoot()));
        assert_eq!(memory.bytes_current, 0);
    }
}
