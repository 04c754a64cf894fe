//! Audio tracks: what is heard now, and the line to subtitle.

use bevy::prelude::*;

use super::{Cutscenes, Whereabouts};
use crate::content::sound::Group;
use crate::content::timeline::SpokenLine;
use crate::frame::FramePacing;
use crate::state::parts::Phase;
use crate::view::Drawn;
use crate::view::sound::{SoundSource, Sustain, Sustained};

/// A subtitle stays this long after its line, unless another comes.
const LINGER_S: f32 = 0.7;
/// Speech that has been walked away from is not subtitled from further off than this.
const EARSHOT_M: f32 = 22.0;

/// The line that is being said, and where, unless it is in the player's own ears.
#[derive(Resource, Default)]
pub struct Spoken(pub Option<(SpokenLine, Option<Vec3>)>);

pub(super) fn speak(
    (scenes, whereabouts): (Cutscenes, Whereabouts),
    (pace, drawn): (Res<FramePacing>, Res<Drawn>),
    (mut sustained, mut spoken): (ResMut<Sustained>, ResMut<Spoken>),
) {
    let is_paused = !pace.is_real_time || scenes.live.game().phase == Phase::Menu;
    let mut latest: Option<(f32, &SpokenLine, Option<Vec3>)> = None;
    sustained.clear();
    let begun = scenes.begun();
    for showing in begun.iter().filter(|it| it.is_playing && !is_paused) {
        for track in &showing.timeline.audio {
            let at = track
                .role
                .as_ref()
                .and_then(|it| whereabouts.face(showing.cast_as(it)));
            for clip in &track.clips {
                let played_s = showing.time_s - clip.s;
                if let Some(cue) = &clip.sound
                    && (0.0..clip.length_s).contains(&played_s)
                {
                    sustained.push(Sustain {
                        cue: cue.clone(),
                        clip: Some((showing.entity, showing.lapped_s + clip.s)),
                        from_s: played_s,
                        source: at.map_or(SoundSource::Close, SoundSource::At),
                        group: clip.line.as_ref().map_or(Group::Effects, |_| Group::Voices),
                    });
                }
                if let Some(line) = &clip.line
                    && (0.0..clip.length_s + LINGER_S).contains(&played_s)
                    && latest.is_none_or(|(newest_s, ..)| played_s < newest_s)
                {
                    latest = Some((played_s, line, at));
                }
            }
        }
    }
    let is_heard = |at: Vec3| at.distance(drawn.head.position) < EARSHOT_M;
    let latest = latest.filter(|(.., at)| at.is_none_or(is_heard));
    spoken.0 = latest.map(|(_, line, at)| (line.clone(), at));
}
