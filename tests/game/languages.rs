//! Languages: the game's own two, a made-up one, and those that mods bring.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;
use regex::{Captures, Regex};
use skerry::base::Sided;
use skerry::content::language::SMALLEST_SCALE;
use skerry::content::{Content, Files};
use skerry::frame::FlatScreen;
use skerry::input::{ActiveControllers, BareHands, Command};
use skerry::session::bot::{Bot, BotKind};
use skerry::session::tutorial::TutorialStep;
use skerry::state::parts::{Consent, Game, Phase};
use skerry::state::settings::SettingsTab;
use skerry::tools::trial::{Procedure, Protocol, Reply};
use skerry::view::tutorial::Tutorial;
use skerry::view::{ActivePrompt, MenuScreen, Question};

use crate::harness::content;
use crate::harness::participant::Participant;
use crate::harness::process::Sandbox;
use crate::harness::reader::PanelReader;

/// ISO 639 keeps this for private use.
const MADE_UP: &str = "qaa";

/// Each word gets 40% more letters, on average, and none of them is ASCII.
fn made_up(fluent: &str) -> String {
    let accented = Vec::from_iter("áḃçđéḟĝĥíĵķĺṁñóṗɋŕšţúṽŵẋýž".chars());
    let pieces = Regex::new(r"(?m)^#.*|^[\w-]+ =|\{[^}]*\}|[A-Za-z]+| ").unwrap();
    let mut owed = 0;
    let lengthen = |piece: &Captures| match &piece[0] {
        " " => {
            owed = (owed + 2).min(6);
            " ".into()
        }
        word if word.bytes().all(|it| it.is_ascii_alphabetic()) => {
            owed += 2 * word.len();
            let letters = word.bytes().cycle().take(word.len() + owed / 5);
            owed %= 5;
            letters
                .map(|it| accented[usize::from(it.to_ascii_lowercase() - b'a')])
                .collect()
        }
        other => other.to_owned(),
    };
    pieces.replace_all(fluent, lengthen).into()
}

fn with_the_made_up_language() -> (Sandbox, Arc<Content>) {
    let sandbox = Sandbox::new();
    for (folder, flag) in [("languages", ""), ("languages/content", "--content")] {
        let english = sandbox.run(&format!("translate {MADE_UP} {flag}")).stdout;
        sandbox.write(&format!("mod/{folder}/{MADE_UP}.ftl"), made_up(&english));
    }
    let content = Content::load(Files::default().with_mod(&sandbox.path("mod")).unwrap()).unwrap();
    (sandbox, content.into())
}

fn read_the_menus(reader: &mut PanelReader) {
    use MenuScreen::*;
    let tabs = SettingsTab::IN_A_HEADSET
        .into_iter()
        .chain(SettingsTab::ON_A_MONITOR)
        .map(|it| Settings(it, 0));
    let questions = [
        Question::Posture,
        Question::Height,
        Question::Hand,
        Question::Help,
        Question::Preset,
    ]
    .map(SetUp);
    let sheets = (1..5).flat_map(|it| [Settings(SettingsTab::Keys, it % 4), Credits(it)]);
    let others = [
        Run,
        Slots,
        Load(0),
        Levels(0),
        Gunners,
        Scores,
        Ways,
        Credits(0),
        Main,
    ];
    for screen in tabs.chain(questions).chain(sheets).chain(others) {
        reader.app.insert_resource(screen);
        reader.pass(0.02);
    }
}

fn read_the_lessons(reader: &mut PanelReader) {
    reader.command(Command::Resume);
    for step in TutorialStep::ALL {
        reader.app.insert_resource(Tutorial::from(Some(step)));
        assert!(crate::harness::eventually(|| {
            reader.pass(0.1);
            reader.app.world().resource::<Tutorial>().lesson().is_some()
        }));
        for (is_flat, is_bare) in [(true, false), (false, true), (false, false)] {
            reader.app.world_mut().remove_resource::<FlatScreen>();
            is_flat.then(|| reader.app.init_resource::<FlatScreen>());
            reader
                .app
                .insert_resource(BareHands(Sided::from_fn(|_| is_bare)));
            reader.pass(0.02);
        }
    }
}

fn read_the_trials(reader: &mut PanelReader, content: &Content, tag: &str) {
    let own = "title = ''\nseconds = 2\nrest_seconds = 3\noffer_best = true\nconditions = [{ name = 'a', settings.vignette = 1 }, { name = 'b' }]\n\
               ask = { before = [], during = 'queasiness', after_each = ['presence', 'liking'], at_end = [] }";
    let protocols = [
        crate::harness::participant::written(own),
        Protocol::of_the_fitting(content).unwrap(),
    ];
    for (mut protocol, is_fitting) in protocols.into_iter().zip([false, true]) {
        protocol.language = content.languages.all[tag].clone();
        let mut person = Participant::new(protocol.clone(), 1);
        if is_fitting {
            person.trial = Procedure::fitting(protocol);
        }
        while !person.has_left() {
            if reader.app.world().get_resource() != Some(&ActivePrompt(person.trial.prompt())) {
                reader
                    .app
                    .insert_resource(ActivePrompt(person.trial.prompt()));
                reader.pass(0.02);
            }
            // Only a rest has nothing to do but go back or stop.
            match person.trial.replies().first() {
                Some(Reply::Back | Reply::Stop) => person.trial.pass(1.0),
                _ => person.step(1),
            }
            person.take_effects();
        }
    }
    reader.app.world_mut().remove_resource::<ActivePrompt>();
}

/// All but the story's own text, with the least scale at which each piece was set.
fn read_the_interface(content: &Arc<Content>, tag: &str) -> BTreeMap<String, f32> {
    let mut reader = PanelReader::start(
        content,
        &["boathouse", "range", "nightwatch"],
        &[&format!("language={tag}")],
        None,
    );
    for (setting, profile) in [
        "preset=gentle",
        "preset=intense",
        "crouch=button",
        "turn=about_face",
    ]
    .into_iter()
    .zip([1, 4, 5, 6])
    {
        reader
            .app
            .insert_resource(ActiveControllers(Sided::from_fn(|_| Some(profile))));
        reader.command(Command::Set(setting.parse().unwrap()));
        read_the_menus(&mut reader);
    }
    for page in content.wrist_pages.keys() {
        reader.command(Command::Set(format!("wrist_page={page}").parse().unwrap()));
    }
    reader.command(Command::Consent(Consent::Anyone));
    reader.app.init_resource::<FlatScreen>();
    read_the_menus(&mut reader);
    read_the_trials(&mut reader, content, tag);
    read_the_lessons(&mut reader);
    reader.read
}

fn read_the_story(content: &Arc<Content>, tag: &str) -> BTreeMap<String, f32> {
    let chapters = Vec::from_iter(content.tuning.game.chapters());
    let settings = [&*format!("language={tag}"), "captions=on"];
    let mut reader = PanelReader::start(
        content,
        &Vec::from_iter(chapters.iter().map(|it| &**it)),
        &settings,
        Some(Bot::new(BotKind::Win, 0)),
    );
    let phase = |app: &mut App| {
        app.world_mut()
            .query::<&Game>()
            .single(app.world())
            .unwrap()
            .phase
    };
    while !phase(&mut reader.app).is_over() {
        reader.pass(0.19);
    }
    assert_eq!(phase(&mut reader.app), Phase::Win);
    reader.pass(0.1);
    reader.read
}

#[track_caller]
fn assert_set_no_smaller_than(least: f32, read: &BTreeMap<String, f32>) {
    let small = Vec::from_iter(read.iter().filter(|&(_, &scale)| scale < least - 0.001));
    assert!(small.is_empty(), "{small:#?}");
}

#[test]
fn a_made_up_language_that_is_40_percent_longer_shows_no_english_and_spills_over_nothing() {
    let (sandbox, content) = with_the_made_up_language();
    let checked = sandbox.run("check mod");
    assert!(
        !checked.stdout.contains("missing") && checked.status == Some(0),
        "{checked:?}"
    );
    let mut read = read_the_interface(&content, MADE_UP);
    assert!(read.len() > 350, "{}", read.len());
    read.extend(read_the_story(&content, MADE_UP));
    assert!(read.len() > 700, "{}", read.len());
    // What is left is the names of keys and a gamepad's buttons.
    let english = Regex::new("[A-Za-z][a-z]").unwrap();
    assert_eq!(
        Vec::from_iter(read.keys().filter(|it| english.is_match(it))),
        [""; 0]
    );
    assert_set_no_smaller_than(SMALLEST_SCALE, &read);
}

#[test]
fn english_keeps_its_full_size_and_german_nearly() {
    for (tag, least) in [("en", 1.0), ("de", 0.8)] {
        let mut read = read_the_interface(&content(), tag);
        // A sign has no size of its own: it is set as large as its board allows.
        let level = &crate::harness::shipped("boathouse").level;
        for sign in (0..level.signs.len()).filter_map(|it| level.sign_phrase(it)) {
            read.remove(&content().languages.all[tag].say(sign));
        }
        assert_set_no_smaller_than(least, &read);
    }
}

#[test]
fn a_change_of_language_reaches_what_is_already_on_a_sign_and_in_the_menu() {
    let mut reader = PanelReader::start(&content(), &["boathouse"], &["language=en"], None);
    let english = BTreeSet::from_iter(reader.on_show().into_iter().map(|(text, _)| text));
    reader.command(Command::Set("language=de".parse().unwrap()));
    let german = BTreeSet::from_iter(reader.on_show().into_iter().map(|(text, _)| text));
    assert!(english.contains("Settings") && german.contains("Einstellungen"));
    let kept = Vec::from_iter(
        english
            .intersection(&german)
            .filter(|it| it.contains(' ') && it.contains(char::is_alphabetic)),
    );
    assert!(kept.is_empty(), "{kept:?}");
}

#[test]
fn the_games_own_languages_lack_nothing_and_every_id_in_the_source_is_in_english() {
    assert_eq!(Sandbox::new().run("check").stdout, "no problems\n");
    assert_eq!(
        Sandbox::new().run("translate de").stdout
            + &Sandbox::new().run("translate de --content").stdout,
        ""
    );
    let english = std::fs::read_to_string("assets/languages/en.ftl").unwrap();
    let ids = BTreeSet::from_iter(
        english
            .lines()
            .filter_map(|it| Some(it.split_once(" =")?.0)),
    );
    let kinds = BTreeSet::from_iter(ids.iter().filter_map(|it| it.split('-').next()));
    let literal = Regex::new(&format!(
        "\"((?:{})-[a-z-]+)\"",
        Vec::from_iter(kinds).join("|")
    ))
    .unwrap();
    let files = walkdir::WalkDir::new("src")
        .into_iter()
        .filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok());
    let source = String::from_iter(files);
    let used = BTreeSet::from_iter(
        literal
            .captures_iter(&source)
            .map(|it| it.extract::<1>().1[0]),
    );
    // These are the names of objects and prefabs, and the starts of ids.
    let is_message = |id: &&&str| {
        !["lesson-grab", "lesson-pull", "lesson-fire", "lesson-parry"].contains(id)
            && !id.ends_with('-')
    };
    assert_eq!(
        Vec::from_iter(used.difference(&ids).filter(is_message)),
        [&""; 0]
    );
}

#[test]
fn check_lists_what_a_mods_language_lacks_gets_wrong_and_has_no_room_for() {
    let sandbox = Sandbox::new();
    let long = "très ".repeat(30);
    sandbox.write(
        "mod/languages/fr.ftl",
        format!("\u{feff}button-quit = Quitter\r\nbutton-back = {long}\rbutton-more = 更多\r\n"),
    );
    sandbox.write(
        "mod/languages/content/fr.ftl",
        "# The Old Landing\nlevel-landing = Le quai\nlevel-works = L'usine",
    );
    let said = sandbox.run("check mod").stdout;
    let wanted = [
        "`button-begin` is missing",
        "fr.ftl:2:1: warning: `button-back` does not fit",
        "fr.ftl:3:1: warning: no font has `更`",
        "`level-landing` is out of date",
        "`level-wreck` is missing",
        "no problems",
    ];
    assert!(
        wanted.iter().all(|it| said.contains(it))
            && !said.contains("button-quit")
            && !said.contains("level-works"),
        "{said}"
    );

    let content = Content::load(Files::default().with_mod(&sandbox.path("mod")).unwrap()).unwrap();
    let french = &content.languages.all["fr"];
    assert_eq!(
        [french.say("button-quit"), french.say("button-begin")],
        ["Quitter", "Begin"]
    );
    assert_eq!(
        french.say(crate::harness::shipped("landing").level.title_phrase()),
        crate::harness::shipped("landing").level.title
    );

    for (text, place, cause) in [
        ("button-qiut = Quitter".into(), "fr.ftl:1:1", "button-quit"),
        (
            "\ngauge-lives = Vies { $vies }".into(),
            "fr.ftl:2:1",
            "$lives",
        ),
        ("button-quit = { -brand }".into(), "fr.ftl:1:1", "-brand"),
        (
            "button-quit = A\nbutton-quit = B".into(),
            "fr.ftl:2:1",
            "already on line 1",
        ),
        ("button-quit Quitter".into(), "fr.ftl:1:", "not Fluent"),
        (
            format!("button-quit = {}", "{".repeat(5000)),
            "fr.ftl:1:1",
            "brackets",
        ),
    ] {
        sandbox.write("mod/languages/fr.ftl", text);
        let checked = sandbox.run("check mod");
        assert!(
            checked.status == Some(1)
                && checked
                    .stdout
                    .lines()
                    .any(|it| it.contains(place) && it.contains(cause) && !it.contains("warning")),
            "{cause}"
        );
    }
}

#[test]
fn a_mods_font_is_used_for_its_language_and_the_games_own_for_what_it_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/languages/pt-BR.ftl", "button-quit = iiiiiiii");
    sandbox.write("mod/languages/pt-BR.ttf", "not a font");
    sandbox
        .run("simulate --mod mod --seconds 0")
        .assert_failed_saying(&["pt-BR.ttf", "not a TrueType"]);
    let width_px = |font: Option<&[u8]>| {
        match font {
            Some(font) => sandbox.write("mod/languages/pt-BR.ttf", font),
            None => std::fs::remove_file(sandbox.path("mod/languages/pt-BR.ttf")).unwrap(),
        };
        let content =
            Content::load(Files::default().with_mod(&sandbox.path("mod")).unwrap()).unwrap();
        let mut reader = PanelReader::start(&content.into(), &["range"], &["language=pt-br"], None);
        let world = reader.app.world_mut();
        let mut texts = world.query::<(&Text, &bevy::text::TextLayoutInfo)>();
        texts
            .iter(world)
            .find(|(text, _)| text.0 == "iiiiiiii")
            .unwrap()
            .1
            .size
            .x
    };
    assert!(width_px(Some(dejavu::sans_mono::bold())) > 1.5 * width_px(None));
}

#[test]
fn an_unknown_language_is_refused_with_those_that_there_are() {
    Sandbox::new()
        .run("simulate --set language=xx")
        .assert_failed_saying(&["`xx`", "system, de, en"]);
}
