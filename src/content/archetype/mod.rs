//! `enemies/`: the kinds of enemy. `docs/enemies.md` explains each number.
//!
//! Start with [`Archetype`]. Its attacks are in `weapon.rs`.

mod answer;
mod body;
mod perception;
mod removable;
mod shed;
mod trees;
mod weapon;

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub use answer::{PhaseAnswer, Riposte};
pub use body::{EnemyBody, Flinches, WeakPoint};
pub use perception::{CoverSense, Perception};
pub use removable::{RemovablePart, RemovableRole};
pub use shed::Shed;
pub use trees::BehaviourTrees;
pub use weapon::{
    AttackKind, GrenadeThrow, Melee, Provocation, Rivets, SHORTEST_WIND_UP_S, Telegraph, Weapon,
};

use super::animation::Animation;
use super::prefab::Prefabs;
use super::problem::within_limits;
use super::sound::Sounds;
use super::thing::ThingKind;
use super::tree::TreeSources;
use super::{ContentError, Files, Source};
use crate::base::math::Tick;
use crate::state::parts::{Attack, Battered, Health};
use removable::RemovableEntry;
use shed::ShedEntry;
use weapon::WeaponEntry;

/// Each has a bit on the blackboard.
const MOST_WEAPONS: usize = 32;
const MOST_PHASES: usize = 8;
const MOST_SHEDS: usize = 8;

/// A kind of enemy.
pub struct Archetype {
    pub prefab: String,
    /// Its file in `trees`.
    pub tree_path: String,
    pub animation: Animation,
    pub trees: BehaviourTrees,
    pub body: EnemyBody,
    pub senses: Perception,
    /// The first is the one that a plain `<Strike/>` uses.
    pub weapons: Vec<Weapon>,
    pub weak_point: Option<WeakPoint>,
    pub removable: Option<RemovablePart>,
    /// In the order in which they come off.
    pub sheds: Vec<Shed>,
    pub cover: CoverSense,
    /// The shares of its health at which the second and later phases begin.
    phases: Vec<f32>,
    /// One for each phase, or none at all.
    pub(super) answers: Vec<PhaseAnswer>,
    pub voice_pitch: f32,
    pub loot_flares: u8,
    pub score: u16,
    pub(super) advice: String,
}

impl Archetype {
    /// Counted from 0.
    pub fn phase(&self, health: Health) -> usize {
        let share = health.share();
        self.phases.iter().filter(|&&from| share <= from).count()
    }

    pub fn answer(&self, health: Health) -> Option<&PhaseAnswer> {
        self.answers.get(self.phase(health))
    }

    /// The health that it has as its next phase begins, or none in its last.
    pub fn points_at_next_phase(&self, health: Health) -> u16 {
        let later = self.phases.iter().filter(|&&from| health.share() > from);
        later
            .map(|from| (from * f32::from(health.full)) as u16)
            .max()
            .unwrap_or(0)
    }

    /// How long the lantern would now stop it for, if it would.
    pub fn dazzled_s(&self, health: Health) -> Option<f32> {
        self.senses.dazzled_s.filter(|_| {
            self.answer(health)
                .is_none_or(|it| it.by == Riposte::Counter)
        })
    }

    /// The parts that it has lost.
    pub fn shed_by(&self, battered: Option<&Battered>) -> impl Iterator<Item = &Shed> + use<'_> {
        self.sheds.iter().take(battered.map_or(0, |it| it.shed))
    }

    pub fn removable(&self, role: RemovableRole) -> Option<&RemovablePart> {
        self.removable.as_ref().filter(|it| it.role == role)
    }

    /// Whether its plate is shut over its weak point, if it has not been stripped of that.
    pub fn is_shut(&self, attack: &Attack, now: Tick) -> bool {
        self.removable(RemovableRole::Plate).is_some()
            && attack.blow.as_ref().is_none_or(|it| now < it.swings_at)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchetypeFile {
    prefab: Spanned<String>,
    tree: Spanned<String>,
    animation: Option<Spanned<String>>,
    #[serde(default)]
    loot_flares: u8,
    #[serde(default)]
    score: u16,
    #[serde(default)]
    advice: String,
    voice_pitch: Option<f32>,
    #[serde(default)]
    phases: Vec<f32>,
    answers: Option<Spanned<Vec<PhaseAnswer>>>,
    body: Spanned<EnemyBody>,
    senses: Perception,
    weak_point: Option<WeakPoint>,
    removable: Option<RemovableEntry>,
    #[serde(default)]
    sheds: Vec<ShedEntry>,
    #[serde(default)]
    cover: CoverSense,
    attack: Spanned<WeaponEntry>,
    #[serde(default)]
    other_attacks: BTreeMap<String, Spanned<WeaponEntry>>,
}

pub(super) fn load_all(
    files: &Files,
    prefabs: &Prefabs,
    sounds: &Sounds,
    things: &BTreeMap<String, ThingKind>,
) -> Result<BTreeMap<String, Archetype>, ContentError> {
    let paths = files.list("enemies", "toml").into_iter();
    paths
        .map(|(name, path)| {
            Ok((
                name,
                load(&files.read(&path)?, files, prefabs, sounds, things)?,
            ))
        })
        .collect()
}

fn load(
    source: &Source,
    files: &Files,
    prefabs: &Prefabs,
    sounds: &Sounds,
    things: &BTreeMap<String, ThingKind>,
) -> Result<Archetype, ContentError> {
    let file: ArchetypeFile = source.toml_of_positives()?;
    within_limits(
        source.whole(),
        &[
            (file.other_attacks.len() + 1, MOST_WEAPONS, "attacks"),
            (file.phases.len() + 1, MOST_PHASES, "phases"),
            (file.sheds.len(), MOST_SHEDS, "parts to shed"),
        ],
    )?;
    if let Some(answers) = file
        .answers
        .as_ref()
        .filter(|it| it.get_ref().len() != file.phases.len() + 1)
    {
        return Err(source.at(answers.span()).error(format!(
            "give one answer for each of its {} phases",
            file.phases.len() + 1
        )));
    }
    let body = file.body.get_ref();
    if body.armour > 1.0 || body.crouch_m >= body.height_m {
        let cause = "`armour` is a share, at most 1, and `crouch_m` is less than `height_m`";
        return Err(source.at(file.body.span()).error(cause));
    }
    let (prefab_name, prefab) = source.look_up(&file.prefab, "prefab", prefabs)?;
    let animation = match &file.animation {
        Some(name) => {
            let paths = files.list("animations", "toml");
            let (_, path) = source.look_up(name, "file in animations/", &paths)?;
            Animation::read(&files.read(path)?, prefab)?
        }
        None => Animation::usual(files, prefab)?,
    };
    let weapons = [("attack".into(), file.attack)]
        .into_iter()
        .chain(file.other_attacks)
        .map(|(name, entry)| {
            Weapon::read(name, entry, source, (prefab, &animation), (sounds, prefabs))
        });
    let weapons = ContentError::gather(weapons)?;
    let mut sheds = ContentError::gather(
        file.sheds
            .into_iter()
            .map(|it| it.read(source, (prefab, &weapons), things)),
    )?;
    sheds.sort_by(|a, b| b.below.total_cmp(&a.below));
    let paths = files.list("trees", "xml");
    let (_, tree_path) = source.look_up(&file.tree, "file in trees/", &paths)?;
    let trees = TreeSources::of_content(files.read(tree_path)?, files)?;
    Ok(Archetype {
        prefab: prefab_name.clone(),
        tree_path: tree_path.clone(),
        trees: BehaviourTrees::read(&trees, &weapons, file.phases.len() + 1)?,
        animation,
        weapons,
        body: file.body.into_inner(),
        senses: file.senses,
        weak_point: file.weak_point,
        removable: file
            .removable
            .map(|it| it.read(source, things))
            .transpose()?,
        sheds,
        cover: file.cover,
        phases: file.phases,
        answers: file.answers.map(Spanned::into_inner).unwrap_or_default(),
        voice_pitch: file.voice_pitch.unwrap_or(1.0),
        loot_flares: file.loot_flares,
        score: file.score,
        advice: file.advice,
    })
}
