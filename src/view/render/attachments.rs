//! The textures that a camera draws the world to. They are as large as it is drawn, and no larger.

use std::sync::Arc;

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::{ViewTarget, prepare_view_targets};
use bevy::render::{Render, RenderApp, RenderSystems};

use super::bindings::Bindings;
use super::foveation::Regions;
use super::pipelines::Pipelines;
use super::textures::plain_descriptor;
use super::{CameraSettings, CopyTo, copy};

pub(super) const SAMPLES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    let shrink = shrink_bevys_own
        .in_set(RenderSystems::PrepareViews)
        .before(prepare_view_targets);
    app.sub_app_mut(RenderApp)
        .init_resource::<Warming>()
        .add_systems(
            Render,
            (shrink, attach.in_set(RenderSystems::PrepareResources)),
        );
}

/// A driver may put off some of a pipeline's work until it is used, so the first pictures use them all.
#[derive(Resource, Default)]
pub(super) struct Warming {
    pictures: u32,
}

impl Warming {
    pub fn is_on(&self) -> bool {
        self.pictures <= 2
    }

    /// Whether this picture is made as one of a reduced resolution is.
    fn is_lettered(&self) -> bool {
        self.pictures <= 1
    }
}

/// On a camera in the render world.
#[derive(Component)]
pub(super) struct Attachments {
    /// Cameras draw one after another, so those of one size share these.
    pub multisampled: Arc<Multisampled>,
    /// With none, the world is resolved straight into the camera's target.
    pub resolved: Option<Resolved>,
    /// Whether panels and warnings are drawn after the world, at the target's own resolution.
    pub is_lettered: bool,
}

pub(super) struct Multisampled {
    size: UVec2,
    pub format: TextureFormat,
    pub colour: TextureView,
    pub depth: TextureView,
    pub depth_binding: BindGroup,
}

#[derive(Clone)]
pub(super) struct Resolved {
    pub colour: TextureView,
    pub binding: BindGroup,
}

/// Bevy gives every camera three textures of colour and one of depth, which these cameras do not use.
fn shrink_bevys_own(mut cameras: Query<&mut ExtractedCamera, With<CameraSettings>>) {
    for mut camera in &mut cameras {
        camera.physical_target_size = Some(UVec2::ONE);
    }
}

/// That of the camera's target, if it has one.
pub(super) fn world_format(target: &ViewTarget) -> TextureFormat {
    target.out_texture_view_format().unwrap_or(copy::FORMAT)
}

fn attach(
    cameras: Query<(Entity, &CameraSettings, &Regions, &ViewTarget, Has<CopyTo>)>,
    attached: Query<&Attachments>,
    (pipelines, cache, device): (Res<Pipelines>, Res<PipelineCache>, Res<RenderDevice>),
    (bindings, mut warming): (Res<Bindings>, ResMut<Warming>),
    mut commands: Commands,
) {
    warming.pictures = warming
        .pictures
        .saturating_add((!cameras.is_empty()).into());
    let texture = |size: UVec2, format, sample_count, usage| {
        let descriptor = TextureDescriptor {
            sample_count,
            ..plain_descriptor(
                "world",
                size,
                format,
                TextureUsages::RENDER_ATTACHMENT | usage,
            )
        };
        device.create_texture(&descriptor).create_view(&default())
    };
    let bind = |layout, entries: &[BindGroupEntry]| {
        device.create_bind_group("drawn", &cache.get_bind_group_layout(layout), entries)
    };
    let mut sets = Vec::from_iter(attached.iter().map(|it| it.multisampled.clone()));
    for (camera, settings, regions, target, is_copied) in &cameras {
        let (size, format) = (regions.texture_size(), world_format(target));
        let shared = sets
            .iter()
            .find(|it| (it.size, it.format) == (size, format));
        let multisampled = shared.cloned().unwrap_or_else(|| {
            let depth = texture(
                size,
                CORE_3D_DEPTH_FORMAT,
                SAMPLES,
                TextureUsages::TEXTURE_BINDING,
            );
            Arc::new(Multisampled {
                size,
                format,
                colour: texture(size, format, SAMPLES, TextureUsages::empty()),
                depth_binding: bind(&pipelines.depth_layout, &BindGroupEntries::single(&depth)),
                depth,
            })
        });
        sets.push(multisampled.clone());

        let is_lettered = settings.scale < 1.0 || regions.fovea.is_some() || warming.is_lettered();
        let fits =
            |it: &TextureView| UVec2::new(it.texture().width(), it.texture().height()) == size;
        let is_direct = !is_lettered && !is_copied && target.out_texture().is_some_and(fits);
        let before = attached
            .get(camera)
            .ok()
            .filter(|it| Arc::ptr_eq(&it.multisampled, &multisampled));
        let resolved = (!is_direct).then(|| {
            before
                .and_then(|it| it.resolved.clone())
                .unwrap_or_else(|| {
                    let colour = texture(size, format, 1, TextureUsages::TEXTURE_BINDING);
                    let entries = BindGroupEntries::sequential((&colour, &bindings.filter));
                    let binding = bind(&pipelines.texture_layout, &entries);
                    Resolved { colour, binding }
                })
        });
        commands.entity(camera).insert(Attachments {
            multisampled,
            resolved,
            is_lettered,
        });
    }
}
