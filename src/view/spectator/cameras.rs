//! Desktop mode's three cameras on a replay.

use bevy::prelude::*;
use clap::ValueEnum;

use super::chase::{Chase, following};
use crate::base::Side;
use crate::base::math::Pose;
use crate::frame::{Live, Tracking, Unhurried};
use crate::view::{Drawn, Played, Spectating};

const FLYING_M_S: [f32; 2] = [4.0, 14.0];

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Viewpoint {
    /// The player's own
    #[default]
    Eyes,
    /// Behind the player
    Chase,
    /// Wherever the walking keys take it. In a video, it stands still and turns after the player
    Free,
}

/// Where the free camera starts. With none, it starts behind the player.
#[derive(Resource, Clone, Copy, Default)]
pub struct CameraSpot(pub Option<Vec3>);

/// Where the camera last was.
#[derive(Default)]
pub(super) struct Last {
    pose: Option<Pose>,
    chase: Chase,
}

pub(super) fn look(
    (viewpoint, played, tracking): (Res<Viewpoint>, Res<Played>, Tracking),
    (live, time, spectating): (Live, Res<Time<Real>>, Option<Res<Spectating>>),
    (spot, unhurried): (Res<CameraSpot>, Option<Res<Unhurried>>),
    (mut last, mut drawn): (Local<Last>, ResMut<Drawn>),
    mut commands: Commands,
) {
    let (own, head, seconds) = (
        tracking.poses().head.rotation,
        played.head,
        time.delta_secs(),
    );
    if *viewpoint != Viewpoint::Free || last.pose.is_none() {
        last.chase.turn(head, seconds);
    }
    let Last { pose, chase } = &mut *last;
    let before = *pose.get_or_insert_with(|| {
        let position = spot.0.unwrap_or_else(|| {
            chase
                .pose(head, own, seconds, live.judge().physics)
                .position
        });
        let pose = Pose::facing(position, head.position - position);
        chase.face(spot.0.map_or(head, |_| pose).heading());
        pose
    });
    let pose = match *viewpoint {
        Viewpoint::Eyes => head,
        Viewpoint::Chase => last.chase.pose(head, own, seconds, live.judge().physics),
        Viewpoint::Free if unhurried.is_some() => {
            let wanted = Pose::facing(before.position, head.position - before.position);
            before.lerp(wanted, following(seconds))
        }
        Viewpoint::Free => {
            let (controls, turned) = (tracking.controls(), last.chase.heading() * own);
            let push: Vec2 = Side::BOTH
                .map(|side| controls.sticks[side])
                .into_iter()
                .sum();
            let step = turned
                * Vec3::new(push.x, 0.0, -push.y)
                * FLYING_M_S[usize::from(controls.run)]
                * seconds;
            Pose::new(before.position + step, turned)
        }
    };
    last.pose = Some(pose);
    match (*viewpoint == Viewpoint::Eyes, spectating.is_some()) {
        (true, true) => commands.remove_resource::<Spectating>(),
        (false, false) => commands.insert_resource(Spectating),
        _ => {}
    }
    (drawn.head, drawn.hands) = (pose, default());
}
