//! The moving part of each fixture. The rest of it is scenery.

use bevy::prelude::*;

use super::follow::{Before, Drawn, Playhead};
use super::props::PropMaker;
use super::things::HandHold;
use crate::app::FramePhase;
use crate::content::Library;
use crate::history::parts::{Fixture, FixtureKind, Travel};
use crate::math::Place;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress).add_systems(
        Update,
        move_parts.in_set(PlaceHandles).in_set(FramePhase::Draw),
    );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlaceHandles;

fn dress(added: On<Add, Fixture>, fixtures: Query<&Fixture>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let mechanism = &library.mechanisms[&fixtures.get(added.entity)?.kind];
    maker.spawn_moving_part(&mechanism.prefab_name, ChildOf(added.entity));
    maker
        .commands
        .entity(added.entity)
        .insert(HandHold::default());
    Ok(())
}

fn move_parts(
    mut fixtures: Query<(
        &Fixture,
        &Place,
        &Before<Travel>,
        &Travel,
        &mut HandHold,
        Option<&Children>,
    )>,
    mut parts: Query<&mut Transform>,
    (library, playhead, drawn): (Res<Library>, Res<Playhead>, Res<Drawn>),
) -> Result {
    for (fixture, &place, before, travel, mut hold, children) in &mut fixtures {
        let mechanism = &library.mechanisms[&fixture.kind];
        let part = mechanism.pose(
            fixture,
            Place::default(),
            before.share.lerp(travel.share, playhead.share()),
        );
        for &child in children.into_iter().flatten() {
            parts.get_mut(child)?.set_if_neq(part.into());
        }
        hold.0 = match fixture.kind {
            FixtureKind::Ladder => fixture.nearest_rung(place, drawn.head.position),
            _ => (place.pose() * part).point(mechanism.handle),
        };
    }
    Ok(())
}
