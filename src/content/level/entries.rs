//! The objects and objectives that a level file lists.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::encounters::EncounterEntry;
use super::names::Named;
use super::{Encounter, Level, LevelReader, Marker, Objective, read_each};
use crate::base::math::{Place, Pose, digest};
use crate::content::ContentError;
use crate::state::parts::{Enemy, Fixture, FixtureKind, Trigger, TriggerEffect};

/// Two lines of the wrist instrument.
const LONGEST_TEXT_CHARS: usize = 44;
const HIGHEST_RISE_M: f32 = 50.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TriggerEntry {
    pub name: Spanned<String>,
    effect: TriggerEffect,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    size: Option<Vec3>,
    prefab: Option<Spanned<String>>,
    thing: Option<Spanned<String>>,
    restock_s: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EnemyEntry {
    pub name: Spanned<String>,
    archetype: Spanned<String>,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    patrol: Vec<Vec3>,
    #[serde(default)]
    wakes: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectiveEntry {
    text: Spanned<String>,
    hint: Option<Spanned<String>>,
    reach: Option<Spanned<String>>,
    #[serde(default)]
    defeat: Vec<Spanned<String>>,
    #[serde(default)]
    when: Vec<Spanned<String>>,
    #[serde(default)]
    optional: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FixtureEntry {
    pub name: Spanned<String>,
    kind: FixtureKind,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    rise_m: f32,
    drives: Option<Spanned<String>>,
    key: Option<Spanned<String>>,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
    rides: Option<Spanned<String>>,
    prefab: Option<Spanned<String>>,
    returns_s: Option<f32>,
    #[serde(default)]
    hooked: bool,
}

impl LevelReader<'_> {
    pub fn trigger(&self, entry: TriggerEntry) -> Result<Marker<Trigger>, ContentError> {
        let (id, origin) = self.names.id(&entry.name);
        let prefabs = &self.content.prefabs;
        let prefab = entry
            .prefab
            .map(|name| self.source.look_up(&name, "prefab", prefabs));
        let prefab = prefab.transpose()?.map(|(name, _)| name.clone());
        let thing = entry
            .thing
            .map(|it| self.placeable(it.get_ref(), &self.source.at(it.span())))
            .transpose()?;
        if thing.is_some() && (prefab.is_some() || !entry.effect.is_pickup()) {
            return Err(origin.error("only a pickup can be a `thing`, and then it has no `prefab`"));
        }
        if prefab.is_none()
            && thing.is_none()
            && !matches!(
                entry.effect,
                TriggerEffect::Zone | TriggerEffect::Checkpoint
            )
        {
            return Err(origin.error("a hazard needs a `prefab`, and a pickup a `thing` or a `prefab`, so that it can be seen"));
        }
        let size = entry.size.unwrap_or(Trigger::PICKUP_SIZE);
        if size.min_element() <= 0.0 {
            return Err(origin.error("every part of this trigger's `size` must be above zero"));
        }
        Ok(Marker {
            id,
            origin,
            place: Place::new(entry.at, entry.yaw.to_radians()),
            part: Trigger {
                effect: entry.effect,
                size,
                prefab,
                thing,
                restock_s: entry.restock_s,
            },
        })
    }

    pub fn enemy(&self, entry: EnemyEntry) -> Result<Marker<Enemy>, ContentError> {
        let (id, origin) = self.names.id(&entry.name);
        let archetypes = &self.content.archetypes;
        let (archetype, _) = self
            .source
            .look_up(&entry.archetype, "archetype", archetypes)?;
        let place = Place::new(entry.at, entry.yaw.to_radians());
        Ok(Marker {
            id,
            origin,
            place,
            part: Enemy {
                archetype: archetype.clone(),
                post: place,
                patrol: entry.patrol,
                encounter: None,
                wakes: self.names.conditions(&entry.wakes)?,
            },
        })
    }

    /// Its members are added to `enemies`.
    pub fn encounter(
        &self,
        entry: EncounterEntry,
        enemies: &mut Vec<Marker<Enemy>>,
    ) -> Result<Encounter, ContentError> {
        let (id, origin) = self.names.id(&entry.name);
        let at_once = entry.at_once.unwrap_or(entry.enemies.len());
        let (Some(&at), 1.., 1..) = (entry.entrances.first(), entry.enemies.len(), at_once) else {
            let cause = "an encounter needs some `entrances` and `enemies`, and one `at_once`";
            return Err(origin.error(cause));
        };
        let mut members = Vec::new();
        for (name, archetype) in entry.member_names().zip(&entry.enemies) {
            let mut member = self.enemy(EnemyEntry {
                name,
                archetype: archetype.clone(),
                at,
                yaw: 0.0,
                patrol: Vec::new(),
                wakes: Vec::new(),
            })?;
            member.part.encounter = Some(id.clone());
            members.push(member.id.clone());
            enemies.push(member);
        }
        Ok(Encounter {
            trigger: self.names.condition(&entry.trigger)?,
            entrances: entry.entrances,
            id,
            origin,
            members,
            at_once,
        })
    }

    /// Adds it to the level, and the parts of it that do not move to the scenery.
    pub fn fixture(&self, entry: FixtureEntry, level: &mut Level) -> Result<(), ContentError> {
        let (id, origin) = self.names.id(&entry.name);
        let prefab = entry
            .prefab
            .as_ref()
            .map(|it| self.source.look_up(it, "prefab", &self.content.prefabs));
        let prefab = prefab.transpose()?.map(|(name, _)| name.clone());
        let is_furniture = entry.kind == FixtureKind::Furniture;
        if is_furniture != prefab.is_some() {
            return Err(origin.error("furniture needs a `prefab`, and no other fixture takes one"));
        }
        let mechanism = self
            .content
            .mechanisms
            .get(entry.kind, prefab.as_ref())
            .ok_or_else(|| {
                origin.error(match is_furniture {
                    true => "the first joint of its prefab needs a `handle`",
                    false => "fixtures.toml does not describe this kind",
                })
            })?;
        let is_tall = matches!(entry.kind, FixtureKind::Lift | FixtureKind::Ladder);
        if is_tall && !(0.5..=HIGHEST_RISE_M).contains(&entry.rise_m) {
            return Err(origin.error(format!("give a `rise_m` from 0.5 to {HIGHEST_RISE_M}")));
        }
        if entry.hooked && (is_tall || entry.key.is_some()) {
            return Err(
                origin.error("a lift, a ladder or a fixture with a `key` cannot be `hooked`")
            );
        }
        if entry.returns_s.is_some_and(|it| is_tall || it <= 0.0) {
            return Err(
                origin.error("`returns_s` is above zero, and is not for a lift or a ladder")
            );
        }
        let place = Place::new(entry.at, entry.yaw.to_radians());
        // A ladder's prefab is one metre of it, and it stands a little proud of its top.
        let sections = match (entry.kind, &entry.rides) {
            (FixtureKind::Ladder, None) => entry.rise_m.round() as u8 + 1,
            (_, None) => 1,
            (FixtureKind::Crank | FixtureKind::Lever | FixtureKind::Button, Some(_)) => 0,
            (_, Some(_)) => return Err(origin.error("only a crank, a lever or a button `rides`")),
        };
        let (scenery, model) = (&mut level.scenery, &mechanism.prefab.model);
        for section in 0..sections {
            let pose = place.pose() * Pose::new(Vec3::Y * f32::from(section), Quat::IDENTITY);
            scenery.place(model, pose, true, &origin)?;
            scenery.digest = digest(&(scenery.digest, model.digest, entry.at, entry.yaw));
        }
        let earlier = |name: Spanned<String>, noun, kinds: &[FixtureKind]| {
            let fitting = level
                .fixtures
                .iter()
                .filter(|it| kinds.contains(&it.part.kind));
            let known = fitting
                .map(|it| (it.id.to_string(), it.id.clone()))
                .collect();
            Ok(self.source.look_up(&name, noun, &known)?.1.clone())
        };
        let driven = [FixtureKind::Door, FixtureKind::Lift];
        let drives = entry
            .drives
            .map(|it| earlier(it, "earlier door or lift", &driven));
        let rides = entry
            .rides
            .map(|it| earlier(it, "earlier lift", &[FixtureKind::Lift]));
        let key = entry
            .key
            .map(|it| self.names.find(&it, "trigger", is_trigger));
        let part = Fixture {
            kind: entry.kind,
            rise_m: entry.rise_m,
            drives: drives.transpose()?,
            key: key.transpose()?.map(|(id, _)| id.clone()),
            needs: self.names.conditions(&entry.needs)?,
            rides: rides.transpose()?,
            prefab,
            returns_s: entry.returns_s,
            is_hooked: entry.hooked,
        };
        level.fixtures.push(Marker {
            id,
            origin,
            place,
            part,
        });
        Ok(())
    }

    pub fn objective(&self, entry: ObjectiveEntry) -> Result<Objective, ContentError> {
        let is_foe = |kind: &Named| matches!(kind, Named::Enemy | Named::Encounter(_));
        let when = match (&entry.reach, &entry.defeat[..], &entry.when[..]) {
            (Some(name), [], []) => vec![self.names.fact(name, "trigger", is_trigger)?],
            (None, names @ [_, ..], []) => read_each(names, |it| {
                self.names.fact(it, "enemy or encounter", is_foe)
            })?,
            (None, [], texts @ [_, ..]) => self.names.conditions(texts)?,
            _ => {
                let cause = "an objective has either `reach`, `defeat` or `when`";
                return Err(self.source.at(entry.text.span()).error(cause));
            }
        };
        Ok(Objective {
            origin: self.source.at(entry.text.span()),
            text: self.for_the_wrist(entry.text)?,
            hint: entry
                .hint
                .map(|hint| self.for_the_wrist(hint))
                .transpose()?,
            when,
            reach: entry.reach.map(|name| self.names.id(&name).0),
            is_optional: entry.optional,
        })
    }

    pub fn for_the_wrist(&self, text: Spanned<String>) -> Result<String, ContentError> {
        if text.get_ref().chars().count() > LONGEST_TEXT_CHARS {
            let cause = format!("the wrist has room for {LONGEST_TEXT_CHARS} characters");
            return Err(self.source.at(text.span()).error(cause));
        }
        Ok(text.into_inner())
    }
}

fn is_trigger(kind: &Named) -> bool {
    *kind == Named::Trigger
}
