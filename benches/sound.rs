//! What the sound of the story's busiest fight costs, on the audio thread and on the game's.
//!
//!     cargo bench --profile dev --bench sound

mod fight;

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use bevy::time::TimeUpdateStrategy;
use cpu_time::ThreadTime;
use fight::{busiest_tick, played_to};
use skerry::app::offscreen::undrawn;
use skerry::base::math::TICK_HZ;
use skerry::content::{Content, Files};
use skerry::view::{SAMPLE_HZ, Speaker};

/// On each side of the busiest tick.
const HALF_S: u32 = 5;
const WARMING_S: u32 = 2;

#[derive(Default)]
struct Costs {
    game: Duration,
    mixer: Duration,
    worst_mix: Duration,
    allocations: u64,
    peak: f32,
}

fn play(tick: u32, has_sound: bool, content: &Arc<Content>) -> anyhow::Result<Costs> {
    let (session, bot) = played_to(tick - (HALF_S + WARMING_S) * TICK_HZ, &[], content)?;
    let mut app = undrawn(session, Some(bot));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / TICK_HZ,
    ));
    if !has_sound {
        app.insert_resource(Speaker::default());
    }
    let (mut costs, mut samples) = (
        Costs::default(),
        vec![0.0; (2 * SAMPLE_HZ / TICK_HZ) as usize],
    );
    for frame in 0..(WARMING_S + 2 * HALF_S) * TICK_HZ {
        if frame == WARMING_S * TICK_HZ {
            costs = Costs {
                allocations: costs.allocations,
                ..Costs::default()
            };
        }
        let began = ThreadTime::now();
        app.update();
        costs.game += began.elapsed();
        let (mut speaker, began) = (app.world_mut().resource_mut::<Speaker>(), ThreadTime::now());
        costs.allocations += allocation_counter::measure(|| speaker.mix(&mut samples)).count_total;
        let mixing = began.elapsed();
        (costs.mixer, costs.worst_mix) = (costs.mixer + mixing, costs.worst_mix.max(mixing));
        costs.peak = samples
            .iter()
            .fold(costs.peak, |peak, it| peak.max(it.abs()));
    }
    Ok(costs)
}

fn main() -> anyhow::Result<()> {
    let content = Arc::new(Content::load(Files::default())?);
    let tick = busiest_tick(&content)?;
    let (silent, heard) = (play(tick, false, &content)?, play(tick, true, &content)?);
    let percent = |spent: Duration| spent.as_secs_f32() * 100.0 / (2 * HALF_S) as f32;
    println!(
        "the audio thread: {:.1}% of a core, {:.1}% in its worst 11 ms, and {} allocations",
        percent(heard.mixer),
        heard.worst_mix.as_secs_f32() * 100.0 * TICK_HZ as f32,
        heard.allocations
    );
    println!(
        "the game's thread: {:.1}% of a core with sound, and {:.1}% without",
        percent(heard.game),
        percent(silent.game)
    );
    ensure!(heard.peak > 0.05, "the fight was silent");
    ensure!(heard.allocations == 0, "the audio thread must not allocate");
    Ok(())
}
