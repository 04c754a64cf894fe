//! The one message that the wrist has room for.

use std::borrow::Cow;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::base::Side;
use crate::base::math::Tick;
use crate::content::keys::DesktopAction;
use crate::frame::{
    FlatScreen, FramePhase, Keys, Live, Notice, SaveContext, StartFaults, Tracking,
};
use crate::history::Cursor;
use crate::state;
use crate::state::parts::{Awareness, Enemy, Health, Pistol};
use crate::state::settings::{Controllers, Settings, Switch};
use crate::state::{HitZone, Refusal};
use crate::view::ComfortOverlay;
use crate::view::foam::Foamed;
use crate::view::sound::Speaker;
use crate::view::track::{Act, Began};

pub(super) const UNSAVED: &str = "Not saving. Is the disk full?";
const NOTICE_S: f32 = 8.0;
/// The menu has room for these, and a line more.
const MOST_FAULTS: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Latest>()
        .init_resource::<StartFaults>()
        .add_observer(keep_notice)
        .add_observer(notice_action)
        .add_observer(advise)
        .add_systems(
            Update,
            (notice_gunners, hold_for_the_menu).in_set(FramePhase::Draw),
        );
}

/// The latest notice, and when it runs out.
#[derive(Resource, Default)]
pub(super) struct Latest(Option<(Cow<'static, str>, f32)>);

/// Whoever has just started the game or loaded a save may not be looking yet. So what they are told
/// stays until they first leave the menu.
fn hold_for_the_menu(
    (live, time): (Live, Res<Time<Real>>),
    (mut latest, mut faults): (ResMut<Latest>, ResMut<StartFaults>),
    mut loaded: Local<(Cursor, Tick)>,
) {
    if !live.history().goes_on_from(&loaded.0) {
        loaded.1 = live.clock().now;
    }
    loaded.0 = live.history().end();
    let faults = std::mem::take(&mut faults.0);
    if !faults.is_empty() {
        let more = if faults.len() > MOST_FAULTS {
            "The log has more."
        } else {
            "The log says why."
        };
        let told = latest
            .text(&time)
            .into_iter()
            .chain(faults.iter().take(MOST_FAULTS).map(String::as_str));
        let text = Vec::from_iter(told.chain([more])).join("\n");
        latest.0 = Some((text.into(), time.elapsed_secs() + NOTICE_S));
    }
    if let Some((_, until_s)) = &mut latest.0
        && live.clock().now == loaded.1
        && live.is_played_here()
        && *until_s > time.elapsed_secs() - time.delta_secs()
    {
        *until_s = until_s.max(time.elapsed_secs() + NOTICE_S / 2.0);
    }
}

impl Latest {
    pub fn text(&self, time: &Time<Real>) -> Option<&str> {
        let (text, until_s) = self.0.as_ref()?;
        (time.elapsed_secs() < *until_s).then_some(text)
    }
}

fn keep_notice(notice: On<Notice>, time: Res<Time<Real>>, mut latest: ResMut<Latest>) {
    latest.0 = Some((notice.0.clone(), time.elapsed_secs() + NOTICE_S));
}

fn notice_action(began: On<Began>, things: Query<&state::parts::Thing>, mut commands: Commands) {
    let is_loose = things
        .get(began.entity)
        .is_ok_and(|it| it.holder.loose_pose().is_some());
    commands.trigger(Notice::of(match began.act {
        Act::Return if is_loose => "What you left is back where it was",
        Act::Return => "The key is at your shoulder",
        Act::Mark => "This moment is marked",
        Act::Checkpoint => "Checkpoint reached",
        Act::BeRefused(Refusal::Locked) => "It is locked. Find its key",
        Act::BeRefused(Refusal::KeyNotIn) => "Put the key in the lock, and turn it",
        Act::BeRefused(Refusal::NeedsHook) => "That wants the boat hook",
        Act::BeRefused(Refusal::Bolted) => "Bolted while they hunt you. Hide or fight",
        Act::BeRefused(Refusal::NotYet) => "It will not move yet",
        Act::BeRefused(Refusal::NoFlares) => "No flares. The boat hook is on your back",
        _ => return,
    }));
}

/// A boss's phase says what it asks for as it begins, and again when a hit does little.
fn advise(began: On<Began>, enemies: Query<(&Enemy, &Health)>, live: Live, mut commands: Commands) {
    if matches!(
        began.act,
        Act::Rally | Act::Notice(Awareness::Combat) | Act::Dent(Some(HitZone::Armour))
    ) && let Ok((enemy, &health)) = enemies.get(began.entity)
        && let Some(answer) = live.content().archetypes[&enemy.archetype].answer(health)
    {
        commands.trigger(Notice::of(answer.advice.clone()));
    }
}

/// The player always knows who is there.
fn notice_gunners(live: Live, mut cursor: Local<Cursor>, mut commands: Commands) {
    let history = live.history();
    let name_of = |id| {
        history
            .harbour()
            .gunners
            .iter()
            .find(|(seat, _)| seat.id() == id)
            .map(|(_, it)| &it.name)
    };
    for record in history.catch_up(&mut cursor) {
        let news = record.events().filter_map(|it| match it.event {
            state::Event::Joined { name, .. } => Some(format!("{name} has joined")),
            state::Event::Left { actor } => Some(format!("{} has left", name_of(actor.clone())?)),
            _ => None,
        });
        news.for_each(|news| commands.trigger(Notice::of(news)));
    }
}

#[derive(SystemParam)]
pub(super) struct Messages<'w, 's> {
    pistol: Single<'w, 's, &'static Pistol>,
    settings: Single<'w, 's, &'static Settings>,
    latest: Res<'w, Latest>,
    time: Res<'w, Time<Real>>,
    comfort: Res<'w, ComfortOverlay>,
    tracking: Tracking<'w>,
    speaker: Res<'w, Speaker>,
    live: Live<'w>,
    save_context: Option<Res<'w, SaveContext>>,

    foamed: Foamed<'w, 's>,
    screen: Option<Res<'w, FlatScreen>>,
    keys: Res<'w, Keys>,
}

impl Messages<'_, '_> {
    /// The most pressing one.
    pub fn current(&self) -> Option<Cow<'_, str>> {
        let (game, content) = (self.live.game(), self.live.content());
        let is_lost = |&side: &Side| {
            self.tracking.poses().hands[side].is_none() && self.live.is_played_here()
        };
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
        let reload = || {
            (self.pistol.loaded == 0 && self.pistol.flares > 0).then(|| match self.screen {
                Some(_) => format!(
                    "Press {} to reload",
                    self.keys.names(&[DesktopAction::Reload])
                )
                .into(),
                None => "Reload: dip the pistol to your belt pouch".into(),
            })
        };
        let code = || {
            self.live
                .crew()
                .host()
                .map(|host| format!("Gunners' code: {}", host.code).into())
        };
        [
            is_hand_lost.then_some("The other controller cannot be seen"),
            (self.save_context.is_some() && self.live.is_unsaved()).then_some(UNSAVED),
            (self.foamed.player() > 0.0).then_some("Slowed by foam"),
            self.latest.text(&self.time),
        ]
        .into_iter()
        .flatten()
        .next()
        .map(Cow::from)
        .or_else(reload)
        .or_else(|| {
            [
                self.comfort.is_strained.then(offer),
                objective
                    .filter(|_| is_stuck)
                    .and_then(|objective| objective.hint.as_deref()),
            ]
            .into_iter()
            .flatten()
            .next()
            .map(Cow::from)
        })
        .or_else(code)
        .or(is_deaf.then_some("No sound device. Try captions.".into()))
    }
}
