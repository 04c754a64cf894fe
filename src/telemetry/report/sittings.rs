//! Which sittings of a study count, and which belong together.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::Run;
use crate::base::spreadsheet::Spreadsheet;

pub const RULE: &str = "A sitting counts only if it is its participant's first of that protocol, and was neither \
    stopped nor cut off before its closing questionnaire. Those who stop are often the sickest, so the means may understate sickness.";

/// What a trial's `answers.csv` says of its sitting.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SittingSummary {
    /// Its folder's name.
    pub number: String,
    pub protocol: String,
    began_utc: String,
    has_begun: bool,
    /// Who stopped it, unless that was in the closing questionnaire.
    stopped_by: Option<String>,
    has_closed: bool,
}

impl SittingSummary {
    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let mut sheet = Spreadsheet::open(BufReader::new(File::open(path)?), "question")?;
        let columns =
            ["utc", "protocol", "question", "answer"].map(|name| sheet.needed_column(name));
        let columns = columns.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
        let folder = std::path::absolute(path)?
            .parent()
            .and_then(Path::file_name)
            .map(|it| it.to_string_lossy().into());
        let mut sitting = Self {
            number: folder.unwrap_or_default(),
            ..Self::default()
        };
        while sheet.advance()? {
            let [utc, protocol, question, answer] =
                std::array::from_fn(|index| sheet.text(columns[index]).into_owned());
            match &*question.to_lowercase() {
                "consent" => (sitting.began_utc, sitting.protocol) = (utc, protocol),
                "began" => sitting.has_begun = true,
                "stopped_by" if !sitting.has_closed => sitting.stopped_by = Some(answer),
                other => sitting.has_closed |= other.starts_with("ssq_after"),
            }
        }
        Ok(sitting)
    }
}

/// The sittings of one protocol.
#[derive(Default)]
pub struct Study<'a> {
    pub counted: Vec<&'a Run>,
    /// Each with the reason.
    pub left_out: Vec<(&'a Run, String)>,
}

/// By protocol. One that was edited between sittings is two, and is named by its first sitting too.
pub fn studies(runs: &[Run]) -> Vec<(String, Study<'_>)> {
    let mut by_protocol = BTreeMap::<_, Vec<_>>::new();
    let none = SittingSummary::default();
    for run in runs {
        let sitting = run.sitting.as_ref().unwrap_or(&none);
        by_protocol
            .entry((sitting.protocol.clone(), run.about.protocol.clone()))
            .or_default()
            .push((run, sitting));
    }
    let names: Vec<String> = by_protocol.keys().map(|(name, _)| name.clone()).collect();
    let mut studies = Vec::new();
    for ((name, _), mut sittings) in by_protocol {
        sittings.sort_by_key(|&(_, sitting)| &sitting.began_utc);
        let (mut study, mut seen) = (Study::default(), BTreeSet::new());
        for &(run, sitting) in &sittings {
            let is_repeat = sitting.has_begun && !seen.insert(run.name.trim().to_lowercase());
            let is_whole = run.sitting.is_none() || sitting.has_closed;
            let reason = match &sitting.stopped_by {
                _ if is_repeat => Some("a repeat: this participant had begun it before".into()),
                Some(who) => Some(format!("stopped by {who}")),
                None => (!is_whole).then(|| "cut off".into()),
            };
            match reason {
                Some(reason) => study.left_out.push((run, reason)),
                None => study.counted.push(run),
            }
        }
        let name = match names.iter().filter(|other| **other == name).count() {
            1 => name,
            _ => format!("{name}, as it was for sitting {}", sittings[0].1.number),
        };
        studies.push((name, study));
    }
    studies
}
