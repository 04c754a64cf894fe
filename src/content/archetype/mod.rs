//! `enemies/`: the kinds of enemy. `docs/enemies.md` explains each number.
//!
//! Start with [`Archetype`]. Its attacks are in `weapon.rs`.

mod answer;
mod removable;
mod shed;
mod weapon;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

pub use answer::{PhaseAnswer, Riposte};
pub use removable::{RemovablePart, RemovableRole};
pub use shed::Shed;
pub use weapon::{
    AttackKind, GrenadeThrow, Melee, Provocation, Rivets, SHORTEST_WIND_UP_S, Telegraph, Weapon,
};

use super::animation::Animation;
use super::prefab::Prefabs;
use super::sound::Sounds;
use super::source::within_limits;
use super::thing::ThingKind;
use super::tree::leaf::Repertoire;
use super::tree::{Forest, Root, TreeFile};
use super::{ContentError, Files, Source};
use crate::base::math::{Place, Tick, turn_between, yaw_of};
use crate::state::parts::{Attack, Awareness, Battered, EnemyPosture, Health};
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
    answers: Vec<PhaseAnswer>,
    pub voice_pitch: f32,
    pub loot_flares: u8,
    pub score: u16,
    advice: String,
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

    /// For a player whom it has felled.
    pub fn advice(&self, health: Health) -> &str {
        self.answer(health).map_or(&self.advice, |it| &it.advice)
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

    fn read(source: &Source, weapons: &[Weapon], phases: usize) -> Result<Self, ContentError> {
        let file = TreeFile::parse(source)?;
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyBody {
    pub health: u16,
    pub height_m: f32,
    pub radius_m: f32,
    /// How much lower it is in a crouch, behind cover or under a lintel.
    #[serde(default)]
    pub crouch_m: f32,
    /// Its radius when it draws itself in to pass a doorway.
    squeezed_radius_m: Option<f32>,
    pub patrol_m_s: f32,
    pub search_m_s: f32,
    pub chase_m_s: f32,
    pub turn_deg_s: f32,
    /// The share of a hit that its armour stops.
    #[serde(default)]
    pub armour: f32,
    #[serde(default)]
    pub flinches: Flinches,
}

impl EnemyBody {
    pub fn height_in(&self, bearing: EnemyPosture) -> f32 {
        match bearing {
            EnemyPosture::Upright => self.height_m,
            EnemyPosture::Crouched | EnemyPosture::Reloading => self.height_m - self.crouch_m,
        }
    }

    /// The radius and the height of the least opening that it can pass.
    pub fn passage_m(&self) -> (f32, f32) {
        let radius_m = self.squeezed_radius_m.unwrap_or(self.radius_m);
        (radius_m, self.height_in(EnemyPosture::Crouched))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flinches {
    #[default]
    Always,
    /// Only at a hit that its armour does not meet.
    WhenPierced,
    Never,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perception {
    pub eye_height_m: f32,
    pub sight_m: f32,
    shuttered_sight_m: Option<f32>,
    pub cone_deg: f32,
    pub hearing_m: f32,
    pub memory_s: f32,
    /// How long it stays in combat once it no longer knows where the player is.
    #[serde(default)]
    pub hunt_s: f32,
    /// With this, a lantern that opens in its face stops it for so long.
    dazzled_s: Option<f32>,
}

impl Perception {
    pub fn eye(&self, place: Place) -> Vec3 {
        place.position + Vec3::Y * self.eye_height_m
    }

    /// Whether a point is in its cone of sight.
    pub fn faces(&self, place: Place, point: Vec3) -> bool {
        turn_between(place.yaw_rad, yaw_of(point - place.position)).abs()
            <= self.cone_deg.to_radians() / 2.0
    }

    pub fn shuttered_sight_m(&self) -> f32 {
        self.shuttered_sight_m.unwrap_or(self.sight_m / 2.0)
    }
}

/// A place on the body that no armour covers. It can be hit only from its own side.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeakPoint {
    pub at: Vec3,
    pub radius_m: f32,
    /// What a hit there is multiplied by.
    pub factor: f32,
}

/// Which cover will do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CoverSense {
    /// From the enemy.
    pub search_m: f32,
    pub reinforcement_search_m: f32,
    /// From the player.
    pub nearest_m: f32,
    pub furthest_m: f32,
}

impl Default for CoverSense {
    fn default() -> Self {
        Self {
            search_m: 8.0,
            reinforcement_search_m: 25.0,
            nearest_m: 3.0,
            furthest_m: 15.0,
        }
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
    Ok(Archetype {
        prefab: prefab_name.clone(),
        tree_path: tree_path.clone(),
        trees: BehaviourTrees::read(&files.read(tree_path)?, &weapons, file.phases.len() + 1)?,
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
