//! What the menu says at the end of a run.

use super::pages::{MenuAction, MenuPage, MenuScreen, Situation, button};
use crate::base::math::Ticks;
use crate::session::GameView;
use crate::session::deeds::{Deeds, ways_of_playing};
use crate::state::parts::Watch;

/// The lines under the story's last heading.
pub(super) fn reckoning(session: &dyn GameView) -> String {
    let (game, tally) = (
        session.game(),
        session.history().tally().cloned().unwrap_or_default(),
    );
    let Deeds {
        echoes: [echoes, all_echoes],
        logs: [logs, all_logs],
        ..
    } = Deeds::of(&[&tally], session);
    let time = (tally.earlier + Ticks(game.since.0)).as_clock();
    format!(
        "The lamp is lit, and the ferry is safe.\nTime {time}   Score {}\nEchoes {echoes} of {all_echoes}   Logs {logs} of {all_logs}",
        game.score
    )
}

/// It leads on to the credits.
pub(super) fn ways_page(session: &dyn GameView) -> MenuPage {
    let ways = session
        .history()
        .tally()
        .map(|it| ways_of_playing(it, session))
        .unwrap_or_default();
    let line = match ways.is_empty() {
        true => {
            "By any means. It can also be done\nunseen, without a fall,\nor without a flare.".into()
        }
        false => ways.join("\n"),
    };
    MenuPage::Choices {
        title: "Your way",
        line,
        buttons: vec![button(
            "Credits",
            MenuAction::Nothing,
            MenuScreen::Credits(0),
        )],
    }
}

/// A night watch's score, among the best in its arena and on its difficulty.
pub(super) fn standing(watch: &Watch, now: &Situation) -> String {
    let (score, level) = (now.session.game().score, now.session.history().level());
    let mut rivals = now
        .watches
        .iter()
        .filter(|it| it.level == level && it.difficulty == watch.easiest);
    let difficulty = format!("{:?}", watch.easiest).to_lowercase();
    let verdict = match rivals.next().filter(|best| best.score >= score) {
        Some(best) => format!("Your best on {difficulty}: {}", best.score),
        None => format!("Your best yet on {difficulty}"),
    };
    format!(
        "Score {score}, in wave {}\n{verdict}\nSeed {}",
        watch.wave, watch.seed
    )
}

pub(super) fn credits_page(index: usize, session: &dyn GameView) -> MenuPage {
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
