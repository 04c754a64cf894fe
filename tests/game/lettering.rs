//! Every panel as it is laid out, in English, in German and in a longer, made-up language.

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
