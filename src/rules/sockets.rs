//! Props that take a thing. Whatever one of them still needs cannot be lost.

use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::judge::RulesEnv;
use super::physics::{BodyHandle, Physics};
use super::player::Player;
use super::stage::OnStage;
use super::tick::{RunTick, TickPhase, playing};
use crate::base::math::Place;
use crate::content::level::Prop;
use crate::state::parts::{Clock, Holder, Rig, Socket, Thing};
use crate::state::settings::Settings;
use crate::state::{Event, ObjectId};

const SNAP_M: f32 = 0.35;
/// A thing that has lain this long, this far from where it began, may be out of reach.
const MISLAID_S: f32 = 20.0;
const MISLAID_M: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    let systems = (fit.run_if(playing), fetch_back).chain();
    app.add_systems(RunTick, systems.in_set(TickPhase::Fit));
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
    things: Query<(Entity, &ObjectId, &Thing, &BodyHandle)>,
    (player, settings): (Single<Player>, Single<&Settings>),
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
    mut commands: Commands,
) {
    for (id, place, mut socket) in sockets.iter_mut().filter(|(.., socket)| !socket.is_filled) {
        let (judge, tracked_body) = (env.judge(&player), player.tracked_body(settings.handedness));
        let is_there = |thing: &Thing| {
            let centre = env.library.things[&thing.kind].centre_of_mass;
            let pose = judge.pose_of(thing, &tracked_body);
            pose.is_some_and(|pose| pose.point(centre).distance(place.position) < SNAP_M)
        };
        let mut fitting = things
            .iter()
            .filter(|(_, _, thing, _)| thing.kind == socket.takes);
        if let Some((entity, thing, _, &body)) = fitting.find(|(_, _, thing, _)| is_there(thing)) {
            socket.is_filled = true;
            let (thing, socket) = (thing.clone(), id.clone());
            context.push(Event::Fit { thing, socket });
            commands.entity(entity).despawn();
            commands.queue(move |world: &mut World| world.resource_mut::<Physics>().remove(body));
            // One a tick, so that a thing between two cannot fill both.
            return;
        }
    }
}

fn fetch_back(
    sockets: Query<&Socket>,
    mut things: Query<(&ObjectId, &mut Thing, &BodyHandle)>,
    (clock, stage): (Single<&Clock>, Res<OnStage>),
    mut physics: ResMut<Physics>,
) {
    for socket in sockets.iter().filter(|socket| !socket.is_filled) {
        for (id, mut thing, &body) in things
            .iter_mut()
            .filter(|(_, thing, _)| thing.kind == socket.takes)
        {
            let home = stage.level.things.iter().find(|marker| marker.id == *id);
            let (Holder::Loose { pose, since, .. }, Some(home)) = (thing.holder, home) else {
                continue;
            };
            let is_mislaid = clock.now >= since.after(MISLAID_S)
                && pose.position.distance(home.place.position) > MISLAID_M;
            if is_mislaid || pose.position.y < stage.level.sea_m {
                // Out of the simulation, so that the next step puts it back in at its new place.
                physics.lift_out(body);
                thing.holder = Holder::Loose {
                    pose: home.place.pose(),
                    velocity_m_s: Vec3::ZERO,
                    spin_rad_s: Vec3::ZERO,
                    since: clock.now,
                };
            }
        }
    }
}
