//! A gunner's view, which looks down on the crosshair. Indoors, all that is overhead is cut away.

use bevy::prelude::*;

use crate::base::math::Pose;
use crate::frame::{FramePhase, Live};
use crate::input::GunnerAim;
use crate::session::GameView;
use crate::view::PlacePlayer;

const FOV_RAD: f32 = 0.7;
/// How far off the camera is, and how steeply it looks down: outdoors, and indoors.
const RANGE_M: [f32; 2] = [24.0, 14.0];
const PITCH_RAD: [f32; 2] = [0.85, 1.05];
/// Of the camera's height, as the crosshair goes over a roof.
const FOLLOWING_RATE: f32 = 4.0;

pub fn plugin(app: &mut App) {
    let spotting = spot
        .run_if(GunnerAim::is_manned)
        .after(PlacePlayer)
        .in_set(PlacePostView);
    app.init_resource::<PostView>()
        .init_resource::<GunnerAim>()
        .add_systems(Update, spotting.in_set(FramePhase::Follow));
}

/// After this, [`PostView`] is this frame's.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlacePostView;

#[derive(Resource, Default)]
pub struct PostView {
    pub pose: Pose,
    pub perspective: PerspectiveProjection,
    /// What is under the crosshair.
    pub mark: Vec3,
}

impl PostView {
    /// Puts a camera there.
    pub fn aim(&self, transform: &mut Transform, projection: &mut Projection) {
        *transform = self.pose.into();
        if let Projection::Perspective(perspective) = projection {
            *perspective = PerspectiveProjection {
                aspect_ratio: perspective.aspect_ratio,
                ..self.perspective
            };
        }
    }
}

/// Up the screen is the way that the level starts.
pub fn heading(game: &dyn GameView) -> Quat {
    game.stage().level.start.pose().rotation
}

fn spot(
    (aim, live, time): (Res<GunnerAim>, Live, Res<Time<Real>>),
    mut height_m: Local<Option<f32>>,
    mut view: ResMut<PostView>,
) {
    let (judge, feet) = (live.judge(), live.history().player().feet.position);
    let (mark, cut_m) = (judge.mark_under(aim.crosshair), judge.cut_m());
    let wanted_m = cut_m.map_or(mark.y, |_| feet.y);
    let height_m = height_m.get_or_insert(wanted_m);
    height_m.smooth_nudge(&wanted_m, FOLLOWING_RATE, time.delta_secs());

    let indoors = usize::from(cut_m.is_some());
    let rotation = heading(&*live) * Quat::from_rotation_x(-PITCH_RAD[indoors]);
    let mut position = mark.with_y(*height_m) + rotation * Vec3::Z * RANGE_M[indoors] * aim.zoom;
    let mut perspective = PerspectiveProjection {
        fov: FOV_RAD,
        ..default()
    };
    if let Some(cut_m) = cut_m {
        position.y = position.y.max(cut_m + 1.0);
        // The near plane lies level, so that the cut costs the shaders nothing.
        perspective.near_clip_plane = (rotation.inverse() * Vec3::NEG_Y).extend(cut_m - position.y);
    }
    *view = PostView {
        pose: Pose::new(position, rotation),
        perspective,
        mark,
    };
}
