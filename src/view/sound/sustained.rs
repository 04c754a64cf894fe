//! Sounds that last for as long as they are asked for: a timeline's clips, ambience and music.

use std::sync::Arc;

use bevy::prelude::*;

use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::spatial::Strength;
use super::synth::SAMPLE_HZ;
use super::voice::{Handle, Take};
use super::{Listener, Output, SoundSource, Speaker};
use crate::content::sound::{Cue, Group};
use crate::content::{Content, ContentError};
use crate::frame::{Live, Unhurried};
use crate::state::parts::{Awareness, Health, Phase};
use crate::view::Drawn;

/// How long one loop takes to give way to another, and a clip that is cut short takes to die.
const CROSS_FADE_S: f32 = 2.0;
const CUT_S: f32 = 0.3;
/// What is left of the music under speech.
const DUCKED: f32 = 0.55;
/// A clip that is first asked for no later than this starts from its beginning.
const LATE_S: f32 = 0.2;

#[derive(Clone)]
pub struct Sustain {
    pub cue: Cue,
    /// Its scene and its place in that, or none for a loop.
    pub clip: Option<(Entity, f32)>,
    pub from_s: f32,
    pub source: SoundSource,
    pub group: Group,
}

/// Those that are asked for on this frame. The scenes begin the list afresh.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Sustained(Vec<Sustain>);

pub(super) struct HeldSound {
    asked: Sustain,
    is_wanted: bool,
    /// From 0 to 1.
    gain: f32,
    state: SustainState,
}

enum SustainState {
    Unpacking(Task<Result<(Arc<[f32]>, u32), ContentError>>),
    Sounding(Handle),
    Failed,
}

pub(super) fn choose_loops(
    enemies: Query<(&Awareness, &Health)>,
    (live, drawn): (Live, Res<Drawn>),
    mut sustained: ResMut<Sustained>,
) {
    let soundscape = &live.stage().level.soundscape;
    let is_fighting = enemies
        .iter()
        .any(|(&it, health)| it == Awareness::Combat && health.is_alive());
    let is_beaten = matches!(live.game().phase, Phase::Down | Phase::Lose);
    let music = soundscape
        .music(live.story(), is_fighting)
        .filter(|_| !is_beaten);
    let ambience = Some(soundscape.ambience(drawn.head.position));
    for (cue, group) in [(ambience, Group::Ambience), (music, Group::Music)] {
        sustained.extend(cue.map(|cue| Sustain {
            cue: cue.clone(),
            clip: None,
            from_s: 0.0,
            source: SoundSource::Close,
            group,
        }));
    }
}

pub(super) fn sustain(
    sustained: Res<Sustained>,
    mut speaker: ResMut<Speaker>,
    (mut listener, live, time): (Listener, Live, Res<Time<Real>>),
    unhurried: Option<Res<Unhurried>>,
) {
    let Some(output) = speaker.output() else {
        return;
    };
    let is_speaking = sustained.iter().any(|it| it.group == Group::Voices);
    output.take_requests(&sustained, live.content());
    for held in &mut output.held {
        let fade_s = held.asked.clip.map_or(CROSS_FADE_S, |_| CUT_S);
        let wanted = match held.asked.group {
            _ if !held.is_wanted => 0.0,
            Group::Music if is_speaking => DUCKED,
            _ => 1.0,
        };
        let most = time.delta_secs() / fade_s;
        held.gain += (wanted - held.gain).clamp(-most, most);
        let strength = Strength {
            group: held.asked.group,
            gain: held.gain,
            is_urgent: false,
        };
        let Some(arrival) = listener.hear(held.asked.source, strength, &output.auraliser) else {
            continue;
        };
        match &mut held.state {
            SustainState::Sounding(handle) => handle.set(arrival),
            SustainState::Unpacking(task) => match Unhurried::poll(unhurried.as_deref(), task) {
                Some(Ok((samples, sample_hz))) => {
                    let take = Take {
                        samples,
                        speed: sample_hz as f32 / SAMPLE_HZ as f32,
                        is_looped: held.asked.clip.is_none(),
                        from_s: Some(held.asked.from_s)
                            .filter(|&it| it > LATE_S)
                            .unwrap_or(0.0),
                    };
                    held.state = output
                        .auraliser
                        .play(take, arrival)
                        .map_or(SustainState::Failed, SustainState::Sounding);
                }
                Some(Err(error)) => {
                    error!("{error}");
                    held.state = SustainState::Failed;
                }
                None => {}
            },
            SustainState::Failed => {}
        }
    }
    output.held.retain(|held| held.is_wanted || held.gain > 0.0);
}

impl Output {
    fn take_requests(&mut self, asked: &[Sustain], content: &Content) {
        let is_same = |a: &Sustain, b: &Sustain| a.cue == b.cue && a.clip == b.clip;
        for held in &mut self.held {
            // A clip that has been let go does not come back: it would be out of step.
            let may_go_on = held.is_wanted || held.asked.clip.is_none();
            held.is_wanted = may_go_on && asked.iter().any(|it| is_same(it, &held.asked));
        }
        for asked in asked {
            let mut held = self.held.iter_mut();
            if let Some(held) = held.find(|it| it.is_wanted && is_same(&it.asked, asked)) {
                held.asked.source = asked.source;
                continue;
            }
            let audio_file = content.sounds.audio_files.get(&asked.cue).cloned();
            let synthesised = self.bank.get(&asked.cue).cloned().unwrap_or_default();
            let unpack = async move {
                let decoded = audio_file.map(|it| it.decode()).transpose()?;
                Ok(decoded.map_or((synthesised, SAMPLE_HZ), |(samples, hz)| {
                    (samples.into(), hz)
                }))
            };
            self.held.push(HeldSound {
                gain: f32::from(asked.clip.is_some()),
                asked: asked.clone(),
                is_wanted: true,
                state: SustainState::Unpacking(AsyncComputeTaskPool::get().spawn(unpack)),
            });
        }
    }
}
