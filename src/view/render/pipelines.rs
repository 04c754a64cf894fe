//! Every pipeline that a camera could need, built before its first picture.

use bevy::asset::uuid::Uuid;
use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{
    sampler, storage_buffer_read_only_sized, texture_2d, texture_depth_2d,
    texture_depth_2d_multisampled, uniform_buffer_sized,
};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::view::ViewTarget;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::attachments::{SAMPLES, world_format};
use super::{CameraSettings, ShaderKind, spotlight};
use crate::content::Library;

const SHADERS: [&str; 21] = [
    "scene",
    "surface",
    "echo",
    "beam",
    "sky",
    "sea",
    "halo",
    "sprite",
    "panel",
    "mask",
    "present",
    "depth",
    "drawn",
    "baked",
    "paint",
    "spotlight",
    "caster",
    "soften",
    "waves",
    "glint",
    "outline",
];
/// After those of a vertex. `Instance` in `shaders/scene.wgsl` has the same.
const FIRST_INSTANCE_LOCATION: u32 = 9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, load_shaders);
    app.sub_app_mut(RenderApp)
        .init_resource::<Pipelines>()
        .add_systems(Render, queue_all.in_set(RenderSystems::Queue));
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    /// Draws the world, with MSAA.
    World {
        shader_kind: ShaderKind,
        is_mirrored: bool,
        /// Whether it is for glTF surfaces, which are smooth, textured and skinned.
        is_surface: bool,
    },
    /// Stretches that over the camera's target.
    Present,
    /// Copies its depth to where the runtime reads it.
    Depth,
    /// Draws panels and warnings over the target, at its own resolution.
    Letter(ShaderKind),
    /// Draws the depth of what the spotlight sees.
    Cast,
    /// Makes the shadow map of that.
    Soften,
}

impl Job {
    /// A job that does not draw the camera's colour has one pipeline for every format.
    fn key(self, format: TextureFormat) -> (Self, Option<TextureFormat>) {
        (
            self,
            (!matches!(self, Self::Depth | Self::Cast | Self::Soften)).then_some(format),
        )
    }

    pub fn of_the_world() -> impl Iterator<Item = Self> {
        ShaderKind::ALL.into_iter().flat_map(|shader_kind| {
            let sides = [false, true].into_iter();
            let sides = sides.filter(move |&it| {
                !it || shader_kind.is_solid() && shader_kind != ShaderKind::Scenery
            });
            let forms = [false, true]
                .into_iter()
                .filter(move |&it| !it || shader_kind == ShaderKind::Figure);
            sides.flat_map(move |is_mirrored| {
                forms.clone().map(move |is_surface| Self::World {
                    shader_kind,
                    is_mirrored,
                    is_surface,
                })
            })
        })
    }
}

#[derive(Resource)]
pub(super) struct Pipelines {
    queued: HashMap<(Job, Option<TextureFormat>), CachedRenderPipelineId>,
    /// The view and the scene.
    pub frame_layout: BindGroupLayoutDescriptor,
    pub texture_layout: BindGroupLayoutDescriptor,
    /// The depth that the world was drawn to.
    pub depth_layout: BindGroupLayoutDescriptor,
    pub shadow_layout: BindGroupLayoutDescriptor,
}

impl Default for Pipelines {
    fn default() -> Self {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let (filter, stages) = (
            sampler(SamplerBindingType::Filtering),
            ShaderStages::VERTEX_FRAGMENT,
        );
        let frame = (
            uniform_buffer_sized(true, None),
            uniform_buffer_sized(false, None),
            storage_buffer_read_only_sized(false, None),
            texture,
            filter,
            texture,
            filter,
        );
        let layout = |entries: &[_]| BindGroupLayoutDescriptor::new("skerry", entries);
        Self {
            queued: default(),
            frame_layout: layout(&BindGroupLayoutEntries::sequential(stages, frame)),
            texture_layout: layout(&BindGroupLayoutEntries::sequential(
                stages,
                (texture, filter),
            )),
            shadow_layout: layout(&BindGroupLayoutEntries::sequential(
                stages,
                (
                    texture_depth_2d(),
                    sampler(SamplerBindingType::NonFiltering),
                ),
            )),
            depth_layout: layout(&BindGroupLayoutEntries::single(
                stages,
                texture_depth_2d_multisampled(),
            )),
        }
    }
}

impl Pipelines {
    /// `None` if its shader is at fault, which Bevy has logged.
    pub fn get<'a>(
        &self,
        job: Job,
        format: TextureFormat,
        cache: &'a PipelineCache,
    ) -> Option<&'a RenderPipeline> {
        cache.get_render_pipeline(*self.queued.get(&job.key(format))?)
    }

    fn describe(
        &self,
        job: Job,
        format: TextureFormat,
        whole: &FullscreenShader,
    ) -> RenderPipelineDescriptor {
        match job {
            Job::World {
                shader_kind,
                is_mirrored,
                is_surface,
            } => {
                let mut pipeline = self.meshes(shader_kind, is_mirrored, format, SAMPLES);
                if is_surface {
                    pipeline.layout.push(self.texture_layout.clone());
                    define(&mut pipeline, "SURFACE");
                }
                pipeline
            }
            Job::Letter(shader_kind) => {
                let mut pipeline = self.meshes(shader_kind, false, format, 1);
                pipeline.layout.push(self.depth_layout.clone());
                pipeline.depth_stencil = None;
                let targets = pipeline.fragment.iter_mut().flat_map(|it| &mut it.targets);
                (targets.flatten())
                    .for_each(|it| it.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING));
                define(&mut pipeline, "LETTER");
                pipeline
            }
            Job::Cast => {
                let mut pipeline = self.meshes(ShaderKind::Figure, false, format, 1);
                (pipeline.vertex.shader, pipeline.fragment) = (shader("caster"), None);
                pipeline.primitive.cull_mode = None;
                pipeline
            }
            Job::Soften => RenderPipelineDescriptor {
                label: Some("soften".into()),
                layout: vec![self.shadow_layout.clone()],
                vertex: whole.to_vertex_state(),
                fragment: Some(FragmentState {
                    shader: shader("soften"),
                    targets: vec![Some(spotlight::FORMAT.into())],
                    ..default()
                }),
                ..default()
            },
            Job::Depth => RenderPipelineDescriptor {
                label: Some("depth".into()),
                layout: [&self.frame_layout, &self.texture_layout, &self.depth_layout]
                    .map(Clone::clone)
                    .into(),
                vertex: whole.to_vertex_state(),
                depth_stencil: Some(depth(true, CompareFunction::Always)),
                fragment: Some(FragmentState {
                    shader: shader("depth"),
                    ..default()
                }),
                ..default()
            },
            Job::Present => RenderPipelineDescriptor {
                label: Some("present".into()),
                layout: vec![self.frame_layout.clone(), self.texture_layout.clone()],
                vertex: whole.to_vertex_state(),
                fragment: Some(FragmentState {
                    shader: shader("present"),
                    targets: vec![Some(format.into())],
                    ..default()
                }),
                ..default()
            },
        }
    }

    fn meshes(
        &self,
        shader_kind: ShaderKind,
        is_mirrored: bool,
        format: TextureFormat,
        samples: u32,
    ) -> RenderPipelineDescriptor {
        let name = match shader_kind {
            ShaderKind::Scenery | ShaderKind::Figure => "surface".into(),
            ShaderKind::Overlay => "panel".into(),
            ShaderKind::Phantom => "echo".into(),
            ShaderKind::Warning => "sprite".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        let (shader_defs, compare) = match shader_kind {
            ShaderKind::Scenery => (vec!["BAKED".into()], CompareFunction::GreaterEqual),
            ShaderKind::Overlay => (vec!["OVERLAY".into()], CompareFunction::Always),
            ShaderKind::Phantom => (vec!["PHANTOM".into()], CompareFunction::Always),
            _ => (Vec::new(), CompareFunction::GreaterEqual),
        };
        use VertexFormat::{
            Float32x3 as Three, Float32x4 as Four, Uint8x4, Uint32, Uint32x2, Unorm8x4,
        };
        let buffers = vec![
            VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Vertex,
                [
                    Three, Three, Four, Four, Three, Four, Uint8x4, Unorm8x4, Uint32x2,
                ],
            ),
            VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                [Three, Three, Three, Three, Uint32, Uint32, Uint32],
            )
            .offset_locations_by(FIRST_INSTANCE_LOCATION),
        ];
        RenderPipelineDescriptor {
            layout: vec![self.frame_layout.clone(), self.texture_layout.clone()],
            vertex: VertexState {
                shader: shader(&name),
                shader_defs: shader_defs.clone(),
                buffers,
                ..default()
            },
            primitive: PrimitiveState {
                front_face: if is_mirrored {
                    FrontFace::Cw
                } else {
                    FrontFace::Ccw
                },
                cull_mode: match shader_kind {
                    ShaderKind::Outline => Some(Face::Front),
                    _ => shader_kind.is_solid().then_some(Face::Back),
                },
                ..default()
            },
            depth_stencil: Some(depth(!shader_kind.is_blended(), compare)),
            multisample: MultisampleState {
                count: samples,
                ..default()
            },
            fragment: Some(FragmentState {
                shader: shader(&name),
                shader_defs,
                targets: vec![Some(ColorTargetState {
                    blend: shader_kind
                        .is_blended()
                        .then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..format.into()
                })],
                ..default()
            }),
            label: Some(name.into()),
            ..default()
        }
    }
}

fn define(pipeline: &mut RenderPipelineDescriptor, name: &str) {
    pipeline.vertex.shader_defs.push(name.into());
    (pipeline.fragment.iter_mut()).for_each(|it| it.shader_defs.push(name.into()));
}

fn depth(is_written: bool, compare: CompareFunction) -> DepthStencilState {
    DepthStencilState {
        format: CORE_3D_DEPTH_FORMAT,
        depth_write_enabled: Some(is_written),
        depth_compare: Some(compare),
        stencil: default(),
        bias: default(),
    }
}

fn queue_all(
    targets: Query<&ViewTarget, With<CameraSettings>>,
    (cache, whole): (Res<PipelineCache>, Res<FullscreenShader>),
    adapter: Res<RenderAdapterInfo>,
    mut pipelines: ResMut<Pipelines>,
) {
    for target in &targets {
        // The monitors' and the window's cameras may not draw until late, so their format is always there.
        let formats = [world_format(target), super::copy::FORMAT];
        let jobs = Job::of_the_world()
            .chain([Job::Present, Job::Depth, Job::Cast, Job::Soften])
            .chain(ShaderKind::LETTERED.map(Job::Letter));
        for (job, format) in jobs.flat_map(|job| formats.map(|format| (job, format))) {
            if !pipelines.queued.contains_key(&job.key(format)) {
                let mut pipeline = pipelines.describe(job, format, &whole);
                if gains_by_leaving_early(&adapter) {
                    define(&mut pipeline, "LEAVE_EARLY");
                }
                (pipelines.queued).insert(job.key(format), cache.queue_render_pipeline(pipeline));
            }
        }
    }
}

/// See `first_turn` in `shaders/scene.wgsl`. Mesa 22's llvmpipe skips no branch, so there it doubles the work.
fn gains_by_leaving_early(adapter: &RenderAdapterInfo) -> bool {
    let mesa = adapter.driver_info.strip_prefix("Mesa ");
    let major = mesa.and_then(|it| it.split('.').next()?.parse::<u32>().ok());
    adapter.device_type == wgpu::DeviceType::Cpu && major >= Some(25)
}

fn shader(name: &str) -> Handle<Shader> {
    Uuid::from_u128(xxhash_rust::xxh3::xxh3_128(name.as_bytes())).into()
}

fn load_shaders(library: Res<Library>, mut shaders: ResMut<Assets<Shader>>) -> Result {
    for name in SHADERS {
        let path = format!("shaders/{name}.wgsl");
        let text = library.files.read(&path)?.text().to_owned();
        shaders.insert(&shader(name), Shader::from_wgsl(text, path))?;
    }
    Ok(())
}
