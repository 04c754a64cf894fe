//! What a tick of the rules costs in a crowded fight, and how that grows with the crowd.
//!
//!     cargo bench --profile dev --bench crowd

use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use bevy::math::ops;
use skerry::base::math::{TICK_HZ, TICK_S};
use skerry::content::level::Level;
use skerry::content::{Content, Files, Source};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::state::parts::{Awareness, Course, Holder, Phase};

const TERNS: usize = 200;
const THINGS: usize = 300;
/// So many of them are kept on the move, by a fall down a long slope.
const ROLLING: usize = 50;
const SECONDS: u32 = 10;
const SEEDS: u64 = 9;
const KINDS: [&str; 10] = [
    "watchman", "riveter", "watchman", "riveter", "fender", "watchman", "riveter", "watchman",
    "riveter", "warden",
];

#[derive(Clone, Copy)]
struct Load {
    enemies: usize,
    things: usize,
    rolling: usize,
}

/// Points that fill a disc evenly from `inner_m` outwards, each with `area_m2` to itself.
fn spiral(inner_m: f32, area_m2: f32) -> impl Iterator<Item = (f32, f32)> {
    (0u16..).map(f32::from).map(move |index| {
        let radius_m = (inner_m * inner_m + index * area_m2 / std::f32::consts::PI).sqrt();
        let (sin, cos) = ops::sin_cos(index * 2.399_963);
        (radius_m * sin, radius_m * cos)
    })
}

/// A yard of crates with cover behind them, and a slope beside it. The enemies all face the middle, where the player is.
fn yard(
    Load {
        enemies,
        things,
        rolling,
    }: Load,
) -> Result<String, std::fmt::Error> {
    let crates: Vec<(f32, f32)> = spiral(6.0, 45.0).take(60).collect();
    let is_free = |&(x, z): &(f32, f32)| {
        crates
            .iter()
            .all(|(crate_x, crate_z)| (crate_x - x).abs().max((crate_z - z).abs()) > 1.2)
    };
    let mut text = String::from("title = 'Crowd'\nsea_m = -3\nstart = { at = [0, 0, 0] }\n");
    text += "shapes = [{ box = [90, 1, 90], at = [0, -1, 0], paint = 'flags' },";
    text += "{ box = [60, 1, 300], at = [76, 0, 0], pitch = 40, paint = 'flags' },";
    for (x, z) in &crates {
        write!(text, "{{ prefab = 'crate', at = [{x}, 0, {z}] }},")?;
    }
    text += "]\ncover = [";
    for (x, z) in &crates {
        let outwards = 1.0 + 1.3 / ops::hypot(*x, *z);
        write!(text, "[{}, 0, {}],", x * outwards, z * outwards)?;
    }
    text += "]\nterns = [";
    for (x, z) in spiral(3.0, 4.0).filter(is_free).take(TERNS) {
        write!(text, "{{ at = [{x}, 0, {z}] }},")?;
    }
    text += "]\nthings = [";
    for ((x, z), index) in spiral(2.0, 5.0)
        .filter(is_free)
        .zip(0..things.saturating_sub(rolling))
    {
        let kind = ["bottle", "float", "box", "mug", "book"][index % 5];
        write!(text, "{{ kind = '{kind}', at = [{x}, 0, {z}] }},")?;
    }
    for index in 0..rolling {
        let (kind, x) = (
            ["float", "ball", "cog", "log", "small-crate"][index % 5],
            50.0 + index as f32 * 0.9,
        );
        write!(
            text,
            "{{ kind = '{kind}', at = [{x}, 100, -110], roll = 90 }},"
        )?;
    }
    text += "]\nenemies = [";
    for ((x, z), index) in spiral(5.0, 6.0).filter(is_free).zip(0..enemies) {
        let (kind, yaw) = (KINDS[index % KINDS.len()], ops::atan2(x, z).to_degrees());
        write!(
            text,
            "{{ name = 'e{index}', archetype = '{kind}', at = [{x}, 0, {z}], yaw = {yaw} }},"
        )?;
    }
    Ok(text + "]\n")
}

/// Each tick's milliseconds, shortest first. A tick includes writing its frame to the History.
fn measure(load: Load, content: &Arc<Content>) -> anyhow::Result<Vec<f32>> {
    let level = Level::parse("crowd".into(), &Source::new("crowd", yard(load)?), content)?;
    let stage = Arc::new(Stage::build(level, content)?);
    let (mut costs_ms, mut roused, mut aloft, mut moving) = (Vec::new(), 0, 0, 0);
    for seed in 0..SEEDS {
        let opening = Opening::of(stage.clone(), seed);
        let mut session = Session::start(content.clone(), opening, None)?;
        let mut bot = Bot::new(BotKind::Wander, seed).heeding_warnings(true);
        for _ in 0..SECONDS * TICK_HZ {
            let input = bot.input(&session);
            let began = Instant::now();
            session.tick(input)?;
            // Ticks in the menu or between lives are cheap, and would flatter the figures.
            if session.game().phase == Phase::Play {
                costs_ms.push(began.elapsed().as_secs_f32() * 1000.0);
                for object in session.history().objects().values() {
                    roused += usize::from(object.awareness.is_some_and(|a| a != Awareness::Calm));
                    moving += usize::from(
                        matches!(object.thing.as_ref().map(|it| it.holder), Some(Holder::Loose { velocity_m_s, .. }) if velocity_m_s.length() > 0.01),
                    );
                    aloft += usize::from(object.tern.is_some_and(|t| t.course != Course::Perched));
                }
            }
        }
    }
    let ticks = costs_ms.len();
    println!(
        "{} enemies and {} things, {ticks} ticks of play: on average {} roused, {} terns up and {} things moving",
        load.enemies,
        load.things,
        roused / ticks,
        aloft / ticks,
        moving / ticks
    );
    costs_ms.sort_by(f32::total_cmp);
    Ok(costs_ms)
}

fn main() -> anyhow::Result<()> {
    let content = Arc::new(Content::load(Files::default())?);
    let mut figures = Vec::new();
    for (enemies, things, rolling) in [
        (50, THINGS, ROLLING),
        (500, THINGS, ROLLING),
        (50, THINGS, 0),
        (50, 0, 0),
    ] {
        let costs_ms = measure(
            Load {
                enemies,
                things,
                rolling,
            },
            &content,
        )?;
        let [median, p99] = [50, 99].map(|percent| costs_ms[costs_ms.len() * percent / 100]);
        let mean = costs_ms.iter().sum::<f32>() / costs_ms.len() as f32;
        let share = p99 / TICK_S / 10.0;
        println!(
            "  mean {mean:.3} ms, median {median:.3} ms, p99 {p99:.3} ms ({share:.1}% of a 90 Hz frame)"
        );
        figures.push((mean, p99, share));
    }
    let [mean, p99] = [figures[1].0 / figures[0].0, figures[1].1 / figures[0].1];
    println!("ten times the enemies costs {mean:.1} times the mean, and {p99:.1} times the p99");
    ensure!(
        figures[0].2 < 10.0 && mean.max(p99) <= 12.0,
        "the targets are 10% and 12 times"
    );
    Ok(())
}
