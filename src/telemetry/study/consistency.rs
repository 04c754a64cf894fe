//! People mend `answers.csv` by hand. A slip must be named, and not become a result.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};

use super::answers::{self, AnswerRow, Timing};
use super::measures::plain_questions;
use super::{Study, StudySession, is_same_name};
use crate::content::unknown;

/// A row of one of these says that a step was done, whatever its answer.
const MARKS: [&str; 8] = [
    answers::CONSENT,
    answers::SIMULATED,
    answers::INSTRUCTED,
    answers::RESTED,
    answers::BEGAN,
    answers::COMPLETED,
    answers::FINISHED,
    answers::CLOSED,
];

/// Of one file, which has some rows.
pub(super) fn check_rows(rows: &[AnswerRow]) -> anyhow::Result<()> {
    let first = &rows[0];
    ensure!(
        first.question == answers::CONSENT,
        "{}the first row must be `consent`; the rows' order matters, so undo any sorting",
        first.place()
    );
    for row in rows {
        let cause = if !is_same_name(&row.participant, &first.participant)
            || !is_same_name(&row.protocol, &first.protocol)
        {
            "every row must have the `participant` and `protocol` of the first"
        } else if row.part.is_some() == row.condition.is_empty() {
            "a row has both a `part` and a `condition`, or neither"
        } else if MARKS.contains(&&*row.question) && !is_same_name(&row.answer, "yes") {
            "this answer can only be `yes`; to leave someone out, use `skerry exclude`"
        } else {
            continue;
        };
        bail!("{}{cause}", row.place());
    }
    Ok(())
}

impl Study {
    pub(super) fn check_answers(&self) -> anyhow::Result<()> {
        let mut once = BTreeSet::from_iter(plain_questions());
        for it in &self.questionnaires {
            let items =
                (0..it.items.len()).flat_map(|item| Timing::BOTH.map(|at| at.question(it, item)));
            once.extend(items);
        }
        self.sessions
            .iter()
            .try_for_each(|it| self.check_session(it, &once))
    }

    /// Each of `once` is answered at most once in a part, unless it is the rating on the course.
    fn check_session(&self, session: &StudySession, once: &BTreeSet<String>) -> anyhow::Result<()> {
        let listed = &self.about[&session.sittings[0]].conditions;
        let rating = self.rating().map(|it| &it.name);
        let (mut conditions, mut answered) = (BTreeMap::new(), BTreeSet::new());
        for row in session.answers.rows() {
            let AnswerRow {
                part,
                condition,
                question,
                ..
            } = row;
            let names = listed.iter().map(|it| &it.name);
            let first = *conditions.entry(part).or_insert(condition);
            let is_own = answers::OWN_QUESTIONS.contains(&&**question)
                || question.starts_with(answers::NOTICED);
            let cause = if part.is_some()
                && !listed.is_empty()
                && names.clone().all(|it| it != condition)
            {
                unknown("condition", condition, names).text
            } else if first != condition {
                format!(
                    "this part's condition is `{first}` in an earlier row, and `{condition}` here"
                )
            } else if !is_own && !once.contains(question) {
                format!(
                    "the protocol has no question `{question}`; for a remark of your own, use `note`"
                )
            } else if !is_own && Some(question) != rating && !answered.insert((part, question)) {
                format!("`{question}` is answered twice here; delete the row that is wrong")
            } else {
                continue;
            };
            bail!("{}{cause}", row.place());
        }
        Ok(())
    }
}
