//! A study's folder: a numbered folder for each participant, with their answers in it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use anyhow::Context;

use super::ssq;
use crate::base::spreadsheet::as_text;
use crate::base::user_file::{FileBatch, MayReplace, UserFile};
use crate::telemetry::folder::ANSWERS;

const COLUMNS: [&str; 7] = [
    "utc",
    "participant",
    "protocol",
    "part",
    "condition",
    "question",
    "answer",
];

pub(super) enum StudyLine {
    Answer(Vec<String>),
    Questionnaire(Vec<String>),
}

/// One participant's place in a study.
pub struct Sitting {
    pub folder: PathBuf,
    /// From 1.
    pub number: usize,
    /// `None` closes the files.
    pub(super) lines: Sender<Option<StudyLine>>,
    /// It says whether there were any answers.
    thread: JoinHandle<csv::Result<bool>>,
}

impl Sitting {
    /// Takes the first number that nobody has, so no answers are ever written over.
    pub fn claim(study: &Path) -> anyhow::Result<Self> {
        let claim = || {
            fs::create_dir_all(study)?;
            let mut number = 1;
            let folder = loop {
                let folder = study.join(format!("{number:03}"));
                match fs::create_dir(&folder) {
                    Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => number += 1,
                    made => break made.map(|()| folder)?,
                }
            };
            let mut batch = FileBatch::default();
            for name in [ANSWERS, "ssq.csv"] {
                batch.add_bytes(&folder.join(name), MayReplace::Nothing, &[])?;
            }
            let files = batch.commit()?.try_into().ok().expect("two were added");
            let (lines, queue) = mpsc::channel();
            let thread = thread::spawn(move || write(files, &queue));
            anyhow::Ok(Self {
                folder,
                number,
                lines,
                thread,
            })
        };
        claim().with_context(|| format!("{}: cannot keep a trial's answers there", study.display()))
    }

    /// Waits for the last answers. Of someone who did not agree to take part, nothing is kept.
    pub fn finish(self) -> anyhow::Result<Option<PathBuf>> {
        self.lines.send(None).ok();
        let written = self.thread.join().expect("the writer does not panic");
        let explain = || format!("{}: cannot keep the answers", self.folder.display());
        if written.with_context(explain)? {
            return Ok(Some(self.folder));
        }
        fs::remove_dir_all(&self.folder).with_context(explain)?;
        Ok(None)
    }
}

fn write(files: [UserFile; 2], queue: &Receiver<Option<StudyLine>>) -> csv::Result<bool> {
    let [mut answers, mut questionnaires] = files.map(csv::Writer::from_writer);
    let items = (0..ssq::ITEMS.len()).map(ssq::column);
    answers.write_record(COLUMNS)?;
    questionnaires.write_record(["participant".into()].into_iter().chain(items))?;
    questionnaires.flush()?;
    let mut has_answers = false;
    for line in queue.iter().map_while(|line| line) {
        let (file, cells) = match line {
            StudyLine::Answer(cells) => (&mut answers, cells),
            StudyLine::Questionnaire(cells) => (&mut questionnaires, cells),
        };
        file.write_record(cells.iter().map(|cell| as_text(cell).into_owned()))?;
        file.flush()?;
        file.get_ref().file().sync_data()?;
        has_answers = true;
    }
    Ok(has_answers)
}
