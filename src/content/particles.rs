//! `particles.toml`: emitters. That file explains each field.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml_edit::DocumentMut;

use super::look::Colour;
use super::problem::{Origin, first_broken};
use super::{ContentError, Files, Source};

pub const MOST_IN_A_BURST: u16 = 100;
pub const MOST_A_SECOND: f32 = 200.0;
pub const LONGEST_LIFE_S: f32 = 10.0;

/// The shapes that `shaders/sprite.wgsl` draws, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpriteShape {
    Dot,
    Star,
    Ring,
    Diamond,
    Triangle,
    Streak,
    Puff,
    Feather,
    Down,
    Cross,
    Crescent,
}

impl SpriteShape {
    pub const ALL: [Self; 11] = {
        use self::SpriteShape::*;
        [
            Dot, Star, Ring, Diamond, Triangle, Streak, Puff, Feather, Down, Cross, Crescent,
        ]
    };
}

/// A pair is the least and the most, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emitter {
    pub sprites: Vec<SpriteShape>,
    #[serde(default)]
    pub burst: u16,
    #[serde(default)]
    pub per_second: f32,
    pub life_s: [f32; 2],
    /// At birth and at death.
    pub width_m: [f32; 2],
    /// At birth and at death.
    pub colour: [Colour; 2],
    #[serde(default)]
    pub velocity: Vec3,
    /// A speed in any direction, added to the velocity.
    #[serde(default)]
    pub scatter_m_s: [f32; 2],
    /// Downwards. What rises has less than none.
    #[serde(default)]
    pub gravity_m_s2: f32,
    /// The rate at which the air takes its speed.
    #[serde(default)]
    pub drag_per_s: f32,
    /// The share of the level's wind that it takes up.
    #[serde(default)]
    pub wind: f32,
    #[serde(default)]
    pub spin_deg_s: f32,
    /// With none, it is light, and adds to what is behind it.
    pub opacity: Option<f32>,
    /// How far it lights the world.
    #[serde(default)]
    pub light_m: f32,
}

pub type Emitters = BTreeMap<String, Arc<Emitter>>;

pub(super) fn load_all(files: &Files) -> Result<Emitters, ContentError> {
    let mut emitters = Emitters::new();
    for source in files.layers("particles.toml")? {
        emitters.extend(read(&source)?);
    }
    Ok(emitters)
}

pub fn read(source: &Source) -> Result<Emitters, ContentError> {
    let check = |(name, emitter): (String, Spanned<Emitter>)| {
        emitter.get_ref().check(&source.at(emitter.span()))?;
        Ok((name.to_lowercase(), Arc::new(emitter.into_inner())))
    };
    let entries: BTreeMap<String, Spanned<Emitter>> = source.toml()?;
    Ok(ContentError::gather(entries.into_iter().map(check))?
        .into_iter()
        .collect())
}

/// A file's text with this emitter in it. Only the values that differ are written again.
pub fn rewritten(source: &Source, name: &str, emitter: &Emitter) -> anyhow::Result<String> {
    // By way of text, in which a number has no more digits than it needs.
    let values =
        |it: &Emitter| serde_json::from_str::<serde_json::Map<_, _>>(&serde_json::to_string(it)?);
    let old = read(source)?
        .get(name)
        .map(|it| values(it))
        .transpose()?
        .unwrap_or_default();
    let text = source.unmarked();
    let mut document: DocumentMut = text.replace("\r\n", "\n").parse()?;
    let written = document
        .iter()
        .map(|(key, _)| key)
        .find(|it| it.to_lowercase() == name)
        .unwrap_or(name)
        .to_owned();
    let table = document
        .entry(&written)
        .or_insert(toml_edit::table())
        .as_table_like_mut()
        .context("an emitter is a table")?;
    for (key, value) in values(emitter)?
        .into_iter()
        .filter(|(key, value)| old.get(key) != Some(value))
    {
        if value.is_null() {
            table.remove(&key);
            continue;
        }
        let mut value: toml_edit::Value = value.to_string().replace(',', ", ").parse()?;
        match table.get_mut(&key).and_then(|it| it.as_value_mut()) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => _ = table.insert(&key, value.into()),
        }
    }
    let (mark, eol) = (
        &source.text()[..source.text().len() - text.len()],
        if text.contains("\r\n") { "\r\n" } else { "\n" },
    );
    Ok(format!("{mark}{}", document.to_string().replace('\n', eol)))
}

impl Emitter {
    fn check(&self, origin: &Origin) -> Result<(), ContentError> {
        let is_life = |life_s| (0.01..=LONGEST_LIFE_S).contains(life_s);
        first_broken(
            origin,
            [
                (
                    !self.sprites.is_empty(),
                    "an emitter needs some `sprites`".into(),
                ),
                (
                    self.burst <= MOST_IN_A_BURST,
                    format!("an emitter has a `burst` of at most {MOST_IN_A_BURST}"),
                ),
                (
                    (0.0..=MOST_A_SECOND).contains(&self.per_second),
                    format!("an emitter has 0 to {MOST_A_SECOND} `per_second`"),
                ),
                (
                    self.life_s.iter().all(is_life),
                    format!("an emitter has a life of 0.01 to {LONGEST_LIFE_S} s"),
                ),
                (
                    self.opacity
                        .is_none_or(|share| (0.0..=1.0).contains(&share)),
                    "an emitter has an `opacity` of 0 to 1".into(),
                ),
                (
                    self.width_m[0].min(self.width_m[1]).min(self.drag_per_s) >= 0.0,
                    "an emitter has no negative width or drag".into(),
                ),
            ],
        )
    }
}
