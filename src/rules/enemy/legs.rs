//! Enemies turn, and walk along the navmesh.

use bevy::prelude::*;

use super::Intent;
use super::attack::Arms;
use crate::content::archetype::Physique;
use crate::history::parts::{Attack, Clock, Enemy, Health, Route};
use crate::math::{Place, TICK_S, Tick, level, turn_between, yaw_of};
use crate::rules::judge::Bench;
use crate::rules::stage::Stage;
use crate::rules::tick::{RunTick, Step};

/// A goal that moves less than this keeps its path.
const SAME_GOAL_M: f32 = 0.3;
const REPLAN_S: f32 = 0.25;
/// The last corner counts as reached from this far, so that several enemies can share a goal.
const ARRIVAL_M: f32 = 0.45;
const CORNER_M: f32 = 0.1;
const SHOULDER_M_S: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    let legs = (walk, keep_apart).chain().after(Arms);
    app.add_systems(RunTick, legs.in_set(Step::Act));
}

impl Route {
    pub(super) fn leads_to(&self, point: Vec3) -> bool {
        self.goal
            .is_some_and(|goal| goal.distance(point) < SAME_GOAL_M)
    }

    /// The next corner on the way to `goal`. The path is found again when the goal has moved.
    fn next_corner(&mut self, from: Vec3, goal: Vec3, now: Tick, stage: &Stage) -> Option<Vec3> {
        if !self.leads_to(goal) && now >= self.replan_at {
            self.corners = stage.navmesh.path(from, goal).unwrap_or_default();
            self.corners.reverse();
            self.goal = Some(goal);
            self.replan_at = now.after(REPLAN_S);
        }
        while let Some(&corner) = self.corners.last() {
            let near_m = if self.corners.len() == 1 {
                ARRIVAL_M
            } else {
                CORNER_M
            };
            if level(corner - from).length() > near_m {
                return Some(corner);
            }
            self.corners.pop();
        }
        None
    }
}

fn walk(
    mut enemies: Query<(&Enemy, &Intent, &Attack, &mut Place, &mut Route)>,
    clock: Single<&Clock>,
    bench: Bench,
) {
    for (enemy, &intent, attack, mut place, mut route) in &mut enemies {
        let body = &bench.library.archetypes[&enemy.archetype].body;
        match intent {
            // A blow goes where it was aimed, so that stepping aside works.
            _ if attack.blow.is_some() => {}
            Intent::Stand | Intent::Strike { .. } => {}
            Intent::Face { yaw_rad } => *place = turned(*place, yaw_rad, body),
            Intent::Go { to, speed_m_s } => {
                let Some(corner) = route.next_corner(place.position, to, clock.now, &bench.stage)
                else {
                    continue;
                };
                let way = level(corner - place.position).normalize();
                *place = turned(*place, yaw_of(way), body);
                let stride = way * speed_m_s * TICK_S * place.forward().dot(way).max(0.0);
                place.position = on_floor(place.position + stride, &bench.stage);
            }
        }
    }
}

fn turned(place: Place, yaw_rad: f32, body: &Physique) -> Place {
    let most_rad = body.turn_deg_s.to_radians() * TICK_S;
    let turn_rad = turn_between(place.yaw_rad, yaw_rad).clamp(-most_rad, most_rad);
    Place::new(place.position, place.yaw_rad + turn_rad)
}

/// The navmesh is only near the floor, so the floor itself gives the height.
fn on_floor(point: Vec3, stage: &Stage) -> Vec3 {
    let floor = stage.scenery.floor(point).map(|floor| floor.point);
    floor
        .or_else(|| stage.navmesh.nearest(point))
        .unwrap_or(point)
}

/// Enemies that overlap shoulder each other aside, but never off the navmesh.
fn keep_apart(mut enemies: Query<(&Enemy, &Health, &mut Place)>, bench: Bench) {
    let radius_m = |enemy: &Enemy| bench.library.archetypes[&enemy.archetype].body.radius_m;
    let mut pairs = enemies.iter_combinations_mut();
    while let Some([(a, a_health, a_place), (b, b_health, b_place)]) = pairs.fetch_next() {
        let gap = a_place.position - b_place.position;
        if gap.length() >= radius_m(a) + radius_m(b) || !a_health.is_alive() || !b_health.is_alive()
        {
            continue;
        }
        // A little sideways, so that two who meet head on get past.
        let away = Quat::from_rotation_y(0.4) * level(gap).normalize_or(Vec3::X);
        for (mut place, away) in [(a_place, away), (b_place, -away)] {
            let pushed = place.position + away * SHOULDER_M_S * TICK_S;
            if let Some(on_mesh) = bench.stage.navmesh.nearest(pushed) {
                place.position = on_floor(on_mesh.with_y(pushed.y), &bench.stage);
            }
        }
    }
}
