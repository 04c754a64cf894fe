//! The menu: the title, a pause, a lost life, and the end of a level.

use bevy::prelude::*;

use super::placing::{open_heading, stand};
use super::pointer::Pointable;
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::app::{FramePhase, Quit};
use crate::content::sound::Cue;
use crate::history::parts::{Game, Phase};
use crate::input::{Command, Feed, Side};
use crate::math::Tick;
use crate::session::{Live, Session};
use crate::settings::{Change, Locomotion, Settings};
use crate::view::Drawn;
use crate::view::props::shown;
use crate::view::sound::Play;
use crate::view::track::{Act, Began};

const SIZE_PX: UVec2 = UVec2::new(896, 1024);
const WIDTH_M: f32 = 0.78;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_menu)
        .add_systems(Update, show_menu.in_set(FramePhase::Draw))
        .add_observer(stand_again)
        .add_observer(highlight::<Over>)
        .add_observer(highlight::<Out>)
        .add_observer(choose);
}

#[derive(Component, Default)]
struct Menu {
    page: Option<Page>,
    /// It stays put in the world until the phase changes or the player is put down somewhere.
    is_standing: bool,
}

#[derive(PartialEq)]
struct Page {
    title: &'static str,
    line: String,
    buttons: Vec<(String, Choice)>,
}

#[derive(Component, Clone, PartialEq)]
enum Choice {
    Send(Command),
    Quit,
}

/// The page for this moment of the game, if it has one.
fn page(session: &Session, game: &Game, settings: Settings) -> Option<Page> {
    let send = |label: &str, command| (label.to_owned(), Choice::Send(command));
    let here = &session.stage().level;
    let again = |label| send(label, Command::Enter(here.name.clone()));
    let levels = session.stages().iter().map(|stage| &stage.level);
    let others = levels.filter(|level| level.name != here.name);
    let elsewhere = others.map(|level| send(&level.title, Command::Enter(level.name.clone())));
    let score = format!("Score {}", game.score);

    let (title, line, mut buttons) = match game.phase {
        Phase::Play => return None,
        Phase::Menu if game.since == Tick(0) => {
            let line = "The great lamp is dark, and the night ferry is due.";
            ("Skerry", line.into(), vec![send("Begin", Command::Resume)])
        }
        Phase::Menu => (
            "Paused",
            score,
            vec![send("Resume", Command::Resume), again("Start again")],
        ),
        Phase::Down => {
            let line = format!("Lives left: {}", game.lives);
            ("You fell", line, vec![send("Carry on", Command::Respawn)])
        }
        Phase::Win => (
            "Well kept",
            format!("{} is behind you.\n{score}", here.title),
            vec![again("Play again")],
        ),
        Phase::Lose => ("The lamp stays dark", score, vec![again("Try again")]),
    };
    if game.phase != Phase::Down {
        buttons.extend(elsewhere);
    }
    if game.phase == Phase::Menu {
        buttons.extend(switches(settings).map(|(label, change)| send(label, Command::Set(change))));
    }
    buttons.push(("Quit".into(), Choice::Quit));
    Some(Page {
        title,
        line,
        buttons,
    })
}

/// Each says how a setting stands, and changes it to the other way.
fn switches(settings: Settings) -> [(&'static str, Change); 2] {
    let moving = match settings.locomotion {
        Locomotion::Teleport => ("Moving: teleport", Locomotion::Smooth),
        Locomotion::Smooth => ("Moving: walk and teleport", Locomotion::Teleport),
    };
    let hand = match settings.handedness {
        Side::Left => "Pistol hand: left",
        Side::Right => "Pistol hand: right",
    };
    [
        (moving.0, Change::Locomotion(moving.1)),
        (hand, Change::Handedness(settings.handedness.other())),
    ]
}

fn spawn_menu(mut maker: PanelMaker) {
    let mut menu = maker.spawn(SIZE_PX, WIDTH_M, style::page(48.0, 16.0));
    menu.insert((Menu::default(), Pointable, Visibility::Hidden));
}

fn stand_again(began: On<Began>, mut menu: Single<&mut Menu>) {
    if matches!(began.act, Act::Arrive | Act::Enter(_)) {
        menu.is_standing = false;
    }
}

fn show_menu(
    menu: Single<(&mut Menu, &mut Panel, &mut Transform, &mut Visibility)>,
    game: Single<(&Game, &Settings)>,
    (drawn, fonts): (Res<Drawn>, Res<Fonts>),
    live: Live,
    mut commands: Commands,
) {
    let (mut menu, mut panel, mut transform, mut visibility) = menu.into_inner();
    let page = page(&live, game.0, *game.1);
    visibility.set_if_neq(shown(page.is_some()));
    if !std::mem::replace(&mut menu.is_standing, true) {
        let space = &live.stage().space;
        *transform = stand(drawn.head.position, open_heading(drawn.head, space), space);
    }
    if let Some(page) = page.as_ref().filter(|_| page != menu.page) {
        write(page, &fonts, panel.rewrite(&mut commands));
    }
    menu.page = page;
}

fn write(page: &Page, fonts: &Fonts, mut root: EntityCommands) {
    let centred = || TextLayout::default().with_justify(Justify::Center);
    let below = Node {
        margin: UiRect::bottom(px(20)),
        ..default()
    };
    root.with_child((fonts.heading(page.title, 110.0), centred()));
    root.with_child((fonts.body(&page.line, 46.0, style::MIST), centred(), below));
    for (label, choice) in &page.buttons {
        let button = Node {
            padding: UiRect::all(px(16)),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(14)),
            ..default()
        };
        let label = children![fonts.body(label, 52.0, style::CREAM)];
        root.with_child((button, BackgroundColor(style::SLATE), choice.clone(), label));
    }
}

/// A button is lit while any pointer is over it.
fn highlight<E: std::fmt::Debug + Clone + Reflect>(
    event: On<Pointer<E>>,
    mut buttons: Query<&mut BackgroundColor, With<Choice>>,
    hovered: Res<bevy::picking::hover::HoverMap>,
    mut panel: Single<&mut Panel, With<Menu>>,
) {
    if let Ok(mut background) = buttons.get_mut(event.entity) {
        let is_hovered = hovered
            .values()
            .any(|hits| hits.contains_key(&event.entity));
        background.0 = if is_hovered {
            style::BRASS.darker(0.22)
        } else {
            style::SLATE
        };
        panel.redraw();
    }
}

fn choose(
    mut press: On<Pointer<Press>>,
    choices: Query<&Choice>,
    mut feed: ResMut<Feed>,
    mut commands: Commands,
) {
    press.propagate(false);
    match choices.get(press.entity) {
        Ok(Choice::Send(command)) => feed.command(command.clone()),
        Ok(Choice::Quit) => commands.trigger(Quit),
        Err(_) => return,
    }
    commands.trigger(Play::close(Cue::Click));
}
