//! Shows terns: fidgeting on their perches, and on the wing.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::follow::Playhead;
use super::props::PropMaker;
use crate::base::math::{Pose, TICK_S, Tick};
use crate::frame::FramePhase;
use crate::state::parts::{Course, Tern};

const BEAT_HZ: f32 = 4.5;
const BEAT_RAD: f32 = 0.75;
const FOLDED_RAD: f32 = 1.4;
const FOLDED_SPAN: f32 = 0.6;
const TURN_PER_S: f32 = 9.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, pose.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct Plumage {
    head: Option<Entity>,
    /// Each with the sign of X on its side.
    wings: Vec<(Entity, f32)>,
    /// From 0 when they are folded to 1.
    spread: f32,
}

fn dress(added: On<Add, Tern>, mut maker: PropMaker) {
    let joints = maker.spawn("tern", ChildOf(added.entity)).joints;
    let wings = [("left-wing", -1.0), ("right-wing", 1.0)].into_iter();
    maker.commands.entity(added.entity).insert(Plumage {
        head: joints.get("head").copied(),
        wings: wings
            .filter_map(|(name, sign)| Some((*joints.get(name)?, sign)))
            .collect(),
        spread: 0.0,
    });
}

fn pose(
    mut terns: Query<(&Tern, &mut Plumage, &mut Transform)>,
    mut joints: Query<&mut Transform, Without<Tern>>,
    (playhead, time): (Res<Playhead>, Res<Time>),
) -> Result {
    for (tern, mut plumage, mut transform) in &mut terns {
        let [at, ahead] =
            [0.0, 0.1].map(|s| tern.position(playhead.tick(), playhead.share() * TICK_S + s));
        let is_flying = matches!(tern.course, Course::Flying { .. });
        // A climbing bird's body is flatter than its path.
        let heading = match (ahead - at) * Vec3::new(1.0, 0.4, 1.0) {
            way if way.xz().length() > 0.01 => Pose::facing(at, way).rotation,
            _ => tern.perch.pose().rotation,
        };
        transform.translation = at;
        transform
            .rotation
            .smooth_nudge(&heading, TURN_PER_S, time.delta_secs());
        plumage
            .spread
            .smooth_nudge(&f32::from(is_flying), 2.0 * TURN_PER_S, time.delta_secs());

        let (spread, own) = (plumage.spread, tern.perch.position.element_sum() * 7.3);
        let time_s = playhead.seconds_since(Tick(0)) + own;
        let beat_rad = ops::sin(time_s * BEAT_HZ * TAU) * BEAT_RAD * spread;
        for &(wing, sign) in &plumage.wings {
            let mut wing = joints.get_mut(wing)?;
            wing.rotation = Quat::from_rotation_y(-sign * FOLDED_RAD * (1.0 - spread))
                * Quat::from_rotation_z(sign * beat_rad);
            wing.scale = Vec3::new(
                FOLDED_SPAN.lerp(1.0, spread),
                1.0,
                FOLDED_SPAN.lerp(1.0, spread),
            );
        }
        if let Some(head) = plumage.head {
            // A bird's head moves in jerks.
            let glance_rad = ops::sin((time_s * 0.7).floor() * 12.9) * (1.0 - spread);
            let mut head = joints.get_mut(head)?;
            head.rotation
                .smooth_nudge(&Quat::from_rotation_y(glance_rad), 25.0, time.delta_secs());
        }
    }
    Ok(())
}
