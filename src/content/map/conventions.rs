//! What editors and other games' compilers mean by a layer, a texture or a class.

use std::collections::BTreeMap;

use super::entity::MapEntity;

/// Groups nest no deeper than this, unless they hold each other.
const DEEPEST_GROUP: usize = 64;

/// What a brush is for, going by one of its textures. Of several, the last here decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BrushUse {
    /// It is solid, and this face is not drawn.
    Barrier,
    Scenery,
    /// It is solid, and the sky is seen through it.
    Sky,
    Liquid,
    /// It tells a compiler or another game something, and is neither seen nor solid.
    Marker,
}

impl BrushUse {
    /// `texture` is in lower case, and has no folder.
    pub fn of(texture: &str) -> Self {
        match texture {
            "clip" | "playerclip" | "fullclip" | "weapclip" | "skip" | "nodraw" | "caulk"
            | "null" => Self::Barrier,
            "hint" | "hintskip" | "origin" | "trigger" | "aaatrigger" | "areaportal"
            | "clusterportal" | "monsterclip" | "botclip" | "donotenter" | "nodrawnonsolid" => {
                Self::Marker
            }
            _ if texture.starts_with(['*', '!']) => Self::Liquid,
            _ if texture.starts_with("sky") => Self::Sky,
            _ => Self::Scenery,
        }
    }
}

/// What an entity is for, if its class is not one of Skerry's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClassUse {
    Scenery,
    /// Scenery that is not solid.
    Illusion,
    Start,
    Light,
    /// It is neither seen nor solid.
    Marker,
    Unknown,
}

impl ClassUse {
    pub fn of(class: &str) -> Self {
        match (class, class.split('_').next().unwrap_or_default()) {
            ("worldspawn" | "func_group" | "func_wall", _) => Self::Scenery,
            ("func_illusionary" | "func_detail_illusionary", _) => Self::Illusion,
            _ if class.starts_with("func_detail") => Self::Scenery,
            _ if class.starts_with("info_player_") => Self::Start,
            (_, "light") => Self::Light,
            ("func_areaportal" | "func_viscluster" | "func_illusionary_visblocker", _)
            | (_, "trigger" | "info" | "path" | "target" | "ambient") => Self::Marker,
            _ => Self::Unknown,
        }
    }
}

/// Takes out whatever is in a layer that TrenchBroom would omit from an export. The world keeps its keys.
pub(super) fn drop_omitted(entities: &mut Vec<MapEntity>) {
    let holders = entities
        .iter()
        .filter_map(|it| Some((it.text("_tb_id")?, it)));
    let holders = BTreeMap::from_iter(holders);
    let is_world = |it: &MapEntity| it.class() == "worldspawn";
    let world = entities.iter().find(|it| is_world(it));
    let is_omitted = |entity: &MapEntity| {
        let outwards = std::iter::successors(Some(entity), |it| {
            holders
                .get(it.text("_tb_group").or(it.text("_tb_layer"))?)
                .copied()
        });
        let outermost = outwards.take(DEEPEST_GROUP).last();
        let layer = outermost
            .filter(|it| it.text("_tb_type") == Some("_tb_layer"))
            .or(world);
        layer.is_some_and(|it| it.text("_tb_layer_omit_from_export") == Some("1"))
    };
    let mut omitted = Vec::from_iter(entities.iter().map(is_omitted)).into_iter();
    entities.retain_mut(|it| {
        let is_omitted = omitted.next() == Some(true);
        if is_omitted {
            it.brushes.clear();
        }
        !is_omitted || is_world(it)
    });
}
