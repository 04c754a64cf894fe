//! Prefabs from glTF 2.0 files. `docs/models.md` says what is read of them.
//!
//! Start with [`read`].

mod clips;
mod colliders;
mod file;
mod meshes;
mod skeleton;

use std::borrow::Cow;

use bevy::prelude::*;
use gltf::json::extensions::scene::khr_lights_punctual::Type as LightType;
use gltf::json::validation::Checked;

use super::look::{Colour, Paint};
use super::model::{Lamp, Model};
use super::piece::{Piece, Showing};
use super::prefab::Prefab;
use super::surface::{Surface, SurfaceVertex};
use super::{ContentError, Files};
use crate::base::math::{Convex, Pose, digest};
use file::GltfFile;
use meshes::MeshReader;
use skeleton::{SceneNode, Skeleton};

const MOST_COLLIDERS: usize = 4096;
/// A light of so many candela has a `power` of 1. Blender's default of 10 W is then about 2.
const CANDELA: f32 = 270.0;
const USUAL_REACH_M: f32 = 6.0;

/// The path and the bytes of each file that a model was made from.
pub(super) type ModelFiles = Vec<(String, Cow<'static, [u8]>)>;

pub(super) fn read(path: &str, files: &Files) -> Result<(Prefab, ModelFiles), ContentError> {
    let mut file = GltfFile::open(path, files)?;
    let skeleton = Skeleton::read(&file)?;
    let has_own_colliders = skeleton.nodes.iter().any(|it| it.is_collider);
    // The prefab's own, and then each joint's.
    let mut models = vec![Model::default(); skeleton.joints.len() + 1];
    let (mut reader, mut colliders) = (MeshReader::default(), 0);
    for node in &skeleton.nodes {
        let (surfaces, are_two_sided): (Vec<_>, Vec<_>) =
            reader.read(&mut file, node, &skeleton)?.into_iter().unzip();
        let owner = node
            .owner
            .filter(|_| !surfaces.iter().any(Surface::is_skinned));
        let (model, pose) = (
            &mut models[owner.map_or(0, |it| it + 1)],
            Pose::new(-skeleton.pivot(owner), Quat::IDENTITY),
        );
        let mut add = |form: Convex, paint: Paint| {
            colliders += 1;
            model.pieces.push(Piece {
                pose,
                showing: Showing::ShadowOnly,
                is_sharp: true,
                ..Piece::new(form.into(), paint, file.origin.clone())
            });
            file.within_limit(colliders, MOST_COLLIDERS, "or more colliders")
                .map_err(|it| {
                    it.advised(|_| {
                        Some(
                            "give it simple ones of its own, in nodes whose names begin with UCX_"
                                .into(),
                        )
                    })
                })
        };
        if node.is_collider {
            let corners = surfaces
                .iter()
                .flat_map(|it| &it.vertices)
                .map(|it| it.position);
            colliders::hull(corners)
                .into_iter()
                .try_for_each(|hull| add(hull, paint_of(&surfaces[0])))?;
            continue;
        }
        let paints = Vec::from_iter(surfaces.iter().map(paint_of));
        for island in colliders::islands(if has_own_colliders { &[] } else { &surfaces }) {
            island
                .solids()
                .try_for_each(|solid| add(solid, paints[island.surface]))?;
        }
        let is_open = are_two_sided.contains(&true) && !colliders::is_closed(surfaces.iter());
        for (surface, is_two_sided) in surfaces.into_iter().zip(are_two_sided) {
            model.surfaces.push((
                pose,
                if is_two_sided && is_open {
                    with_back(surface)
                } else {
                    surface
                }
                .into(),
            ));
        }
        models[0].lamps.extend(lamp_of(&file, node)?);
    }
    let hashes = Vec::from_iter(
        file.read
            .iter()
            .map(|(_, bytes)| xxhash_rust::xxh3::xxh3_64(bytes)),
    );
    let mut whole = Model {
        digest: digest(&hashes),
        ..default()
    };
    for (index, model) in models.iter().enumerate() {
        whole.place(
            model,
            Pose::new(skeleton.pivot(index.checked_sub(1)), Quat::IDENTITY),
            true,
            &file.origin,
        )?;
    }
    // Its colliders throw back the light that its surfaces would.
    if let Some((_, first)) = whole.surfaces.first().filter(|_| has_own_colliders) {
        let paint = Paint {
            glow: 0.0,
            ..paint_of(first)
        };
        whole.pieces.iter_mut().for_each(|it| it.paint = paint);
    }
    if whole.surfaces.is_empty() && whole.pieces.is_empty() && whole.lamps.is_empty() {
        return Err(file.fault("its scene has no triangles"));
    }
    let animation = clips::read(&file, &skeleton)?;
    let (mut models, mut joints) = (models.into_iter(), skeleton.joints);
    let model = Model {
        digest: whole.digest,
        ..models.next().unwrap_or_default()
    };
    joints
        .iter_mut()
        .zip(models)
        .for_each(|(joint, model)| joint.model = model);
    Ok((
        Prefab {
            model,
            joints,
            animation,
            whole: Some(whole),
        },
        file.read,
    ))
}

/// Its mean colour, going by some of its vertices.
fn paint_of(surface: &Surface) -> Paint {
    let colours = surface
        .vertices
        .iter()
        .step_by(surface.vertices.len() / 64 + 1)
        .map(|vertex| {
            let texel = surface.texture.as_ref().map_or([255; 4], |texture| {
                let size = UVec2::from(texture.dimensions());
                let at = (vertex.uv.fract_gl() * size.as_vec2())
                    .as_uvec2()
                    .min(size - 1);
                texture.get_pixel(at.x, at.y).0
            });
            vertex.colour * LinearRgba::from(Srgba::from_u8_array(texel)).to_vec3()
        });
    let count = colours.len().max(1) as f32;
    Paint {
        colour: Colour(colours.sum::<Vec3>() / count),
        glow: surface.glow,
        sheen: surface.sheen,
        ..default()
    }
}

fn with_back(mut surface: Surface) -> Surface {
    let first = surface.vertices.len() as u32;
    let backs = Vec::from_iter(surface.vertices.iter().map(|&it| SurfaceVertex {
        normal: -it.normal,
        ..it
    }));
    let turned = Vec::from_iter(
        surface
            .triangles
            .iter()
            .map(|&[a, b, c]| [a + first, c + first, b + first]),
    );
    surface.vertices.extend(backs);
    surface.triangles.extend(turned);
    surface
}

/// A spot light is taken as a point. The sky is the only sun.
fn lamp_of(file: &GltfFile, node: &SceneNode) -> Result<Option<Lamp>, ContentError> {
    let Some(named) = file
        .get(node.index, "nodes")?
        .extensions
        .as_ref()
        .and_then(|it| it.khr_lights_punctual.as_ref())
    else {
        return Ok(None);
    };
    let all = file
        .root
        .extensions
        .as_ref()
        .and_then(|it| it.khr_lights_punctual.as_ref());
    let light = all.and_then(|it| it.lights.get(named.light.value()));
    let light = light.ok_or_else(|| {
        file.fault(format!(
            "nodes[{}] names a light that is not there",
            node.index.value()
        ))
    })?;
    Ok(
        (light.type_ != Checked::Valid(LightType::Directional)).then(|| Lamp {
            at: node.rest.translation.into(),
            colour: Colour(Vec3::from(light.color).clamp(Vec3::ZERO, Vec3::ONE)),
            power: (light.intensity / CANDELA).clamp(0.0, 100.0),
            reach_m: light.range.unwrap_or(USUAL_REACH_M).clamp(0.1, 1000.0),
            halo_m: 0.0,
        }),
    )
}
