//! What the rules go by, as lines over the world. They show through walls.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32};

use crate::base::math::Pose;
use crate::content::piece::Piece;
use crate::session::GameView;
use crate::state::parts::TriggerState;
use crate::state::{Object, ObjectId};
use crate::tools::overlay::Overlay;

/// Lines from further off than this would hide those that are near. There are many more of colliders.
const DRAWN_M: f32 = 30.0;
const COLLIDERS_M: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugLayer {
    Colliders,
    Navmesh,
    Triggers,
    Cover,
    Sight,
    Paths,
}

impl DebugLayer {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Navmesh, "Navmesh"),
        (Self::Paths, "Paths"),
        (Self::Sight, "Sight cones"),
        (Self::Cover, "Cover"),
        (Self::Triggers, "Triggers"),
        (Self::Colliders, "Colliders"),
    ];

    pub fn colour(self) -> Color32 {
        match self {
            Self::Colliders => Color32::from_gray(190),
            Self::Navmesh => Color32::from_rgb(90, 190, 255),
            Self::Triggers => Color32::from_rgb(230, 130, 255),
            Self::Cover => Color32::from_rgb(107, 214, 168),
            Self::Sight => Color32::from_rgb(255, 215, 90),
            Self::Paths => Color32::from_rgb(255, 107, 64),
        }
    }

    pub(in crate::tools) fn draw(self, overlay: &Overlay, eye: Vec3, game: &dyn GameView) {
        let (objects, colour) = (game.history().objects(), self.colour());
        let near = objects.iter().filter(|(_, it)| {
            it.place
                .is_some_and(|it| it.position.distance(eye) < DRAWN_M)
        });
        let near = near.map(|(id, it)| (id, &**it));
        let standing = near.clone().filter(|(_, it)| it.is_standing());
        match self {
            Self::Navmesh => {
                for corners in game
                    .stage()
                    .navmesh
                    .outlines()
                    .filter(|it| it.iter().any(|it| it.distance(eye) < DRAWN_M))
                {
                    overlay.line(closed(corners.iter().copied()), 1.0, colour);
                }
            }
            Self::Paths => standing.for_each(|(_, it)| _ = path(overlay, it, colour)),
            Self::Sight => standing.for_each(|(_, it)| _ = sight_cone(overlay, it, game, colour)),
            Self::Cover => {
                for (index, &(at, _)) in game
                    .stage()
                    .level
                    .cover
                    .iter()
                    .enumerate()
                    .filter(|(_, (at, _))| at.distance(eye) < DRAWN_M)
                {
                    let is_claimed = objects
                        .values()
                        .any(|it| it.ai.as_ref().is_some_and(|it| it.cover == Some(index)));
                    overlay.ring(at, 0.35, if is_claimed { 5.0 } else { 1.5 }, colour);
                    overlay.line([at, at + Vec3::Y], 1.5, colour);
                }
            }
            Self::Triggers => near.for_each(|(id, it)| _ = trigger(overlay, id, it, colour)),
            Self::Colliders => {
                let is_close = |pose: Pose, it: &Piece| {
                    it.solid
                        && (pose * it.pose).position.distance(eye)
                            < COLLIDERS_M + it.form.size().length() / 2.0
                };
                let scenery = game
                    .stage()
                    .level
                    .scenery
                    .pieces
                    .iter()
                    .map(|it| (Pose::default(), it));
                let moving = near.clone().filter_map(|(_, it)| {
                    let mechanism = &game.content().mechanisms[it.fixture.as_ref()?];
                    let pose = mechanism.pose(it.fixture.as_ref()?, it.place?, it.travel?.share);
                    Some(
                        mechanism
                            .prefab
                            .joints
                            .first()?
                            .model
                            .pieces
                            .iter()
                            .map(move |piece| (pose, piece)),
                    )
                });
                for (pose, piece) in scenery
                    .chain(moving.flatten())
                    .filter(|&(pose, it)| is_close(pose, it))
                {
                    let pose = pose * piece.pose;
                    for face in piece
                        .form
                        .faces
                        .iter()
                        .filter(|it| it.plane.placed(pose).height_of(eye) > 0.0)
                    {
                        overlay.line(
                            closed(face.corners.iter().map(|&it| pose.point(it))),
                            1.0,
                            colour.gamma_multiply(0.6),
                        );
                    }
                }
                standing.for_each(|(_, it)| _ = body(overlay, it, game, colour));
            }
        }
    }
}

fn closed(corners: impl Iterator<Item = Vec3> + Clone) -> impl Iterator<Item = Vec3> {
    corners.clone().chain(corners.take(1))
}

fn path(overlay: &Overlay, enemy: &Object, colour: Color32) -> Option<()> {
    overlay.line(
        closed(enemy.enemy.as_ref()?.patrol.iter().copied()),
        1.0,
        colour.gamma_multiply(0.6),
    );
    overlay.line(
        enemy
            .route
            .as_ref()?
            .corners
            .iter()
            .copied()
            .chain([enemy.place?.position]),
        3.0,
        colour,
    );
    Some(())
}

/// As far as it could now see the player, and stopped by walls at the height of its eye. It is drawn
/// on the floor, where it is not seen edge on.
fn sight_cone(
    overlay: &Overlay,
    enemy: &Object,
    game: &dyn GameView,
    colour: Color32,
) -> Option<()> {
    let (place, senses) = (
        enemy.place?,
        &game.content().archetypes[&enemy.enemy.as_ref()?.archetype].senses,
    );
    let player = game.history().player();
    let exposure = game
        .judge()
        .exposure(player.head().position, player.lantern);
    let (eye, sight_m) = (
        senses.eye(place),
        enemy
            .ai
            .as_ref()?
            .sight_m(senses, exposure, game.clock().now),
    );
    let rim = (-16..=16i8).map(|step| {
        let far = eye
            + Quat::from_rotation_y(senses.cone_deg.to_radians() * f32::from(step) / 32.0)
                * place.forward()
                * sight_m;
        game.judge()
            .physics
            .ray(eye, far)
            .map_or(far, |hit| hit.point)
            .with_y(place.position.y)
    });
    overlay.line(
        [eye, place.position]
            .into_iter()
            .chain(rim)
            .chain([place.position]),
        2.0,
        colour,
    );
    Some(())
}

fn trigger(overlay: &Overlay, id: &ObjectId, it: &Object, colour: Color32) -> Option<()> {
    let (pose, size) = (it.place?.pose(), it.trigger.as_ref()?.size);
    let colour = colour.gamma_multiply(if it.trigger_state == Some(TriggerState::Spent) {
        0.4
    } else {
        1.0
    });
    let corners = |up: f32| {
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, z)| pose.point(Vec3::new(x, up, z) * size))
    };
    [0.0, 1.0]
        .into_iter()
        .for_each(|up| overlay.line(closed(corners(up).into_iter()), 1.5, colour));
    corners(0.0)
        .into_iter()
        .zip(corners(1.0))
        .for_each(|(foot, top)| overlay.line([foot, top], 1.5, colour));
    overlay.words(
        overlay.place(pose.point(Vec3::Y * size.y))?,
        Align2::CENTER_BOTTOM,
        &id.to_string(),
        12.0,
        colour,
    );
    Some(())
}

fn body(overlay: &Overlay, enemy: &Object, game: &dyn GameView, colour: Color32) -> Option<()> {
    let (feet, body) = (
        enemy.place?.position,
        &game.content().archetypes[&enemy.enemy.as_ref()?.archetype].body,
    );
    for up_m in [0.0, body.height_in(enemy.bearing?)] {
        overlay.ring(feet + Vec3::Y * up_m, body.radius_m, 1.0, colour);
    }
    Some(())
}
