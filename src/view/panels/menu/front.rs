//! The menu's first page, for each phase of the game.

use super::pages::{Button, MenuAction, MenuPage, MenuScreen, Situation, button};
use super::{defeat, ending, saves, settings};
use crate::content::level::{TRIAL_LEVEL, WATCH_LEVEL};
use crate::frame::Request;
use crate::session::GameView;
use crate::session::saves::Purpose;
use crate::state::parts::{CutsceneState, Phase};

/// With more, the first is no longer where the player is already looking.
const MOST_BUTTONS: usize = 6;

pub(super) fn page(now: &Situation) -> MenuPage {
    let Situation {
        session,
        settings,
        is_strained,
        ..
    } = *now;
    let (game, here) = (session.game(), &session.stage().level);
    let send = |label: &str, request| button(label, MenuAction::Send(request), None);
    let again = |label| send(label, Request::Restart);
    let score = format!("Score {}", game.score);
    let is_home = session.content().tuning.game.home_level.as_ref() == Some(&here.name);
    let (title, line, mut buttons) = match game.phase {
        Phase::Menu if game.is_at_title() => {
            let line = "The great lamp is dark, and the night ferry is due.";
            let tutorial = is_home
                .then(|| button("Begin with the tutorial", MenuAction::Tutorial(true), None));
            let buttons = [
                saves::continue_button(now, "Continue").or_else(|| {
                    watch_button(now).filter(|_| now.saves.is_some_and(|it| !it.is_empty()))
                }),
                Some(send("Begin", Request::Resume)),
                tutorial,
            ];
            (
                "Skerry",
                now.news.unwrap_or(line).into(),
                buttons.into_iter().flatten().collect(),
            )
        }
        Phase::Menu | Phase::Play => {
            let gentler = is_strained
                .then(|| settings.gentler(&session.content().presets))
                .flatten();
            let gentler =
                gentler.map(|changes| button("Use gentler motion", MenuAction::Set(changes), None));
            let skip = match now.is_in_tutorial {
                true => Some(button(
                    "Skip the tutorial",
                    MenuAction::Tutorial(false),
                    None,
                )),
                false => has_a_scene(session).then(|| send("Skip this scene", Request::SkipScene)),
            };
            let line = if let Some(news) = now.news {
                news.into()
            } else if is_strained {
                "A few minutes' rest helps.\nThe game will wait.".into()
            } else {
                score
            };
            let buttons = [Some(send("Resume", Request::Resume)), gentler, skip];
            ("Paused", line, buttons.into_iter().flatten().collect())
        }
        Phase::Down => (
            "You fell",
            format!("{}Lives left: {}", defeat::explanation(session), game.lives),
            vec![send("Carry on", Request::Respawn)],
        ),
        Phase::Win if session.content().tuning.game.later_levels.last() == Some(&here.name) => (
            "Well kept",
            ending::reckoning(session),
            [button(
                "Your way, and the credits",
                MenuAction::Nothing,
                MenuScreen::Ways,
            )]
            .into_iter()
            .chain(watch_button(now))
            .collect(),
        ),
        Phase::Win => (
            "Well kept",
            format!("{} is behind you.\n{score}", here.title),
            vec![again("Play again")],
        ),
        Phase::Lose if let Some(watch) = session.history().watch() => (
            "Watch over",
            ending::standing(watch, now),
            vec![button(
                "Stand another",
                MenuAction::Enter(here.name.clone()),
                None,
            )],
        ),
        Phase::Lose => (
            "The lamp stays dark",
            defeat::explanation(session) + &score,
            vec![again("Try again")],
        ),
    };
    if matches!(
        now.purpose,
        Purpose::Chapter | Purpose::Watch | Purpose::SideLevel
    ) {
        buttons.extend(saves::continue_button(now, "Your story"));
    }
    buttons.push(button(
        "Settings",
        MenuAction::Nothing,
        MenuScreen::Settings(settings::first_tab(now), 0),
    ));
    buttons.push(button(
        "Saves and levels",
        MenuAction::Nothing,
        MenuScreen::Run,
    ));
    buttons.extend(
        (!game.is_at_title())
            .then(|| button("Harbour gunners", MenuAction::Nothing, MenuScreen::Gunners)),
    );
    // A story's menu offers it while the course is still loading, so that no button moves under the player's hand.
    let has_course = now.purpose != Purpose::Other
        || session
            .stages()
            .iter()
            .any(|it| it.level.name == TRIAL_LEVEL);
    let has_room = is_home && has_course && buttons.len() + 1 < MOST_BUTTONS;
    buttons.extend(fitting_button(now).filter(|_| has_room));
    buttons.push(button("Quit", MenuAction::Quit, None));
    MenuPage::Choices {
        title,
        line,
        buttons,
    }
}

/// For a player who has finished the story. One who has not finds it under Levels.
fn watch_button(now: &Situation) -> Option<Button> {
    (now.purpose == Purpose::Story).then(|| {
        button(
            "Stand the night watch",
            MenuAction::Enter(WATCH_LEVEL.into()),
            None,
        )
    })
}

/// Gunners could not follow a session that stands in for theirs.
pub(super) fn fitting_button(now: &Situation) -> Option<Button> {
    let is_free = now.session.game().phase == Phase::Menu && now.crew.host().is_none();
    is_free.then(|| {
        button(
            "Find how you like to move",
            MenuAction::Fitting,
            MenuScreen::Main,
        )
    })
}

fn has_a_scene(session: &dyn GameView) -> bool {
    session.history().objects().values().any(|object| {
        let timeline = object
            .scene
            .as_ref()
            .map(|it| &session.content().timelines[&it.timeline]);
        object.cutscene_state.is_some_and(CutsceneState::is_playing)
            && timeline.is_some_and(|it| !it.loops)
    })
}
