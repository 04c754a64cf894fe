//! Props that take a thing. `things/recovery.rs` sees that what they need is not lost.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::judge::RulesEnv;

use super::player::Player;

use super::tick::{RunTick, TickPhase, playing};
use crate::base::math::Place;
use crate::content::level::Prop;
use crate::state::parts::{Hands, Rig, Socket, Thing};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId};

const SNAP_M: f32 = 0.35;
/// A socket may be this far inside its machine.
const SEATED_M: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, fit.run_if(playing).in_set(TickPhase::Fit));
}

pub(super) fn bundle(prop: &Prop) -> Option<impl Bundle + use<>> {
    let socket = Socket {
        takes: prop.takes.clone()?,
        is_filled: false,
    };
    Some((prop.id.clone(), Place::new(prop.pose.position, 0.0), socket))
}

fn fit(
    mut sockets: Query<(&ObjectId, &Place, &mut Socket), Without<Rig>>,
    things: Query<(Entity, &ObjectId, &Thing)>,
    (player, settings): (Single<(Player, &Hands)>, Single<&Settings>),
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    for (id, place, mut socket) in sockets.iter_mut().filter(|(.., socket)| !socket.is_filled) {
        let (judge, tracked_body) = (
            env.judge(&player.0),
            player.0.tracked_body(player.1, settings.wearing()),
        );
        let is_there = |thing: &Thing| {
            let centre = env.library.things[&thing.kind].centre_of_mass;
            let pose = judge.pose_of(thing, &tracked_body);
            pose.map(|it| it.point(centre)).is_some_and(|at| {
                at.distance(place.position) < SNAP_M
                    && env
                        .physics
                        .is_clear(at, place.position.move_towards(at, SEATED_M))
            })
        };
        let mut fitting = things
            .iter()
            .filter(|(_, _, thing)| thing.kind == socket.takes);
        if let Some((entity, thing, _)) = fitting.find(|(_, _, thing)| is_there(thing)) {
            socket.is_filled = true;
            let (thing, socket) = (thing.clone(), id.clone());
            context.push(Event::Fit { thing, socket });
            commands.entity(entity).despawn();

            // One a tick, so that a thing between two cannot fill both.
            return;
        }
    }
}
