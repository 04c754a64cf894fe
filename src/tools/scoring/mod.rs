//! Scores sheets of sickness questionnaires, as survey tools and people make them.
//!
//! Start with [`Scores::read`]. `docs/scoring.md` says what is understood.

mod answers;
mod columns;
mod ssq;
mod workbook;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};

pub use answers::Coding;

use crate::base::spreadsheet::{Spreadsheet, as_cell, as_text};
use crate::content::Files;
use answers::SheetAnswer;
use columns::{ItemBlock, SheetLayout};

/// Of the rows that Qualtrics puts under its header, this one is its mark.
const QUALTRICS_ROW: &str = "{\"ImportId\"";

/// All that has been read so far.
#[derive(Default)]
pub struct Scores {
    rows: Vec<ScoredRow>,
    /// The columns that are passed through, each with its place among them.
    others: BTreeMap<String, usize>,
    /// Why each row that should have been scored was not.
    pub faults: Vec<String>,
    /// What was left out or taken as read on purpose.
    pub remarks: Vec<String>,
}

struct ScoredRow {
    participant: String,
    sitting: String,
    scores: Vec<Option<f64>>,
    others: Vec<(usize, String)>,
}

struct SheetRow {
    line: u64,
    cells: Vec<String>,
    is_long: bool,
}

impl SheetRow {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Scores {
    pub fn read(&mut self, path: &Path, coding: Option<Coding>) -> anyhow::Result<()> {
        let (name, (_, bytes)) = (path.display().to_string(), Files::bytes_from_disk(path)?);
        if !workbook::is_one(&bytes) {
            return decode(&bytes)
                .and_then(|text| self.read_sheet(&name, &text, coding))
                .context(name);
        }
        let sheets = workbook::sheets(&bytes).with_context(|| name.clone())?;
        let has_answers = |text: &str| {
            Spreadsheet::open_at(text.as_bytes(), columns::is_header).is_ok_and(|it| it.is_some())
        };
        let has_any = sheets.iter().any(|(_, text)| has_answers(text));
        for (sheet, text) in &sheets {
            let name = format!("{name}[{sheet}]");
            match has_any && !has_answers(text) {
                true => self
                    .remarks
                    .push(format!("{name}: left out, because it has no questionnaire")),
                false => self.read_sheet(&name, text, coding).context(name)?,
            }
        }
        Ok(())
    }

    fn read_sheet(&mut self, name: &str, text: &str, coding: Option<Coding>) -> anyhow::Result<()> {
        let mut sheet = Spreadsheet::open_at(text.as_bytes(), columns::is_header)?.context(
            "there is no header row; name the items' columns q1 to q16, or by their symptoms",
        )?;
        let mut rows = Vec::new();
        while sheet.advance()? {
            rows.push(SheetRow {
                line: sheet.line(),
                cells: sheet.cells(),
                is_long: sheet.is_long(),
            });
        }
        let wording = rows
            .first()
            .map(|it| it.cells.clone())
            .filter(|it| columns::is_header(it));
        let mark = rows
            .iter()
            .take(2)
            .position(|it| it.cell(0).starts_with(QUALTRICS_ROW));
        let is_from_qualtrics = mark.is_some();
        rows.drain(..mark.map_or(usize::from(wording.is_some()), |it| it + 1));

        let layout = SheetLayout::of(sheet.names(), wording.as_deref())?;
        self.remarks
            .extend(layout.remarks.iter().map(|it| format!("{name}: {it}")));
        let rows = self.without_summaries(name, rows, &layout);
        let is_a_zero = |it: SheetAnswer| it == SheetAnswer::Number(0.0);
        let answers = || {
            rows.iter().flat_map(|row| {
                layout
                    .item_columns()
                    .map(|it| SheetAnswer::of(row.cell(it)))
            })
        };
        let coding = match coding {
            Some(coding) => coding,
            None if answers().any(is_a_zero) || answers().all(|it| it.number().is_none()) => {
                Coding::FromZero
            }
            None if is_from_qualtrics => {
                self.remarks.push(format!(
                    "{name}: read as 1 to 4, which is how Qualtrics numbers answers"
                ));
                Coding::FromOne
            }
            None => bail!(
                "no answer is 0, so \"None\" may be 0 or 1; say which with `--coding 0-3` or `--coding 1-4`"
            ),
        };
        // A separator at the end of each line makes a column with no name and nothing in it.
        let is_used = |&&(column, _): &&(usize, String)| {
            !sheet.names()[column].is_empty() || rows.iter().any(|it| !it.cell(column).is_empty())
        };
        let others = Vec::from_iter(layout.others.iter().filter(is_used).map(|(column, title)| {
            let next = self.others.len();
            (*column, *self.others.entry(title.clone()).or_insert(next))
        }));
        for row in &rows {
            let participant = row.cell(layout.participant);
            let mut fault = |what| {
                self.faults
                    .push(format!("{name}:{}: `{participant}`: {what}", row.line))
            };
            if row.is_long {
                fault("there are more cells than columns; put a name with a separator in it in quotes".into());
                continue;
            }
            if participant.is_empty() {
                fault("the participant is blank".into());
                continue;
            }
            for block in &layout.blocks {
                match answers_in(row, block, sheet.names(), coding) {
                    Err(faults) => faults.into_iter().for_each(&mut fault),
                    Ok(answers) => self.rows.push(ScoredRow {
                        participant: participant.into(),
                        sitting: block.sitting.clone(),
                        scores: ssq::score(&answers),
                        others: others
                            .iter()
                            .map(|&(column, place)| (place, row.cell(column).into()))
                            .collect(),
                    }),
                }
            }
        }
        Ok(())
    }

    /// Max and Min are also people's names, so those rows must hold what they claim to.
    fn without_summaries(
        &mut self,
        name: &str,
        rows: Vec<SheetRow>,
        layout: &SheetLayout,
    ) -> Vec<SheetRow> {
        let mut people: Vec<SheetRow> = Vec::new();
        let mut ranges = BTreeMap::<usize, [f64; 2]>::new();
        for row in rows {
            let label = row.cell(layout.participant);
            let numbers = || {
                layout
                    .item_columns()
                    .filter_map(|it| Some((it, SheetAnswer::of(row.cell(it)).number()?)))
            };
            let is_end = |end: usize| {
                numbers().count() > 0
                    && numbers()
                        .all(|(it, number)| ranges.get(&it).is_some_and(|it| it[end] == number))
            };
            let is_summary = match &*columns::words(label).concat() {
                "min" => is_end(0),
                "max" => is_end(1),
                "mean" | "average" | "avg" | "median" | "mode" | "sd" | "std" | "stdev"
                | "stddev" | "standarddeviation" | "variance" | "sum" | "total" | "count"
                | "minimum" | "maximum" => true,
                _ => false,
            };
            if is_summary {
                self.remarks.push(format!(
                    "{name}:{}: `{label}` is left out, as a summary of other rows",
                    row.line
                ));
                continue;
            }
            for (column, number) in numbers() {
                let [least, most] = ranges.entry(column).or_insert([number; 2]);
                (*least, *most) = (least.min(number), most.max(number));
            }
            people.push(row);
        }
        people
    }

    /// The scores come straight after the participant, whatever else the sheets have.
    pub fn write(&self, out: impl Write) -> csv::Result<()> {
        let mut out = csv::Writer::from_writer(out);
        let has_sittings = self.rows.iter().any(|it| !it.sitting.is_empty());
        let scores = ssq::score_names();
        let own = Vec::from_iter(
            ["participant"]
                .into_iter()
                .chain(scores.iter().map(String::as_str))
                .chain(has_sittings.then_some("sitting")),
        );
        let mut titles = vec![String::new(); self.others.len()];
        for (title, &place) in &self.others {
            let is_taken = own.iter().any(|it| it.eq_ignore_ascii_case(title));
            titles[place] = if is_taken {
                format!("sheet_{title}")
            } else {
                as_text(title).into()
            };
        }
        out.write_record(own.into_iter().chain(titles.iter().map(String::as_str)))?;
        for row in &self.rows {
            let mut others = vec![String::new(); titles.len()];
            for (place, cell) in &row.others {
                others[*place] = as_cell(cell).into();
            }
            let scores = row
                .scores
                .iter()
                .map(|it| it.map(|score| format!("{score:.2}")).unwrap_or_default());
            let sitting = has_sittings.then(|| as_text(&row.sitting).into());
            out.write_record(
                [as_text(&row.participant).into()]
                    .into_iter()
                    .chain(scores)
                    .chain(sitting)
                    .chain(others),
            )?;
        }
        Ok(out.flush()?)
    }
}

fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let good_lines = || {
        text.lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count()
    };
    ensure!(
        !is_malformed,
        "line {} is not Unicode text; save the file as \"CSV UTF-8\"",
        good_lines() + 1
    );
    Ok(text.into())
}

/// One sitting's answers, or the fault in each.
fn answers_in(
    row: &SheetRow,
    block: &ItemBlock,
    titles: &[String],
    coding: Coding,
) -> Result<ssq::Answers, Vec<String>> {
    if block.columns.values().all(|&it| row.cell(it).is_empty()) {
        let sitting = Some(&block.sitting).filter(|it| !it.is_empty());
        return Err(vec![sitting.map_or("there are no answers".into(), |it| {
            format!("`{it}` has no answers")
        })]);
    }
    let (mut answers, mut faults) = ([None; ssq::ITEM_COUNT], Vec::new());
    for (&item, &column) in &block.columns {
        let (title, cell) = (&titles[column], row.cell(column));
        answers[item - 1] = SheetAnswer::of(cell).severity(coding);
        faults.extend(answers[item - 1].is_none().then(|| match cell {
            "" => format!("{title} is blank"),
            _ => format!(
                "{title} is `{cell}`, and must be {}, or a word from None to Severe",
                coding.numbers()
            ),
        }));
    }
    if faults.is_empty() {
        Ok(answers)
    } else {
        Err(faults)
    }
}
