//! What every shader knows about the frame. `shaders/scene.wgsl` has the same layout.

use std::sync::Arc;

use bevy::math::bounding::BoundingSphere;
use bevy::prelude::*;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::render_resource::ShaderType;

use super::light_grid::LightGrid;
use super::spotlight::SpotlightUniform;
use crate::content::Library;
use crate::content::bake::{ProbeGrid, Reflections, ShoreMap};
use crate::frame::Live;
use crate::view::{ComfortOverlay, Drawn, Spectating};

/// Of each, those nearest the head are drawn.
const MOST_GLOWS: usize = 6;
const MOST_SHADES: usize = 10;
const MOST_SHAFTS: usize = 2;
/// How far a blob shadow darkens, in its own radii. `unshaded` in `shaders/surface.wgsl` has the square of it.
const SHADOW_REACH: f32 = 2.646;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Probes>()
        .init_resource::<SceneUniform>()
        .add_plugins(ExtractResourcePlugin::<SceneUniform>::default())
        .add_systems(PostUpdate, write_scene.after(TransformSystems::Propagate));
}

/// A moving light, which casts no shadow.
#[derive(Component, Clone, Copy, Default, PartialEq)]
#[require(Transform, Visibility)]
pub struct PointLight {
    pub colour: Vec3,
    pub reach_m: f32,
}

/// A ball that stands for a moving thing, and darkens the scenery that it is near.
#[derive(Component, Clone, Copy, PartialEq)]
pub struct BlobShadow {
    pub at: Vec3,
    pub radius_m: f32,
}

/// Beside a [`BlobShadow`]: how far a lamp stretches it, in the world.
#[derive(Component, Clone, Copy, Default)]
pub struct CastShadow(pub Vec3);

/// A beam of this colour, which lights the sea under it. Its scale is its width and its length.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct LightShaft(pub Vec3);

/// The present level's probes.
#[derive(Resource, Clone, Default)]
pub struct Probes {
    pub light: Handle<Image>,
    /// Of that, in texels.
    pub size: Vec2,
    pub grid: ProbeGrid,
    pub reflections: Arc<Reflections>,
    pub shore: ShoreMap,
}

#[derive(ShaderType, Clone, Copy, Default)]
struct GpuLight {
    position: Vec3,
    reach: f32,
    colour: Vec3,
}

#[derive(ShaderType, Clone, Copy, Default)]
struct GpuShadow {
    position: Vec3,
    radius: f32,
    cast: Vec3,
}

#[derive(ShaderType, Clone, Copy, Default)]
struct GpuShaft {
    start: Vec3,
    width: f32,
    along: Vec3,
    colour: Vec3,
}

#[derive(Resource, ExtractResource, ShaderType, Clone, Default)]
pub(super) struct SceneUniform {
    zenith: Vec3,
    time: f32,
    horizon: Vec3,
    haze_distance: f32,
    afterglow: Vec3,
    sea_level: f32,
    afterglow_direction: Vec3,
    fade: f32,
    sea: Vec3,
    hurt: f32,
    probe_origin: Vec3,
    dim: f32,
    probe_counts: UVec3,
    vignette_clear_cos: f32,
    pub head: Vec3,
    vignette_dark_cos: f32,
    pub gaze: Vec3,
    hurt_direction: Vec3,
    brightness: f32,
    probe_spacing: f32,
    probe_row: u32,
    blink: f32,
    is_veiled: u32,
    texel: Vec2,
    reflection_row: f32,
    wind: Vec2,
    shore: Vec3,
    shore_rows: Vec2,
    tide_shares: Vec4,
    /// It is filled in last, from the newest pose of the hands.
    pub spotlight: SpotlightUniform,
    point_lights: [GpuLight; MOST_GLOWS],
    shadows: [GpuShadow; MOST_SHADES],
    sweeps: [GpuShaft; MOST_SHAFTS],
    grid: LightGrid,
}

/// The point lights have the lowest bits, and the blob shadows the next.
fn light_grid(point_lights: &[GpuLight], shadows: &[GpuShadow]) -> LightGrid {
    let point_lights = point_lights
        .iter()
        .map(|it| BoundingSphere::new(it.position, it.reach));
    let shadows = shadows.iter().map(|it| {
        BoundingSphere::new(
            it.position + it.cast / 2.0,
            it.radius * SHADOW_REACH + it.cast.length() / 2.0,
        )
    });
    LightGrid::of((0..).zip(point_lights).chain((MOST_GLOWS..).zip(shadows)))
}

fn write_scene(
    point_lights: Query<(&PointLight, &GlobalTransform, &InheritedVisibility)>,
    shadows: Query<(
        &BlobShadow,
        Option<&CastShadow>,
        &GlobalTransform,
        &InheritedVisibility,
    )>,
    shafts: Query<(&LightShaft, &GlobalTransform, &InheritedVisibility)>,
    (live, library): (Live, Res<Library>),
    (drawn, comfort, time): (Res<Drawn>, Res<ComfortOverlay>, Res<Time<Real>>),
    (probes, mut scene): (Res<Probes>, ResMut<SceneUniform>),
    spectating: Option<Res<Spectating>>,
) {
    let (level, head) = (&live.stage().level, drawn.head.position);
    let sky = level.sky(&library);
    let light = |position, reach, colour| GpuLight {
        position,
        reach,
        colour,
    };
    let point_lights = point_lights
        .iter()
        .filter(|(light, _, visibility)| visibility.get() && light.colour != Vec3::ZERO);
    let point_lights =
        point_lights.map(|(it, at, _)| light(at.translation(), it.reach_m, it.colour));
    let (point_lights, point_light_count) =
        nearest(point_lights, |it| it.position.distance(head) / it.reach);
    let shadows = shadows
        .iter()
        .filter(|(shadow, .., visibility)| visibility.get() && shadow.radius_m > 0.0);
    let shadows = shadows.map(|(it, cast, at, _)| GpuShadow {
        position: at.transform_point(it.at),
        radius: it.radius_m,
        cast: cast.map_or(Vec3::ZERO, |it| it.0),
    });
    let (shadows, blob_shadow_count) =
        nearest(shadows, |it| it.position.distance(head) / it.radius);
    let mut sweeps = shafts
        .iter()
        .filter(|(.., visibility)| visibility.get())
        .map(|(shaft, at, _)| GpuShaft {
            start: at.translation(),
            width: at.scale().x,
            along: at.forward() * at.scale().z,
            colour: shaft.0,
        });
    let [clear, dark] = comfort.vignette_angles_deg(&library.tuning.comfort);

    *scene = SceneUniform {
        zenith: *sky.zenith,
        time: time.elapsed_secs_wrapped(),
        horizon: *sky.horizon,
        haze_distance: sky.haze_m,
        afterglow: *sky.afterglow,
        sea_level: live.judge().physics.sea_m,
        afterglow_direction: sky.afterglow_direction(),
        fade: comfort.fade,
        blink: comfort.blink,
        is_veiled: (comfort.fade + comfort.blink + comfort.vignette + comfort.dim + comfort.hurt
            > 0.0)
            .into(),
        sea: *sky.sea,
        hurt: comfort.hurt * f32::from(spectating.is_none()),
        probe_origin: probes.grid.origin,
        dim: comfort.dim,
        probe_counts: probes.grid.counts,
        probe_spacing: probes.grid.spacing_m,
        spotlight: default(),
        wind: sky.wind_m_s,
        shore: probes.shore.placing(),
        shore_rows: UVec2::new(probes.shore.first_row, probes.shore.side).as_vec2(),
        tide_shares: probes.shore.tide_shares(live.judge().physics.sea_m),
        probe_row: probes.grid.first_row,
        texel: probes.size.max(Vec2::ONE).recip(),
        reflection_row: probes.reflections.first_row as f32,
        vignette_clear_cos: ops::cos(clear.to_radians()),
        head,
        vignette_dark_cos: ops::cos(dark.to_radians()),
        hurt_direction: comfort.hurt_direction,
        brightness: comfort.brightness,
        gaze: drawn.head.forward(),
        grid: light_grid(
            &point_lights[..point_light_count as usize],
            &shadows[..blob_shadow_count as usize],
        ),
        point_lights,
        shadows,
        sweeps: std::array::from_fn(|_| sweeps.next().unwrap_or_default()),
    };
}

/// As many of the least remote as there is room for, and how many that is.
fn nearest<T: Copy + Default, const N: usize>(
    lights: impl Iterator<Item = T>,
    remoteness: impl Fn(&T) -> f32,
) -> ([T; N], u32) {
    let mut lights = Vec::from_iter(lights);
    lights.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let padded = std::array::from_fn(|index| lights.get(index).copied().unwrap_or_default());
    (padded, lights.len().min(N) as u32)
}
