//! The menu's list of levels.

use super::front::fitting_button;
use super::pages::{MenuAction, MenuPage, MenuScreen, Situation, button, link};
use crate::content::level::{Level, TRIAL_LEVEL};

const LEVELS_A_PAGE: usize = 4;

pub(super) fn page(index: usize, now: &Situation) -> MenuPage {
    // Back and More take a button each, and the last page has no More.
    let later = now
        .session
        .stages()
        .get(index * LEVELS_A_PAGE..)
        .unwrap_or_default();
    let more = (later.len() > LEVELS_A_PAGE + 1)
        .then(|| link("button-more", MenuScreen::Levels(index + 1)));
    let levels = later
        .iter()
        .take(LEVELS_A_PAGE + usize::from(more.is_none()))
        .map(|stage| &stage.level);
    let enter = |level: &Level| {
        let fitting = fitting_button(now).filter(|_| level.name == TRIAL_LEVEL);
        fitting.unwrap_or_else(|| {
            button(
                level.title_phrase(),
                MenuAction::Enter(level.name.clone()),
                MenuScreen::Main,
            )
        })
    };
    let back = link("button-back", MenuScreen::Main);
    MenuPage::choices(
        "title-levels",
        "page-levels",
        [back].into_iter().chain(levels.map(enter)).chain(more),
    )
}
