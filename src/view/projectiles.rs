//! Projectiles: rivets and shells in flight, and the marks that show where a blast or foam will reach.

use std::f32::consts::TAU;

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::foam::FROST;
use super::follow::Playhead;
use super::particles::ParticleEmitter;
use super::props::PropMaker;
use super::render::{PointLight, tint};
use crate::base::math::Pose;
use crate::frame::FramePhase;
use crate::state::parts::{Grenade, Rivet, Shell};

/// The radius that the prefab stands for.
const RIVET_M: f32 = 0.04;
const HOT: Vec3 = Vec3::new(2.2, 0.9, 0.25);
const DANGER: Vec3 = Vec3::new(0.9, 0.035, 0.015);
/// The inner ring closes on the grenade over the last of its fuse.
const COUNTDOWN_S: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress_rivet)
        .add_observer(dress_grenade)
        .add_observer(dress_shell)
        .add_systems(Update, lay_marks.in_set(FramePhase::Draw));
}

/// A ring on the floor. It goes when its projectile does.
#[derive(Component)]
#[relationship(relationship_target = Marks)]
struct MarkOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = MarkOf, linked_spawn)]
struct Marks(Vec<Entity>);

fn dress_rivet(added: On<Add, Rivet>, rivets: Query<&Rivet>, mut maker: PropMaker) -> Result {
    let Rivet {
        velocity,
        radius_m,
        ref prefab,
        ..
    } = *rivets.get(added.entity)?;
    let climb = Vec3::new(0.0, velocity.y, -velocity.xz().length());
    let transform = Transform::from(Pose::facing(Vec3::ZERO, climb));
    let own = prefab
        .as_deref()
        .filter(|it| maker.library.prefabs.contains_key(*it));
    let size = Vec3::splat(own.map_or(radius_m / RIVET_M, |_| 1.0));
    let trail = ParticleEmitter::of(&maker.library, "rivet_trail");
    let prop = maker.spawn(
        own.unwrap_or("rivet"),
        (ChildOf(added.entity), transform.with_scale(size), trail),
    );
    let halo = maker.props.halo(Vec3::ZERO, 0.55, HOT);
    maker.commands.spawn((halo, ChildOf(prop.root)));
    Ok(())
}

fn dress_grenade(added: On<Add, Grenade>, mut maker: PropMaker) {
    let glow = PointLight {
        colour: HOT * 0.6,
        reach_m: 3.0,
    };
    let fuse = (
        maker.props.halo(Vec3::ZERO, 0.8, HOT),
        glow,
        ParticleEmitter::of(&maker.library, "fuse"),
    );
    maker.commands.spawn((fuse, ChildOf(added.entity)));
    for _ in ["edge", "countdown"] {
        maker.spawn("blast-ring", (MarkOf(added.entity), tint(DANGER)));
    }
}

fn dress_shell(added: On<Add, Shell>, mut maker: PropMaker) {
    let trail = ParticleEmitter::of(&maker.library, "shell_trail");
    maker.spawn("shell", (ChildOf(added.entity), trail));
    for _ in ["edge", "countdown"] {
        maker.spawn("foam-ring", (MarkOf(added.entity), tint(FROST * 1.3)));
    }
}

fn lay_marks(
    grenades: Query<(&Grenade, &Marks)>,
    shells: Query<(&Shell, &Marks)>,
    mut rings: Query<&mut Transform, With<MeshTag>>,
    playhead: Res<Playhead>,
) -> Result {
    let grenades = grenades.iter().map(|(it, marks)| {
        let left = (it.bursts_at.seconds_since(playhead.tick()) / COUNTDOWN_S).min(1.0);
        (marks, it.mark, it.blast_m, left)
    });
    let shells = shells.iter().map(|(it, marks)| {
        (
            marks,
            it.lands,
            it.radius_m,
            1.0 - playhead.between(it.fired_at, it.lands_at),
        )
    });
    for (marks, at, reach_m, left) in grenades.chain(shells) {
        for (ring, share) in marks.iter().zip([1.0, left * 0.9]) {
            let radius_m = reach_m * share;
            *rings.get_mut(ring)? = Transform::from_translation(at)
                .with_rotation(Quat::from_rotation_y(share * TAU / 4.0))
                .with_scale(Vec3::new(radius_m, 1.0, radius_m).max(Vec3::splat(0.01)));
        }
    }
    Ok(())
}
