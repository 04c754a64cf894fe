//! Reads the panels of a game that is laid out and not drawn.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::text::TextLayoutInfo;
use bevy::time::TimeUpdateStrategy;
use bevy::ui::UiGlobalTransform;
use skerry::app::offscreen::undrawn;
use skerry::content::Content;
use skerry::input::{Command, Feed};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::Bot;
use skerry::state::parts::Phase;
use skerry::state::settings::Change;
use skerry::view::{Lettering, Speaker};

pub struct PanelReader {
    pub app: App,
    /// All that has been on a panel, with the least scale at which it was set.
    pub read: BTreeMap<String, f32>,
}

impl PanelReader {
    /// With no bot, it starts at the menu.
    pub fn start(
        content: &Arc<Content>,
        levels: &[&str],
        settings: &[&str],
        bot: Option<Bot>,
    ) -> Self {
        let stages = Vec::from_iter(
            levels
                .iter()
                .map(|it| Arc::new(Stage::load(it, content).unwrap())),
        );
        let changes = Vec::<Change>::from_iter(settings.iter().map(|it| it.parse().unwrap()));
        let opening = Opening {
            route: levels.iter().map(|&it| it.into()).collect(),
            phase: if bot.is_some() {
                Phase::Play
            } else {
                Phase::Menu
            },
            settings: content.settings_after(&[], &changes).unwrap(),
            stages: stages.clone(),
            ..Opening::of(stages[0].clone(), 0)
        };
        let mut app = undrawn(Session::start(content.clone(), opening, None).unwrap(), bot);
        app.insert_resource(Speaker::default());
        let mut reader = Self {
            app,
            read: default(),
        };
        (0..4).for_each(|_| reader.pass(0.02));
        reader
    }

    pub fn command(&mut self, command: Command) {
        self.app.world_mut().resource_mut::<Feed>().command(command);
        (0..2).for_each(|_| self.pass(0.03));
    }

    /// Plays for that long in one frame, waits for the text to settle, and checks that it is all on its panel.
    pub fn pass(&mut self, seconds: f32) {
        let mut step = Duration::from_secs_f32(seconds);
        loop {
            let before = self.on_show();
            self.app
                .insert_resource(TimeUpdateStrategy::ManualDuration(std::mem::take(
                    &mut step,
                )))
                .update();
            if self.on_show() == before {
                break;
            }
        }
        for (text, scale) in self.on_show() {
            self.read
                .entry(text)
                .and_modify(|it| *it = it.min(scale))
                .or_insert(scale);
        }
        self.assert_all_is_on_its_panel();
    }

    pub fn on_show(&mut self) -> Vec<(String, f32)> {
        let world = self.app.world_mut();
        let mut texts = world.query::<(&Text, &Lettering)>();
        texts
            .iter(world)
            .map(|(text, it)| (text.0.clone(), it.scale))
            .collect()
    }

    fn assert_all_is_on_its_panel(&mut self) {
        let world = self.app.world_mut();
        let mut texts = world.query::<(Entity, &Text, &TextLayoutInfo)>();
        let rect_of = |it| {
            Rect::from_center_size(
                world.get::<UiGlobalTransform>(it).unwrap().translation,
                world.get::<ComputedNode>(it).unwrap().size,
            )
        };
        for (entity, text, layout) in texts.iter(world) {
            let lineage =
                std::iter::successors(Some(entity), |&it| Some(world.get::<ChildOf>(it)?.parent()));
            let mut letters = layout
                .glyphs
                .iter()
                .map(|it| rect_of(entity).min + it.position);
            assert!(
                letters.all(|letter| lineage
                    .clone()
                    .skip(1)
                    .all(|it| rect_of(it).contains(letter))),
                "`{}` spills over",
                text.0
            );
            assert!(
                text.trim().is_empty() || !layout.glyphs.is_empty(),
                "`{}` is not laid out",
                text.0
            );
        }
    }
}
