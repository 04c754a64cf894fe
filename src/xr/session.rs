//! Makes a session, and another whenever one is lost, as it is when a cable drops or a headset sleeps.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bevy::prelude::*;
use bevy::render::{MainWorld, RenderApp};

use bevy_mod_openxr::resources::{OxrFrameStream, OxrFrameWaiter, OxrInstance};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::{XrFirst, XrHandleEvents, XrPreDestroySession, XrSessionCreated};
use openxr::vulkan::SessionCreateInfo;

use super::lifecycle::{LinkState, RuntimeLink};
use super::runtime::{FoundHeadset, Runtime};
use super::swapchains::Swapchains;
use crate::telemetry::RunSetup;

/// Between one look for a lost headset and the next.
const RETRY_AFTER: Duration = Duration::from_millis(500);
/// A headset that has just come back may not be ready at once.
const MOST_REFUSALS: u32 = 20;

pub(super) fn plugin(app: &mut App) {
    let is = |state| move |link: Res<RuntimeLink>| link.state() == state;
    let changing = (
        connect.run_if(is(LinkState::Absent)),
        let_go.run_if(is(LinkState::Lost)),
    );
    // In that order, the render world lets go of one session before the next is made.
    app.add_systems(
        XrFirst,
        changing
            .chain()
            .in_set(XrHandleEvents::SessionStateUpdateEvents),
    )
    .sub_app_mut(RenderApp)
    .add_systems(ExtractSchedule, hand_over);
}

#[derive(Default)]
struct Attempts {
    /// `None` before the first.
    next_at: Option<Duration>,
    refusals: u32,
}

fn connect(world: &mut World, mut attempts: Local<Attempts>) {
    let (link, now) = (
        world.resource::<RuntimeLink>().clone(),
        world.resource::<Time<Real>>().elapsed(),
    );
    if attempts.next_at.is_some_and(|next_at| now < next_at) {
        return;
    }
    let is_first = attempts.next_at.replace(now + RETRY_AFTER).is_none();
    let headset = match world.resource::<Runtime>().look_for_headset() {
        Ok(Some(headset)) => headset,
        Ok(None) => return attempts.refusals = 0,
        Err(code) => return link.fail(code),
    };
    match create(world, headset) {
        Ok(()) => {
            attempts.refusals = 0;
            link.enter(LinkState::Idle);
            world.run_schedule(XrSessionCreated);
        }
        Err(_) if !is_first && attempts.refusals < MOST_REFUSALS => attempts.refusals += 1,
        Err(error) => link.give_up(error),
    }
}

/// The system that the session is on.
#[derive(Resource)]
pub(super) struct HeadsetSystem(pub openxr::SystemId);

fn create(world: &mut World, FoundHeadset { system, name }: FoundHeadset) -> anyhow::Result<()> {
    let (instance, vulkan): (&openxr::Instance, _) = (
        world.resource::<OxrInstance>(),
        world.non_send::<SessionCreateInfo>(),
    );
    // The specification requires both calls before a session on any system, and this one may be new.
    let gpu = instance
        .graphics_requirements::<openxr::Vulkan>(system)
        // SAFETY: the render device keeps this Vulkan instance alive.
        .and_then(|_| unsafe { instance.vulkan_graphics_device(system, vulkan.instance) })
        .context("the OpenXR runtime names no GPU for the headset")?;
    ensure!(
        gpu == vulkan.physical_device,
        "the headset is now on another GPU; start Skerry again"
    );
    // SAFETY: the device was made by this runtime, on the GPU that it has just named.
    let (session, waiter, stream) =
        unsafe { instance.create_session::<openxr::Vulkan>(system, vulkan) }.map_err(|cause| {
            anyhow!("the OpenXR runtime refused a session ({cause}); close any other VR program")
        })?;
    info!(
        "headset: {}",
        world.resource_mut::<RunSetup>().headset.insert(name)
    );
    world.insert_resource(OxrSession::from_inner(session));
    world.insert_resource(OxrFrameWaiter(waiter));
    world.insert_resource(OxrFrameStream::from_inner(stream));
    world.insert_resource(HeadsetSystem(system));
    Ok(())
}

/// A session is destroyed when the last of these has gone from both worlds.
fn release(world: &mut World) {
    world.remove_resource::<Swapchains>();
    world.remove_resource::<OxrFrameStream>();
    world.remove_resource::<OxrFrameWaiter>();
    world.remove_resource::<OxrSession>();
}

fn let_go(world: &mut World) {
    warn!("the headset has gone, so the game is paused until it comes back");
    world.run_schedule(XrPreDestroySession);
    release(world);
    world.resource::<RuntimeLink>().enter(LinkState::Absent);
}

fn hand_over(
    mut main_world: ResMut<MainWorld>,
    held: Option<Res<OxrSession>>,
    mut commands: Commands,
) {
    match (main_world.get_resource::<OxrSession>(), held) {
        (Some(session), None) => commands.insert_resource(session.clone()),
        (None, Some(_)) => commands.queue(release),
        _ => {}
    }
    if let Some(stream) = main_world.remove_resource::<OxrFrameStream>() {
        commands.insert_resource(stream);
    }
    if let Some(swapchains) = main_world.remove_resource::<Swapchains>() {
        commands.insert_resource(swapchains);
    }
}
