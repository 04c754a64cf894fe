//! Motes rise from a needed thing that has gone back to its place, until it is taken again.

use bevy::prelude::*;

use super::particles::ParticleEmitter;
use super::props::PropMaker;
use crate::state::parts::Beacon;

pub(super) const GLOW: Vec3 = Vec3::new(1.6, 0.9, 0.3);
const HALO_M: f32 = 1.1;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(light);
}

#[derive(Component)]
struct BeaconGlow;

fn light(
    changed: On<Insert, Beacon>,
    beacons: Query<&Beacon>,
    glows: Query<(Entity, &ChildOf), With<BeaconGlow>>,
    mut maker: PropMaker,
) {
    for (glow, _) in glows.iter().filter(|(_, of)| of.parent() == changed.entity) {
        maker.commands.entity(glow).despawn();
    }
    if beacons.get(changed.entity) == Ok(&Beacon::Lit) {
        let (halo, motes) = (
            maker.props.halo(Vec3::Y * 0.1, HALO_M, GLOW),
            ParticleEmitter::of(&maker.library, "beacon"),
        );
        maker
            .commands
            .spawn((halo, motes, BeaconGlow, ChildOf(changed.entity)));
    }
}
