//! A study's folder, read back: who took part, which sessions count, and what was measured.
//! `docs/trials.md` describes the folder.
//!
//! Start with [`Study::read_all`]. `answers.rs` has the one file that it all comes from.

pub mod answers;
mod consistency;
pub mod measures;
mod session;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

pub use session::{SessionStatus, StudySession, is_same_name};

use super::folder::{ANSWERS, FRAMES};
use super::{ConditionSettings, RunInfo};
use crate::content::Files;
use crate::content::questionnaire::Questionnaire;
use answers::AnswerRow;

/// In a sitting's folder: the protocol as it was, with its texts.
pub const PROTOCOL_COPY: &str = "protocol";
pub const QUESTIONNAIRE_COPIES: &str = "protocol/questionnaires";
/// In a sitting's folder: why its participant is left out.
pub const EXCLUSION: &str = "excluded.txt";
/// A sitting of version 2 kept no copies, and asked these.
const FIRST_QUESTIONNAIRES: [&str; 3] = ["fms", "ssq", "presence"];

/// The sessions of one version of one protocol.
pub struct Study {
    pub protocol: String,
    pub digest: Option<String>,
    pub is_simulated: bool,
    pub questionnaires: Vec<Questionnaire>,
    /// Each sitting's `run.json`.
    pub about: BTreeMap<PathBuf, RunInfo>,
    /// In the order in which they began.
    pub sessions: Vec<StudySession>,
}

/// `folder` if it is a run's or a sitting's, and otherwise each such folder in it, in order.
pub fn run_folders(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let is_run = |folder: &Path| folder.join(FRAMES).is_file() || is_sitting(folder);
    let entries = fs::read_dir(folder)
        .with_context(|| format!("{}: cannot open this folder", folder.display()))?;
    if is_run(folder) {
        return Ok(vec![folder.into()]);
    }
    let mut found = Vec::from_iter(
        entries
            .flatten()
            .map(|it| it.path())
            .filter(|it| is_run(it)),
    );
    found.sort_by_cached_key(|it| (folder_name(it).parse::<u64>().ok(), it.clone()));
    Ok(found)
}

pub fn is_sitting(folder: &Path) -> bool {
    [ANSWERS, QUESTIONNAIRE_COPIES]
        .iter()
        .any(|it| folder.join(it).exists())
}

pub fn folder_name(folder: &Path) -> String {
    let whole = std::path::absolute(folder).unwrap_or_default();
    let name = whole.file_name().unwrap_or(folder.as_os_str());
    name.to_string_lossy().into()
}

impl Study {
    /// Those of the sittings among `folders`. Two protocols are never pooled, nor two versions of one.
    pub fn read_all(folders: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        let mut studies: Vec<Self> = Vec::new();
        for folder in folders.iter().filter(|it| it.join(ANSWERS).is_file()) {
            let mut rows = answers::read(&folder.join(ANSWERS))?;
            if rows.is_empty() {
                continue;
            }
            consistency::check_rows(&rows)?;
            let about = RunInfo::read(folder)?;
            for row in &mut rows {
                let listed = about
                    .conditions
                    .iter()
                    .find(|it| is_same_name(&it.name, &row.condition));
                listed.inspect(|it| row.condition.clone_from(&it.name));
            }
            let first = &rows[0];
            let digest = about.protocol.clone();
            let is_simulated = rows.iter().any(|it| it.question == answers::SIMULATED);
            let is_its_own = |it: &Self| {
                is_same_name(&it.protocol, &first.protocol)
                    && (&it.digest, it.is_simulated) == (&digest, is_simulated)
            };
            let index = studies.iter().position(is_its_own);
            if index.is_none() {
                studies.push(Self {
                    protocol: first.protocol.clone(),
                    digest,
                    is_simulated,
                    questionnaires: Vec::new(),
                    about: BTreeMap::new(),
                    sessions: Vec::new(),
                });
            }
            let index = index.unwrap_or(studies.len() - 1);
            studies[index].about.insert(folder.clone(), about);
            studies[index].add(folder, rows)?;
        }
        for study in &mut studies {
            study.questionnaires = questionnaires_in(study.about.keys())?;
            study.check_answers()?;
        }
        Ok(studies)
    }

    fn add(&mut self, folder: &Path, rows: Vec<AnswerRow>) -> anyhow::Result<()> {
        let mut new = StudySession::of(folder, &rows)?;
        let is_theirs = |it: &StudySession| is_same_name(&it.participant, &new.participant);
        let earlier_exclusion = self.sessions.iter().filter(|it| is_theirs(it));
        let exclusion = earlier_exclusion
            .filter_map(|it| it.exclusion.clone())
            .next();
        new.exclusion = new.exclusion.take().or(exclusion);
        for own in self.sessions.iter_mut().filter(|it| is_theirs(it)) {
            own.exclusion.clone_from(&new.exclusion);
        }
        let is_the_same = |it: &StudySession| is_theirs(it) && it.number == new.number;
        let began = |sitting: &Path| self.about[sitting].started_utc.as_ref();
        let mut earlier = self
            .sessions
            .iter()
            .filter(|it| is_the_same(it))
            .flat_map(|it| &it.sittings);
        if let Some(twin) = earlier.find(|it| began(it).is_some() && began(it) == began(folder)) {
            bail!(
                "{} and {} are copies of one sitting; move one out of the study",
                twin.display(),
                folder.display()
            );
        }
        let resumes = rows.iter().any(|it| it.question == answers::RESUMES);
        match self.sessions.iter().rposition(is_the_same) {
            Some(index) if resumes => self.sessions[index].go_on(folder, rows),
            _ => {
                let is_repeat = self
                    .sessions
                    .iter()
                    .any(|it| is_the_same(it) && it.has_begun());
                new.is_repeat = is_repeat;
                new.go_on(folder, rows);
                self.sessions.push(new);
            }
        }
        Ok(())
    }

    /// For each session, its participant's place among them all, in the order in which they first came.
    pub fn participant_numbers(&self) -> Vec<usize> {
        let mut places = BTreeMap::new();
        let mut number = |session: &StudySession| {
            let next = places.len();
            *places
                .entry(session.participant.trim().to_lowercase())
                .or_insert(next)
        };
        self.sessions.iter().map(&mut number).collect()
    }

    /// Each participant's sessions, in that order.
    pub fn participants(&self) -> Vec<Vec<&StudySession>> {
        let mut people = Vec::new();
        for (session, number) in self.sessions.iter().zip(self.participant_numbers()) {
            people.resize_with(people.len().max(number + 1), Vec::new);
            people[number].push(session);
        }
        people
    }

    /// As its first sitting's `run.json` has them. One of version 2 has none.
    pub fn listed_conditions(&self) -> &[ConditionSettings] {
        self.about.values().next().map_or(&[], |it| &it.conditions)
    }

    /// Each that anyone reached: as the protocol lists them, or else as they first came.
    pub fn conditions(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for name in self.sessions.iter().flat_map(|it| it.parts().into_values()) {
            names.extend(names.iter().all(|it| it != name).then(|| name.into()));
        }
        let listed = self.listed_conditions();
        names.sort_by_key(|name| listed.iter().position(|it| it.name == *name));
        names
    }

    /// Whoever was given this participant's order of conditions.
    pub fn replacement_for(&self, participant: &str) -> Option<&str> {
        let replaces = |it: &&StudySession| {
            (it.answer(None, answers::REPLACES)).is_some_and(|it| is_same_name(it, participant))
        };
        Some(&self.sessions.iter().find(replaces)?.participant)
    }
}

/// From the first sitting that still has its copies.
fn questionnaires_in<'a>(
    mut sittings: impl Iterator<Item = &'a PathBuf>,
) -> anyhow::Result<Vec<Questionnaire>> {
    let Some(entries) = sittings.find_map(|it| fs::read_dir(it.join(QUESTIONNAIRE_COPIES)).ok())
    else {
        let all = FIRST_QUESTIONNAIRES
            .into_iter()
            .map(Questionnaire::built_in);
        return Ok(all.collect::<Result<_, _>>()?);
    };
    let mut paths = Vec::from_iter(entries.flatten().map(|it| it.path()));
    paths.retain(|it| crate::content::has_extension(it, "toml"));
    paths.sort();
    let read = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Questionnaire::parse(&name, &Files::read_from_disk(path)?)?)
    };
    paths.iter().map(read).collect()
}
