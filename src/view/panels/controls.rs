//! The card that lists the controls. It stands beside the menu, and wherever it is asked for.

use bevy::prelude::*;

use super::placing::{ahead, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::app::{FramePhase, Mode};
use crate::content::keys::{DeskAction, Keys, Switch};
use crate::history::parts::{Game, Mover, Phase};
use crate::input::Side;
use crate::input::desktop::Pressed;
use crate::math::Pose;
use crate::session::Live;
use crate::settings::{Crouch, Locomotion, Settings};
use crate::view::Drawn;
use crate::view::props::shown;
use crate::view::track::{Act, Began};

const SIZE_PX: UVec2 = UVec2::new(1024, 1408);
const WIDTH_M: f32 = 0.76;
const READING_M: f32 = 1.4;
const BESIDE_MENU_RAD: f32 = 0.64;
/// The card goes when the player has left it this far behind.
const LEFT_BEHIND_M: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_card)
        .add_systems(Update, show_card.in_set(FramePhase::Draw))
        .add_observer(stand_again)
        .add_observer(toggle);
}

/// Whether the card is up during play.
#[derive(Resource)]
pub struct ShowControls(pub bool);

#[derive(Component, Default)]
struct Card {
    written_for: Option<Settings>,
    is_standing: bool,
}

fn spawn_card(mut maker: PanelMaker) {
    let mut card = maker.spawn_overlay(SIZE_PX, WIDTH_M, Node::default());
    card.insert((Card::default(), Visibility::Hidden));
}

fn stand_again(began: On<Began>, mut card: Single<&mut Card>, mut show: ResMut<ShowControls>) {
    match began.act {
        Act::Jump(Mover::Arrival | Mover::Recentre | Mover::Calibration)
        | Act::Enter(Phase::Menu) => card.is_standing = false,
        Act::Enter(_) => show.0 = false,
        _ => {}
    }
}

fn toggle(pressed: On<Pressed>, mut card: Single<&mut Card>, mut show: ResMut<ShowControls>) {
    if pressed.0 == DeskAction::Help {
        show.0 = !show.0;
        card.is_standing = false;
    }
}

fn show_card(
    card: Single<(&mut Card, &mut Panel, &mut Transform, &mut Visibility)>,
    game: Single<(&Game, &Settings)>,
    (drawn, fonts, mode): (Res<Drawn>, Res<Fonts>, Res<Mode>),
    mut show: ResMut<ShowControls>,
    live: Live,
    mut commands: Commands,
) {
    let (mut card, mut panel, mut transform, mut visibility) = card.into_inner();
    let (game, &settings) = *game;
    let is_resized = card
        .written_for
        .is_some_and(|old| old.text_size != settings.text_size);
    if !std::mem::replace(&mut card.is_standing, true) || is_resized {
        let space = live.judge().space;
        let aside = Quat::from_rotation_y(BESIDE_MENU_RAD * settings.text_size);
        *transform = stand(
            ahead(drawn.head) * Pose::new(Vec3::ZERO, aside),
            READING_M,
            panel.size_m,
            settings.text_size,
            space,
        );
    }
    show.0 &= transform.translation.distance(drawn.head.position) < LEFT_BEHIND_M;
    visibility.set_if_neq(shown(
        (show.0 || game.phase == Phase::Menu) && live.is_played_here(),
    ));
    if card.written_for.replace(settings) == Some(settings) {
        return;
    }

    let (rows, gap_px) = match *mode {
        Mode::Desktop => (desk_rows(&live.content().keys, settings), 5.0),
        Mode::Headset | Mode::Offscreen | Mode::Gunner | Mode::Editor => {
            (headset_rows(settings), 10.0)
        }
    };
    let mut page = panel.rewrite(&mut commands);
    page.insert(style::page(36.0, gap_px));
    page.with_child(fonts.heading("Controls", 72.0));
    for (deed, how) in rows {
        let name = Node {
            width: px(350),
            flex_shrink: 0.0,
            ..default()
        };
        let cells = children![
            (
                fonts.body(deed, 52.0, style::MIST),
                name,
                TextLayout::default().with_no_wrap()
            ),
            fonts.body(&how, 52.0, style::CREAM)
        ];
        page.with_child((style::row(0.0), cells));
    }
}

fn desk_rows(keys: &Keys, settings: Settings) -> Vec<(&'static str, String)> {
    use DeskAction::*;
    let first = |actions: &[DeskAction], on_pad: bool| {
        let switches = actions.iter().filter_map(|&action| {
            let mut switches = keys.switches(action).iter();
            switches.find(|switch| matches!(switch, Switch::Pad(_)) == on_pad)
        });
        switches
            .map(Switch::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let both = |actions: &[DeskAction]| {
        let ways = [false, true].map(|on_pad| first(actions, on_pad));
        ways.into_iter()
            .filter(|way| !way.is_empty())
            .collect::<Vec<_>>()
            .join("  ·  ")
    };
    let hold = |action| format!("Hold {}", both(&[action]));
    let walk = format!(
        "{}  ·  Left stick",
        first(&[Forward, Left, Back, Right], false)
    );
    let mut rows = vec![
        ("Look", "Mouse  ·  Right stick".into()),
        ("Turn", both(&[TurnLeft, TurnRight])),
        ("Teleport", hold(Teleport)),
        ("Fire, pick", both(&[Fire])),
        ("Reload", both(&[Reload])),
        ("Use, fetch", both(&[Use])),
        ("Grab", hold(Grab)),
        ("Throw, pass", both(&[Throw, Pass])),
        ("Shoulder", both(&[Stow])),
        ("Tools", both(&[Pistol, Hook, Lantern])),
        ("Parry", hold(Guard)),
        ("Shutter", both(&[Shutter])),
        ("Wrist", hold(Wrist)),
        ("Crouch", hold(Crouch)),
        ("Menu", both(&[Menu])),
        ("Card, mark", both(&[Help, Mark])),
    ];
    rows.retain(|&(deed, _)| deed != "Teleport" || settings.teleports());
    if settings.locomotion == Locomotion::Smooth {
        rows.splice(1..1, [("Walk", walk), ("Run", hold(Run))]);
    }
    rows
}

fn headset_rows(settings: Settings) -> Vec<(&'static str, String)> {
    let name = |side: Side| format!("{side:?}");
    let (main, wrist) = (name(settings.handedness), name(settings.wrist_hand()));
    let is_smooth = settings.locomotion == Locomotion::Smooth;
    let rows = [
        (
            is_smooth,
            "Walk",
            format!("{wrist} stick. Press it in to run"),
        ),
        (
            settings.teleports(),
            "Teleport",
            format!("{main} stick forward, aim, and let go"),
        ),
        (true, "Turn", format!("{main} stick sideways")),
        (
            settings.crouch == Crouch::Button,
            "Crouch",
            format!("{main} stick back"),
        ),
        (true, "Fire, pick", "Trigger".into()),
        (true, "Reload", "Dip pistol to belt".into()),
        (true, "Grab", "Squeeze. From afar, flick too".into()),
        (
            true,
            "Use, fetch",
            "Point an empty hand, and pull its trigger".into(),
        ),
        (
            true,
            "Boat hook",
            format!("Over your {} shoulder", main.to_lowercase()),
        ),
        (true, "Wrist", "Look at it".into()),
        (true, "Menu", "B or Y, or tap the wrist".into()),
    ];
    rows.into_iter()
        .filter(|row| row.0)
        .map(|(_, deed, how)| (deed, how))
        .collect()
}
