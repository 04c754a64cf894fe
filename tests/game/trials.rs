//! A trial's procedure and the fitting's, taken by a made-up participant.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use proptest::prelude::*;
use skerry::state::settings::Change;
use skerry::tools::trial::motion::MotionStep;
use skerry::tools::trial::{Enrolment, Handicap, Procedure, Protocol, Reply, TrialEffect};

use crate::harness::participant::{Participant, shipped, written};
use crate::harness::process::Sandbox;
use crate::harness::{content, seeded};

/// With every kind of step in it.
const SHORT: &str = "title = ''\nseconds = 4\nrest_seconds = 2\nrating_every_seconds = 2\n\
    practice_seconds = 1\nstand_seconds = 1\n\
    ask = { before = [], before_each = ['liking'], after_each = ['presence'], at_end = ['liking'] }\n\
    conditions = [{ name = 'late', added_latency_ms = 80 }, { name = 'jerky', drop_every = 3 }]";

fn keeps(person: &Participant, key: &str, value: &str) -> bool {
    let change = Change::of(key, value);
    (person.effects.iter())
        .any(|it| matches!(it, TrialEffect::Keep(kept) if kept.contains(&change)))
}

#[test]
fn a_whole_trial_practises_asks_round_each_condition_names_none_and_offers_the_best() {
    let mut person = Participant::new(shipped("locomotion"), 2);
    person.finish(|condition| if condition == "smooth" { 6 } else { 1 });
    assert_eq!(
        person.said("fms"),
        [["smooth 6"; 4], ["teleport 1"; 4]].concat()
    );
    let questions = [
        "practised",
        "presence",
        "ssq_before",
        "ssq_after",
        "sway_rms",
    ];
    assert_eq!(questions.map(|it| person.said(it).len()), [2, 2, 32, 32, 4]);
    assert_eq!((person.played_s, person.rested_s), (480, 180));
    assert!(!person.seen.contains("teleport") && !person.seen.contains("smooth"));
    assert!(keeps(&person, "locomotion", "teleport"));
}

#[test]
fn nothing_is_written_before_consent_or_of_someone_who_declines() {
    let mut person = Participant::new(shipped("locomotion"), 1);
    person.trial.note("They look keen");
    person.trial.hold(true);
    person.trial.enter_spoken(3);
    person.press(Reply::Leave);
    assert_eq!(person.effects, [TrialEffect::Leave]);
}

#[test]
fn a_rating_past_the_threshold_stops_the_trial_and_one_at_it_does_not() {
    let [at, past] = [10, 11].map(|rating| {
        let mut person = Participant::new(shipped("vignette"), 1);
        person.finish(|_| rating);
        person
    });
    assert_eq!((at.played_s, past.played_s), (540, 60));
    assert_eq!(past.said("fms"), ["none 11"]);
    assert_eq!(
        past.said("stopped_by"),
        ["none a rating past the threshold"]
    );
}

#[test]
fn an_answer_can_be_taken_back_even_one_that_stopped_the_trial() {
    let mut person = Participant::new(written(SHORT), 1);
    person.go_until(|it| it.trial.question().is_some());
    person.press(Reply::Value(4));
    person.press(Reply::Back);
    person.press(Reply::Value(2));
    person.go_until(|it| it.trial.question().is_some());
    person.step(18);
    assert_eq!(person.title(), "Stopped");
    person.press(Reply::Back);
    person.step(8);
    person.finish(|_| 0);
    assert_eq!(person.said("liking_before"), ["late 2", "jerky 1"]);
    assert_eq!(
        person.said("fms"),
        ["late 8", "late 0", "jerky 0", "jerky 0"]
    );
    assert!(person.said("stopped_by").is_empty());
}

#[test]
fn someone_who_stands_still_is_off_pace_once_the_guide_is_5_m_away() {
    let mut person = Participant::new(
        written("title = ''\nseconds = 10\nconditions = [{ name = 'a' }]"),
        1,
    );
    person.finish(|_| 0);
    assert_eq!(person.said("off_pace_s"), ["a 7.49"]);
    assert_eq!(person.said("metres"), ["a 0"]);
}

#[test]
fn a_quiet_stand_that_is_paused_begins_again() {
    let mut person = Participant::new(written(SHORT), 1);
    person.go_until(|it| it.title() == "Keep still");
    person.press(Reply::Begin);
    let stand = |person: &mut Participant, ticks, x| {
        let step = MotionStep {
            head: Some(Vec3::X * x),
            ..default()
        };
        (0..ticks).for_each(|_| person.trial.play(&step));
        person.take_effects();
    };
    stand(&mut person, 60, 0.0);
    person.trial.pause();
    person.press(Reply::CarryOn);
    stand(&mut person, 90, 0.5);
    assert_eq!(person.said("sway_rms_mm_before"), ["late 0.00"]);
}

#[test]
fn an_operator_pauses_enters_spoken_ratings_is_warned_and_has_a_part_redone() {
    let mut person = Participant::new(written(&format!("spoken_ratings = true\n{SHORT}")), 1);
    person.go_until(|it| it.trial.status().is_rating_wanted);
    assert!(person.trial.is_playing());
    person.trial.enter_spoken(21);
    assert_eq!(person.trial.status().rating, None);
    for (rating, is_near) in [(6, false), (7, true)] {
        person.trial.enter_spoken(rating);
        assert_eq!(person.trial.status().is_near_the_limit, is_near);
    }
    person.trial.hold(true);
    assert_eq!(person.trial.replies(), [Reply::Stop]);
    person.trial.note("The cable caught");
    person.trial.redo();
    person.trial.hold(false);
    person.finish(|_| 1);
    assert_eq!(person.said("fms"), ["late 1", "jerky 1"]);
    assert_eq!(person.said("played_s"), ["late 4", "jerky 4"]);
    assert_eq!(person.said("note"), ["late The cable caught"]);
    assert_eq!(person.rested_s, 4);
}

#[test]
fn a_fitting_goes_gentlest_first_ends_at_the_first_sickness_and_offers_only_what_was_borne() {
    let protocol = Protocol::of_the_fitting(&content()).unwrap();
    let mut person = Participant::new(protocol.clone(), 1);
    person.trial = Procedure::fitting(protocol);
    assert!(person.trial.prompt().unwrap().line.contains("about 5 min"));
    for liking in [2, 4] {
        person.go_until(|it| it.trial.replies().contains(&Reply::Value(liking)));
        person.press(Reply::Value(liking));
    }
    person.go_until(|it| it.trial.question().is_some());
    person.step(5);
    let offered = person.trial.prompt().unwrap().answers;
    assert_eq!(offered[..3], ["Dash", "Teleport", "Leave mine as they are"]);
    person.finish(|_| 0);
    assert!(keeps(&person, "locomotion", "dash"));
}

#[test]
fn over_a_round_of_participants_each_condition_has_each_place_and_follows_each_other_equally() {
    for count in 2..=7usize {
        let conditions: String = (0..count)
            .map(|it| format!("[[conditions]]\nname = '{it}'\n"))
            .collect();
        let protocol = written(&format!("title = ''\nseconds = 1\n{conditions}"));
        let (round, mut places, mut pairs) =
            (count * (1 + count % 2), BTreeMap::new(), BTreeMap::new());
        for order in (1..=round).map(|number| protocol.order(number)) {
            order
                .iter()
                .enumerate()
                .for_each(|(place, &it)| *places.entry((place, it)).or_insert(0) += 1);
            order
                .windows(2)
                .for_each(|it| *pairs.entry(it.to_vec()).or_insert(0) += 1);
        }
        assert_eq!(
            (places.len(), pairs.len()),
            (count * count, count * (count - 1))
        );
        assert!(
            places
                .values()
                .chain(pairs.values())
                .all(|&times| times == round / count)
        );
    }
}

#[test]
fn the_staircase_finds_the_latency_that_a_made_up_observer_notices() {
    let protocol = shipped("latency");
    let threshold_ms = |number: usize| {
        let mut person = Participant::new(protocol.clone(), number);
        let (mut rng, mut looks) = (
            fastrand::Rng::with_seed(number as u64 + 99),
            [Duration::ZERO; 2],
        );
        while !person.has_left() {
            if person.trial.is_playing() {
                looks[person.played_s as usize / 6 % 2] = person.trial.handicap().latency
            }
            let lagged = looks.iter().position(|&it| it > Duration::from_millis(20));
            match person.title() == "Which?" {
                true => person.press(Reply::Look(lagged.unwrap_or(rng.usize(..2)))),
                false => person.step(0),
            }
        }
        person.said("threshold_ms")[0]
            .split(' ')
            .nth(1)?
            .parse::<f32>()
            .ok()
    };
    let mut found = Vec::from_iter((1..=21).filter_map(threshold_ms));
    found.sort_by(f32::total_cmp);
    assert!(
        found.len() > 18 && (14.0..24.0).contains(&found[found.len() / 2]),
        "{found:?}"
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_participant_can_stop_at_any_moment_and_nothing_is_degraded_off_the_course(steps in 1..36usize) {
        let mut person = Participant::new(written(SHORT), 1);
        for _ in 0..steps {
            let is_on_course = person.trial.is_playing() && person.trial.condition_in_play().is_some();
            prop_assert_eq!(person.trial.handicap() != Handicap::default(), is_on_course);
            person.step(0);
        }
        prop_assume!(!person.has_left() && person.title() != "Thank you");
        // The menu button.
        match person.trial.is_playing() {
            true => person.trial.pause(),
            false => person.trial.press_menu(),
        }
        person.press(Reply::Stop);
        prop_assert!(person.said("stopped_by").is_empty(), "it asks once more");
        person.press(Reply::ReallyStop);
        let played_s = person.played_s;
        person.finish(|_| 0);
        prop_assert_eq!((person.played_s, person.said("stopped_by").len()), (played_s, 1));
    }

    #[test]
    fn a_sitting_that_is_cut_off_anywhere_and_resumed_has_each_answer_once(steps in 1..34usize) {
        let [mut whole, mut cut] = [(); 2].map(|()| Participant::new(written(SHORT), 2));
        whole.finish(|_| 1);
        (0..steps).for_each(|_| cut.step(1));
        let again = Enrolment { answers: cut.answers, resumes: Some("001".into()), ..Enrolment::first("Ada", 2) };
        let mut resumed = Participant::enrolled(written(SHORT), again);
        resumed.finish(|_| 1);
        for question in ["practised", "liking", "began", "fms", "played_s", "sway", "presence", "closed"] {
            prop_assert_eq!(resumed.said(question), whole.said(question), "{}", question);
        }
    }
}

#[test]
fn a_fault_in_a_protocol_is_named_by_its_line_before_anyone_is_asked_anything() {
    for (from, to, cause) in [
        (
            "locomotion = \"smooth\"",
            "locomotion = \"fly\"",
            "choose from teleport",
        ),
        ("seconds = 240", "seconds = 0", "from 1 to 3600"),
        (
            "name = \"smooth\"",
            "name = \"Teleport\"",
            "a name of its own",
        ),
        ("offer_best", "offer_bets", "unknown field"),
        (
            "offer_best = true",
            "level = 'boathouse'",
            "has no `course`",
        ),
        ("\"presence\"", "\"presents\"", "choose from fms"),
        (
            "offer_best = true",
            "consent = 'ours.txt'",
            "there is no file",
        ),
        ("at_end = []", "during = 'ssq'", "has one item"),
    ] {
        let sandbox = Sandbox::new();
        let line = sandbox.edit("protocols/locomotion.toml", from, to);
        let ran = sandbox.run("tune mod/protocols/locomotion.toml");
        ran.assert_failed_saying(&[&format!("locomotion.toml:{line}:"), cause]);
        assert!(!sandbox.path("data/trials").exists());
    }
    Sandbox::new()
        .run("tune nothing")
        .assert_failed_saying(&["choose from latency, locomotion, vignette"]);
}

#[test]
fn at_most_one_guesser_in_twenty_gets_a_threshold_and_one_who_always_says_the_first_never_does() {
    let short = written(
        "title = ''\nseconds = 1\nrating_every_seconds = 600\n\
        staircase = { first_ms = 60, least_ms = 2, most_ms = 120, factor = 1.4, reversals = 8, most_pairs = 50 }",
    );
    let thresholds = |guess: &mut dyn FnMut() -> usize| {
        let mut has_one = |&number: &usize| {
            let mut person = Participant::new(short.clone(), number);
            while !person.has_left() {
                match person.title() == "Which?" {
                    true => person.press(Reply::Look(guess())),
                    false => person.step(0),
                }
            }
            person.said("threshold_ms") != ["staircase none"]
        };
        (1..=400).filter(&mut has_one).count()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    assert_eq!(thresholds(&mut || 0), 0);
    assert!(thresholds(&mut || rng.usize(..2)) <= 20);
}
