//! The wrist's usual page: health, flares, lives, the objective and a message.

use bevy::prelude::*;

use super::TEXT_PX;
use crate::history::parts::{Health, Pistol};
use crate::session::Viewed;
use crate::view::panels::style::{self, Fonts};

#[derive(Clone, PartialEq)]
pub(super) struct Reading {
    health: Health,
    loaded: u8,
    spare: u8,
    lives: u8,
    objective: String,
    message: String,
}

impl Reading {
    pub fn of(
        health: Health,
        pistol: &Pistol,
        message: Option<&str>,
        session: &dyn Viewed,
    ) -> Self {
        let (level, game) = (&session.stage().level, session.game());
        let objective = level.objectives.get(game.objectives_done);
        Self {
            health,
            loaded: pistol.loaded,
            spare: pistol.flares - pistol.loaded,
            lives: game.lives,
            objective: objective.map_or(&level.title, |it| &it.text).clone(),
            message: message.unwrap_or_default().to_owned(),
        }
    }
}

pub(super) fn write(reading: &Reading, fonts: &Fonts, mut page: EntityCommands) {
    let share = reading.health.share();
    let health_colour = if share > 0.3 {
        style::SEA_GREEN
    } else {
        style::EMBER
    };
    let flare_colour = if reading.loaded > 0 {
        style::CREAM
    } else {
        style::EMBER
    };
    let bar = |width: Val, flex_grow: f32, colour: Color| {
        let node = Node {
            width,
            flex_grow,
            height: px(44),
            border_radius: BorderRadius::all(px(10)),
            ..default()
        };
        (node, BackgroundColor(colour))
    };
    let spread = Node {
        justify_content: JustifyContent::SpaceBetween,
        ..style::row(0.0)
    };
    let rule = Node {
        height: px(4),
        flex_shrink: 0.0,
        ..default()
    };
    page.insert(children![
        (
            style::row(20.0),
            children![
                fonts.body(&format!("♥ {}", reading.health.points), 68.0, health_colour),
                (
                    bar(px(0), 1.0, style::SLATE),
                    children![bar(percent(share * 100.0), 0.0, health_colour)]
                ),
            ]
        ),
        (
            spread,
            children![
                fonts.body(
                    &format!("Flares {} + {}", reading.loaded, reading.spare),
                    60.0,
                    flare_colour
                ),
                fonts.body(&format!("Lives {}", reading.lives), 60.0, style::MIST),
            ]
        ),
        (rule, BackgroundColor(style::BRASS)),
        fonts.body(&reading.objective, TEXT_PX, style::CREAM),
        fonts.body(&reading.message, TEXT_PX, style::BRASS),
    ]);
}
