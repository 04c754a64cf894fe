//! Scenes: each casts a level's objects in a timeline's roles.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::names::Named;
use super::{Level, LevelReader, Marker};
use crate::base::math::Place;
use crate::content::problem::unknown;
use crate::content::timeline::Timeline;
use crate::content::{ContentError, Reason};
use crate::state::ObjectId;
use crate::state::parts::{Cutscene, CutsceneKind};

const USUAL_PATIENCE_S: f32 = 6.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneEntry {
    pub name: Spanned<String>,
    timeline: Option<Spanned<String>>,
    #[serde(default)]
    cast: BTreeMap<String, Spanned<String>>,
    #[serde(default)]
    when: Vec<Spanned<String>>,
    look_at: Option<Spanned<String>>,
    patience_s: Option<f32>,
    #[serde(default)]
    echo: bool,
    #[serde(default)]
    again: bool,
}

impl LevelReader<'_> {
    /// `level` has all its other objects by now.
    pub fn scene(
        &self,
        entry: SceneEntry,
        level: &Level,
    ) -> Result<(ObjectId, Cutscene), ContentError> {
        let (id, origin) = self.names.id(&entry.name);
        let name = entry.timeline.as_ref().unwrap_or(&entry.name);
        let (name, timeline) = self
            .source
            .look_up(name, "timeline", &self.content.timelines)?;
        let kind = match (entry.echo, entry.again) {
            (false, false) => CutsceneKind::Once,
            (true, false) => CutsceneKind::Echo,
            (false, true) if timeline.signal.is_empty() => CutsceneKind::Again,
            (_, true) => {
                return Err(
                    origin.error("a scene that plays `again` is no echo, and has no signals")
                );
            }
        };
        let cast = self.cast(&entry, timeline)?;
        check_props(timeline, &cast, level).map_err(|cause| origin.error(cause))?;
        let look_at = entry
            .look_at
            .as_ref()
            .map(|name| self.actor(name, "object"));
        let look_at = look_at.transpose()?.and_then(|id| level.face_of(&id));
        let scene = Cutscene {
            timeline: name.clone(),
            cast,
            when: self.names.conditions(&entry.when)?,
            look_at: look_at.map(|at| (at, entry.patience_s.unwrap_or(USUAL_PATIENCE_S))),
            kind,
        };
        Ok((id, scene))
    }

    fn actor(&self, name: &Spanned<String>, noun: &str) -> Result<ObjectId, ContentError> {
        let has_a_place = |kind: &Named| !matches!(kind, Named::Scene | Named::Encounter(_));
        Ok(self.names.find(name, noun, has_a_place)?.0.clone())
    }

    fn cast(
        &self,
        entry: &SceneEntry,
        timeline: &Timeline,
    ) -> Result<BTreeMap<String, ObjectId>, ContentError> {
        let own_name = |role: &str| {
            (
                role.to_owned(),
                Spanned::new(entry.name.span(), role.into()),
            )
        };
        let mut names: BTreeMap<_, _> = timeline.roles().map(|role| own_name(role)).collect();
        for (role, name) in &entry.cast {
            let missing = unknown("role in its timeline", role, names.keys());
            *(names.get_mut(&role.to_lowercase()))
                .ok_or_else(|| self.source.at(name.span()).error(missing))? = name.clone();
        }
        let find = |(role, name): (String, _)| {
            let id = self.actor(&name, &format!("object, for the role `{role}`,"))?;
            Ok((role, id))
        };
        names.into_iter().map(find).collect()
    }
}

fn check_props(
    timeline: &Timeline,
    cast: &BTreeMap<String, ObjectId>,
    level: &Level,
) -> Result<(), Reason> {
    let prop = |role: &String| {
        let prop = level.prop(&cast[role]);
        prop.ok_or_else(|| {
            format!("only a prop can play `{role}`, which is moved, shown or filmed")
        })
    };
    timeline
        .prop_roles()
        .try_for_each(|role| prop(role).map(drop))?;
    for track in &timeline.animation {
        for clip in &track.clips {
            let prop = prop(&track.role)?;
            let animation = prop.animation.as_ref();
            let animation = animation.ok_or(format!("`{}` needs an `animation`", prop.id))?;
            animation.clip(&clip.clip)?;
        }
    }
    for track in &timeline.camera {
        let prop = prop(&track.role)?;
        prop.screen_m
            .ok_or(format!("`{}` needs a `screen_m`", prop.id))?;
    }
    Ok(())
}

impl Level {
    /// Where an object is looked at and heard from, as the level begins.
    pub fn face_of(&self, id: &ObjectId) -> Option<Vec3> {
        let prop = self
            .prop(id)
            .map(|it| it.pose.position + Vec3::Y * it.face_m());
        let at = |place: Option<Place>, up_m| Some(place?.position + Vec3::Y * up_m);
        prop.or_else(|| at(place_of(&self.things, id), 0.1))
            .or_else(|| at(place_of(&self.enemies, id), 1.5))
            .or_else(|| at(place_of(&self.fixtures, id), 1.0))
            .or_else(|| at(place_of(&self.triggers, id), 1.0))
    }
}

fn place_of<T>(markers: &[Marker<T>], id: &ObjectId) -> Option<Place> {
    Some(markers.iter().find(|marker| marker.id == *id)?.place)
}
