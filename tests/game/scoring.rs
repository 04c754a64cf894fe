//! `skerry score`.

use crate::harness::process::{Ran, Sandbox};

const HEADER: &str = "participant,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16";
const ONES: &str = "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1";

fn score(file: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("ssq.csv", file);
    sandbox.run("score ssq.csv")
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
        format!("notes,{}", clean.replace("\nZ", "\n\"a, b\",Z")).into(),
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
