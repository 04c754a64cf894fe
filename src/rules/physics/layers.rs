//! Collision layers: what meets what.

use bevy_rapier3d::rapier::prelude::{Group, InteractionGroups, InteractionTestMode, QueryFilter};

use crate::base::Side;

/// Scenery, doors and lifts.
pub const SCENERY: Group = Group::GROUP_1;
/// The moving part of a drawer or a lid. No body stands on it or is stopped by it, so it can never move the view.
pub const FURNITURE: Group = Group::GROUP_2;
pub const LOOSE: Group = Group::GROUP_3;
pub const HUNG: Group = Group::GROUP_7;
pub const THINGS: Group = LOOSE.union(HUNG);
pub const ENEMY: Group = Group::GROUP_4;
pub const SOLIDS: Group = SCENERY.union(FURNITURE);
pub const HANDS: Group = hand(Side::Left).union(hand(Side::Right));

pub const fn hand(side: Side) -> Group {
    match side {
        Side::Left => Group::GROUP_5,
        Side::Right => Group::GROUP_6,
    }
}

/// For a collider on one layer, which meets those on others.
pub fn on(layer: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(layer, meets, InteractionTestMode::And)
}

/// For a query that finds only what is on these layers.
pub fn only(layers: Group) -> QueryFilter<'static> {
    on(Group::ALL, layers).into()
}
