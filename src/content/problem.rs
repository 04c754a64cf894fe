//! What is wrong with a content file, and where.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::Arc;

const MOST_SHOWN: usize = 5;
const MOST_KEPT: usize = 200;
/// Of the names that could have been meant.
const MOST_LISTED: usize = 24;
const MOST_SUGGESTED: usize = 4;
const LEAST_LIKENESS: f64 = 0.7;

/// A file, and perhaps a line and column in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    file: Arc<str>,
    line_and_column: Option<(usize, usize)>,
}

impl Origin {
    /// A whole file.
    pub fn file(name: impl Display) -> Self {
        Self {
            file: name.to_string().into(),
            line_and_column: None,
        }
    }

    pub fn file_name(&self) -> &str {
        &self.file
    }

    pub fn line(&self) -> Option<usize> {
        self.line_and_column.map(|(line, _)| line)
    }

    /// A line and column of its file, each counted from 1.
    pub(super) fn at(&self, line: usize, column: usize) -> Self {
        Self {
            line_and_column: Some((line, column)),
            ..self.clone()
        }
    }

    /// The top of its file.
    pub fn top(&self) -> Self {
        self.at(1, 1)
    }

    /// A fault found here.
    pub fn problem(&self, reason: impl Into<Reason>) -> Problem {
        let Reason { kind, text } = reason.into();
        Problem {
            origin: self.clone(),
            cause: text,
            kind,
        }
    }

    /// The same, of one that stops it loading.
    pub fn error(&self, reason: impl Into<Reason>) -> ContentError {
        ContentError(vec![self.problem(reason)])
    }
}

impl Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line_and_column {
            Some((line, column)) => write!(out, "{}:{line}:{column}", self.file),
            None => write!(out, "{}", self.file),
        }
    }
}

/// One thing that is wrong with a content file, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub origin: Origin,
    pub cause: String,
    pub kind: ProblemKind,
}

/// What code may ask of a [`Problem`]. Its `cause` is only for people to read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    /// The file refers to something by this name, in lower case, and there is no such thing.
    UnknownName(String),
    Other,
}

/// A problem that has yet to be given its place. Any message converts to one.
#[derive(Debug)]
pub struct Reason {
    kind: ProblemKind,
    pub text: String,
}

impl Reason {
    /// Nothing has this name, as `text` explains.
    pub(super) fn unknown_name(name: impl Display, text: String) -> Self {
        let kind = ProblemKind::UnknownName(name.to_string().to_lowercase());
        Self { kind, text }
    }
}

impl<T: Display> From<T> for Reason {
    fn from(message: T) -> Self {
        Self {
            kind: ProblemKind::Other,
            text: message.to_string(),
        }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.origin, self.cause)
    }
}

/// One or more problems, which stopped something from loading.
#[derive(Clone, Debug, thiserror::Error)]
pub struct ContentError(Vec<Problem>);

impl ContentError {
    /// Every value, or else every problem, so that one does not hide the next.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut problems = Problems::default();
        let values = problems.sift(results);
        problems.verdict().map(|()| values)
    }

    /// All of `errors` as one, unless there are none.
    pub fn unless_none(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        Self::gather(errors.into_iter().map(Err::<(), _>)).map(drop)
    }

    /// With more said after each cause.
    pub fn advised(mut self, advice: impl Fn(&Problem) -> Option<String>) -> Self {
        for problem in &mut self.0 {
            problem
                .cause
                .extend(advice(problem).map(|it| format!("; {it}")));
        }
        self
    }

    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl Display for ContentError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut lines: Vec<String> = self
            .0
            .iter()
            .take(MOST_SHOWN)
            .map(Problem::to_string)
            .collect();
        lines.extend(
            (self.0.len() > MOST_SHOWN).then(|| "and more, which `skerry check` lists".into()),
        );
        out.write_str(&lines.join("\n"))
    }
}

/// Problems so far, in something that is read on past them.
#[derive(Default)]
pub struct Problems(BTreeSet<Problem>);

impl Problems {
    pub fn note<T>(&mut self, result: Result<T, ContentError>) -> Option<T> {
        result
            .map_err(|error| {
                self.0.extend(
                    error
                        .0
                        .into_iter()
                        .take(MOST_KEPT.saturating_sub(self.0.len())),
                )
            })
            .ok()
    }

    /// The values of those that have one.
    pub fn sift<T>(
        &mut self,
        results: impl IntoIterator<Item = Result<T, ContentError>>,
    ) -> Vec<T> {
        results
            .into_iter()
            .filter_map(|result| self.note(result))
            .collect()
    }

    /// An error if there have been any since it was last asked.
    pub fn verdict(&mut self) -> Result<(), ContentError> {
        let problems = Vec::from_iter(std::mem::take(&mut self.0));
        problems
            .is_empty()
            .then_some(())
            .ok_or(ContentError(problems))
    }
}

/// Refuses the first count that is over its limit. Each has a noun for what is counted.
pub(super) fn within_limits(
    origin: &Origin,
    counts: &[(usize, usize, &str)],
) -> Result<(), ContentError> {
    let broken = counts.iter().find(|(count, most, _)| count > most);
    broken.map_or(Ok(()), |(count, most, noun)| {
        Err(origin.error(format!("there are {count} {noun}, and the limit is {most}")))
    })
}

/// Refuses the first rule that is not kept. Each says what would be right.
pub(super) fn first_broken(
    origin: &Origin,
    rules: impl IntoIterator<Item = (bool, String)>,
) -> Result<(), ContentError> {
    let broken = rules.into_iter().find(|(is_kept, _)| !is_kept);
    broken.map_or(Ok(()), |(_, advice)| Err(origin.error(advice)))
}

/// Says that there is no such thing, and what there is.
pub(crate) fn unknown(
    noun: &str,
    name: impl Display,
    known: impl IntoIterator<Item = impl Display>,
) -> Reason {
    let mut lead = "choose from";
    let (name, mut known): (String, Vec<String>) = (
        name.to_string(),
        known.into_iter().map(|it| it.to_string()).collect(),
    );
    // Of a long list, only the most alike are any help.
    if known.len() > MOST_LISTED {
        let likeness = |other: &str| strsim::jaro(&name.to_lowercase(), other);
        known.retain(|it| likeness(it) >= LEAST_LIKENESS);
        known.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        known.truncate(MOST_SUGGESTED);
        lead = "perhaps";
    }
    let text = match known.join(", ") {
        listed if listed.is_empty() => format!("there is no {noun} named `{name}`"),
        listed => format!("there is no {noun} named `{name}`; {lead} {listed}"),
    };
    Reason::unknown_name(name, text)
}
