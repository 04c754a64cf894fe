//! Camera tracks, and the monitors that they feed. One camera serves them all, and draws only for
//! the nearest that the player could see.

use bevy::camera::{CameraOutputMode, RenderTarget};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use super::actors::{Actor, Actors};
use super::{Cutscenes, Whereabouts};
use crate::frame::{Live, Mode};
use crate::state::ObjectId;
use crate::state::settings::{Mirror, Settings};
use crate::view::render::{
    CameraSettings, CopyTo, LodMesh, MeshInstance, RenderMaterial, SecondaryCamera, ShaderKind,
    tint,
};
use crate::view::{Drawn, Quality};

const SIZE_PX: UVec2 = UVec2::new(768, 432);
const MIP_LEVELS: u32 = 5;
const SEEN_WITHIN_M: f32 = 16.0;
/// A picture is a little green and bright, as a tube's is.
const PHOSPHOR: Vec3 = Vec3::new(1.15, 1.5, 1.3);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_feeder)
        .add_observer(fit_screen);
}

/// The camera whose picture the monitors show.
#[derive(Component)]
#[require(SecondaryCamera)]
pub(super) struct MonitorCamera;

#[derive(Resource)]
pub struct Monitors {
    picture: Handle<Image>,
    is_mirrored: bool,
}

impl Monitors {
    /// The picture and its shape, while the mirror window should show it.
    pub fn for_mirror(&self) -> Option<(&Handle<Image>, Vec2)> {
        self.is_mirrored
            .then_some((&self.picture, SIZE_PX.as_vec2()))
    }
}

/// Of the prop with this id.
#[derive(Component)]
pub(super) struct MonitorScreen(ObjectId);

fn spawn_feeder(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let format = TextureFormat::Rgba8UnormSrgb;
    let canvas = images.add(Image::new_target_texture(
        SIZE_PX.x, SIZE_PX.y, format, None,
    ));
    let picture = images.add(CopyTo::image(SIZE_PX, MIP_LEVELS));
    let camera = Camera {
        order: -2,
        is_active: false,
        output_mode: CameraOutputMode::Skip,
        // Bevy does not draw for a camera that has no output and would clear it.
        clear_color: ClearColorConfig::None,
        ..default()
    };
    let target = (RenderTarget::Image(canvas.into()), CopyTo(picture.clone()));
    commands.spawn((MonitorCamera, CameraSettings::default(), camera, target));
    commands.insert_resource(Monitors {
        picture,
        is_mirrored: false,
    });
}

fn fit_screen(
    added: On<Add, Actor>,
    (live, actors, monitors): (Live, Res<Actors>, Res<Monitors>),
    mut meshes: ResMut<Assets<LodMesh>>,
    mut commands: Commands,
) {
    let mut props = live.stage().level.props.iter();
    if let Some(prop) = props.find(|prop| actors.get(&prop.id) == Some(&added.entity))
        && let Some(width_m) = prop.screen_m
    {
        let size_m = SIZE_PX.as_vec2() * width_m / SIZE_PX.x as f32;
        commands.spawn((
            MonitorScreen(prop.id.clone()),
            MeshInstance(meshes.add(LodMesh::card(size_m))),
            RenderMaterial::with(ShaderKind::Panel, monitors.picture.clone()),
            tint(Vec3::ZERO),
            ChildOf(added.entity),
        ));
    }
}

pub(super) fn film(
    (scenes, whereabouts): (Cutscenes, Whereabouts),
    feeder: Single<(&mut Camera, &mut Projection, &mut Transform), With<MonitorCamera>>,
    mut screens: Query<(&MonitorScreen, &mut MeshTag)>,
    (settings, drawn, mode): (Single<&Settings>, Res<Drawn>, Res<Mode>),
    (quality, frames): (Res<Quality>, Res<bevy::diagnostic::FrameCount>),
    mut monitors: ResMut<Monitors>,
) {
    let (mut camera, mut projection, mut transform) = feeder.into_inner();
    let (begun, head) = (scenes.begun(), drawn.head.position);
    let playing = begun.iter().rev().filter(|showing| showing.is_playing);
    let tracks = playing.flat_map(|it| it.timeline.camera.iter().map(move |track| (it, track)));
    let fed = tracks.filter_map(|(showing, track)| {
        let screen = whereabouts.origin(showing.cast_as(&track.role))?;
        let is_seen = screen.translation.distance(head) < SEEN_WITHIN_M
            && screen.back().dot(head - screen.translation) > 0.0;
        // One that only idles is not worth the window.
        let is_mirrored =
            *mode == Mode::Headset && settings.mirror == Mirror::Scenes && !showing.timeline.loops;
        let range_m = screen.translation.distance(head);
        (is_seen || is_mirrored).then_some((range_m, is_mirrored, showing, track))
    });
    let fed = fed.min_by(|(a_m, a_is_mirrored, ..), (b_m, b_is_mirrored, ..)| {
        b_is_mirrored.cmp(a_is_mirrored).then(a_m.total_cmp(b_m))
    });
    monitors.is_mirrored = fed.is_some_and(|(_, is_mirrored, ..)| is_mirrored);
    camera.is_active = fed.is_some() && frames.0.is_multiple_of(quality.grade.monitor_frames);
    for (screen, mut tag) in &mut screens {
        let is_fed = fed.is_some_and(|(.., it, track)| *it.cast_as(&track.role) == screen.0);
        tag.set_if_neq(tint(PHOSPHOR * f32::from(is_fed)));
    }
    let Some((.., showing, track)) = fed else {
        return;
    };
    let (shots, share) = track.shots_at(showing.time_s);
    let [from, to] = shots.map(|it| {
        whereabouts
            .origin(showing.cast_as(&it.camera))
            .unwrap_or_default()
    });
    transform.translation = from.translation.lerp(to.translation, share);
    transform.rotation = from.rotation.slerp(to.rotation, share);
    if let Projection::Perspective(perspective) = &mut *projection {
        perspective.fov = shots[0].fov_deg.lerp(shots[1].fov_deg, share).to_radians();
    }
}
