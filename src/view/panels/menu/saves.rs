//! The menu's pages for saving, loading and starting again.

use super::pages::{Button, MenuAction, MenuPage, MenuScreen, Situation, button};

use crate::frame::Request;
use crate::session::saves::{SLOTS, Save, to_continue};

const SAVES_A_PAGE: usize = 4;
const LONGEST_NAME: usize = 12;

fn page(
    title: &'static str,
    line: &str,
    now: &Situation,
    buttons: impl IntoIterator<Item = Button>,
) -> MenuPage {
    MenuPage::Choices {
        title,
        line: now.news.unwrap_or(line).into(),
        buttons: buttons.into_iter().collect(),
    }
}

pub(super) fn continue_button(now: &Situation, label: &str) -> Option<Button> {
    let newest = to_continue(
        now.saves?,
        &now.session.content().tuning.game.story().last()?,
    )?;
    Some(button(
        &format!("{label}: {}", progress(newest, now)),
        MenuAction::Load(newest.path.clone()),
        None,
    ))
}

pub(super) fn run_page(now: &Situation) -> MenuPage {
    let (game, here) = (now.session.game(), &now.session.stage().level);
    let go = |label, screen: MenuScreen| button(label, MenuAction::Nothing, screen);
    let is_under_way = !game.is_at_title();
    let buttons = [
        Some(go("Back", MenuScreen::Main)),
        now.saves
            .filter(|_| is_under_way && now.purpose.is_saved())
            .map(|_| go("Save in a slot", MenuScreen::Slots)),
        now.saves
            .filter(|it| !it.is_empty())
            .map(|_| go("Load", MenuScreen::Load(0))),
        is_under_way.then(|| {
            button(
                "Mark this moment",
                MenuAction::Send(Request::Mark),
                MenuScreen::Main,
            )
        }),
        (now.session.stages().len() > 1).then(|| go("Levels", MenuScreen::Levels(0))),
        is_under_way.then(|| {
            button(
                "Start this level again",
                MenuAction::Enter(here.name.clone()),
                None,
            )
        }),
    ];
    page(
        "Saves",
        "The game saves itself as you play.",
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
        let label = format!(
            "{name}: {}",
            held.map_or("empty".into(), |it| progress(it, now))
        );
        button(&label, MenuAction::Save(name), MenuScreen::Main)
    };
    let back = button("Back", MenuAction::Nothing, MenuScreen::Run);
    page(
        "Save",
        "What a slot held can still be loaded.",
        now,
        [back].into_iter().chain(SLOTS.map(slot)),
    )
}

pub(super) fn load_page(index: usize, now: &Situation) -> MenuPage {
    let mut saves: Vec<&Save> = now.saves.into_iter().flatten().collect();
    saves.sort_by_key(|it| it.name.is_none());
    let load = |save: &&Save| {
        let name = save.name.as_ref().map_or_else(
            || age(save),
            |name| name.chars().take(LONGEST_NAME).collect(),
        );
        button(
            &format!("{name}: {}", progress(save, now)),
            MenuAction::Load(save.path.clone()),
            MenuScreen::Main,
        )
    };
    let mut pages = saves.chunks(SAVES_A_PAGE).skip(index);
    let listed = pages.next().into_iter().flatten().map(load);
    let more = pages
        .next()
        .map(|_| button("More", MenuAction::Nothing, MenuScreen::Load(index + 1)));
    let back = button("Back", MenuAction::Nothing, MenuScreen::Run);
    page(
        "Load",
        "This run is kept too.",
        now,
        [back].into_iter().chain(listed).chain(more),
    )
}

fn progress(save: &Save, now: &Situation) -> String {
    let Ok((level, length, _)) = &save.progress else {
        return "cannot be opened".into();
    };
    let stage = now
        .session
        .stages()
        .iter()
        .find(|it| it.level.name == *level);
    format!(
        "{}, {:.0} min",
        stage.map_or(level, |it| &it.level.title),
        (length.seconds() / 60.0).ceil()
    )
}

fn age(save: &Save) -> String {
    match save.age.as_secs() / 60 {
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
