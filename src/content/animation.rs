//! `animations/`: clips that pose a prefab's joints, and how they blend.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::prefab::Prefab;
use super::problem::unknown;
use super::{ContentError, Files, Reason, Source};
use crate::base::math::Pose;

const MOST_KEYS: usize = 16;
const USUAL: &str = "animations/watchman.toml";
/// The tracks that turn and move the whole figure. They come after the joints in a [`JointPose`].
const WHOLE: [&str; 2] = ["root", "shift"];

/// For a glTF file's walk, which does not say.
const USUAL_STRIDE_M: f32 = 0.7;

/// The clips of one prefab.
#[derive(Clone)]
pub struct Animation {
    /// The ground covered by one step. The walk clip is two.
    pub stride_m: f32,
    clips: BTreeMap<String, Clip>,
}

/// Evenly spaced keys, for some of the tracks of a [`JointPose`].
#[derive(Clone, Default)]
pub struct Clip {
    turns: Vec<(usize, Vec<Vec3>)>,
    /// Only a glTF file's clips have these, and a length. Their last key is the first again, if they loop.
    stretches: Vec<(usize, Vec<Vec3>)>,
    pub length_s: Option<f32>,
}

/// A place in a clip, from 0 to 1.
#[derive(Clone, Copy)]
pub enum ClipTime {
    /// The last key leads back to the first.
    Looping(f32),
    Once(f32),
}

#[derive(Default)]
pub struct JointPose {
    /// Each joint's pitch, yaw and roll in degrees, then the whole figure's, and then its shift.
    turns: Vec<Vec3>,
    /// Each joint's shift, and then its scale less 1.
    stretches: Vec<Vec3>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnimationFile {
    stride_m: Spanned<f32>,
    clips: BTreeMap<String, BTreeMap<Spanned<String>, Vec<Vec3>>>,
}

impl Animation {
    pub(super) fn of(clips: BTreeMap<String, Clip>) -> Self {
        Self {
            stride_m: USUAL_STRIDE_M,
            clips,
        }
    }

    /// Every track must be one of the prefab's joints.
    pub fn read(source: &Source, prefab: &Prefab) -> Result<Self, ContentError> {
        Self::read_tracks(source, prefab, Err)
    }

    /// For an enemy that names no animation: its prefab's own, or else the Watchman's, on whichever of its joints are there.
    pub(super) fn usual(files: &Files, prefab: &Prefab) -> Result<Self, ContentError> {
        prefab.animation.clone().map_or_else(
            || Self::read_tracks(&files.read(USUAL)?, prefab, |_| Ok(())),
            Ok,
        )
    }

    /// All that can be told of one whose prefab is not known.
    pub fn check_alone(source: &Source) -> Result<(), ContentError> {
        Self::read_tracks(source, &default(), |_| Ok(())).map(drop)
    }

    fn read_tracks(
        source: &Source,
        prefab: &Prefab,
        on_stray_track: fn(ContentError) -> Result<(), ContentError>,
    ) -> Result<Self, ContentError> {
        let file: AnimationFile = source.toml()?;
        if *file.stride_m.get_ref() < 0.05 {
            let cause = "a stride is at least 0.05 m";
            return Err(source.at(file.stride_m.span()).error(cause));
        }
        let mut indices = prefab.joint_indices();
        indices.extend(
            WHOLE
                .map(String::from)
                .into_iter()
                .zip(prefab.joints.len()..),
        );
        let mut clips = BTreeMap::new();
        for (clip, entries) in file.clips {
            let mut tracks = Vec::new();
            for (joint, keys) in entries {
                if !(1..=MOST_KEYS).contains(&keys.len()) {
                    let cause = format!("a track has 1 to {MOST_KEYS} keys");
                    return Err(source.at(joint.span()).error(cause));
                }
                match source.look_up(&joint, "joint", &indices) {
                    Ok((_, &index)) => tracks.push((index, keys)),
                    Err(error) => on_stray_track(error)?,
                }
            }
            clips.insert(
                clip.to_lowercase(),
                Clip {
                    turns: tracks,
                    ..default()
                },
            );
        }
        Ok(Self {
            stride_m: file.stride_m.into_inner(),
            clips,
        })
    }

    /// The clip of that name, which the game may do without.
    pub fn get(&self, name: &str) -> Option<&Clip> {
        self.clips.get(name)
    }

    pub(super) fn clip(&self, name: &str) -> Result<&Clip, Reason> {
        self.get(&name.to_lowercase())
            .ok_or_else(|| unknown("clip in its animation", name, self.clips.keys()))
    }
}

impl Clip {
    /// From evenly spaced keys, each a joint's change from its rest.
    pub(super) fn sampled(
        joints: impl Iterator<Item = (usize, Vec<Transform>)>,
        length_s: f32,
    ) -> Self {
        let mut clip = Self {
            length_s: Some(length_s).filter(|&it| it > 0.0),
            ..default()
        };
        for (joint, keys) in joints {
            let turns = keys.iter().scan(Vec3::ZERO, |last, key| {
                *last = angles_near(key.rotation, *last);
                Some(*last)
            });
            clip.turns.push((joint, turns.collect()));
            clip.stretches
                .push((joint * 2, keys.iter().map(|it| it.translation).collect()));
            clip.stretches.push((
                joint * 2 + 1,
                keys.iter().map(|it| it.scale - 1.0).collect(),
            ));
        }
        clip
    }

    /// The most that it turns one of these tracks, in degrees.
    pub(super) fn largest_turn_deg(&self, counts: impl Fn(usize) -> bool) -> f32 {
        let keys = self
            .turns
            .iter()
            .filter(|&&(track, _)| counts(track))
            .flat_map(|(_, keys)| keys);
        keys.map(|&key| rotation_of(key).angle_between(Quat::IDENTITY).to_degrees())
            .fold(0.0, f32::max)
    }

    /// How far it moves the whole of a figure with this many joints.
    pub(super) fn largest_shift_m(&self, joints: usize) -> f32 {
        let keys = self
            .turns
            .iter()
            .filter(|&&(track, _)| track == joints + 1)
            .flat_map(|(_, keys)| keys);
        keys.map(|key| key.length()).fold(0.0, f32::max)
    }
}

fn rotation_of(key: Vec3) -> Quat {
    Pose::turned(key.yxz().map(f32::to_radians))
}

/// Of all the keys that give a rotation, the nearest to the last, so that a spline through them takes the short way.
fn angles_near(rotation: Quat, last: Vec3) -> Vec3 {
    let one = Pose::new(Vec3::ZERO, rotation.normalize())
        .angles()
        .yxz()
        .map(f32::to_degrees);
    let other = Vec3::new(180.0 - one.x, one.y + 180.0, one.z + 180.0);
    let [one, other] = [one, other].map(|it| it + ((last - it) / 360.0).round() * 360.0);
    if one.distance(last) <= other.distance(last) {
        one
    } else {
        other
    }
}

impl JointPose {
    /// Straightens every joint.
    pub fn reset(&mut self, joints: usize) {
        for (values, count) in [
            (&mut self.turns, joints + WHOLE.len()),
            (&mut self.stretches, joints * 2),
        ] {
            values.clear();
            values.resize(count, Vec3::ZERO);
        }
    }

    /// Cross-fades the tracks that a clip has towards it, by a weight from 0 to 1.
    pub fn blend(&mut self, clip: &Clip, moment: ClipTime, weight: f32) {
        let moment = match (moment, clip.length_s) {
            (ClipTime::Looping(share), Some(_)) => ClipTime::Once(share.rem_euclid(1.0)),
            _ => moment,
        };
        for (values, tracks) in [
            (&mut self.turns, &clip.turns),
            (&mut self.stretches, &clip.stretches),
        ] {
            for (track, keys) in tracks.iter().filter(|_| weight > 0.0) {
                values[*track] = values[*track].lerp(sample(keys, moment), weight);
            }
        }
    }

    /// One of a prefab's joints, from its parent.
    pub fn joint(&self, index: usize, prefab: &Prefab) -> Transform {
        Transform {
            translation: prefab.joints[index].at + self.stretches[index * 2],
            rotation: rotation_of(self.turns[index]),
            scale: self.stretches[index * 2 + 1] + 1.0,
        }
    }

    /// The whole figure, from where it stands.
    pub fn whole(&self) -> Transform {
        let root = self.turns.len() - WHOLE.len();
        Transform::from_translation(self.turns[root + 1])
            .with_rotation(rotation_of(self.turns[root]))
    }
}

/// A Catmull-Rom spline, which passes through every key without stopping at it.
fn sample(keys: &[Vec3], moment: ClipTime) -> Vec3 {
    let count = keys.len() as isize;
    let at = match moment {
        ClipTime::Looping(share) => share.rem_euclid(1.0) * count as f32,
        ClipTime::Once(share) => share.clamp(0.0, 1.0) * (count - 1) as f32,
    };
    let key = |step: isize| match moment {
        ClipTime::Looping(_) => keys[(at as isize + step).rem_euclid(count) as usize],
        ClipTime::Once(_) => keys[(at as isize + step).clamp(0, count - 1) as usize],
    };
    let [before, from, to, after] = [-1, 0, 1, 2].map(key);
    let handles = [from + (to - before) / 6.0, to - (after - from) / 6.0];
    CubicSegment::new_bezier([from, handles[0], handles[1], to]).position(at.fract())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_clip_passes_through_its_keys_and_a_loop_has_no_seam(
            keys in prop::collection::vec((-180.0..180.0f32).prop_map(Vec3::splat), 2..MOST_KEYS),
        ) {
            for (index, &key) in keys.iter().enumerate() {
                let moment = ClipTime::Once(index as f32 / (keys.len() - 1) as f32);
                prop_assert!(sample(&keys, moment).distance(key) < 0.01);
            }
            prop_assert!(sample(&keys, ClipTime::Looping(0.99999)).distance(keys[0]) < 0.1);
        }
    }

    #[test]
    fn a_clip_fades_in_only_the_tracks_that_it_has() {
        let mut posture = JointPose::default();
        posture.reset(2);
        let both = Clip {
            turns: vec![(0, vec![Vec3::X * 10.0]), (1, vec![Vec3::X * 10.0])],
            ..default()
        };
        posture.blend(&both, ClipTime::Once(0.0), 1.0);
        posture.blend(
            &Clip {
                turns: vec![(1, vec![Vec3::X * 50.0])],
                ..default()
            },
            ClipTime::Once(0.0),
            0.25,
        );
        assert_eq!([posture.turns[0].x, posture.turns[1].x], [10.0, 20.0]);
    }
}
