//! What each of four gunners is sent over loopback in the story's busiest ten seconds, and what
//! hosting them costs the game's own thread.
//!
//!     cargo bench --profile dev --bench hosting

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use bevy::prelude::*;
use skerry::app::offscreen::story;
use skerry::base::Side;
use skerry::base::math::{Pose, TICK_HZ, TICK_S, percentile};
use skerry::content::{Content, Files};
use skerry::input::Input;
use skerry::session::bot::{Bot, BotKind};
use skerry::session::net::Client;
use skerry::session::net::handshake::Hello;
use skerry::session::{Crew, Session};
use skerry::state::parts::{Consent, Nickname};

const SECONDS: u32 = 10;

/// A bot keeps stiller than a person can, which would flatter the figure.
fn trembling(bot: &mut Bot, session: &Session) -> Input {
    let (mut input, mut rng) = (
        bot.input(session),
        fastrand::Rng::with_seed(session.history().tick().0.into()),
    );
    let mut noise = |size: f32| (Vec3::from([(); 3].map(|()| rng.f32())) - 0.5) * size;
    input.poses.head =
        input.poses.head * Pose::new(noise(0.001), Quat::from_scaled_axis(noise(0.002)));
    for side in Side::BOTH {
        if let Some(hand) = &mut input.poses.hands[side] {
            hand.pose = hand.pose * Pose::new(noise(0.001), Quat::from_scaled_axis(noise(0.002)));
            (hand.velocity_m_s, hand.spin_rad_s) =
                (hand.velocity_m_s + noise(0.1), hand.spin_rad_s + noise(0.2));
        }
    }
    input
}

/// The first tick of the stretch in which the History grows most.
fn busiest_tick(content: &Arc<Content>) -> anyhow::Result<u32> {
    let (mut session, mut bot) = story(content, BotKind::Win)?;
    let (mut cursor, mut sizes) = (session.history().end(), Vec::new());
    while !session.game().phase.is_over() && session.history().tick().seconds() < 3600.0 {
        session.tick(trembling(&mut bot, &session))?;
        let mut bytes = Vec::new();
        ciborium::into_writer(&session.history().catch_up(&mut cursor), &mut bytes)?;
        sizes.push(bytes.len());
    }
    println!(
        "the story ended as {:?} after {}",
        session.game().phase,
        session.history().tick().as_clock()
    );
    let stretches = sizes
        .windows((SECONDS * TICK_HZ) as usize)
        .zip(0..)
        .step_by(TICK_HZ as usize);
    Ok(stretches
        .max_by_key(|(sizes, _)| sizes.iter().sum::<usize>())
        .map_or(0, |(_, tick)| tick))
}

fn main() -> anyhow::Result<()> {
    let content = Arc::new(Content::load(Files::default())?);
    let (first, (mut session, mut bot)) = (busiest_tick(&content)?, story(&content, BotKind::Win)?);
    while session.history().tick().0 < first {
        session.tick(trembling(&mut bot, &session))?;
    }
    let mut crew = Crew::new(Some("127.0.0.1:0".parse()?));
    crew.agree_to(Consent::EnemiesOnly);
    let host = crew.start_hosting(&session)?;
    let join = |name| {
        Client::join(
            host.address,
            host.code,
            Hello::of(Nickname::made_of(name), &content),
        )
    };
    let clients = ["A", "B", "C", "D"]
        .map(join)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;

    let (mut totals, mut costs_ms, began) = (vec![0], Vec::new(), Instant::now());
    for tick in 1..=SECONDS * TICK_HZ {
        let mut input = trembling(&mut bot, &session);
        let asked = Instant::now();
        input.commands.extend(crew.commands(&session));
        let asking = asked.elapsed();
        session.tick(input)?;
        let told = Instant::now();
        crew.publish(&session);
        costs_ms.push((asking + told.elapsed()).as_secs_f32() * 1000.0);
        if tick.is_multiple_of(TICK_HZ) {
            totals.push(
                clients
                    .iter()
                    .map(|(client, _)| client.bytes_received())
                    .max()
                    .unwrap_or(0),
            );
            clients
                .iter()
                .for_each(|(client, _)| client.fire(session.history().player().feet.position));
        }
        std::thread::sleep(
            Duration::from_secs_f32(tick as f32 * TICK_S).saturating_sub(began.elapsed()),
        );
    }
    let most_kb = totals.windows(2).map(|it| it[1] - it[0]).max().unwrap_or(0) as f32 / 1000.0;
    let mean_kb = totals[SECONDS as usize] as f32 / 1000.0 / SECONDS as f32;
    println!(
        "`{}` from tick {first}: each gunner gets {mean_kb:.1} kB/s of UDP, joining included, and {most_kb:.1} kB in the worst second",
        session.stage().level.name
    );
    println!(
        "the game's thread spends {:.3} ms a tick on them at p99",
        percentile(&mut costs_ms, 0.99).unwrap_or(0.0)
    );
    ensure!(mean_kb > 0.0 && most_kb <= 100.0, "the target is 100 kB/s");
    Ok(())
}
