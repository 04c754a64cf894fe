//! The controllers' binding files, against the Khronos registry and against what the game needs.

use std::path::Path;
use std::process::Command;

use bevy::prelude::*;
use skerry::base::Side;
use skerry::content::bindings::{Action, Profile};
use skerry::session::bot::{Bot, BotKind, Manner};
use skerry::state::parts::Phase;

use crate::harness::process::Sandbox;
use crate::harness::{Scene, content, shipped};

/// `xr.xml`, which the `openxr-sys` crate ships.
fn registry() -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "metadata",
        "--format-version=1",
        "--offline",
        "--filter-platform=host-tuple",
    ]);
    let output = cargo
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|p| p["name"] == "openxr-sys")
        .unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());
    std::fs::read_to_string(manifest.with_file_name("OpenXR-SDK/specification/registry/xr.xml"))
        .unwrap()
}

#[test]
fn every_path_is_in_the_registry_with_a_type_that_suits_its_action() {
    let registry = registry();
    let registry = roxmltree::Document::parse_with_options(
        &registry,
        roxmltree::ParsingOptions {
            allow_dtd: true,
            ..default()
        },
    )
    .unwrap();
    assert_eq!(content().profiles.len(), 8);
    for profile in &content().profiles {
        let mentions = || {
            registry
                .descendants()
                .filter(|node| node.attribute("name") == Some(&profile.path))
        };
        let defined = mentions()
            .find(|node| node.has_children())
            .expect(&profile.path);
        let is_core = mentions().any(|node| {
            node.ancestors()
                .any(|a| a.attribute("name") == Some("XR_VERSION_1_0"))
        });
        assert_eq!(profile.extension.is_none(), is_core, "{}", profile.path);
        for binding in &profile.bindings {
            let component = defined.children().find(|component| {
                Side::BOTH.map(Side::user_path).iter().any(|&hand| {
                    component
                        .attribute("user_path")
                        .is_none_or(|only| only == hand)
                        && component.attribute("system").is_none()
                        && component
                            .attribute("subpath")
                            .is_some_and(|path| binding.path == format!("{hand}{path}"))
                })
            });
            let kind = component
                .and_then(|component| component.attribute("type"))
                .expect(&binding.path);
            let suitable: &[&str] = match binding.action {
                Action::Grip | Action::Aim => &["POSE"],
                Action::Stick => &["VECTOR2F"],
                Action::Haptic => &["VIBRATION"],
                _ => &["BOOLEAN", "FLOAT"],
            };
            assert!(
                suitable.iter().any(|name| kind.contains(name)),
                "{}: {kind}",
                binding.origin
            );
        }
    }
}

fn has(profile: &Profile, side: Side, action: Action) -> bool {
    profile
        .bindings
        .iter()
        .any(|binding| binding.action == action && binding.path.starts_with(side.user_path()))
}

#[test]
fn a_touch_controllers_own_menu_button_opens_the_menu_as_y_does() {
    let content = content();
    let touch = content
        .profiles
        .iter()
        .find(|profile| profile.path.ends_with("oculus/touch_controller"));
    let menus = touch
        .unwrap()
        .bindings
        .iter()
        .filter(|binding| binding.action == Action::Menu);
    let inputs = Vec::from_iter(
        menus.filter_map(|binding| binding.path.strip_prefix("/user/hand/left/input/")),
    );
    assert_eq!(inputs, ["y/click", "menu/click"]);
}

#[test]
fn every_profile_can_win_the_game_with_either_hand_alone() {
    let (stage, mut tried) = (shipped("landing"), Vec::new());
    for profile in &content().profiles {
        for side in Side::BOTH {
            assert!(has(profile, side, Action::Haptic), "{}", profile.name);
            let abilities =
                [Action::Trigger, Action::Teleport, Action::Stick].map(|it| has(profile, side, it));
            if tried.contains(&(side, abilities)) {
                continue;
            }
            tried.push((side, abilities));
            let mut scene = Scene::on(stage.clone(), 0)
                .with("controllers=one")
                .with(&format!("handedness={side:?}"));
            let mut bot = Bot::new(BotKind::Win, 0).in_manner(Manner::WalksOn);
            while scene.phase() != Phase::Win {
                scene.input = bot.input(&scene.session);
                // Whatever this controller cannot do is taken out of the bot's input.
                let (wanted, controls) = (scene.input.controls, &mut scene.input.controls);
                *controls = default();
                controls.triggers[side] =
                    wanted.triggers[side] * f32::from(has(profile, side, Action::Trigger));
                let is_teleport =
                    wanted.sticks[side] == Vec2::Y && has(profile, side, Action::Teleport);
                controls.sticks[side] = wanted.sticks[side]
                    * f32::from(has(profile, side, Action::Stick) || is_teleport);
                scene.tick();
                assert!(
                    scene.session.history().tick().seconds() < 900.0,
                    "{}, {side:?}",
                    profile.name
                );
            }
        }
    }
}

#[test]
fn a_players_own_overrides_are_read_and_must_leave_the_game_playable() {
    let sandbox = Sandbox::new();
    let simple = content()
        .files
        .read("xr-config/bindings/simple.toml")
        .unwrap();
    sandbox.write(
        "data/overrides/xr-config/bindings/simple.toml",
        simple.text().replacen("teleport =", "menu =", 1),
    );
    sandbox.run("simulate").assert_failed_saying(&[
        "overrides",
        "simple.toml:5:",
        "no `stick` or `teleport`",
    ]);
}
