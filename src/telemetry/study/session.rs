//! One participant's visit. It is one sitting, or several if it was cut off and resumed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::answers::{self, AnswerRow, StandingAnswers};
use super::{EXCLUSION, folder_name};
use crate::content::Files;

pub struct StudySession {
    pub participant: String,
    /// Among the participant's own, from 1.
    pub number: usize,
    /// Which of the protocol's orders of conditions they were given, from 1.
    pub order: usize,
    pub sittings: Vec<PathBuf>,
    pub answers: StandingAnswers,
    /// For each part, the sitting of each time that it was begun.
    pub attempts: BTreeMap<usize, Vec<PathBuf>>,
    pub exclusion: Option<String>,
    /// Whether the participant had begun this session before, and started afresh.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SessionStatus {
    Complete,
    Stopped,
    CutOff,
    Repeat,
    Excluded,
}

impl SessionStatus {
    /// As the tables have it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Stopped => "stopped",
            Self::CutOff => "cut_off",
            Self::Repeat => "repeat",
            Self::Excluded => "excluded",
        }
    }
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

impl StudySession {
    /// Who and what these rows are of. It has none of them until it [goes on](Self::go_on).
    pub(super) fn of(folder: &Path, rows: &[AnswerRow]) -> anyhow::Result<Self> {
        let count = |question: &str| {
            let row = rows.iter().find(|it| it.question == question);
            let whole = |it: &AnswerRow| {
                let number = it.number()?.filter(|it| *it >= 1.0);
                anyhow::Ok(number.with_context(|| it.fault("1 or more"))? as usize)
            };
            row.map(whole).transpose()
        };
        // One that was made by hand may be in capitals, or have had `.txt` added by an editor.
        let mut files = std::fs::read_dir(folder)?.flatten().map(|it| it.path());
        let exclusion = files.find(|it| folder_name(it).to_lowercase().starts_with(EXCLUSION));
        let exclusion = exclusion.map(|it| Files::read_from_disk(&it)).transpose()?;
        // In version 2, the folder's number was the order.
        let order = count(answers::ORDER)?.or(folder_name(folder).parse().ok());
        Ok(Self {
            participant: rows[0].participant.clone(),
            number: count(answers::SESSION)?.unwrap_or(1),
            order: order.unwrap_or(1),
            sittings: Vec::new(),
            answers: StandingAnswers::default(),
            attempts: BTreeMap::new(),
            exclusion: exclusion.map(|it| it.unmarked().trim().into()),
            is_repeat: false,
        })
    }

    pub(super) fn go_on(&mut self, folder: &Path, rows: Vec<AnswerRow>) {
        self.sittings.push(folder.into());
        let is_version_2 = rows.iter().all(|it| it.question != answers::SESSION);
        for row in rows {
            if let (answers::BEGAN, Some(part)) = (&*row.question, row.part) {
                self.attempts.entry(part).or_default().push(folder.into());
            }
            if is_version_2 {
                self.mark_version_2(&row);
            }
            self.answers.add(row);
        }
    }

    /// It had no rows for these. A part ended with its presence, and the parts with the closing SSQ.
    fn mark_version_2(&mut self, row: &AnswerRow) {
        let marks: &[&str] = match &*row.question {
            "presence" => &[answers::COMPLETED],
            "ssq_after_q1" if self.answers.stop().is_none() => {
                &[answers::FINISHED, answers::CLOSED]
            }
            _ => &[],
        };
        for &mark in marks {
            self.answers.add(AnswerRow {
                question: mark.into(),
                ..row.clone()
            });
        }
    }

    pub fn answer(&self, part: Option<usize>, question: &str) -> Option<&str> {
        Some(&self.answers.latest(part, question)?.answer)
    }

    pub fn has_begun(&self) -> bool {
        !self.attempts.is_empty()
    }

    /// Whether it was cut off with something still to do, if only its last questions.
    pub fn can_resume(&self) -> bool {
        self.answers.stop().is_none() && !self.answers.has(None, answers::CLOSED)
    }

    pub fn status(&self) -> SessionStatus {
        match self.answers.stop() {
            _ if self.exclusion.is_some() => SessionStatus::Excluded,
            _ if self.is_repeat => SessionStatus::Repeat,
            _ if self.answers.has(None, answers::FINISHED) => SessionStatus::Complete,
            Some(_) => SessionStatus::Stopped,
            None => SessionStatus::CutOff,
        }
    }

    /// Why it counts, or does not.
    pub fn reason(&self) -> String {
        match self.status() {
            SessionStatus::Complete if self.sittings.len() > 1 => {
                "cut off, resumed and finished".into()
            }
            SessionStatus::Complete => "finished".into(),
            SessionStatus::Stopped => self.answers.stop().map_or_else(String::new, |it| {
                let during = it.part.map(|_| format!(", in {}", it.condition));
                format!("stopped by {}{}", it.answer, during.unwrap_or_default())
            }),
            SessionStatus::CutOff => "cut off".into(),
            SessionStatus::Repeat => "a repeat: this participant had begun it before".into(),
            SessionStatus::Excluded => format!(
                "excluded: {}",
                self.exclusion.as_deref().unwrap_or_default()
            ),
        }
    }

    /// Each part that was reached, with its condition.
    pub fn parts(&self) -> BTreeMap<usize, &str> {
        let rows = self.answers.rows().iter();
        rows.filter_map(|it| Some((it.part?, &*it.condition)))
            .collect()
    }

    pub fn sitting_names(&self) -> String {
        Vec::from_iter(self.sittings.iter().map(|it| folder_name(it))).join(" + ")
    }
}
