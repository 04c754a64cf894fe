//! The parts that come off an enemy as it is hurt, and what it is without them.

use std::collections::BTreeMap;
use std::iter::successors;

use serde::Deserialize;
use toml::Spanned;

use super::Weapon;
use super::removable::worn_kind;
use crate::content::prefab::Prefab;
use crate::content::thing::ThingKind;
use crate::content::{ContentError, Source};

pub struct Shed {
    /// The index of the joint that goes, with its children.
    pub joint: usize,
    /// The share of its health under which that happens.
    pub below: f32,
    /// The kind of thing that drops.
    pub thing: String,
    /// What its speed is multiplied by, from then on.
    pub pace: f32,
    /// How far it lists to its left.
    pub lean_deg: f32,
    /// The index of an attack that it can no longer make.
    pub disables: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShedEntry {
    joint: Spanned<String>,
    below: f32,
    thing: Spanned<String>,
    pace: Option<f32>,
    #[serde(default)]
    lean_deg: f32,
    disables: Option<Spanned<String>>,
}

impl ShedEntry {
    pub fn read(
        self,
        source: &Source,
        (prefab, weapons): (&Prefab, &[Weapon]),
        things: &BTreeMap<String, ThingKind>,
    ) -> Result<Shed, ContentError> {
        let joint = *source
            .look_up(&self.joint, "joint", &prefab.joint_indices())?
            .1;
        let others = weapons
            .iter()
            .map(|it| it.name.clone())
            .zip(0..)
            .skip(1)
            .collect();
        let disables = self.disables.map(|it| {
            source
                .look_up(&it, "other attack", &others)
                .map(|(_, &index)| index)
        });
        let disables = disables.transpose()?;
        // Promise 2: no attack loses its warning.
        let loses_its_light = |(index, weapon): &(usize, &Weapon)| {
            disables != Some(*index)
                && successors(weapon.warning.joint, |&it| prefab.joints[it].parent)
                    .any(|it| it == joint)
        };
        if let Some((_, weapon)) = weapons.iter().enumerate().find(loses_its_light) {
            let cause = format!(
                "this joint carries the light of `{}`, so it cannot come off",
                weapon.name
            );
            return Err(source.at(self.joint.span()).error(cause));
        }
        Ok(Shed {
            joint,
            below: self.below,
            thing: worn_kind(&self.thing, source, things)?,
            pace: self.pace.unwrap_or(1.0),
            lean_deg: self.lean_deg,
            disables,
        })
    }
}
