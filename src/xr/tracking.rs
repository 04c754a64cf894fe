//! Makes input from the headset. Ticks follow the predicted display time, and each has the poses
//! located at its own time, so the rules see the same motion at any display rate.

use std::time::Duration;

use bevy::prelude::*;
use bevy_mod_openxr::resources::OxrFrameState;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use bevy_mod_xr::spaces::{XrPrimaryReferenceSpace, XrSpace};
use openxr::{ReferenceSpaceType, Time};

use super::actions::Actions;
use super::lifecycle::{Focus, is_running};
use super::locate;
use crate::app::FramePhase;
use crate::input::{Controls, Feed, Hand, Poses, Sided};

pub(super) fn plugin(app: &mut App) {
    let sampling = (sample.run_if(is_running), pause.run_if(not(is_running)));
    app.add_systems(XrSessionCreated, make_spaces)
        .add_systems(Update, sampling.in_set(FramePhase::Sample));
}

/// The session owns these, and destroys them with itself.
#[derive(Resource)]
struct Spaces {
    head: XrSpace,
    grips: Sided<XrSpace>,
    aims: Sided<XrSpace>,
}

fn make_spaces(
    session: If<Res<OxrSession>>,
    actions: If<Res<Actions>>,
    mut commands: Commands,
) -> Result {
    let of_hands = |action| {
        Sided::try_from_fn(|side| {
            session.create_action_space(action, actions.hands[side], Isometry3d::IDENTITY)
        })
    };
    commands.insert_resource(Spaces {
        head: session
            .create_reference_space(ReferenceSpaceType::VIEW, Isometry3d::IDENTITY)?
            .0,
        grips: of_hands(&actions.grip)?,
        aims: of_hands(&actions.aim)?,
    });
    Ok(())
}

fn sample(
    (session, frame, focus): (Res<OxrSession>, Res<OxrFrameState>, Res<Focus>),
    (actions, spaces, floor): (Res<Actions>, Res<Spaces>, Res<XrPrimaryReferenceSpace>),
    mut controls: Local<Controls>,
    mut feed: ResMut<Feed>,
) -> Result {
    let tracker = Tracker {
        session: &session,
        spaces: &spaces,
        floor: &floor,
    };
    let display_time = frame.predicted_display_time;
    let newest = tracker.poses(display_time);
    feed.newest = newest.unwrap_or(feed.newest);
    let Some(newest) = newest.filter(|_| *focus == Focus::Ours) else {
        feed.pause();
        return Ok(());
    };
    *controls = actions.controls(&session, *controls)?;
    feed.sample(*controls);
    let now = Duration::from_nanos(display_time.as_nanos().try_into()?);
    // After a long hitch, a runtime may no longer remember the earliest ticks' times.
    feed.advance(now, |time| {
        tracker
            .poses(Time::from_nanos(time.as_nanos() as i64))
            .unwrap_or(newest)
    });
    Ok(())
}

fn pause(mut feed: ResMut<Feed>) {
    feed.pause();
}

struct Tracker<'a> {
    session: &'a OxrSession,
    spaces: &'a Spaces,
    floor: &'a XrSpace,
}

impl Tracker<'_> {
    /// `None` if the head is not tracked.
    fn poses(&self, time: Time) -> Option<Poses> {
        let hand = |side| {
            let mut palm = self.locate(&self.spaces.grips[side], time)?;
            palm.pose.rotation = self.locate(&self.spaces.aims[side], time)?.pose.rotation;
            Some(palm)
        };
        Some(Poses {
            head: self.locate(&self.spaces.head, time)?.pose,
            hands: Sided::from_fn(hand),
        })
    }

    fn locate(&self, space: &XrSpace, time: Time) -> Option<Hand> {
        locate::space(self.session, space, self.floor, time)
    }
}
