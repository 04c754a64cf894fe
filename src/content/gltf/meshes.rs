//! A model's meshes, as surfaces in the rest pose.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Material, Node as GltfNode};
use image::RgbaImage;

use super::file::GltfFile;
use super::skeleton::{SceneNode, Skeleton};
use crate::content::ContentError;
use crate::content::surface::{Surface, SurfaceVertex};

/// In the whole model, with each mesh counted for every node that uses it.
const MOST_TRIANGLES: usize = 200_000;
const MOST_VERTICES: usize = 400_000;
const MOST_PRIMITIVES: usize = 4096;
const MOST_TEXTURES: usize = 16;
/// Two of the largest textures.
const MOST_TEXELS: usize = 32 << 20;

/// Reads meshes, and keeps count against the limits.
#[derive(Default)]
pub(super) struct MeshReader {
    textures: BTreeMap<usize, Arc<RgbaImage>>,
    primitives: usize,
    triangles: usize,
    vertices: usize,
}

impl MeshReader {
    /// A node's surfaces, in the model's own space, each with whether its back can be seen.
    pub fn read(
        &mut self,
        file: &mut GltfFile,
        node: &SceneNode,
        skeleton: &Skeleton,
    ) -> Result<Vec<(Surface, bool)>, ContentError> {
        let entry = file.get(node.index, "nodes")?.clone();
        let Some(mesh) = entry.mesh else {
            return Ok(Vec::new());
        };
        let (bones, mut surfaces) = (bones_of(file, &entry, skeleton)?, Vec::new());
        for primitive in &file.get(mesh, "meshes")?.primitives.clone() {
            let material = primitive
                .material
                .map(|it| file.get(it, "materials").cloned())
                .transpose()?
                .unwrap_or_default();
            let mut surface = geometry(file, (mesh.value(), primitive), &material)?;
            (self.primitives, self.triangles, self.vertices) = (
                self.primitives + 1,
                self.triangles + surface.triangles.len(),
                self.vertices + surface.vertices.len(),
            );
            file.within_limit(self.primitives, MOST_PRIMITIVES, "or more primitives")?;
            file.within_limit(self.triangles, MOST_TRIANGLES, "or more triangles")?;
            file.within_limit(self.vertices, MOST_VERTICES, "or more vertices")?;
            place(&mut surface, node.rest, &bones)
                .map_err(|cause| file.fault(format!("meshes[{}] {cause}", mesh.value())))?;
            self.paint(&mut surface, &material, file)?;
            surfaces.extend(
                (!surface.triangles.is_empty()).then_some((surface, material.double_sided)),
            );
        }
        Ok(surfaces)
    }

    fn paint(
        &mut self,
        surface: &mut Surface,
        material: &Material,
        file: &mut GltfFile,
    ) -> Result<(), ContentError> {
        let pbr = &material.pbr_metallic_roughness;
        let strength = material
            .extensions
            .as_ref()
            .and_then(|it| it.emissive_strength.as_ref())
            .map_or(1.0, |it| it.emissive_strength.0);
        // Without its texture, an emission would light the whole surface.
        let emitted = Vec3::from(material.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE)
            * f32::from(material.emissive_texture.is_none());
        surface.glow = (emitted.max_element() * strength).clamp(0.0, 100.0);
        surface.sheen = (1.0 - pbr.roughness_factor.0).clamp(0.0, 1.0);
        surface.metallic = pbr.metallic_factor.0.clamp(0.0, 1.0);
        let colour = if surface.glow > 0.0 {
            emitted / emitted.max_element()
        } else {
            Vec3::from_slice(&pbr.base_color_factor.0)
        };
        for vertex in &mut surface.vertices {
            vertex.colour = (vertex.colour * colour).clamp(Vec3::ZERO, Vec3::ONE);
        }
        let Some(info) = &pbr.base_color_texture else {
            return Ok(());
        };
        let source = file.get(info.index, "textures")?.source;
        if let Entry::Vacant(slot) = self.textures.entry(source.value()) {
            slot.insert(file.image(source)?);
            file.within_limit(self.textures.len(), MOST_TEXTURES, "or more textures")?;
            file.within_limit(
                self.textures.values().map(|it| it.len() / 4).sum(),
                MOST_TEXELS,
                "or more pixels in its textures",
            )?;
        }
        surface.texture = self.textures.get(&source.value()).cloned();
        Ok(())
    }
}

/// For each bone of a node's skin: its joint, and what takes a bound vertex to the rest pose.
fn bones_of(
    file: &GltfFile,
    node: &GltfNode,
    skeleton: &Skeleton,
) -> Result<Vec<(u8, Affine3A)>, ContentError> {
    let Some(index) = node.skin else {
        return Ok(Vec::new());
    };
    let skin = file.get(index, "skins")?;
    let binds = skin
        .inverse_bind_matrices
        .map(|it| file.numbers::<16>(it, MOST_PRIMITIVES, "bones"))
        .transpose()?
        .unwrap_or_default();
    let bones = skin.joints.iter().enumerate().map(|(bone, node)| {
        let &(joint, node) = skeleton.by_node.get(&node.value())?;
        let bind = binds.get(bone).map_or(Affine3A::IDENTITY, |it| {
            Affine3A::from_mat4(Mat4::from_cols_array(it))
        });
        Some((joint as u8, skeleton.nodes[node].rest * bind))
    });
    bones.collect::<Option<_>>().ok_or_else(|| {
        file.fault(format!(
            "skins[{}] has a bone that is not in the scene",
            index.value()
        ))
    })
}

fn geometry(
    file: &GltfFile,
    (mesh, primitive): (usize, &Primitive),
    material: &Material,
) -> Result<Surface, ContentError> {
    let fault = |cause| file.fault(format!("meshes[{mesh}] {cause}"));
    let attribute = |name| {
        let accessor = primitive.attributes.get(&Checked::Valid(name));
        accessor
            .map(|&it| file.numbers::<4>(it, MOST_VERTICES, "vertices"))
            .transpose()
    };
    let positions = attribute(Semantic::Positions)?.ok_or_else(|| fault("has no POSITION"))?;
    let info = material.pbr_metallic_roughness.base_color_texture.as_ref();
    let mapping = info.and_then(|it| it.extensions.as_ref()?.texture_transform.as_ref());
    let set = mapping
        .and_then(|it| it.tex_coord)
        .or(info.map(|it| it.tex_coord))
        .unwrap_or(0);
    let mapping = mapping.map_or(Affine2::IDENTITY, |it| {
        Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into())
    });
    let names = [
        Semantic::Normals,
        Semantic::TexCoords(set),
        Semantic::Colors(0),
        Semantic::Joints(0),
        Semantic::Weights(0),
    ];
    let others = ContentError::gather(names.map(attribute))?;
    if others
        .iter()
        .flatten()
        .any(|it| it.len() != positions.len())
    {
        return Err(fault("has attributes of different lengths"));
    }
    let vertices = positions.iter().enumerate().map(|(index, position)| {
        let [normal, uv, colour, joints, weights] =
            std::array::from_fn(|it| others[it].as_ref().map(|all| Vec4::from(all[index])));
        SurfaceVertex {
            position: Vec3::from_slice(position),
            normal: normal.unwrap_or_default().xyz(),
            uv: mapping.transform_point2(uv.unwrap_or_default().xy()),
            colour: colour.map_or(Vec3::ONE, Vec4::truncate),
            joints: joints.unwrap_or_default().to_array().map(|it| it as u8),
            weights: weights.unwrap_or_default().max(Vec4::ZERO),
        }
    });
    let order: Vec<u32> = match primitive.indices {
        Some(indices) => file
            .numbers::<1>(indices, MOST_TRIANGLES * 3, "corners of triangles")?
            .iter()
            .map(|&[it]| it as u32)
            .collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if order.iter().any(|&it| it as usize >= positions.len()) {
        return Err(fault("has an index past its last vertex"));
    }
    let triangles = match primitive.mode {
        Checked::Valid(Mode::Triangles) => order.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => order
            .windows(3)
            .zip([1, 2].into_iter().cycle())
            .map(|(it, next)| [it[0], it[next], it[3 - next]])
            .collect(),
        Checked::Valid(Mode::TriangleFan) => order
            .windows(2)
            .skip(1)
            .map(|it| [order[0], it[0], it[1]])
            .collect(),
        // Points and lines have no area to draw.
        _ => Vec::new(),
    };
    let surface = Surface {
        vertices: vertices.collect(),
        triangles,
        ..default()
    };
    Ok(if others[0].is_some() {
        surface
    } else {
        faceted(&surface)
    })
}

/// The specification has a mesh with no normals shaded flat.
fn faceted(surface: &Surface) -> Surface {
    let vertices = surface.triangles.iter().flat_map(|&triangle| {
        let [a, b, c] = surface.corners(triangle);
        triangle.map(|index| SurfaceVertex {
            normal: (b - a).cross(c - a),
            ..surface.vertices[index as usize]
        })
    });
    Surface {
        vertices: vertices.collect(),
        triangles: (0..surface.triangles.len() as u32)
            .map(|it| [0, 1, 2].map(|corner| it * 3 + corner))
            .collect(),
        ..default()
    }
}

/// A skinned mesh goes where its bones are, and not where its node is.
fn place(
    surface: &mut Surface,
    rest: Affine3A,
    bones: &[(u8, Affine3A)],
) -> Result<(), &'static str> {
    let mut is_mirrored = false;
    for vertex in &mut surface.vertices {
        let total = vertex.weights.element_sum() * f32::from(!bones.is_empty());
        let mut matrix = if total > 0.0 { Mat4::ZERO } else { rest.into() };
        vertex.weights = if total > 0.0 {
            vertex.weights / total
        } else {
            Vec4::ZERO
        };
        for (joint, weight) in vertex.joints.iter_mut().zip(vertex.weights.to_array()) {
            let bone = if weight > 0.0 {
                *bones
                    .get(usize::from(*joint))
                    .ok_or("names a bone that its skin lacks")?
            } else {
                default()
            };
            (*joint, matrix) = (bone.0, matrix + Mat4::from(bone.1) * weight);
        }
        let turn = Mat3::from_mat4(matrix);
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = (turn.inverse().transpose() * vertex.normal).normalize_or(Vec3::Y);
        is_mirrored = turn.determinant() < 0.0;
        if !vertex.position.abs().cmple(Vec3::splat(100_000.0)).all() {
            return Err("reaches beyond 100,000 m");
        }
    }
    if is_mirrored {
        surface.triangles.iter_mut().for_each(|it| it.swap(1, 2));
    }
    Ok(())
}
