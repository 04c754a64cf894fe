//! The session's life: whether it has the player's attention, and when it is over.

use std::time::Duration;

use anyhow::anyhow;
use bevy::prelude::*;
use bevy_mod_openxr::init::should_run_frame_loop;
use bevy_mod_openxr::poll_events::{OxrEventHandlerExt, OxrEventIn};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use openxr::{Event, SessionState};

use crate::app::Outcome;

/// With no frames to wait for, nothing else would pace the loop.
const IDLE_NAP: Duration = Duration::from_millis(10);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Focus>()
        .add_oxr_event_handler(follow_state)
        .add_systems(
            XrSessionCreated,
            fail.run_if(not(resource_exists::<OxrSession>)),
        )
        .add_systems(Last, nap.run_if(not(should_run_frame_loop)));
}

/// Whether the runtime gives this session the controllers. The crate's own state does not say.
#[derive(Resource, Default, PartialEq, Eq)]
pub(super) enum Focus {
    Ours,
    #[default]
    Elsewhere,
}

fn follow_state(
    event: OxrEventIn,
    mut focus: ResMut<Focus>,
    outcome: Res<Outcome>,
    mut exit: MessageWriter<AppExit>,
) {
    let Event::SessionStateChanged(change) = *event else {
        return;
    };
    let state = change.state();
    *focus = if state == SessionState::FOCUSED {
        Focus::Ours
    } else {
        Focus::Elsewhere
    };
    if state == SessionState::LOSS_PENDING {
        outcome.fail(anyhow!("the OpenXR runtime lost the headset"));
    }
    if matches!(state, SessionState::EXITING | SessionState::LOSS_PENDING) {
        exit.write(AppExit::Success);
    }
}

fn fail(outcome: Res<Outcome>, mut exit: MessageWriter<AppExit>) {
    outcome.fail(anyhow!(
        "the OpenXR runtime refused a session; close any other VR program"
    ));
    exit.write(AppExit::Success);
}

fn nap() {
    std::thread::sleep(IDLE_NAP);
}
