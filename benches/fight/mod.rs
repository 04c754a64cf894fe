//! Finds the story's busiest fight, and plays up to it.

use std::sync::Arc;

use anyhow::Context;
use skerry::app::offscreen::story;
use skerry::content::Content;
use skerry::input::Command;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Awareness, Presence};
use skerry::state::settings::Change;

/// The first tick with the most enemies fighting, in front of the bot and near it.
pub fn busiest_tick(content: &Arc<Content>) -> anyhow::Result<u32> {
    let (mut session, mut bot) = story(content, BotKind::Win)?;
    let mut busiest = (0, 0);
    while !session.game().phase.is_over() {
        session.tick(bot.input(&session))?;
        let objects = session.history().objects();
        let head = objects["player"].rig.context("no rig")?.pose() * bot.poses().head;
        let fighting = objects.values().filter(|it| {
            it.awareness == Some(Awareness::Combat)
                && it.presence == Some(Presence::Present)
                && it.health.is_some_and(|it| it.is_alive())
        });
        let ways = fighting.filter_map(|it| Some(it.place?.position - head.position));
        let seen = ways
            .filter(|way| way.length() < 20.0 && way.angle_between(head.forward()) < 0.8)
            .count();
        if seen > busiest.0 {
            busiest = (seen, session.history().tick().0);
        }
    }
    println!(
        "the busiest fight has {} enemies in view, at tick {}",
        busiest.0, busiest.1
    );
    Ok(busiest.1)
}

pub fn played_to(
    tick: u32,
    changes: &[Change],
    content: &Arc<Content>,
) -> anyhow::Result<(Session, Bot)> {
    let (mut session, mut bot) = story(content, BotKind::Win)?;
    while session.history().tick().0 < tick {
        session.tick(bot.input(&session))?;
    }
    let mut input = bot.input(&session);
    input
        .commands
        .extend(changes.iter().cloned().map(Command::Set));
    session.tick(input)?;
    Ok((session, bot))
}
