//! Finds objectives that no player could meet.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::content::level::{Level, Objective};
use crate::content::{Content, Problem};
use crate::rules::stage::Stage;
use crate::rules::stage::reach::ReachableArea;
use crate::state::ObjectId;
use crate::state::parts::{Condition, Subject, Tool};

/// Of the places that an enemy could be shot from.
const SHOT_M: f32 = 20.0;

pub(super) fn unreachable(stage: &Stage, reach: &ReachableArea, content: &Content) -> Vec<Problem> {
    let possible = Possible::in_level(stage, reach, content);
    let objectives = stage.level.objectives.iter().filter(|it| !it.is_optional);
    let check = |objective: &Objective| {
        let lack = objective.when.iter().find_map(|it| possible.lack(it))?;
        Some(
            objective
                .origin
                .problem(format!("this objective is unreachable: {lack}")),
        )
    };
    objectives.filter_map(check).collect()
}

/// All that could come to pass.
#[derive(Default)]
struct Possible<'a> {
    facts: BTreeSet<&'a ObjectId>,
    flags: BTreeSet<&'a str>,
}

impl<'a> Possible<'a> {
    fn in_level(stage: &'a Stage, reach: &ReachableArea, content: &'a Content) -> Self {
        let (level, hands) = (&stage.level, &content.tuning.hands);
        let is_in_sight = |point: Vec3, range_m| {
            reach.near(point, range_m).any(|feet| {
                stage
                    .scenery
                    .is_clear(feet + Vec3::Y * content.tuning.body.eyes_m, point)
            })
        };
        let mut possible = Self::default();
        possible.facts.extend(
            level
                .triggers
                .iter()
                .filter(|it| reach.enters(it))
                .map(|it| &it.id),
        );
        let things = level.things.iter().filter(|it| {
            reach.is_near(it.place.position, 2.0)
                || is_in_sight(it.place.position + Vec3::Y * 0.1, hands.pull_m)
        });
        possible.facts.extend(things.map(|it| &it.id));
        // What a socket takes may be brought from another level.
        possible.facts.extend(
            level
                .props
                .iter()
                .filter(|it| reach.is_near(it.pose.position, hands.use_m + 1.0))
                .map(|it| &it.id),
        );
        possible.flags.extend(raised_earlier(level, content));

        let fixtures = level.fixtures.iter().filter(|it| {
            reach.unlocks(&it.part) && reach.is_near(it.place.position, hands.use_m + 1.0)
        });
        let fixtures: Vec<_> = fixtures.collect();
        let enemies: Vec<_> = level
            .enemies
            .iter()
            .filter(|it| is_in_sight(it.place.position + Vec3::Y, SHOT_M))
            .collect();
        loop {
            let before = possible.facts.len();
            for fixture in &fixtures {
                if possible.allows(&fixture.part.needs) {
                    possible
                        .facts
                        .extend([&fixture.id].into_iter().chain(&fixture.part.drives));
                }
            }
            for enemy in &enemies {
                let encounter = level
                    .encounters
                    .iter()
                    .find(|it| Some(&it.id) == enemy.part.encounter.as_ref());
                if encounter.is_none_or(|it| possible.lack(&it.trigger).is_none()) {
                    possible.facts.insert(&enemy.id);
                }
            }
            for (id, scene) in &level.scenes {
                if possible.allows(&scene.when) && possible.facts.insert(id) {
                    possible.flags.extend(
                        content.timelines[&scene.timeline]
                            .signal
                            .iter()
                            .map(|it| it.flag.as_str()),
                    );
                }
            }
            if possible.facts.len() == before {
                return possible;
            }
        }
    }

    fn allows(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|it| self.lack(it).is_none())
    }

    fn lack(&self, condition: &Condition) -> Option<String> {
        match &condition.subject {
            _ if condition.is_negated => None,
            Subject::Alarm => None,
            Subject::Flag(flag) => (!self.flags.contains(&flag[..]))
                .then(|| format!("no scene that can play raises `{flag}`")),
            Subject::Objects(ids) => ids
                .iter()
                .find(|&id| !self.facts.contains(id) && Tool::ALL.iter().all(|it| it.id() != *id))
                .map(|id| format!("the player cannot get to `{id}`, or cannot set it off")),
        }
    }
}

/// The flags that a level of the story may begin with.
fn raised_earlier<'a>(level: &Level, content: &'a Content) -> Vec<&'a str> {
    let story: Vec<String> = content.tuning.game.story().collect();
    let earlier = &story[..story.iter().position(|it| *it == level.name).unwrap_or(0)];
    let scenes = earlier
        .iter()
        .flat_map(|name| Level::load(name, content))
        .flat_map(|it| it.scenes);
    let signals = scenes.flat_map(|(_, scene)| &content.timelines[&scene.timeline].signal);
    signals.map(|it| it.flag.as_str()).collect()
}
