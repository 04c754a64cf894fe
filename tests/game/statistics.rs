//! A study's statistics, against SciPy's and against chance.

use std::collections::HashMap;

use serde::Deserialize;
use skerry::telemetry::report::results::StudyResults;
use skerry::telemetry::study::{Study, run_folders};

use crate::harness::process::Sandbox;

const CONDITIONS: [&str; 3] = ["a", "b", "c"];

/// A line of what `scripts/statistics_reference.py` writes.
#[derive(Deserialize)]
struct Reference {
    values: Vec<[Option<f64>; 3]>,
    contrasts: Vec<HashMap<String, f64>>,
}

/// Each participant has given this rating in each condition, or left it blank.
fn write_study(sandbox: &Sandbox, ratings: &[[Option<f64>; 3]]) {
    for (own, number) in ratings.iter().zip(1..) {
        let mut rows = Vec::from([",,consent,yes", ",,session,1"].map(String::from));
        for ((condition, rating), part) in CONDITIONS.iter().zip(own).zip(1..) {
            let rating = rating.map(|it| it.to_string()).unwrap_or_default();
            rows.push(format!("{part},{condition},fms,{rating}"));
            rows.push(format!("{part},{condition},completed,yes"));
        }
        rows.push(",,finished,yes".into());
        let rows = String::from_iter(rows.iter().map(|it| format!("P{number},made-up,{it}\n")));
        sandbox.write(
            &format!("study/{number:03}/answers.csv"),
            format!("participant,protocol,part,condition,question,answer\n{rows}"),
        );
    }
}

#[test]
fn every_contrast_agrees_with_scipy_with_ties_zeros_and_missing_values() {
    let mut compared = 0;
    for line in include_str!("../data/scipy.jsonl").lines() {
        let (reference, sandbox): (Reference, _) =
            (serde_json::from_str(line).unwrap(), Sandbox::new());
        write_study(&sandbox, &reference.values);
        for (found, wanted) in sandbox.table("contrasts").iter().zip(&reference.contrasts) {
            for (column, wanted) in wanted {
                let gap = (found[column].parse::<f64>().unwrap() - wanted).abs();
                assert!(
                    gap < 1e-6 * wanted.abs().max(0.01),
                    "{column} should be {wanted} in {found:?}"
                );
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 20 * 3 * 8);
}

#[test]
fn about_5_in_100_studies_find_an_effect_where_there_is_none_and_most_find_a_large_one() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(0));
    // Ratings are whole numbers, skewed, and more alike within a participant than between them.
    let mut finds = |effect: f64| {
        let mut participant = || {
            let own = 8.0 * rng.f64() * rng.f64();
            [0.0, 0.0, effect].map(|it| Some((own + it + 8.0 * rng.f64() * rng.f64()).round()))
        };
        write_study(&sandbox, &Vec::from_iter((0..12).map(|_| participant())));
        let folders = run_folders(&sandbox.path("study")).unwrap();
        let results = StudyResults::of(Study::read_all(&folders).unwrap().remove(0), &[]).unwrap();
        results.findings().count() > 0
    };
    let by_chance = (0..1000).filter(|_| finds(0.0)).count();
    let rightly = (0..100).filter(|_| finds(3.0)).count();
    println!("{by_chance} of 1000 by chance, and {rightly} of 100 rightly");
    assert!(
        (30..=65).contains(&by_chance) && rightly > 80,
        "{by_chance} and {rightly}"
    );
}
