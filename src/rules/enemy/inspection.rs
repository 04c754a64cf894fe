//! An enemy's mind, worked out from the History alone, so that a replay can show it as play does.

use super::behaviour::{NodeState, standings};
use super::blackboard::{Blackboard, Facts};
use super::perception::Sighting;
use crate::content::tree::leaf::{BlackboardKey, KEYS};
use crate::content::tree::{Forest, Root};
use crate::history::History;
use crate::rules::Judge;
use crate::state::Object;
use crate::state::parts::Rng;

pub struct Inspection<'a> {
    pub forest: &'a Forest,
    /// The tree that it is running, and how each node of that stands.
    pub root: Root,
    pub standings: Vec<NodeState>,
    pub blackboard: Vec<(&'static str, String)>,
}

impl<'a> Judge<'a> {
    /// `None` if that is no enemy, or was recorded with other trees.
    pub fn inspect(&self, it: &Object, history: &History) -> Option<Inspection<'a>> {
        let (enemy, place, mut ai) = (it.enemy.as_ref()?, it.place?, it.ai.clone()?);
        let (archetype, tuning) = (
            self.content.archetypes.get(&enemy.archetype)?,
            &self.content.fights.enemies,
        );
        let (forest, root) = (&archetype.trees.forest, ai.tree);
        (ai.nodes.len() == forest.nodes.len() && root < forest.nodes.len()).then_some(())?;
        let standings = standings(forest, root, &ai.nodes, self.now);

        let player = self.exposure(history.player().head().position, history.player().lantern);
        let sighting = Sighting::of(
            player,
            (place, &archetype.senses, &ai),
            (self.now, &self.content.tactics.stealth),
            self.physics,
        );
        let facts = Facts {
            archetype,
            enemy,
            route: it.route.as_ref()?,
            attack: it.attack.as_ref()?,
            now: self.now,
            place,
            sighting: if enemy.wakes.is_empty() {
                sighting
            } else {
                Sighting::Nothing
            },
            cover: ai
                .cover
                .and_then(|index| Some(self.stage.level.cover.get(index)?.0)),
            is_same_floor: ai.is_on_floor_of_lead(place, tuning.storey_m),
            health: it.health?.share(),
            certainty: ai.certainty(self.now, tuning.lead_s),
            usable: 0,
            reply: None,
        };
        let board = Blackboard {
            facts,
            ai: &mut ai,
            rng: &mut Rng { seed: 0, serial: 0 },
            orders: Default::default(),
        };
        let show = |key| match key {
            BlackboardKey::Flag(flag) => Some(board.flag(flag).to_string()),
            BlackboardKey::Number(number) => Some(board.number(number))
                .filter(|&it| it < f32::MAX)
                .map(|it| format!("{it:.2}")),
            BlackboardKey::Point(point) => board.point(point).map(|it| format!("{it:.1}")),
        };
        let blackboard = KEYS.map(|(name, key)| (name, show(key).unwrap_or("not known".into())));
        Some(Inspection {
            forest,
            root,
            standings,
            blackboard: blackboard.into(),
        })
    }
}
