//! The menu's pages for letting harbour gunners in, and sending them away.

use super::pages::{MenuAction, MenuPage, MenuScreen, Situation, button};
use crate::frame::Request;
use crate::state::parts::Consent;
use crate::state::settings::{Change, Mirror};

pub(super) fn page(now: &Situation) -> MenuPage {
    let agree = |label, consent| button(label, MenuAction::Send(Request::Consent(consent)), None);
    let mut buttons = vec![button("Back", MenuAction::Nothing, MenuScreen::Main)];
    let consent = now.crew.consent();
    if consent == Consent::NoGunners {
        buttons.extend([
            agree("Let them slow enemies only", Consent::EnemiesOnly),
            agree("Let them slow me too", Consent::Anyone),
        ]);
        let line = "Friends at a screen can lob foam.\nIt slows, and does no harm.".into();
        return MenuPage::Choices {
            title: "Gunners",
            line,
            buttons,
        };
    }
    let (terms, other_terms) = match consent {
        Consent::Anyone => (
            "They can slow anyone, you too.",
            agree("Keep them to enemies", Consent::EnemiesOnly),
        ),
        _ => (
            "They can slow only enemies.",
            agree("Let them slow me too", Consent::Anyone),
        ),
    };
    let (label, mirror) = match now.settings.mirror {
        Mirror::Gunner => ("Take the post from this PC", "eye"),
        _ => ("Give the post to this PC", "gunner"),
    };
    let window = button(
        label,
        MenuAction::Set(vec![Change::of("mirror", mirror)]),
        None,
    );
    let (hosting, host) = match now.crew.host() {
        Some(host) => (
            format!("\nskerry join {}\nCode {}", host.shown_address(), host.code),
            button("Stop hosting", MenuAction::Send(Request::StopHosting), None),
        ),
        None => (
            String::new(),
            button(
                "Host over the network",
                MenuAction::Send(Request::StartHosting),
                None,
            ),
        ),
    };
    buttons.push(other_terms);
    buttons.extend(now.has_mirror.then_some(window));
    buttons.extend([
        host,
        button("Scores", MenuAction::Nothing, MenuScreen::Scores),
        agree("Send them away", Consent::NoGunners),
    ]);
    MenuPage::Choices {
        title: "Gunners",
        line: format!("{}{hosting}", now.news.unwrap_or(terms)),
        buttons,
    }
}

pub(super) fn scores_page(now: &Situation) -> MenuPage {
    let gunners = now.session.history().harbour().gunners.values();
    let lines = gunners.map(|it| {
        format!(
            "{}: {} for you, {} against",
            it.name, it.for_keeper, it.for_automata
        )
    });
    let line = lines.reduce(|above, line| format!("{above}\n{line}"));
    MenuPage::Choices {
        title: "Scores",
        line: line.unwrap_or("Nobody has joined yet.".into()),
        buttons: vec![button("Back", MenuAction::Nothing, MenuScreen::Gunners)],
    }
}
