//! The adapter for kira: plays sounds, and keeps each one where it is as the head moves.
//!
//! Start with `cues.rs`, which says what makes each sound.

mod cues;
mod device;
mod mixer;
mod routing;
mod spatial;
mod sustained;
mod synth;
mod things;
mod voice;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use device::{check_device, output_device};
pub use routing::AudioChoice;
pub(super) use sustained::{Sustain, Sustained};
pub use synth::SAMPLE_HZ;

use super::follow::Drawn;
use crate::base::Sided;
use crate::base::math::Place;
use crate::content::Content;
use crate::content::sound::{Cue, Group};
use crate::frame::{FramePhase, Live};
use crate::state::parts::{Holder, Tern, Thing};
use crate::state::settings::Settings;
use mixer::Mixer;
use spatial::Ear;
use voice::{Handle, Voice};

/// Past the first of these only warnings are played, so that no din can crowd one out.
const MOST_SOUNDS: usize = 40;
const MOST_WITH_WARNINGS: usize = 64;
/// Room beyond those for speech, ambience and music.
const MOST_SUSTAINED: usize = 32;
/// A wall is felt for at the source and this far above it, so that a crate only half hides a sound.
const OVER_M: f32 = 1.0;
/// A sound may come from the very face of a wall.
const SURFACE_M: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Speaker>()
        .init_resource::<Sustained>()
        .add_plugins((cues::plugin, things::plugin))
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
    group: Group,
    gain: f32,
    is_urgent: bool,
}

impl Output {
    fn new(mixer: Mixer, device_id: Option<String>, content: &Content) -> Self {
        Self {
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

/// Finds where sounds are.
#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    objects: Query<
        'w,
        's,
        (
            &'static Transform,
            Option<&'static Place>,
            Option<&'static Tern>,
            Option<&'static Thing>,
        ),
    >,
    live: Live<'w>,
}

impl Sources<'_, '_> {
    /// It goes by the game's state where it can, because a new object has not been placed yet.
    pub fn position(&self, source: SoundSource) -> Option<Vec3> {
        match source {
            SoundSource::Close => None,
            SoundSource::At(at) => Some(at),
            SoundSource::On(object, above_m) => {
                let at = match self.objects.get(object).ok()? {
                    (_, Some(place), ..) => place.position,
                    (_, _, Some(tern), _) => tern.position(self.live.clock().now, 0.0),
                    (
                        ..,
                        Some(Thing {
                            holder: Holder::Loose { pose, .. },
                            ..
                        }),
                    ) => pose.position,
                    (transform, ..) => transform.translation,
                };
                Some(at + Vec3::Y * above_m)
            }
        }
    }
}

#[derive(SystemParam)]
struct Listener<'w, 's> {
    sources: Sources<'w, 's>,
    settings: Single<'w, 's, &'static Settings>,
    drawn: Res<'w, Drawn>,
}

impl Listener<'_, '_> {
    fn hear(&self, source: Option<SoundSource>, group: Group, gain: f32) -> Sided<Ear> {
        let (head, physics) = (self.drawn.head, self.sources.live.judge().physics);
        let at = source.and_then(|source| self.sources.position(source));
        let is_walled =
            |at: Vec3| !physics.is_clear(head.position, at.move_towards(head.position, SURFACE_M));
        let walled = at.filter(|&at| is_walled(at)).map_or(0.0, |at| {
            if is_walled(at + Vec3::Y * OVER_M) {
                1.0
            } else {
                0.4
            }
        });
        let is_sounding = at.is_some() || source == Some(SoundSource::Close);
        let ears = spatial::hear(head, at, walled, group, &self.settings);
        ears.map(|ear| Ear {
            gain: ear.gain * gain * f32::from(is_sounding),
            ..ear
        })
    }
}

fn play(play: On<Play>, mut speaker: ResMut<Speaker>, listener: Listener) {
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
    let (source, group) = (Some(play.source), play.cue.group());
    let ears = listener.hear(source, group, play.gain);
    let (voice, handle) = Voice::new(samples.clone(), play.speed, false, ears);
    if output.mixer.play(voice) {
        output.playing.push(PlayingSound {
            handle,
            source,
            group,
            gain: play.gain,
            is_urgent: play.is_urgent,
        });
    }
}

fn hush(hush: On<StopWarning>, mut speaker: ResMut<Speaker>) {
    let playing = speaker
        .output()
        .into_iter()
        .flat_map(|output| &mut output.playing);
    for sound in playing.filter(|sound| sound.is_urgent) {
        sound
            .source
            .take_if(|source| matches!(*source, SoundSource::On(object, _) if object == hush.0));
    }
}

fn follow(mut speaker: ResMut<Speaker>, listener: Listener) {
    let Some(Output { playing, .. }) = speaker.output() else {
        return;
    };
    playing.retain(|sound| !sound.handle.is_finished());
    for sound in playing {
        sound
            .handle
            .set(listener.hear(sound.source, sound.group, sound.gain));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_device_100_000_sounds_leave_nothing_behind() {
        let mut app = crate::view::follow::tests::following("range");
        app.init_resource::<Speaker>().add_observer(play).update();
        let mut shoot = || app.world_mut().trigger(Play::at(Cue::Shot, Vec3::X));
        shoot();
        let memory = allocation_counter::measure(|| (0..100_000).for_each(|_| shoot()));
        assert_eq!(memory.bytes_current, 0);
    }
}
