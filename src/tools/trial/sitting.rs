//! Writes a sitting's folder. Nothing of it exists until its participant has agreed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use anyhow::Context;

use super::Protocol;
use crate::base::spreadsheet::{as_cell, as_text};
use crate::base::user_file::{self, FileBatch, MayReplace, UserFile};
use crate::content::language::Phrase;
use crate::content::questionnaire::{Questionnaire, item_name};
use crate::telemetry::folder::{ANSWERS, SSQ_SHEET};
use crate::telemetry::study::answers::{AnswerRow, COLUMNS, StandingAnswers, Timing};
use crate::telemetry::study::{PROTOCOL_COPY, QUESTIONNAIRE_COPIES};
use crate::telemetry::utc_now;

pub const RECORDING: &str = "recording.skerry";

pub struct Sitting {
    pub folder: PathBuf,
    answers: csv::Writer<UserFile>,
    standing: StandingAnswers,
    /// If the protocol asks it.
    ssq: Option<Questionnaire>,
    ssq_sheet: Vec<u8>,
}

fn cannot_keep(folder: &Path) -> String {
    format!("{}: cannot keep a trial's answers there", folder.display())
}

/// Finds out, before anyone is asked anything, whether their answers could be kept.
pub fn check_writable(study: &Path) -> anyhow::Result<()> {
    let probe = || fs::create_dir_all(study).and_then(|()| tempfile::tempfile_in(study));
    probe().map(drop).with_context(|| cannot_keep(study))
}

impl Sitting {
    /// Takes the number after the highest, so that no answers are written over and the numbers keep the order.
    pub fn claim(study: &Path, protocol: &Protocol) -> anyhow::Result<Self> {
        let claim = || {
            fs::create_dir_all(study)?;
            let taken = fs::read_dir(study)?.flatten();
            let highest = taken
                .filter_map(|it| it.file_name().to_str()?.parse::<u32>().ok())
                .max();
            let mut number = u64::from(highest.unwrap_or(0)) + 1;
            let folder = loop {
                let folder = study.join(format!("{number:03}"));
                match fs::create_dir(&folder) {
                    Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => number += 1,
                    made => break made.map(|()| folder)?,
                }
            };
            let mut batch = FileBatch::default();
            for (path, text) in copies(protocol)
                .into_iter()
                .chain([(ANSWERS.into(), COLUMNS.join(",") + "\n")])
            {
                batch.add_bytes(&folder.join(path), MayReplace::Nothing, text.as_bytes())?;
            }
            let file = batch.commit()?.pop().context("it was added last")?;
            anyhow::Ok(Self {
                folder,
                answers: csv::Writer::from_writer(file),
                standing: StandingAnswers::default(),
                ssq: protocol.asks.all().find(|it| it.name == "ssq").cloned(),
                ssq_sheet: Vec::new(),
            })
        };
        claim().with_context(|| cannot_keep(study))
    }

    /// Adds these rows, each with its time, and waits until they are on disk.
    pub fn append(
        &mut self,
        rows: impl IntoIterator<Item = (String, AnswerRow)>,
    ) -> anyhow::Result<()> {
        let append = || {
            for (utc, row) in rows {
                let part = row.part.map(|it| it.to_string()).unwrap_or_default();
                let names = [
                    &utc,
                    &row.participant,
                    &row.protocol,
                    &part,
                    &row.condition,
                    &row.question,
                ];
                let cells = names
                    .map(|it| as_text(it))
                    .into_iter()
                    .chain([as_cell(&row.answer)]);
                self.answers.write_record(cells.map(|it| it.into_owned()))?;
                self.standing.add(row);
            }
            self.answers.flush()?;
            self.answers.get_ref().file().sync_data()?;
            self.copy_ssq()
        };
        append().with_context(|| cannot_keep(&self.folder))
    }

    /// Keeps a sheet of each SSQ that this sitting has whole, for `skerry score`.
    fn copy_ssq(&mut self) -> anyhow::Result<()> {
        let Some(ssq) = &self.ssq else { return Ok(()) };
        let (mut sheet, items) = (csv::Writer::from_writer(Vec::new()), 0..ssq.items.len());
        sheet.write_record(
            ["participant".into()]
                .into_iter()
                .chain(items.clone().map(item_name)),
        )?;
        for row in self.standing.rows() {
            let Some(timing) = Timing::BOTH
                .into_iter()
                .find(|it| it.question(ssq, 0) == row.question)
            else {
                continue;
            };
            let answer = |item| {
                Some(
                    self.standing
                        .latest(row.part, &timing.question(ssq, item))?
                        .answer
                        .clone(),
                )
            };
            if let Some(answers) = items.clone().map(answer).collect::<Option<Vec<_>>>() {
                let part = row.part.map(|it| format!(" part {it}")).unwrap_or_default();
                let name = format!("{} ({}{part})", as_text(&row.participant), timing.word());
                sheet.write_record([name].into_iter().chain(answers))?;
            }
        }
        let sheet = sheet.into_inner()?;
        if sheet != self.ssq_sheet {
            user_file::write(
                &self.folder.join(SSQ_SHEET),
                MayReplace::Kind(b"participant,"),
                &sheet,
            )?;
            self.ssq_sheet = sheet;
        }
        Ok(())
    }

    /// Leaves the writing to a thread.
    pub fn into_writer(mut self) -> SittingWriter {
        let (rows, queue) = mpsc::channel();
        let folder = self.folder.clone();
        let write = move || {
            (queue.iter())
                .try_for_each(|first| self.append([first].into_iter().chain(queue.try_iter())))
        };
        SittingWriter {
            folder,
            rows,
            thread: thread::spawn(write),
        }
    }
}

fn copies(protocol: &Protocol) -> std::collections::BTreeMap<String, String> {
    let as_read = |text: &Phrase| protocol.language.say(text.clone());
    let own = [
        (format!("{}.toml", protocol.name), protocol.text.clone()),
        ("consent.txt".into(), as_read(&protocol.consent)),
        ("instructions.txt".into(), as_read(&protocol.instructions)),
    ];
    let own = own.map(|(name, text)| (format!("{PROTOCOL_COPY}/{name}"), text));
    let asked = (protocol.asks.all()).map(|it| {
        (
            format!("{QUESTIONNAIRE_COPIES}/{}.toml", it.name),
            it.text.clone(),
        )
    });
    own.into_iter().chain(asked).collect()
}

pub struct SittingWriter {
    pub folder: PathBuf,
    rows: Sender<(String, AnswerRow)>,
    thread: JoinHandle<anyhow::Result<()>>,
}

impl SittingWriter {
    pub fn send(&self, row: AnswerRow) {
        self.rows.send((utc_now(), row)).ok();
    }

    /// [`finish`](Self::finish) says why.
    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the last answers.
    pub fn finish(self) -> anyhow::Result<PathBuf> {
        drop(self.rows);
        let written = self.thread.join().expect("the writer does not panic");
        written.map(|()| self.folder)
    }
}
