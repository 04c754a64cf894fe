use std::time::Duration;

use super::*;
use crate::content::Files;
use crate::frame::{LivePlugin, Outcome};
use crate::session::saves::to_continue;
use crate::state::parts::Phase;

/// The story, paused just after the start of `works`.
fn in_the_story(saves: &Saves) -> App {
    let content = Arc::new(Content::load(Files::default()).unwrap());
    let story = content.tuning.game.story().collect();
    let GameWorld {
        mut stages, route, ..
    } = GameWorld::build(content.clone(), &[], story, &[]).unwrap();
    stages.sort_by_key(|stage| stage.level.name != "works");
    let opening = Opening {
        stages: stages.clone(),
        route,
        ..Opening::of(stages[0].clone(), 0)
    };
    let session = Session::start(
        content.clone(),
        opening,
        Some(&saves.new_autosave().unwrap()),
    );
    let mut app = App::new();
    app.insert_resource(crate::content::Library(content.clone()))
        .add_plugins((
            TaskPoolPlugin::default(),
            LivePlugin::new(session.unwrap(), None, default(), default()),
        ))
        .init_resource::<Outcome>()
        .init_resource::<Profiler>()
        .insert_resource(SaveContext {
            saves: saves.clone(),
            purpose: Purpose::Story,
            installed: content,
            asked_for: None,
            own_settings: default(),
        });
    play(&mut app, 0..10);
    app.world_mut()
        .resource_mut::<Feed>()
        .command(Command::Pause);
    play(&mut app, 10..12);
    app
}

fn play(app: &mut App, frames: std::ops::Range<u32>) {
    for frame in frames {
        let mut feed = app.world_mut().resource_mut::<Feed>();
        feed.advance(Duration::from_millis(50) * frame, |_, _| default());
        app.update();
    }
}

fn wait_for_level(app: &mut App, name: &str) {
    while !matches!(app.world().resource(), RunningGame::Playing(it) if it.session.history().level() == name)
    {
        std::thread::sleep(Duration::from_millis(5));
        app.update();
    }
}

fn level_of(save: &Save) -> (&str, Phase) {
    let (level, _, phase) = save.progress.as_ref().unwrap();
    (level, *phase)
}

#[test]
fn after_any_level_is_entered_from_the_menu_continue_offers_the_story_where_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let saves = Saves::in_folder(folder.path());
    let mut app = in_the_story(&saves);
    for (level, from) in [("range", 12), ("landing", 22)] {
        app.world_mut().trigger(EnterLevel(level.into()));
        wait_for_level(&mut app, level);
        play(&mut app, from..from + 10);
    }
    crate::frame::finish(app.world_mut());
    let listed = saves.list();
    assert_eq!(
        level_of(to_continue(&listed, "lantern").unwrap()),
        ("works", Phase::Menu)
    );
    assert_eq!(
        Vec::from_iter(listed.iter().map(|it| level_of(it).0)),
        ["landing", "works"]
    );
}

#[test]
fn starting_a_level_again_keeps_the_run_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let saves = Saves::in_folder(folder.path());
    let mut app = in_the_story(&saves);
    app.world_mut().trigger(EnterLevel("works".into()));
    play(&mut app, 12..20);
    crate::frame::finish(app.world_mut());
    let phases = Vec::from_iter(saves.list().iter().map(|it| level_of(it).1));
    assert_eq!(phases, [Phase::Play, Phase::Menu]);
}

#[test]
fn a_slot_is_written_even_if_the_player_loads_or_quits_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let saves = Saves::in_folder(folder.path());
    let mut app = in_the_story(&saves);
    app.world_mut().trigger(SaveInSlot("Anchor"));
    app.world_mut().trigger(LoadSave(saves.slot("Anchor")));
    app.update();
    app.world_mut().trigger(SaveInSlot("Bell"));
    crate::frame::finish(app.world_mut());
    let mut names = Vec::from_iter(saves.list().into_iter().filter_map(|it| it.name));
    names.sort();
    assert_eq!(names, ["Anchor", "Bell"]);
}
