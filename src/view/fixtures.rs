//! The moving part of each fixture. The rest of it is scenery, unless it rides on a lift.

use bevy::prelude::*;

use super::follow::{Before, Played, Playhead};
use super::props::PropMaker;
use super::things::HandHold;
use crate::base::math::Place;
use crate::content::Library;
use crate::frame::{FramePhase, Live};
use crate::state::parts::{Fixture, FixtureKind, Keyhole, Travel};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, turn_keys.in_set(FramePhase::Draw))
        .add_observer(dress)
        .add_systems(
            Update,
            move_parts.in_set(PlaceHandles).in_set(FramePhase::Draw),
        );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlaceHandles;

#[derive(Component)]
struct MovingPart;

fn dress(added: On<Add, Fixture>, fixtures: Query<&Fixture>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let fixture = fixtures.get(added.entity)?;
    let name = &library.mechanisms[fixture].prefab_name;
    maker.spawn_part(name, Some(0), (ChildOf(added.entity), MovingPart));
    if fixture.rides.is_some() {
        maker.spawn_part(name, None, ChildOf(added.entity));
    }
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
    mut parts: Query<&mut Transform, With<MovingPart>>,
    (library, playhead, drawn): (Res<Library>, Res<Playhead>, Res<Played>),
) {
    for (fixture, &place, before, travel, mut hold, children) in &mut fixtures {
        let mechanism = &library.mechanisms[fixture];
        let part = mechanism.pose(
            fixture,
            Place::default(),
            before.share.lerp(travel.share, playhead.share()),
        );
        let mut moving = parts.iter_many_mut(children.into_iter().flatten());
        while let Some(mut transform) = moving.fetch_next() {
            transform.set_if_neq(part.into());
        }
        hold.0 = match fixture.kind {
            FixtureKind::Ladder => fixture.nearest_rung(place, drawn.head.position),
            _ => (place.pose() * part).point(mechanism.handle),
        };
    }
}

/// On a fixture: the key that is in its lock, and how far that is seen to have turned.
#[derive(Component)]
struct KeyInLock(Entity, f32);

fn turn_keys(
    mut locks: Query<(
        Entity,
        &Fixture,
        (&Before<Travel>, &Travel),
        &Keyhole,
        Option<&mut KeyInLock>,
    )>,
    mut keys: Query<&mut Transform>,
    (live, playhead, time): (Live, Res<Playhead>, Res<Time<Real>>),
    mut maker: PropMaker,
) -> Result {
    const TURNING_RATE: f32 = 20.0;
    let content = live.content();
    for (entity, fixture, (before, travel), &keyhole, key) in &mut locks {
        let Keyhole::Keyed { is_in_front, share } = keyhole else {
            continue;
        };
        let Some(mut key) = key else {
            let kind = fixture
                .key
                .as_ref()
                .and_then(|it| live.stage().level.trigger(it)?.part.thing.as_ref());
            let model = maker
                .commands
                .spawn((
                    Transform::from_scale(Vec3::ZERO),
                    Visibility::Inherited,
                    ChildOf(entity),
                ))
                .id();
            kind.inspect(|&it| maker.spawn_part(&content.things[it].prefab, None, ChildOf(model)));
            maker.commands.entity(entity).insert(KeyInLock(model, 0.0));
            continue;
        };
        key.1.smooth_nudge(&share, TURNING_RATE, time.delta_secs());
        let (mechanism, turn_rad) = (
            &content.mechanisms[fixture],
            key.1 * content.handling.things.key_deg.to_radians(),
        );
        let part = mechanism.pose(
            fixture,
            Place::default(),
            before.share.lerp(travel.share, playhead.share()),
        );
        *keys.get_mut(key.0)? = (part * mechanism.key(fixture.kind, is_in_front, turn_rad)).into();
    }
    Ok(())
}
