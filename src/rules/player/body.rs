//! The body follows the head round the room, and falls.

use bevy::prelude::*;

use super::Player;
use super::walking::{glide, walk};
use crate::base::math::{TICK_S, level};
use crate::rules::health::Hurt;
use crate::rules::judge::RulesEnv;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::Cause;
use crate::state::parts::{Footing, MoveCause};

/// Tracking jitters by less than this, and the body need not.
const FOLLOW_SLACK_M: f32 = 0.005;
/// The furthest that the body goes after the head in a tick, so that it feels each step on the way.
const LONGEST_STRIDE_M: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    let moving = (follow_head, walk, glide, fall, follow_floor, drown).chain();
    app.add_systems(RunTick, moving.in_set(TickPhase::Move));
}

/// A body that cannot follow stays behind. The play space is never pushed back.
fn follow_head(mut player: Single<Player>, env: RulesEnv) {
    let (physics, body, head) = (&env.physics, player.body(), player.head().position);
    let gap = level(head - body.feet);
    if gap.length() < FOLLOW_SLACK_M
        || matches!(*player.footing, Footing::Gliding { .. } | Footing::Climbing)
    {
        return;
    }
    let next = physics.walk(body, gap.clamp_length_max(LONGEST_STRIDE_M));
    let is_leaning = gap.length() < env.library.tuning.body.lean_m;
    let is_blocked = level(next - body.feet).length() < FOLLOW_SLACK_M;
    player.feet.position = if is_leaning && physics.floor(next).is_none() {
        // Looking over an edge is not stepping off it.
        body.feet
    } else if is_blocked && !is_leaning && env.judge(&player).can_lean_to(head) {
        // The head has passed over something low, such as a table, so the body comes round.
        physics
            .standing_place(body.at(body.feet + gap))
            .unwrap_or(next)
    } else {
        next
    };
}

fn fall(mut player: Single<Player>, env: RulesEnv) {
    let (physics, body) = (&env.physics, player.body());
    let is_on_floor = || {
        physics
            .floor(body.feet)
            .is_some_and(|floor| body.feet.y - floor.point.y < 0.01)
    };
    let speed_m_s = match *player.footing {
        Footing::Falling { speed_m_s } => speed_m_s,
        Footing::Grounded if !is_on_floor() => 0.0,
        _ => return,
    };
    let speed_m_s = speed_m_s + env.library.tuning.body.gravity_m_s2 * TICK_S;
    let (fallen, has_landed) = physics.fall(body, speed_m_s * TICK_S);
    // Gravity only ever lowers the view. Feet that find a floor above them have taken a step.
    if fallen.y < body.feet.y {
        player.carry_to(MoveCause::Gravity, fallen);
    }
    player.feet.position = fallen;
    *player.footing = if has_landed {
        Footing::Grounded
    } else {
        Footing::Falling { speed_m_s }
    };
}

/// The feet take a step at once, and the play space eases after them.
fn follow_floor(mut player: Single<Player>, env: RulesEnv) {
    let most_m = env.library.tuning.body.floor_follow_m_s * TICK_S;
    let gap_m = player.feet.position.y + player.stance.lift_m - player.rig().position.y;
    player.shift(MoveCause::Floor, Vec3::Y * gap_m.clamp(-most_m, most_m));
}

fn drown(player: Single<Player>, env: RulesEnv, mut commands: Commands) {
    if player.feet.position.y < env.physics.sea_m - env.library.tuning.body.wading_depth_m {
        commands.trigger(Hurt::new(player.entity, u16::MAX, Cause::Sea));
    }
}
