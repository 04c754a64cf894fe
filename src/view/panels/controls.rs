//! The card that lists the controls. It stands beside the menu, and wherever it is asked for.

use bevy::prelude::*;

use super::placing::{open_heading, stand};
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::app::{FramePhase, Mode};
use crate::content::keys::{DeskAction, Keys, Switch};
use crate::history::parts::{Game, Phase};
use crate::input::Side;
use crate::input::desktop::Pressed;
use crate::session::Live;
use crate::settings::{Locomotion, Settings};
use crate::view::Drawn;
use crate::view::props::shown;
use crate::view::track::{Act, Began};

const SIZE_PX: UVec2 = UVec2::new(1024, 832);
const WIDTH_M: f32 = 0.74;
const BESIDE_MENU_RAD: f32 = 0.57;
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
    let mut card = maker.spawn(SIZE_PX, WIDTH_M, style::page(40.0, 14.0));
    card.insert((Card::default(), Visibility::Hidden));
}

fn stand_again(began: On<Began>, mut card: Single<&mut Card>, mut show: ResMut<ShowControls>) {
    match began.act {
        Act::Arrive | Act::Enter(Phase::Menu) => card.is_standing = false,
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
    if !std::mem::replace(&mut card.is_standing, true) {
        let space = &live.stage().space;
        let yaw_rad = open_heading(drawn.head, space) + BESIDE_MENU_RAD;
        *transform = stand(drawn.head.position, yaw_rad, space);
    }
    show.0 &= transform.translation.distance(drawn.head.position) < LEFT_BEHIND_M;
    visibility.set_if_neq(shown(show.0 || game.phase == Phase::Menu));
    if card.written_for.replace(settings) == Some(settings) {
        return;
    }

    let rows = match *mode {
        Mode::Desktop => desk_rows(&live.content().keys, settings),
        Mode::Headset => headset_rows(settings),
    };
    let mut page = panel.rewrite(&mut commands);
    page.with_child(fonts.heading("Controls", 72.0));
    for (deed, how) in rows {
        let name = Node {
            width: px(300),
            flex_shrink: 0.0,
            ..default()
        };
        let cells = children![
            (fonts.body(deed, 52.0, style::MIST), name),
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
    let both =
        |actions: &[DeskAction]| format!("{}  ·  {}", first(actions, false), first(actions, true));
    let walk = format!(
        "{}  ·  Left stick",
        first(&[Forward, Left, Back, Right], false)
    );
    let mut rows = vec![
        ("Look", "Mouse  ·  Right stick".into()),
        ("Turn", both(&[TurnLeft, TurnRight])),
        ("Teleport", format!("Hold {}", both(&[Teleport]))),
        ("Fire, pick", both(&[Fire])),
        ("Wrist", format!("Hold {}", both(&[Wrist]))),
        ("Crouch", format!("Hold {}", both(&[Crouch]))),
        ("Menu", both(&[Menu])),
        ("This card", both(&[Help])),
    ];
    if settings.locomotion == Locomotion::Smooth {
        rows.insert(1, ("Walk", walk));
    }
    rows
}

fn headset_rows(settings: Settings) -> Vec<(&'static str, String)> {
    let name = |side: Side| format!("{side:?}");
    let (main, off) = (name(settings.handedness), name(settings.handedness.other()));
    let mut rows = vec![
        ("Teleport", format!("{main} stick forward, aim, and let go")),
        ("Turn", format!("{main} stick sideways")),
        ("Fire", format!("{main} trigger")),
        ("Pick", "Point, and pull a trigger".into()),
        (
            "Wrist",
            format!("Look at your {} wrist", off.to_lowercase()),
        ),
        ("Menu", "B, or the menu button".into()),
    ];
    if settings.locomotion == Locomotion::Smooth {
        rows.insert(0, ("Walk", format!("{off} stick")));
    }
    rows
}
