//! Lays a page of the menu out.

use bevy::prelude::*;

use super::pages::{Choice, MenuPage};
use crate::view::panels::style::{self, Fonts};

/// At the menu's distance this is 1.8° high.
const TEXT_PX: f32 = 46.0;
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
            let centred = || TextLayout::default().with_justify(Justify::Center);
            let heading = Node {
                flex_basis: px(HEADING_PX),
                flex_direction: FlexDirection::Column,
                justify_content: JustifyContent::Center,
                row_gap: px(24),
                ..default()
            };
            let words = children![
                (fonts.heading(title, 110.0), centred()),
                (fonts.body(line, TEXT_PX, style::MIST), centred())
            ];
            root.with_child((heading, Pickable::IGNORE, words));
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
                    for (index, (label, choice)) in tabs.iter().enumerate() {
                        let colour = if *label == format!("{open:?}") {
                            style::BRASS.lighter(0.15)
                        } else {
                            style::MIST
                        };
                        // Five in the first row, and four in the second.
                        let width = percent(if index < 5 { 19 } else { 24 });
                        strip.spawn(key(label, choice, width, colour, fonts));
                    }
                });
                for row in rows {
                    let step = |sign, index: usize| {
                        key(sign, &row.steps[index], px(110), style::CREAM, fonts)
                    };
                    let value = Node {
                        width: px(270),
                        justify_content: JustifyContent::Center,
                        ..default()
                    };
                    page.spawn((
                        Node {
                            height: px(90),
                            ..style::row(8.0)
                        },
                        children![
                            (
                                fonts.body(row.label, TEXT_PX, style::MIST),
                                Node {
                                    flex_grow: 1.0,
                                    ..default()
                                }
                            ),
                            step("◀", 0),
                            (
                                value,
                                children![fonts.body(&row.value, TEXT_PX, style::CREAM)]
                            ),
                            step("▶", 1),
                        ],
                    ));
                }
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

fn key(
    label: &str,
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
        border_radius: BorderRadius::all(px(14)),
        ..default()
    };
    (
        node,
        BackgroundColor(style::SLATE),
        choice.clone(),
        children![fonts.body(label, TEXT_PX, colour)],
    )
}
