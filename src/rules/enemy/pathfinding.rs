//! Finds enemies' paths, a few on each tick.

use bevy::prelude::*;

use super::{Active, Motion, Orders};
use crate::base::math::{Place, Tick, level};
use crate::rules::judge::RulesEnv;
use crate::rules::stage::{OnStage, OpenDoors};
use crate::state::ObjectId;
use crate::state::parts::{NavPath, Travel};

/// A goal that moves less than this keeps its path.
const SAME_GOAL_M: f32 = 0.3;
const REPLAN_S: f32 = 0.25;
const CORNER_M: f32 = 0.15;

impl NavPath {
    /// Whether the enemy has come as near to this point as it can.
    pub(super) fn has_reached(&self, point: Vec3) -> bool {
        self.leads_to(point) && self.corners.is_empty()
    }

    /// The next corner that an enemy here has yet to pass.
    pub(super) fn next_corner(&mut self, from: Vec3, arrival_m: f32) -> Option<Vec3> {
        while let Some(&corner) = self.corners.last() {
            let near_m = if self.corners.len() == 1 {
                arrival_m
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

    fn leads_to(&self, point: Vec3) -> bool {
        self.goal
            .is_some_and(|goal| goal.distance(point) < SAME_GOAL_M)
    }
}

/// When a door opens or shuts, every path is found again. One that it cuts is dropped at once.
pub(super) fn watch_doors(
    mut routes: Query<(&Place, &mut NavPath), With<Active>>,
    fixtures: Query<(&ObjectId, &Travel)>,
    stage: Res<OnStage>,
    mut open: ResMut<OpenDoors>,
) {
    let doorways = &stage.navmesh.doorways;
    *open = doorways.open(fixtures.iter().map(|(id, travel)| (id, travel.share)));
    for (place, mut route) in routes.iter_mut().filter(|(_, r)| r.open_doors != open.0) {
        let ends = route.corners.iter().skip(1).chain([&place.position]);
        let is_cut = |(&from, &to): (&Vec3, &Vec3)| doorways.cut(from, to, *open);
        if route.corners.iter().zip(ends).any(is_cut) {
            route.corners.clear();
        }
        (route.goal, route.open_doors) = (None, open.0);
    }
}

pub(super) fn find_paths(
    mut enemies: Query<(Entity, &Place, &Orders, &mut NavPath), With<Active>>,
    (env, open): (RulesEnv, Res<OpenDoors>),
    mut waiting: Local<Vec<(Tick, Entity, Vec3)>>,
) -> Result {
    let now = env.clock.now;
    waiting.extend(
        enemies
            .iter()
            .filter_map(|(entity, _, orders, route)| match orders.motion {
                Motion::Go { to, .. } if !route.leads_to(to) && now >= route.replan_at => {
                    Some((route.replan_at, entity, to))
                }
                _ => None,
            }),
    );
    waiting.sort_by_key(|&(due, ..)| due);
    for (_, entity, goal) in waiting.drain(..).take(env.library.fights.quotas.paths) {
        let (_, place, _, mut route) = enemies.get_mut(entity)?;
        let path = env.stage.navmesh.path_through(place.position, goal, *open);
        route.corners = path.unwrap_or_default();
        route.corners.reverse();
        (route.goal, route.replan_at) = (Some(goal), now.after(REPLAN_S));
    }
    Ok(())
}
