//! The menu's screens, and what a page of one is made of.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{ending, front, gunners, levels, saves, set_up, settings};
use crate::content::language::Phrase;
use crate::frame::{Keys, Rebind, Request};
use crate::session::saves::{KeptWatch, Purpose, Save};
use crate::session::{Crew, GameView};
use crate::state::parts::Phase;
use crate::state::settings::{Change, Settings, SettingsTab};
use crate::view::panels::cursor::Focusable;
use crate::view::{Dial, Prompt};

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
    Help,
    Preset,
}

#[derive(PartialEq)]
pub(super) enum MenuPage {
    Choices {
        title: Phrase,
        line: Phrase,
        buttons: Vec<Button>,
    },
    Prompt {
        title: Phrase,
        line: Phrase,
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

    /// The settings have none.
    pub fn title(&self) -> Option<&Phrase> {
        match self {
            Self::Prompt { title, .. } | Self::Choices { title, .. } => Some(title),
            Self::Settings { .. } => None,
        }
    }

    pub fn choices(
        title: impl Into<Phrase>,
        line: impl Into<Phrase>,
        buttons: impl IntoIterator<Item = Button>,
    ) -> Self {
        Self::Choices {
            title: title.into(),
            line: line.into(),
            buttons: buttons.into_iter().collect(),
        }
    }
}

pub(super) type Button = (Phrase, Choice);

#[derive(PartialEq)]
pub(super) struct MenuRow {
    pub label: Phrase,
    pub control: RowControl,
}

#[derive(PartialEq)]
pub(super) enum RowControl {
    /// A value, between the buttons that step it down and up.
    Stepper { value: Phrase, steps: [Choice; 2] },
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

pub(super) fn button(
    label: impl Into<Phrase>,
    deed: MenuAction,
    then: impl Into<Option<MenuScreen>>,
) -> Button {
    (
        label.into(),
        Choice {
            deed,
            then: then.into(),
        },
    )
}

/// A button that only leads to another screen.
pub(super) fn link(label: impl Into<Phrase>, screen: MenuScreen) -> Button {
    button(label, MenuAction::Nothing, screen)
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
    pub news: Option<Phrase>,
    /// On a monitor.
    pub keys: Option<&'a Keys>,
}

/// The page to show, if there is one.
pub(super) fn page(screen: MenuScreen, now: &Situation) -> Option<MenuPage> {
    (now.session.game().phase != Phase::Play).then(|| match screen {
        MenuScreen::Main => front::page(now),
        MenuScreen::Settings(tab, sheet) => settings::page(tab, sheet, now),
        MenuScreen::Run => saves::run_page(now),
        MenuScreen::Slots => saves::slots_page(now),
        MenuScreen::Load(index) => saves::load_page(index, now),
        MenuScreen::Levels(index) => levels::page(index, now),
        MenuScreen::Gunners => gunners::page(now),
        MenuScreen::Scores => gunners::scores_page(now),
        MenuScreen::Ways => ending::ways_page(now.session),
        MenuScreen::Credits(index) => ending::credits_page(index, now.session),
        MenuScreen::SetUp(question) => set_up::page(question, now),
    })
}

/// On a monitor, a dial is on the page and not on the wrist.
pub(super) fn prompt_page(prompt: &Prompt, is_on_a_monitor: bool) -> MenuPage {
    let working = prompt
        .dial
        .as_ref()
        .map(|Dial { value, ends, .. }| match is_on_a_monitor {
            true => {
                let [(least, low), (most, high)] = ends;
                Phrase::lines([
                    Phrase::Verbatim(format!("◀  {value}  ▶\n{least}: {low}\n{most}: {high}\n")),
                    "page-dial-wheel".into(),
                ])
            }
            false => "page-dial-wrist".into(),
        });
    let answer = |(index, label): (usize, &String)| {
        button(Phrase::verbatim(label), MenuAction::Answer(index), None)
    };
    MenuPage::Prompt {
        title: Phrase::verbatim(&prompt.title),
        line: Phrase::Joined(
            [Phrase::verbatim(&prompt.line)]
                .into_iter()
                .chain(working)
                .collect(),
            "\n\n",
        ),
        buttons: prompt.answers.iter().enumerate().map(answer).collect(),
    }
}
