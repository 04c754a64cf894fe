//! The menu's first page, for each phase of the game.

use super::pages::{Button, MenuAction, MenuPage, MenuScreen, Situation, button, link};
use super::{defeat, ending, saves, settings};
use crate::content::language::{Phrase, phrase};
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
    let send = |label: &'static str, request| button(label, MenuAction::Send(request), None);
    let again = |label| send(label, Request::Restart);
    let score = phrase!("gauge-score", score = game.score);
    let after_the_cause =
        |last| Phrase::lines(defeat::explanation(session).into_iter().chain([last]));
    let is_home = session.content().tuning.game.home_level.as_ref() == Some(&here.name);
    let (title, line, mut buttons) = match game.phase {
        Phase::Menu if game.is_at_title() => {
            let line = "page-opening";
            let tutorial =
                is_home.then(|| button("button-tutorial", MenuAction::Tutorial(true), None));
            let buttons = [
                saves::continue_button(now, "button-continue").or_else(|| {
                    watch_button(now).filter(|_| now.saves.is_some_and(|it| !it.is_empty()))
                }),
                Some(send("button-begin", Request::Resume)),
                tutorial,
            ];
            (
                "title-game",
                now.news.clone().unwrap_or(line.into()),
                buttons.into_iter().flatten().collect(),
            )
        }
        Phase::Menu | Phase::Play => {
            let gentler = is_strained
                .then(|| settings.gentler(&session.content().presets))
                .flatten();
            let gentler =
                gentler.map(|changes| button("button-gentler", MenuAction::Set(changes), None));
            let skip = match now.is_in_tutorial {
                true => Some(button(
                    "button-skip-tutorial",
                    MenuAction::Tutorial(false),
                    None,
                )),
                false => {
                    has_a_scene(session).then(|| send("button-skip-scene", Request::SkipScene))
                }
            };
            let line = if let Some(news) = now.news.clone() {
                news
            } else if is_strained {
                "page-rest".into()
            } else {
                score
            };
            let buttons = [Some(send("button-resume", Request::Resume)), gentler, skip];
            (
                "title-paused",
                line,
                buttons.into_iter().flatten().collect(),
            )
        }
        Phase::Down => (
            "title-fell",
            after_the_cause(phrase!("page-lives-left", lives = game.lives)),
            vec![send("button-carry-on", Request::Respawn)],
        ),
        Phase::Win if session.content().tuning.game.later_levels.last() == Some(&here.name) => (
            "title-won",
            ending::reckoning(session),
            [link("button-your-way", MenuScreen::Ways)]
                .into_iter()
                .chain(watch_button(now))
                .collect(),
        ),
        Phase::Win => (
            "title-won",
            Phrase::lines([
                phrase!("page-behind-you", level = here.title_phrase()),
                score,
            ]),
            vec![again("button-play-again")],
        ),
        Phase::Lose if let Some(watch) = session.history().watch() => (
            "title-watch-over",
            ending::standing(watch, now),
            vec![button(
                "button-another-watch",
                MenuAction::Enter(here.name.clone()),
                None,
            )],
        ),
        Phase::Lose => (
            "title-lost",
            after_the_cause(score),
            vec![again("button-try-again")],
        ),
    };
    if matches!(
        now.purpose,
        Purpose::Chapter | Purpose::Watch | Purpose::SideLevel
    ) {
        buttons.extend(saves::continue_button(now, "button-your-story"));
    }
    buttons.push(link(
        "button-settings",
        MenuScreen::Settings(settings::first_tab(now), 0),
    ));
    buttons.push(link("button-saves", MenuScreen::Run));
    buttons.extend((!game.is_at_title()).then(|| link("button-gunners", MenuScreen::Gunners)));
    // A story's menu offers it while the course is still loading, so that no button moves under the player's hand.
    let has_course = now.purpose != Purpose::Other
        || session
            .stages()
            .iter()
            .any(|it| it.level.name == TRIAL_LEVEL);
    let has_room = is_home && has_course && buttons.len() + 1 < MOST_BUTTONS;
    buttons.extend(fitting_button(now).filter(|_| has_room));
    buttons.push(button("button-quit", MenuAction::Quit, None));
    MenuPage::choices(title, line, buttons)
}

/// For a player who has finished the story. One who has not finds it under Levels.
fn watch_button(now: &Situation) -> Option<Button> {
    (now.purpose == Purpose::Story)
        .then(|| button("button-watch", MenuAction::Enter(WATCH_LEVEL.into()), None))
}

/// Gunners could not follow a session that stands in for theirs.
pub(super) fn fitting_button(now: &Situation) -> Option<Button> {
    let is_free = now.session.game().phase == Phase::Menu && now.crew.host().is_none();
    is_free.then(|| button("button-fitting", MenuAction::Fitting, MenuScreen::Main))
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
