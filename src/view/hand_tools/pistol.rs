//! The flare pistol's recoil, muzzle flash and aiming reticle, and its flares in flight.

use bevy::math::FloatPow;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::frame::{FlatScreen, FramePhase, Live, Mode};
use crate::rules::muzzle;
use crate::state::parts::{Flare, Phase, Rig, Thing, Tool};
use crate::view::ComfortOverlay;
use crate::view::follow::{Played, Playhead};
use crate::view::particles::ParticleEmitter;
use crate::view::props::{PropMaker, shown};
use crate::view::render::tint;
use crate::view::things::{PlaceThings, ToolShown};
use crate::view::track::{Act, ActionTrack};

const RECOIL_S: f32 = 0.3;
const FLASH_S: f32 = 0.1;
/// The reticle is never aimed further off than this.
const RETICLE_M: f32 = 8.0;
const ARM_M: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    let drawing = (recoil, flash_muzzle, aim_reticle);
    app.add_observer(dress)
        .add_observer(dress_flare)
        .add_systems(Startup, spawn_reticle)
        .add_systems(Update, drawing.after(PlaceThings).in_set(FramePhase::Draw));
}

#[derive(Component)]
struct Recoils;

#[derive(Component)]
struct MuzzleFlash;

/// In desktop mode nobody can sight along the barrel, so a reticle in the world shows where it points.
/// With no pistol, it marks the middle of the view.
#[derive(Component)]
struct Reticle;

fn dress(shown: On<ToolShown>, mut maker: PropMaker) {
    if shown.tool == Tool::Pistol {
        let halo = maker
            .props
            .halo(muzzle(default()).position, 0.45, Vec3::ZERO);
        maker
            .commands
            .spawn((halo, MuzzleFlash, ChildOf(shown.model)));
        maker.commands.entity(shown.model).insert(Recoils);
    }
}

fn dress_flare(added: On<Add, Flare>, mut maker: PropMaker) {
    let trail = ParticleEmitter::of(&maker.library, "flare_trail");
    maker.spawn("flare", (ChildOf(added.entity), trail));
}

fn spawn_reticle(mut maker: PropMaker) {
    maker.spawn("bead", (Reticle, Visibility::Hidden));
}

fn recoil(
    mut models: Query<&mut Transform, With<Recoils>>,
    track: Single<&ActionTrack, With<Rig>>,
    playhead: Res<Playhead>,
) {
    for mut model in &mut models {
        model.rotation =
            Quat::from_rotation_x(track.fading(Act::Fire, RECOIL_S, *playhead).cubed() * 0.2);
    }
}

fn flash_muzzle(
    mut flash: Single<&mut MeshTag, With<MuzzleFlash>>,
    track: Single<&ActionTrack, With<Rig>>,
    (playhead, comfort): (Res<Playhead>, Res<ComfortOverlay>),
) {
    **flash = tint(
        Vec3::new(3.0, 1.2, 0.4) * track.fading(Act::Fire, FLASH_S, *playhead) * comfort.flashes,
    );
}

fn aim_reticle(
    reticle: Single<(&mut Transform, &mut Visibility), With<Reticle>>,
    things: Query<&Thing>,
    (drawn, mode, screen): (Res<Played>, Res<Mode>, Option<Res<FlatScreen>>),
    live: Live,
) {
    let (mut transform, mut visibility) = reticle.into_inner();
    let is_wanted = *mode == Mode::Desktop && screen.is_some() && live.game().phase == Phase::Play;
    let pistol = things
        .iter()
        .find(|thing| thing.kind == Tool::Pistol.name());
    let hand = pistol.and_then(|pistol| drawn.hands[pistol.holder.hand()?]);
    let muzzle = hand.and_then(|hand| live.judge().shot(drawn.head.position, hand).ok());
    visibility.set_if_neq(shown(is_wanted));
    transform.translation = drawn.head.point(Vec3::NEG_Z * ARM_M);
    if let Some(muzzle) = muzzle {
        let far = muzzle.point(Vec3::NEG_Z * RETICLE_M);
        let mark = live
            .judge()
            .physics
            .ray(muzzle.position, far)
            .map_or(far, |hit| hit.point);
        // Drawn an arm's length along the line of sight to it, so that no enemy can hide it.
        transform.translation = drawn.head.position.move_towards(mark, ARM_M);
    }
}
