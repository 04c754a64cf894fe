//! `materials.toml`: what things are made of. That file explains each field.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::look::Look;
use super::particles::Emitter;
use super::problem::first_broken;
use super::sound::{Cue, Sounds};
use super::{ContentError, Files};

/// How a thing behaves, sounds and feels.
pub struct PhysicalMaterial {
    pub bounce: f32,
    pub friction: f32,
    /// As a share of the sea's.
    pub density: f32,
    pub hardness: f32,
    /// What the distance at which its knock is heard by enemies and terns is multiplied by.
    pub loudness: f32,
    pub knock: Cue,
    pub scrape: Cue,
    pub roll: Cue,
    pub breakage: Option<Breakage>,
}

pub struct Breakage {
    pub speed_m_s: f32,
    pub sound: Cue,
    pub splinters: Arc<Emitter>,
}

pub type Materials = BTreeMap<String, Arc<PhysicalMaterial>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MaterialEntry {
    bounce: f32,
    friction: f32,
    density: f32,
    hardness: f32,
    loudness: Option<f32>,
    knock: Spanned<String>,
    scrape: Spanned<String>,
    roll: Spanned<String>,
    breaks: Option<BreakageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BreakageEntry {
    speed_m_s: f32,
    sound: Spanned<String>,
    splinters: Spanned<String>,
}

impl PhysicalMaterial {
    pub(super) fn cues(&self) -> impl Iterator<Item = &Cue> {
        let broken = self.breakage.iter().map(|it| &it.sound);
        [&self.knock, &self.scrape, &self.roll]
            .into_iter()
            .chain(broken)
    }
}

pub(super) fn load_all(
    files: &Files,
    look: &Look,
    sounds: &Sounds,
) -> Result<Materials, ContentError> {
    let mut materials = Materials::new();
    for source in files.layers("materials.toml")? {
        for (name, entry) in source.toml::<BTreeMap<String, Spanned<MaterialEntry>>>()? {
            let (origin, entry) = (source.at(entry.span()), entry.into_inner());
            let loudness = entry.loudness.unwrap_or(1.0);
            let limits = [
                ("bounce", entry.bounce, 0.0..=0.9),
                ("friction", entry.friction, 0.05..=2.0),
                ("density", entry.density, 0.1..=25.0),
                ("hardness", entry.hardness, 0.0..=1.0),
                ("loudness", loudness, 0.0..=3.0),
                (
                    "speed_m_s",
                    entry.breaks.as_ref().map_or(1.0, |it| it.speed_m_s),
                    1.0..=100.0,
                ),
            ];
            first_broken(
                &origin,
                limits.map(|(key, value, range)| {
                    (
                        range.contains(&value),
                        format!("`{key}` must be from {} to {}", range.start(), range.end()),
                    )
                }),
            )?;
            let breakage = |it: BreakageEntry| {
                Ok(Breakage {
                    speed_m_s: it.speed_m_s,
                    sound: sounds.named(&it.sound, &source)?,
                    splinters: source
                        .look_up(&it.splinters, "emitter", &look.emitters)?
                        .1
                        .clone(),
                })
            };
            let material = PhysicalMaterial {
                bounce: entry.bounce,
                friction: entry.friction,
                density: entry.density,
                hardness: entry.hardness,
                loudness,
                knock: sounds.named(&entry.knock, &source)?,
                scrape: sounds.named(&entry.scrape, &source)?,
                roll: sounds.named(&entry.roll, &source)?,
                breakage: entry.breaks.map(breakage).transpose()?,
            };
            materials.insert(name.to_lowercase(), material.into());
        }
    }
    Ok(materials)
}
