//! `enemies/`: the kinds of enemy. `enemies/watchman.toml` explains each number.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::model::Prefabs;
use super::tree::Tree;
use super::{ContentError, Files};

/// Promise 2: an attack shows for at least this long before it can land.
pub const SHORTEST_WIND_UP_S: f32 = 0.3;

/// A kind of enemy.
pub struct Archetype {
    pub prefab: String,
    pub tree: Tree,
    pub body: Physique,
    pub senses: Senses,
    pub attack: Melee,
    pub loot_flares: u8,
    pub score: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Physique {
    pub health: u16,
    pub height_m: f32,
    pub radius_m: f32,
    pub patrol_m_s: f32,
    pub search_m_s: f32,
    pub chase_m_s: f32,
    pub turn_deg_s: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Senses {
    pub eye_height_m: f32,
    pub sight_m: f32,
    pub cone_deg: f32,
    pub hearing_m: f32,
    pub memory_s: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Melee {
    pub range_m: f32,
    pub reach_m: f32,
    pub arc_deg: f32,
    pub damage: u16,
    pub interval_s: f32,
    wind_up_s: Spanned<f32>,
    pub swing_s: f32,
}

impl Melee {
    /// Never less than [`SHORTEST_WIND_UP_S`].
    pub fn wind_up_s(&self) -> f32 {
        *self.wind_up_s.get_ref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchetypeFile {
    prefab: Spanned<String>,
    tree: Spanned<String>,
    #[serde(default)]
    loot_flares: u8,
    #[serde(default)]
    score: u16,
    body: Physique,
    senses: Senses,
    attack: Melee,
}

pub(super) fn load_all(
    files: &Files,
    prefabs: &Prefabs,
) -> Result<BTreeMap<String, Archetype>, ContentError> {
    let trees = files.list("trees", "xml");
    let load = |(name, path): (String, String)| {
        let source = files.read(&path)?;
        let file: ArchetypeFile = source.toml_of_positives()?;
        if file.attack.wind_up_s() < SHORTEST_WIND_UP_S {
            let cause = format!("every attack must show for at least {SHORTEST_WIND_UP_S} s");
            return Err(source.at(file.attack.wind_up_s.span()).error(cause));
        }
        let (_, tree_path) = source.look_up(&file.tree, "file in trees/", &trees)?;
        let archetype = Archetype {
            prefab: source.look_up(&file.prefab, "prefab", prefabs)?.0.clone(),
            tree: Tree::parse(&files.read(tree_path)?)?,
            body: file.body,
            senses: file.senses,
            attack: file.attack,
            loot_flares: file.loot_flares,
            score: file.score,
        };
        Ok((name, archetype))
    };
    files
        .list("enemies", "toml")
        .into_iter()
        .map(load)
        .collect()
}
