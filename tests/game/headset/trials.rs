//! Trials in the headset, by scripted participants.

use std::fs;

use bevy::prelude::*;
use skerry::base::Side::{Left, Right};

use super::{PALM, answer_until, assert_ended_cleanly, pointing_at};
use crate::harness::monado::with_headset;
use crate::harness::tables::cells;

#[test]
fn a_participant_agrees_answers_sees_added_latency_rates_on_the_wrist_and_is_stopped() {
    with_headset(|sandbox, headset| {
        sandbox.write(
            "late.toml",
            "title = 'Late'\nseconds = 600\nrating_every_seconds = 6\nstop_above = 1\npractice_seconds = 0\nstand_seconds = 0\n\
             conditions = [{ name = 'late', added_latency_ms = 500, drop_every = 5, settings = { floor_grid = 'on' } }]",
        );
        let game = sandbox.launch(
            "tune late.toml --no-window --participant =1+1 --study study",
            "study/001",
        );
        game.wait_until("the headset", || game.output().contains("session: FOCUSED"));
        assert_eq!(fs::read_dir(sandbox.path("study")).unwrap().count(), 0);
        answer_until(&game, headset, ("instructed", 1));
        assert!(game.frames().iter().all(|it| it["trial_ms"] == 0.0));
        answer_until(&game, headset, ("began", 1));
        game.wait_for_frame("a dropped frame", |it| it["trial_ms"] > 0.0);
        headset.act(|rig| (rig.head.position.x, rig.hands[Right].squeeze) = (0.3, 1.0));
        // A jump between a frame's two samplings of the head shows on that one frame, so this waits for it to last.
        for _ in 0..2 {
            game.wait_for_frame("the lean", |it| it["head_x"] > 0.29);
        }
        let frames = game.frames();
        let leant = &frames[frames.iter().rposition(|it| it["head_x"] <= 0.29).unwrap() + 1];
        // A change of the controls is on the frame that first saw it, which the head went with.
        let seen = game
            .frames()
            .into_iter()
            .rfind(|it| it.contains_key("input_to_display_ms"))
            .unwrap();
        assert!(leant["tick"] - seen["tick"] >= 30.0, "{seen:?} {leant:?}");

        game.wait_for_frame("the question", |it| it["paused"] == 1.0);
        for x in [1.0, 0.0, 1.0, 0.0] {
            headset.act(|rig| rig.hands[Left].stick.x = x);
            game.settle();
        }
        answer_until(&game, headset, ("stopped_by", 1));
        assert!(game.frames().iter().all(|it| it["quality"] == 0.0));
        assert_eq!(game.notes("rating")[0]["value"], 2.0);
        let rating = game
            .file("answers.csv")
            .lines()
            .find(|it| it.contains(",late,fms,"))
            .unwrap()
            .to_owned();
        let (utc, rest) = rating.split_once(',').unwrap();
        assert!(
            utc.parse::<jiff::Timestamp>().is_ok() && rest == "'=1+1,late,1,late,fms,2",
            "{rating}"
        );
        game.interrupt();
        assert_ended_cleanly(&game.finish());
        assert!(
            sandbox
                .run("score study/001/ssq.csv")
                .stdout
                .contains("'=1+1 (before),0.00")
        );
        assert!(!sandbox.path("data/settings.toml").exists());
    });
}

#[test]
fn four_participants_of_whom_one_stops_and_one_is_cut_off_and_resumes_reach_a_results_table() {
    with_headset(|sandbox, headset| {
        sandbox.write(
            "pace.toml",
            "title = 'Pace'\nseconds = 2\npractice_seconds = 1\nstand_seconds = 1\nrest_seconds = 0\n\
             ask = { before = [], after_each = ['liking'], at_end = [] }\nsettings.locomotion = 'smooth'\n\
             conditions = [{ name = 'slow', settings.walk_speed = 1 }, { name = 'fast', settings.walk_speed = 2 }]",
        );
        headset.act(|rig| rig.hands[Left].stick.y = 1.0);
        let sittings = [
            "--participant A",
            "--participant B",
            "--participant C",
            "--participant D",
            "--resume",
        ];
        for (who, number) in sittings.into_iter().zip(1..) {
            let game = sandbox.launch(
                &format!("tune pace.toml --no-window --study study {who}"),
                &format!("study/{number:03}"),
            );
            answer_until(&game, headset, ("liking", 1));
            match number {
                // On the next page, Begin and Go back come before Stop.
                2 => {
                    headset.act(|rig| rig.hands[Right].pose = pointing_at(2.0, PALM));
                    game.settle();
                    for trigger in [1.0, 0.0] {
                        headset.act(|rig| rig.hands[Right].trigger = trigger);
                        game.settle();
                    }
                    answer_until(&game, headset, ("stopped_by", 1));
                }
                // The game is killed.
                3 => {
                    answer_until(&game, headset, ("began", 2));
                    continue;
                }
                _ => answer_until(&game, headset, ("closed", 1)),
            }
            headset.act(|rig| rig.hands[Right].trigger = 1.0);
            assert_ended_cleanly(&game.finish());
            headset.act(|rig| rig.hands[Right].trigger = 0.0);
        }

        let rows = sandbox.table("results");
        assert_eq!(
            cells(&rows, "participant condition status liking played_s"),
            [
                "A slow complete 1 2",
                "A fast complete 1 2",
                "B fast stopped 1 2",
                "C slow complete 1 2",
                "C fast complete 1 2",
                "D fast complete 1 2",
                "D slow complete 1 2"
            ]
        );
        for row in &rows {
            let number = |column: &str| row[column].parse::<f32>().unwrap();
            let full_m = if row["condition"] == "fast" { 4.0 } else { 2.0 };
            assert!(
                (0.8..1.01).contains(&(number("metres") / full_m)),
                "{row:?}"
            );
            assert!(
                number("optic_flow_deg_s") > 1.0 && number("sway_rms_mm_after") == 0.0,
                "{row:?}"
            );
            assert!((5.0..=32.0).contains(&number("frames")), "{row:?}");
        }
        let people = sandbox.table("participants");
        assert_eq!(
            cells(&people, "sittings"),
            ["001", "002", "003 + 005", "004"]
        );
        assert!(people[0]["runtime"].contains("Monado") && !people[0]["gpu"].is_empty());
        assert_eq!(
            sandbox
                .run("replay study/005/recording.skerry --verify")
                .status,
            Some(0)
        );
        let kept = |name| fs::read_to_string(sandbox.path(name)).unwrap();
        assert_eq!(kept("study/001/protocol/pace.toml"), kept("pace.toml"));
    });
}
