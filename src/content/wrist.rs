//! `wrist/`: the pages of the wrist instrument, as rows of widgets. `docs/mods.md` lists them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{Content, ContentError, Files, Source};
use crate::state::settings::ContentName;

/// From where the wrist is read. No text in the game is smaller.
pub const SMALLEST_TEXT_DEG: f32 = 1.5;
/// The face is this many degrees high and wide, inside its frame.
const ROOM_DEG: [f32; 2] = [13.2, 18.6];
/// A line is this many times as high as its text, and a letter at least this many as wide.
const LINE: f32 = 1.25;
const LETTER: f32 = 0.5;
const MOST_IN_A_ROW: usize = 4;
const MOST_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Widget {
    Health,
    Flares,
    Lives,
    Score,
    Clock,
    Enemies,
    Exposure,
    Objective,
    Message,
    Gunners,
    Rule,
    FrameGraph,
    FrameTimes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WristRow {
    /// It comes before the widgets.
    pub text: Option<String>,
    #[serde(default)]
    pub widgets: Vec<Widget>,
    #[serde(default = "usual_size_deg")]
    pub size_deg: f32,
}

fn usual_size_deg() -> f32 {
    1.54
}

pub struct WristPage(pub Vec<WristRow>);

impl WristPage {
    /// Whether it changes on every frame.
    pub fn is_restless(&self) -> bool {
        self.0
            .iter()
            .flat_map(|row| &row.widgets)
            .any(|it| matches!(it, Widget::FrameGraph | Widget::FrameTimes))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PageFile {
    rows: Spanned<Vec<Spanned<WristRow>>>,
}

pub(super) fn load_all(files: &Files) -> Result<BTreeMap<String, WristPage>, ContentError> {
    let load = |(name, path): (String, String)| {
        let source = files.read(&path)?;
        ContentName::try_from(name.clone()).map_err(|cause| source.whole().error(cause))?;
        Ok((name, read(&source)?))
    };
    files.list("wrist", "toml").into_iter().map(load).collect()
}

fn read(source: &Source) -> Result<WristPage, ContentError> {
    let PageFile { rows } = source.toml()?;
    let whole = source.at(rows.span());
    let check = |row: Spanned<WristRow>| {
        let (here, row) = (source.at(row.span()), row.into_inner());
        if row.size_deg < SMALLEST_TEXT_DEG {
            return Err(here.error(format!(
                "this text is too small to read; `size_deg` is at least {SMALLEST_TEXT_DEG}"
            )));
        }
        match row.widgets.len() + usize::from(row.text.is_some()) {
            1..=MOST_IN_A_ROW => Ok(row),
            _ => Err(here.error(format!(
                "a row has `text` or `widgets`, and at most {MOST_IN_A_ROW} in all"
            ))),
        }
    };
    let rows = ContentError::gather(rows.into_inner().into_iter().map(check))?;
    let height_deg = |row: &WristRow| {
        let width_deg = row
            .text
            .as_ref()
            .map_or(0.0, |it| it.chars().count() as f32 * row.size_deg * LETTER);
        let is_rule = row.text.is_none() && row.widgets == [Widget::Rule];
        (width_deg / ROOM_DEG[1]).ceil().max(1.0) * row.size_deg * LINE * f32::from(!is_rule)
    };
    match rows.len() <= MOST_ROWS && rows.iter().map(height_deg).sum::<f32>() <= ROOM_DEG[0] {
        true => Ok(WristPage(rows)),
        false => {
            Err(whole.error("these rows do not fit on the wrist, which has room for six lines"))
        }
    }
}

impl Content {
    /// The page of that name. A mod that is no longer there leaves the usual one.
    pub fn wrist_page(&self, name: ContentName) -> &WristPage {
        self.wrist_pages
            .get(name.as_str())
            .unwrap_or(&self.wrist_pages[ContentName::STATUS.as_str()])
    }
}
