//! What the menu says at the end of a run.

use super::pages::{MenuPage, MenuScreen, Situation, link};
use crate::base::math::Ticks;
use crate::content::language::{Phrase, phrase};
use crate::session::GameView;
use crate::session::deeds::{Deeds, ways_of_playing};
use crate::state::parts::Watch;

/// The lines under the story's last heading.
pub(super) fn reckoning(session: &dyn GameView) -> Phrase {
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
    phrase!(
        "page-reckoning",
        time = Phrase::Verbatim(time),
        score = game.score,
        echoes = echoes,
        all_echoes = all_echoes,
        logs = logs,
        all_logs = all_logs
    )
}

/// It leads on to the credits.
pub(super) fn ways_page(session: &dyn GameView) -> MenuPage {
    let ways = session
        .history()
        .tally()
        .map(|it| ways_of_playing(it, session))
        .unwrap_or_default();
    let line = if ways.is_empty() {
        "page-any-means".into()
    } else {
        Phrase::lines(ways)
    };
    MenuPage::choices(
        "title-your-way",
        line,
        [link("button-credits", MenuScreen::Credits(0))],
    )
}

/// A night watch's score, among the best in its arena and on its difficulty.
pub(super) fn standing(watch: &Watch, now: &Situation) -> Phrase {
    let (score, level) = (now.session.game().score, now.session.history().level());
    let mut rivals = now
        .watches
        .iter()
        .filter(|it| it.level == level && it.difficulty == watch.easiest);
    let difficulty = Phrase::of("value", format!("{:?}", watch.easiest));
    let verdict = match rivals.next().filter(|best| best.score >= score) {
        Some(best) => phrase!("page-best", difficulty = difficulty, score = best.score),
        None => phrase!("page-best-yet", difficulty = difficulty),
    };
    phrase!(
        "page-standing",
        score = score,
        wave = watch.wave,
        verdict = verdict,
        seed = Phrase::verbatim(watch.seed)
    )
}

pub(super) fn credits_page(index: usize, session: &dyn GameView) -> MenuPage {
    let content = session.content();
    let next = match index + 1 < content.credits.len() {
        true => link("button-more", MenuScreen::Credits(index + 1)),
        false => link("button-back", MenuScreen::Main),
    };
    MenuPage::choices(
        "title-game",
        content.credits_phrase(index).unwrap_or_default(),
        [next],
    )
}
