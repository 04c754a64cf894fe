//! The behaviour trees of one kind of enemy.

use std::collections::BTreeMap;

use super::{MOST_PHASES, Weapon};
use crate::content::ContentError;
use crate::content::tree::leaf::Repertoire;
use crate::content::tree::{Forest, Root, TreeFile, TreeSources};
use crate::state::parts::Awareness;

/// A tree for each state. States may share one.
pub struct BehaviourTrees {
    pub forest: Forest,
    calm: Root,
    alert: Root,
    /// One for each phase.
    combat: Vec<Root>,
}

impl BehaviourTrees {
    pub fn root(&self, awareness: Awareness, phase: usize) -> Root {
        match awareness {
            Awareness::Calm => self.calm,
            Awareness::Alert => self.alert,
            Awareness::Combat => self.combat[phase],
        }
    }

    pub(super) fn read(
        sources: &TreeSources,
        weapons: &[Weapon],
        phases: usize,
    ) -> Result<Self, ContentError> {
        let file = TreeFile::parse(sources)?;
        file.check_all_are_used(|id| {
            let phase = id
                .strip_prefix("phase")
                .and_then(|number| number.parse().ok());
            matches!(id, "calm" | "alert" | "combat") || matches!(phase, Some(1..=MOST_PHASES))
        })?;
        let names = weapons.iter().map(|weapon| weapon.name.as_str());
        let repertoire = Repertoire {
            attacks: names.zip(0..).collect(),
        };
        let (mut forest, mut built) = (Forest::default(), BTreeMap::new());
        let mut first_of = |ids: &[&str]| {
            let id = ids.iter().find(|id| file.has(id)).map(|&id| id.to_owned());
            if !built.contains_key(&id) {
                let root = file.build_tree(id.as_deref(), &repertoire, &mut forest)?;
                built.insert(id.clone(), root);
            }
            Ok(built[&id])
        };
        Ok(Self {
            calm: first_of(&["Calm"])?,
            alert: first_of(&["Alert"])?,
            combat: (1..=phases)
                .map(|phase| first_of(&[&format!("Phase{phase}"), "Combat"]))
                .collect::<Result<_, _>>()?,
            forest,
        })
    }
}
