//! The card beside the tutorial's ghost, which names the player's own keys, buttons and hands.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::naming::{HeldControllers, side_phrase};
use super::placing::{on_screen, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::{Place, yaw_of};
use crate::content::bindings::Action;
use crate::content::keys::{DesktopAction, InputDevice};
use crate::content::language::{Phrase, phrase};
use crate::frame::{FlatScreen, FramePhase, Keys, Live};
use crate::session::tutorial::TutorialStep;
use crate::state::settings::{Controllers, Locomotion, Settings, Turning};
use crate::view::Drawn;
use crate::view::ghost::{Ghost, ShowGhost, hides};
use crate::view::props::shown;
use crate::view::tutorial::Tutorial;

const SIZE_PX: UVec2 = UVec2::new(896, 640);
const WIDTH_M: f32 = 0.8;
const READING_M: f32 = 1.6;
const SHARE_OF_SCREEN: Vec2 = Vec2::new(0.23, 0.3);
/// It stands as near to this far from the gaze as it can, and tries a place at every step.
const ASIDE_RAD: f32 = 0.3;
const STEP_RAD: f32 = 0.02;
const MOST_STEPS: i8 = 40;
/// After this long in front of the lesson's target, it moves aside.
const GIVES_WAY_S: f32 = 0.7;
/// From there this is 1.8° high.
const TEXT_PX: f32 = 56.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_card)
        .add_systems(Update, show.after(ShowGhost).in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct LessonCard {
    words: Phrase,
    beside: Option<Place>,
    in_the_way_s: f32,
}

fn spawn_card(mut maker: PanelMaker) {
    let mut card = maker.spawn_overlay(SIZE_PX, WIDTH_M, style::page(36.0, 16.0));
    card.insert((LessonCard::default(), Visibility::Hidden));
}

fn show(
    card: Single<(&mut LessonCard, &mut Panel, &mut Transform, &mut Visibility)>,
    (tutorial, ghost, drawn, time): (Res<Tutorial>, Res<Ghost>, Res<Drawn>, Res<Time<Real>>),
    (screen, keys, controllers): (
        Option<Res<FlatScreen>>,
        Res<Keys>,
        Option<Res<crate::input::ActiveControllers>>,
    ),
    (live, fonts, bare): (Live, Res<Fonts>, Option<Res<crate::input::BareHands>>),
    mut commands: Commands,
) {
    let (mut card, mut panel, mut transform, mut visibility) = card.into_inner();
    visibility.set_if_neq(shown(ghost.stand.is_some()));
    let Some(((clip, number), beside)) = tutorial.lesson().zip(ghost.stand) else {
        return;
    };
    let (settings, head) = (live.history().settings(), drawn.head.position);
    let words = match screen {
        Some(_) => in_desktop_mode(clip.step, &keys, &settings),
        None if bare.is_some_and(|it| it[settings.handedness]) => {
            with_bare_hands(clip.step, &settings)
        }
        None => {
            let profiles = controllers.map_or(default(), |it| it.profiles(live.content()));
            in_a_headset(
                clip.step,
                HeldControllers {
                    profiles,
                    settings: &settings,
                },
            )
        }
    };
    let is_in_the_way =
        screen.is_none() && hides(tutorial.target, head, yaw_of(transform.translation - head));
    card.in_the_way_s = f32::from(is_in_the_way) * (card.in_the_way_s + time.delta_secs());
    if card.beside.replace(beside) != Some(beside)
        || card.words != words
        || card.in_the_way_s > GIVES_WAY_S
    {
        card.in_the_way_s = 0.0;
        let heading_rad = drawn.head.heading();
        let is_clear = |&turn_rad: &f32| {
            let mut others = [tutorial.target, Some(beside.position)].into_iter();
            others.all(|it| !hides(it, head, heading_rad + turn_rad))
        };
        let turns_rad = (-MOST_STEPS..=MOST_STEPS).map(|it| f32::from(it) * STEP_RAD);
        let best_rad =
            (turns_rad.filter(is_clear)).min_by_key(|it| FloatOrd((it.abs() - ASIDE_RAD).abs()));
        let yaw_rad = heading_rad + best_rad.unwrap_or(-ASIDE_RAD);
        *transform = stand(
            Place::new(head, yaw_rad).pose(),
            READING_M,
            panel.size_m,
            settings.text_size,
            live.judge().physics,
        );
        let count = phrase!(
            "lesson-count",
            number = number,
            all = TutorialStep::ALL.len()
        );
        panel.rewrite(&mut commands).insert(children![
            fonts.heading(Phrase::of("step", format!("{:?}", clip.step)), 84.0),
            (
                fonts.body(words.clone(), TEXT_PX, style::CREAM),
                Node {
                    flex_grow: 1.0,
                    ..default()
                }
            ),
            fonts.body(count, 46.0, style::MIST),
        ]);
        card.words = words;
    }
    if let Some(screen) = screen {
        *transform = on_screen(
            drawn.head,
            *screen,
            panel.size_m,
            SHARE_OF_SCREEN * settings.text_size,
            Vec2::ONE,
        );
    }
}

fn in_desktop_mode(step: TutorialStep, keys: &Keys, settings: &Settings) -> Phrase {
    use DesktopAction::*;
    let (key, is_on_pad) = (
        |action| keys.names(&[action]),
        keys.device == InputDevice::Gamepad,
    );
    match step {
        TutorialStep::Move if settings.locomotion != Locomotion::Smooth => {
            phrase!("lesson-key-teleport", key = key(Teleport))
        }
        TutorialStep::Move if is_on_pad => "lesson-gamepad-walk".into(),
        TutorialStep::Move => phrase!(
            "lesson-key-walk",
            keys = keys.names(&[Forward, Left, Back, Right])
        ),
        TutorialStep::Turn if is_on_pad => "lesson-gamepad-turn".into(),
        TutorialStep::Turn => "lesson-mouse-turn".into(),
        TutorialStep::Glance => phrase!("lesson-key-glance", key = key(Wrist)),
        TutorialStep::Grab => phrase!("lesson-key-grab", key = key(Grab)),
        TutorialStep::Pull => phrase!("lesson-key-pull", key = key(Use)),
        TutorialStep::Fire => phrase!("lesson-key-fire", draw = key(Pistol), key = key(Fire)),
        TutorialStep::Reload => phrase!("lesson-key-reload", key = key(Reload)),
        TutorialStep::Parry => phrase!("lesson-key-parry", draw = key(Hook), key = key(Guard)),
        TutorialStep::Shutter => phrase!("lesson-key-shutter", key = key(Shutter)),
        TutorialStep::Door => phrase!("lesson-key-door", key = key(Use)),
        TutorialStep::Leave => "lesson-leave".into(),
    }
}

fn with_bare_hands(step: TutorialStep, settings: &Settings) -> Phrase {
    let [main, off] = [settings.handedness, settings.wrist_hand()].map(side_phrase);
    match step {
        TutorialStep::Move if settings.locomotion == Locomotion::Smooth => {
            phrase!("lesson-bare-walk", side = off)
        }
        TutorialStep::Move => phrase!("lesson-bare-teleport", side = main),
        TutorialStep::Turn if settings.turn != Turning::Off => {
            phrase!("lesson-bare-turn", side = main)
        }
        TutorialStep::Grab => "lesson-bare-grab".into(),
        TutorialStep::Pull => "lesson-bare-pull".into(),
        TutorialStep::Fire => "lesson-bare-fire".into(),
        TutorialStep::Parry => phrase!("lesson-bare-parry", side = main),
        TutorialStep::Shutter => "lesson-bare-shutter".into(),
        TutorialStep::Door => "lesson-bare-door".into(),
        TutorialStep::Turn | TutorialStep::Glance | TutorialStep::Reload | TutorialStep::Leave => {
            in_a_headset(
                step,
                HeldControllers {
                    profiles: default(),
                    settings,
                },
            )
        }
    }
}

fn in_a_headset(step: TutorialStep, held: HeldControllers) -> Phrase {
    let settings = held.settings;
    let (main, off) = (settings.handedness, settings.wrist_hand());
    let input = |side, action, usual: &'static str| {
        held.input(side, action, usual)
            .map_or(usual.into(), Phrase::from)
    };
    let trigger = |side| input(side, Action::Trigger, "input-trigger");
    let (stick, grip) = (
        held.known(main, Action::Stick),
        held.known(off, Action::Squeeze),
    );
    let take = grip.clone().map_or_else(
        || phrase!("lesson-press", button = trigger(off)),
        |it| phrase!("lesson-squeeze", button = it),
    );
    let with_a_free_hand = |words: Phrase| match settings.controllers {
        Controllers::One => Phrase::Joined(vec!["lesson-free-hand".into(), words], " "),
        Controllers::Both => words,
    };
    match (step, stick) {
        (TutorialStep::Move, Some(_)) if settings.locomotion == Locomotion::Smooth => phrase!(
            "lesson-walk",
            stick = input(off, Action::Stick, "input-stick")
        ),
        (TutorialStep::Move, Some(stick)) => phrase!("lesson-teleport", stick = stick),
        (TutorialStep::Move, None) => phrase!(
            "lesson-teleport-button",
            button = input(main, Action::Teleport, "input-button")
        ),
        (TutorialStep::Turn, Some(stick)) if settings.turn != Turning::Off => {
            phrase!("lesson-turn", stick = stick)
        }
        (TutorialStep::Turn, _) => "lesson-turn-body".into(),
        (TutorialStep::Glance, _) => phrase!("lesson-glance", side = side_phrase(off)),
        (TutorialStep::Grab, _) => with_a_free_hand(phrase!("lesson-grab", take = take)),
        (TutorialStep::Pull, _) if grip.is_some() => phrase!("lesson-pull-flick", take = take),
        (TutorialStep::Pull, _) => phrase!("lesson-pull", take = take),
        (TutorialStep::Fire, _) => phrase!("lesson-fire", button = trigger(main)),
        (TutorialStep::Reload, _) => "lesson-reload".into(),
        (TutorialStep::Parry, _) => with_a_free_hand(phrase!(
            "lesson-parry",
            side = side_phrase(main),
            take = take
        )),
        (TutorialStep::Shutter, _) => phrase!("lesson-shutter", button = trigger(off)),
        (TutorialStep::Door, _) => phrase!("lesson-door", button = trigger(off)),
        (TutorialStep::Leave, _) => "lesson-leave".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Side, Sided};
    use crate::content::{Content, Files};

    #[test]
    fn the_card_names_the_players_own_hand_controller_and_keys() {
        let content = Content::load(Files::default()).unwrap();
        let left = Settings {
            handedness: Side::Left,
            ..default()
        };
        let english = content.languages.english();
        let says = |step, name: &str| {
            let profiles =
                Sided::from_fn(|_| content.profiles.iter().find(|it| it.name.contains(name)));
            english.say(in_a_headset(
                step,
                HeldControllers {
                    profiles,
                    settings: &left,
                },
            ))
        };
        assert!(
            says(TutorialStep::Move, "Index").contains("left thumbstick")
                && says(TutorialStep::Move, "Vive").contains("left trackpad")
        );
        assert!(
            says(TutorialStep::Grab, "Touch").contains("squeeze the right grip")
                && says(TutorialStep::Grab, "imple").contains("right select")
        );
        assert_eq!(
            [InputDevice::Keyboard, InputDevice::Gamepad]
                .map(|device| in_desktop_mode(
                    TutorialStep::Reload,
                    &Keys {
                        bindings: content.keys.clone(),
                        device,
                        awaited: None
                    },
                    &left
                ))
                .map(|it| english.say(it)),
            ["After a shot, press R.", "After a shot, press X."]
        );
    }
}
