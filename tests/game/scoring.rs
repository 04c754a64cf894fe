//! `skerry score`.

use skerry::content::questionnaire::Questionnaire;

use crate::harness::process::{Ran, Sandbox};

const HEADER: &str = "participant,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16";
const ONES: &str = "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1";

fn score(file: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("ssq.csv", file);
    sandbox.run("score ssq.csv --coding 0-3")
}

/// With no word on its coding. It gives each row's participant, SSQ total, and whatever follows the scores.
fn totals(file: impl AsRef<[u8]>) -> (Vec<String>, Ran) {
    let sandbox = Sandbox::new();
    sandbox.write("sheet", file);
    let ran = sandbox.run("score sheet");
    let brief = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        [&cells[..1], &cells[4..5], &cells[8..]].concat().join(" ")
    };
    (ran.stdout.lines().skip(1).map(brief).collect(), ran)
}

fn each_item(cell: impl Fn(usize, &str) -> String) -> String {
    let items = Questionnaire::built_in("ssq").unwrap().items;
    Vec::from_iter(
        items
            .iter()
            .zip(1..)
            .map(|(item, number)| cell(number, &item.text)),
    )
    .join(",")
}

/// Severe nausea and nothing else, which is a total of 22.44.
fn sick(none: &str, severe: &str) -> String {
    each_item(|number, _| if number == 8 { severe } else { none }.into())
}

#[test]
fn all_ones_give_the_published_figures() {
    let ran = score(format!("{HEADER}\nAda,{ONES}\n"));
    assert_eq!(ran.status, Some(0));
    assert_eq!(
        ran.stdout,
        "participant,ssq_nausea,ssq_oculomotor,ssq_disorientation,ssq_total,vrsq_oculomotor,vrsq_disorientation,vrsq_total\n\
         Ada,66.78,53.06,97.44,78.54,33.33,33.33,33.33\n"
    );
}

#[test]
fn each_item_counts_towards_its_own_scales_and_no_others() {
    let alone = |item| {
        (1..=16)
            .map(|it| if it == item { ",3" } else { ",0" })
            .collect::<String>()
    };
    let rows: String = (1..=16)
        .map(|item| format!("{item}{}\n", alone(item)))
        .collect();
    let ran = score(format!("{HEADER}\n{rows}"));
    let counted = |column: usize| {
        let rows = ran
            .stdout
            .lines()
            .skip(1)
            .map(|line| line.split(',').collect::<Vec<_>>());
        rows.filter(|cells| cells[column] != "0.00")
            .map(|cells| cells[0])
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        [1, 2, 3, 5, 6].map(counted),
        [
            "1 6 7 8 9 15 16",
            "1 2 3 4 5 9 11",
            "5 8 10 11 12 13 14",
            "1 2 4 5",
            "3 10 11 13 14"
        ]
    );
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_scores_as_a_clean_one() {
    let clean = format!("{HEADER}\nZoë,{ONES}\n");
    let wide = |text: String| {
        ["\u{feff}", &text]
            .concat()
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let files: [Vec<u8>; 6] = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        clean.replace(',', ";").replace(";1", ";1,0").into(),
        format!(
            "Study 4, evening,,\n,,,\n{}\n,,,\n\n",
            clean.replace('q', " Q").replace("part", "Part")
        )
        .into(),
        clean.replace('\n', ",\r").into(),
        format!("sep=;\n{}", clean.replace(',', ";")).into(),
        wide(clean.replace(',', "\t")),
    ];
    let wanted = score(&clean).stdout;
    for file in files {
        let ran = score(&file);
        assert_eq!((ran.status, &ran.stdout), (Some(0), &wanted), "{ran:?}");
    }
}

#[test]
fn a_blank_or_impossible_answer_is_named_and_its_row_is_not_scored() {
    let rest = &ONES[4..];
    let ran = score(format!(
        "{HEADER}\nblank,1,,{rest}\ngood,{ONES}\nhigh,4,1.5,{rest}\nSmith, J,{ONES}\n"
    ));
    ran.assert_failed_saying(&[
        "ssq.csv:2: `blank`: q2 is blank",
        "ssq.csv:4: `high`: q1 is `4`",
        "q2 is `1.5`",
        "ssq.csv:5: `Smith`: there are more cells",
    ]);
    assert!(
        ran.stdout
            .lines()
            .skip(1)
            .map(|line| &line[..5])
            .eq(["good,"])
    );
    score(HEADER.replace(",q7", "")).assert_failed_saying(&["ssq.csv", "no `q7` column"]);
    score([HEADER.as_bytes(), b"\nZo\xeb"].concat()).assert_failed_saying(&["line 2", "CSV UTF-8"]);
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text() {
    let ran = score(format!("{HEADER}\n=1+1,{ONES}\n@A1,{ONES}\n"));
    assert!(ran.stdout.contains("\n'=1+1,66.78") && ran.stdout.contains("\n'@A1,"));
}

#[test]
fn items_may_be_named_by_number_or_symptom_and_answers_given_by_number_or_word() {
    let headers = [
        each_item(|number, _| format!("SSQ_{number}")),
        each_item(|number, _| format!("Q3_{number}")),
        each_item(|number, _| format!("SSQ[SQ{number:03}]")),
        each_item(|number, _| number.to_string()),
        each_item(|number, symptom| format!("{number}. {symptom}")),
        each_item(|_, symptom| symptom.to_uppercase().replace(' ', "_")),
        each_item(|_, symptom| {
            format!(
                "Nausea and the like: how bad? [{}]",
                symptom.replace("Dizzy", "Dizziness with")
            )
        }),
    ];
    for header in headers {
        for answers in [
            sick("0", "3.0"),
            sick("NONE", "severe"),
            sick("1 - None", "4 - Severe"),
        ] {
            let (rows, ran) = totals(format!("Age,Subject ID,{header}\n-1,Ada,{answers}\n"));
            assert_eq!(rows, ["Ada 22.44 -1"], "{header}: {ran:?}");
        }
    }
}

#[test]
fn with_no_zero_the_coding_must_be_given_unless_the_sheet_is_from_qualtrics() {
    let (sandbox, answers) = (Sandbox::new(), sick("1", "4"));
    sandbox.write("sheet", format!("{HEADER}\nAda,{answers}\n"));
    let refused = sandbox.run("score sheet");
    refused.assert_failed_saying(&["sheet", "--coding 1-4"]);
    assert_eq!(refused.stdout, "");
    assert!(
        sandbox
            .run("score sheet --coding 1-4")
            .stdout
            .contains(",22.44,")
    );

    // The first question asked for the participant, so the numbers are not the items'.
    let (numbers, symptoms) = (
        each_item(|number, _| format!("Q{}", number + 1)),
        each_item(|_, it| it.into()),
    );
    let (rows, ran) = totals(format!(
        "Q1,{numbers}\nParticipant code,{symptoms}\n\"{{\"\"ImportId\"\":\"\"QID1\"\"}}\"\nAda,{answers}\n"
    ));
    assert_eq!(rows, ["Ada 22.44"], "{ran:?}");
    assert!(ran.stderr.contains("read as 1 to 4"));
}

#[test]
fn every_sitting_in_a_row_is_scored_and_can_be_told_from_the_others() {
    let named =
        |before: &str, after: &str| each_item(|number, _| format!("{before}q{number}{after}"));
    for (first, second, sittings) in [
        (named("pre_", ""), named("post_", ""), ["pre", "post"]),
        (named("", "_t1"), named("", "_t2"), ["1", "2"]),
        (named("", ""), named("", ".1"), ["1", "2"]),
        (named("", ""), named("", ""), ["1", "2"]),
    ] {
        let (well, ill) = (sick("0", "0"), sick("0", "3"));
        let (rows, ran) = totals(format!(
            "id,{first},{second}\nAda,{well},{ill}\nBo,{well}\n"
        ));
        let [before, after] = sittings;
        assert_eq!(
            rows,
            [
                format!("Ada 0.00 {before}"),
                format!("Ada 22.44 {after}"),
                format!("Bo 0.00 {before}")
            ]
        );
        ran.assert_failed_saying(&[&format!("sheet:3: `Bo`: `{after}` has no answers")]);
    }
}

#[test]
fn the_vrsq_alone_is_scored_unless_its_order_cannot_be_told() {
    let (_, ran) = totals("name,q1,q2,q3,q4,q5,q10,q11,q13,q14\nAda,3,0,0,0,0,0,0,0,0\n");
    assert!(
        ran.stdout.ends_with("\nAda,,,,,25.00,0.00,12.50\n"),
        "{ran:?}"
    );
    let (_, ran) = totals("name,q1,q2,q3,q4,q5,q6,q7,q8,q9\nAda,3,0,0,0,0,0,0,0,0\n");
    ran.assert_failed_saying(&["name their columns by symptom"]);
}

#[test]
fn a_summary_is_named_and_left_out_and_someone_called_max_is_not() {
    let (well, ill) = (sick("0", "0"), sick("0", "3"));
    let (rows, ran) = totals(format!(
        "{HEADER}\nAda,{ill}\nMax,{well}\nMean,{}\nMAX,{ill}\n",
        sick("0", "1.5")
    ));
    assert_eq!(rows, ["Ada 22.44", "Max 0.00"]);
    assert_eq!(ran.status, Some(0));
    assert!(
        ran.stderr.contains("sheet:4: `Mean` is left out")
            && ran.stderr.contains("sheet:5: `MAX` is left out")
    );
}

#[test]
fn a_fault_has_the_line_that_an_editor_shows() {
    let text = format!(
        "{HEADER},notes\nAda,{},\"two\nlines\"\n\n\nBo,{}",
        sick("0", "3"),
        sick("0", "9")
    );
    for file in [
        text.clone(),
        format!("{text}\n"),
        format!("{text}\n").replace('\n', "\r\n"),
    ] {
        score(file).assert_failed_saying(&["ssq.csv:6: `Bo`: q8 is `9`"]);
    }
}

#[test]
fn each_sheet_of_a_workbook_is_scored_or_named() {
    let workbook = include_bytes!("../data/ssq.xlsx");
    let (rows, ran) = totals(workbook);
    assert_eq!(rows, ["Ada 22.44 2026-03-04 09:30:00 '=1+1"], "{ran:?}");
    ran.assert_failed_saying(&[
        "sheet[Read me]: left out",
        "sheet[Answers]:6: `Bo`: q8 is `9`",
    ]);
    totals(&workbook[..900]).1.assert_failed_saying(&["sheet"]);
}
