//! The session's life: when it runs, whether it has the player's attention, and how it ends.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::anyhow;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy_mod_openxr::resources::OxrInstance;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::{XrFirst, XrHandleEvents, XrSessionCreated};
use openxr::{Event, EventDataBuffer, SessionState, ViewConfigurationType, sys};

use crate::base::profiler::{CostCategory, Profiler};
use crate::frame::Outcome;

/// With no frames to wait for, nothing else would pace the loop.
const IDLE_NAP: Duration = Duration::from_millis(10);

pub(super) fn plugin(app: &mut App) {
    let link = RuntimeLink {
        state: default(),
        outcome: app.world().resource::<Outcome>().clone(),
    };
    app.sub_app_mut(RenderApp).insert_resource(link.clone());
    app.insert_resource(link)
        .init_resource::<Attention>()
        .add_systems(XrSessionCreated, |mut attention: ResMut<Attention>| {
            *attention = default()
        })
        .add_systems(XrFirst, poll.pipe(or_fail).in_set(XrHandleEvents::Poll))
        .add_systems(PostUpdate, (exit_when_over, nap.run_if(not(is_running))));
}

/// The link to the runtime, which both worlds share.
#[derive(Resource, Clone)]
pub(super) struct RuntimeLink {
    state: Arc<Mutex<LinkState>>,
    outcome: Outcome,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum LinkState {
    /// There is no session, until a headset answers.
    #[default]
    Absent,
    /// The session takes no frames at present.
    Idle,
    Running,
    /// The session is of no more use, and has yet to be destroyed.
    Lost,
    /// The run is ending. No other state follows.
    Over,
}

impl RuntimeLink {
    pub fn state(&self) -> LinkState {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enter(&self, next: LinkState) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if *state != LinkState::Over {
            *state = next;
        }
    }

    /// Makes no more frame calls, and ends the run with this error.
    pub fn give_up(&self, error: anyhow::Error) {
        self.outcome.fail(error);
        self.enter(LinkState::Over);
    }

    /// For a failure that the session cannot go on from. A session that is lost can be made again.
    pub fn fail(&self, code: sys::Result) {
        match code {
            sys::Result::ERROR_SESSION_LOST => self.enter(LinkState::Lost),
            _ => self.give_up(anyhow!(
                "the OpenXR runtime stopped answering ({code}); start it again, then Skerry"
            )),
        }
    }

    fn carry_out(&self, duty: Duty, session: &OxrSession) -> openxr::Result<()> {
        match duty {
            Duty::Nothing => {}
            Duty::Begin => {
                session.begin(ViewConfigurationType::PRIMARY_STEREO)?;
                self.enter(LinkState::Running);
            }
            Duty::End => {
                self.enter(LinkState::Idle);
                session.end()?;
            }
            Duty::Exit => self.enter(LinkState::Over),
            Duty::Destroy => self.enter(LinkState::Lost),
        }
        Ok(())
    }
}

/// Whether the frame loop may call the runtime.
pub(super) fn is_running(link: Res<RuntimeLink>) -> bool {
    link.state() == LinkState::Running
}

/// Whether this error means that no later call on the session could succeed either.
pub(super) fn is_loss(code: sys::Result) -> bool {
    [
        sys::Result::ERROR_SESSION_LOST,
        sys::Result::ERROR_INSTANCE_LOST,
    ]
    .contains(&code)
}

/// For a system whose failure means that the session is no use any more.
pub(super) fn or_fail(In(result): In<openxr::Result<()>>, link: Res<RuntimeLink>) {
    if let Err(code) = result {
        link.fail(code);
    }
}

/// The runtime's own code for a failure.
pub(super) fn raw<T>(result: bevy_mod_openxr::types::Result<T>) -> openxr::Result<T> {
    result.map_err(|error| match error {
        bevy_mod_openxr::error::OxrError::OpenXrError(code) => code,
        _ => sys::Result::ERROR_RUNTIME_FAILURE,
    })
}

/// Whether the player is here and the runtime gives this session the controllers.
#[derive(Resource, Default)]
pub(super) struct Attention {
    is_focused: bool,
    /// Only some runtimes say so. The others take the focus away instead.
    is_headset_off: bool,
}

/// What the specification asks of an app when its session changes state.
#[derive(Debug, PartialEq)]
enum Duty {
    Nothing,
    Begin,
    End,
    Exit,
    Destroy,
}

impl Attention {
    pub fn is_ours(&self) -> bool {
        self.is_focused && !self.is_headset_off
    }

    /// Whether only the presence sensor stands in the way of play.
    pub fn is_said_absent(&self) -> bool {
        self.is_focused && self.is_headset_off
    }

    /// The player is here, whatever the sensor says, until it next changes.
    pub fn overrule_sensor(&mut self) {
        self.is_headset_off = false;
    }

    fn enter(&mut self, state: SessionState) -> Duty {
        self.is_focused = state == SessionState::FOCUSED;
        match state {
            SessionState::READY => Duty::Begin,
            SessionState::STOPPING => Duty::End,
            SessionState::EXITING => Duty::Exit,
            SessionState::LOSS_PENDING => Duty::Destroy,
            _ => Duty::Nothing,
        }
    }
}

/// The runtime will move one of its spaces, as it does when the player recentres.
#[derive(bevy::prelude::Event)]
pub(super) struct SpaceChanging {
    pub kind: openxr::ReferenceSpaceType,
    pub time: openxr::Time,
}

/// The runtime has matched a hand to another kind of controller.
#[derive(bevy::prelude::Event)]
pub(super) struct ControllersChanged;

/// What the optics hide has changed, or has yet to be asked for.
#[derive(bevy::prelude::Event)]
pub(super) struct MaskChanged;

/// The display has gone over to another refresh rate.
#[derive(bevy::prelude::Event)]
pub(super) struct RateChanged;

fn poll(
    instance: Res<OxrInstance>,
    session: Option<Res<OxrSession>>,
    (link, profiler): (Res<RuntimeLink>, Res<Profiler>),
    mut attention: ResMut<Attention>,
    mut commands: Commands,
) -> openxr::Result<()> {
    let mut buffer = EventDataBuffer::new();
    let charged = profiler.charge(CostCategory::Poll);
    while let Some(event) = instance.poll_event(&mut buffer)? {
        match (event, &session) {
            (Event::InstanceLossPending(_), _) => return Err(sys::Result::ERROR_INSTANCE_LOST),
            (_, None) => {}
            (Event::SessionStateChanged(change), Some(session))
                if change.session() == session.as_raw() =>
            {
                info!("session: {:?}", change.state());
                link.carry_out(attention.enter(change.state()), session)?;
            }
            (Event::UserPresenceChangedEXT(change), _) => {
                attention.is_headset_off = !change.is_user_present()
            }
            (Event::ReferenceSpaceChangePending(change), _) => commands.trigger(SpaceChanging {
                kind: change.reference_space_type(),
                time: change.change_time(),
            }),
            (Event::InteractionProfileChanged(_), _) => commands.trigger(ControllersChanged),
            (Event::VisibilityMaskChangedKHR(_), _) => commands.trigger(MaskChanged),
            (Event::DisplayRefreshRateChangedFB(_), _) => commands.trigger(RateChanged),
            _ => {}
        }
    }
    profiler.charge(charged);
    Ok(())
}

fn exit_when_over(link: Res<RuntimeLink>, mut exit: MessageWriter<AppExit>) {
    if link.state() == LinkState::Over {
        exit.write(AppExit::Success);
    }
}

fn nap() {
    std::thread::sleep(IDLE_NAP);
}

#[cfg(test)]
mod tests {
    use SessionState as State;

    use super::*;

    #[test]
    fn taking_the_headset_off_and_on_ten_times_pauses_and_resumes_and_then_exit_is_obeyed() {
        let mut attention = Attention::default();
        let on = [
            State::IDLE,
            State::READY,
            State::SYNCHRONIZED,
            State::VISIBLE,
            State::FOCUSED,
        ];
        let off = [State::VISIBLE, State::SYNCHRONIZED, State::STOPPING];
        for _ in 0..10 {
            let mut duties = Vec::new();
            for state in on.into_iter().chain(off) {
                duties.push(attention.enter(state));
                assert_eq!(attention.is_ours(), state == State::FOCUSED);
            }
            duties.retain(|duty| *duty != Duty::Nothing);
            assert_eq!(duties, [Duty::Begin, Duty::End]);
        }
        assert_eq!(attention.enter(State::EXITING), Duty::Exit);
    }
}
