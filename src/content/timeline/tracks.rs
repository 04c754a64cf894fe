//! The tracks that are seen, and what each comes to at a moment.

use bevy::prelude::*;
use serde::Deserialize;

use super::Name;
use crate::base::math::Keyframes;
use crate::content::animation::{Animation, ClipTime, JointPose};
use crate::content::look::Colour;

/// A clip that overlaps no other still fades in, so that no figure jumps.
const SHORTEST_FADE_S: f32 = 0.25;
/// A prop that is made of light takes this long to come and go.
const GLIMMER_S: f32 = 0.8;
const BLEND_S: f32 = 0.5;
/// A peak is a flash if it stands out by this share of the light's brightest.
const FLASH_SHARE: f32 = 0.1;

pub(super) trait TimelineTrack {
    fn start_s(&self) -> f32;
    /// When it ends, or what is wrong with it.
    fn end_s(&self) -> Result<f32, &'static str>;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationTrack {
    pub role: Name,
    #[serde(default)]
    pub clips: Vec<AnimationClip>,
    #[serde(rename = "move")]
    pub shift: Option<Keyframes<Vec3>>,
    pub turn: Option<Keyframes<Vec3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationClip {
    pub clip: Name,
    s: f32,
    length_s: f32,
    loop_s: Option<f32>,
}

impl TimelineTrack for AnimationTrack {
    fn start_s(&self) -> f32 {
        let keys = self.shift.iter().chain(&self.turn).map(|it| it[0].s);
        keys.chain(self.clips.iter().map(|it| it.s))
            .reduce(f32::min)
            .unwrap_or(0.0)
    }

    fn end_s(&self) -> Result<f32, &'static str> {
        let is_sound = |it: &AnimationClip| {
            it.s >= 0.0 && it.length_s > 0.0 && it.loop_s.is_none_or(|loop_s| loop_s > 0.0)
        };
        if !self.clips.iter().all(is_sound) || !self.clips.is_sorted_by_key(|clip| clip.s) {
            return Err("give the clips in order, from 0 s on, each with some length");
        }
        let keys = self.shift.iter().chain(&self.turn).map(Keyframes::end_s);
        let clips = self.clips.iter().map(|clip| clip.s + clip.length_s);
        Ok(keys.chain(clips).fold(0.0, f32::max))
    }
}

impl AnimationTrack {
    /// Each clip that has begun, where it has got to, and how far it has faded in over the last.
    fn layers(&self, time_s: f32) -> impl Iterator<Item = (&str, ClipTime, f32)> {
        let before = [None].into_iter().chain(self.clips.iter().map(Some));
        self.clips.iter().zip(before).map(move |(clip, before)| {
            let played_s = (time_s - clip.s).clamp(0.0, clip.length_s);
            let moment = match clip.loop_s {
                Some(loop_s) => ClipTime::Looping(played_s / loop_s),
                None => ClipTime::Once(played_s / clip.length_s),
            };
            let weight = before.map_or(1.0, |before| {
                let overlap_s = (before.s + before.length_s - clip.s).min(clip.length_s);
                (time_s - clip.s) / overlap_s.max(SHORTEST_FADE_S)
            });
            (
                clip.clip.as_str(),
                moment,
                EaseFunction::SmoothStep.sample_clamped(weight),
            )
        })
    }

    pub fn pose(&self, time_s: f32, animation: &Animation, posture: &mut JointPose) {
        for (name, moment, weight) in self.layers(time_s) {
            if let Some(clip) = animation.get(name) {
                posture.blend(clip, moment, weight);
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActivationTrack {
    pub role: Name,
    on_s: Option<f32>,
    off_s: Option<f32>,
}

impl TimelineTrack for ActivationTrack {
    fn start_s(&self) -> f32 {
        self.on_s
            .into_iter()
            .chain(self.off_s)
            .reduce(f32::min)
            .unwrap_or(0.0)
    }

    fn end_s(&self) -> Result<f32, &'static str> {
        let times = || self.on_s.into_iter().chain(self.off_s);
        let end_s = times()
            .reduce(f32::max)
            .filter(|_| times().all(|s| s >= 0.0));
        end_s.ok_or("give an `on_s`, an `off_s` or both, from 0 s on")
    }
}

impl ActivationTrack {
    /// How far its prop is shown, from 0 to 1, given how far it was before this scene.
    pub fn presence(&self, time_s: f32, before: f32) -> f32 {
        let on = self.on_s.map(|s| (s, s, 1.0));
        let off = self.off_s.map(|s| (s, s - GLIMMER_S, 0.0));
        let changes = if on > off { [off, on] } else { [on, off] };
        changes
            .into_iter()
            .flatten()
            .fold(before, |presence, (_, from_s, to)| {
                presence.lerp(to, ((time_s - from_s) / GLIMMER_S).clamp(0.0, 1.0))
            })
    }

    /// The same for a solid prop, which comes and goes at once.
    pub fn is_on(&self, time_s: f32, was_on: bool) -> bool {
        let [on_s, off_s] = [self.on_s, self.off_s].map(|it| it.filter(|&s| s <= time_s));
        on_s.or(off_s).map_or(was_on, |_| on_s > off_s)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightTrack {
    pub role: Name,
    #[serde(default)]
    pub at: Vec3,
    pub colour: Colour,
    pub reach_m: f32,
    #[serde(default)]
    pub halo_m: f32,
    pub power: Keyframes<f32>,
}

impl TimelineTrack for LightTrack {
    fn start_s(&self) -> f32 {
        self.power[0].s
    }

    fn end_s(&self) -> Result<f32, &'static str> {
        let is_sound =
            self.reach_m > 0.0 && self.halo_m >= 0.0 && self.power.iter().all(|key| key.to >= 0.0);
        (is_sound.then(|| self.power.end_s()))
            .ok_or("a light needs some reach, and no negative power or halo")
    }
}

impl LightTrack {
    /// The most flashes in any one second. No curve overshoots, so the keys hold every peak.
    pub(super) fn flashes(&self, loop_s: Option<f32>) -> usize {
        let swing = self.power.iter().fold(0.0, |most, key| key.to.max(most)) * FLASH_SHARE;
        let laps_s = [Some(0.0), loop_s].into_iter().flatten();
        let keys =
            laps_s.flat_map(|lap_s| self.power.iter().map(move |key| (lap_s + key.s, key.to)));
        let (mut flashes_s, mut extreme, mut is_rising) = (Vec::new(), 0.0f32, false);
        for (s, power) in keys {
            let retreat = if is_rising {
                extreme - power
            } else {
                power - extreme
            };
            if retreat > swing {
                is_rising = !is_rising;
                flashes_s.extend(is_rising.then_some(s));
            }
            if retreat > swing || retreat < 0.0 {
                extreme = power;
            }
        }
        let within_a_second = |(index, s)| flashes_s.partition_point(|&it| it < s + 1.0) - index;
        flashes_s
            .iter()
            .enumerate()
            .map(within_a_second)
            .max()
            .unwrap_or(0)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    pub s: f32,
    pub flag: Name,
}

impl TimelineTrack for Signal {
    fn start_s(&self) -> f32 {
        self.s
    }

    fn end_s(&self) -> Result<f32, &'static str> {
        (self.s >= 0.0)
            .then_some(self.s)
            .ok_or("a signal cannot come before its timeline")
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraTrack {
    /// The monitor that it feeds.
    pub role: Name,
    pub shots: Vec<Shot>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    s: f32,
    pub camera: Name,
    #[serde(default = "usual_fov_deg")]
    pub fov_deg: f32,
    #[serde(default)]
    blend: bool,
}

fn usual_fov_deg() -> f32 {
    50.0
}

impl TimelineTrack for CameraTrack {
    fn start_s(&self) -> f32 {
        self.shots.first().map_or(0.0, |it| it.s)
    }

    fn end_s(&self) -> Result<f32, &'static str> {
        let is_sound = |shot: &Shot| shot.s >= 0.0 && (5.0..=120.0).contains(&shot.fov_deg);
        let is_sound = self.shots.iter().all(is_sound) && self.shots.is_sorted_by_key(|it| it.s);
        let last = self.shots.last().filter(|_| is_sound);
        last.map(|shot| shot.s + BLEND_S)
            .ok_or("give some shots in order, from 0 s on, each with a `fov_deg` from 5 to 120")
    }
}

impl CameraTrack {
    /// The shot before, the present shot, and how far the picture has gone from one to the other.
    pub fn shots_at(&self, time_s: f32) -> ([&Shot; 2], f32) {
        let index = self
            .shots
            .partition_point(|shot| shot.s <= time_s)
            .saturating_sub(1);
        let (before, shot) = (&self.shots[index.saturating_sub(1)], &self.shots[index]);
        let share = if shot.blend {
            (time_s - shot.s) / BLEND_S
        } else {
            1.0
        };
        (
            [before, shot],
            EaseFunction::SmoothStep.sample_clamped(share),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_cross_fade_for_as_long_as_they_overlap() {
        let text = "role = 'a'\n\
            clips = [{ clip = 'walk', s = 0, length_s = 3 }, { clip = 'sit', s = 2, length_s = 5 }]";
        let track: AnimationTrack = toml::from_str(text).unwrap();
        let weight = |time_s| track.layers(time_s).last().unwrap().2;
        assert_eq!(
            [1.0, 2.0, 2.5, 3.0, 60.0].map(weight),
            [0.0, 0.0, 0.5, 1.0, 1.0]
        );
    }

    #[test]
    fn a_camera_cuts_at_once_and_blends_in_half_a_second() {
        let text = "role = 'a'\nshots = [{ s = 0, camera = 'a' }, { s = 1, camera = 'b' }, \
            { s = 2, camera = 'c', blend = true }]";
        let track: CameraTrack = toml::from_str(text).unwrap();
        let shown = |time_s| {
            let ([_, shot], share) = track.shots_at(time_s);
            (shot.camera.as_str(), share)
        };
        let expected = [("a", 1.0), ("b", 1.0), ("c", 0.0), ("c", 0.5), ("c", 1.0)];
        assert_eq!([0.99, 1.0, 2.0, 2.25, 2.5].map(shown), expected);
    }

    #[test]
    fn a_prop_is_on_between_its_times_and_one_of_light_has_faded_by_the_end() {
        let track: ActivationTrack = toml::from_str("role = 'a'\non_s = 1\noff_s = 5").unwrap();
        let times_s = [0.0, 1.0, 3.0, 5.0];
        assert_eq!(
            times_s.map(|s| track.is_on(s, false)),
            [false, true, true, false]
        );
        assert_eq!(
            times_s.map(|s| track.presence(s, 0.0).round()),
            [0.0, 0.0, 1.0, 0.0]
        );
    }
}
