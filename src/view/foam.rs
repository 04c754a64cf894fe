//! Bodies that foam has slowed: each is washed blue, and drips.

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::Played;
use super::follow::Playhead;
use super::particles::ParticleEmitter;
use super::props::shown;
use super::render::wash;
use crate::base::Side;
use crate::base::math::Tick;
use crate::content::Library;
use crate::frame::FramePhase;
use crate::state::parts::{Rig, Slowed};

pub(super) const FROST: Vec3 = Vec3::new(0.2, 0.6, 1.0);
/// Deeper than an echo's blue, or that of a hand that has lost its tracking.
const SODDEN: Vec3 = Vec3::new(0.02, 0.13, 0.6);
/// The wash fades over the last of its time.
const THAW_S: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_drips)
        .add_systems(Update, drip.in_set(FramePhase::Draw));
}

#[derive(SystemParam)]
pub(super) struct Foamed<'w, 's> {
    player: Query<'w, 's, &'static Slowed, With<Rig>>,
    playhead: Res<'w, Playhead>,
}

impl Foamed<'_, '_> {
    /// From 0 to 1.
    pub fn player(&self) -> f32 {
        frost(self.player.single().ok(), self.playhead.tick())
    }

    pub fn wash_of_player(&self) -> MeshTag {
        wash_of(self.player.single().ok(), self.playhead.tick())
    }
}

fn frost(slowed: Option<&Slowed>, now: Tick) -> f32 {
    slowed.map_or(0.0, |it| (it.until.seconds_since(now) / THAW_S).min(1.0))
}

pub(super) fn wash_of(slowed: Option<&Slowed>, now: Tick) -> MeshTag {
    match frost(slowed, now) {
        0.0 => MeshTag(0),
        frost => wash(SODDEN, frost * 0.8),
    }
}

/// From a glove.
#[derive(Component)]
struct Drips(Side);

fn spawn_drips(library: Res<Library>, mut commands: Commands) {
    for side in Side::BOTH {
        commands.spawn((
            Drips(side),
            ParticleEmitter::of(&library, "foam_drips"),
            Visibility::Hidden,
        ));
    }
}

fn drip(
    mut drips: Query<(&Drips, &mut Transform, &mut Visibility)>,
    played: Res<Played>,
    foamed: Foamed,
) {
    for (&Drips(side), mut transform, mut visibility) in &mut drips {
        let glove = played.gloves[side].filter(|_| foamed.player() > 0.0);
        visibility.set_if_neq(shown(glove.is_some()));
        if let Some(glove) = glove {
            transform.translation = glove.position;
        }
    }
}
