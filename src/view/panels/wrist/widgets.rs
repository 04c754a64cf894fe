//! What each widget that a page can name has to show.

use bevy::prelude::*;

use crate::content::budgets::DESKTOP_PERIOD_MS;
use crate::content::language::{Phrase, phrase};
use crate::content::wrist::Widget;
use crate::frame::timings::{FrameRow, RecentFrames};
use crate::session::{Crew, GameView};
use crate::state::parts::Consent;
use crate::view::panels::objective;
use crate::view::panels::style::{BRASS, CREAM, EMBER, MIST, SEA_GREEN};

pub(super) const BARS: usize = 45;

#[derive(PartialEq)]
pub(super) enum Cell {
    Words(Phrase, Color),
    /// Words, and a bar that is filled by this share.
    Gauge(Phrase, Color, f32),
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
    pub message: Option<Phrase>,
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
                Phrase::verbatim(format!("♥ {}", health.points)),
                if health.share() > 0.3 {
                    SEA_GREEN
                } else {
                    EMBER
                },
                health.share(),
            ),
            Widget::Flares => Cell::Words(
                phrase!(
                    "gauge-flares",
                    loaded = pistol.loaded,
                    spare = pistol.flares.saturating_sub(pistol.loaded)
                ),
                if pistol.loaded > 0 { CREAM } else { EMBER },
            ),
            Widget::Lives => Cell::Words(phrase!("gauge-lives", lives = game.lives), MIST),
            Widget::Score => Cell::Words(phrase!("gauge-score", score = game.score), CREAM),
            Widget::Clock => Cell::Words(Phrase::Verbatim(history.clock().now.as_clock()), MIST),
            Widget::Enemies => {
                let standing = history.objects().values().filter(|it| it.is_standing());
                Cell::Words(phrase!("gauge-enemies", count = standing.count()), CREAM)
            }
            Widget::Exposure => self.exposure(),
            Widget::Objective => Cell::Words(
                objective::text(self.game).unwrap_or_else(|| level.title_phrase()),
                CREAM,
            ),
            Widget::Message => Cell::Words(self.message.clone().unwrap_or_default(), BRASS),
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
            _ if self.game.story().is_alarmed => ("gauge-hunted", EMBER),
            ..0.2 => ("gauge-dark", MIST),
            ..0.7 => ("gauge-dim", CREAM),
            _ => ("gauge-lit", BRASS),
        };
        Cell::Words(word.into(), colour)
    }

    fn gunners(&self) -> Phrase {
        let harbour = self.game.history().harbour();
        let heading = match (self.crew.host(), harbour.consent) {
            (Some(host), _) => phrase!("gauge-code", code = Phrase::verbatim(host.code)),
            (None, Consent::NoGunners) => "gauge-no-gunners".into(),
            (None, _) => "gauge-sides".into(),
        };
        let present = harbour.gunners.values().filter(|it| it.is_present);
        let scores = present.map(|it| {
            Phrase::verbatim(format!(
                "{}  {} : {}",
                it.name, it.for_keeper, it.for_automata
            ))
        });
        Phrase::lines([heading].into_iter().chain(scores))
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

    fn frame_times(&self) -> Phrase {
        let (recent, budgets, period_ms) =
            (self.recent, &self.game.content().budgets, self.period_ms());
        let tenths = |ms: f32| Phrase::Decimal(format!("{ms:.1}"));
        let p99 = |figure: fn(&FrameRow) -> Option<f32>| {
            recent
                .percentile(0.99, figure)
                .map_or(Phrase::verbatim('–'), tenths)
        };
        phrase!(
            "gauge-frame-times",
            cpu = p99(|row| Some(row.spent.work_ms())),
            cpu_budget = tenths(budgets.work_ms(period_ms)),
            gpu = p99(|row| row.gpu_ms),
            gpu_budget = tenths(budgets.gpu_ms(period_ms)),
            served = Phrase::Verbatim(
                recent
                    .served()
                    .map_or("–".into(), |share| format!("{:.0}%", share * 100.0))
            ),
            level = recent.rows.back().map_or(0, |row| row.quality),
        )
    }
}
