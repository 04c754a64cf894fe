//! Makes input from the headset. Ticks follow the predicted display time, and each has the poses
//! located at its own time, so the rules see the same motion at any display rate.

use std::time::Duration;

use bevy::prelude::*;
use bevy_mod_openxr::resources::OxrFrameState;
use bevy_mod_openxr::session::OxrSession;

use bevy_mod_xr::spaces::{XrPrimaryReferenceSpace, XrSpace};
use openxr::Time;

use super::actions::Actions;
use super::coasting::Coasting;
use super::floor::Floors;
use super::force_grip::ForceGrip;
use super::hand_tracking::HandTrackers;
use super::lifecycle::{Attention, SpaceChanging, is_running};
use super::locate::Located;
use super::presence::overrule_absence;
use super::spaces::Spaces;
use super::{locate, reading};
use crate::base::math::Pose;
use crate::base::profiler::{CostCategory, Profiler};
use crate::base::{Hand, Poses, Side, Sided};
use crate::content::Library;
use crate::content::bindings::Profile;
use crate::frame::FramePhase;
use crate::input::{ActiveControllers, BareHand, BareHands, Command, Feed, GestureReader};
use crate::state::parts::{Game, Phase};
use crate::state::settings::Settings;
use crate::telemetry::OpenRow;

/// A tick this near the display's time takes its poses, which spares five calls to the runtime.
const SAME_MOMENT: Duration = Duration::from_micros(500);
/// A controller that is this far from its hand is lying somewhere.
const PUT_DOWN_M: f32 = 0.22;

pub(super) fn plugin(app: &mut App) {
    let sampling = (
        (check_floor, overrule_absence, sample)
            .chain()
            .run_if(is_running),
        pause.run_if(not(is_running)),
    );
    app.init_resource::<Sampled>()
        .add_observer(recentre)
        .add_systems(Update, sampling.in_set(FramePhase::Sample));
}

/// What was located on the latest frame.
#[derive(Resource, Default)]
pub(super) struct Sampled {
    /// Each one's grip space, where that was, and the hand that came of it.
    pub hands: Sided<Option<(XrSpace, Pose, Hand)>>,
    has_head: bool,
}

fn sample(
    (session, frame, attention): (Res<OxrSession>, Res<OxrFrameState>, Res<Attention>),
    (actions, spaces, floor): (Res<Actions>, Res<Spaces>, Res<XrPrimaryReferenceSpace>),
    (controllers, library, profiler): (Res<ActiveControllers>, Res<Library>, Res<Profiler>),
    (settings, mut was_marking, mut coasting): (
        Query<&Settings>,
        Local<bool>,
        Local<Sided<Coasting>>,
    ),
    (mut grips, mut gestures): (Local<Sided<ForceGrip>>, Local<Sided<GestureReader>>),
    (trackers, mut bare, games): (Res<HandTrackers>, ResMut<BareHands>, Query<&Game>),
    (mut feed, mut sampled, mut row): (ResMut<Feed>, ResMut<Sampled>, ResMut<OpenRow>),
) -> Result {
    let profiles = controllers.profiles(&library);
    let settings = settings.single().copied().unwrap_or_default();
    let mut tracker = Tracker {
        coasting: &mut coasting,
        trackers: &trackers,
        session: &session,
        spaces: &spaces,
        floor: &floor,
        profiler: &profiler,
        profiles,
        holds: Sided::from_fn(|side| settings.hold(side)),
    };
    let display = frame.predicted_display_time;
    let hands = tracker.hands(display);
    sampled.hands =
        Sided::from_fn(|side| Some((spaces.grips[side], hands[side]?.grip?, hands[side]?.hand)));
    // A hand that is not seen at all is taken to be as it last was.
    let now_bare = BareHands(Sided::from_fn(|side| {
        hands[side].map_or(bare[side], |it| it.grip.is_none())
    }));
    if bare.set_if_neq(now_bare) {
        let [left, right] = Side::BOTH.map(|side| {
            if now_bare[side] {
                "bare"
            } else {
                "holding a controller"
            }
        });
        info!("hands: the left is {left}, and the right is {right}");
    }
    let newest = tracker.with_head(hands, display);
    sampled.has_head = newest.is_some();
    feed.newest = newest.unwrap_or(feed.newest);
    if let Some(draft) = &mut row.0 {
        draft.row.is_head_lost = newest.is_none();
    }
    // A runtime whose link to the headset has dropped may keep the focus, and only stop asking for pictures.
    let Some(newest) = newest.filter(|_| attention.is_ours() && frame.should_render) else {
        feed.pause();
        return Ok(());
    };
    let readings = profiler.time(CostCategory::Sync, || {
        Sided::try_from_fn(|side| actions.read(&session, side))
    })?;
    let changed_at = Side::BOTH
        .iter()
        .filter_map(|&side| readings[side].1)
        .map(since_epoch)
        .min();
    let is_marking = Side::BOTH
        .iter()
        .any(|&side| readings[side].0.is_marking(&settings));
    if !std::mem::replace(&mut *was_marking, is_marking) && is_marking {
        feed.command(Command::Mark);
    }

    let readings = Sided::from_fn(|side| {
        let (mut reading, _) = readings[side];
        if let Some(grab_force) = profiles[side].and_then(|profile| profile.grab_force) {
            reading.squeeze =
                grips[side].squeeze(reading, grab_force, settings.grip, &library.tuning.hands);
        }
        reading
    });
    let mut controls = reading::controls(
        readings,
        profiles,
        &settings,
        games.iter().any(|it| it.phase != Phase::Play),
    );
    for side in Side::BOTH {
        let shape = hands[side].and_then(|it| it.shape);
        if bare[side] {
            gestures[side].read(shape, since_epoch(display), side, &mut controls);
        } else {
            gestures[side] = default();
            controls.curls[side] = shape.map(|it| it.curls).or(controls.curls[side]);
        }
    }
    feed.sample_timed(controls, changed_at);
    feed.advance(since_epoch(display), |time, _| {
        if time.abs_diff(since_epoch(display)) < SAME_MOMENT {
            return newest;
        }
        // After a long hitch, a runtime may no longer remember the earliest ticks' times.
        let time = Time::from_nanos(time.as_nanos() as i64);
        let hands = tracker.hands(time);
        tracker.with_head(hands, time).unwrap_or(newest)
    });
    Ok(())
}

fn recentre(changing: On<SpaceChanging>, floors: Res<Floors>, mut feed: ResMut<Feed>) {
    if floors.heeds(changing.kind) {
        feed.recentre_at(since_epoch(changing.time));
    }
}

/// While the head is lost, this looks for it in the other spaces.
fn check_floor(
    (session, frame, spaces): (Res<OxrSession>, Res<OxrFrameState>, Res<Spaces>),
    (mut floors, mut floor): (ResMut<Floors>, ResMut<XrPrimaryReferenceSpace>),
    (sampled, mut feed): (Res<Sampled>, ResMut<Feed>),
) {
    if sampled.has_head {
        return floors.note_head();
    }
    let time = frame.predicted_display_time;
    let has_head = |base: &XrSpace| locate::space(&session, &spaces.head, base, time).is_some();
    if let Some(space) = floors.fall_back(since_epoch(time), has_head) {
        floor.0 = space;
        feed.recentre_at(since_epoch(time));
    }
}

fn since_epoch(time: Time) -> Duration {
    Duration::from_nanos(time.as_nanos().max(0) as u64)
}

fn pause(mut feed: ResMut<Feed>) {
    feed.pause();
}

#[derive(Clone, Copy)]
struct SeenHand {
    hand: Hand,
    /// Of its controller, if it holds one.
    grip: Option<Pose>,
    shape: Option<BareHand>,
}

struct Tracker<'a> {
    session: &'a OxrSession,
    spaces: &'a Spaces,
    trackers: &'a HandTrackers,
    floor: &'a XrSpace,
    profiler: &'a Profiler,
    profiles: Sided<Option<&'a Profile>>,
    holds: Sided<Pose>,
    coasting: &'a mut Sided<Coasting>,
}

impl Tracker<'_> {
    /// A hand goes by its controller, unless it has put that down.
    fn hands(&mut self, time: Time) -> Sided<Option<SeenHand>> {
        Sided::from_fn(|side| {
            let held = self.controller(side, time);
            let tracked = (self.profiler).time(CostCategory::Locate, || {
                self.trackers.locate(side, self.session, self.floor, time)
            });
            let is_in_hand = |(grip, _): &(Pose, Hand)| {
                tracked.is_none_or(|it| it.hand.pose.position.distance(grip.position) < PUT_DOWN_M)
            };
            let held = held.filter(is_in_hand);
            Some(SeenHand {
                hand: held.map(|(_, hand)| hand).or(tracked.map(|it| it.hand))?,
                grip: held.map(|(grip, _)| grip),
                shape: tracked.map(|it| it.shape),
            })
        })
    }

    /// Its grip, and the hand that would be holding it.
    fn controller(&mut self, side: Side, time: Time) -> Option<(Pose, Hand)> {
        let grip = self.locate(&self.spaces.grips[side], time)?;
        let grip = self.coasting[side].follow(grip, since_epoch(time));
        let aim = self.locate(&self.spaces.aims[side], time)?.motion.pose;
        Some((
            grip.pose,
            reading::hand(grip, aim, self.profiles[side], side, self.holds[side]),
        ))
    }

    /// `None` if the head is not tracked.
    fn with_head(&self, hands: Sided<Option<SeenHand>>, time: Time) -> Option<Poses> {
        Some(Poses {
            head: self.locate(&self.spaces.head, time)?.motion.pose,
            hands: hands.map(|it| Some(it?.hand)),
        })
    }

    fn locate(&self, space: &XrSpace, time: Time) -> Option<Located> {
        (self.profiler).time(CostCategory::Locate, || {
            locate::space(self.session, space, self.floor, time)
        })
    }
}
