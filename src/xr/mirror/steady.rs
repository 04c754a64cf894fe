//! The left eye's picture, turned and cropped so that its horizon is level and a head's tremor is gone.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy_egui::egui;

use bevy_mod_xr::camera::XrCamera;

use crate::base::math::{Pose, turn_between};
use crate::frame::FramePhase;
use crate::tools::WindowCamera;
use crate::view::{CopyTo, Drawn};
use crate::xr::swapchains::EyeSize;

/// The share of the eye's view that reaches the window's corners. The rest is room to steady it in.
const CROP: f32 = 0.92;
const MOST_LAG_RAD: f32 = 0.09;
const FOLLOWING_RATE: f32 = 5.0;
/// The picture is laid on a grid of so many cells each way.
const CELLS: u32 = 24;
/// A larger eye is copied at this size, which is more than a window can show of it.
const LONGEST_SIDE_PX: f32 = 3072.0;

pub(super) fn plugin(app: &mut App) {
    let latest = LatestShot::default();
    app.sub_app_mut(RenderApp).insert_resource(latest.clone());
    app.insert_resource(latest)
        .init_resource::<Steadied>()
        .add_systems(
            Update,
            (
                copy_left_eye.run_if(resource_exists_and_changed::<EyeSize>),
                steady,
            )
                .in_set(FramePhase::Sample),
        );
}

/// How a picture was taken.
#[derive(Clone, Copy)]
pub struct EyeShot {
    /// In the play space, so that a snap turn is not smoothed.
    pub rotation: Quat,
    /// Its edges, on the plane a metre ahead.
    pub edges: Rect,
}

/// That of the picture that was last copied. Both worlds have it.
#[derive(Resource, Clone, Default)]
pub struct LatestShot(pub Arc<Mutex<Option<EyeShot>>>);

#[derive(Resource, Default)]
pub(super) struct Steadied {
    picture: Option<Handle<Image>>,
    /// With the yaw and the pitch that the window looks along.
    shot: Option<(EyeShot, Vec2)>,
}

fn copy_left_eye(
    eyes: Query<(Entity, &XrCamera)>,
    (size, mut images): (Res<EyeSize>, ResMut<Assets<Image>>),
    mut steadied: ResMut<Steadied>,
    mut commands: Commands,
) {
    let shrink = (LONGEST_SIDE_PX / size.0.max_element() as f32).min(1.0);
    for (left, _) in eyes.iter().filter(|(_, eye)| eye.0 == 0) {
        let picture = images.add(CopyTo::image((size.0.as_vec2() * shrink).as_uvec2(), 1));
        commands
            .entity(left)
            .remove::<CopyTo>()
            .insert(CopyTo(picture.clone()));
        steadied.picture = Some(picture);
    }
}

fn steady(latest: Res<LatestShot>, time: Res<Time<Real>>, mut steadied: ResMut<Steadied>) {
    if let Some(shot) = latest.0.lock().ok().and_then(|it| *it) {
        let gaze = follow(
            steadied.shot.map(|(_, gaze)| gaze),
            shot.rotation,
            time.delta_secs(),
        );
        steadied.shot = Some((shot, gaze));
    }
}

/// The window's yaw and pitch, a little later.
fn follow(gaze: Option<Vec2>, eye: Quat, seconds: f32) -> Vec2 {
    let eye = Pose::new(Vec3::ZERO, eye);
    // Near the vertical, a tremor would swing the heading.
    let yaw_rad = if eye.forward().y.abs() < 0.95 {
        eye.heading()
    } else {
        crate::base::math::yaw_of(Vec3::Y.cross(eye.rotation * Vec3::X))
    };
    let wanted = Vec2::new(yaw_rad, ops::asin(eye.forward().y.clamp(-1.0, 1.0)));
    let lag = gaze.map_or(Vec2::ZERO, |it| {
        Vec2::new(turn_between(wanted.x, it.x), it.y - wanted.y)
    });
    wanted + (lag * ops::exp(-FOLLOWING_RATE * seconds)).clamp_length_max(MOST_LAG_RAD)
}

impl EyeShot {
    /// Of a window of this shape, on the plane a metre ahead.
    fn half_size(&self, shape: Vec2) -> Vec2 {
        shape.normalize() * self.edges.max.min(-self.edges.min).min_element() * CROP
    }

    /// Where in the picture, from 0 to 1, is a place in a window of this shape, from -1 to 1 and Y up.
    fn find(&self, gaze: Vec2, shape: Vec2, place: Vec2) -> Vec2 {
        let way = Quat::from_euler(EulerRot::YXZ, gaze.x, gaze.y, 0.0)
            * (place * self.half_size(shape)).extend(-1.0);
        let way = self.rotation.inverse() * way;
        let share = (way.xy() / -way.z - self.edges.min) / self.edges.size();
        Vec2::new(share.x, 1.0 - share.y)
    }
}

impl Steadied {
    pub fn picture(&self) -> Option<&Handle<Image>> {
        self.picture.as_ref()
    }

    pub fn window_camera(&self, window: egui::Rect, drawn: &Drawn) -> Option<WindowCamera> {
        let (shot, gaze) = self.shot?;
        let rotation = Quat::from_euler(EulerRot::YXZ, gaze.x + drawn.rig.yaw_rad, gaze.y, 0.0);
        let fov_rad = 2.0 * ops::atan(shot.half_size(Vec2::new(window.width(), window.height())).y);
        Some(WindowCamera {
            pose: Pose::new(drawn.head.position, rotation),
            fov_rad,
            shape: None,
        })
    }

    pub fn weave(&self, window: egui::Rect, mesh: &mut egui::Mesh) {
        let Some((shot, gaze)) = self.shot else {
            return;
        };
        let shape = Vec2::new(window.width(), window.height());
        for (row, column) in
            (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column)))
        {
            let share = UVec2::new(column, row).as_vec2() / CELLS as f32;
            let found = shot.find(
                gaze,
                shape,
                Vec2::new(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0),
            );
            let uv = found.clamp(Vec2::ZERO, Vec2::splat(0.999));
            mesh.vertices.push(egui::epaint::Vertex {
                pos: window.lerp_inside(egui::vec2(share.x, share.y)),
                uv: egui::pos2(uv.x, uv.y),
                color: egui::Color32::WHITE,
            });
            if row > 0 && column > 0 {
                let (here, above) = (row * (CELLS + 1) + column, (row - 1) * (CELLS + 1) + column);
                mesh.indices
                    .extend([above - 1, above, here, above - 1, here, here - 1]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SHAPE: Vec2 = Vec2::new(16.0, 9.0);

    fn shot(rotation: Quat) -> EyeShot {
        EyeShot {
            rotation,
            edges: Rect::new(-1.3, -1.2, 1.0, 1.2),
        }
    }

    #[test]
    fn a_tremor_is_all_but_gone_and_a_turn_is_followed() {
        let (mut gaze, mut most_rad) = (Vec2::ZERO, 0f32);
        for frame in 0..900u16 {
            let tremor = Quat::from_rotation_y(0.02 * ops::sin(f32::from(frame) * 0.5));
            gaze = follow(Some(gaze), tremor, 1.0 / 90.0);
            most_rad = most_rad.max(gaze.x.abs());
        }
        assert!(most_rad < 0.005, "{most_rad}");
        assert!(follow(Some(gaze), Quat::from_rotation_y(1.0), 1.0 / 90.0).x > 0.9);
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn however_the_head_rolls_the_window_is_level_and_filled(yaw in -3f32..3.0, pitch in -1f32..1.0, roll in -1f32..1.0) {
            let shot = shot(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
            let gaze = follow(None, shot.rotation, 0.0);
            let height_of = |place| {
                let found = shot.find(gaze, SHAPE, place);
                let on_plane = shot.edges.min + Vec2::new(found.x, 1.0 - found.y) * shot.edges.size();
                (shot.rotation * on_plane.extend(-1.0).normalize()).y
            };
            prop_assert!((height_of(Vec2::X) - height_of(-Vec2::X)).abs() < 1e-4);
            for corner in [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
                prop_assert!(Rect::new(0.0, 0.0, 1.0, 1.0).contains(shot.find(gaze, SHAPE, corner)));
            }
        }
    }
}
