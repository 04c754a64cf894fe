//! The questions of a first start in a headset.

use super::pages::{MenuAction, MenuPage, MenuScreen, Question, button};
use crate::state::settings::Change;

pub(super) fn page(question: Question) -> MenuPage {
    let answers = |key, answers: &[(&str, &str)], then: MenuScreen| {
        answers
            .iter()
            .map(|&(label, value)| {
                button(label, MenuAction::Set(vec![Change::of(key, value)]), then)
            })
            .collect()
    };
    let (title, line, mut buttons): (_, _, Vec<_>) = match question {
        Question::Posture => (
            "Welcome",
            "Point at an answer and pull the trigger.\nHow will you play?",
            answers(
                "posture",
                &[("Standing", "standing"), ("Seated", "seated")],
                MenuScreen::SetUp(Question::Height),
            ),
        ),
        Question::Height => (
            "Your height",
            "Stand or sit as you will play, and look straight ahead.",
            vec![button(
                "Measure my height",
                MenuAction::Calibrate,
                MenuScreen::SetUp(Question::Hand),
            )],
        ),
        Question::Hand => (
            "Your hand",
            "Which hand should hold the pistol?",
            answers(
                "handedness",
                &[("Right", "right"), ("Left", "left")],
                MenuScreen::SetUp(Question::Preset),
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
                MenuScreen::Main,
            ),
        ),
    };
    let earlier = match question {
        Question::Posture => None,
        Question::Height => Some(Question::Posture),
        Question::Hand => Some(Question::Height),
        Question::Preset => Some(Question::Hand),
    };
    buttons.extend(earlier.map(|it| button("Back", MenuAction::Nothing, MenuScreen::SetUp(it))));
    MenuPage::Choices {
        title,
        line: line.into(),
        buttons,
    }
}
