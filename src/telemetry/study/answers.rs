//! A sitting's `answers.csv`: all that was said and done, in order. Rows are only ever added.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};

use crate::base::spreadsheet::{Spreadsheet, from_text};
use crate::content::questionnaire::{Questionnaire, item_name};

pub const COLUMNS: [&str; 7] = [
    "utc",
    "participant",
    "protocol",
    "part",
    "condition",
    "question",
    "answer",
];

// The `question` of each row that is not a questionnaire's. `docs/trials.md` says what each means.
pub const CONSENT: &str = "consent";
pub const SESSION: &str = "session";
pub const ORDER: &str = "order";
pub const RESUMES: &str = "resumes";
pub const REPLACES: &str = "replaces";
pub const SIMULATED: &str = "simulated";
pub const RATED_ON: &str = "rated_on";
pub const INSTRUCTED: &str = "instructed";
pub const PRACTISED: &str = "practised";
pub const RESTED: &str = "rested";
pub const BEGAN: &str = "began";
pub const COMPLETED: &str = "completed";
pub const FINISHED: &str = "finished";
pub const CLOSED: &str = "closed";
pub const KEPT: &str = "kept";
pub const STOPPED_BY: &str = "stopped_by";
pub const TAKEN_BACK: &str = "taken_back";
pub const REDO: &str = "redo";
pub const NOTE: &str = "note";
pub const OPERATOR: &str = "operator";
pub const THRESHOLD_MS: &str = "threshold_ms";

/// How the `question` of a staircase's answer begins.
pub const NOTICED: &str = "noticed_";
/// How the answer of an `operator` row begins, if they entered one for the participant.
pub const SPOKEN: &str = "entered a spoken";

/// No questionnaire may have one of these names.
pub const OWN_QUESTIONS: [&str; 21] = [
    CONSENT,
    SESSION,
    ORDER,
    RESUMES,
    REPLACES,
    SIMULATED,
    RATED_ON,
    INSTRUCTED,
    PRACTISED,
    RESTED,
    BEGAN,
    COMPLETED,
    FINISHED,
    CLOSED,
    KEPT,
    STOPPED_BY,
    TAKEN_BACK,
    REDO,
    NOTE,
    OPERATOR,
    THRESHOLD_MS,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnswerRow {
    pub participant: String,
    pub protocol: String,
    /// The condition's place in the participant's order, from 1. The sitting's own rows have none.
    pub part: Option<usize>,
    pub condition: String,
    pub question: String,
    pub answer: String,
    /// The file that it was read from, and its line.
    pub origin: Option<(Arc<Path>, u64)>,
}

/// Which side of a condition, or of a whole sitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
}

impl Timing {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn word(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }

    /// The `question` under which an answer to this item is kept.
    pub fn question(self, questionnaire: &Questionnaire, item: usize) -> String {
        let name = &questionnaire.name;
        match (questionnaire.items.len(), self) {
            (1, Self::After) => name.clone(),
            (1, Self::Before) => format!("{name}_before"),
            _ => format!("{name}_{}_{}", self.word(), item_name(item)),
        }
    }
}

impl AnswerRow {
    /// `None` if it was left blank, or as R marks that.
    pub fn number(&self) -> anyhow::Result<Option<f64>> {
        if ["", "na", "none"].contains(&&*self.answer.to_lowercase()) {
            return Ok(None);
        }
        let number = crate::base::spreadsheet::number_in(&self.answer);
        number.map(Some).with_context(|| self.fault("a number"))
    }

    /// Its file and line, to begin a message with.
    pub fn place(&self) -> String {
        let place =
            (self.origin.as_ref()).map(|(path, line)| format!("{}:{line}: ", path.display()));
        place.unwrap_or_default()
    }

    /// Says where it is, and what its answer must be.
    pub fn fault(&self, wanted: &str) -> String {
        let Self {
            question, answer, ..
        } = self;
        format!(
            "{}`{question}` is `{answer}`, and must be {wanted}",
            self.place()
        )
    }
}

/// The rows that still stand, when those that take others back have done so.
#[derive(Clone, Default)]
pub struct StandingAnswers(Vec<AnswerRow>);

impl StandingAnswers {
    pub fn add(&mut self, row: AnswerRow) {
        match &*row.question {
            TAKEN_BACK => {
                let is_meant = |it: &AnswerRow| {
                    it.part == row.part && it.question.eq_ignore_ascii_case(&row.answer)
                };
                self.0
                    .iter()
                    .rposition(is_meant)
                    .map(|it| self.0.remove(it));
            }
            REDO => {
                let is_lasting = |it: &AnswerRow| [NOTE, OPERATOR].contains(&&*it.question);
                self.0.retain(|it| it.part != row.part || is_lasting(it));
                self.0.push(row);
            }
            _ => self.0.push(row),
        }
    }

    pub fn rows(&self) -> &[AnswerRow] {
        &self.0
    }

    pub fn all<'a, 'q>(
        &'a self,
        part: Option<usize>,
        question: &'q str,
    ) -> impl DoubleEndedIterator<Item = &'a AnswerRow> + use<'a, 'q> {
        (self.0.iter()).filter(move |it| it.part == part && it.question == question)
    }

    pub fn latest(&self, part: Option<usize>, question: &str) -> Option<&AnswerRow> {
        self.all(part, question).next_back()
    }

    pub fn has(&self, part: Option<usize>, question: &str) -> bool {
        self.latest(part, question).is_some()
    }

    /// In whichever part it was.
    pub fn stop(&self) -> Option<&AnswerRow> {
        self.0.iter().find(|it| it.question == STOPPED_BY)
    }
}

pub fn read(path: &Path) -> anyhow::Result<Vec<AnswerRow>> {
    let read = || {
        let file = File::open(path)?;
        if file.metadata()?.len() == 0 {
            return Ok(Vec::new());
        }
        let mut sheet = Spreadsheet::open(BufReader::new(file), "question")?;
        let columns = COLUMNS[1..].iter().map(|name| sheet.needed_column(name));
        let columns = columns.collect::<anyhow::Result<Vec<_>>>()?;
        let (path, mut rows) = (Arc::<Path>::from(path), Vec::new());
        sheet.each_row(|row| {
            ensure!(!row.is_long(), "this row has more cells than the header");
            let [participant, protocol, part, condition, question, answer] =
                std::array::from_fn(|index| from_text(&row.text(columns[index])).to_owned());
            // R writes this for an empty cell.
            let has_part = part != "NA";
            rows.push(AnswerRow {
                participant,
                protocol,
                part: if has_part {
                    row.number(columns[2])?.map(|it| it as usize)
                } else {
                    None
                },
                condition: if has_part || condition != "NA" {
                    condition
                } else {
                    String::new()
                },
                question: question.to_lowercase(),
                answer,
                origin: Some((path.clone(), row.line())),
            });
            Ok(())
        })?;
        anyhow::Ok(rows)
    };
    read().with_context(|| path.display().to_string())
}
