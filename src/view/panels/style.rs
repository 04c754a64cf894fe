//! The look that all panels share: cream lettering on dark enamel, in a brass frame.

use bevy::prelude::*;

pub(super) use super::lettering::Fonts;

pub const ENAMEL: Color = Color::srgb(0.055, 0.085, 0.125);
pub const SLATE: Color = Color::srgb(0.13, 0.19, 0.26);
pub const BRASS: Color = Color::srgb(0.80, 0.61, 0.29);
pub const CREAM: Color = Color::srgb(0.96, 0.92, 0.82);
pub const MIST: Color = Color::srgb(0.66, 0.76, 0.84);
pub const EMBER: Color = Color::srgb(1.0, 0.42, 0.25);
pub const SEA_GREEN: Color = Color::srgb(0.42, 0.84, 0.66);

/// A whole panel, laid out as a column.
pub fn page(padding_px: f32, gap_px: f32) -> impl Bundle {
    let node = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        padding: UiRect::all(px(padding_px)),
        row_gap: px(gap_px),
        border: UiRect::all(px(8)),
        ..default()
    };
    (node, BackgroundColor(ENAMEL), BorderColor::all(BRASS))
}

/// A whole panel with one line in its middle.
pub fn strip() -> impl Bundle {
    (
        Node {
            width: percent(100),
            height: percent(100),
            justify_content: JustifyContent::Center,
            ..row(0.0)
        },
        BackgroundColor(ENAMEL),
    )
}

/// Things side by side.
pub fn row(gap_px: f32) -> Node {
    Node {
        align_items: AlignItems::Center,
        column_gap: px(gap_px),
        ..default()
    }
}
