//! The one message that the wrist has room for.

use std::borrow::Cow;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::history::Refusal;
use crate::history::parts::Pistol;
use crate::input::{Feed, Side};
use crate::session::{Keeping, Live};
use crate::settings::{Controllers, Settings, Switch};
use crate::view::Veil;
use crate::view::sound::Speaker;
use crate::view::track::{Act, Began};

pub(super) const UNSAVED: &str = "Not saving. Is the disk full?";
const NOTICE_S: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Latest>()
        .add_observer(keep_notice)
        .add_observer(notice_action);
}

/// Something to tell the player, for a few seconds.
#[derive(Event)]
pub struct Notice(Cow<'static, str>);

impl Notice {
    pub fn of(text: impl Into<Cow<'static, str>>) -> Self {
        Self(text.into())
    }
}

/// The latest notice, and when it runs out.
#[derive(Resource, Default)]
pub(super) struct Latest(Option<(Cow<'static, str>, f32)>);

impl Latest {
    pub fn text(&self, time: &Time<Real>) -> Option<&str> {
        let (text, until_s) = self.0.as_ref()?;
        (time.elapsed_secs() < *until_s).then_some(text)
    }
}

fn keep_notice(notice: On<Notice>, time: Res<Time<Real>>, mut latest: ResMut<Latest>) {
    latest.0 = Some((notice.0.clone(), time.elapsed_secs() + NOTICE_S));
}

fn notice_action(began: On<Began>, mut commands: Commands) {
    commands.trigger(Notice::of(match began.act {
        Act::Mark => "This moment is marked",
        Act::Checkpoint => "Checkpoint reached",
        Act::BeRefused(Refusal::Locked) => "It is locked. Find its key",
        Act::BeRefused(Refusal::NotYet) => "It will not move yet",
        Act::BeRefused(Refusal::NoFlares) => "No flares. The boat hook is on your back",
        _ => return,
    }));
}

#[derive(SystemParam)]
pub(super) struct Messages<'w, 's> {
    pistol: Single<'w, 's, &'static Pistol>,
    settings: Single<'w, 's, &'static Settings>,
    latest: Res<'w, Latest>,
    time: Res<'w, Time<Real>>,
    veil: Res<'w, Veil>,
    feed: Res<'w, Feed>,
    speaker: Res<'w, Speaker>,
    live: Live<'w>,
    keeping: Option<Res<'w, Keeping>>,
}

impl Messages<'_, '_> {
    /// The most pressing one.
    pub fn current(&self) -> Option<&str> {
        let (game, content) = (self.live.game(), self.live.content());
        let is_lost =
            |&side: &Side| self.feed.newest.hands[side].is_none() && self.live.replay().is_none();
        let is_hand_lost =
            self.settings.controllers == Controllers::Both && Side::BOTH.iter().any(is_lost);
        let offer = || match self.settings.gentler(&content.presets) {
            Some(_) => "Pause for gentler motion, or a break",
            None => "Pause if you would like a break",
        };
        let is_stuck =
            self.live.clock().now >= game.progressed_at.after(content.tuning.game.hint_after_s);
        let is_deaf = !self.speaker.has_device() && self.settings.captions == Switch::Off;
        let objective = self.live.stage().level.objectives.get(game.objectives_done);
        [
            is_hand_lost.then_some("The other controller cannot be seen"),
            (self.keeping.is_some() && self.live.is_unsaved()).then_some(UNSAVED),
            self.latest.text(&self.time),
            (self.pistol.loaded == 0 && self.pistol.flares > 0)
                .then_some("Reload: dip the pistol to your belt pouch"),
            self.veil.is_strained.then(offer),
            objective
                .filter(|_| is_stuck)
                .and_then(|objective| objective.hint.as_deref()),
            is_deaf.then_some("No sound device. Try captions."),
        ]
        .into_iter()
        .flatten()
        .next()
    }
}
