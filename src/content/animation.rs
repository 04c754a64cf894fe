//! `animations/`: clips that pose a prefab's joints, and how they blend.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::prefab::Prefab;
use super::source::unknown;
use super::{ContentError, Files, Reason, Source};

const MOST_KEYS: usize = 16;
const USUAL: &str = "animations/watchman.toml";
/// The tracks that turn and move the whole figure. They come after the joints in a [`JointPose`].
const WHOLE: [&str; 2] = ["root", "shift"];

/// The clips of one prefab.
pub struct Animation {
    /// The ground covered by one step. The walk clip is two.
    pub stride_m: f32,
    clips: BTreeMap<String, Clip>,
}

/// Evenly spaced keys, for some of the tracks of a [`JointPose`].
#[derive(Clone)]
pub struct Clip(Vec<(usize, Vec<Vec3>)>);

/// A place in a clip, from 0 to 1.
#[derive(Clone, Copy)]
pub enum ClipTime {
    /// The last key leads back to the first.
    Looping(f32),
    Once(f32),
}

/// Each joint's pitch, yaw and roll in degrees, then the whole figure's, and then its shift.
#[derive(Default)]
pub struct JointPose(Vec<Vec3>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnimationFile {
    stride_m: Spanned<f32>,
    clips: BTreeMap<String, BTreeMap<Spanned<String>, Vec<Vec3>>>,
}

impl Animation {
    /// Every track must be one of the prefab's joints.
    pub fn read(source: &Source, prefab: &Prefab) -> Result<Self, ContentError> {
        Self::read_tracks(source, prefab, Err)
    }

    /// For an enemy that names no animation: the Watchman's, on whichever of its joints are there.
    pub(super) fn usual(files: &Files, prefab: &Prefab) -> Result<Self, ContentError> {
        Self::read_tracks(&files.read(USUAL)?, prefab, |_| Ok(()))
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
            clips.insert(clip.to_lowercase(), Clip(tracks));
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
    /// The most that it turns one of these tracks, in degrees.
    pub(super) fn largest_turn_deg(&self, counts: impl Fn(usize) -> bool) -> f32 {
        let keys = self
            .0
            .iter()
            .filter(|&&(track, _)| counts(track))
            .flat_map(|(_, keys)| keys);
        keys.map(|&key| rotation_of(key).angle_between(Quat::IDENTITY).to_degrees())
            .fold(0.0, f32::max)
    }

    /// How far it moves the whole of a figure with this many joints.
    pub(super) fn largest_shift_m(&self, joints: usize) -> f32 {
        let keys = self
            .0
            .iter()
            .filter(|&&(track, _)| track == joints + 1)
            .flat_map(|(_, keys)| keys);
        keys.map(|key| key.length()).fold(0.0, f32::max)
    }
}

fn rotation_of(key: Vec3) -> Quat {
    let [pitch, yaw, roll] = key.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

impl JointPose {
    /// Straightens every joint.
    pub fn reset(&mut self, joints: usize) {
        self.0.clear();
        self.0.resize(joints + WHOLE.len(), Vec3::ZERO);
    }

    /// Cross-fades the tracks that a clip has towards it, by a weight from 0 to 1.
    pub fn blend(&mut self, clip: &Clip, moment: ClipTime, weight: f32) {
        for (track, keys) in clip.0.iter().filter(|_| weight > 0.0) {
            self.0[*track] = self.0[*track].lerp(sample(keys, moment), weight);
        }
    }

    pub fn joint(&self, index: usize) -> Quat {
        rotation_of(self.0[index])
    }

    /// The whole figure, from where it stands.
    pub fn whole(&self) -> Transform {
        let root = self.0.len() - WHOLE.len();
        Transform::from_translation(self.0[root + 1]).with_rotation(self.joint(root))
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
        let both = Clip(vec![(0, vec![Vec3::X * 10.0]), (1, vec![Vec3::X * 10.0])]);
        posture.blend(&both, ClipTime::Once(0.0), 1.0);
        posture.blend(
            &Clip(vec![(1, vec![Vec3::X * 50.0])]),
            ClipTime::Once(0.0),
            0.25,
        );
        assert_eq!([posture.0[0].x, posture.0[1].x], [10.0, 20.0]);
    }
}
