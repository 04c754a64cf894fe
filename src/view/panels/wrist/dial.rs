//! The wrist's page for a rating.

use bevy::prelude::*;

use super::TEXT_PX;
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
    let arrow = |sign, end: i16| {
        fonts.body(
            sign,
            90.0,
            if dial.value == end {
                style::SLATE
            } else {
                style::BRASS
            },
        )
    };
    let [least, most] = dial
        .ends
        .each_ref()
        .map(|(number, meaning)| fonts.body(&format!("{number}: {meaning}"), TEXT_PX, style::MIST));
    let question = match dial.question.chars().count() {
        ..=LONGEST_QUESTION_CHARS => &dial.question,
        _ => "Your answer",
    };
    page.insert(children![
        fonts.body(question, TEXT_PX, style::CREAM),
        (
            middle,
            children![
                arrow("◀", dial.ends[0].0),
                fonts.body(&dial.value.to_string(), 160.0, style::CREAM),
                arrow("▶", dial.ends[1].0),
            ]
        ),
        least,
        most,
    ]);
}
