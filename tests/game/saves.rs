//! Saves: going on from them, and what is left after a kill or a full disk.

use std::fs;
use std::path::Path;

use skerry::base::math::Tick;
use skerry::history::Record;
use skerry::history::file::RecordingReader;
use skerry::input::{Command, Input};
use skerry::rules::{Opening, Rules};
use skerry::session::bot::{Bot, BotKind};
use skerry::session::saves::{Purpose, Save, Saves};
use skerry::session::{Recorded, Session, Verdict, verify};
use skerry::state::parts::{Phase, Tool};

use crate::harness::process::Sandbox;
use crate::harness::{content, shipped};

fn begin(path: &Path, phase: Phase) -> Session {
    let opening = Opening {
        phase,
        ..Opening::of(shipped("range"), 0)
    };
    committed(Session::start(content(), opening, Some(path)).unwrap())
}

fn committed(session: Session) -> Session {
    session
        .recorder()
        .unwrap()
        .commit()
        .recv()
        .unwrap()
        .unwrap();
    session
}

fn play(session: &mut Session, ticks: u32) {
    let mut bot = Bot::new(BotKind::Wander, 1);
    (0..ticks).for_each(|_| session.tick(bot.input(session)).unwrap());
}

fn go_on(saves: &Saves, path: &Path) -> Session {
    let recorded = Recorded::open(path, &content(), &[shipped("range")]).unwrap();
    committed(
        saves
            .go_on(&recorded.up_to_date(recorded.reader.last).unwrap())
            .unwrap(),
    )
}

fn verified_ticks(path: &Path) -> u32 {
    match verify(path, &content()).unwrap() {
        Verdict::Same { last, .. } => last.0,
        other => panic!("{other:?}"),
    }
}

#[test]
fn continuing_adds_to_the_same_file_and_a_run_that_never_began_leaves_none() {
    let sandbox = Sandbox::new();
    let saves = Saves::in_folder(&sandbox.path("data"));
    let mut session = begin(&saves.new_autosave().unwrap(), Phase::Play);
    play(&mut session, 1000);
    saves.close(&mut session).unwrap();
    saves
        .close(&mut begin(&saves.new_autosave().unwrap(), Phase::Menu))
        .unwrap();

    let [save] = &saves.list()[..] else {
        panic!("{:?}", saves.list())
    };
    let mut again = go_on(&saves, &save.path);
    assert_eq!(again.history().state_hash(), session.history().state_hash());
    play(&mut again, 1000);
    saves.close(&mut again).unwrap();
    assert_eq!(
        (
            sandbox.path("data/saves").read_dir().unwrap().count(),
            verified_ticks(&save.path)
        ),
        (1, 2000)
    );
}

#[test]
fn a_run_that_is_started_again_and_paused_at_once_keeps_its_save() {
    let sandbox = Sandbox::new();
    let saves = Saves::in_folder(&sandbox.path("data"));
    let mut session = begin(&saves.new_autosave().unwrap(), Phase::Play);
    play(&mut session, 300);
    for commands in [
        vec![Command::Pause],
        vec![Command::Enter("range".into()), Command::Pause],
    ] {
        session
            .tick(Input {
                commands,
                ..Default::default()
            })
            .unwrap();
    }
    assert!(session.game().is_at_title(), "the play clock is back at 0");
    saves.close(&mut session).unwrap();

    let [save] = &saves.list()[..] else {
        panic!("{:?}", saves.list())
    };
    assert_eq!(verified_ticks(&save.path), 302);
}

#[test]
fn a_slot_a_damaged_save_and_one_in_use_are_left_as_they_are_and_play_goes_on_in_a_copy() {
    let sandbox = Sandbox::new();
    let saves = Saves::in_folder(&sandbox.path("data"));
    let (in_use, cut, slot) = (
        saves.new_autosave().unwrap(),
        saves.new_autosave().unwrap(),
        saves.slot("Bell"),
    );
    let mut session = begin(&in_use, Phase::Play);
    play(&mut session, 1500);
    session
        .recorder()
        .unwrap()
        .copy_for(slot.clone())
        .recv()
        .unwrap()
        .unwrap()
        .commit()
        .unwrap();
    let whole = fs::read(&slot).unwrap();
    assert!(RecordingReader::open(&slot).unwrap().is_closed());
    fs::write(&cut, &whole[..whole.len() - 100]).unwrap();

    for path in [&in_use, &cut, &slot] {
        let (before, last) = (
            fs::read(path).unwrap(),
            RecordingReader::open(path).unwrap().last,
        );
        let mut again = go_on(&saves, path);
        let copy = again.recorder().unwrap().path.clone();
        play(&mut again, 100);
        saves.close(&mut again).unwrap();
        assert_eq!(
            (verified_ticks(&copy), fs::read(path).unwrap()),
            (last.0 + 100, before)
        );
        assert_eq!(last == Tick(1500), *path != cut);
    }
    saves.clear_slot("Bell").unwrap();
    let is_kept = |it: &Save| it.name.is_none() && fs::read(&it.path).unwrap() == whole;
    assert!(saves.list().iter().any(is_kept), "what the slot held");
}

#[test]
fn a_second_copy_of_the_game_cannot_write_over_a_recording_and_a_newer_save_is_listed_by_its_fault()
{
    let sandbox = Sandbox::new();
    let mut session = begin(&sandbox.path("run"), Phase::Play);
    sandbox
        .run("simulate --level range --record run")
        .assert_failed_saying(&["run: cannot write"]);
    play(&mut session, 50);
    session.finish().unwrap();
    assert_eq!(verified_ticks(&sandbox.path("run")), 50);

    sandbox.write("data/saves/From Zoë.skerry", b"SKERRY\r\n\x63\0\0\0");
    let [save] = &Saves::in_folder(&sandbox.path("data")).list()[..] else {
        panic!("there is one")
    };
    assert!(
        save.name.as_deref() == Some("From Zoë")
            && save
                .progress
                .as_ref()
                .is_err_and(|it| it.contains("version 99"))
    );
}

#[test]
fn the_oldest_recordings_make_way_but_not_the_one_that_is_taken_over() {
    let sandbox = Sandbox::new();
    let saves = Saves::in_folder(&sandbox.path("data"));
    let oldest = saves.new_file(Purpose::Other, None).unwrap();
    fs::write(&oldest, "run").unwrap();
    for _ in 0..30 {
        fs::write(
            saves.new_file(Purpose::Other, Some(&oldest)).unwrap(),
            "run",
        )
        .unwrap();
    }
    let kept = sandbox.path("data/recordings").read_dir().unwrap().count();
    assert!(oldest.exists() && kept == 21, "{kept}");
}

#[test]
fn after_the_clock_is_set_back_the_save_that_was_played_last_still_comes_first() {
    let sandbox = Sandbox::new();
    let saves = Saves::in_folder(&sandbox.path("data"));
    let [earlier, later] = [1, 2].map(|days| {
        let path = sandbox.path(&format!(
            "data/saves/209{days}-01-01T000000.000Z-abcd.skerry"
        ));
        let mut session = begin(&path, Phase::Play);
        saves.close(&mut session).unwrap();
        let date = std::time::SystemTime::now() + std::time::Duration::from_secs(86_400 * days);
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(date)
            .unwrap();
        path
    });
    assert_eq!(saves.list()[0].path, later);
    saves.close(&mut go_on(&saves, &earlier)).unwrap();
    assert_eq!(saves.list()[0].path, earlier);
    assert!(
        saves.new_autosave().unwrap() > later,
        "the oldest names are cleared away first"
    );
}

#[test]
fn a_save_that_was_never_closed_says_where_it_stops() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("run");
    let loss = || {
        Recorded::open(&path, &content(), &[shipped("range")])
            .unwrap()
            .loss()
    };
    let mut session = begin(&path, Phase::Play);
    play(&mut session, 900);
    session.finish().unwrap();
    assert_eq!(loss(), None);
    play(&mut begin(&path, Phase::Play), 270);
    assert_eq!(
        content().languages.english().say(loss().unwrap()),
        "Cut off: any play after 0:03 is lost"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_leaves_every_chunk_before_it_whole() {
    let sandbox = Sandbox::new();
    sandbox.run("simulate --level range --bot wander --seconds 3 --record earlier");
    let room = sandbox.path("earlier").metadata().unwrap().len() + 20_000;
    let ran = sandbox.run_within(
        &format!("--fsize={room}"),
        "simulate --from earlier --tick 10 --bot wander --record run",
    );
    ran.assert_failed_saying(&["run: cannot write the recording"]);
    let reader = RecordingReader::open(&sandbox.path("run")).unwrap();
    assert!(reader.damage.is_none() && reader.last >= Tick(10));
    assert_eq!(verified_ticks(&sandbox.path("earlier")), 270);
}

#[cfg(target_os = "linux")]
mod killed {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use skerry::base::math::TICK_HZ;

    use super::*;

    const SAVE: &str = "SKERRY_TEST_PLAYS_UNTIL_KILLED";

    /// Goes on with a save in real time, and prints each tick.
    fn play_for_ever(path: &Path) -> ! {
        let mut session = go_on(
            &Saves::in_folder(path.parent().unwrap().parent().unwrap()),
            path,
        );
        let (began, mut bot) = (Instant::now(), Bot::new(BotKind::Wander, 2));
        for tick in 1.. {
            session.tick(bot.input(&session)).unwrap();
            // The test runner would swallow what `println!` printed.
            let line = format!("\ntick {}\n", session.history().tick().0);
            std::io::stdout().write_all(line.as_bytes()).unwrap();
            std::thread::sleep(
                (Duration::from_secs(tick) / TICK_HZ).saturating_sub(began.elapsed()),
            );
        }
        unreachable!()
    }

    /// Ten games are each continued and killed ten times, so every kill could spoil what came before.
    #[test]
    fn a_kill_at_100_moments_loses_at_most_two_seconds_and_never_what_was_saved_before() {
        if let Some(path) = std::env::var_os(SAVE) {
            play_for_ever(path.as_ref());
        }
        let _turn = crate::harness::display::take_turn();
        let name = std::thread::current().name().unwrap().to_owned();
        let game = |seed| {
            let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
            let saves = Saves::in_folder(&sandbox.path("data"));
            let mut first = begin(&saves.new_autosave().unwrap(), Phase::Play);
            play(&mut first, 10);
            saves.close(&mut first).unwrap();
            for _ in 0..10 {
                let path = saves.list().remove(0).path;
                let (before, saved) = (
                    fs::read(&path).unwrap(),
                    RecordingReader::open(&path).unwrap().last.0,
                );
                let mut child = Command::new(std::env::current_exe().unwrap());
                let mut child = child
                    .args(["--exact", &name])
                    .env(SAVE, &path)
                    .stdout(Stdio::piped())
                    .spawn()
                    .unwrap();
                let lines = BufReader::new(child.stdout.take().unwrap()).lines();
                let mut ticks =
                    lines.filter_map(|line| line.ok()?.strip_prefix("tick ")?.parse::<u32>().ok());
                let due = ticks.nth(rng.usize(..4 * TICK_HZ as usize)).unwrap();
                child.kill().and_then(|()| child.wait()).unwrap();
                let (played, kept) = (
                    ticks.last().unwrap_or(due),
                    RecordingReader::open(&saves.list()[0].path).unwrap().last.0,
                );
                assert!(
                    kept >= saved && kept + 2 * TICK_HZ >= played,
                    "{kept} of {played}"
                );
                assert!(fs::read(&path).unwrap().starts_with(&before));
            }
        };
        std::thread::scope(|scope| (0..10).for_each(|seed| _ = scope.spawn(move || game(seed))));
    }
}

#[test]
fn a_save_from_before_a_tool_was_added_is_given_that_tool() {
    let session = Session::start(content(), Opening::of(shipped("range"), 0), None).unwrap();
    let (mut state, _) = session.history().join();
    let hook = state.objects.remove(&Tool::Hook.id()).unwrap();

    let (_, Record::Start(start)) =
        Rules::resume(content(), vec![shipped("range")], Vec::new(), &state)
    else {
        panic!("a run begins with a start state")
    };
    assert_eq!(start.objects.get(&Tool::Hook.id()), Some(&hook));
}
