//! Culls and sorts what is shown into a list of draws for each view.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::math::bounding::BoundingSphere;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{BufferUsages, RawBufferVec};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};
use bytemuck::{NoUninit, Pod, Zeroable};

use super::bindings::{MOST_CAMERAS, VIEW_BYTES, ViewUniform};
use super::foveation::{Regions, cropped};
use super::frustum::Frustum;
use super::mesh::{GpuMesh, Lod};
use super::occlusion::Occluder;
use super::scene::SceneUniform;
use super::shown::{DrawItem, Shown};
use super::spotlight::{SpotlightUniform, map_side};
use super::{CameraSettings, LateHands, LodMesh, ShaderKind};
use crate::base::Side;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<DrawLists>()
        .add_systems(Render, list.in_set(RenderSystems::PrepareResources));
}

/// `Instance` in `shaders/scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    columns: [f32; 12],
    tag: u32,
    first_joint: u32,
    reflection: [u8; 4],
}

/// The order of drawing. Where there is a nearness, the furthest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DrawOrder {
    /// The mask, and the hands if no overlay is to go under them. They spare the most pixels.
    First,
    World,
    /// They lie on the sea and only add to it, so they need no sorting.
    Glints,
    Overlay(u32),
    Hands,
    Blended(u32),
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DrawBatch {
    pub shader_kind: ShaderKind,
    /// A left glove is a right glove mirrored, which turns its faces inside out.
    pub is_mirrored: bool,
    pub texture: AssetId<Image>,
    pub mesh: AssetId<LodMesh>,
    lod: Lod,
}

pub(super) struct Draw {
    pub batch: DrawBatch,
    /// Among the mesh's own indices, or for scenery among those that were picked.
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    /// For a glTF surface, its texture.
    pub surface: Option<AssetId<Image>>,
}

/// What is drawn from one view.
pub(super) struct DrawList {
    /// Where its [`ViewUniform`] is.
    pub offset: u32,
    pub draws: Vec<Draw>,
}

#[derive(Resource)]
pub(super) struct DrawLists {
    /// The list for each camera's whole view, and then any for its fovea.
    pub cameras: EntityHashMap<Vec<DrawList>>,
    /// What casts the spotlight's shadows, and the side of their map.
    pub casters: Option<(DrawList, u32)>,
    /// It goes up by one with each set of lists.
    pub frame: u64,
    pub views: Vec<ViewUniform>,
    /// The first is all zeros, and draws nothing.
    pub instances: RawBufferVec<Instance>,
    pub picked: RawBufferVec<u32>,
}

impl Default for DrawLists {
    fn default() -> Self {
        Self {
            cameras: default(),
            casters: None,
            frame: 0,
            views: default(),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            picked: RawBufferVec::new(BufferUsages::INDEX),
        }
    }
}

fn list(
    cameras: Query<(Entity, &ExtractedView, &CameraSettings, &Regions)>,
    (mut shown, late, mut scene): (ResMut<Shown>, Res<LateHands>, ResMut<SceneUniform>),
    meshes: Res<RenderAssets<GpuMesh>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut lists: ResMut<DrawLists>,
    mut has_counted: Local<bool>,
) {
    for item in &mut shown.items {
        item.pose = item.hand.map_or(item.pose, |side| late.0[side] * item.pose);
    }
    let (fixed, moving) = occluders(&shown.items, &meshes);
    let occluders = || fixed.iter().copied().flatten().chain(&moving);
    lists.clear();
    let side = map_side(
        cameras
            .iter()
            .map(|(_, view, ..)| view.viewport.w)
            .max()
            .unwrap_or(0),
    );
    scene.spotlight = default();
    lists.casters = shown.spotlight.map(|(light, pose, hand)| {
        let pose = hand.map_or(pose, |side| late.0[side] * pose);
        scene.spotlight = SpotlightUniform::of(light, pose, side);
        let frustum = Frustum::new(light.projection(), pose.into(), side)
            .ending_at(light.0.reach_m)
            .behind(occluders());
        let casters = shown.items.iter().filter(|it| it.casts_shadow(hand));
        let view = ViewUniform::new(light.projection(), pose.into());
        (lists.add(view, casters, &frustum, &meshes), side)
    });
    for (camera, view, settings, &regions) in cameras.iter().take(MOST_CAMERAS) {
        let (projection, pose) = (view.clip_from_view, view.world_from_view.to_matrix());
        let mask = settings
            .mask
            .as_ref()
            .map(|it| DrawItem::mask(it.id(), default()));
        let items = || {
            let items = shown.items.iter();
            items
                .filter(|it| settings.shows_player || !it.is_third_person_only)
                .chain(&mask)
        };
        let uniform =
            |projection| ViewUniform::new(projection, pose).drawn_as(regions, settings, &scene);
        let hole = regions.hole().map(|it| cropped(projection, it));
        let frustum = Frustum::new(projection, pose, regions.size.y)
            .behind(occluders())
            .round(hole.map(|it| it * pose.inverse()));
        let plug = hole.map(DrawItem::mask_over);
        let mut own = vec![lists.add(uniform(projection), items().chain(&plug), &frustum, &meshes)];
        own.extend(regions.fovea.map(|fovea| {
            let projection = cropped(projection, fovea);
            let frustum = Frustum::new(projection, pose, regions.size.y).within(&frustum);
            lists.add(uniform(projection), items(), &frustum, &meshes)
        }));
        if settings.wants_draw_stats && !std::mem::replace(&mut *has_counted, true) {
            let draws = || own.iter().flat_map(|it| &it.draws);
            let triangles = draws().map(|it| it.indices.len() / 3 * it.instances.len());
            info!(
                "pictured {} draws and {} triangles",
                draws().count(),
                triangles.sum::<usize>()
            );
        }
        lists.cameras.insert(camera, own);
    }
    upload(&mut lists.instances, &device, &queue);
    upload(&mut lists.picked, &device, &queue);
}

/// Those of the scenery, which lies where it was built, and those of doors and the like.
fn occluders<'a>(
    items: &[DrawItem],
    meshes: &'a RenderAssets<GpuMesh>,
) -> (Vec<&'a [Occluder]>, Vec<Occluder>) {
    let (mut fixed, mut moving) = (Vec::new(), Vec::new());
    for item in items.iter().filter(|it| !it.is_third_person_only) {
        let own = meshes
            .get(item.mesh)
            .map_or(&[][..], |it| &it.geometry.occluders);
        match item.shader_kind {
            ShaderKind::Scenery => fixed.push(own),
            ShaderKind::Figure => moving.extend(own.iter().filter_map(|it| it.placed(item.pose))),
            _ => {}
        }
    }
    (fixed, moving)
}

impl DrawLists {
    fn clear(&mut self) {
        self.frame += 1;
        self.cameras.clear();
        self.views.clear();
        self.picked.clear();
        self.instances.clear();
        self.instances.push(Instance::zeroed());
    }

    fn add<'a>(
        &mut self,
        view: ViewUniform,
        items: impl Iterator<Item = &'a DrawItem>,
        frustum: &Frustum,
        meshes: &RenderAssets<GpuMesh>,
    ) -> DrawList {
        let seen = items.filter_map(|item| {
            let mesh = meshes.get(item.mesh)?;
            let batch = item.batch(mesh, frustum)?;
            let nearness = !item.pose.translation.distance(frustum.eye).to_bits();
            let order = match batch.shader_kind {
                ShaderKind::Mask => DrawOrder::First,
                ShaderKind::Glint => DrawOrder::Glints,
                ShaderKind::Overlay => DrawOrder::Overlay(nearness),
                shader_kind if shader_kind.is_blended() => DrawOrder::Blended(nearness),
                _ if item.hand.is_some() => DrawOrder::Hands,
                _ => DrawOrder::World,
            };
            Some((order, batch, item, &*mesh.geometry))
        });
        let mut seen: Vec<_> = seen.collect();
        if !seen.iter().any(|it| matches!(it.0, DrawOrder::Overlay(_))) {
            let hands = seen.iter_mut().filter(|it| it.0 == DrawOrder::Hands);
            hands.for_each(|it| it.0 = DrawOrder::First);
        }
        seen.sort_by_key(|&(order, batch, ..)| (order, batch));

        let mut draws = Vec::new();
        for alike in seen.chunk_by(|(_, a, ..), (_, b, ..)| a == b) {
            let (_, batch, _, geometry) = alike[0];
            let (first_instance, first_index) = (self.instances.len(), self.picked.len());
            self.instances
                .extend(alike.iter().map(|(_, _, item, _)| Instance {
                    columns: item.pose.to_cols_array(),
                    tag: item.tag,
                    first_joint: item.first_joint,
                    reflection: item.reflection,
                }));
            let indices = if batch.shader_kind == ShaderKind::Scenery {
                frustum.pick(geometry, |it| {
                    self.picked.values_mut().extend_from_slice(it)
                });
                first_index as u32..self.picked.len() as u32
            } else {
                geometry.indices(batch.lod)
            };
            let surfaces = geometry
                .sections()
                .map(|(indices, texture)| (indices, Some(texture)));
            let parts = [(indices, None)]
                .into_iter()
                .chain(surfaces)
                .filter(|(indices, _)| !indices.is_empty());
            draws.extend(parts.map(|(indices, surface)| Draw {
                batch,
                indices,
                instances: first_instance as u32..self.instances.len() as u32,
                surface: surface.filter(|_| batch.shader_kind == ShaderKind::Figure),
            }));
        }
        let offset = (self.views.len() * VIEW_BYTES) as u32;
        self.views.push(view);
        DrawList { offset, draws }
    }
}

impl DrawItem {
    fn mask(mesh: AssetId<LodMesh>, pose: Affine3A) -> Self {
        Self {
            mesh,
            shader_kind: ShaderKind::Mask,
            pose,
            ..default()
        }
    }

    /// A hand does only while the light is in the other. From the belt, its shadow would be huge and never still.
    fn casts_shadow(&self, light: Option<Side>) -> bool {
        matches!(self.shader_kind, ShaderKind::Figure | ShaderKind::Scenery)
            && !self.is_third_person_only
            && self.hand.is_none_or(|own| light == Some(own.other()))
    }

    /// It hides all that this projection sees.
    fn mask_over(clip_from_view: Mat4) -> Self {
        let [least, most] = [-1.0, 1.0].map(|side| {
            let corner = clip_from_view
                .inverse()
                .project_point3(Vec3::new(side, side, 1.0));
            corner / -corner.z
        });
        let size = (most - least).with_z(1.0);
        let pose =
            Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, least.midpoint(most));
        Self::mask(LodMesh::SQUARE.id(), pose)
    }

    /// `None` if it cannot be seen.
    fn batch(&self, mesh: &GpuMesh, frustum: &Frustum) -> Option<DrawBatch> {
        let (shader_kind, axes, own) = (self.shader_kind, self.pose.matrix3, mesh.geometry.bounds);
        let scale = (axes.x_axis.length().max(axes.y_axis.length())).max(axes.z_axis.length());
        // The shaders bring these towards the eye, which makes them loom larger.
        let looming = if matches!(
            shader_kind,
            ShaderKind::Halo | ShaderKind::Sprite | ShaderKind::Warning
        ) {
            1.5
        } else {
            1.0
        };
        let bounds = BoundingSphere::new(
            self.pose.transform_point3a(own.center),
            own.radius() * scale * looming,
        );
        let is_seen = match shader_kind {
            _ if shader_kind.is_boundless() => true,
            ShaderKind::Overlay | ShaderKind::Phantom => frustum.holds(bounds),
            _ => frustum.shows(bounds),
        };
        is_seen.then_some(())?;
        Some(DrawBatch {
            shader_kind,
            is_mirrored: shader_kind.is_solid() && axes.determinant() < 0.0,
            texture: self.texture,
            mesh: self.mesh,
            lod: match shader_kind.is_solid() {
                true => frustum.lod(bounds, mesh.geometry.chamfer_m * scale)?,
                false => Lod::Plain,
            },
        })
    }
}

/// With room to spare, so that the buffer is seldom made again.
fn upload<T: NoUninit>(values: &mut RawBufferVec<T>, device: &RenderDevice, queue: &RenderQueue) {
    values.reserve(values.len().next_power_of_two(), device);
    values.write_buffer(device, queue);
}
