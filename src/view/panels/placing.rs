//! Stands a panel where it can be read: in view, short of the walls, and clear of what is being looked at.

use bevy::prelude::*;

use super::{menu, subtitles};
use crate::base::Side;
use crate::base::math::{Place, Pose, pitch_of, turn_between, yaw_of};
use crate::frame::FlatScreen;
use crate::rules::anatomy;
use crate::rules::physics::Physics;
use crate::state::settings::Settings;

/// Two eyes strain to read anything nearer. A panel that has less room is drawn over the wall.
const NEAREST_M: f32 = 0.3;
/// A panel stands at eye level, unless that is further than this from the gaze.
const OFF_GAZE_DEG: f32 = 12.0;
/// The middle of a panel that is further off the gaze than this is out of view.
const IN_VIEW_DEG: f32 = 35.0;
/// What is being looked at is taken to be this near the gaze.
const LOOKED_AT_DEG: f32 = 10.0;
/// The furthest that a drifting line falls behind the gaze, to one side and downwards.
const MOST_LAG_DEG: Vec2 = Vec2::new(20.0, 12.0);

/// A flat screen has no depth, so there a panel comes nearer than the hands, which would hide it.
const ON_SCREEN_M: f32 = 0.12;
const SCREEN_MARGIN: f32 = 0.04;
const WRIST_RADIUS_M: f32 = 0.06;

/// The way to face from the head, to a panel that is to be read now.
pub fn ahead(head: Pose) -> Pose {
    let pitch_rad = pitch_of(head.forward());
    let off_rad = OFF_GAZE_DEG.to_radians();
    let tilt = Quat::from_rotation_x(pitch_rad - pitch_rad.clamp(-off_rad, off_rad));
    Place::new(head.position, head.heading()).pose() * Pose::new(Vec3::ZERO, tilt)
}

pub fn is_in_view(head: Pose, panel: &Transform) -> bool {
    let way = panel.translation - head.position;
    head.forward().angle_between(way) < IN_VIEW_DEG.to_radians() && way.dot(*panel.back()) < 0.0
}

/// A panel straight ahead of a head in this pose, enlarged by `scale`. Near a wall it comes closer
/// and shrinks to match, so that its text is the same size to the eye.
pub fn stand(
    facing: Pose,
    distance_m: f32,
    size_m: Vec2,
    scale: f32,
    physics: &Physics,
) -> Transform {
    let head = facing.position;
    let spots =
        [-0.5, 0.0, 0.5].map(|x| [-0.5, 0.0, 0.5].map(|y| Vec2::new(x, y) * size_m * scale));
    let room = spots.as_flattened().iter().filter_map(|spot| {
        let spot = facing.point(spot.extend(-distance_m));
        // From inside a solid nothing else is seen, so there is nothing to keep clear of.
        let range_m = Some(physics.ray(head, spot)?.point.distance(head)).filter(|&it| it > 0.0)?;
        Some(0.9 * range_m / spot.distance(head))
    });
    let share = room
        .fold(1.0, f32::min)
        .max((NEAREST_M / distance_m).min(1.0));
    let pose = Pose::new(
        facing.point(Vec3::NEG_Z * distance_m * share),
        facing.rotation,
    );
    Transform::from(pose).with_scale(Vec3::splat(share * scale))
}

/// A panel that is fixed to a flat screen, as large as fits this share of its width and height. The
/// `anchor` is from -1, against the left or the bottom edge, to 1.
pub fn on_screen(
    head: Pose,
    screen: FlatScreen,
    size_m: Vec2,
    share: Vec2,
    anchor: Vec2,
) -> Transform {
    let half_m = screen.half_size_m * ON_SCREEN_M;
    let scale = (2.0 * half_m * share / size_m).min_element();
    let middle = anchor * (half_m - half_m.y * SCREEN_MARGIN - size_m * scale / 2.0);
    Transform::from(head * Pose::new(middle.extend(-ON_SCREEN_M), Quat::IDENTITY))
        .with_scale(Vec3::splat(scale))
}

/// Where the menu opens, for a head in a headset.
pub fn menu_at(head: Pose, text_size: f32, physics: &Physics) -> Transform {
    stand(ahead(head), menu::MENU_M, menu::SIZE_M, text_size, physics)
}

/// Which way someone whose head is out of bounds should step.
pub fn way_back(head: Pose, feet: Vec3) -> &'static str {
    match turn_between(head.heading(), yaw_of(feet - head.position)).to_degrees() {
        -67.5..=67.5 => "forward",
        67.5..=112.5 => "left",
        -112.5..=-67.5 => "right",
        _ => "back",
    }
}

/// A ball that a line must not cover.
#[derive(Clone, Copy, Debug)]
pub struct Attended {
    pub at: Vec3,
    pub radius_m: f32,
}

impl Attended {
    pub fn wrist(hand: Pose, side: Side, settings: &Settings) -> Self {
        Self {
            at: anatomy::wrist(hand, side, settings.wearing()).position,
            radius_m: WRIST_RADIUS_M * settings.text_size,
        }
    }
}

/// The angles from a subtitle's nearer edge to the gaze and to the wrist, if its speaker is just where the head is looking.
pub fn room_round_a_subtitle(head: Pose, wrist: Option<Attended>, text_size: f32) -> [f32; 2] {
    let half_height_rad = subtitles::HEIGHT_M * text_size / 2.0;
    let line = give_way(head, [half_height_rad, 0.0], head, wrist);
    let off_rad =
        |way: Vec3| pitch_of((line.rotation.inverse() * way).with_x(0.0)).abs() - half_height_rad;
    let off_wrist_rad = wrist.map(|it| {
        off_rad(it.at - head.position) - ops::atan2(it.radius_m, it.at.distance(head.position))
    });
    [off_rad(head.forward()), off_wrist_rad.unwrap_or_default()]
}

/// Moves the way to a line of text as little as keeps it in view and off the gaze. The line reaches
/// `half_height_rad` either side, and has `before_rad` of other lines between it and the gaze. It is
/// under the gaze, or over it while the `wrist` is being read.
pub fn give_way(
    wanted: Pose,
    [half_height_rad, before_rad]: [f32; 2],
    head: Pose,
    wrist: Option<Attended>,
) -> Pose {
    let gaze = Pose::facing(head.position, head.forward());
    let angles = |way: Vec3| {
        let local = gaze.rotation.inverse() * way;
        Vec2::new(yaw_of(local), pitch_of(local))
    };
    let (wanted, lag) = (angles(wanted.forward()), MOST_LAG_DEG * 1f32.to_radians());
    let (clear_rad, own_rad) = (LOOKED_AT_DEG.to_radians(), half_height_rad + before_rad);
    let (yaw_rad, pitch_rad) = match wrist {
        Some(Attended { at, radius_m }) => {
            // The line is a flat band, so it is the view from the side that counts.
            let way = (gaze.rotation.inverse() * (at - head.position)).with_x(0.0);
            let half_rad = ops::atan2(radius_m, way.length());
            let (top_rad, bottom_rad) = (pitch_of(way) + half_rad, pitch_of(way) - half_rad);
            // A wrist that is held high leaves room only below.
            let (over_rad, under_rad) = (top_rad.max(clear_rad), bottom_rad.min(-clear_rad));
            (
                0.0,
                if over_rad <= -under_rad + clear_rad {
                    over_rad + own_rad
                } else {
                    under_rad - own_rad
                },
            )
        }
        None => {
            let highest_rad = -clear_rad - own_rad;
            (
                wanted.x.clamp(-lag.x, lag.x),
                wanted.y.clamp(highest_rad - lag.y, highest_rad),
            )
        }
    };
    gaze * Pose::new(
        Vec3::ZERO,
        Quat::from_euler(EulerRot::YXZ, yaw_rad, pitch_rad, 0.0),
    )
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::{Content, Files};
    use crate::rules::stage::Stage;
    use crate::view::panels::menu::MENU_M;

    static BOATHOUSE: LazyLock<Stage> = LazyLock::new(|| {
        Stage::load("boathouse", &Content::load(Files::default()).unwrap()).unwrap()
    });

    fn any_rotation() -> impl Strategy<Value = Quat> {
        let angles = (-PI..PI, -FRAC_PI_2..FRAC_PI_2, -PI..PI);
        angles.prop_map(|(yaw, pitch, roll)| Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn from_any_pose_the_menu_is_in_view_within_reach_and_as_large_to_the_eye(
            at in prop::array::uniform3(-4.0..4.0f32), rotation in any_rotation(), text_size in 1.0..1.5f32,
        ) {
            let head = Pose::new(BOATHOUSE.level.start.position + Vec3::from(at), rotation);
            let menu = menu_at(head, text_size, &BOATHOUSE.scenery);
            let way = menu.translation - head.position;
            prop_assert!(is_in_view(head, &menu) && head.forward().angle_between(way).to_degrees() < OFF_GAZE_DEG + 4.0);
            prop_assert!((NEAREST_M - 1e-3..MENU_M + 1e-3).contains(&way.length()));
            prop_assert!((menu.scale.x * MENU_M / way.length() - text_size).abs() < 1e-3);
            let is_short_of_walls = BOATHOUSE.scenery.is_clear(head.position, menu.translation);
            let is_in_a_solid = BOATHOUSE.scenery.clearance(head.position, 1.0) < 1e-3;
            prop_assert!(is_short_of_walls || is_in_a_solid || way.length() < NEAREST_M + 1e-3);
        }

        #[test]
        fn a_line_is_in_view_and_covers_neither_the_gaze_nor_the_wrist(
            rotation in any_rotation(), wanted in any_rotation(),
            wrist in prop::option::of(prop::array::uniform2(-0.17..0.17f32)),
        ) {
            let (head, half_height_rad) = (Pose::new(Vec3::Y, rotation), 0.08);
            let wrist = wrist.map(|[x, y]| Attended { at: head.point(Vec3::new(x, y, -0.35)), radius_m: 0.07 });
            let line = give_way(Pose::new(Vec3::Y, wanted), [half_height_rad, 0.0], head, wrist);
            let off_line_rad = |way: Vec3| pitch_of((line.rotation.inverse() * way).with_x(0.0)).abs() - half_height_rad;
            prop_assert!(head.forward().angle_between(line.forward()).to_degrees() < 34.0);
            prop_assert!(off_line_rad(head.forward()).to_degrees() > 8.0);
            if let Some(wrist) = wrist {
                prop_assert!(off_line_rad(wrist.at - head.position) > 0.13);
            }
        }
    }
}
