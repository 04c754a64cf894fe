//! Who is about to sit: someone new, a replacement, or someone who is coming back.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::Protocol;
use crate::base::user_file::UserFile;
use crate::telemetry::folder::ANSWERS;
use crate::telemetry::study::answers::{self, StandingAnswers};
use crate::telemetry::study::{
    PROTOCOL_COPY, SessionStatus, Study, StudySession, folder_name, is_same_name, run_folders,
};

const LONGEST_NAME_CHARS: usize = 100;

/// What the operator has asked for.
#[derive(Clone, Default)]
pub struct Admission {
    pub study: PathBuf,
    pub participant: Option<String>,
    pub session: Option<usize>,
    /// Only a sitting that was cut off will do.
    pub must_resume: bool,
    pub replaces: Option<String>,
}

#[derive(Clone)]
pub struct Enrolment {
    pub participant: String,
    /// Among the participant's own, from 1.
    pub session: usize,
    /// Of the protocol's orders of conditions, from 1.
    pub order: usize,
    pub replaces: Option<String>,
    /// The name of the sitting that was cut off.
    pub resumes: Option<String>,
    pub is_simulated: bool,
    /// Those that this session has already.
    pub answers: StandingAnswers,
}

impl Enrolment {
    pub fn first(participant: &str, order: usize) -> Self {
        Self {
            participant: participant.into(),
            session: 1,
            order,
            replaces: None,
            resumes: None,
            is_simulated: false,
            answers: StandingAnswers::default(),
        }
    }

    /// The questions and answers that say all this in `answers.csv`.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let rows = [
            (answers::SESSION, Some(self.session.to_string())),
            (answers::ORDER, Some(self.order.to_string())),
            (answers::REPLACES, self.replaces.clone()),
            (answers::RESUMES, self.resumes.clone()),
            (answers::SIMULATED, self.is_simulated.then(|| "yes".into())),
        ];
        rows.into_iter()
            .filter_map(|(question, answer)| Some((question, answer?)))
    }
}

/// A study's folder, as it bears on one protocol.
pub(super) struct StudyRoster {
    studies: Vec<Study>,
    /// An index into those.
    own: Option<usize>,
}

impl StudyRoster {
    /// Made-up participants and real ones never share a folder.
    pub fn read(folder: &Path, protocol: &Protocol, is_simulated: bool) -> anyhow::Result<Self> {
        let folders = if folder.exists() {
            run_folders(folder)?
        } else {
            Vec::new()
        };
        let name = folder.display();
        ensure!(
            folders != [folder],
            "{name}: that is one run's folder; give the study's, or a new one"
        );
        let studies = Study::read_all(&folders)?;
        let others = if is_simulated { "real" } else { "simulated" };
        ensure!(
            studies.iter().all(|it| it.is_simulated == is_simulated),
            "{name}: this study has {others} participants; choose another folder with `--study`"
        );
        let digest = Some(protocol.digest_text());
        let own = studies
            .iter()
            .position(|it| it.protocol == protocol.name && it.digest == digest);
        Ok(Self { studies, own })
    }

    fn sessions(&self) -> &[StudySession] {
        self.own.map_or(&[], |it| &self.studies[it].sessions)
    }

    fn latest(&self, participant: &str) -> Option<&StudySession> {
        self.sessions()
            .iter()
            .rfind(|it| is_same_name(&it.participant, participant))
    }

    fn replacement_for(&self, participant: &str) -> Option<&str> {
        self.studies[self.own?].replacement_for(participant)
    }

    /// Those that nobody has been given, from the lowest.
    pub fn free_orders(&self) -> impl Iterator<Item = usize> {
        (1..).filter(|&order| self.sessions().iter().all(|it| it.order != order))
    }

    /// Those that nobody in the whole folder has.
    pub fn free_names(&self, prefix: &str) -> impl Iterator<Item = String> {
        let everyone = || self.studies.iter().flat_map(|it| &it.sessions);
        let names = (1..).map(move |number| format!("{prefix}{number}"));
        names.filter(move |name| everyone().all(|it| !is_same_name(&it.participant, name)))
    }

    fn resumable(&self) -> Option<&StudySession> {
        let is_open = |it: &&StudySession| {
            let is_latest = self
                .latest(&it.participant)
                .is_some_and(|latest| std::ptr::eq(latest, *it));
            it.can_resume()
                && is_latest
                && it.exclusion.is_none()
                && self.replacement_for(&it.participant).is_none()
        };
        self.sessions().iter().rfind(is_open)
    }
}

impl Admission {
    /// It only reads the study.
    pub fn enrol(&self, protocol: &Protocol) -> anyhow::Result<Enrolment> {
        let roster = StudyRoster::read(&self.study, protocol, false)?;
        let enrol = || {
            let name = match (&self.participant, roster.resumable()) {
                (Some(name), _) => name.trim().into(),
                (None, Some(open)) if self.must_resume => open.participant.clone(),
                (None, None) if self.must_resume => {
                    bail!("no sitting of `{}` is waiting to be resumed", protocol.name)
                }
                (None, _) => roster.free_names("P").next().unwrap_or_default(),
            };
            let is_plain = (1..=LONGEST_NAME_CHARS).contains(&name.chars().count())
                && !name.contains(char::is_control);
            ensure!(
                is_plain,
                "a participant's name has from 1 to {LONGEST_NAME_CHARS} letters, on one line"
            );
            match roster.latest(&name) {
                Some(latest) => self.come_back(latest, &roster),
                None => self.come_first(&name, protocol, &roster),
            }
        };
        enrol().with_context(|| self.study.display().to_string())
    }

    fn come_first(
        &self,
        name: &str,
        protocol: &Protocol,
        roster: &StudyRoster,
    ) -> anyhow::Result<Enrolment> {
        let versions = roster
            .studies
            .iter()
            .filter(|it| it.protocol == protocol.name);
        if let Some(earlier) = versions
            .flat_map(|it| &it.sessions)
            .rfind(|it| is_same_name(&it.participant, name))
        {
            bail!(
                "`{name}` took part in another version of this protocol, in sitting {}; give another name, or go back to the version in that sitting's `{PROTOCOL_COPY}` folder",
                earlier.sitting_names()
            );
        }
        ensure!(
            !self.must_resume && self.session.is_none_or(|it| it == 1),
            "nobody named `{name}` has taken part in `{}`",
            protocol.name
        );
        let Some(dropout) = &self.replaces else {
            return Ok(Enrolment::first(
                name,
                roster.free_orders().next().unwrap_or(1),
            ));
        };
        let latest = roster
            .latest(dropout)
            .with_context(|| format!("nobody named `{dropout}` has taken part"))?;
        if let Some(other) = roster.replacement_for(dropout) {
            bail!("`{other}` has replaced `{dropout}` already");
        }
        ensure!(
            latest.status() != SessionStatus::Complete || latest.number < protocol.sessions(),
            "`{dropout}` finished, and counts; to replace them, first use `skerry exclude`"
        );
        Ok(Enrolment {
            replaces: Some(latest.participant.clone()),
            ..Enrolment::first(name, latest.order)
        })
    }

    fn come_back(&self, latest: &StudySession, roster: &StudyRoster) -> anyhow::Result<Enrolment> {
        let (name, number, next) = (&latest.participant, latest.number, latest.number + 1);
        ensure!(
            self.replaces.is_none(),
            "`{name}` has an order already, so cannot replace anyone"
        );
        ensure!(
            latest.exclusion.is_none(),
            "`{name}` is {}",
            latest.reason()
        );
        if let Some(other) = roster.replacement_for(name) {
            bail!("`{name}` has been replaced by `{other}`");
        }
        let again = Enrolment::first(name, latest.order);
        let last = latest.sittings.last().context("a session has a sitting")?;
        match self.session {
            Some(session) if session == next && !self.must_resume => {
                Ok(Enrolment { session, ..again })
            }
            session if latest.can_resume() && session.is_none_or(|it| it == number) => {
                UserFile::reopen(&last.join(ANSWERS))
                    .with_context(|| format!("cannot resume `{name}`'s sitting"))?;
                Ok(Enrolment {
                    session: number,
                    resumes: Some(folder_name(last)),
                    answers: latest.answers.clone(),
                    ..again
                })
            }
            _ => bail!(
                "`{name}`'s last session was number {number} ({}); add `--session {next}` to bring them back, or give another name",
                latest.reason()
            ),
        }
    }
}
