//! A headset in a replay. Its wearer stands in the scene, in a play space that only they move: a
//! recorded head never drives a live one.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;

use crate::base::math::{Place, Tick, Ticks, level, yaw_of};
use crate::base::{Side, Sided};
use crate::content::language::{Language, Phrase, phrase};
use crate::frame::{Live, Quit, SpectatorMoved, TakeOver, Tracking, Transport};
use crate::input::Controls;
use crate::session::Replay;
use crate::state::parts::Torso;
use crate::view::{ActivePrompt, Answered, Drawn, Played, Prompt, Pulled, Spectating};

const BESIDE_M: f32 = 1.8;
const SKIP: Ticks = Ticks(900);
const CONTROLS: [(&str, ReplayControl); 6] = [
    ("button-play", ReplayControl::Play),
    ("button-rewind", ReplayControl::Back),
    ("button-next-mark", ReplayControl::Next),
    ("button-speed", ReplayControl::Speed),
    ("button-take-over", ReplayControl::TakeOver),
    ("button-quit", ReplayControl::Quit),
];

#[derive(Clone, Copy)]
enum ReplayControl {
    Play,
    Back,
    Next,
    Speed,
    TakeOver,
    Quit,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(obey);
}

#[derive(Default)]
pub(super) struct Spectator {
    /// The level that they were put in, and their play space.
    placed: Option<(String, Place)>,
    controls: Controls,
    has_menu: bool,
}

pub(super) fn stand(
    (tracking, played, live): (Tracking, Res<Played>, Live),
    (mut spectator, language): (Local<Spectator>, Res<crate::view::ActiveLanguage>),
    (mut drawn, mut active_prompt): (ResMut<Drawn>, ResMut<ActivePrompt>),
    mut commands: Commands,
) {
    let (poses, tuning, now) = (
        tracking.poses(),
        &live.content().tuning,
        tracking.controls(),
    );
    let before = std::mem::replace(&mut spectator.controls, now);
    // The one that is pushed further, so that a worn one adds nothing.
    let push = |it: Controls| {
        let [left, right] = Side::BOTH.map(|side| it.sticks[side]);
        if left.length() > right.length() {
            left
        } else {
            right
        }
    };
    let flick = Some(push(now)).filter(|it| {
        it.length() >= tuning.sticks.engage && push(before).length() < tuning.sticks.engage
    });
    let is_called = flick.is_some_and(|it| it.y > it.x.abs());
    let level_name = &live.stage().level.name;
    spectator
        .placed
        .take_if(|(name, _)| name != level_name || is_called);
    let (_, rig) = spectator.placed.get_or_insert_with(|| {
        commands.insert_resource(Spectating);
        commands.trigger(SpectatorMoved);
        let (spot, stance) = (beside(&played, &live), live.history().player());
        let yaw_rad = yaw_of(played.head.position - spot) - poses.head.heading();
        let under_head = Quat::from_rotation_y(yaw_rad) * level(poses.head.position);
        (
            level_name.clone(),
            Place::new(spot.with_y(stance.feet.position.y) - under_head, yaw_rad),
        )
    });
    if let Some(flick) = flick.filter(|it| it.x.abs() >= it.y.abs()) {
        *rig = rig.turned_about(
            rig.pose().point(poses.head.position),
            -flick.x.signum() * FRAC_PI_4,
        );
    }
    let hands = Sided::from_fn(|side| {
        Some(rig.pose() * poses.hands[side].filter(|_| !tracking.is_suspended())?.pose)
    });
    *drawn = Drawn {
        rig: *rig,
        head: rig.pose() * poses.head,
        torso: rig.place(Torso::under(poses.head).place(poses.head)),
        hands,
        gloves: hands,
    };

    for side in Side::BOTH {
        if now.triggers[side] >= tuning.hands.press && before.triggers[side] < tuning.hands.press {
            commands.trigger(Pulled(side));
        }
    }
    spectator.has_menu ^= now.menu && !before.menu;
    let replay = live
        .replay()
        .filter(|it| spectator.has_menu || it.is_paused);
    active_prompt.set_if_neq(ActivePrompt(replay.map(|it| controls(it, &language))));
}

/// Somewhere near the player's head with a clear view of it, behind and to one side if that can be.
fn beside(played: &Played, live: &Live) -> Vec3 {
    let (head, physics) = (played.head, live.judge().physics);
    let spots = [1.0, 0.5].into_iter().flat_map(|share| {
        let turns_rad = [0.7, -0.7, 1.6, -1.6, 0.0, 2.4, -2.4];
        turns_rad.map(|turn_rad| {
            head.position
                + Quat::from_rotation_y(head.heading() + turn_rad) * Vec3::Z * BESIDE_M * share
        })
    });
    let is_good = |&spot: &Vec3| {
        physics.is_wide_open(head.position, spot, 0.25)
            && !physics.is_clear(spot, spot - Vec3::Y * 2.5)
    };
    spots
        .into_iter()
        .find(is_good)
        .unwrap_or(head.position + level(head.forward()) * -0.01)
}

fn controls(replay: &Replay, language: &Language) -> Prompt {
    let [now, whole] = [replay.tick(), replay.recorded.reader.last].map(Tick::as_clock);
    Prompt {
        title: language.say("heading-replay"),
        line: language.say(phrase!(
            "page-replay",
            now = Phrase::Verbatim(now),
            whole = Phrase::Verbatim(whole),
            speed = Phrase::Decimal(replay.speed.to_string())
        )),
        answers: CONTROLS.map(|(label, _)| language.say(label)).into(),
        dial: None,
    }
}

fn obey(answered: On<Answered>, live: Live, mut commands: Commands) {
    let Some(replay) = live.replay() else {
        return;
    };
    let now = replay.tick();
    match CONTROLS[answered.0].1 {
        ReplayControl::Play => commands.trigger(Transport::PlayOrPause),
        ReplayControl::Back => {
            commands.trigger(Transport::Seek(Tick(now.0.saturating_sub(SKIP.0))))
        }
        ReplayControl::Next => {
            let mut later = replay
                .events()
                .into_iter()
                .flatten()
                .filter(|(tick, event)| tick.lead_up() > now && event.is_notable());
            later
                .next()
                .into_iter()
                .for_each(|(tick, _)| commands.trigger(Transport::Seek(tick.lead_up())));
        }
        ReplayControl::Speed => commands.trigger(Transport::Speed(if replay.speed >= 4.0 {
            0.25
        } else {
            replay.speed * 2.0
        })),
        ReplayControl::TakeOver => commands.trigger(TakeOver),
        ReplayControl::Quit => commands.trigger(Quit),
    }
}
