//! What every shader knows about the frame. `shaders/scene.wgsl` has the same layout.

use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages, ShaderType, encase};
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::{Finish, Lean};
use crate::content::Library;
use crate::content::model::MOST_LAMPS;
use crate::session::Live;
use crate::view::{Drawn, Veil};

/// The moving lights nearest the head that are drawn.
const MOST_GLOWS: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, write_scene.after(TransformSystems::Propagate));
}

/// A moving light, which casts no shadow.
#[derive(Component, Clone, Copy, Default, PartialEq)]
#[require(Transform, Visibility)]
pub struct Glow {
    pub colour: Vec3,
    pub reach_m: f32,
}

#[derive(Resource)]
pub struct SceneBuffer(Buffer);

impl SceneBuffer {
    pub fn material(&self, finish: Finish, picture: Option<Handle<Image>>) -> Lean {
        let scene = self.0.clone();
        Lean {
            finish,
            scene,
            picture,
        }
    }
}

#[derive(ShaderType, Clone, Copy, Default)]
struct Light {
    position: Vec3,
    reach: f32,
    colour: Vec3,
}

#[derive(ShaderType)]
struct Scene {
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
    sky_light: Vec3,
    dim: f32,
    bounce_light: Vec3,
    vignette_clear_cos: f32,
    afterglow_light: Vec3,
    vignette_dark_cos: f32,
    gaze: Vec3,
    lamp_count: u32,
    hurt_direction: Vec3,
    brightness: f32,
    glow_count: u32,
    glows: [Light; MOST_GLOWS],
    lamps: [Light; MOST_LAMPS],
}

pub(super) fn make_buffer(device: Res<RenderDevice>, mut commands: Commands) {
    commands.insert_resource(SceneBuffer(device.create_buffer(&BufferDescriptor {
        label: Some("scene"),
        size: Scene::min_size().get(),
        usage: BufferUsages::STORAGE | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })));
}

fn write_scene(
    glows: Query<(&Glow, &GlobalTransform, &InheritedVisibility)>,
    (live, library): (Live, Res<Library>),
    (drawn, veil, time): (Res<Drawn>, Res<Veil>, Res<Time<Real>>),
    (buffer, queue): (Res<SceneBuffer>, Res<RenderQueue>),
) -> Result {
    let (level, sky) = (&live.stage().level, &library.look.sky);
    let lit = glows
        .iter()
        .filter(|(glow, _, shown)| shown.get() && glow.colour != Vec3::ZERO);
    let mut glows: Vec<Light> = lit
        .map(|(glow, at, _)| Light {
            position: at.translation(),
            reach: glow.reach_m,
            colour: glow.colour,
        })
        .collect();
    let remoteness = |light: &Light| light.position.distance(drawn.head.position) / light.reach;
    glows.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let lamps = level.scenery.lamps.iter().map(|lamp| Light {
        position: lamp.at,
        reach: lamp.reach_m,
        colour: *lamp.colour * lamp.power,
    });
    let [clear, dark] = veil.vignette_angles_deg(&library.tuning.comfort);

    let scene = Scene {
        zenith: *sky.zenith,
        time: time.elapsed_secs_wrapped(),
        horizon: *sky.horizon,
        haze_distance: sky.haze_m,
        afterglow: *sky.afterglow,
        sea_level: level.sea_m,
        afterglow_direction: sky.afterglow_direction(),
        fade: veil.fade,
        sea: *sky.sea,
        hurt: veil.hurt,
        sky_light: *sky.light,
        dim: veil.dim,
        bounce_light: *sky.bounce,
        vignette_clear_cos: clear.to_radians().cos(),
        afterglow_light: *sky.afterglow_light,
        vignette_dark_cos: dark.to_radians().cos(),
        hurt_direction: veil.hurt_direction,
        brightness: veil.brightness,
        gaze: drawn.head.forward(),
        lamp_count: lamps.len() as u32,
        glow_count: glows.len().min(MOST_GLOWS) as u32,
        glows: padded(glows.into_iter()),
        lamps: padded(lamps),
    };
    let mut bytes = encase::StorageBuffer::new(Vec::new());
    bytes.write(&scene)?;
    queue.write_buffer(&buffer.0, 0, bytes.as_ref());
    Ok(())
}

fn padded<const N: usize>(mut lights: impl Iterator<Item = Light>) -> [Light; N] {
    std::array::from_fn(|_| lights.next().unwrap_or_default())
}
