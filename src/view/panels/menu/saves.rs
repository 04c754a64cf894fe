//! The menu's pages for saving, loading and starting again.

use super::pages::{Button, MenuAction, MenuPage, MenuScreen, Situation, button, link};

use crate::content::language::{Phrase, phrase};
use crate::frame::Request;
use crate::session::saves::{SLOTS, Save, to_continue};

const SAVES_A_PAGE: usize = 4;
const LONGEST_NAME: usize = 12;

fn page(
    title: &'static str,
    line: &'static str,
    now: &Situation,
    buttons: impl IntoIterator<Item = Button>,
) -> MenuPage {
    MenuPage::choices(title, now.news.clone().unwrap_or(line.into()), buttons)
}

pub(super) fn continue_button(now: &Situation, label: &'static str) -> Option<Button> {
    let newest = to_continue(
        now.saves?,
        &now.session.content().tuning.game.story().last()?,
    )?;
    Some(button(
        phrase!(label, progress = progress(newest, now)),
        MenuAction::Load(newest.path.clone()),
        None,
    ))
}

pub(super) fn run_page(now: &Situation) -> MenuPage {
    let (game, here) = (now.session.game(), &now.session.stage().level);
    let is_under_way = !game.is_at_title();
    let buttons = [
        Some(link("button-back", MenuScreen::Main)),
        now.saves
            .filter(|_| is_under_way && now.purpose.is_saved())
            .map(|_| link("button-save-in-slot", MenuScreen::Slots)),
        now.saves
            .filter(|it| !it.is_empty())
            .map(|_| link("button-load", MenuScreen::Load(0))),
        is_under_way.then(|| {
            button(
                "button-mark",
                MenuAction::Send(Request::Mark),
                MenuScreen::Main,
            )
        }),
        (now.session.stages().len() > 1).then(|| link("button-levels", MenuScreen::Levels(0))),
        is_under_way.then(|| button("button-restart", MenuAction::Enter(here.name.clone()), None)),
    ];
    page(
        "title-saves",
        "page-saves",
        now,
        buttons.into_iter().flatten(),
    )
}

pub(super) fn slots_page(now: &Situation) -> MenuPage {
    let slot = |name: &'static str| {
        let held = now
            .saves
            .into_iter()
            .flatten()
            .find(|it| it.name.as_deref() == Some(name));
        let label = phrase!(
            "button-save",
            name = Phrase::of("slot", name),
            progress = held.map_or("save-empty".into(), |it| progress(it, now))
        );
        button(label, MenuAction::Save(name), MenuScreen::Main)
    };
    let back = link("button-back", MenuScreen::Run);
    page(
        "title-save",
        "page-slots",
        now,
        [back].into_iter().chain(SLOTS.map(slot)),
    )
}

pub(super) fn load_page(index: usize, now: &Situation) -> MenuPage {
    let mut saves: Vec<&Save> = now.saves.into_iter().flatten().collect();
    saves.sort_by_key(|it| it.name.is_none());
    let load = |save: &&Save| {
        let name = match save.name.as_deref() {
            Some(name) if SLOTS.contains(&name) => Phrase::of("slot", name),
            Some(name) => Phrase::Verbatim(name.chars().take(LONGEST_NAME).collect()),
            None => age(save),
        };
        button(
            phrase!("button-save", name = name, progress = progress(save, now)),
            MenuAction::Load(save.path.clone()),
            MenuScreen::Main,
        )
    };
    let mut pages = saves.chunks(SAVES_A_PAGE).skip(index);
    let listed = pages.next().into_iter().flatten().map(load);
    let more = pages
        .next()
        .map(|_| link("button-more", MenuScreen::Load(index + 1)));
    let back = link("button-back", MenuScreen::Run);
    page(
        "title-load",
        "page-load",
        now,
        [back].into_iter().chain(listed).chain(more),
    )
}

fn progress(save: &Save, now: &Situation) -> Phrase {
    let Ok((level, length, _)) = &save.progress else {
        return "save-broken".into();
    };
    let stage = now
        .session
        .stages()
        .iter()
        .find(|it| it.level.name == *level);
    let level = stage.map_or(Phrase::verbatim(level), |it| it.level.title_phrase());
    phrase!(
        "save-progress",
        level = level,
        minutes = (length.seconds() / 60.0).ceil() as u32
    )
}

fn age(save: &Save) -> Phrase {
    match save.age.as_secs() / 60 {
        minutes @ ..120 => phrase!("save-minutes-ago", minutes = minutes),
        minutes @ ..2880 => phrase!("save-hours-ago", hours = minutes / 60),
        minutes => phrase!("save-days-ago", days = minutes / 1440),
    }
}
