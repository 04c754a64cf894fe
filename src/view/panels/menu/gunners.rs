//! The menu's pages for letting harbour gunners in, and sending them away.

use super::pages::{MenuAction, MenuPage, MenuScreen, Situation, button, link};
use crate::content::language::{Phrase, phrase};
use crate::frame::Request;
use crate::state::parts::Consent;
use crate::state::settings::{Change, Mirror};

pub(super) fn page(now: &Situation) -> MenuPage {
    let agree = |label: &'static str, consent| {
        button(label, MenuAction::Send(Request::Consent(consent)), None)
    };
    let mut buttons = vec![link("button-back", MenuScreen::Main)];
    let consent = now.crew.consent();
    if consent == Consent::NoGunners {
        buttons.extend([
            agree("button-enemies-only", Consent::EnemiesOnly),
            agree("button-slow-me", Consent::Anyone),
        ]);
        let line = "page-gunners";
        return MenuPage::choices("title-gunners", line, buttons);
    }
    let (terms, other_terms) = match consent {
        Consent::Anyone => (
            "page-slow-anyone",
            agree("button-keep-to-enemies", Consent::EnemiesOnly),
        ),
        _ => (
            "page-slow-enemies",
            agree("button-slow-me", Consent::Anyone),
        ),
    };
    let (label, mirror) = match now.settings.mirror {
        Mirror::Gunner => ("button-take-post", "eye"),
        _ => ("button-give-post", "gunner"),
    };
    let window = button(
        label,
        MenuAction::Set(vec![Change::of("mirror", mirror)]),
        None,
    );
    let (hosting, host) = match now.crew.host() {
        Some(host) => (
            Some(phrase!(
                "page-hosting",
                command = Phrase::Verbatim(format!("skerry join {}", host.shown_address())),
                code = Phrase::verbatim(host.code)
            )),
            button(
                "button-stop-hosting",
                MenuAction::Send(Request::StopHosting),
                None,
            ),
        ),
        None => (
            None,
            button("button-host", MenuAction::Send(Request::StartHosting), None),
        ),
    };
    buttons.push(other_terms);
    buttons.extend(now.has_mirror.then_some(window));
    buttons.extend([
        host,
        link("button-scores", MenuScreen::Scores),
        agree("button-send-away", Consent::NoGunners),
    ]);
    MenuPage::choices(
        "title-gunners",
        Phrase::lines(
            [now.news.clone().unwrap_or(terms.into())]
                .into_iter()
                .chain(hosting),
        ),
        buttons,
    )
}

pub(super) fn scores_page(now: &Situation) -> MenuPage {
    let gunners = now.session.history().harbour().gunners.values();
    let lines = Vec::from_iter(gunners.map(|it| {
        phrase!(
            "page-gunner-score",
            name = Phrase::verbatim(&it.name),
            helped = it.for_keeper,
            hindered = it.for_automata
        )
    }));
    let line = if lines.is_empty() {
        "page-nobody".into()
    } else {
        Phrase::lines(lines)
    };
    MenuPage::choices(
        "title-scores",
        line,
        [link("button-back", MenuScreen::Gunners)],
    )
}
