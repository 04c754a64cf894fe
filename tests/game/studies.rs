//! A study's folder: who may sit next, exclusions, and its tables.

use std::fs;

use skerry::tools::trial::{Admission, Enrolment, Protocol, Reply, Sitting, TrialEffect, run_info};

use crate::harness::content;
use crate::harness::participant::{Participant, written};
use crate::harness::process::Sandbox;
use crate::harness::tables::cells;

const TWO: &str =
    "title = 'Two'\nseconds = 2\nrest_seconds = 0\nconditions = [{ name = 'a' }, { name = 'b' }]";

#[derive(Clone, Copy)]
enum Ending {
    Finishes,
    Stops,
    /// On the course of the second part.
    IsCutOff,
}

fn admission(sandbox: &Sandbox, participant: &str) -> Admission {
    Admission {
        study: sandbox.path("study"),
        participant: Some(participant.into()).filter(|it: &String| !it.is_empty()),
        ..Default::default()
    }
}

/// Keeps a sitting as the game does. In each condition, the participant gives the rating with its index.
fn sit(protocol: &Protocol, admission: Admission, ratings: [i16; 2], ending: Ending) -> Enrolment {
    let enrolment = admission.enrol(protocol).unwrap();
    let mut person = Participant::enrolled(protocol.clone(), enrolment.clone());
    let rating = |condition: &str| ratings[usize::from(condition == "b")];
    while !matches!(ending, Ending::Finishes) && person.said("began").len() < 2 {
        person.step(rating(person.trial.condition_in_play().unwrap_or_default()));
    }
    if let Ending::Stops = ending {
        person.trial.pause();
        person.press(Reply::Stop);
        person.press(Reply::ReallyStop);
    }
    if !matches!(ending, Ending::IsCutOff) {
        person.finish(rating);
    }
    let mut sitting = Sitting::claim(&admission.study, protocol).unwrap();
    let own = content().settings_after(&[], &[]).unwrap();
    let about = run_info(protocol, &enrolment, own, &content()).unwrap();
    about.write(&sitting.folder).unwrap();
    let rows = person.effects.into_iter().filter_map(|it| match it {
        TrialEffect::Answer(row) => Some((skerry::telemetry::utc_now(), row)),
        _ => None,
    });
    sitting.append(rows).unwrap();
    enrolment
}

/// A study of one finished sitting, and its `answers.csv`.
fn one_sitting() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sit(
        &written(TWO),
        admission(&sandbox, "Ada"),
        [1, 2],
        Ending::Finishes,
    );
    let answers = fs::read_to_string(sandbox.path("study/001/answers.csv")).unwrap();
    (sandbox, answers)
}

#[track_caller]
fn assert_refused(protocol: &Protocol, admission: Admission, cause: &str) {
    let said = format!("{:#}", admission.enrol(protocol).err().unwrap());
    assert!(said.contains(cause), "{said}");
}

#[test]
fn one_who_is_cut_off_resumes_in_their_own_order_and_a_replacement_takes_a_dropouts() {
    let (sandbox, protocol) = (Sandbox::new(), written(TWO));
    let of = |name| admission(&sandbox, name);
    sit(&protocol, of("Ada"), [1, 2], Ending::IsCutOff);
    sit(&protocol, of(""), [3, 4], Ending::Stops);
    let resumed = sit(
        &protocol,
        Admission {
            must_resume: true,
            ..of("")
        },
        [5, 6],
        Ending::Finishes,
    );
    assert_eq!((&*resumed.participant, resumed.order), ("Ada", 1));
    let replacing = |name, whom: &str| Admission {
        replaces: Some(whom.into()),
        ..of(name)
    };
    sit(&protocol, replacing("Cy", "p1"), [7, 8], Ending::Finishes);

    assert_refused(&protocol, of("ADA "), "add `--session 2`");
    assert_refused(
        &protocol,
        Admission {
            must_resume: true,
            ..of("")
        },
        "waiting to be resumed",
    );
    assert_refused(&protocol, replacing("Di", "P1"), "`Cy` has replaced");
    assert_refused(&protocol, replacing("Di", "Ada"), "finished, and counts");
    assert_refused(
        &written(&TWO.replace("= 2", "= 3")),
        of("Ada"),
        "another version",
    );
    assert_eq!(of("").enrol(&protocol).unwrap().order, 3);
    assert_eq!(
        cells(
            &sandbox.table("results"),
            "participant order condition status fms_max"
        ),
        [
            "Ada 1 a complete 1",
            "Ada 2 b complete 6",
            "P1 1 b stopped 4",
            "P1 2 a stopped ",
            "Cy 1 b complete 8",
            "Cy 2 a complete 7"
        ]
    );
    assert_eq!(
        cells(
            &sandbox.table("participants"),
            "participant included sittings replaced_by"
        ),
        ["Ada TRUE 001 + 003 ", "P1 FALSE 002 Cy", "Cy TRUE 004 "]
    );
}

#[test]
fn a_participant_comes_back_on_another_day_for_their_next_condition() {
    let sandbox = Sandbox::new();
    let protocol = written(&format!("conditions_per_session = 1\n{TWO}"));
    for session in [1, 2] {
        for (name, ratings) in [("Ada", [1, 3]), ("Bo", [2, 6])] {
            let again = Admission {
                session: Some(session),
                ..admission(&sandbox, name)
            };
            sit(&protocol, again, ratings, Ending::Finishes);
        }
    }
    assert_eq!(
        cells(
            &sandbox.table("results"),
            "participant session condition ssq_total_after"
        ),
        ["Ada 1 a 0", "Bo 1 b 0", "Ada 2 b 0", "Bo 2 a 0"]
    );
    assert_eq!(
        cells(&sandbox.table("contrasts"), "measure n difference")[0],
        "fms_mean 2 3.0"
    );
}

#[test]
fn an_exclusion_has_a_reason_that_stays_text_and_deleting_its_file_undoes_it() {
    let (sandbox, protocol) = (Sandbox::new(), written(TWO));
    for name in ["=Ada()", "Bo"] {
        sit(
            &protocol,
            admission(&sandbox, name),
            [1, 2],
            Ending::Finishes,
        );
    }
    let exclude = |name| sandbox.run_on(&format!("exclude study {name} --reason"), "<b>Had a cold");
    exclude("Bob").assert_failed_saying(&["Bob", "Bo"]);
    assert!(exclude("bo").stdout.contains("excluded.txt"));
    exclude("Bo").assert_failed_saying(&["excluded already"]);
    assert_eq!(
        cells(&sandbox.table("participants"), "participant status reason"),
        [
            "'=Ada() complete finished",
            "Bo excluded excluded: <b>Had a cold"
        ]
    );
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(page.contains("count: 1 of 2") && page.contains("excluded: &lt;b&gt;Had a cold"));
    fs::remove_file(sandbox.path("study/002/excluded.txt")).unwrap();
    assert_eq!(
        cells(&sandbox.table("participants"), "included"),
        ["TRUE"; 2]
    );
}

#[test]
fn an_answer_that_is_mended_in_a_spreadsheet_is_the_one_reported_and_an_impossible_one_is_named() {
    let (sandbox, answers) = one_sitting();
    let mend = |rating: &str| {
        let saved = answers
            .replace("b,fms,2", &format!("b,FMS,{rating}"))
            .replace(',', ";")
            .replace('\n', "\r\n");
        sandbox.write("study/001/answers.csv", format!("\u{feff}{saved}"));
    };
    mend("9");
    assert_eq!(cells(&sandbox.table("results"), "fms_max"), ["1", "9"]);
    mend("21");
    let line = answers
        .lines()
        .position(|it| it.ends_with("b,fms,2"))
        .unwrap()
        + 1;
    let ran = sandbox.run("report study -o page.html");
    ran.assert_failed_saying(&[&format!("answers.csv:{line}:"), "from 0 to 20"]);
}

#[test]
fn a_slip_in_mending_the_answers_is_named_by_its_line_and_harmless_differences_change_nothing() {
    let (sandbox, answers) = one_sitting();
    let clean = sandbox.table("results");
    for (from, to) in [
        (",a,presence", ",A,presence"),
        ("Ada,mine,,,consent", "Ada,mine,NA,NA,consent"),
        ("Ada,mine,2", "ADA,Mine,2"),
    ] {
        sandbox.write("study/001/answers.csv", answers.replacen(from, to, 1));
        assert_eq!(sandbox.table("results"), clean, "{to}");
    }
    for (from, to, cause) in [
        (",,,consent,yes", ",,,note,sorted", "undo any sorting"),
        ("consent,yes", "consent,no", "skerry exclude"),
        (
            "Ada,mine,2,b,fms",
            ",,2,b,fms",
            "`participant` and `protocol`",
        ),
        (",a,presence", ",aa,presence", "condition"),
        (",a,presence", ",b,presence", "is `a` in an earlier row"),
        ("1,a,presence", ",a,presence", "or neither"),
        (",a,presence", ",a,presense", "no question `presense`"),
        ("ssq_after_q2,", "ssq_after_q1,", "answered twice"),
        ("b,fms,2", "b,fms,2,5", "more cells"),
    ] {
        let line = answers.lines().position(|it| it.contains(from)).unwrap() + 1;
        sandbox.write("study/001/answers.csv", answers.replacen(from, to, 1));
        let ran = sandbox.run("report study -o page.html");
        ran.assert_failed_saying(&["answers.csv", &format!("{line}: "), cause]);
    }
}

#[test]
fn a_sitting_that_has_lost_its_answers_or_been_copied_is_named_and_one_copy_of_a_questionnaire_will_do()
 {
    let sandbox = Sandbox::new();
    let protocol = written(&format!("ask.after_each = ['liking']\n{TWO}"));
    for name in ["Ada", "Bo", "Cy"] {
        sit(
            &protocol,
            admission(&sandbox, name),
            [1, 2],
            Ending::Finishes,
        );
    }
    fs::remove_dir_all(sandbox.path("study/001/protocol")).unwrap();
    fs::remove_file(sandbox.path("study/003/answers.csv")).unwrap();
    sandbox.write("study/002/Excluded.txt.txt", "Had a cold");
    assert_eq!(
        cells(&sandbox.table("results"), "liking included"),
        ["1 TRUE", "1 TRUE", "1 FALSE", "1 FALSE"]
    );
    assert!(
        fs::read_to_string(sandbox.path("page.html"))
            .unwrap()
            .contains("Sitting 003 is left out")
    );
    for name in ["answers.csv", "run.json"] {
        sandbox.write(
            &format!("study/001 - Copy/{name}"),
            fs::read(sandbox.path(&format!("study/001/{name}"))).unwrap(),
        );
    }
    sandbox
        .run("report study -o page.html")
        .assert_failed_saying(&["001 - Copy", "copies of one sitting"]);
}

#[test]
fn a_study_of_version_2_opens_whole_and_names_its_stopped_cut_off_and_repeated_sittings() {
    let sandbox = Sandbox::new();
    for (folder, answers) in [
        ("001", include_str!("../data/study-2/001.csv")),
        ("003", include_str!("../data/study-2/003.csv")),
        ("004", include_str!("../data/study-2/004.csv")),
        ("005", include_str!("../data/study-2/005.csv")),
    ] {
        sandbox.write(&format!("study/{folder}/answers.csv"), answers);
        sandbox.write(&format!("study/{folder}/run.json"), r#"{"version":2}"#);
    }
    assert_eq!(
        cells(
            &sandbox.table("results"),
            "participant condition status fms_mean presence"
        ),
        [
            "P1 snap complete 1.5 4",
            "P1 smooth complete 4 5",
            "P3 snap stopped 3.5 5",
            "P3 smooth stopped 9 ",
            "P4 smooth cut_off 6 6",
            "P4 snap cut_off 1 ",
            "P4 snap repeat 2.5 4",
            "P4 smooth repeat 6.5 6"
        ]
    );
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    for phrase in [
        "A session counts only if",
        "count: 1 of 4",
        "stopped by the participant, in smooth",
    ] {
        assert!(page.contains(phrase), "no `{phrase}`");
    }
}

#[test]
fn two_protocols_in_one_folder_are_never_pooled_nor_two_versions_of_one() {
    let sandbox = Sandbox::new();
    let other = Protocol::load("locomotion", &content()).unwrap();
    for (name, protocol) in [
        ("Ada", written(TWO)),
        ("Bo", written(&TWO.replace("= 2", "= 3"))),
        ("Cy", other),
    ] {
        let enrolment = sit(
            &protocol,
            admission(&sandbox, name),
            [1, 2],
            Ending::Finishes,
        );
        assert_eq!(enrolment.order, 1);
    }
    assert_eq!(
        cells(&sandbox.table("participants"), "protocol"),
        [
            "mine, as it was for sitting 001",
            "mine, as it was for sitting 002",
            "locomotion"
        ]
    );
}
