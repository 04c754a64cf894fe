//! Turns the entities that are shown into a list of draws for each camera.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::math::bounding::BoundingSphere;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{BufferUsages, RawBufferVec};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bytemuck::{NoUninit, Pod, Zeroable};

use super::shape::{Detail, GpuShape};
use super::sight::Sight;
use super::{Coat, Finish, Lens, Probes, Shape, Shaped};
use crate::base::{Side, Sided};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Shown>()
        .init_resource::<LateHands>()
        .init_resource::<Lists>()
        .add_systems(ExtractSchedule, gather)
        .add_systems(Render, list.in_set(RenderSystems::PrepareResources));
}

/// This entity and its children move with that hand, if there is one.
#[derive(Component, Default, PartialEq)]
pub struct OnHand(pub Option<Side>);

/// A part of the player that only others see.
#[derive(Component, Clone)]
pub struct Outward;

/// In the render world: how each hand has moved since the frame was posed.
#[derive(Resource, Default)]
pub struct LateHands(pub Sided<Affine3A>);

#[derive(Resource, Default)]
struct Shown(Vec<Item>);

struct Item {
    shape: AssetId<Shape>,
    finish: Finish,
    picture: AssetId<Image>,
    pose: Affine3A,
    tag: u32,
    hand: Option<Side>,
    is_outward: bool,
}

/// `Instance` in `shaders/scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    columns: [f32; 12],
    tag: u32,
}

/// The order of drawing. Where there is a nearness, the furthest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    World,
    Overlay(u32),
    Hands,
    Blended(u32),
}

/// What the instances of one draw have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Batch {
    pub finish: Finish,
    /// A left glove is a right glove mirrored, which turns its faces inside out.
    pub is_mirrored: bool,
    pub picture: AssetId<Image>,
    pub shape: AssetId<Shape>,
    detail: Detail,
}

pub(super) struct Draw {
    pub batch: Batch,
    /// Among the shape's own indices, or for scenery among those that were picked.
    pub indices: Range<u32>,
    pub instances: Range<u32>,
}

#[derive(Resource)]
pub(super) struct Lists {
    /// By camera.
    pub draws: EntityHashMap<Vec<Draw>>,
    /// The first is all zeros, and draws nothing.
    pub instances: RawBufferVec<Instance>,
    pub picked: RawBufferVec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            draws: default(),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            picked: RawBufferVec::new(BufferUsages::INDEX),
        }
    }
}

fn gather(
    shaped: Extract<
        Query<(
            Entity,
            &InheritedVisibility,
            &Shaped,
            &Coat,
            &GlobalTransform,
            &MeshTag,
            Has<Outward>,
        )>,
    >,
    riders: Extract<Query<(Entity, &OnHand)>>,
    families: Extract<Query<&Children>>,
    probes: Extract<Res<Probes>>,
    mut hands: Local<EntityHashMap<Side>>,
    mut shown: ResMut<Shown>,
) {
    hands.clear();
    for (root, side) in riders.iter().filter_map(|(root, it)| Some((root, it.0?))) {
        let family = families.iter_descendants(root).chain([root]);
        hands.extend(family.map(|entity| (entity, side)));
    }
    let visible = shaped.iter().filter(|it| it.1.get());
    shown.0.clear();
    (shown.0).extend(
        visible.map(|(entity, _, shaped, coat, pose, tag, is_outward)| Item {
            shape: shaped.0.id(),
            finish: coat.finish,
            picture: coat.picture.as_ref().unwrap_or(&probes.light).id(),
            pose: pose.affine(),
            tag: tag.0,
            hand: hands.get(&entity).copied(),
            is_outward,
        }),
    );
}

fn list(
    cameras: Query<(Entity, &ExtractedView, &Lens)>,
    (mut shown, late): (ResMut<Shown>, Res<LateHands>),
    shapes: Res<RenderAssets<GpuShape>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut lists: ResMut<Lists>,
    mut has_counted: Local<bool>,
) {
    for item in &mut shown.0 {
        item.pose = item.hand.map_or(item.pose, |side| late.0[side] * item.pose);
    }
    lists.draws.clear();
    lists.picked.clear();
    lists.instances.clear();
    lists.instances.push(Instance::zeroed());
    for (camera, view, lens) in &cameras {
        let height_px = lens.drawn_size(view.viewport.zw()).y;
        let sight = Sight::new(
            view.clip_from_view,
            view.world_from_view.to_matrix(),
            height_px,
        );
        let mask = lens.mask.as_ref().map(|mask| Item {
            shape: mask.id(),
            finish: Finish::Mask,
            picture: default(),
            pose: default(),
            tag: 0,
            hand: None,
            is_outward: false,
        });
        let items = shown
            .0
            .iter()
            .filter(|it| lens.shows_player || !it.is_outward);
        let draws = lists.add(items.chain(&mask), &sight, &shapes);
        if lens.wants_census && !std::mem::replace(&mut *has_counted, true) {
            let triangles = draws
                .iter()
                .map(|it| it.indices.len() / 3 * it.instances.len());
            info!(
                "pictured {} draws and {} triangles",
                draws.len(),
                triangles.sum::<usize>()
            );
        }
        lists.draws.insert(camera, draws);
    }
    upload(&mut lists.instances, &device, &queue);
    upload(&mut lists.picked, &device, &queue);
}

impl Lists {
    fn add<'a>(
        &mut self,
        items: impl Iterator<Item = &'a Item>,
        sight: &Sight,
        shapes: &RenderAssets<GpuShape>,
    ) -> Vec<Draw> {
        let seen = items.filter_map(|item| {
            let shape = shapes.get(item.shape)?;
            let batch = item.batch(shape, sight)?;
            let nearness = !item.pose.translation.distance(sight.eye).to_bits();
            let turn = match batch.finish {
                Finish::Overlay => Turn::Overlay(nearness),
                finish if finish.is_blended() => Turn::Blended(nearness),
                _ if item.hand.is_some() => Turn::Hands,
                _ => Turn::World,
            };
            Some((turn, batch, item, &*shape.geometry))
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_by_key(|&(turn, batch, ..)| (turn, batch));

        let mut draws = Vec::new();
        for alike in seen.chunk_by(|a, b| a.1 == b.1) {
            let (_, batch, _, geometry) = alike[0];
            let (first_instance, first_index) = (self.instances.len(), self.picked.len());
            self.instances
                .extend(alike.iter().map(|(_, _, item, _)| Instance {
                    columns: item.pose.to_cols_array(),
                    tag: item.tag,
                }));
            let indices = if batch.finish == Finish::Scenery {
                sight.pick(geometry, |it| {
                    self.picked.values_mut().extend_from_slice(it)
                });
                first_index as u32..self.picked.len() as u32
            } else {
                geometry.indices(batch.detail)
            };
            draws.extend((!indices.is_empty()).then_some(Draw {
                batch,
                indices,
                instances: first_instance as u32..self.instances.len() as u32,
            }));
        }
        draws
    }
}

impl Item {
    /// `None` if it cannot be seen.
    fn batch(&self, shape: &GpuShape, sight: &Sight) -> Option<Batch> {
        let (finish, axes, own) = (self.finish, self.pose.matrix3, shape.geometry.bounds);
        let scale = (axes.x_axis.length().max(axes.y_axis.length())).max(axes.z_axis.length());
        // The shaders bring these towards the eye, which makes them loom larger.
        let looming = if matches!(finish, Finish::Halo | Finish::Sprite) {
            1.5
        } else {
            1.0
        };
        let bounds = BoundingSphere::new(
            self.pose.transform_point3a(own.center),
            own.radius() * scale * looming,
        );
        (finish.is_boundless() || sight.holds(bounds)).then_some(())?;
        Some(Batch {
            finish,
            is_mirrored: finish.is_solid() && axes.determinant() < 0.0,
            picture: self.picture,
            shape: self.shape,
            detail: match finish.is_solid() {
                true => sight.detail(bounds, shape.geometry.chamfer_m * scale)?,
                false => Detail::Plain,
            },
        })
    }
}

/// With room to spare, so that the buffer is seldom made again.
fn upload<T: NoUninit>(values: &mut RawBufferVec<T>, device: &RenderDevice, queue: &RenderQueue) {
    values.reserve(values.len().next_power_of_two(), device);
    values.write_buffer(device, queue);
}
