//! The level's props, and the animation and activation tracks that move and show them.

use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Cutscenes, ShownScene};
use crate::base::math::{Pose, Tick};
use crate::content::animation::{ClipTime, JointPose};
use crate::content::level::{Prop, PropLook};
use crate::content::timeline::AnimationTrack;
use crate::frame::Live;
use crate::state::ObjectId;
use crate::state::parts::Socket;
use crate::view::follow::LevelBegan;
use crate::view::props::{PropMaker, shown};
use crate::view::render::{LightShaft, RenderMaterial, ShaderKind, tint};

const ECHO_LIGHT: Vec3 = Vec3::new(0.36, 0.72, 1.1);
/// The outline of a thing that is missing is warm, as is all that leads the way.
const WANTING_LIGHT: Vec3 = Vec3::new(0.7, 0.4, 0.12);
const IDLE_S: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Actors>().add_observer(set_stage);
}

/// Each prop's entity.
#[derive(Resource, Default, Deref)]
pub(super) struct Actors(HashMap<ObjectId, Entity>);

#[derive(Component)]
pub(super) struct Actor {
    /// The prefab's root and then its joints, in order.
    parts: Vec<Entity>,
    beam: Option<Entity>,
    /// The light that it is drawn as, if it is not solid.
    glimmer: Option<Vec3>,
}

fn set_stage(_: On<LevelBegan>, live: Live, mut actors: ResMut<Actors>, mut maker: PropMaker) {
    for (_, entity) in actors.0.drain() {
        maker.commands.entity(entity).despawn();
    }
    for prop in &live.stage().level.props {
        let entity = (maker.commands)
            .spawn((Transform::from(prop.pose), Visibility::Hidden))
            .id();
        let parts = prop.prefab.iter().flat_map(|name| {
            let made = maker.spawn(name, ChildOf(entity));
            [made.root].into_iter().chain(made.skeleton)
        });
        let parts = parts.collect();
        let beam = prop.beam.map(|beam| {
            let size = Transform::from_scale(Vec3::new(beam.width_m, 1.0, beam.length_m));
            let look = maker.props.card(ShaderKind::Beam);
            (maker.commands).spawn((look, size, ChildOf(entity))).id()
        });
        maker.commands.entity(entity).insert(Actor {
            parts,
            beam,
            glimmer: None,
        });
        actors.0.insert(prop.id.clone(), entity);
    }
}

pub(super) fn act(
    scenes: Cutscenes,
    actors: Res<Actors>,
    sockets: Query<(&ObjectId, &Socket)>,
    mut figures: Query<(&mut Actor, &mut Visibility)>,
    mut transforms: Query<&mut Transform>,
    mut posture: Local<JointPose>,
    mut commands: Commands,
) -> Result {
    let (begun, now_s) = (scenes.begun(), scenes.playhead.seconds_since(Tick(0)));
    for prop in &scenes.live.stage().level.props {
        let entity = actors[&prop.id];
        let (mut actor, mut visibility) = figures.get_mut(entity)?;
        let (is_on, presence) = activation(prop, &begun);
        let is_wanting = sockets
            .iter()
            .any(|(id, it)| *id == prop.id && !it.is_filled);
        let glimmer = match prop.look {
            _ if is_wanting => Some(WANTING_LIGHT),
            PropLook::Echo => Some(ECHO_LIGHT * presence),
            PropLook::Solid => None,
        };
        let is_light = prop.look == PropLook::Echo || prop.beam.is_some() && prop.prefab.is_none();
        let is_shown = if is_light { presence > 0.0 } else { is_on };
        visibility.set_if_neq(shown(is_shown));
        transforms
            .get_mut(entity)?
            .set_if_neq(placing(prop, &begun).into());
        if let Some((entity, beam)) = actor.beam.zip(prop.beam).filter(|_| is_shown) {
            let colour = *beam.colour * presence;
            commands
                .entity(entity)
                .insert((tint(colour), LightShaft(colour)));
        }
        if std::mem::replace(&mut actor.glimmer, glimmer) != glimmer {
            let shader_kind = glimmer.map_or(ShaderKind::Figure, |_| ShaderKind::Echo);
            for &part in &actor.parts {
                let tag = glimmer.map_or(MeshTag(0), tint);
                commands
                    .entity(part)
                    .insert((RenderMaterial::of(shader_kind), tag));
            }
        }
        if is_shown
            && let [root, joints @ ..] = &actor.parts[..]
            && let (Some(_), Some(prefab)) = (&prop.animation, &prop.prefab)
        {
            posture.reset(joints.len());
            pose(prop, &begun, now_s, &mut posture);
            *transforms.get_mut(*root)? = posture.whole();
            for (index, &joint) in joints.iter().enumerate() {
                *transforms.get_mut(joint)? =
                    posture.joint(index, &scenes.live.content().prefabs[prefab]);
            }
        }
    }
    Ok(())
}

/// Whether a solid prop is shown, and how far one of light is.
fn activation(prop: &Prop, begun: &[ShownScene]) -> (bool, f32) {
    let (mut is_on, mut presence) = (!prop.is_hidden, f32::from(!prop.is_hidden));
    for showing in begun {
        let tracks = showing.timeline.activation.iter();
        for track in tracks.filter(|track| *showing.cast_as(&track.role) == prop.id) {
            // A loop begins each lap as it left the last.
            let last_lap = (showing.lapped_s > 0.0).then_some(f32::MAX);
            for time_s in last_lap.into_iter().chain([showing.time_s]) {
                is_on = track.is_on(time_s, is_on);
                presence = track.presence(time_s, presence);
            }
        }
    }
    (is_on, presence)
}

fn placing(prop: &Prop, begun: &[ShownScene]) -> Pose {
    let (mut shift, mut turn) = (Vec3::ZERO, Vec3::ZERO);
    for (track, time_s) in animation_tracks(prop, begun) {
        shift = track.shift.as_ref().map_or(shift, |keys| keys.at(time_s));
        turn = track.turn.as_ref().map_or(turn, |keys| keys.at(time_s));
    }
    let [pitch, yaw, roll] = turn.to_array().map(f32::to_radians);
    prop.pose * Pose::new(shift, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
}

fn pose(prop: &Prop, begun: &[ShownScene], now_s: f32, posture: &mut JointPose) {
    let Some(animation) = &prop.animation else {
        return;
    };
    if let Some(idle) = animation.get("idle") {
        posture.blend(
            idle,
            ClipTime::Looping(now_s / idle.length_s.unwrap_or(IDLE_S)),
            1.0,
        );
    }
    for (track, time_s) in animation_tracks(prop, begun) {
        track.pose(time_s, animation, posture);
    }
}

fn animation_tracks<'a>(
    prop: &'a Prop,
    begun: &'a [ShownScene],
) -> impl Iterator<Item = (&'a AnimationTrack, f32)> {
    begun.iter().flat_map(move |showing| {
        let tracks = showing.timeline.animation.iter();
        let own = tracks.filter(move |track| *showing.cast_as(&track.role) == prop.id);
        own.map(|track| (track, showing.time_s))
    })
}
