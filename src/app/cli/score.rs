//! `skerry score`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::base::spreadsheet::{Spreadsheet, as_text};
use crate::content::Files;
use crate::tools::trial::ssq;

/// A file of the wrong kind would otherwise fill the screen.
const MOST_FAULTS_SHOWN: usize = 40;

/// Scores each row that is whole, and names the fault in each that is not.
pub(super) fn run(paths: &[PathBuf]) -> anyhow::Result<()> {
    let (mut scored, mut faults) = (Vec::new(), Vec::new());
    for path in paths {
        let (_, bytes) = Files::bytes_from_disk(path)?;
        read(path, &bytes, &mut scored, &mut faults).with_context(|| path.display().to_string())?;
    }
    let mut out = csv::Writer::from_writer(io::stdout().lock());
    out.write_record(["participant"].into_iter().chain(ssq::SCORES))?;
    for (participant, answers) in scored {
        let scores = ssq::score(&answers).map(|score| format!("{score:.2}"));
        out.write_record(
            [as_text(&participant).into_owned()]
                .into_iter()
                .chain(scores),
        )?;
    }
    out.flush()?;
    let more = faults.split_off(faults.len().min(MOST_FAULTS_SHOWN)).len();
    faults.extend((more > 0).then(|| format!("and {more} more")));
    ensure!(
        faults.is_empty(),
        "some rows were not scored\n{}",
        faults.join("\n")
    );
    Ok(())
}

fn read(
    path: &Path,
    bytes: &[u8],
    scored: &mut Vec<(String, [u8; 16])>,
    faults: &mut Vec<String>,
) -> anyhow::Result<()> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count()
            + 1;
        anyhow::bail!("line {line} is not Unicode text; save the file as \"CSV UTF-8\"");
    }
    let mut sheet = Spreadsheet::open(text.as_bytes(), "participant")?;
    let name = sheet.needed_column("participant")?;
    let items = (0..ssq::ITEMS.len()).map(|index| sheet.needed_column(&ssq::column(index)));
    let items = items.collect::<anyhow::Result<Vec<_>>>()?;
    while sheet.advance()? {
        let (participant, earlier_faults) = (sheet.text(name), faults.len());
        let mut fault = |what: String| {
            faults.push(format!(
                "{}:{}: `{participant}`: {what}",
                path.display(),
                sheet.line()
            ))
        };
        if participant.is_empty() {
            fault("the participant is blank".into());
        }
        if sheet.is_long() {
            fault(
                "there are more cells than columns; put a name with a separator in it in quotes"
                    .into(),
            );
            continue;
        }
        let answers = std::array::from_fn(|index| {
            let (item, cell) = (ssq::column(index), sheet.text(items[index]));
            let answer = sheet.number(items[index]).ok().flatten();
            let answer = answer.and_then(|answer| (0..=3).find(|&it| f64::from(it) == answer));
            answer.unwrap_or_else(|| {
                fault(match &*cell {
                    "" => format!("{item} is blank"),
                    _ => format!("{item} is `{cell}`, and must be 0, 1, 2 or 3"),
                });
                0
            })
        });
        if faults.len() == earlier_faults {
            scored.push((participant.into_owned(), answers));
        }
    }
    Ok(())
}
