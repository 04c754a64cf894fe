//! A trial's procedure, taken by a made-up participant.

use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::*;
use skerry::content::Source;
use skerry::frame::timings::RatingScale;
use skerry::state::settings::Change;
use skerry::tools::trial::{Handicap, Procedure, Protocol, TrialEffect};

use crate::harness::process::Sandbox;
use crate::harness::{content, seeded};

const STOP: &str = "Stop the trial";

fn shipped(name: &str) -> Protocol {
    Protocol::load(name, &content()).unwrap()
}

fn written(text: &str) -> Protocol {
    Protocol::parse("mine".into(), &Source::new("mine.toml", text.into())).unwrap()
}

/// Someone who gives the first answer to everything, unless they are told otherwise.
struct Participant {
    trial: Procedure,
    effects: Vec<TrialEffect>,
    /// All that they have been shown.
    seen: String,
    played_s: u32,
    rested_s: u32,
}

impl Participant {
    fn new(protocol: Protocol, number: usize) -> Self {
        Self {
            trial: Procedure::new(protocol, number),
            effects: Vec::new(),
            seen: String::new(),
            played_s: 0,
            rested_s: 0,
        }
    }

    fn condition(&self) -> &str {
        let mut begun = self.effects.iter().filter_map(|it| match it {
            TrialEffect::Begin { name, .. } => Some(name.as_str()),
            _ => None,
        });
        begun.next_back().unwrap_or_default()
    }

    /// One answer, or one second.
    fn step(&mut self, sickness: u8) {
        let prompt = self.trial.prompt();
        self.seen += &format!("{prompt:?}").to_lowercase();
        match prompt {
            None => (self.played_s, ()) = (self.played_s + 1, self.trial.pass(1.0, 1.0)),
            Some(it) if it.title == "Rest" => {
                (self.rested_s, ()) = (self.rested_s + 1, self.trial.pass(1.0, 0.0))
            }
            Some(it) if it.dial.is_some() => {
                self.trial.turn_dial(-20);
                self.trial.turn_dial(sickness as i8);
                self.trial.confirm_dial();
            }
            Some(it) => self.trial.answer(it.answers[0]),
        }
        self.effects.extend(self.trial.take_effects());
    }

    fn finish(&mut self, sickness: impl Fn(&str) -> u8) {
        for _ in 0..5000 {
            if self.effects.contains(&TrialEffect::Quit) {
                return;
            }
            self.step(sickness(self.condition()));
        }
        panic!("the trial does not end");
    }

    fn answers(&self, wanted: &str) -> Vec<String> {
        let rows = self.effects.iter().filter_map(|it| match it {
            TrialEffect::Answer {
                part,
                question,
                answer,
            } if question.starts_with(wanted) => Some(format!(
                "{} {answer}",
                part.as_ref().map_or("", |(_, name)| name)
            )),
            _ => None,
        });
        rows.collect()
    }
}

#[test]
fn a_whole_trial_asks_each_minute_rests_between_names_no_condition_and_offers_the_best() {
    let mut person = Participant::new(shipped("locomotion"), 2);
    person.finish(|condition| if condition == "smooth" { 6 } else { 1 });
    assert_eq!(
        person.answers("fms"),
        [["smooth 6"; 4], ["teleport 1"; 4]].concat()
    );
    assert_eq!(
        [
            person.answers("presence").len(),
            person.answers("ssq_before").len(),
            person.answers("ssq_after").len()
        ],
        [2, 16, 16]
    );
    assert_eq!((person.played_s, person.rested_s), (480, 180));
    assert!(!person.seen.contains("teleport") && !person.seen.contains("smooth"));
    let is_teleport = |it: &TrialEffect| matches!(it, TrialEffect::Keep(kept) if kept.contains(&Change::of("locomotion", "teleport")));
    assert!(person.effects.iter().any(is_teleport));
}

#[test]
fn a_rating_past_the_threshold_stops_the_trial_and_one_at_it_does_not() {
    let [at, past] = [10, 11].map(|rating| {
        let mut person = Participant::new(shipped("vignette"), 1);
        person.finish(|_| rating);
        person
    });
    assert_eq!((at.played_s, past.played_s), (540, 60));
    assert_eq!(past.answers("fms"), ["none 11"]);
    assert_eq!(
        past.answers("stopped_by"),
        ["none a rating past the threshold"]
    );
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
    let mut found: Vec<f32> = (1..=21)
        .filter_map(|number| {
            let (mut person, mut rng) = (
                Participant::new(shipped("latency"), number),
                fastrand::Rng::with_seed(number as u64 + 99),
            );
            let mut looks = [Duration::ZERO; 2];
            while !person.effects.contains(&TrialEffect::Quit) {
                match person.trial.prompt() {
                    None => {
                        looks[person.played_s as usize / 6 % 2] = person.trial.handicap().latency
                    }
                    Some(prompt) if prompt.title == "Which?" => {
                        let lagged = looks.iter().position(|&it| it > Duration::from_millis(20));
                        person
                            .trial
                            .answer(prompt.answers[lagged.unwrap_or(rng.usize(..2))]);
                        continue;
                    }
                    Some(_) => {}
                }
                person.step(0);
            }
            person.effects.iter().find_map(|it| match *it {
                TrialEffect::Rated {
                    scale: RatingScale::ThresholdMs,
                    value,
                    ..
                } => Some(value),
                _ => None,
            })
        })
        .collect();
    found.sort_by(f32::total_cmp);
    assert!(
        found.len() > 18 && (14.0..24.0).contains(&found[found.len() / 2]),
        "{found:?}"
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_participant_can_stop_at_any_moment_and_nothing_is_degraded_off_the_course(steps in 1..62usize) {
        let protocol = written(
            "title = ''\nseconds = 4\nrest_seconds = 2\nrating_every_seconds = 2\n\
             conditions = [{ name = 'late', added_latency_ms = 80 }, { name = 'jerky', drop_every = 3 }]",
        );
        let mut person = Participant::new(protocol, 1);
        for _ in 0..steps {
            prop_assert_eq!(person.trial.handicap() != Handicap::default(), person.trial.is_playing());
            person.step(0);
        }
        prop_assume!(!person.effects.contains(&TrialEffect::Quit));
        let can_stop = |trial: &Procedure| trial.prompt().is_some_and(|it| it.answers.contains(&STOP) || it.answers == ["Finish"]);
        if !can_stop(&person.trial) {
            // The menu button.
            match person.trial.is_playing() {
                true => person.trial.halt(false),
                false => person.trial.press_menu(),
            }
        }
        prop_assert!(can_stop(&person.trial));
        let played_s = person.played_s;
        person.trial.answer(STOP);
        person.finish(|_| 0);
        prop_assert_eq!(person.played_s, played_s);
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
    let short = "title = ''\nseconds = 1\nrating_every_seconds = 600\n\
        staircase = { first_ms = 60, least_ms = 2, most_ms = 120, factor = 1.4, reversals = 8, most_pairs = 50 }";
    let thresholds = |guess: &mut dyn FnMut() -> usize| {
        let mut has_one = |&number: &usize| {
            let mut person = Participant::new(written(short), number);
            while !person.effects.contains(&TrialEffect::Quit) {
                match person.trial.prompt().filter(|it| it.title == "Which?") {
                    Some(prompt) => person.trial.answer(prompt.answers[guess()]),
                    None => person.step(0),
                }
            }
            person.answers("threshold_ms") != ["staircase none"]
        };
        (1..=400).filter(&mut has_one).count()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    assert_eq!(thresholds(&mut || 0), 0);
    assert!(thresholds(&mut || rng.usize(..2)) <= 20);
}
