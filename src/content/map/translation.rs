//! Writes a map's entities out as a level's lists, one entry a line.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::DVec3;
use toml::{Table, Value};

use super::brush::{BrushSolid, solid_of};
use super::classes::{self, Class, Role, ValueKind};
use super::entity::MapEntity;
use crate::content::{Content, ContentError, Problem, Problems, Reason, Source};
use crate::state::ObjectId;

pub(super) const UNITS_A_METRE: f64 = 32.0;
/// Other games' lights are many, and near their walls.
const STRANGERS_POWER: f64 = 1.2;
const LAMPLIGHT: &str = "#ffc890";
const MOST_WAYPOINTS: usize = 256;

macro_rules! table {
    ($($key:ident: $value:expr),*) => {
        Table::from_iter([$((stringify!($key).to_owned(), Value::from($value))),*])
    };
}
pub(super) use table;

pub(super) struct Translation<'a> {
    source: &'a Source,
    pub content: &'a Content,
    /// With no `skerry_start`, it is taken for another game's, and whatever is at fault is left out.
    is_foreign: bool,
    units_a_metre: f64,
    waypoints: BTreeMap<String, &'a MapEntity>,
    /// Each list's entries, with their ranks and their lines.
    lists: BTreeMap<&'static str, Vec<(i64, usize, Value)>>,
    pub start: Option<(usize, Table)>,
    /// Of each class, so far.
    counts: BTreeMap<String, u32>,
    names: BTreeSet<String>,
    pub lowest_m: f64,
    warnings: Vec<Problem>,
    /// The classes and textures that have been warned of.
    unknown: BTreeSet<String>,
}

impl<'a> Translation<'a> {
    pub fn of(
        name: &str,
        entities: &'a [MapEntity],
        source: &'a Source,
        content: &'a Content,
    ) -> Result<(Source, Vec<Problem>), ContentError> {
        let world = entities.iter().find(|it| it.class() == "worldspawn");
        let world =
            world.ok_or_else(|| source.whole().top().error("a map needs a `worldspawn`"))?;
        let units_a_metre = Some(world.number("units_per_metre")?.unwrap_or(UNITS_A_METRE))
            .filter(|it| (1.0..=1000.0).contains(it));
        let waypoints = entities.iter().filter(|it| it.class() == "waypoint");
        let mut translation = Self {
            source,
            content,
            units_a_metre: units_a_metre.ok_or_else(|| {
                world
                    .origin
                    .error("`units_per_metre` must be from 1 to 1000")
            })?,
            waypoints: waypoints
                .filter_map(|it| Some((it.text("targetname")?.to_lowercase(), it)))
                .collect(),
            lists: [("shapes", Vec::new())].into(),
            start: None,
            counts: BTreeMap::new(),
            names: BTreeSet::new(),
            is_foreign: entities.iter().all(|it| it.class() != "skerry_start"),
            lowest_m: 0.0,
            warnings: Vec::new(),
            unknown: BTreeSet::new(),
        };
        let classes: BTreeMap<_, _> = classes::all(content)
            .into_iter()
            .map(|it| (it.name.clone(), it))
            .collect();
        let mut problems = Problems::default();
        for entity in entities {
            let added = match classes.get(&entity.class()) {
                Some(class) => translation.add(entity, class),
                None => translation.add_stranger(entity, &classes["light"]),
            };
            problems.note(translation.excused(added));
        }
        problems.verdict()?;
        translation.finish(name, world)
    }

    /// From Z up to Y up, and from units to metres, to a tenth of a millimetre.
    fn metres(&self, units: DVec3) -> DVec3 {
        (DVec3::new(units.x, units.z, -units.y) / self.units_a_metre * 1e4).round() / 1e4 + 0.0
    }

    pub fn place(&self, entity: &MapEntity) -> Result<DVec3, ContentError> {
        Ok(self.metres(entity.vector("origin")?.unwrap_or_default()))
    }

    pub fn push(&mut self, list: &'static str, rank: i64, line: usize, entry: impl Into<Value>) {
        self.lists
            .entry(list)
            .or_default()
            .push((rank, line, entry.into()));
    }

    /// In another game's map, a fault is only a warning.
    fn excused<T>(&mut self, result: Result<T, ContentError>) -> Result<Option<T>, ContentError> {
        match self.is_foreign {
            true => Ok(self.or_warn(result)),
            false => result.map(Some),
        }
    }

    fn or_warn<T>(&mut self, result: Result<T, ContentError>) -> Option<T> {
        let warned = |it: ContentError| it.advised(|_| Some("it is left out".into()));
        let warn = |it| self.warnings.extend_from_slice(warned(it).problems());
        result.map_err(warn).ok()
    }

    pub fn solids(&mut self, entity: &MapEntity) -> Result<Vec<(usize, BrushSolid)>, ContentError> {
        let solids = entity.brushes.iter().map(|&(line, ref brush)| {
            let solid = solid_of(brush).map_err(|cause| self.source.at_line(line, 1).error(cause));
            let placed = solid.map(|mut solid| {
                solid
                    .corners
                    .iter_mut()
                    .for_each(|it| *it = self.metres(*it));
                (line, solid)
            });
            self.excused(placed)
        });
        Ok(ContentError::gather(solids)?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Its `targetname`, unless that cannot be a name or another has it.
    fn name(&mut self, entity: &MapEntity, class: &Class) -> String {
        // Not by its line, which any new brush would change, and a reload take for a new object.
        let count = self.counts.entry(class.name.clone()).or_default();
        *count += 1;
        let made_up = format!("{}-{count}", class.name);
        match entity.text("targetname") {
            Some(name)
                if ObjectId::authored(&name.to_lowercase()).is_ok()
                    && self.names.insert(name.to_lowercase()) =>
            {
                name.into()
            }
            Some(name) => {
                let cause =
                    format!("the name `{name}` is taken or cannot be used, so this is `{made_up}`");
                self.warn_once(entity.line, cause);
                made_up
            }
            None => made_up,
        }
    }

    pub fn warn_once(&mut self, line: usize, cause: String) {
        if self.unknown.insert(cause.clone()) {
            self.warnings
                .push(self.source.at_line(line, 1).problem(cause));
        }
    }

    pub fn add(&mut self, entity: &MapEntity, class: &Class) -> Result<(), ContentError> {
        let (line, at, subject) = (entity.line, self.place(entity)?, &class.subject[..]);
        let mut entry = keys_of(entity, class)?;
        if class.role == Role::Light {
            entry.extend(self.lamp(entity, at)?);
            self.push("lamps", 0, line, entry);
            return Ok(());
        }
        let placed = table!(at: point(at), yaw: entity.yaw()?);
        if class.role.is_named() && class.role != Role::Waypoint {
            entry.insert("name".into(), self.name(entity, class).into());
        }
        let effect = entry.remove("amount").map_or(subject.into(), |it| {
            Value::from(Table::from_iter([(subject.into(), it)]))
        });
        let rank = entry.remove("order").and_then(|it| it.as_integer());
        let (list, more) = match class.role {
            Role::Waypoint | Role::Light => return Ok(()),
            Role::Cover => {
                self.push("cover", 0, line, point(at));
                return Ok(());
            }
            Role::Start => {
                self.start = Some((line, placed));
                return Ok(());
            }
            Role::Tern => ("terns", placed),
            Role::Post => ("posts", table!(at: point(at))),
            Role::Enemy => {
                entry.remove("target");
                entry.extend(table!(archetype: subject, patrol: self.patrol(entity)?));
                ("enemies", placed)
            }
            Role::Thing | Role::Fixture => {
                entry.insert("kind".into(), subject.into());
                (
                    if class.role == Role::Thing {
                        "things"
                    } else {
                        "fixtures"
                    },
                    placed,
                )
            }
            Role::Prefab => {
                entry.insert("prefab".into(), subject.into());
                ("shapes", placed)
            }
            Role::Pickup => ("triggers", table!(at: point(at), effect: effect)),
            Role::Trigger => {
                let corners: Vec<_> = self
                    .solids(entity)?
                    .into_iter()
                    .flat_map(|(_, solid)| solid.corners)
                    .collect();
                let (base, size) = Some(base_and_size(&corners))
                    .filter(|_| !corners.is_empty())
                    .ok_or_else(|| entity.origin.error("a trigger needs a brush"))?;
                // Its box is turned with it, and a brush lies square.
                let quarters = (entity.yaw()? / 90.0).round();
                let size = if quarters % 2.0 == 0.0 {
                    size
                } else {
                    DVec3::new(size.z, size.y, size.x)
                };
                (
                    "triggers",
                    table!(at: point(base), size: point(size), yaw: quarters * 90.0, effect: effect),
                )
            }
            Role::Prop => ("props", placed),
            // A sign's face is on its +Z, and the editor's arrow shows the way that it faces.
            Role::Sign => ("signs", table!(at: point(at), yaw: entity.yaw()? + 180.0)),
            Role::Scene => ("scenes", Table::new()),
            Role::Objective => ("objectives", Table::new()),
        };
        // What is driven comes before what drives it.
        let rank = rank.unwrap_or(entry.contains_key("drives").into());
        entry.extend(more);
        self.push(list, rank, line, entry);
        Ok(())
    }

    /// Other games give a light's reach as `light`, in units.
    fn lamp(&mut self, entity: &MapEntity, at: DVec3) -> Result<Table, ContentError> {
        let colour =
            self.or_warn(entity.vector("_color"))
                .flatten()
                .map_or(LAMPLIGHT.into(), |it| {
                    let [r, g, b] = (if it.max_element() > 1.0 {
                        it
                    } else {
                        it * 255.0
                    })
                    .to_array()
                    .map(|it| it.round() as u8);
                    format!("#{r:02x}{g:02x}{b:02x}")
                });
        let mut lamp = table!(at: point(at), colour: colour);
        let reach = (self.or_warn(entity.number("light")).flatten())
            .filter(|&it| it > 0.0 && entity.text("reach_m").is_none());
        if let Some(units) = reach {
            lamp.extend(table!(reach_m: units / self.units_a_metre, power: entity.number("power")?.unwrap_or(STRANGERS_POWER)));
        }
        Ok(lamp)
    }

    /// The waypoints from an enemy's `target` on, until they end or come round again.
    fn patrol(&self, enemy: &MapEntity) -> Result<Vec<Value>, ContentError> {
        let (mut seen, mut points, mut from) = (BTreeSet::new(), Vec::new(), enemy);
        while let Some(name) = from
            .text("target")
            .map(str::to_lowercase)
            .filter(|it| seen.insert(it.clone()))
        {
            if points.len() == MOST_WAYPOINTS {
                return Err(enemy
                    .origin
                    .error(format!("a patrol has at most {MOST_WAYPOINTS} waypoints")));
            }
            from = self.waypoints.get(&name).ok_or_else(|| {
                from.origin.error(Reason::unknown_name(
                    &name,
                    format!("there is no waypoint named `{name}`"),
                ))
            })?;
            points.push(point(self.place(from)?));
        }
        Ok(points)
    }

    fn finish(
        mut self,
        name: &str,
        world: &MapEntity,
    ) -> Result<(Source, Vec<Problem>), ContentError> {
        let (start_line, start) = self
            .start
            .take()
            .unwrap_or((world.line, table!(at: point(DVec3::ZERO), or_near: true)));
        if start.contains_key("or_near") {
            self.warn_once(start_line, "there is no `skerry_start`".into());
        }
        if !self.lists.contains_key("lamps") {
            self.warn_once(
                world.line,
                "there is no `light`; one stands in near the start".into(),
            );
            let mut lamp = table!(colour: LAMPLIGHT, power: 2.5, reach_m: 20);
            let at: DVec3 = start["at"].clone().try_into().unwrap_or_default();
            lamp.insert("at".into(), point(at + DVec3::Y * 1.5));
            self.push("lamps", 0, world.line, lamp);
        }
        let title = Value::from(world.text("message").unwrap_or(name));
        let sea_m = Value::from(world.number("sea_m")?.unwrap_or(self.lowest_m - 0.5));
        let mut lines = vec![
            (world.line, format!("title = {title}")),
            (world.line, format!("sea_m = {sea_m}")),
            (start_line, format!("start = {}", Value::from(start))),
        ];
        for (list, mut entries) in self.lists {
            entries.sort_by_key(|&(rank, ..)| rank);
            lines.push((world.line, format!("{list} = [")));
            lines.extend(
                entries
                    .into_iter()
                    .map(|(_, line, entry)| (line, format!("{entry},"))),
            );
            lines.push((world.line, "]".into()));
        }
        self.warnings.sort();
        Ok((self.source.translated(lines), self.warnings))
    }
}

/// Those of its class's keys that it has, or that have a default.
fn keys_of(entity: &MapEntity, class: &Class) -> Result<Table, ContentError> {
    let read = |&(key, kind, default, _): &classes::ClassKey| {
        let text = Some(entity.text(key).unwrap_or(default)).filter(|it| !it.is_empty())?;
        let number = || {
            Ok(entity
                .number(key)?
                .or(default.parse().ok())
                .unwrap_or_default())
        };
        let value: Result<Value, ContentError> = match kind {
            ValueKind::Text | ValueKind::Link => Ok(text.into()),
            ValueKind::Names => Ok(text
                .split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .into()),
            ValueKind::Number => number().map(Into::into),
            ValueKind::Whole => number().map(|it: f64| (it.round() as i64).into()),
            ValueKind::Flag => number().map(|it| (it != 0.0).into()),
        };
        Some(value.map(|value| (key.to_owned(), value)))
    };
    class.keys().iter().filter_map(read).collect()
}

pub(super) fn point(at: DVec3) -> Value {
    at.to_array()
        .map(|it| (it * 1e5).round() / 1e5 + 0.0)
        .to_vec()
        .into()
}

/// The middle of the base of the box round some points, and its size.
pub(super) fn base_and_size(points: &[DVec3]) -> (DVec3, DVec3) {
    let (least, most) = points
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(least, most), &it| {
            (least.min(it), most.max(it))
        });
    (least.midpoint(most).with_y(least.y), most - least)
}
