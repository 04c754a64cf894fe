//! A model's animations, sampled into the evenly spaced keys of Skerry's own clips.

use std::collections::BTreeMap;

use bevy::math::Affine3A;
use bevy::prelude::*;
use gltf::json::animation::{Channel, Interpolation, Property};
use gltf::json::validation::Checked;

use super::file::GltfFile;
use super::skeleton::Skeleton;
use crate::content::ContentError;
use crate::content::animation::{Animation, Clip};

const KEYS_A_SECOND: f32 = 30.0;
/// In all clips together, as the file has them and as they are kept.
const MOST_KEYS: usize = 1_000_000;

/// One property of one node.
struct Track {
    property: Property,
    interpolation: Interpolation,
    times_s: Vec<f32>,
    values: Vec<Vec4>,
}

pub(super) fn read(
    file: &GltfFile,
    skeleton: &Skeleton,
) -> Result<Option<Animation>, ContentError> {
    let (mut clips, mut keys) = (BTreeMap::new(), 0);
    for (index, animation) in file.root.animations.iter().enumerate() {
        let mut tracks = BTreeMap::<usize, Vec<Track>>::new();
        for channel in animation
            .channels
            .iter()
            .filter(|it| skeleton.by_node.contains_key(&it.target.node.value()))
        {
            if let Some(track) = Track::read(file, (index, animation), channel)? {
                keys += track.values.len();
                file.within_limit(keys, MOST_KEYS, "keys")?;
                tracks
                    .entry(channel.target.node.value())
                    .or_default()
                    .push(track);
            }
        }
        let times_s = || {
            tracks
                .values()
                .flatten()
                .flat_map(|it| &it.times_s)
                .copied()
        };
        let start_s = times_s().reduce(f32::min).unwrap_or(0.0);
        let length_s = times_s().fold(start_s, f32::max) - start_s;
        let steps = (length_s * KEYS_A_SECOND).ceil() as usize;
        keys += tracks.len() * (steps + 1);
        file.within_limit(keys, MOST_KEYS, "keys, at 30 a second")?;
        let joints = tracks.iter().map(|(node, tracks)| {
            let (joint, node) = skeleton.by_node[node];
            let (node, from) = (
                &skeleton.nodes[node],
                skeleton.pivot(skeleton.joints[joint].parent),
            );
            let to_parent = Affine3A::from_translation(-from) * node.parent_rest;
            let from_joint =
                node.rest.inverse() * Affine3A::from_translation(skeleton.pivots[joint]);
            let keys = (0..=steps).map(|step| {
                let time_s = start_s + length_s * step as f32 / steps.max(1) as f32;
                let local = tracks
                    .iter()
                    .fold(node.local, |local, track| track.applied(local, time_s));
                let mut key = Transform::from_matrix(
                    (to_parent * local.compute_affine() * from_joint).into(),
                );
                key.translation -= skeleton.joints[joint].at;
                key
            });
            (joint, keys.collect())
        });
        let name = animation
            .name
            .as_ref()
            .map_or(index.to_string(), |it| it.to_lowercase());
        clips.insert(name, Clip::sampled(joints, length_s));
    }
    Ok((!clips.is_empty()).then(|| Animation::of(clips)))
}

impl Track {
    /// There is none for a morph target's weight.
    fn read(
        file: &GltfFile,
        (index, animation): (usize, &gltf::json::Animation),
        channel: &Channel,
    ) -> Result<Option<Self>, ContentError> {
        let fault = |cause| file.fault(format!("animations[{index}] {cause}"));
        let sampler = animation
            .samplers
            .get(channel.sampler.value())
            .ok_or_else(|| fault("names a sampler that it lacks"))?;
        let (Checked::Valid(property), Checked::Valid(interpolation)) =
            (channel.target.path, sampler.interpolation)
        else {
            return Err(fault("has an unknown path or interpolation"));
        };
        if property == Property::MorphTargetWeights {
            return Ok(None);
        }
        let times_s = file
            .numbers::<1>(sampler.input, MOST_KEYS, "keys")?
            .into_flattened();
        let values = Vec::from_iter(
            file.numbers(sampler.output, MOST_KEYS, "keys")?
                .into_iter()
                .map(Vec4::from),
        );
        let each = if interpolation == Interpolation::CubicSpline {
            3
        } else {
            1
        };
        match !times_s.is_empty() && times_s.is_sorted() && values.len() == times_s.len() * each {
            true => Ok(Some(Self {
                property,
                interpolation,
                times_s,
                values,
            })),
            false => Err(fault(
                "needs a value for each of its times, and those in order",
            )),
        }
    }

    fn applied(&self, mut local: Transform, time_s: f32) -> Transform {
        let next = self.times_s.partition_point(|&it| it <= time_s);
        let (from, to) = (next.saturating_sub(1), next.min(self.times_s.len() - 1));
        let span_s = self.times_s[to] - self.times_s[from];
        let share = if span_s > 0.0 {
            (time_s - self.times_s[from]) / span_s
        } else {
            0.0
        };
        let unit = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        let value = match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => unit(self.values[from])
                .slerp(unit(self.values[to]), share)
                .into(),
            Interpolation::Linear => self.values[from].lerp(self.values[to], share),
            // Each key is its tangent in, its value and its tangent out.
            Interpolation::CubicSpline => {
                let (a, b) = (&self.values[from * 3..], &self.values[to * 3..]);
                CubicSegment::new_bezier([
                    a[1],
                    a[1] + a[2] * span_s / 3.0,
                    b[1] - b[0] * span_s / 3.0,
                    b[1],
                ])
                .position(share)
            }
        };
        match self.property {
            Property::Translation => local.translation = value.xyz(),
            Property::Rotation => local.rotation = unit(value),
            // A scale of nothing would lose the rotation.
            Property::Scale => local.scale = value.xyz().max(Vec3::splat(1e-4)),
            Property::MorphTargetWeights => {}
        }
        local
    }
}
