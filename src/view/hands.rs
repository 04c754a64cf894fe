//! The gloves and the pistol, drawn from the newest poses.

use bevy::prelude::*;

use super::follow::{Drawn, Playhead};
use super::props::{PropMaker, shown};
use super::render::tint;
use super::track::{Act, Track};
use crate::app::{FramePhase, Mode};
use crate::history::parts::{Game, Phase, Rig};
use crate::input::Side;
use crate::rules::Judge;
use crate::session::Live;
use crate::settings::Settings;

const RECOIL_S: f32 = 0.3;
const FLASH_S: f32 = 0.1;
/// The bead is never drawn further off than this.
const BEAD_M: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    let aim = aim_bead.run_if(resource_equals(Mode::Desktop));
    app.add_systems(Startup, spawn_hands)
        .add_systems(Update, (pose_hands, flash, aim).in_set(FramePhase::Draw));
}

#[derive(Component, PartialEq)]
enum Glove {
    /// It holds the pistol.
    Main,
    /// It wears the wrist instrument.
    Off,
}

#[derive(Component)]
struct MuzzleFlash;

/// At a desk nobody can sight along the barrel, so a bead in the world shows where it points.
#[derive(Component)]
struct Bead;

fn spawn_hands(mut maker: PropMaker) {
    maker.spawn("open-glove", Glove::Off);
    let main = maker.spawn("closed-glove", Glove::Main).root;
    maker.spawn("pistol", ChildOf(main));
    let flash = maker
        .props
        .halo(Judge::muzzle(default()).position, 0.45, Vec3::ZERO);
    maker.commands.spawn((flash, MuzzleFlash, ChildOf(main)));
    maker.spawn("bead", (Bead, Visibility::Hidden));
}

fn pose_hands(
    mut gloves: Query<(&Glove, &mut Transform, &mut Visibility)>,
    track: Single<&Track, With<Rig>>,
    settings: Single<&Settings>,
    (drawn, playhead): (Res<Drawn>, Res<Playhead>),
) {
    for (glove, mut transform, mut visibility) in &mut gloves {
        let (side, recoil): (Side, f32) = match glove {
            Glove::Main => (
                settings.handedness,
                track.fading(Act::Fire, RECOIL_S, *playhead),
            ),
            Glove::Off => (settings.handedness.other(), 0.0),
        };
        visibility.set_if_neq(shown(drawn.hands[side].is_some()));
        if let Some(hand) = drawn.hands[side] {
            // The prefabs are right hands.
            *transform = Transform::from(hand).with_scale(Vec3::new(side.sign(), 1.0, 1.0));
            transform.rotate_local_x(recoil.powi(3) * 0.3);
        }
    }
}

fn flash(
    flash: Single<Entity, With<MuzzleFlash>>,
    track: Single<&Track, With<Rig>>,
    playhead: Res<Playhead>,
    mut commands: Commands,
) {
    let brightness = track.fading(Act::Fire, FLASH_S, *playhead);
    commands
        .entity(*flash)
        .insert(tint(Vec3::new(3.0, 1.2, 0.4) * brightness));
}

fn aim_bead(
    bead: Single<(&mut Transform, &mut Visibility), With<Bead>>,
    game: Single<(&Game, &Settings)>,
    drawn: Res<Drawn>,
    live: Live,
) {
    let (mut transform, mut visibility) = bead.into_inner();
    let (game, settings) = *game;
    let hand = drawn.hands[settings.handedness].filter(|_| game.phase == Phase::Play);
    let muzzle = hand.and_then(|hand| live.judge().shot(drawn.head.position, hand).ok());
    visibility.set_if_neq(shown(muzzle.is_some()));
    if let Some(muzzle) = muzzle {
        let far = muzzle.point(Vec3::NEG_Z * BEAD_M);
        let mark = live
            .stage()
            .space
            .ray(muzzle.position, far)
            .map_or(far, |hit| hit.point);
        // Drawn an arm's length along the line of sight to it, so that no enemy can hide it.
        transform.translation = drawn.head.position.move_towards(mark, 0.7);
    }
}
