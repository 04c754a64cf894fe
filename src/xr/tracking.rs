//! Makes input from the headset. Ticks follow the predicted display time, and each has the poses
//! located at its own time, so the rules see the same motion at any display rate.

use std::time::Duration;

use bevy::prelude::*;
use bevy_mod_openxr::resources::OxrFrameState;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use bevy_mod_xr::spaces::{XrPrimaryReferenceSpace, XrSpace};
use openxr::{ReferenceSpaceType, Time};

use super::actions::{Actions, Controllers};
use super::lifecycle::{Attention, Recentring, is_running};
use super::{locate, reading};
use crate::app::FramePhase;
use crate::content::Library;
use crate::content::bindings::Profile;
use crate::input::{Feed, Hand, Poses, Sided};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    let sampling = (sample.run_if(is_running), pause.run_if(not(is_running)));
    app.add_systems(XrSessionCreated, make_spaces)
        .add_observer(recentre)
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
    (session, frame, attention): (Res<OxrSession>, Res<OxrFrameState>, Res<Attention>),
    (actions, spaces, floor): (Res<Actions>, Res<Spaces>, Res<XrPrimaryReferenceSpace>),
    (controllers, library): (Res<Controllers>, Res<Library>),
    settings: Query<&Settings>,
    mut feed: ResMut<Feed>,
) -> Result {
    let profiles = controllers.profiles(&library);
    let tracker = Tracker {
        session: &session,
        spaces: &spaces,
        floor: &floor,
        profiles,
    };
    let newest = tracker.poses(frame.predicted_display_time);
    feed.newest = newest.unwrap_or(feed.newest);
    let Some(newest) = newest.filter(|_| attention.is_ours()) else {
        feed.pause();
        return Ok(());
    };
    let readings = Sided::try_from_fn(|side| actions.read(&session, side))?;
    let main_hand = settings.single().copied().unwrap_or_default().handedness;
    feed.sample(reading::controls(readings, profiles, main_hand));
    // After a long hitch, a runtime may no longer remember the earliest ticks' times.
    feed.advance(since_epoch(frame.predicted_display_time), |time, _| {
        tracker
            .poses(Time::from_nanos(time.as_nanos() as i64))
            .unwrap_or(newest)
    });
    Ok(())
}

fn recentre(recentring: On<Recentring>, mut feed: ResMut<Feed>) {
    feed.recentre_at(since_epoch(recentring.0));
}

fn since_epoch(time: Time) -> Duration {
    Duration::from_nanos(time.as_nanos().max(0) as u64)
}

fn pause(mut feed: ResMut<Feed>) {
    feed.pause();
}

struct Tracker<'a> {
    session: &'a OxrSession,
    spaces: &'a Spaces,
    floor: &'a XrSpace,
    profiles: Sided<Option<&'a Profile>>,
}

impl Tracker<'_> {
    /// `None` if the head is not tracked.
    fn poses(&self, time: Time) -> Option<Poses> {
        let hand = |side| {
            let grip = self.locate(&self.spaces.grips[side], time)?;
            let aim = self.locate(&self.spaces.aims[side], time)?.pose;
            Some(reading::hand(grip, aim, self.profiles[side], side))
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
