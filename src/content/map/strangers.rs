//! The world's brushes, and the entities whose class is not one of Skerry's.

use bevy::math::DVec3;
use toml::{Table, Value};

use super::brush::BrushSolid;
use super::classes::Class;
use super::conventions::{BrushUse, ClassUse};
use super::entity::MapEntity;
use super::translation::{Translation, base_and_size, point, table};
use crate::content::ContentError;

const STAND_IN_PAINT: &str = "masonry";
const STAND_IN_M: f64 = 0.3;

impl Translation<'_> {
    pub fn add_stranger(&mut self, entity: &MapEntity, light: &Class) -> Result<(), ContentError> {
        let (class, line) = (entity.class(), entity.line);
        let mut warn =
            |instead| self.warn_once(line, format!("there is no class `{class}`; {instead}"));
        let purpose = ClassUse::of(&class);
        match purpose {
            ClassUse::Scenery | ClassUse::Illusion => {}
            ClassUse::Start => {
                let hint =
                    table!(at: point(self.place(entity)?), yaw: entity.yaw()?, or_near: true);
                self.start.get_or_insert((line, hint));
            }
            ClassUse::Light => {
                warn("a `light` stands in for it");
                self.add(entity, light)?;
            }
            ClassUse::Marker => {
                warn("it is left out");
                return Ok(());
            }
            ClassUse::Unknown => warn("plain scenery stands in for it"),
        }
        if purpose == ClassUse::Unknown && entity.brushes.is_empty() {
            let at = self.place(entity)? - DVec3::Y * STAND_IN_M / 2.0;
            let mut block = table!(at: point(at), paint: "dressed", solid: false);
            block.insert("box".into(), point(DVec3::splat(STAND_IN_M)));
            self.push("shapes", 0, line, block);
        }
        for (line, solid) in self.solids(entity)? {
            self.add_brush(line, &solid, purpose != ClassUse::Illusion);
        }
        Ok(())
    }

    fn add_brush(&mut self, line: usize, brush: &BrushSolid, is_solid: bool) {
        let paints = &self.content.look.paints;
        let use_of = |texture: &String| match paints.contains_key(texture) {
            true => BrushUse::Scenery,
            false => BrushUse::of(texture),
        };
        let Some((texture, purpose)) = (brush.textures.iter().rev())
            .map(|it| (it, use_of(it)))
            .max_by_key(|&(_, purpose)| purpose)
        else {
            return;
        };
        let mut warn = |instead| {
            self.warn_once(
                line,
                format!("there is no paint named `{texture}`; {instead}"),
            )
        };
        let mut shape = table!(paint: STAND_IN_PAINT, sharp: true);
        match purpose {
            BrushUse::Marker => return,
            BrushUse::Liquid => return warn("it is taken for a liquid, and left out".into()),
            BrushUse::Barrier | BrushUse::Sky => shape.extend(table!(invisible: true)),
            BrushUse::Scenery if paints.contains_key(texture) => {
                shape.extend(table!(paint: &texture[..]))
            }
            BrushUse::Scenery => warn(format!("{STAND_IN_PAINT} stands in for it")),
        }
        let (base, _) = base_and_size(&brush.corners);
        let hull: Vec<Value> = brush.corners.iter().map(|&it| point(it - base)).collect();
        self.lowest_m = self.lowest_m.min(base.y);
        shape.extend(table!(hull: hull, at: point(base)));
        if !is_solid {
            shape.extend(table!(solid: false));
        }
        self.push("shapes", 0, line, shape);
    }
}
