//! The window that mirrors the left eye.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_mod_openxr::resources::OxrCurrentSessionConfig;
use bevy_mod_xr::camera::XrCamera;

use crate::app::FramePhase;
use crate::tools::Overlay;
use crate::view::{CopyTo, Monitors, Quality};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_mirror)
        .add_systems(Update, fill_window.in_set(FramePhase::Draw));
}

/// The left eye's picture in the window, and that picture's size.
#[derive(Component)]
struct Mirror(Handle<Image>, Vec2);

/// A camera of its own would be a third full render, so the window shows a copy.
fn open_mirror(
    added: On<Add, XrCamera>,
    eyes: Query<&XrCamera>,
    camera: Single<Entity, With<Overlay>>,
    config: Res<OxrCurrentSessionConfig>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) -> Result {
    if eyes.get(added.entity)?.0 != 0 {
        return Ok(());
    }
    let picture = images.add(CopyTo::image(config.resolution, 1));
    commands
        .entity(added.entity)
        .insert(CopyTo(picture.clone()));
    let mirror = Mirror(picture.clone(), config.resolution.as_vec2());
    commands.spawn((mirror, ImageNode::new(picture), UiTargetCamera(*camera)));
    Ok(())
}

/// Shows the eye or a scene's camera, cropped to the window's shape.
fn fill_window(
    mirror: Single<(&Mirror, &mut Node, &mut ImageNode)>,
    window: Single<&Window, With<PrimaryWindow>>,
    (monitors, quality): (Res<Monitors>, Res<Quality>),
) {
    let (mirror, mut node, mut shown) = mirror.into_inner();
    let (picture, size) = monitors
        .for_mirror()
        .unwrap_or((&mirror.0, (mirror.1 * quality.grade.scale).floor()));
    let rect = Some(Rect::from_corners(Vec2::ZERO, size));
    if shown.image != *picture || shown.rect != rect {
        (shown.image, shown.rect) = (picture.clone(), rect);
    }
    let size = size * (window.size() / size).max_element();
    let corner = (window.size() - size) / 2.0;
    node.set_if_neq(Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        width: px(size.x),
        height: px(size.y),
        ..default()
    });
}
