//! A headset's window: the left eye, a chase camera, a scene's camera or the gunner's post.
//!
//! Start with `film`. `pace.rs` makes the window give way to the headset, and `capture.rs` keeps it from holding the headset up.

mod capture;
mod pace;
mod presenter;
mod steady;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, EguiTextureHandle, egui};

pub(super) use steady::{EyeShot, LatestShot};

use super::lifecycle::{LinkState, RuntimeLink};
use crate::base::math::Pose;
use crate::desktop::gunner;
use crate::frame::{FramePhase, Live};
use crate::input::{Command, Feed, GunnerAim};
use crate::state::parts::Seat;
use crate::state::settings::{Change, Mirror};
use crate::tools::trial::{Trial, console};
use crate::tools::{Backdrop, Resting, ToolPanels, WindowCamera, cover};
use crate::view::spectator::post::PostView;
use crate::view::spectator::{Chase, post};
use crate::view::{CameraSettings, Chosen, Drawn, Monitors, Played, SecondaryCamera};
use pace::WindowPace;
use steady::Steadied;

const SIZE_PX: UVec2 = UVec2::new(1280, 720);
const CHASE_FOV_RAD: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        post::plugin,
        gunner::plugin,
        pace::plugin,
        steady::plugin,
        capture::plugin,
    ))
    .add_systems(Startup, spawn_camera)
    .add_systems(
        Update,
        (
            choose.in_set(FramePhase::Conduct),
            film.in_set(FramePhase::Perform),
        ),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            fill_window
                .run_if(not(resource_exists::<Resting>))
                .run_if(not(console::hides_the_view))
                .in_set(Backdrop),
            say_headset_has_gone,
        ),
    );
}

/// The window's own camera, and its picture. It is a third full render, so the eye is copied instead.
#[derive(Component)]
#[require(SecondaryCamera, CameraSettings)]
struct Filming(Handle<Image>);

fn spawn_camera(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let picture = images.add(Image::new_target_texture(
        SIZE_PX.x,
        SIZE_PX.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = Camera {
        order: -3,
        is_active: false,
        ..default()
    };
    commands.spawn((
        Filming(picture.clone()),
        camera,
        RenderTarget::Image(picture.into()),
    ));
}

/// Whoever is at the PC can change what it shows, with F4.
fn choose(
    (keys, tools, trial): (
        Res<ButtonInput<KeyCode>>,
        Res<ToolPanels>,
        Option<Res<Trial>>,
    ),
    (live, mut feed): (Live, ResMut<Feed>),
    mut aim: ResMut<GunnerAim>,
    mut commands: Commands,
) {
    let settings = live.history().settings();
    if keys.just_pressed(KeyCode::F4) && !tools.has_keys && trial.is_none() && live.is_played_here()
    {
        let next = match settings.mirror {
            Mirror::Eye => "chase",
            Mirror::Chase => "scenes",
            Mirror::Scenes => "gunner",
            Mirror::Gunner => "eye",
        };
        let change = Change::of("mirror", next);
        feed.command(Command::Set(change.clone()));
        commands.trigger(Chosen(change));
    }
    aim.seat = (settings.mirror == Mirror::Gunner).then_some(Seat::Window);
}

fn film(
    camera: Single<
        (
            &mut Camera,
            &mut CameraSettings,
            &mut Transform,
            &mut Projection,
        ),
        With<Filming>,
    >,
    (live, played, post): (Live, Res<Played>, Res<PostView>),
    (pace, resting, time): (Res<WindowPace>, Option<Res<Resting>>, Res<Time<Real>>),
    mut chase: Local<Chase>,
) {
    let (mut camera, mut camera_settings, mut transform, mut projection) = camera.into_inner();
    let mirror = live.history().settings().mirror;
    (camera.is_active, camera_settings.scale) =
        (is_filmed(mirror) && resting.is_none(), pace.scale());
    if mirror == Mirror::Chase {
        chase.turn(played.head, time.delta_secs());
        let pose = chase.pose(
            played.head,
            Quat::IDENTITY,
            time.delta_secs(),
            live.judge().physics,
        );
        let perspective = PerspectiveProjection {
            fov: CHASE_FOV_RAD,
            ..default()
        };
        PostView {
            pose,
            perspective,
            ..default()
        }
        .aim(&mut transform, &mut projection);
    } else if mirror == Mirror::Gunner {
        post.aim(&mut transform, &mut projection);
    }
}

fn is_filmed(mirror: Mirror) -> bool {
    matches!(mirror, Mirror::Chase | Mirror::Gunner)
}

fn fill_window(
    mut contexts: EguiContexts,
    filming: Single<(&Filming, &Transform, &Projection)>,
    (live, monitors, steadied): (Live, Res<Monitors>, Res<Steadied>),
    (drawn, mut window_camera): (Res<Drawn>, ResMut<WindowCamera>),
) -> Result {
    let (filming, transform, projection) = *filming;
    let filmed =
        is_filmed(live.history().settings().mirror).then_some((&filming.0, SIZE_PX.as_vec2()));
    let flat = filmed.or(monitors.for_mirror());
    let Some(picture) = flat.map(|(picture, _)| picture).or(steadied.picture()) else {
        return Ok(());
    };
    let texture = contexts.add_image(EguiTextureHandle::Weak(picture.id()));
    let context = contexts.ctx_mut()?;
    let (window, mut mesh) = (context.content_rect(), egui::Mesh::with_texture(texture));
    *window_camera = match (filmed, projection) {
        (Some((_, shape)), Projection::Perspective(perspective)) => WindowCamera {
            pose: Pose::new(transform.translation, transform.rotation),
            fov_rad: perspective.fov,
            shape: Some(shape),
        },
        _ => steadied.window_camera(window, &drawn).unwrap_or_default(),
    };
    match flat {
        Some((_, shape)) => {
            let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            mesh.add_rect_with_uv(cover(window, shape), whole, egui::Color32::WHITE);
        }
        None => steadied.weave(window, &mut mesh),
    }
    context.layer_painter(egui::LayerId::background()).add(mesh);
    Ok(())
}

fn say_headset_has_gone(
    mut contexts: EguiContexts,
    link: Res<RuntimeLink>,
    language: Res<crate::view::ActiveLanguage>,
) -> Result {
    if link.state() == LinkState::Absent {
        let notice = egui::Window::new(language.say("window-headset-gone"))
            .anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        notice
            .collapsible(false)
            .resizable(false)
            .show(contexts.ctx_mut()?, |ui| {
                ui.heading(language.say("window-paused"))
            });
    }
    Ok(())
}
