//! Fills in each enemy's blackboard, and ticks the tree for the state that it is in.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::attack::{self, Turns};
use super::behaviour::TreeWalk;
use super::blackboard::{Blackboard, Facts};
use super::perception::Sighting;
use super::stand_off::StandOff;
use super::{Active, Orders};
use crate::base::math::Place;
use crate::content::archetype::{Provocation, Weapon};
use crate::content::tree::Root;
use crate::rules::judge::RulesEnv;
use crate::rules::player::PlayerReadOnly;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{AiState, Attack, Awareness, Battered, Enemy, Health, NavPath, Rng};

pub(super) fn plugin(app: &mut App) {
    let deciding = (attack::count_turns, think).chain();
    app.add_systems(RunTick, deciding.in_set(TickPhase::Decide));
}

#[derive(QueryData)]
struct Thinker {
    enemy: &'static Enemy,
    place: &'static Place,
    health: &'static Health,
    awareness: &'static Awareness,
    sighting: &'static Sighting,
    route: &'static NavPath,
    attack: &'static Attack,
    battered: Option<&'static Battered>,
}

fn think(
    mut enemies: Query<(Thinker, &mut AiState, &mut Orders), With<Active>>,
    player: Single<PlayerReadOnly>,
    mut rng: Single<&mut Rng>,
    (env, turns): (RulesEnv, Res<Turns>),
) {
    let (tuning, now) = (&env.library.fights.enemies, env.clock.now);
    let (quotas, head) = (&env.library.fights.quotas, player.head().position);
    let can_wait = |it: &ThinkerItem| {
        *it.awareness == Awareness::Calm && it.place.position.distance(head) > quotas.distant_m
    };
    let waiting = enemies.iter().filter(|(it, ..)| can_wait(it)).count();
    let mut turns_to_think =
        (now.0 as usize..).map(|it| it % waiting.div_ceil(quotas.distant_minds) == 0);
    for (it, mut ai, mut orders) in &mut enemies {
        if can_wait(&it) && turns_to_think.next() == Some(false) {
            continue;
        }
        let archetype = &env.library.archetypes[&it.enemy.archetype];
        let may_attack = now < ai.tracking_until && turns.is_free && it.attack.is_ready(now);
        let can_reach = |weapon| attack::can_reach(weapon, *it.place, *it.sighting, &player, &env);
        let is_whole = |index| {
            archetype
                .shed_by(it.battered)
                .all(|it| it.disables != Some(index))
        };
        let weapons = archetype
            .weapons
            .iter()
            .enumerate()
            .filter(|&(index, weapon)| may_attack && is_whole(index) && can_reach(weapon));
        let is_provoked = |weapon: &Weapon| match weapon.when {
            None => false,
            Some(Provocation::Foiled) => it.attack.foiled >= env.library.tactics.foiled,
            Some(Provocation::OutOfReach) => {
                ai.lead.is_some_and(|lead| it.route.has_reached(lead))
                    && !can_reach(&archetype.weapons[0])
            }
        };

        let facts = Facts {
            archetype,
            enemy: it.enemy,
            route: it.route,
            attack: it.attack,
            now,
            place: *it.place,
            sighting: *it.sighting,
            cover: ai.cover.map(|index| env.stage.level.cover[index].0),
            is_same_floor: ai.is_on_floor_of_lead(*it.place, tuning.storey_m),
            health: it.health.share(),
            certainty: ai.certainty(now, tuning.lead_s),
            usable: weapons.map(|(index, _)| 1 << index).sum(),
            reply: archetype
                .weapons
                .iter()
                .enumerate()
                .position(|(index, it)| {
                    may_attack && is_provoked(it) && is_whole(index) && can_reach(it)
                }),
        };
        let tree = archetype
            .trees
            .root(*it.awareness, archetype.phase(*it.health));
        let stand_off = StandOff::of(&facts, &ai, *it.awareness == Awareness::Combat);
        *orders = decide(tree, facts, &mut ai, &mut rng);
        let is_waiting_its_turn = || {
            !turns.is_free
                && archetype
                    .weapons
                    .iter()
                    .any(|it| it.when.is_none() && can_reach(it))
        };
        stand_off.end(
            &mut orders,
            &mut ai,
            &mut rng,
            &env.stage.navmesh,
            is_waiting_its_turn,
        );
    }
}

/// Ticks `tree`, after halting the one that was running if that is another.
fn decide(tree: Root, facts: Facts, ai: &mut AiState, rng: &mut Rng) -> Orders {
    let (forest, now) = (&facts.archetype.trees.forest, facts.now);
    let mut state = std::mem::take(&mut ai.nodes);
    let running = std::mem::replace(&mut ai.tree, tree);
    let mut agent = Blackboard {
        facts,
        ai,
        rng,
        orders: default(),
    };
    let mut walk = TreeWalk {
        forest,
        state: &mut state,
        agent: &mut agent,
        now,
    };
    if running != tree {
        walk.halt(running);
    }
    walk.tick(tree);
    agent.ai.nodes = state;
    agent.orders
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Tick;
    use crate::content::{Content, Files};

    #[test]
    fn no_tick_of_any_shipped_tree_allocates_and_a_swap_leaves_nothing_of_the_old_tree_running() {
        let content = Content::load(Files::default()).unwrap();
        let mut generator = fastrand::Rng::with_seed(1);
        for (name, archetype) in &content.archetypes {
            let enemy = Enemy {
                archetype: name.clone(),
                post: default(),
                patrol: vec![Vec3::X],
                encounter: None,
                wakes: Vec::new(),
            };
            let (route, attack, nodes) = (default(), default(), &archetype.trees.forest.nodes);
            let mut rng = Rng { seed: 1, serial: 0 };
            let mut ai = AiState {
                nodes: vec![0; nodes.len()],
                ..default()
            };
            let allocations = allocation_counter::measure(|| {
                for tick in 0..2000 {
                    let states = [Awareness::Calm, Awareness::Alert, Awareness::Combat];
                    let health = Health {
                        points: generator.u16(1..100),
                        full: 100,
                    };
                    let tree = archetype
                        .trees
                        .root(states[tick / 9 % 3], archetype.phase(health));
                    let facts = Facts {
                        archetype,
                        enemy: &enemy,
                        route: &route,
                        attack: &attack,
                        now: Tick(tick as u32),
                        place: default(),
                        sighting: [Sighting::Nothing, Sighting::Seen][generator.usize(..2)],
                        cover: generator.bool().then_some(Vec3::X),
                        is_same_floor: generator.bool(),
                        health: health.share(),
                        certainty: generator.f32(),
                        usable: generator.u32(..8),
                        reply: None,
                    };
                    ai.lead = Some(Vec3::NEG_Z * generator.f32() * 10.0);
                    decide(tree, facts, &mut ai, &mut rng);
                    let mut running = (0..nodes.len()).filter(|&node| ai.nodes[node] >> 31 == 1);
                    assert!(running.all(|node| (tree..nodes[tree].end).contains(&node)));
                }
            });
            assert_eq!(allocations.count_total, 0, "{name}");
        }
    }
}
