//! What the menu says and offers, at each moment of the game.

use bevy::prelude::*;

use crate::content::level::Level;
use crate::history::parts::{Phase, Playback};
use crate::input::Command;
use crate::math::Tick;
use crate::session::Session;
use crate::settings::{Change, ENTRIES, Settings, Tab};
use crate::view::Prompt;

const MOST_BUTTONS: usize = 6;

/// Which part of the menu is open.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Main,
    Settings(Tab),
    Levels,
    /// The page with this index.
    Credits(usize),
    /// One of the first start's questions.
    SetUp(Question),
}

impl Screen {
    pub fn first(needs_set_up: bool) -> Self {
        if needs_set_up {
            Self::SetUp(Question::Posture)
        } else {
            Self::Main
        }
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
pub(super) enum Page {
    Choices {
        title: &'static str,
        line: String,
        buttons: Vec<Button>,
    },
    Settings {
        tabs: Vec<Button>,
        open: Tab,
        rows: Vec<Row>,
        buttons: Vec<Button>,
    },
}

pub(super) type Button = (String, Choice);

/// A setting's name and value, between the buttons that step it down and up.
#[derive(PartialEq)]
pub(super) struct Row {
    pub label: &'static str,
    pub value: String,
    pub steps: [Choice; 2],
}

#[derive(Component, Clone, PartialEq)]
pub(super) struct Choice {
    pub deed: Deed,
    pub then: Option<Screen>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Deed {
    Nothing,
    Send(Command),
    Set(Vec<Change>),
    /// Takes the head's present height as the player's.
    Calibrate,
    Answer(&'static str),
    Quit,
}

fn button(label: &str, deed: Deed, then: impl Into<Option<Screen>>) -> Button {
    (
        label.to_owned(),
        Choice {
            deed,
            then: then.into(),
        },
    )
}

/// The page to show, if there is one.
pub(super) fn page(
    screen: Screen,
    session: &Session,
    settings: &Settings,
    is_strained: bool,
) -> Option<Page> {
    (session.game().phase != Phase::Play).then(|| match screen {
        Screen::Main => main_page(session, settings, is_strained),
        Screen::Settings(tab) => settings_page(tab, settings),
        Screen::Levels => levels_page(session),
        Screen::Credits(index) => credits_page(index, session),
        Screen::SetUp(question) => set_up_page(question),
    })
}

pub(super) fn prompt_page(prompt: &Prompt) -> Page {
    let answer = |&label: &&'static str| button(label, Deed::Answer(label), None);
    Page::Choices {
        title: prompt.title,
        line: prompt.line.clone(),
        buttons: prompt.answers.iter().map(answer).collect(),
    }
}

fn main_page(session: &Session, settings: &Settings, is_strained: bool) -> Page {
    let (game, here) = (session.game(), &session.stage().level);
    let send = |label: &str, command| button(label, Deed::Send(command), None);
    let again = |label| send(label, Command::Enter(here.name.clone()));
    let score = format!("Score {}", game.score);
    let (title, line, mut buttons) = match game.phase {
        Phase::Menu if game.since == Tick(0) => {
            let line = "The great lamp is dark, and the night ferry is due.";
            ("Skerry", line.into(), vec![send("Begin", Command::Resume)])
        }
        Phase::Menu | Phase::Play => {
            let gentler = is_strained
                .then(|| settings.gentler(&session.content().presets))
                .flatten();
            let gentler =
                gentler.map(|changes| button("Use gentler motion", Deed::Set(changes), None));
            let skip = has_a_scene(session).then(|| send("Skip this scene", Command::Skip));
            let line = if is_strained {
                "A few minutes' rest helps.\nThe game will wait.".into()
            } else {
                score
            };
            let buttons = [Some(send("Resume", Command::Resume)), gentler, skip];
            ("Paused", line, buttons.into_iter().flatten().collect())
        }
        Phase::Down => (
            "You fell",
            format!("Lives left: {}", game.lives),
            vec![send("Carry on", Command::Respawn)],
        ),
        Phase::Win if session.content().tuning.game.later_levels.last() == Some(&here.name) => (
            "Well kept",
            format!("The lamp is lit, and the ferry is safe.\n{score}"),
            vec![button("Credits", Deed::Nothing, Screen::Credits(0))],
        ),
        Phase::Win => (
            "Well kept",
            format!("{} is behind you.\n{score}", here.title),
            vec![again("Play again")],
        ),
        Phase::Lose => ("The lamp stays dark", score, vec![again("Try again")]),
    };
    buttons.push(button(
        "Settings",
        Deed::Nothing,
        Screen::Settings(Tab::Move),
    ));
    // Not next to Resume, where a slip of the hand would cost the run.
    buttons
        .extend((game.phase == Phase::Menu && game.since > Tick(0)).then(|| again("Start again")));
    let has_others = session.stages().len() > 1 && game.phase != Phase::Down;
    let has_room = buttons.len() + 2 <= MOST_BUTTONS;
    buttons
        .extend((has_others && has_room).then(|| button("Levels", Deed::Nothing, Screen::Levels)));
    buttons.push(button("Quit", Deed::Quit, None));
    Page::Choices {
        title,
        line,
        buttons,
    }
}

fn has_a_scene(session: &Session) -> bool {
    session.history().objects().values().any(|object| {
        let timeline = object
            .scene
            .as_ref()
            .map(|it| &session.content().timelines[&it.timeline]);
        object.playback.is_some_and(Playback::is_playing) && timeline.is_some_and(|it| !it.loops)
    })
}

fn levels_page(session: &Session) -> Page {
    let levels = session.stages().iter().map(|stage| &stage.level);
    let enter = |level: &Level| {
        button(
            &level.title,
            Deed::Send(Command::Enter(level.name.clone())),
            Screen::Main,
        )
    };
    let back = button("Back", Deed::Nothing, Screen::Main);
    Page::Choices {
        title: "Levels",
        line: "Each starts afresh, with no score.".into(),
        buttons: [back].into_iter().chain(levels.map(enter)).collect(),
    }
}

fn credits_page(index: usize, session: &Session) -> Page {
    let pages = &session.content().credits;
    let next = match index + 1 < pages.len() {
        true => button("More", Deed::Nothing, Screen::Credits(index + 1)),
        false => button("Back", Deed::Nothing, Screen::Main),
    };
    Page::Choices {
        title: "Skerry",
        line: pages.get(index).cloned().unwrap_or_default(),
        buttons: vec![next],
    }
}

fn settings_page(open: Tab, settings: &Settings) -> Page {
    let rows = ENTRIES
        .iter()
        .filter(|entry| entry.tab == open)
        .map(|entry| Row {
            label: entry.label,
            value: (entry.read)(settings).replace('_', "-"),
            steps: [-1, 1].map(|notches| Choice {
                deed: Deed::Set(vec![entry.stepped(settings, notches)]),
                then: None,
            }),
        });
    let calibrate =
        (open == Tab::Body).then(|| button("Measure my height now", Deed::Calibrate, None));
    Page::Settings {
        tabs: Tab::ALL
            .map(|tab| button(&format!("{tab:?}"), Deed::Nothing, Screen::Settings(tab)))
            .into(),
        open,
        rows: rows.collect(),
        buttons: calibrate
            .into_iter()
            .chain([button("Back", Deed::Nothing, Screen::Main)])
            .collect(),
    }
}

fn set_up_page(question: Question) -> Page {
    let answers = |key, answers: &[(&str, &str)], then: Screen| {
        answers
            .iter()
            .map(|&(label, value)| button(label, Deed::Set(vec![Change::of(key, value)]), then))
            .collect()
    };
    let (title, line, buttons) = match question {
        Question::Posture => (
            "Welcome",
            "Point at an answer and pull the trigger.\nHow will you play?",
            answers(
                "posture",
                &[("Standing", "standing"), ("Seated", "seated")],
                Screen::SetUp(Question::Height),
            ),
        ),
        Question::Height => (
            "Your height",
            "Stand or sit as you will play, and look straight ahead.",
            vec![button(
                "Measure my height",
                Deed::Calibrate,
                Screen::SetUp(Question::Hand),
            )],
        ),
        Question::Hand => (
            "Your hand",
            "Which hand should hold the pistol?",
            answers(
                "handedness",
                &[("Right", "right"), ("Left", "left")],
                Screen::SetUp(Question::Preset),
            ),
        ),
        Question::Preset => (
            "Comfort",
            "If you are new to VR, choose gentle.\nAll of this can be changed later.",
            answers(
                "preset",
                &[
                    ("Gentle: teleport", "gentle"),
                    ("Moderate: dash", "moderate"),
                    ("Intense: walk and turn freely", "intense"),
                ],
                Screen::Main,
            ),
        ),
    };
    Page::Choices {
        title,
        line: line.into(),
        buttons,
    }
}
