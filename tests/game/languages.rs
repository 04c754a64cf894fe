//! The files of a language: the game's own, and those that mods bring.

use std::collections::BTreeSet;

use bevy::prelude::*;
use regex::Regex;
use skerry::content::{Content, Files};

use crate::harness::process::Sandbox;
use crate::harness::reader::PanelReader;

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
