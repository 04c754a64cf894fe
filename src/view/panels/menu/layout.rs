//! Lays a page of the menu out.

use bevy::prelude::*;

use super::pages::{Choice, MenuPage, MenuRow, MenuScreen, RowControl};
use crate::content::language::Phrase;
use crate::view::panels::style::{self, Fonts};

/// At the menu's distance this is 1.8° high.
const TEXT_PX: f32 = 46.0;
const TITLE_PX: f32 = 110.0;
/// It leaves the room that `content::wrapping` counts on.
const PROMPT_TITLE_PX: f32 = 64.0;
const BUTTON_PX: f32 = 74.0;
/// The heading takes this much, which puts the first button where the player is already looking.
/// It gives way to a seventh button, and takes more for a long list.
const HEADING_PX: f32 = 420.0;

pub(super) fn write(page: &MenuPage, fonts: &Fonts, mut root: EntityCommands) {
    let buttons = match page {
        MenuPage::Choices {
            title,
            line,
            buttons,
        } => {
            root.with_child(heading(title, TITLE_PX, line, fonts));
            buttons
        }
        MenuPage::Prompt {
            title,
            line,
            buttons,
        } => {
            root.with_child(heading(title, PROMPT_TITLE_PX, line, fonts));
            buttons
        }
        MenuPage::Settings {
            tabs,
            open,
            rows,
            buttons,
        } => {
            root.with_children(|page| {
                let strip = Node {
                    margin: UiRect::bottom(px(12)),
                    flex_wrap: FlexWrap::Wrap,
                    justify_content: JustifyContent::Center,
                    row_gap: px(10),
                    ..style::row(10.0)
                };
                page.spawn(strip).with_children(|strip| {
                    for (label, choice) in tabs {
                        let colour = if choice.then == Some(MenuScreen::Settings(*open, 0)) {
                            style::BRASS.lighter(0.15)
                        } else {
                            style::MIST
                        };
                        // A monitor has them in one row, and a headset in rows of four.
                        let width = percent(if tabs.len() <= 6 { 15.5 } else { 24.0 });
                        strip.spawn(key(label, choice, width, colour, fonts));
                    }
                });
                rows.iter().for_each(|row| write_row(row, fonts, page));
                page.spawn(Node {
                    flex_grow: 1.0,
                    ..default()
                });
            });
            buttons
        }
    };
    for (label, choice) in buttons {
        root.with_child(key(label, choice, percent(100), style::CREAM, fonts));
    }
}

fn heading(title: &Phrase, title_px: f32, line: &Phrase, fonts: &Fonts) -> impl Bundle + use<> {
    let centred = || TextLayout::default().with_justify(Justify::Center);
    let node = Node {
        flex_basis: px(HEADING_PX),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        row_gap: px(24),
        padding: UiRect::bottom(px(12)),
        ..default()
    };
    let words = children![
        (fonts.heading(title.clone(), title_px), centred()),
        (fonts.body(line.clone(), TEXT_PX, style::MIST), centred())
    ];
    (node, Pickable::IGNORE, words)
}

fn write_row(row: &MenuRow, fonts: &Fonts, page: &mut ChildSpawnerCommands) {
    let room = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        height: px(BUTTON_PX),
        ..style::row(0.0)
    };
    let label = (
        room,
        Pickable::IGNORE,
        children![fonts.body(row.label.clone(), TEXT_PX, style::MIST)],
    );
    match &row.control {
        RowControl::Stepper { value, steps } => {
            let step = |sign: char, index: usize| {
                key(
                    &Phrase::verbatim(sign),
                    &steps[index],
                    px(110),
                    style::CREAM,
                    fonts,
                )
            };
            let middle = Node {
                width: px(270),
                height: px(BUTTON_PX),
                align_items: AlignItems::Center,
                justify_content: JustifyContent::Center,
                ..default()
            };
            let value = (
                middle,
                children![fonts.body(value.clone(), TEXT_PX, style::CREAM)],
            );
            page.spawn((
                Node {
                    height: px(78),
                    ..style::row(8.0)
                },
                children![label, step('◀', 0), value, step('▶', 1)],
            ));
        }
        RowControl::Keys(cells) => {
            let [keyboard, gamepad] = cells
                .each_ref()
                .map(|(name, choice)| key(name, choice, px(280), style::CREAM, fonts));
            page.spawn((style::row(12.0), children![label, keyboard, gamepad]));
        }
    }
}

fn key(
    label: &Phrase,
    choice: &Choice,
    width: Val,
    colour: Color,
    fonts: &Fonts,
) -> impl Bundle + use<> {
    let node = Node {
        width,
        height: px(BUTTON_PX),
        min_height: px(BUTTON_PX),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        padding: UiRect::horizontal(px(2)),
        border_radius: BorderRadius::all(px(14)),
        ..default()
    };
    (
        node,
        BackgroundColor(style::SLATE),
        choice.clone(),
        children![fonts.body(label.clone(), TEXT_PX, colour)],
    )
}
