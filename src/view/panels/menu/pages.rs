//! What the menu says and offers, at each moment of the game.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{defeat, ending, gunners, saves, set_up, settings};
use crate::content::level::{Level, TRIAL_LEVEL, WATCH_LEVEL};
use crate::frame::{Keys, Rebind, Request};
use crate::session::saves::{KeptWatch, Purpose, Save};
use crate::session::{Crew, GameView};
use crate::state::parts::{CutsceneState, Phase};
use crate::state::settings::{Change, Settings, SettingsTab};
use crate::view::panels::cursor::Focusable;
use crate::view::{Dial, Prompt};

const LEVELS_A_PAGE: usize = 4;
/// With more, the first is no longer where the player is already looking.
const MOST_BUTTONS: usize = 6;

/// Which part of the menu is open.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum MenuScreen {
    #[default]
    Main,
    /// With the index of its sheet.
    Settings(SettingsTab, usize),
    /// Saving, loading and starting again.
    Run,
    Slots,
    /// The page of saves with this index.
    Load(usize),
    /// The page with this index.
    Levels(usize),
    Gunners,
    Scores,
    /// How the story was played.
    Ways,
    /// The page with this index.
    Credits(usize),
    /// One of the first start's questions.
    SetUp(Question),
}

impl MenuScreen {
    pub fn first(needs_set_up: bool) -> Self {
        if needs_set_up {
            Self::SetUp(Question::Posture)
        } else {
            Self::Main
        }
    }

    /// Hands are bare at a panel, so that a finger can work it. The page that fits what they hold has to show it.
    pub fn bares_hands(self, phase: Phase) -> bool {
        phase != Phase::Play && self != Self::Settings(SettingsTab::Fit, 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Posture,
    Height,
    Hand,
    Preset,
}

#[derive(PartialEq)]
pub(super) enum MenuPage {
    Choices {
        title: &'static str,
        line: String,
        buttons: Vec<Button>,
    },
    Prompt {
        title: String,
        line: String,
        buttons: Vec<Button>,
    },
    Settings {
        tabs: Vec<Button>,
        open: SettingsTab,
        rows: Vec<MenuRow>,
        buttons: Vec<Button>,
    },
}

impl MenuPage {
    /// Whether a press that was meant for `other` means the same here.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Prompt { .. }, _) => self == other,
            (
                Self::Choices { buttons, .. },
                Self::Choices {
                    buttons: before, ..
                },
            ) => buttons == before,
            (Self::Settings { open, .. }, Self::Settings { open: before, .. }) => open == before,
            _ => false,
        }
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Prompt { title, .. } => title,
            Self::Choices { title, .. } => title,
            Self::Settings { .. } => "Settings",
        }
    }
}

pub(super) type Button = (String, Choice);

#[derive(PartialEq)]
pub(super) struct MenuRow {
    pub label: &'static str,
    pub control: RowControl,
}

#[derive(PartialEq)]
pub(super) enum RowControl {
    /// A value, between the buttons that step it down and up.
    Stepper { value: String, steps: [Choice; 2] },
    /// On the keyboard and on a gamepad.
    Keys([Button; 2]),
}

#[derive(Component, Clone, PartialEq)]
#[require(Focusable)]
pub(super) struct Choice {
    pub deed: MenuAction,
    pub then: Option<MenuScreen>,
}

#[derive(Clone, PartialEq)]
pub(super) enum MenuAction {
    Nothing,
    Send(Request),
    Set(Vec<Change>),
    /// Takes the head's present height as the player's.
    Calibrate,
    Answer(usize),
    Fitting,
    Rebind(Rebind),
    Load(PathBuf),
    Enter(String),
    Save(&'static str),
    /// Starts the tutorial or ends it, and goes on with the game.
    Tutorial(bool),
    Quit,
}

pub(super) fn button(label: &str, deed: MenuAction, then: impl Into<Option<MenuScreen>>) -> Button {
    (
        label.to_owned(),
        Choice {
            deed,
            then: then.into(),
        },
    )
}

/// All that the pages go by.
pub(super) struct Situation<'a> {
    pub session: &'a dyn GameView,
    pub settings: &'a Settings,
    pub is_strained: bool,
    pub purpose: Purpose,
    /// `None` if this run cannot be left for a save.
    pub saves: Option<&'a [Save]>,
    pub watches: &'a [KeptWatch],
    pub is_in_tutorial: bool,
    pub crew: &'a Crew,
    /// Whether a headset's window is open, for a gunner to use.
    pub has_mirror: bool,
    /// What the wrist has to say of saving and loading.
    pub news: Option<&'a str>,
    /// On a monitor.
    pub keys: Option<&'a Keys>,
}

/// The page to show, if there is one.
pub(super) fn page(screen: MenuScreen, now: &Situation) -> Option<MenuPage> {
    (now.session.game().phase != Phase::Play).then(|| match screen {
        MenuScreen::Main => main_page(now),
        MenuScreen::Settings(tab, sheet) => settings::page(tab, sheet, now),
        MenuScreen::Run => saves::run_page(now),
        MenuScreen::Slots => saves::slots_page(now),
        MenuScreen::Load(index) => saves::load_page(index, now),
        MenuScreen::Levels(index) => levels_page(index, now),
        MenuScreen::Gunners => gunners::page(now),
        MenuScreen::Scores => gunners::scores_page(now),
        MenuScreen::Ways => ending::ways_page(now.session),
        MenuScreen::Credits(index) => credits_page(index, now.session),
        MenuScreen::SetUp(question) => set_up::page(question),
    })
}

/// On a monitor, a dial is on the page and not on the wrist.
pub(super) fn prompt_page(prompt: &Prompt, is_on_a_monitor: bool) -> MenuPage {
    let working = match &prompt.dial {
        None => String::new(),
        Some(Dial { value, ends: [(least, low), (most, high)], .. }) if is_on_a_monitor => {
            format!("\n\n◀  {value}  ▶\n{least}: {low}\n{most}: {high}\n\nRoll the wheel to choose,\nand click to answer.")
        }
        Some(_) => "\n\nLook at your wrist. Flick a stick left\nor right, and pull a trigger to answer.\n\nThe menu button lets you\ngo back or stop.".into(),
    };
    let answer = |(index, label): (usize, &String)| button(label, MenuAction::Answer(index), None);
    MenuPage::Prompt {
        title: prompt.title.clone(),
        line: prompt.line.clone() + &working,
        buttons: prompt.answers.iter().enumerate().map(answer).collect(),
    }
}

fn main_page(now: &Situation) -> MenuPage {
    let Situation {
        session,
        settings,
        is_strained,
        ..
    } = *now;
    let (game, here) = (session.game(), &session.stage().level);
    let send = |label: &str, request| button(label, MenuAction::Send(request), None);
    let again = |label| send(label, Request::Restart);
    let score = format!("Score {}", game.score);
    let is_home = session.content().tuning.game.home_level.as_ref() == Some(&here.name);
    let (title, line, mut buttons) = match game.phase {
        Phase::Menu if game.is_at_title() => {
            let line = "The great lamp is dark, and the night ferry is due.";
            let tutorial = is_home
                .then(|| button("Begin with the tutorial", MenuAction::Tutorial(true), None));
            let buttons = [
                saves::continue_button(now, "Continue").or_else(|| {
                    watch_button(now).filter(|_| now.saves.is_some_and(|it| !it.is_empty()))
                }),
                Some(send("Begin", Request::Resume)),
                tutorial,
            ];
            (
                "Skerry",
                now.news.unwrap_or(line).into(),
                buttons.into_iter().flatten().collect(),
            )
        }
        Phase::Menu | Phase::Play => {
            let gentler = is_strained
                .then(|| settings.gentler(&session.content().presets))
                .flatten();
            let gentler =
                gentler.map(|changes| button("Use gentler motion", MenuAction::Set(changes), None));
            let skip = match now.is_in_tutorial {
                true => Some(button(
                    "Skip the tutorial",
                    MenuAction::Tutorial(false),
                    None,
                )),
                false => has_a_scene(session).then(|| send("Skip this scene", Request::SkipScene)),
            };
            let line = if let Some(news) = now.news {
                news.into()
            } else if is_strained {
                "A few minutes' rest helps.\nThe game will wait.".into()
            } else {
                score
            };
            let buttons = [Some(send("Resume", Request::Resume)), gentler, skip];
            ("Paused", line, buttons.into_iter().flatten().collect())
        }
        Phase::Down => (
            "You fell",
            format!("{}Lives left: {}", defeat::explanation(session), game.lives),
            vec![send("Carry on", Request::Respawn)],
        ),
        Phase::Win if session.content().tuning.game.later_levels.last() == Some(&here.name) => (
            "Well kept",
            ending::reckoning(session),
            [button(
                "Your way, and the credits",
                MenuAction::Nothing,
                MenuScreen::Ways,
            )]
            .into_iter()
            .chain(watch_button(now))
            .collect(),
        ),
        Phase::Win => (
            "Well kept",
            format!("{} is behind you.\n{score}", here.title),
            vec![again("Play again")],
        ),
        Phase::Lose if let Some(watch) = session.history().watch() => (
            "Watch over",
            ending::standing(watch, now),
            vec![button(
                "Stand another",
                MenuAction::Enter(here.name.clone()),
                None,
            )],
        ),
        Phase::Lose => (
            "The lamp stays dark",
            defeat::explanation(session) + &score,
            vec![again("Try again")],
        ),
    };
    if matches!(
        now.purpose,
        Purpose::Chapter | Purpose::Watch | Purpose::SideLevel
    ) {
        buttons.extend(saves::continue_button(now, "Your story"));
    }
    buttons.push(button(
        "Settings",
        MenuAction::Nothing,
        MenuScreen::Settings(settings::first_tab(now), 0),
    ));
    buttons.push(button(
        "Saves and levels",
        MenuAction::Nothing,
        MenuScreen::Run,
    ));
    buttons.extend(
        (!game.is_at_title())
            .then(|| button("Harbour gunners", MenuAction::Nothing, MenuScreen::Gunners)),
    );
    // A story's menu offers it while the course is still loading, so that no button moves under the player's hand.
    let has_course = now.purpose != Purpose::Other
        || session
            .stages()
            .iter()
            .any(|it| it.level.name == TRIAL_LEVEL);
    let has_room = is_home && has_course && buttons.len() + 1 < MOST_BUTTONS;
    buttons.extend(fitting_button(now).filter(|_| has_room));
    buttons.push(button("Quit", MenuAction::Quit, None));
    MenuPage::Choices {
        title,
        line,
        buttons,
    }
}

/// For a player who has finished the story. One who has not finds it under Levels.
fn watch_button(now: &Situation) -> Option<Button> {
    (now.purpose == Purpose::Story).then(|| {
        button(
            "Stand the night watch",
            MenuAction::Enter(WATCH_LEVEL.into()),
            None,
        )
    })
}

/// Gunners could not follow a session that stands in for theirs.
fn fitting_button(now: &Situation) -> Option<Button> {
    let is_free = now.session.game().phase == Phase::Menu && now.crew.host().is_none();
    is_free.then(|| {
        button(
            "Find how you like to move",
            MenuAction::Fitting,
            MenuScreen::Main,
        )
    })
}

fn has_a_scene(session: &dyn GameView) -> bool {
    session.history().objects().values().any(|object| {
        let timeline = object
            .scene
            .as_ref()
            .map(|it| &session.content().timelines[&it.timeline]);
        object.cutscene_state.is_some_and(CutsceneState::is_playing)
            && timeline.is_some_and(|it| !it.loops)
    })
}

fn levels_page(index: usize, now: &Situation) -> MenuPage {
    // Back and More take a button each, and the last page has no More.
    let later = now
        .session
        .stages()
        .get(index * LEVELS_A_PAGE..)
        .unwrap_or_default();
    let more = (later.len() > LEVELS_A_PAGE + 1)
        .then(|| button("More", MenuAction::Nothing, MenuScreen::Levels(index + 1)));
    let levels = later
        .iter()
        .take(LEVELS_A_PAGE + usize::from(more.is_none()))
        .map(|stage| &stage.level);
    let enter = |level: &Level| {
        let fitting = fitting_button(now).filter(|_| level.name == TRIAL_LEVEL);
        fitting.unwrap_or_else(|| {
            button(
                &level.title,
                MenuAction::Enter(level.name.clone()),
                MenuScreen::Main,
            )
        })
    };
    let back = button("Back", MenuAction::Nothing, MenuScreen::Main);
    MenuPage::Choices {
        title: "Levels",
        line: "Each starts afresh, with no score.\nYour story is kept as it is.".into(),
        buttons: [back]
            .into_iter()
            .chain(levels.map(enter))
            .chain(more)
            .collect(),
    }
}

fn credits_page(index: usize, session: &dyn GameView) -> MenuPage {
    let pages = &session.content().credits;
    let next = match index + 1 < pages.len() {
        true => button("More", MenuAction::Nothing, MenuScreen::Credits(index + 1)),
        false => button("Back", MenuAction::Nothing, MenuScreen::Main),
    };
    MenuPage::Choices {
        title: "Skerry",
        line: pages.get(index).cloned().unwrap_or_default(),
        buttons: vec![next],
    }
}
