//! What each widget that a page can name has to show.

use bevy::prelude::*;

use crate::content::budgets::DESKTOP_PERIOD_MS;
use crate::content::wrist::Widget;
use crate::frame::timings::{FrameRow, RecentFrames};
use crate::session::{Crew, GameView};
use crate::state::parts::Consent;
use crate::view::panels::objective;
use crate::view::panels::style::{BRASS, CREAM, EMBER, MIST, SEA_GREEN};

pub(super) const BARS: usize = 45;

#[derive(PartialEq)]
pub(super) enum Cell {
    Words(String, Color),
    /// Words, and a bar that is filled by this share.
    Gauge(String, Color, f32),
    Rule,
    /// Each bar's share of the display's period, and the share that may be spent.
    Graph {
        bars: Vec<f32>,
        budget: f32,
    },
}

/// All that the widgets go by.
pub(super) struct Readings<'a> {
    pub game: &'a dyn GameView,
    pub message: Option<&'a str>,
    pub recent: &'a RecentFrames,
    pub crew: &'a Crew,
}

impl Readings<'_> {
    pub fn cell(&self, widget: Widget) -> Cell {
        let (history, game, level) = (
            self.game.history(),
            self.game.game(),
            &self.game.stage().level,
        );
        let (health, pistol) = (history.player().health, history.player().pistol);
        match widget {
            Widget::Health => Cell::Gauge(
                format!("♥ {}", health.points),
                if health.share() > 0.3 {
                    SEA_GREEN
                } else {
                    EMBER
                },
                health.share(),
            ),
            Widget::Flares => Cell::Words(
                format!(
                    "Flares {} + {}",
                    pistol.loaded,
                    pistol.flares.saturating_sub(pistol.loaded)
                ),
                if pistol.loaded > 0 { CREAM } else { EMBER },
            ),
            Widget::Lives => Cell::Words(format!("Lives {}", game.lives), MIST),
            Widget::Score => Cell::Words(format!("Score {}", game.score), CREAM),
            Widget::Clock => Cell::Words(history.clock().now.as_clock(), MIST),
            Widget::Enemies => {
                let standing = history.objects().values().filter(|it| it.is_standing());
                Cell::Words(format!("Automata {}", standing.count()), CREAM)
            }
            Widget::Exposure => self.exposure(),
            Widget::Objective => Cell::Words(
                objective::text(self.game).map_or_else(|| level.title.clone(), String::from),
                CREAM,
            ),
            Widget::Message => Cell::Words(self.message.unwrap_or_default().into(), BRASS),
            Widget::Gunners => Cell::Words(self.gunners(), CREAM),
            Widget::Rule => Cell::Rule,
            Widget::FrameGraph => self.frame_graph(),
            Widget::FrameTimes => Cell::Words(self.frame_times(), CREAM),
        }
    }

    fn exposure(&self) -> Cell {
        let player = self.game.history().player();
        let (word, colour) = match self
            .game
            .judge()
            .exposure(player.head().position, player.lantern)
            .share
        {
            _ if self.game.story().is_alarmed => ("Hunted", EMBER),
            ..0.2 => ("● Dark", MIST),
            ..0.7 => ("◐ Dim", CREAM),
            _ => ("○ Lit", BRASS),
        };
        Cell::Words(word.into(), colour)
    }

    fn gunners(&self) -> String {
        let harbour = self.game.history().harbour();
        let heading = match (self.crew.host(), harbour.consent) {
            (Some(host), _) => format!("Code {}", host.code),
            (None, Consent::NoGunners) => "No gunners are let in".into(),
            (None, _) => "For you : against".into(),
        };
        let present = harbour.gunners.values().filter(|it| it.is_present);
        present.fold(heading, |above, it| {
            format!(
                "{above}\n{}  {} : {}",
                it.name, it.for_keeper, it.for_automata
            )
        })
    }

    fn period_ms(&self) -> f32 {
        self.recent
            .rows
            .back()
            .map_or(DESKTOP_PERIOD_MS, FrameRow::budget_period_ms)
    }

    /// Each bar is the slowest of a few frames.
    fn frame_graph(&self) -> Cell {
        let period_ms = self.period_ms();
        let loads: Vec<f32> = self
            .recent
            .rows
            .iter()
            .map(|row| row.spent.work_ms() / period_ms)
            .collect();
        let bars = loads.chunks(loads.len().div_ceil(BARS).max(1));
        Cell::Graph {
            bars: bars
                .map(|few| few.iter().copied().fold(0.0, f32::max))
                .collect(),
            budget: self.game.content().budgets.work_ms(period_ms) / period_ms,
        }
    }

    fn frame_times(&self) -> String {
        let (recent, budgets, period_ms) =
            (self.recent, &self.game.content().budgets, self.period_ms());
        let p99 = |figure: fn(&FrameRow) -> Option<f32>| {
            recent
                .percentile(0.99, figure)
                .map_or("–".into(), |ms| format!("{ms:.1}"))
        };
        format!(
            "CPU {} of {:.1} ms\nGPU {} of {:.1} ms\nServed {}  Level {}",
            p99(|row| Some(row.spent.work_ms())),
            budgets.work_ms(period_ms),
            p99(|row| row.gpu_ms),
            budgets.gpu_ms(period_ms),
            recent
                .served()
                .map_or("–".into(), |share| format!("{:.0}%", share * 100.0)),
            recent.rows.back().map_or(0, |row| row.quality),
        )
    }
}
