//! A desk's three cameras on a replay.

use bevy::prelude::*;
use clap::ValueEnum;

use crate::input::{Feed, Side};
use crate::math::{Pose, turn_between};
use crate::rules::space::Space;
use crate::session::Live;
use crate::view::{Drawn, Onlooking, Played};

const BOOM_M: f32 = 2.8;
/// The boom's rest, above the line of sight.
const BOOM_PITCH_RAD: f32 = -0.3;
/// Enough that the view does not fade for a wall.
const CLEARANCE_M: f32 = 0.2;
const FOLLOWING_RATE: f32 = 3.0;
const FLYING_M_S: [f32; 2] = [4.0, 14.0];

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Viewpoint {
    /// The player's own
    #[default]
    Eyes,
    /// Behind the player
    Chase,
    /// Wherever the walking keys take it
    Free,
}

/// Where the camera last was.
#[derive(Default)]
pub(super) struct Last {
    pose: Option<Pose>,
    /// The heading that the desk's own looking is added to.
    yaw_rad: f32,
    boom_m: f32,
}

pub(super) fn look(
    (viewpoint, played, feed): (Res<Viewpoint>, Res<Played>, Res<Feed>),
    (live, time, onlooking): (Live, Res<Time<Real>>, Option<Res<Onlooking>>),
    (mut last, mut drawn): (Local<Last>, ResMut<Drawn>),
    mut commands: Commands,
) {
    let (own, head, seconds) = (feed.newest.head.rotation, played.head, time.delta_secs());
    let follow = if last.pose.is_some() {
        1.0 - (-FOLLOWING_RATE * seconds).exp()
    } else {
        1.0
    };
    if *viewpoint != Viewpoint::Free || last.pose.is_none() {
        last.yaw_rad += turn_between(last.yaw_rad, head.heading()) * follow;
    }
    let turned = Quat::from_rotation_y(last.yaw_rad) * own;
    let pose = match *viewpoint {
        Viewpoint::Eyes => head,
        Viewpoint::Chase => {
            let rotation = turned * Quat::from_rotation_x(BOOM_PITCH_RAD);
            let most_m = boom_m(head.position, rotation * Vec3::Z, live.judge().space);
            // It pulls in at once, and lets out slowly.
            last.boom_m = last.boom_m.lerp(most_m, follow).min(most_m);
            Pose::new(head.position + rotation * Vec3::Z * last.boom_m, rotation)
        }
        Viewpoint::Free => {
            let controls = feed.controls();
            let push: Vec2 = Side::BOTH
                .map(|side| controls.sticks[side])
                .into_iter()
                .sum();
            let step = turned
                * Vec3::new(push.x, 0.0, -push.y)
                * FLYING_M_S[usize::from(controls.run)]
                * seconds;
            Pose::new(last.pose.unwrap_or(head).position + step, turned)
        }
    };
    last.pose = Some(pose);
    match (*viewpoint == Viewpoint::Eyes, onlooking.is_some()) {
        (true, true) => commands.remove_resource::<Onlooking>(),
        (false, false) => commands.insert_resource(Onlooking),
        _ => {}
    }
    (drawn.head, drawn.hands) = (pose, default());
}

/// How far the camera can go that way from the head, with room round it all the way.
fn boom_m(head: Vec3, way: Vec3, space: &Space) -> f32 {
    let radius_m = space.clearance(head, CLEARANCE_M) * 0.95;
    let is_open = |length_m: f32| space.is_wide_open(head, head + way * length_m, radius_m);
    if is_open(BOOM_M) {
        return BOOM_M;
    }
    let halve = |(open_m, shut_m): (f32, f32), _| match open_m.midpoint(shut_m) {
        middle_m if is_open(middle_m) => (middle_m, shut_m),
        middle_m => (open_m, middle_m),
    };
    (0..8).fold((0.0, BOOM_M), halve).0
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::{Content, Files};
    use crate::rules::stage::Stage;

    static RANGE: LazyLock<Stage> =
        LazyLock::new(|| Stage::load("range", &Content::load(Files::default()).unwrap()).unwrap());

    proptest! {
        #![proptest_config(crate::math::seeded())]

        /// The wall's face is at x = 7.3.
        #[test]
        fn the_boom_is_whole_in_the_open_and_pulls_in_just_short_of_a_wall(x in 3.0..7f32, turn_rad in -0.6..0.6f32) {
            let (head, way) = (Vec3::new(x, 1.6, -21.0), Quat::from_rotation_y(turn_rad) * Vec3::X);
            let room_m = ((7.3 - CLEARANCE_M * 0.95 - x) / way.x).min(BOOM_M);
            prop_assert!((boom_m(head, way, &RANGE.scenery) - room_m).abs() < 0.02);
        }
    }
}
