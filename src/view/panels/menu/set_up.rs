//! The questions of a first start in a headset.

use super::pages::{MenuAction, MenuPage, MenuScreen, Question, Situation, button, link};
use super::settings::value_of;
use crate::content::language::{Phrase, phrase};
use crate::state::settings::{Change, Controllers, ENTRIES, LANGUAGE};

const IN_ORDER: [Question; 5] = [
    Question::Posture,
    Question::Height,
    Question::Hand,
    Question::Help,
    Question::Preset,
];

pub(super) fn page(question: Question, now: &Situation) -> MenuPage {
    let earlier = Vec::from_iter(IN_ORDER.into_iter().take_while(|&it| it != question));
    let next = IN_ORDER
        .get(earlier.len() + 1)
        .map_or(MenuScreen::Main, |&it| MenuScreen::SetUp(it));
    let answers = |key, values: &[&str]| {
        let answer = |&value: &&str| {
            button(
                Phrase::of("button", value),
                MenuAction::Set(vec![Change::of(key, value)]),
                next,
            )
        };
        Vec::from_iter(values.iter().map(answer))
    };
    let (title, line, mut buttons) = match question {
        Question::Posture => (
            "title-welcome",
            "page-posture",
            answers("posture", &["standing", "seated"]),
        ),
        Question::Height => (
            "title-height",
            "page-height",
            vec![button("button-measure", MenuAction::Calibrate, next)],
        ),
        Question::Hand => (
            "title-hand",
            "page-hand",
            answers("handedness", &["right", "left"]),
        ),
        Question::Help => ("title-help", "page-help", vec![link("button-go-on", next)]),
        Question::Preset => (
            "title-comfort",
            "page-comfort",
            answers("preset", &["gentle", "moderate", "intense"]),
        ),
    };
    // Each of these steps its setting on, and stays on the page.
    let offered: &[&str] = match question {
        Question::Posture => &[LANGUAGE],
        Question::Help => &["controllers", "subtitles", "captions", "high_contrast"],
        _ => &[],
    };
    for entry in ENTRIES.iter().filter(|it| offered.contains(&it.key)) {
        let (setting, value) = match entry.key {
            "controllers" if now.settings.controllers == Controllers::One => {
                ("setting-one-handed".into(), "value-on".into())
            }
            "controllers" => ("setting-one-handed".into(), "value-off".into()),
            key => (Phrase::of("setting", key), value_of(entry, now)),
        };
        let label = phrase!("button-setting", setting = setting, value = value);
        buttons.push(button(
            label,
            MenuAction::Set(vec![now.session.content().stepped(entry, now.settings, 1)]),
            None,
        ));
    }
    buttons.extend(
        earlier
            .last()
            .map(|&it| link("button-back", MenuScreen::SetUp(it))),
    );
    MenuPage::choices(title, line, buttons)
}
