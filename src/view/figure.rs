//! A head and a coat for someone of whom only the head and hands are known.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::foam::Foamed;
use super::props::PropMaker;
use super::render::{CameraSettings, SecondaryCamera, ThirdPersonOnly};
use super::{Drawn, Played, Spectating};
use crate::base::math::{Place, Pose};
use crate::frame::FramePhase;

const PREFAB: &str = "keeper";
/// From between the eyes to the head's joint, and from that to the torso's.
const NECK: Vec3 = Vec3::new(0.0, -0.118, 0.089);
const HIPS: Vec3 = Vec3::new(0.0, -0.54, 0.02);
/// From nearer than this, the figure would be in the spectator's face.
const CLOSEST_M: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut maker: PropMaker| {
        Bust::spawn(&mut maker, ThirdPersonOnly)
    })
    .add_systems(Update, show_player.in_set(FramePhase::Draw));
}

#[derive(Component, Clone, Copy)]
pub(super) enum Bust {
    Head,
    Torso,
}

impl Bust {
    /// Spawns both parts, each with `extra`.
    pub fn spawn(maker: &mut PropMaker, extra: impl Bundle + Clone) {
        for (part, name) in [(Self::Head, "head"), (Self::Torso, "torso")] {
            let mut joints = maker.library.prefabs[PREFAB].joints.iter();
            if let Some(joint) = joints.position(|joint| joint.name == name) {
                maker.spawn_part(PREFAB, Some(joint), (part, extra.clone()));
            }
        }
    }

    pub fn pose(self, head: Pose, torso_rad: f32) -> Pose {
        match self {
            Self::Head => Pose::new(head.point(NECK), head.rotation),
            Self::Torso => {
                Place::new(head.point(NECK), torso_rad).pose() * Pose::new(HIPS, Quat::IDENTITY)
            }
        }
    }
}

fn show_player(
    mut parts: Query<(&Bust, &mut Transform, &mut MeshTag), With<ThirdPersonOnly>>,
    mut cameras: Query<
        (&mut CameraSettings, &Transform, Has<SecondaryCamera>),
        Without<ThirdPersonOnly>,
    >,
    (played, drawn, spectating): (Res<Played>, Res<Drawn>, Option<Res<Spectating>>),
    foamed: Foamed,
) {
    for (part, mut transform, mut tag) in &mut parts {
        (*transform, *tag) = (
            part.pose(played.head, played.torso.yaw_rad).into(),
            foamed.wash_of_player(),
        );
    }
    for (mut camera_settings, transform, is_secondary) in &mut cameras {
        let eye = if is_secondary {
            transform.translation
        } else {
            drawn.head.position
        };
        camera_settings.shows_player = (is_secondary || spectating.is_some())
            && played.head.position.distance(eye) > CLOSEST_M;
    }
}
