//! Follows `docs/first-level.md`, step by step.

use std::fs;

use crate::harness::process::Sandbox;

#[test]
fn the_level_that_the_tutorial_builds_is_sound_at_every_step_and_the_bot_wins_it() {
    let (sandbox, page) = (
        Sandbox::new(),
        include_str!("../../docs/first-level.md").replace('\r', ""),
    );
    let parts: Vec<&str> = page.split("```").collect();
    let mut outputs = Vec::new();
    for [prose, block] in parts.as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        let path_after = |words: &str| {
            prose
                .split_once(words)
                .and_then(|(_, after)| after.split('`').nth(1))
        };
        if let Some(path) = path_after("Save this as") {
            sandbox.write(path, text);
        } else if let Some(path) = path_after("Add this to") {
            sandbox.write(path, fs::read_to_string(sandbox.path(path)).unwrap() + text);
        } else {
            assert_eq!(language, "sh");
            for command in text.lines().map(|it| it.strip_prefix("skerry ").unwrap()) {
                let ran = sandbox.run(&command.replace("play", "simulate --seconds 1"));
                assert_eq!(ran.status, Some(0), "{command}: {ran:?}");
                outputs.push(ran.stdout);
            }
        }
        let ran = sandbox.run("simulate --assets mine --level pier --seconds 1");
        assert_eq!(ran.status, Some(0), "{block}{ran:?}");
    }
    assert!(
        outputs[2] == "no problems\n" && outputs[3].contains("\"win\""),
        "{outputs:?}"
    );

    sandbox.run("simulate --assets mine --level pier --record run");
    let events = sandbox.history("run");
    assert!(
        events
            .iter()
            .any(|it| it["kind"] == "timeline_end" && it["was_skipped"] == false)
    );
    assert!(
        events
            .iter()
            .any(|it| it["kind"] == "death" && it["target"] == "old-tom")
    );
}
