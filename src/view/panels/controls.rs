//! The card that lists the controls. It stands beside the menu, and wherever it is asked for.

use bevy::prelude::*;

use super::naming::{HeldControllers, NamedInput, side_phrase};
use super::placing::{ahead, on_screen, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::Pose;
use crate::content::bindings::Action;
use crate::content::keys::{DesktopAction, InputDevice};
use crate::content::language::{Phrase, phrase};
use crate::frame::{ActionPressed, FlatScreen, FramePhase, Keys, Live};
use crate::input::{ActiveControllers, BareHands};
use crate::state::parts::{Game, MoveCause, Phase};
use crate::state::settings::{Crouch, Locomotion, Settings, Turning};
use crate::view::Drawn;
use crate::view::props::shown;
use crate::view::track::{Act, Began};

const SIZE_PX: UVec2 = UVec2::new(1024, 1504);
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
    rows: Vec<(&'static str, Phrase)>,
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
            (
                headset_rows(HeldControllers {
                    profiles,
                    settings: &settings,
                }),
                [52.0, 10.0],
            )
        }
    };
    if card.rows == rows {
        return;
    }
    let mut page = panel.rewrite(&mut commands);
    page.insert(style::page(36.0, gap_px));
    page.with_child(fonts.heading("title-controls", text_px + 20.0));
    for (deed, how) in &rows {
        let name = Node {
            width: px(text_px * 6.7),
            flex_shrink: 0.0,
            ..default()
        };
        let cells = children![
            (
                name,
                children![(
                    fonts.body(*deed, text_px, style::MIST),
                    TextLayout::no_wrap()
                )]
            ),
            fonts.body(how.clone(), text_px, style::CREAM)
        ];
        page.with_child((style::row(0.0), cells));
    }
    card.rows = rows;
}

/// What a newcomer needs, on the device that they are using. The menu has the rest.
fn desktop_rows(keys: &Keys, settings: Settings) -> Vec<(&'static str, Phrase)> {
    use DesktopAction::*;
    let hold = |action| phrase!("how-hold", key = keys.names(&[action]));
    let moving = match (settings.locomotion, keys.device) {
        (Locomotion::Smooth, InputDevice::Gamepad) => ("control-walk", "how-left-stick".into()),
        (Locomotion::Smooth, InputDevice::Keyboard) => {
            ("control-walk", keys.names(&[Forward, Left, Back, Right]))
        }
        _ => ("control-teleport", hold(Teleport)),
    };
    let running = (settings.locomotion == Locomotion::Smooth).then(|| ("control-run", hold(Run)));
    let rest = [
        ("control-use-fetch", keys.names(&[Use])),
        ("control-throw", keys.names(&[Throw])),
        ("control-fire", keys.names(&[Fire])),
        ("control-reload", keys.names(&[Reload])),
        ("control-tools", keys.names(&[Pistol, Hook, Lantern])),
        ("control-parry", hold(Guard)),
        ("control-shutter", keys.names(&[Shutter])),
        ("control-objective", hold(Wrist)),
        ("control-card", keys.names(&[Help])),
    ];
    [moving].into_iter().chain(running).chain(rest).collect()
}

fn bare_rows(settings: Settings) -> Vec<(&'static str, Phrase)> {
    let with = |id: &'static str, side| phrase!(id, side = side_phrase(side));
    let rows = [
        (
            "control-walk",
            (settings.locomotion == Locomotion::Smooth)
                .then(|| with("how-bare-walk", settings.wrist_hand())),
        ),
        (
            "control-teleport",
            settings
                .teleports()
                .then(|| with("how-bare-teleport", settings.handedness)),
        ),
        (
            "control-turn",
            (settings.turn != Turning::Off).then(|| with("how-bare-turn", settings.handedness)),
        ),
        ("control-grab", Some("how-bare-grab".into())),
        ("control-fire", Some("how-bare-fire".into())),
        ("control-use-pick", Some("how-bare-use".into())),
        ("control-reload", Some("how-reload".into())),
        ("control-menu", Some("how-bare-menu".into())),
    ];
    rows.into_iter()
        .filter_map(|(deed, how)| Some((deed, how?)))
        .collect()
}

fn headset_rows(held: HeldControllers) -> Vec<(&'static str, Phrase)> {
    let settings = held.settings;
    let (main, wrist) = (settings.handedness, settings.wrist_hand());
    let either = |action, usual| {
        let used = [main, main.other()]
            .into_iter()
            .filter(|&side| settings.uses(side));
        match &Vec::from_iter(used.filter_map(|side| held.input(side, action, usual)))[..] {
            [one, other] if one.name == other.name => Some(one.name.clone()),
            [one, other] => Some(phrase!(
                "input-either",
                one = one.name.clone(),
                other = other.name.clone()
            )),
            [one, ..] => Some(one.clone().into()),
            [] => None,
        }
    };
    let stick = |side| held.input(side, Action::Stick, "input-stick");
    let push = |on_stick: &'static str, on_pad| {
        let is_pad = |it: &NamedInput| held.profiles[it.side].is_some_and(|it| it.stick_is_pad);
        stick(main).map(|it| phrase!(if is_pad(&it) { on_pad } else { on_stick }, stick = it))
    };
    let walk =
        stick(wrist).map(
            |stick| match held.input(stick.side, Action::StickPress, "input-stick") {
                Some(run) if run.name == stick.name => phrase!("how-walk-press", stick = stick),
                Some(run) => phrase!(
                    "how-walk-run",
                    stick = stick,
                    button = run.name.capitalised()
                ),
                None => stick.into(),
            },
        );
    let aim = push("how-stick-forward", "how-pad-forward")
        .or_else(|| Some(held.input(main, Action::Teleport, "input-button")?.into()));
    let trigger = either(Action::Trigger, "input-trigger");
    let menu = either(Action::Menu, "input-menu")
        .map_or("how-tap".into(), |it| phrase!("how-menu", button = it));
    let rows = [
        (
            "control-walk",
            walk.filter(|_| settings.locomotion == Locomotion::Smooth),
        ),
        (
            "control-teleport",
            aim.filter(|_| settings.teleports())
                .map(|it| phrase!("how-teleport", push = it)),
        ),
        (
            "control-turn",
            push("how-stick-sideways", "how-pad-sideways")
                .filter(|_| settings.turn != Turning::Off),
        ),
        (
            "control-crouch",
            push("how-stick-back", "how-pad-back").filter(|_| settings.crouch == Crouch::Button),
        ),
        ("control-fire-pick", trigger.clone()),
        ("control-reload", Some("how-reload".into())),
        (
            "control-grab",
            either(Action::Squeeze, "input-squeeze").map(|it| phrase!("how-grab", button = it)),
        ),
        (
            "control-use-fetch",
            trigger.map(|it| phrase!("how-use", button = it)),
        ),
        (
            "control-hook",
            Some(phrase!("how-hook", side = side_phrase(main))),
        ),
        ("control-wrist", Some("how-wrist".into())),
        ("control-menu", Some(menu)),
    ];
    rows.into_iter()
        .filter_map(|(deed, how)| Some((deed, how?.capitalised())))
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
        let (profiles, english) = (
            crate::base::Sided::from_fn(|_| profile),
            content.languages.english(),
        );
        let rows = headset_rows(HeldControllers {
            profiles,
            settings: &settings,
        })
        .into_iter();
        rows.map(|(deed, how)| format!("{}: {}\n", english.say(deed), english.say(how)))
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
                .all(|&(deed, _)| deed != "control-teleport")
        );
    }
}
