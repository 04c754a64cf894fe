//! The wrist's page for a rating.

use bevy::prelude::*;

use super::TEXT_PX;
use crate::content::language::Phrase;
use crate::view::Dial;
use crate::view::panels::style::{self, Fonts};

/// The menu has room for a longer one.
const LONGEST_QUESTION_CHARS: usize = 44;

pub(super) fn write(dial: &Dial, fonts: &Fonts, mut page: EntityCommands) {
    let middle = Node {
        flex_grow: 1.0,
        justify_content: JustifyContent::SpaceEvenly,
        ..style::row(0.0)
    };
    let arrow = |sign: &str, end: i16| {
        fonts.body(
            Phrase::verbatim(sign),
            90.0,
            if dial.value == end {
                style::SLATE
            } else {
                style::BRASS
            },
        )
    };
    let [least, most] = dial.ends.each_ref().map(|(number, meaning)| {
        fonts.body(
            Phrase::Verbatim(format!("{number}: {meaning}")),
            TEXT_PX,
            style::MIST,
        )
    });
    let question = match dial.question.chars().count() {
        ..=LONGEST_QUESTION_CHARS => Phrase::verbatim(&dial.question),
        _ => "gauge-your-answer".into(),
    };
    page.insert(children![
        fonts.body(question, TEXT_PX, style::CREAM),
        (
            middle,
            children![
                arrow("◀", dial.ends[0].0),
                fonts.body(dial.value, 160.0, style::CREAM),
                arrow("▶", dial.ends[1].0),
            ]
        ),
        least,
        most,
    ]);
}
