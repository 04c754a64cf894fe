//! The service that finds cover, somewhere to flee to, and somewhere to search. No two enemies hold one point of cover.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_6};

use bevy::prelude::*;

use super::attack::has_room;
use super::{Active, Orders, Search};
use crate::base::math::{Place, level, nearest_on, path_length};
use crate::content::archetype::{Archetype, AttackKind};
use crate::rules::judge::RulesEnv;
use crate::rules::stage::OpenDoors;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{AiState, Awareness, Enemy};

/// Cover is judged against a player who is standing.
const THREAT_HEIGHT_M: f32 = 1.6;
/// What shields a point is at most this far from it.
const SHIELD_M: f32 = 1.6;
/// Nearer cover must be nearer by this much.
const GAIN_M: f32 = 1.0;
/// Only so many of the best places are tried, for shelter and then for a way there.
const MOST_JUDGED: usize = 24;
const MOST_PATHS: usize = 3;
/// How far off a refuge is looked for.
const BOLT_M: f32 = 6.0;
/// The way there keeps this far from the player, or as far as the enemy already is.
const BERTH_M: f32 = 2.0;
/// Hiding places are looked for this far round a lead, and at most this long a walk away.
const SEARCH_RINGS_M: [f32; 3] = [2.5, 4.0, 6.0];
const LONGEST_SEARCH_M: f32 = 14.0;
const SAME_PLACE_M: f32 = 2.2;
const CROUCHED_M: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (review_cover, serve).chain().in_set(TickPhase::Search),
    );
}

/// Cover that is flanked, too far off or no longer needed is given up.
fn review_cover(
    mut enemies: Query<(&Enemy, &Awareness, &mut AiState), With<Active>>,
    env: RulesEnv,
) {
    for (enemy, &awareness, mut ai) in &mut enemies {
        let Some(index) = ai.cover else { continue };
        let archetype = &env.library.archetypes[&enemy.archetype];
        let point = env.stage.level.cover[index].0;
        let threat = ai.lead.filter(|_| awareness == Awareness::Combat);
        if !threat.is_some_and(|at| {
            is_in_range(point, at, archetype) && shields(point, at, archetype, &env)
        }) {
            ai.cover = None;
        }
    }
}

fn serve(
    mut enemies: Query<(Entity, &Enemy, &Place, &Orders, &mut AiState), With<Active>>,
    (env, open): (RulesEnv, Res<OpenDoors>),
) {
    let now = env.clock.now;
    for _ in 0..env.library.fights.quotas.searches {
        let waiting = enemies.iter().filter_map(|(entity, .., orders, ai)| {
            let served_at = ai.search.map(|(at, _)| at);
            (served_at != Some(now)).then_some((served_at, entity, orders.search?))
        });
        let Some((_, entity, search)) = waiting.min_by_key(|&(served_at, ..)| served_at) else {
            return;
        };
        let mut is_claimed = vec![false; env.stage.level.cover.len()];
        for index in enemies.iter().filter_map(|(.., ai)| ai.cover) {
            is_claimed[index] = true;
        }
        let leads = Vec::from_iter(
            enemies
                .iter()
                .filter_map(|(.., ai)| ai.lead.filter(|_| search == Search::HidingPlace)),
        );
        let Ok((_, enemy, place, _, mut ai)) = enemies.get_mut(entity) else {
            return;
        };
        let seeker = ai.lead.map(|threat| Seeker {
            from: place.position,
            threat,
            env: &env,
            open: *open,
        });
        let has_found = match search {
            Search::Refuge => {
                ai.refuge = seeker.and_then(|seeker| seeker.refuge());
                ai.refuge.is_some()
            }
            Search::HidingPlace => {
                let found = seeker.and_then(|seeker| seeker.hiding_place(&ai.searched, &leads));
                if let Some(done) = found.and_then(|it| ai.lead.replace(it)) {
                    ai.searched.push(done);
                }
                found.is_some()
            }
            Search::Cover | Search::NearerCover => {
                let found = seeker.and_then(|seeker| seeker.cover(enemy, search, &is_claimed));
                ai.cover = found.or(ai.cover);
                found.is_some()
            }
        };
        ai.search = Some((now, has_found));
    }
}

fn is_in_range(point: Vec3, threat: Vec3, archetype: &Archetype) -> bool {
    (archetype.cover.nearest_m..=archetype.cover.furthest_m).contains(&point.distance(threat))
}

/// Whether something close by hides a crouching body there from the threat, and can be fired over.
fn shields(point: Vec3, threat: Vec3, archetype: &Archetype, env: &RulesEnv) -> bool {
    let chest = point + Vec3::Y * archetype.body.passage_m().1 * 0.7;
    let head = threat + Vec3::Y * THREAT_HEIGHT_M;
    !env.physics
        .is_clear(chest, chest.move_towards(head, SHIELD_M))
        && match &archetype.weapons[0].kind {
            AttackKind::Rivets(gun) => has_room(gun, point, head, env),
            AttackKind::Melee(_) | AttackKind::Grenade(_) => true,
        }
}

struct Seeker<'a, 'w, 's> {
    from: Vec3,
    threat: Vec3,
    env: &'a RulesEnv<'w, 's>,
    open: OpenDoors,
}

impl Seeker<'_, '_, '_> {
    /// The free point that is nearest to the threat, of those in range that shield from it.
    fn cover(&self, enemy: &Enemy, search: Search, is_claimed: &[bool]) -> Option<usize> {
        let archetype = &self.env.library.archetypes[&enemy.archetype];
        let search_m = match enemy.encounter {
            Some(_) => archetype.cover.reinforcement_search_m,
            None => archetype.cover.search_m,
        };
        let nearer_than_m = match search {
            Search::NearerCover => self.from.distance(self.threat) - GAIN_M,
            _ => f32::MAX,
        };
        let points = self.env.stage.level.cover.iter().map(|&(at, _)| at);
        let mut points: Vec<(usize, Vec3)> = points.enumerate().collect();
        points.retain(|&(index, at)| {
            !is_claimed[index]
                && at.distance(self.from) <= search_m
                && at.distance(self.threat) < nearer_than_m
                && is_in_range(at, self.threat, archetype)
        });
        points.sort_by(|&(_, a), &(_, b)| self.compare(a, b));
        let judged = points.into_iter().take(MOST_JUDGED);
        let sheltered = judged.filter(|&(_, at)| shields(at, self.threat, archetype, self.env));
        let found = sheltered
            .take(MOST_PATHS)
            .find(|&(_, at)| self.can_get_to(at));
        found.map(|(index, _)| index)
    }

    /// The place close by that is furthest from the threat, if any is much further than this.
    fn refuge(&self) -> Option<Vec3> {
        let away = level(self.from - self.threat).normalize_or(Vec3::X) * BOLT_M;
        let mut places: Vec<Vec3> = (0..8u8)
            .map(|eighth| self.from + Quat::from_rotation_y(f32::from(eighth) * FRAC_PI_4) * away)
            .filter_map(|at| self.env.stage.navmesh.nearest(at))
            .filter(|at| at.distance(self.threat) > self.from.distance(self.threat) + GAIN_M)
            .collect();
        places.sort_by(|&a, &b| self.compare(b, a));
        places
            .into_iter()
            .take(MOST_PATHS)
            .find(|&at| self.can_get_to(at))
    }

    /// The place nearest to where the search began that it cannot see into, that it has not tried, and that no other is
    /// making for.
    fn hiding_place(&self, searched: &[Vec3], leads: &[Vec3]) -> Option<Vec3> {
        if searched.len() >= self.env.library.tactics.stealth.hiding_places {
            return None;
        }
        let (origin, navmesh) = (
            *searched.first().unwrap_or(&self.threat),
            &self.env.stage.navmesh,
        );
        let ring = |radius_m| {
            (0..12u8).map(move |hour| {
                origin + Quat::from_rotation_y(f32::from(hour) * FRAC_PI_6) * Vec3::Z * radius_m
            })
        };
        let is_hidden = |at: &Vec3| {
            !self.env.physics.is_clear(
                self.from + Vec3::Y * THREAT_HEIGHT_M,
                at + Vec3::Y * CROUCHED_M,
            )
        };
        let is_close = |&at: &Vec3| {
            let path = navmesh
                .path_through(self.from, at, self.open)
                .unwrap_or_default();
            path.last().is_some_and(|end| end.distance(at) < GAIN_M)
                && path_length(&path) < LONGEST_SEARCH_M
        };
        SEARCH_RINGS_M
            .into_iter()
            .flat_map(ring)
            .filter_map(|at| navmesh.nearest(at))
            .filter(|at| {
                searched
                    .iter()
                    .chain(leads)
                    .all(|it| it.distance(*at) > SAME_PLACE_M)
            })
            .filter(is_hidden)
            .take(MOST_PATHS * 2)
            .find(is_close)
    }

    fn compare(&self, a: Vec3, b: Vec3) -> std::cmp::Ordering {
        a.distance(self.threat).total_cmp(&b.distance(self.threat))
    }

    fn can_get_to(&self, place: Vec3) -> bool {
        let berth_m = BERTH_M.min(self.from.distance(self.threat) * 0.7);
        let is_wide =
            |leg: &[Vec3]| nearest_on(leg[0], leg[1], self.threat).distance(self.threat) >= berth_m;
        let path = self
            .env
            .stage
            .navmesh
            .path_through(self.from, place, self.open);
        path.is_some_and(|path| path.windows(2).all(is_wide))
    }
}
