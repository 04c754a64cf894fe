//! `skerry check`: all that would stop content loading, and all that would spoil it once it had.
//! `docs/tools.md` lists the problems.
//!
//! Start with [`Findings::of`].

mod doorways;
mod languages;
mod level;
mod loose;
mod objectives;

mod shared;
mod target;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub use languages::all_wordings;
pub use target::CheckTarget;

use crate::content::{Content, ContentError, Files, Problem, ProblemKind};
use crate::tools::trial::Protocol;

/// Each file that is at fault costs another reading of the rest.
const MOST_BROKEN_FILES: usize = 50;

#[derive(Default)]
pub struct Findings {
    pub problems: BTreeSet<Problem>,
    /// These do not fail the check.
    pub warnings: BTreeSet<Problem>,
    /// The names of what could not be read, so that whatever names them is not blamed too.
    unread: Vec<String>,
}

impl Findings {
    pub fn of(target: CheckTarget) -> Self {
        let mut findings = Self::default();
        findings.warnings.extend(target.files.misplaced());
        let Some(content) = findings.load(target.files.clone()).map(Arc::new) else {
            return findings;
        };
        let blockers = findings.problems.clone();
        shared::check(&content, &mut findings);
        languages::check(&content, target.is_the_game(), &mut findings);
        findings
            .problems
            .retain(|it| target.covers(&it.origin) || blockers.contains(it));
        if let Some(Err(error)) = target
            .as_a_mod
            .clone()
            .filter(|_| blockers.is_empty())
            .map(Content::load)
        {
            let refusals = error
                .problems()
                .iter()
                .filter(|it| !findings.problems.contains(it));
            findings.warnings.extend(refusals.cloned());
        }
        if let Some(path) = target.protocol() {
            findings.note(Protocol::load(&path.to_string_lossy(), &content));
        }
        for name in target.levels(&content) {
            level::check(&name, &content, &mut findings);
        }
        findings
    }

    /// Reads the content, with each file that is at fault taken away.
    fn load(&mut self, mut files: Files) -> Option<Content> {
        for _ in 0..MOST_BROKEN_FILES {
            let error = match Content::load(files.clone()) {
                Ok(content) => return Some(content),
                Err(error) => error,
            };
            let masked = error.problems().iter().filter(|it| files.mask(&it.origin));
            let stems = masked.filter_map(|it| {
                Some(
                    Path::new(it.origin.file_name())
                        .file_stem()?
                        .to_str()?
                        .to_lowercase(),
                )
            });
            let stems: Vec<String> = stems.collect();
            self.note::<()>(Err(error));
            if stems.is_empty() {
                break;
            }
            self.unread.extend(stems);
        }
        None
    }

    fn note<T>(&mut self, result: Result<T, ContentError>) -> Option<T> {
        let is_its_own = |problem: &&Problem| match &problem.kind {
            ProblemKind::UnknownName(name) => !self.unread.contains(name),
            ProblemKind::Other => true,
        };
        result
            .map_err(|error| {
                self.problems
                    .extend(error.problems().iter().filter(is_its_own).cloned())
            })
            .ok()
    }
}

impl From<ContentError> for Findings {
    fn from(error: ContentError) -> Self {
        Self {
            problems: error.problems().iter().cloned().collect(),
            ..Self::default()
        }
    }
}
