//! A model's nodes, and the joints that are made of them. A joint of Skerry's has no rotation or
//! scale at rest, so those are folded into the meshes, and clips become changes from the rest pose.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Affine3A;
use bevy::prelude::*;
use gltf::json::{Index, Node as GltfNode};

use super::file::GltfFile;
use crate::content::ContentError;
use crate::content::prefab::Joint;

const MOST_NODES: usize = 4096;
/// A vertex names its joints in a byte.
const MOST_JOINTS: usize = 255;
const LARGEST_M: f32 = 100_000.0;

/// A node of the scene.
pub(super) struct SceneNode {
    pub index: Index<GltfNode>,
    pub local: Transform,
    /// Where it and its parent are at rest, in the model.
    pub rest: Affine3A,
    pub parent_rest: Affine3A,
    /// The joint that it is, or else the one that it hangs from.
    pub owner: Option<usize>,
    pub is_collider: bool,
}

pub(super) struct Skeleton {
    /// Parents first.
    pub nodes: Vec<SceneNode>,
    pub joints: Vec<Joint>,
    /// Each joint's place in the model.
    pub pivots: Vec<Vec3>,
    /// The joint that each such node is, and that node's place in `nodes`.
    pub by_node: BTreeMap<usize, (usize, usize)>,
}

impl Skeleton {
    pub fn read(file: &GltfFile) -> Result<Self, ContentError> {
        let root = &file.root;
        file.within_limit(root.nodes.len(), MOST_NODES, "nodes")?;
        let bones = root.skins.iter().flat_map(|it| &it.joints);
        let animated = root
            .animations
            .iter()
            .flat_map(|it| &it.channels)
            .map(|it| &it.target.node);
        let moving: BTreeSet<usize> = bones.chain(animated).map(Index::value).collect();
        let scene = file.get(root.scene.unwrap_or(Index::new(0)), "scenes")?;
        let mut waiting = Vec::from_iter(
            scene
                .nodes
                .iter()
                .rev()
                .map(|&it| (it, Affine3A::IDENTITY, None, false)),
        );
        let mut skeleton = Self {
            nodes: Vec::new(),
            joints: Vec::new(),
            pivots: Vec::new(),
            by_node: default(),
        };
        let mut seen = BTreeSet::new();
        while let Some((index, parent_rest, mut owner, is_in_collider)) = waiting.pop() {
            let node = file.get(index, "nodes")?;
            let fault = |cause| file.fault(format!("nodes[{}] {cause}", index.value()));
            if !seen.insert(index.value()) {
                return Err(fault("is in the scene twice, or is its own ancestor"));
            }
            let (local, name) = (
                transform_of(node),
                node.name.as_deref().unwrap_or_default().to_lowercase(),
            );
            let rest = parent_rest * local.compute_affine();
            if !rest.to_cols_array().iter().all(|it| it.abs() <= LARGEST_M)
                || !rest.inverse().is_finite()
            {
                return Err(fault("has no size, or is beyond 100,000"));
            }
            if moving.contains(&index.value()) || name.ends_with("-joint") {
                skeleton
                    .by_node
                    .insert(index.value(), (skeleton.joints.len(), skeleton.nodes.len()));
                owner = Some(skeleton.add_joint(
                    name.trim_end_matches("-joint"),
                    owner,
                    rest.translation.into(),
                ));
                file.within_limit(
                    skeleton.joints.len(),
                    MOST_JOINTS,
                    "bones and animated nodes",
                )?;
            }
            let is_collider = is_in_collider || name.starts_with("ucx_");
            waiting.extend(
                node.children
                    .iter()
                    .flatten()
                    .rev()
                    .map(|&it| (it, rest, owner, is_collider)),
            );
            skeleton.nodes.push(SceneNode {
                index,
                local,
                rest,
                parent_rest,
                owner,
                is_collider,
            });
        }
        Ok(skeleton)
    }

    pub fn pivot(&self, joint: Option<usize>) -> Vec3 {
        joint.map_or(Vec3::ZERO, |it| self.pivots[it])
    }

    fn add_joint(&mut self, name: &str, parent: Option<usize>, pivot: Vec3) -> usize {
        let index = self.joints.len();
        let is_usable = !name.is_empty() && self.joints.iter().all(|it| it.name != name);
        self.joints.push(Joint {
            name: if is_usable {
                name.into()
            } else {
                format!("{name}#{index}")
            },
            parent,
            at: pivot - self.pivot(parent),
            model: default(),
            motion: None,
        });
        self.pivots.push(pivot);
        index
    }
}

fn transform_of(node: &GltfNode) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_matrix(Mat4::from_cols_array(&matrix)),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node
                .rotation
                .map_or(Quat::IDENTITY, |it| Quat::from_array(it.0).normalize()),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}
