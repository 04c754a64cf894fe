//! The same inputs give the same states on this system and in Monado's root, which is Debian 13.

use std::process::Command;

use crate::harness::process::Sandbox;

#[test]
fn the_whole_story_has_one_hash_on_both_systems_and_each_verifies_the_others_recording() {
    let sandbox = Sandbox::new();
    let in_the_root = |arguments: &str| {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-monado"));
        command
            .current_dir(sandbox.path(""))
            .arg(env!("CARGO_BIN_EXE_skerry"));
        let output = command
            .args(["--data-dir", "data"])
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let story = "simulate --gunner-bot --set preset=intense --record";
    assert_eq!(
        sandbox.run(&format!("{story} here")).stdout,
        in_the_root(&format!("{story} there"))
    );
    let verdict = in_the_root("replay here --verify");
    assert!(verdict.starts_with("verified"), "{verdict}");
    assert_eq!(sandbox.run("replay there --verify").stdout, verdict);
}
