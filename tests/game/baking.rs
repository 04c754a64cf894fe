//! `skerry bake`, and how a stale bake is found. The light itself is tested in `src/content/bake`.

use std::fs;

use crate::harness::process::Sandbox;

const PIER: &str = "title = 'Pier'\nstart = { at = [0, 1, 0] }\n\
    shapes = [{ box = [4, 1, 4], paint = 'flags' }, { prefab = 'lamp-post', at = [1, 1, 1] }]\n";

#[test]
fn a_bake_goes_stale_when_the_light_would_change_and_only_then() {
    let sandbox = Sandbox::new();
    let check = || sandbox.run("bake pier.toml --check --assets mod");
    sandbox.write("pier.toml", PIER);
    sandbox.write("mod/readme", "");
    check().assert_failed_saying(&["pier.toml", "not been baked"]);
    assert_eq!(sandbox.run("bake pier.toml").stdout.trim(), "pier.light");
    let first = fs::read(sandbox.path("pier.light")).unwrap();
    sandbox.run("bake pier.toml");
    assert!(first == fs::read(sandbox.path("pier.light")).unwrap());

    let harmless =
        format!("\u{feff}# Notes\n{PIER}things = [{{ name = 'a', kind = 'oar', at = [0, 1, 1] }}]");
    sandbox.write("pier.toml", harmless.replace('\n', "\r\n"));
    assert_eq!(check().stdout, "fresh (Full)\n");
    for changed in [
        PIER.replace("[1, 1, 1]", "[1, 1, 1.01]"),
        PIER.replace("flags", "turf"),
        format!("{PIER}sea_m = -1"),
        format!("{PIER}fixtures = [{{ name = 'a', kind = 'lever', at = [-1, 1, 1] }}]"),
    ] {
        sandbox.write("pier.toml", changed);
        check().assert_failed_saying(&["pier.light", "stale"]);
    }
    sandbox.write("pier.toml", PIER);
    sandbox.edit("prefabs/lantern.toml", "power = 5.5", "power = 5");
    check().assert_failed_saying(&["pier.light", "stale"]);
}

#[test]
fn a_bake_that_is_cut_short_or_has_a_bit_flipped_is_called_damaged() {
    let sandbox = Sandbox::new();
    sandbox.write("pier.toml", PIER);
    sandbox.run("bake pier.toml --draft");
    let whole = fs::read(sandbox.path("pier.light")).unwrap();
    for at in [30, whole.len() / 4, whole.len() / 2, whole.len() - 30] {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        for damaged in [&whole[..at], &flipped] {
            sandbox.write("pier.light", damaged);
            (sandbox.run("bake pier.toml --check"))
                .assert_failed_saying(&["pier.light", "damaged"]);
        }
    }
}

#[test]
fn a_named_level_is_baked_into_the_folder_that_is_laid_over_and_a_stale_one_there_hides_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/levels/range.toml", PIER);
    (sandbox.run("bake range --check --assets mod")).assert_failed_saying(&["stale"]);
    sandbox.run("bake range --draft --assets mod");
    assert_eq!(
        sandbox.run("bake range --check --assets mod").stdout,
        "fresh (Draft)\n"
    );
    fs::remove_file(sandbox.path("mod/levels/range.toml")).unwrap();
    assert_eq!(
        sandbox.run("bake range --check --assets mod").stdout,
        "fresh (Full)\n"
    );
}
