//! The tutorial's ghost: a recorded History, played over and over as an echo in front of the player.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::Drawn;
use super::figure::Bust;
use super::gloves;
use super::props::{PropEntities, PropMaker, shown};
use super::render::{RenderMaterial, ShaderKind, tint};
use super::sound::Play;
use super::tutorial::{Learnt, Tutorial};
use crate::base::Side;
use crate::base::math::{Place, Pose, TICK_HZ, level, turn_between, yaw_of};
use crate::content::Library;
use crate::content::sound::Cue;
use crate::frame::{FramePhase, Live};
use crate::history::History;
use crate::rules::anatomy;
use crate::session::tutorial::GhostClip;
use crate::state::ObjectId;
use crate::state::parts::{Holder, Holster, Tool};

const LIGHT: Vec3 = Vec3::new(0.45, 0.85, 1.3);
/// Where it would rather stand, and then where it will.
const RANGES_M: [f32; 2] = [2.2, 1.4];
const LEFT_BEHIND_M: f32 = 4.5;
/// Out of view for this long, it comes round to the front.
const PATIENCE_S: f32 = 2.0;
/// It is turned this far from facing the player, so that a reach is seen from the side.
const TURNED_RAD: f32 = 0.9;
const CLEAR_RAD: f32 = 0.34;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ghost>()
        .add_systems(Startup, spawn_body)
        .add_observer(|_: On<Learnt>, mut commands: Commands| {
            commands.trigger(Play::close(Cue::Progress))
        })
        .add_systems(
            Update,
            (play, pose_body, pose_things)
                .chain()
                .in_set(ShowGhost)
                .in_set(FramePhase::Draw),
        );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ShowGhost;

#[derive(Resource, Default)]
pub(super) struct Ghost {
    /// Where its recording's origin is, while it is shown.
    pub stand: Option<Place>,
    clip: Option<Arc<GhostClip>>,
    history: History,
    played_s: f32,
    read: usize,
    unseen_s: f32,
    things: HashMap<ObjectId, Entity>,
}

impl Ghost {
    /// From its own play space to the world.
    fn rig(&self) -> Option<Pose> {
        Some(self.stand?.pose() * self.history.player().rig.pose())
    }

    fn hand(&self, side: Side) -> Option<Pose> {
        Some(self.rig()? * self.history.player().poses.hands[side]?.pose)
    }
}

#[derive(Component, Clone)]
struct Limb;

#[derive(Component)]
struct GhostHand(Side, Vec<Entity>);

fn echo() -> impl Bundle + Clone {
    (RenderMaterial::of(ShaderKind::Echo), tint(LIGHT))
}

fn spawn_echo(name: &str, maker: &mut PropMaker) -> PropEntities {
    let prop = maker.spawn(name, Visibility::Hidden);
    for &part in prop.joints.values().chain([&prop.root]) {
        maker.commands.entity(part).insert(echo());
    }
    prop
}

fn spawn_body(mut maker: PropMaker) {
    Bust::spawn(&mut maker, (Limb, echo(), Visibility::Hidden));
    for side in Side::BOTH {
        let glove = spawn_echo(gloves::PREFAB, &mut maker);
        maker
            .commands
            .entity(glove.root)
            .insert((Limb, GhostHand(side, glove.skeleton)));
    }
}

fn play(
    tutorial: Res<Tutorial>,
    (live, drawn, time): (Live, Res<Drawn>, Res<Time<Real>>),
    mut ghost: ResMut<Ghost>,
) {
    let Some((clip, _)) = tutorial.lesson() else {
        ghost.stand = None;
        return;
    };
    let way = ghost
        .stand
        .map_or(Vec3::ZERO, |it| level(it.position - drawn.head.position));
    let is_seen = turn_between(drawn.head.heading(), yaw_of(way)).abs() < 1.0
        && !hides(tutorial.target, drawn.head.position, yaw_of(way));
    ghost.unseen_s = if is_seen {
        0.0
    } else {
        ghost.unseen_s + time.delta_secs()
    };
    let is_new = !ghost
        .clip
        .replace(clip.clone())
        .is_some_and(|last| Arc::ptr_eq(&last, clip));
    let is_lost = ghost.unseen_s > PATIENCE_S || !(1.0..LEFT_BEHIND_M).contains(&way.length());
    if is_lost || is_new && !is_seen {
        (ghost.stand, ghost.unseen_s) = (Some(stand(drawn.head, tutorial.target, &live)), 0.0);
    }
    ghost.played_s += time.delta_secs();
    if is_new || ghost.read == clip.records.len() {
        (ghost.played_s, ghost.read) = (0.0, 0);
    }
    let due = (1 + (ghost.played_s * TICK_HZ as f32) as usize).min(clip.records.len());
    for record in &clip.records[std::mem::replace(&mut ghost.read, due)..due] {
        ghost.history.append(record.clone());
    }
}

/// Whether the ghost or its card would be in the way of the lesson's target, if it stood at this bearing from the eyes.
pub(super) fn hides(target: Option<Vec3>, eyes: Vec3, yaw_rad: f32) -> bool {
    target.is_some_and(|at| turn_between(yaw_of(at - eyes), yaw_rad).abs() < CLEAR_RAD)
}

/// As nearly ahead as there is room, and clear of the target.
fn stand(head: Pose, target: Option<Vec3>, live: &Live) -> Place {
    let (physics, floor_m) = (
        live.judge().physics,
        live.history().player().feet.position.y,
    );
    let turns_rad = [0.0, 0.4, -0.4, 0.8, -0.8, 1.4, -1.4, 2.2, -2.2, 3.1];
    let spot = |turn_rad: f32, range_m: f32| {
        head.position + Quat::from_rotation_y(head.heading() + turn_rad) * Vec3::NEG_Z * range_m
    };
    let mut spots = turns_rad
        .into_iter()
        .flat_map(|turn_rad| RANGES_M.map(|range_m| spot(turn_rad, range_m)));
    let is_taken = |at: Vec3| {
        let mut enemies = live
            .history()
            .objects()
            .values()
            .filter(|it| it.is_standing());
        enemies.any(|it| {
            it.place
                .is_some_and(|it| level(it.position - at).length() < 1.0)
        })
    };
    let has_room = |&at: &Vec3| {
        physics.is_clear(head.position, at)
            && !is_taken(at)
            && !hides(target, head.position, yaw_of(at - head.position))
            && physics.clearance(at.with_y(floor_m + 1.0), 0.7) >= 0.7
    };
    let at = spots.find(has_room).unwrap_or(spot(0.0, RANGES_M[1]));
    Place::new(at.with_y(floor_m), yaw_of(head.position - at) + TURNED_RAD)
}

fn pose_body(
    mut limbs: Query<
        (
            Option<&Bust>,
            Option<&GhostHand>,
            &mut Transform,
            &mut Visibility,
        ),
        With<Limb>,
    >,
    mut joints: Query<&mut Transform, Without<Limb>>,
    (ghost, library): (Res<Ghost>, Res<Library>),
) {
    for (bust, hand, mut transform, mut visibility) in &mut limbs {
        visibility.set_if_neq(shown(ghost.stand.is_some()));
        match (ghost.rig(), bust, hand) {
            (Some(rig), Some(bust), _) => {
                let player = ghost.history.player();
                *transform = (rig * bust.pose(player.poses.head, player.torso.heading_rad)).into()
            }
            (Some(_), _, Some(GhostHand(side, knuckles))) => {
                *transform = Transform::from(ghost.hand(*side).unwrap_or_default())
                    .with_scale(side.mirror());
                let fingers = ghost.history.objects()[ObjectId::PLAYER]
                    .fingers
                    .unwrap_or_default();
                gloves::curl_fingers(fingers.0[*side], knuckles, &library, &mut joints);
            }
            _ => {}
        }
    }
}

fn pose_things(
    mut ghost: ResMut<Ghost>,
    mut placed: Query<(&mut Transform, &mut Visibility)>,
    mut maker: PropMaker,
) {
    let Ghost {
        things, history, ..
    } = &mut *ghost;
    for (id, thing) in history
        .objects()
        .iter()
        .filter_map(|(id, it)| Some((id, it.thing.as_ref()?)))
    {
        let prefab = maker.library.things[&thing.kind].prefab.clone();
        things
            .entry(id.clone())
            .or_insert_with(|| spawn_echo(&prefab, &mut maker).root);
    }
    for (id, &entity) in &ghost.things {
        if let Ok((mut transform, mut visibility)) = placed.get_mut(entity) {
            let pose = pose_of(id, &ghost, maker.library.tuning.hands.flight_s);
            visibility.set_if_neq(shown(pose.is_some()));
            pose.inspect(|&pose| *transform = pose.into());
        }
    }
}

/// Only what has to do with the step is shown.
fn pose_of(id: &ObjectId, ghost: &Ghost, flight_s: f32) -> Option<Pose> {
    let (origin, history) = (ghost.stand?.pose(), &ghost.history);
    match history.objects().get(id)?.thing.as_ref()?.holder {
        Holder::Hand { side, offset } => Some(ghost.hand(side)? * offset),
        Holder::Flying { side, from, since } => Some((origin * from).lerp(
            ghost.hand(side)?,
            (history.clock().now.seconds_since(since) / flight_s).min(1.0),
        )),
        Holder::Loose { pose, .. } => {
            (ghost.clip.as_ref()?.prop.as_ref() == Some(id)).then_some(origin * pose)
        }
        Holder::Holster(holster) => {
            let worn = anatomy::holster(
                history.player().torso.place(history.player().poses.head),
                holster,
                history.settings().wearing(),
            );
            (holster == Holster::Pouch || *id == Tool::Hook.id()).then_some(ghost.rig()? * worn)
        }
    }
}
