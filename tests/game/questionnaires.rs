//! Questionnaires as files, and their scores.

use proptest::prelude::*;
use skerry::content::Source;
use skerry::content::questionnaire::Questionnaire;

use crate::harness::process::Sandbox;
use crate::harness::seeded;

const MINE: &str = "title = 'Mine'
scale = { least = 1, answers = ['No', 'Perhaps', 'Yes'] }
items = [
  'It was real',
  { text = 'It was a picture', reversed = true },
  { text = 'How warm was it?', scale = { most = 10, ends = ['cold', 'hot'] } },
]
[[scores]]
name = 'realism'
items = [1, 2]
over = 2
[[scores]]
name = 'all'
items = [3]
scores = ['realism']
weights = [0.5, 10]
";

#[test]
fn scores_follow_reversed_items_weights_and_earlier_scores_and_a_blank_leaves_its_own_empty() {
    let mine = Questionnaire::parse("mine", &Source::new("mine.toml", MINE.into())).unwrap();
    assert_eq!(
        mine.score(&[Some(2.0), Some(1.0), Some(8.0)]),
        [Some(2.5), Some(29.0)]
    );
    assert_eq!(mine.score(&[Some(2.0), Some(1.0), None]), [Some(2.5), None]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_ssqs_total_is_its_three_unweighted_sums_times_3_74(answers in prop::array::uniform16(0..=3u8)) {
        let scores = Questionnaire::built_in("ssq").unwrap().score(&answers.map(|it| Some(it.into())));
        let sums = scores.iter().zip([9.54, 7.58, 13.92]).map(|(score, weight)| score.unwrap() / weight);
        prop_assert!((sums.sum::<f64>() * 3.74 - scores[3].unwrap()).abs() < 1e-9);
    }
}

#[test]
fn a_fault_in_a_questionnaire_is_named_by_its_own_file_and_line() {
    let long = "A word. ".repeat(60);
    for (from, to, place, cause) in [
        ("[1, 2]", "[1, 4]", 10, "numbered 1 to 3"),
        ("['realism']", "['real']", 15, "realism"),
        ("[0.5, 10]", "[0.5]", 13, "give 2 `weights`"),
        ("reversed", "revresed", 5, "unknown field"),
        ("most = 10", "most = 0", 6, "over `least`"),
        ("It was real", &long, 4, "shorten it"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("lab/mine.toml", MINE.replace(from, to));
        sandbox.write(
            "lab/study.toml",
            "title = ''\nseconds = 1\nask.at_end = ['mine.toml']\nconditions = [{ name = 'a' }]",
        );
        let phrases = [&*format!("mine.toml:{place}:"), cause];
        sandbox
            .run("tune lab/study.toml --dry-run 1")
            .assert_failed_saying(&phrases);
        let checked = sandbox.run("check lab/study.toml");
        assert!(
            checked.status == Some(1) && checked.stdout.contains(phrases[0]),
            "{checked:?}"
        );
    }
}
