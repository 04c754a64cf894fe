//! What is kept of a live sitting, from the moment that its participant agrees.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::sitting::{RECORDING, SittingWriter};
use super::{Admission, Enrolment, Handicap, Procedure, Protocol, Sitting};
use crate::content::Content;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::Session;
use crate::state::parts::Phase;
use crate::state::settings::Settings;
use crate::telemetry::study::answers::AnswerRow;
use crate::telemetry::{ConditionSettings, RunInfo};

/// Its clones share one sitting, so that whoever started the game can close it when that has gone.
#[derive(Clone)]
pub struct SittingKeeper {
    admission: Admission,
    content: Arc<Content>,
    stage: Arc<Stage>,
    writer: Arc<Mutex<Option<SittingWriter>>>,
}

/// The `run.json` of a sitting by someone whose own settings these are.
pub fn run_info(
    protocol: &Protocol,
    enrolment: &Enrolment,
    own: Settings,
    content: &Content,
) -> anyhow::Result<RunInfo> {
    let mut about = RunInfo {
        participant: Some(enrolment.participant.clone()),
        protocol: Some(protocol.digest_text()),
        simulated: enrolment.is_simulated,
        ..RunInfo::new(content)
    };
    for condition in &protocol.conditions {
        let mut settings = own.after(&condition.changes, &content.presets)?.listed();
        let Handicap {
            latency,
            drop_every,
        } = condition.handicap;
        settings.insert(
            "added_latency_ms".into(),
            format!("{:.1}", latency.as_secs_f32() * 1000.0),
        );
        settings.insert(
            "drop_every".into(),
            drop_every.map_or("never".into(), |it| it.to_string()),
        );
        about.conditions.push(ConditionSettings {
            name: condition.name.clone(),
            settings,
        });
    }
    Ok(about)
}

impl SittingKeeper {
    pub fn new(admission: Admission, content: Arc<Content>, stage: Arc<Stage>) -> Self {
        Self {
            admission,
            content,
            stage,
            writer: Arc::default(),
        }
    }

    fn writer(&self) -> MutexGuard<'_, Option<SittingWriter>> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The level, waiting in its menu.
    pub fn opening(&self, settings: Settings) -> Opening {
        Opening {
            phase: Phase::Menu,
            settings,
            ..Opening::of(self.stage.clone(), 0)
        }
    }

    /// Makes the sitting's folder and admits its participant. It gives the session that is recorded there, the
    /// folder, and its `run.json`.
    pub(super) fn open(
        &self,
        procedure: &mut Procedure,
        own: Settings,
    ) -> anyhow::Result<(Session, PathBuf, RunInfo)> {
        let enrolment = self.admission.enrol(&procedure.protocol)?;
        let about = run_info(&procedure.protocol, &enrolment, own, &self.content)?;
        let sitting = Sitting::claim(&self.admission.study, &procedure.protocol)?;
        let folder = sitting.folder.clone();
        let session = Session::start(
            self.content.clone(),
            self.opening(own),
            Some(&folder.join(RECORDING)),
        )?;
        *self.writer() = Some(sitting.into_writer());
        procedure.admit(&enrolment);
        Ok((session, folder, about))
    }

    pub(super) fn keep(&self, row: AnswerRow) {
        self.writer().as_ref().inspect(|it| it.send(row));
    }

    pub(super) fn has_failed(&self) -> bool {
        self.writer()
            .as_ref()
            .is_some_and(SittingWriter::has_failed)
    }

    /// Waits for the last answers. There is no folder if nobody agreed.
    pub fn finish(&self) -> anyhow::Result<Option<PathBuf>> {
        self.writer().take().map(SittingWriter::finish).transpose()
    }
}
