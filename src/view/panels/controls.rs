//! The card that lists the controls. It stands beside the menu, and wherever it is asked for.

use bevy::prelude::*;

use super::placing::{ahead, on_screen, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::Pose;
use crate::base::{Side, Sided};
use crate::content::bindings::{Action, Profile};
use crate::content::keys::{DesktopAction, InputDevice};
use crate::frame::{ActionPressed, FlatScreen, FramePhase, Keys, Live};
use crate::input::{ActiveControllers, BareHands};
use crate::state::parts::{Game, MoveCause, Phase};
use crate::state::settings::{Crouch, Locomotion, Settings, Turning};
use crate::view::Drawn;
use crate::view::props::shown;
use crate::view::track::{Act, Began};

const SIZE_PX: UVec2 = UVec2::new(1024, 1408);
const WIDTH_M: f32 = 0.76;
const READING_M: f32 = 1.4;
const BESIDE_MENU_RAD: f32 = 0.64;
/// On a monitor it fits beside the menu, which is about as wide as the screen is high.
const MENU_SHARE_OF_HEIGHT: f32 = 0.92;
/// The card goes when the player has left it this far behind.
const LEFT_BEHIND_M: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShowControls>()
        .add_systems(Startup, spawn_card)
        .add_systems(Update, show_card.in_set(FramePhase::Draw))
        .add_observer(stand_again)
        .add_observer(toggle);
}

/// Whether the card is up during play.
#[derive(Resource, Default)]
pub struct ShowControls(pub bool);

#[derive(Component, Default)]
struct ControlsCard {
    rows: Vec<(&'static str, String)>,
    /// Where it was stood, and at what text size.
    stance: Option<(Transform, f32)>,
}

fn spawn_card(mut maker: PanelMaker) {
    let mut card = maker.spawn_overlay(SIZE_PX, WIDTH_M, Node::default());
    card.insert((ControlsCard::default(), Visibility::Hidden));
}

fn stand_again(
    began: On<Began>,
    mut card: Single<&mut ControlsCard>,
    mut show: ResMut<ShowControls>,
) {
    match began.act {
        Act::Jump(MoveCause::Arrival | MoveCause::Recentre | MoveCause::Calibration)
        | Act::Enter(Phase::Menu) => card.stance = None,
        Act::Enter(_) => show.0 = false,
        _ => {}
    }
}

fn toggle(
    pressed: On<ActionPressed>,
    mut card: Single<&mut ControlsCard>,
    mut show: ResMut<ShowControls>,
) {
    if pressed.0 == DesktopAction::Help {
        show.0 = !show.0;
        card.stance = None;
    }
}

fn show_card(
    card: Single<(
        &mut ControlsCard,
        &mut Panel,
        &mut Transform,
        &mut Visibility,
    )>,
    game: Single<(&Game, &Settings)>,
    (drawn, fonts, keys, screen): (Res<Drawn>, Res<Fonts>, Res<Keys>, Option<Res<FlatScreen>>),
    mut show: ResMut<ShowControls>,
    (live, controllers, bare): (Live, Option<Res<ActiveControllers>>, Option<Res<BareHands>>),
    mut commands: Commands,
) {
    let (mut card, mut panel, mut transform, mut visibility) = card.into_inner();
    let (game, &settings) = *game;
    card.stance
        .take_if(|(_, text_size)| *text_size != settings.text_size);
    let (stance, _) = *card.stance.get_or_insert_with(|| {
        let aside = Pose::new(
            Vec3::ZERO,
            Quat::from_rotation_y(BESIDE_MENU_RAD * settings.text_size),
        );
        let stance = stand(
            ahead(drawn.head) * aside,
            READING_M,
            panel.size_m,
            settings.text_size,
            live.judge().physics,
        );
        (stance, settings.text_size)
    });
    show.0 &= stance.translation.distance(drawn.head.position) < LEFT_BEHIND_M;
    let is_shown = (show.0 || game.phase == Phase::Menu) && live.is_played_here();
    visibility.set_if_neq(shown(is_shown));
    if !is_shown && !card.rows.is_empty() {
        return;
    }
    let (rows, [text_px, gap_px]) = match screen {
        Some(screen) => {
            let beside_menu =
                (1.0 - MENU_SHARE_OF_HEIGHT * screen.half_size_m.y / screen.half_size_m.x) / 2.0
                    - 0.01;
            let share = Vec2::new(
                if game.phase == Phase::Play {
                    0.24
                } else {
                    beside_menu.max(0.001)
                },
                0.7,
            );
            *transform = on_screen(drawn.head, *screen, panel.size_m, share, Vec2::NEG_X);
            (desktop_rows(&keys, settings), [72.0, 22.0])
        }
        None if bare.is_some_and(|it| it[settings.handedness]) => {
            *transform = stance;
            (bare_rows(settings), [52.0, 10.0])
        }
        None => {
            *transform = stance;
            let profiles = controllers.map_or(default(), |it| it.profiles(live.content()));
            (headset_rows(profiles, settings), [52.0, 10.0])
        }
    };
    if card.rows == rows {
        return;
    }
    let mut page = panel.rewrite(&mut commands);
    page.insert(style::page(36.0, gap_px));
    page.with_child(fonts.heading("Controls", text_px + 20.0));
    for (deed, how) in &rows {
        let name = Node {
            width: px(text_px * 6.7),
            flex_shrink: 0.0,
            ..default()
        };
        let cells = children![
            (
                fonts.body(deed, text_px, style::MIST),
                name,
                TextLayout::default().with_no_wrap()
            ),
            fonts.body(how, text_px, style::CREAM)
        ];
        page.with_child((style::row(0.0), cells));
    }
    card.rows = rows;
}

/// What a newcomer needs, on the device that they are using. The menu has the rest.
fn desktop_rows(keys: &Keys, settings: Settings) -> Vec<(&'static str, String)> {
    use DesktopAction::*;
    let hold = |action| format!("Hold {}", keys.names(&[action]));
    let moving = match (settings.locomotion, keys.device) {
        (Locomotion::Smooth, InputDevice::Gamepad) => ("Walk", "Left stick".into()),
        (Locomotion::Smooth, InputDevice::Keyboard) => {
            ("Walk", keys.names(&[Forward, Left, Back, Right]))
        }
        _ => ("Teleport", hold(Teleport)),
    };
    let running = (settings.locomotion == Locomotion::Smooth).then(|| ("Run", hold(Run)));
    let rest = [
        ("Use, fetch", keys.names(&[Use])),
        ("Throw", keys.names(&[Throw])),
        ("Fire", keys.names(&[Fire])),
        ("Reload", keys.names(&[Reload])),
        ("Tools", keys.names(&[Pistol, Hook, Lantern])),
        ("Parry", hold(Guard)),
        ("Shutter", keys.names(&[Shutter])),
        ("Objective", hold(Wrist)),
        ("This card", keys.names(&[Help])),
    ];
    [moving].into_iter().chain(running).chain(rest).collect()
}

fn bare_rows(settings: Settings) -> Vec<(&'static str, String)> {
    let pointing = |side: Side| format!("Point two {} fingers", format!("{side:?}").to_lowercase());
    let rows = [
        (
            "Walk",
            (settings.locomotion == Locomotion::Smooth).then(|| pointing(settings.wrist_hand())),
        ),
        (
            "Teleport",
            settings
                .teleports()
                .then(|| pointing(settings.handedness) + ", aim, and curl them"),
        ),
        (
            "Turn",
            (settings.turn != Turning::Off)
                .then(|| pointing(settings.handedness) + ", and roll the wrist"),
        ),
        ("Grab", Some("Make a fist".into())),
        ("Fire", Some("Point the forefinger, and curl it".into())),
        ("Use, pick", Some("Pinch, pointing an empty hand".into())),
        ("Reload", Some("Dip pistol to belt".into())),
        ("Menu", Some("Look at the wrist, and tap it".into())),
    ];
    rows.into_iter()
        .filter_map(|(deed, how)| Some((deed, how?)))
        .collect()
}

/// Until the runtime has named a controller, the inputs have their usual names.
fn headset_rows(
    profiles: Sided<Option<&Profile>>,
    settings: Settings,
) -> Vec<(&'static str, String)> {
    let (main, wrist) = (settings.handedness, settings.wrist_hand());
    let input = |side: Side, action, usual: &str| match profiles[side] {
        Some(profile) => profile.input_for(side, action),
        None => Some(usual.into()),
    };
    let on = |side: Side, action, usual| Some(format!("{side:?} {}", input(side, action, usual)?));
    let either = |action, usual| {
        let used = [main, main.other()]
            .into_iter()
            .filter(|&side| settings.uses(side));
        match &Vec::from_iter(used.filter_map(|side| Some((side, input(side, action, usual)?))))[..]
        {
            [(_, one), (_, other)] if one == other => Some(capitalised(one)),
            [(_, one), (_, other)] => Some(format!("{} or {other}", capitalised(one))),
            [(side, one), ..] => Some(format!("{side:?} {one}")),
            [] => None,
        }
    };
    let stick = on(main, Action::Stick, "stick");
    let push = |way: &str| {
        let is_pad = profiles[main].is_some_and(|it| it.stick_is_pad);
        stick.as_ref().map(|stick| {
            if is_pad {
                format!("{stick}: press {way}")
            } else {
                format!("{stick} {way}")
            }
        })
    };
    let run = input(wrist, Action::StickPress, "stick").map(|run| {
        match input(wrist, Action::Stick, "stick") {
            Some(stick) if stick == run => ". Press it in to run".into(),
            _ => format!(". {} runs", capitalised(&run)),
        }
    });
    let walk = on(wrist, Action::Stick, "stick").map(|stick| stick + &run.unwrap_or_default());
    let aim = push("forward").or_else(|| on(main, Action::Teleport, "button"));
    let trigger = either(Action::Trigger, "trigger");
    let menu = either(Action::Menu, "menu button").map_or("Tap the wrist".into(), |it| {
        format!("{it}, or tap the wrist")
    });
    let rows = [
        (
            "Walk",
            walk.filter(|_| settings.locomotion == Locomotion::Smooth),
        ),
        (
            "Teleport",
            aim.filter(|_| settings.teleports())
                .map(|it| format!("{it}, aim, and let go")),
        ),
        (
            "Turn",
            push("sideways").filter(|_| settings.turn != Turning::Off),
        ),
        (
            "Crouch",
            push("back").filter(|_| settings.crouch == Crouch::Button),
        ),
        ("Fire, pick", trigger.clone()),
        ("Reload", Some("Dip pistol to belt".into())),
        (
            "Grab",
            either(Action::Squeeze, "grip").map(|it| format!("{it}. From afar, flick too")),
        ),
        (
            "Use, fetch",
            trigger.map(|it| format!("{it}, pointing an empty hand")),
        ),
        (
            "Boat hook",
            Some(format!(
                "Over your {} shoulder",
                format!("{main:?}").to_lowercase()
            )),
        ),
        ("Wrist", Some("Look at it".into())),
        ("Menu", Some(menu)),
    ];
    rows.into_iter()
        .filter_map(|(deed, how)| Some((deed, how?)))
        .collect()
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    fn card(files: Files, controller: &str, settings: Settings) -> String {
        let content = Content::load(files).unwrap();
        let profile = content
            .profiles
            .iter()
            .find(|it| it.name.contains(controller));
        let rows = headset_rows(Sided::from_fn(|_| profile), settings);
        rows.iter()
            .map(|(deed, how)| format!("{deed}: {how}\n"))
            .collect()
    }

    #[test]
    fn the_card_names_that_controllers_own_buttons_as_they_are_bound() {
        let of = |controller| card(Files::default(), controller, default());
        assert!(of("Touch").contains("Menu: B or Y, or tap the wrist"));
        let wand = of("Vive");
        assert!(
            wand.contains("Menu: Menu button, or")
                && wand.contains("Right trackpad: press forward"),
            "{wand}"
        );
        assert!(!of("imple").contains("Grab") && !of("imple").contains("stick"));

        let folder = tempfile::tempdir().unwrap();
        let path = "xr-config/bindings/index.toml";
        let remapped = Files::default()
            .read(path)
            .unwrap()
            .text()
            .replace("/b/click", "/trackpad/force");
        std::fs::create_dir_all(folder.path().join("xr-config/bindings")).unwrap();
        std::fs::write(folder.path().join(path), remapped).unwrap();
        let files = Files::default().overlaid(folder.path()).unwrap();
        assert!(card(files, "Index", default()).contains("Menu: Trackpad, or"));
    }

    #[test]
    fn the_card_teaches_no_way_of_moving_that_does_not_work() {
        let walking = Settings {
            locomotion: Locomotion::Smooth,
            smooth_teleport: crate::state::settings::Switch::Off,
            ..default()
        };
        let headset = card(Files::default(), "Index", walking);
        assert!(headset.contains("Walk") && !headset.contains("Teleport"));
        let keys = Keys {
            bindings: Content::load(Files::default()).unwrap().keys,
            device: default(),
            awaited: None,
        };
        assert!(
            desktop_rows(&keys, walking)
                .iter()
                .all(|&(deed, _)| deed != "Teleport")
        );
    }
}
