//! The body follows the head round the room, walks, and falls.

use bevy::prelude::*;

use super::Player;
use crate::content::Library;
use crate::history::parts::Footing;
use crate::history::{Cause, Event, ObjectId};
use crate::math::{TICK_S, level};
use crate::rules::chronicle::Context;
use crate::rules::health::Hurt;
use crate::rules::judge::Bench;
use crate::rules::stage::OnStage;
use crate::rules::tick::{RunTick, Step, TickInput, playing};
use crate::settings::{Locomotion, Settings};

/// Tracking jitters by less than this, and the body need not.
const FOLLOW_SLACK_M: f32 = 0.005;
/// The furthest that the body goes after the head in a tick, so that it feels each step on the way.
const LONGEST_STRIDE_M: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    let moving = (follow_head, walk, fall, follow_floor, drown)
        .chain()
        .run_if(playing);
    app.add_systems(RunTick, (arrive, moving).chain().in_set(Step::Move));
}

fn arrive(mut player: Single<Player>, mut context: ResMut<Context>) {
    if *player.footing == Footing::Arriving {
        let at = player.feet.position;
        player.jump_to(at);
        let actor = ObjectId::player();
        context.push(Event::Arrival { actor, at });
    }
}

/// A body that cannot follow stays behind. The play space is never pushed back.
fn follow_head(mut player: Single<Player>, bench: Bench) {
    let (space, lean_m) = (&bench.stage.space, bench.library.tuning.body.lean_m);
    let (feet, head) = (player.feet.position, player.head().position);
    let gap = level(head - feet);
    if gap.length() < FOLLOW_SLACK_M {
        return;
    }
    let next = space.walk(feet, gap.clamp_length_max(LONGEST_STRIDE_M));
    let is_leaning = gap.length() < lean_m;
    let is_blocked = level(next - feet).length() < FOLLOW_SLACK_M;
    player.feet.position = if is_leaning && space.floor(next).is_none() {
        // Looking over an edge is not stepping off it.
        feet
    } else if is_blocked && !is_leaning && bench.judge(feet).can_lean_to(head) {
        // The head has passed over something low, such as a table, so the body comes round.
        space.standing_place(feet + gap).unwrap_or(next)
    } else {
        next
    };
}

fn walk(
    mut player: Single<Player>,
    settings: Single<&Settings>,
    input: Res<TickInput>,
    bench: Bench,
) {
    let tuning = &bench.library.tuning;
    let stick = input.controls.sticks[settings.handedness.other()];
    let push = past_dead_zone(stick, tuning.sticks.dead_zone);
    if settings.locomotion != Locomotion::Smooth || push == Vec2::ZERO {
        return;
    }
    let heading = Quat::from_rotation_y(player.head().yaw());
    let stride = heading * Vec3::new(push.x, 0.0, -push.y) * tuning.body.walk_m_s * TICK_S;
    let feet = player.feet.position;
    player.feet.position = bench.stage.space.walk(feet, stride);
    let walked = level(player.feet.position - feet);
    player.rig.0.position += walked;
}

fn fall(mut player: Single<Player>, bench: Bench) {
    let (space, feet) = (&bench.stage.space, player.feet.position);
    let speed_m_s = match *player.footing {
        Footing::Falling { speed_m_s } => speed_m_s,
        _ if space
            .floor(feet)
            .is_some_and(|floor| feet.y - floor.point.y < 0.01) =>
        {
            return;
        }
        _ => 0.0,
    };
    let speed_m_s = speed_m_s + bench.library.tuning.body.gravity_m_s2 * TICK_S;
    let (fallen, has_landed) = space.fall(feet, speed_m_s * TICK_S);
    player.feet.position = fallen;
    player.rig.0.position += fallen - feet;
    *player.footing = if has_landed {
        Footing::Grounded
    } else {
        Footing::Falling { speed_m_s }
    };
}

/// The feet take a step at once, and the play space eases after them.
fn follow_floor(mut player: Single<Player>, library: Res<Library>) {
    let most_m = library.tuning.body.floor_follow_m_s * TICK_S;
    let gap_m = player.feet.position.y - player.rig.position.y;
    player.rig.0.position.y += gap_m.clamp(-most_m, most_m);
    player.feet.yaw_rad = player.head().yaw();
}

fn drown(
    player: Single<Player>,
    stage: Res<OnStage>,
    library: Res<Library>,
    mut commands: Commands,
) {
    if player.feet.position.y < stage.level.sea_m - library.tuning.body.wading_depth_m {
        commands.trigger(Hurt {
            entity: player.entity,
            amount: u16::MAX,
            cause: Cause::Sea,
        });
    }
}

/// Rescales a stick so that it rises from nothing at the dead zone's edge to 1 at the rim.
pub(super) fn past_dead_zone(stick: Vec2, dead_zone: f32) -> Vec2 {
    let push = (stick.length().min(1.0) - dead_zone).max(0.0) / (1.0 - dead_zone).max(f32::EPSILON);
    stick.normalize_or_zero() * push
}
