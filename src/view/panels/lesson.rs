//! The card beside the tutorial's ghost, which names the player's own keys, buttons and hands.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::placing::{on_screen, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::{Place, yaw_of};
use crate::base::{Side, Sided};
use crate::content::bindings::{Action, Profile};
use crate::content::keys::{DesktopAction, InputDevice};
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
const PARRYING: &str = "As the Watchman swings, raise the hook across you.";
const WAY_ON: &str = "You are ready. Go out along the jetty. Warm light always marks the way on.";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_card)
        .add_systems(Update, show.after(ShowGhost).in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct LessonCard {
    words: String,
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
        None => in_a_headset(
            clip.step,
            controllers.map_or(default(), |it| it.profiles(live.content())),
            &settings,
        ),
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
        let count = format!(
            "{number} of {}. The menu can skip these.",
            TutorialStep::ALL.len()
        );
        panel.rewrite(&mut commands).insert(children![
            fonts.heading(&format!("{:?}", clip.step), 84.0),
            (
                fonts.body(&words, TEXT_PX, style::CREAM),
                Node {
                    flex_grow: 1.0,
                    ..default()
                }
            ),
            fonts.body(&count, 46.0, style::MIST),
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

fn in_desktop_mode(step: TutorialStep, keys: &Keys, settings: &Settings) -> String {
    use DesktopAction::*;
    let (key, is_on_pad) = (
        |action| keys.names(&[action]),
        keys.device == InputDevice::Gamepad,
    );
    match step {
        TutorialStep::Move if settings.locomotion != Locomotion::Smooth => {
            format!("Hold {} to aim, and let go.", key(Teleport))
        }
        TutorialStep::Move if is_on_pad => "Push the left stick to walk.".into(),
        TutorialStep::Move => format!("Walk with {}.", keys.names(&[Forward, Left, Back, Right])),
        TutorialStep::Turn if is_on_pad => "Push the right stick, and look behind you.".into(),
        TutorialStep::Turn => "Move the mouse, and look behind you.".into(),
        TutorialStep::Glance => format!("Hold {} to read your wrist.", key(Wrist)),
        TutorialStep::Grab => format!("Go up to the glowing bottle, and hold {}.", key(Grab)),
        TutorialStep::Pull => format!("Look at the glowing float, and press {}.", key(Use)),
        TutorialStep::Fire => format!(
            "{} draws the pistol. Shoot the glowing tin with {}.",
            key(Pistol),
            key(Fire)
        ),
        TutorialStep::Reload => format!("After a shot, press {}.", key(Reload)),
        TutorialStep::Parry => format!(
            "{} takes the boat hook. Go up to the Watchman, and hold {} as it swings.",
            key(Hook),
            key(Guard)
        ),
        TutorialStep::Shutter => format!("Press {} to work the lantern's shutter.", key(Shutter)),
        TutorialStep::Door => format!("Go up to the red door, and press {}.", key(Use)),
        TutorialStep::Leave => WAY_ON.into(),
    }
}

fn with_bare_hands(step: TutorialStep, settings: &Settings) -> String {
    let [main, off] =
        [settings.handedness, settings.wrist_hand()].map(|side| format!("{side:?}").to_lowercase());
    match step {
        TutorialStep::Move if settings.locomotion == Locomotion::Smooth => {
            format!("Point two fingers of your {off} hand to walk.")
        }
        TutorialStep::Move => {
            format!("Point two fingers of your {main} hand at the floor, and then curl them.")
        }
        TutorialStep::Turn if settings.turn != Turning::Off => {
            format!("Point two fingers of your {main} hand, and roll your wrist.")
        }
        TutorialStep::Grab => "Reach to the glowing bottle, and make a fist.".into(),
        TutorialStep::Pull => "Point an open hand at the glowing float, and pinch.".into(),
        TutorialStep::Fire => {
            "Aim the pistol at the glowing tin. Point your forefinger, and curl it.".into()
        }
        TutorialStep::Parry => {
            format!("Make a fist over your {main} shoulder. {PARRYING}")
        }
        TutorialStep::Shutter => "With an empty hand at the lantern, pinch.".into(),
        TutorialStep::Door => "Push the red door, or point at it and pinch.".into(),
        TutorialStep::Turn | TutorialStep::Glance | TutorialStep::Reload | TutorialStep::Leave => {
            in_a_headset(step, default(), settings)
        }
    }
}

fn in_a_headset(
    step: TutorialStep,
    profiles: Sided<Option<&Profile>>,
    settings: &Settings,
) -> String {
    let (main, off) = (settings.handedness, settings.wrist_hand());
    let name = |side: Side| format!("{side:?}").to_lowercase();
    let input = |side: Side, action| {
        Some(format!(
            "{} {}",
            name(side),
            profiles[side]?.input_for(side, action)?
        ))
    };
    let trigger =
        |side| input(side, Action::Trigger).unwrap_or_else(|| format!("{} trigger", name(side)));
    let (stick, grip) = (input(main, Action::Stick), input(off, Action::Squeeze));
    let take = grip.clone().map_or_else(
        || format!("press the {}", trigger(off)),
        |it| format!("squeeze the {it}"),
    );
    let free = if settings.controllers == Controllers::One {
        "Put the pistol at your hip first. "
    } else {
        ""
    };
    match (step, stick) {
        (TutorialStep::Move, Some(_)) if settings.locomotion == Locomotion::Smooth => format!(
            "Push the {} to walk.",
            input(off, Action::Stick).unwrap_or_default()
        ),
        (TutorialStep::Move, Some(stick)) => {
            format!("Push the {stick} forward, aim at the floor, and let go.")
        }
        (TutorialStep::Move, None) => format!(
            "Hold the {}, aim at the floor, and let go.",
            input(main, Action::Teleport).unwrap_or_else(|| format!("{} button", name(main)))
        ),
        (TutorialStep::Turn, Some(stick)) if settings.turn != Turning::Off => {
            format!("Push the {stick} sideways.")
        }
        (TutorialStep::Turn, _) => "Turn right round with your body.".into(),
        (TutorialStep::Glance, _) => format!("Look at the back of your {} wrist.", name(off)),
        (TutorialStep::Grab, _) => {
            format!("{free}Reach to the glowing bottle, and {take}.")
        }
        (TutorialStep::Pull, _) if grip.is_some() => {
            format!("Point an empty hand at the glowing float, {take}, and flick it back.")
        }
        (TutorialStep::Pull, _) => {
            format!("Point an empty hand at the glowing float, and {take}.")
        }
        (TutorialStep::Fire, _) => format!(
            "Aim the pistol at the glowing tin, and pull the {}.",
            trigger(main)
        ),
        (TutorialStep::Reload, _) => {
            "After a shot, dip the pistol to the pouch on your belt.".into()
        }
        (TutorialStep::Parry, _) => format!(
            "{free}Over your {} shoulder, {take}. {PARRYING}",
            name(main)
        ),
        (TutorialStep::Shutter, _) => format!(
            "With an empty hand at the lantern, or holding it, pull the {}.",
            trigger(off)
        ),
        (TutorialStep::Door, _) => format!(
            "Push the red door, or point an empty hand at it and pull the {}.",
            trigger(off)
        ),
        (TutorialStep::Leave, _) => WAY_ON.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn the_card_names_the_players_own_hand_controller_and_keys() {
        let content = Content::load(Files::default()).unwrap();
        let left = Settings {
            handedness: Side::Left,
            ..default()
        };
        let says = |step, name: &str| {
            in_a_headset(
                step,
                Sided::from_fn(|_| content.profiles.iter().find(|it| it.name.contains(name))),
                &left,
            )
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
            [InputDevice::Keyboard, InputDevice::Gamepad].map(|device| in_desktop_mode(
                TutorialStep::Reload,
                &Keys {
                    bindings: content.keys.clone(),
                    device,
                    awaited: None
                },
                &left
            )),
            ["After a shot, press R.", "After a shot, press X."]
        );
    }
}
