//! Terns, which the player alone sets off, and which give the player away.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::judge::RulesEnv;
use super::noise::{Noise, NoiseKind};
use super::physics::Physics;
use super::player::PlayerReadOnly;
use super::tick::{RunTick, TickPhase};
use crate::base::math::{Place, TICK_S, Tick, level};
use crate::content::Library;
use crate::content::fights::TernTuning;
use crate::state::parts::{Clock, Course, Lantern, Tern};
use crate::state::{Event, ObjectId};

/// From a bird's feet to the middle of it.
const BREAST: Vec3 = Vec3::new(0.0, 0.15, 0.0);
const WINGS_M: f32 = 0.6;
/// A bird with less room than this to go away in goes straight up, if that is better.
const CRAMPED_M: f32 = 2.0;
/// A bird in the air looks ahead once in so many ticks.
const LOOK_EVERY: u32 = 15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, (take_fright, fly).chain().in_set(TickPhase::Flock))
        .add_observer(hear);
}

pub(super) fn bundle(number: u32, perch: Place) -> impl Bundle {
    let tern = Tern {
        perch,
        far_end: perch.position,
        wheel_m: 0.0,
        course: Course::Perched,
    };
    (ObjectId::numbered("tern", number), tern)
}

fn hear(
    noise: On<Noise>,
    mut terns: Query<&mut Tern>,
    clock: Single<&Clock>,
    library: Res<Library>,
) {
    let tuning = &library.fights.terns;
    let (within_m, until) = match noise.source {
        NoiseKind::Shot => (tuning.hearing_m, clock.now),
        NoiseKind::Thrown { loudness } => (tuning.startle_m * loudness, clock.now),
        NoiseKind::Footfall { .. } | NoiseKind::Call { .. } => return,
        NoiseKind::Birds { .. } => (tuning.alarm_m, clock.now.after(tuning.alarm_s)),
    };
    for mut tern in &mut terns {
        if tern.course == Course::Perched
            && tern.perch.position.distance_squared(noise.at) <= within_m * within_m
        {
            tern.course = Course::Alarmed {
                until,
                fright: noise.lead(),
            };
        }
    }
}

fn take_fright(
    mut terns: Query<(&ObjectId, &mut Tern)>,
    player: Single<(PlayerReadOnly, &Lantern)>,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    let (player, lantern) = player.into_inner();
    let (head, tuning, now) = (
        player.head().position,
        &env.library.fights.terns,
        env.clock.now,
    );
    let startle_m = match lantern {
        Lantern::Open => tuning.startle_m,
        Lantern::Shuttered => tuning.shuttered_startle_m,
    };
    for (id, mut tern) in &mut terns {
        let at = tern.perch.position;
        let sees_player =
            || at.distance(head) <= startle_m && env.physics.is_clear(head, at + BREAST);
        let fright = match tern.course {
            Course::Perched if sees_player() => player.floor_under_head(),
            Course::Alarmed { until, fright } if now >= until => fright,
            _ => continue,
        };
        tern.far_end = clear_end(at, escape(at, head, tuning), &env.physics);
        let room_m = env
            .physics
            .clearance(tern.far_end + BREAST, 2.0 * tuning.wheel_m + WINGS_M);
        tern.wheel_m = (room_m - WINGS_M).clamp(0.0, tern.far_end.distance(at)) / 2.0;
        tern.course = course(&tern, [0.0, 1.0], now, tuning);
        context.push(Event::Startle {
            actor: id.clone(),
            to: tern.far_end,
        });
        commands.trigger(Noise {
            at,
            source: NoiseKind::Birds { fright },
        });
    }
}

/// Where a bird makes for: as far again from the player, and up.
fn escape(bird: Vec3, player: Vec3, tuning: &TernTuning) -> Vec3 {
    bird + level(bird - player).clamp_length_max(tuning.furthest_m) + Vec3::Y * tuning.rise_m
}

/// As far towards `wanted` as the walls allow.
fn clear_end(perch: Vec3, wanted: Vec3, physics: &Physics) -> Vec3 {
    let short_of_wall = |to: Vec3| {
        let wall = physics.ray(perch + BREAST, to + BREAST);
        wall.map_or(to, |wall| {
            (wall.point - BREAST).move_towards(perch, WINGS_M)
        })
    };
    let (away, up) = (short_of_wall(wanted), short_of_wall(perch.with_y(wanted.y)));
    let is_cramped = away.distance(perch) < CRAMPED_M.min(up.distance(perch));
    if is_cramped { up } else { away }
}

fn course(tern: &Tern, [from, to]: [f32; 2], now: Tick, tuning: &TernTuning) -> Course {
    let length_m = tern.perch.position.distance(tern.far_end) * (to - from).abs();
    Course::Flying {
        from,
        to,
        since: now,
        seconds: length_m / tuning.speed_m_s,
    }
}

fn fly(mut terns: Query<&mut Tern>, player: Single<PlayerReadOnly>, env: RulesEnv) {
    let (head, tuning, now) = (
        player.head().position,
        &env.library.fights.terns,
        env.clock.now,
    );
    let turns = terns.iter_mut().skip((now.0 % LOOK_EVERY) as usize);
    for mut tern in turns.step_by(LOOK_EVERY as usize) {
        let Course::Flying {
            to, since, seconds, ..
        } = tern.course
        else {
            continue;
        };
        let (share, flown_s) = (tern.share(now, 0.0), now.seconds_since(since));
        let has_player_left = tern.perch.position.distance(head) > tuning.return_m;
        let next = match to == 0.0 {
            true if flown_s >= seconds => Course::Perched,
            true if !has_player_left => course(&tern, [share, 1.0], now, tuning),
            false if has_player_left && flown_s >= tuning.aloft_s.max(seconds) => {
                course(&tern, [share, 0.0], now, tuning)
            }
            _ => tern.course,
        };
        // A door or a lift may have come into its line since it set out.
        let mut next_level = Tern {
            course: next,
            ..*tern
        };
        let [here, ahead] =
            [0.0, 2.0 * LOOK_EVERY as f32 * TICK_S].map(|s| next_level.position(now, s));
        if !env.physics.is_clear(here + BREAST, ahead + BREAST) {
            next_level.course = course(&tern, [share; 2], now, tuning);
        }
        tern.set_if_neq(next_level);
    }
}
