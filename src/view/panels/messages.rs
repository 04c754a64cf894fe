//! The one message that the wrist has room for.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::base::Side;
use crate::base::math::Tick;
use crate::content::keys::DesktopAction;
use crate::content::language::{Phrase, phrase};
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

pub(super) const UNSAVED: &str = "notice-unsaved";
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
pub(super) struct Latest(Option<(Phrase, f32)>);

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
            "notice-log-more"
        } else {
            "notice-log-why"
        };
        let told = latest
            .text(&time)
            .into_iter()
            .chain(faults.into_iter().take(MOST_FAULTS));
        latest.0 = Some((
            Phrase::lines(told.chain([more.into()])),
            time.elapsed_secs() + NOTICE_S,
        ));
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
    pub fn text(&self, time: &Time<Real>) -> Option<Phrase> {
        let (text, until_s) = self.0.as_ref()?;
        (time.elapsed_secs() < *until_s).then(|| text.clone())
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
        Act::Return if is_loose => "notice-returned",
        Act::Return => "notice-key-returned",
        Act::Mark => "notice-marked",
        Act::Checkpoint => "notice-checkpoint",
        Act::BeRefused(Refusal::Locked) => "notice-locked",
        Act::BeRefused(Refusal::KeyNotIn) => "notice-key-not-in",
        Act::BeRefused(Refusal::NeedsHook) => "notice-needs-hook",
        Act::BeRefused(Refusal::Bolted) => "notice-bolted",
        Act::BeRefused(Refusal::NotYet) => "notice-not-yet",
        Act::BeRefused(Refusal::NoFlares) => "notice-no-flares",
        _ => return,
    }));
}

/// A boss's phase says what it asks for as it begins, and again when a hit does little.
fn advise(began: On<Began>, enemies: Query<(&Enemy, &Health)>, live: Live, mut commands: Commands) {
    if matches!(
        began.act,
        Act::Rally | Act::Notice(Awareness::Combat) | Act::Dent(Some(HitZone::Armour))
    ) && let Ok((enemy, &health)) = enemies.get(began.entity)
        && let archetype = &live.content().archetypes[&enemy.archetype]
        && archetype.answer(health).is_some()
        && let Some(advice) = live
            .content()
            .advice_phrase(&enemy.archetype, archetype.phase(health))
    {
        commands.trigger(Notice(advice));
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
            state::Event::Joined { name, .. } => {
                Some(phrase!("notice-joined", name = Phrase::verbatim(name)))
            }
            state::Event::Left { actor } => Some(phrase!(
                "notice-left",
                name = Phrase::verbatim(name_of(actor.clone())?)
            )),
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
    pub fn current(&self) -> Option<Phrase> {
        let (game, content) = (self.live.game(), self.live.content());
        let is_lost = |&side: &Side| {
            self.tracking.poses().hands[side].is_none() && self.live.is_played_here()
        };
        let is_hand_lost =
            self.settings.controllers == Controllers::Both && Side::BOTH.iter().any(is_lost);
        let offer = || match self.settings.gentler(&content.presets) {
            Some(_) => "notice-gentler",
            None => "notice-break",
        };
        let is_stuck =
            self.live.clock().now >= game.progressed_at.after(content.tuning.game.hint_after_s);
        let is_deaf = !self.speaker.has_device() && self.settings.captions == Switch::Off;
        let reload = || match self.screen {
            Some(_) => phrase!(
                "notice-reload-key",
                key = self.keys.names(&[DesktopAction::Reload])
            ),
            None => "notice-reload".into(),
        };
        let faults = [
            is_hand_lost.then_some("notice-controller-lost"),
            (self.save_context.is_some() && self.live.is_unsaved()).then_some(UNSAVED),
            (self.foamed.player() > 0.0).then_some("notice-foamed"),
        ];
        (faults.into_iter().flatten().next().map(Phrase::from))
            .or_else(|| self.latest.text(&self.time))
            .or_else(|| (self.pistol.loaded == 0 && self.pistol.flares > 0).then(reload))
            .or_else(|| self.comfort.is_strained.then(|| offer().into()))
            .or_else(|| {
                is_stuck.then(|| self.live.stage().level.hint_phrase(game.objectives_done))?
            })
            .or_else(|| {
                Some(phrase!(
                    "notice-code",
                    code = Phrase::verbatim(self.live.crew().host()?.code)
                ))
            })
            .or_else(|| is_deaf.then(|| "notice-no-sound".into()))
    }
}
