//! A soak of the rules: many game-hours over seeds, settings and bots. It fails on an audit's
//! violation, on a stand-off, or on a story that is not finished.
//!
//!     cargo bench --profile dev --bench endurance -- [HOURS [FIRST_SEED]]

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use bevy::math::Vec3;
use fastrand::Rng;
use skerry::base::math::{TICK_HZ, Tick};
use skerry::content::{Content, Files};
use skerry::history::audit::Audit;
use skerry::input::Command;
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::bot::{Bot, BotKind, Manner};
use skerry::session::{Crew, Session};
use skerry::state::ObjectId;
use skerry::state::parts::{Awareness, Consent, EnemyPosture, Phase};
use skerry::state::settings::{Change, Settings};

const CHOICES: [(&str, &[&str]); 13] = [
    ("preset", &["gentle", "moderate", "intense"]),
    ("difficulty", &["story", "normal", "hard"]),
    ("handedness", &["left", "right"]),
    ("controllers", &["both", "both", "one"]),
    ("posture", &["standing", "standing", "seated"]),
    ("standing_eyes", &["0.8", "1.4", "1.65", "2.1"]),
    ("grip", &["hold", "toggle"]),
    ("reload", &["hand", "automatic"]),
    ("crouch", &["real", "button"]),
    ("teleport_facing", &["off", "on"]),
    ("ramp_seconds", &["0", "0", "0.3"]),
    ("dead_zone", &["0.05", "0.15", "0.5"]),
    ("wind_up_stretch", &["1", "1", "2"]),
];
/// How long a bot that does not play to win plays for.
const AIMLESS_S: f32 = 600.0;
/// A story is unfinished once it has gone this long without an objective being met.
const LONGEST_OBJECTIVE_S: f32 = 480.0;
/// A stand-off is an enemy in a fight, in sight and this near, that neither moves nor attacks for this long.
const STAND_OFF_M: f32 = 8.0;
const STAND_OFF_S: f32 = 20.0;

#[derive(Default)]
struct Tally {
    ticks: u64,
    runs: u32,
    stories: u32,
    /// A bot that loses its last life starts that level again, as a player would.
    retries: u32,
    moves: u64,
    hits: u32,
    faults: u32,
}

struct Run {
    kind: BotKind,
    manner: Manner,
    has_gunner: bool,
    changes: Vec<Change>,
    stages: Vec<Arc<Stage>>,
}

impl Run {
    fn of(seed: u64, content: &Content, levels: &[Arc<Stage>]) -> Self {
        let mut rng = Rng::with_seed(seed);
        let kind = [BotKind::Idle, BotKind::Wander, BotKind::Wander].get(rng.usize(..10));
        let named = |name: String| levels.iter().find(|it| it.level.name == name).cloned();
        Self {
            stages: match kind {
                Some(_) => vec![levels[rng.usize(..levels.len())].clone()],
                None => content.tuning.game.chapters().filter_map(named).collect(),
            },
            kind: kind.copied().unwrap_or(BotKind::Win),
            manner: [Manner::Watches, Manner::Watches, Manner::WalksOn][rng.usize(..3)],
            has_gunner: rng.bool(),
            changes: CHOICES
                .map(|(key, values)| Change::of(key, values[rng.usize(..values.len())]))
                .into(),
        }
    }

    fn start(&self, seed: u64, content: &Arc<Content>, path: &Path) -> anyhow::Result<Session> {
        let mut settings = Settings::default();
        for change in &self.changes {
            settings
                .apply(change, &content.presets)
                .map_err(anyhow::Error::msg)?;
        }
        let opening = Opening {
            route: self.stages.iter().map(|it| it.level.name.clone()).collect(),
            stages: self.stages.clone(),
            settings,
            ..Opening::of(self.stages[0].clone(), seed)
        };
        Ok(Session::start(content.clone(), opening, Some(path))?)
    }

    /// Says how many times it had to try again.
    fn play(&self, seed: u64, session: &mut Session) -> anyhow::Result<u32> {
        let new_bot = || Bot::new(self.kind, seed).in_manner(self.manner);
        let (mut bot, mut crew, mut stands, mut retries) =
            (new_bot(), Crew::new(None), BTreeMap::new(), 0);
        if self.has_gunner {
            crew.agree_to(Consent::Anyone);
            crew.add_bot();
        }
        loop {
            let (game, history) = (session.game(), session.history());
            let is_out_of_time = history.tick() > Tick(0).after(AIMLESS_S);
            let is_stuck = session.clock().now > game.progressed_at.after(LONGEST_OBJECTIVE_S);
            match (self.kind, game.phase) {
                (BotKind::Win, Phase::Win) => return Ok(retries),
                (BotKind::Win, _) if is_stuck || retries > 5 => {
                    bail!(
                        "unfinished, at objective {} and {}",
                        game.objectives_done + 1,
                        history.player().feet.position
                    )
                }
                (BotKind::Idle | BotKind::Wander, phase) if is_out_of_time || phase.is_over() => {
                    return Ok(0);
                }
                (_, Phase::Lose) => {
                    (retries, bot) = (retries + 1, new_bot());
                    session.command(Command::Enter(history.level().into()));
                    session.tick(Default::default())?;
                    stands.clear();
                }
                _ => {}
            }
            let mut input = bot.input(session);
            input.commands.extend(crew.commands(session));
            session.tick(input)?;
            if session.history().tick().0.is_multiple_of(15) {
                watch_for_stand_offs(session, &mut stands)?;
            }
        }
    }
}

fn watch_for_stand_offs(
    session: &Session,
    stands: &mut BTreeMap<ObjectId, (Vec3, Tick)>,
) -> anyhow::Result<()> {
    let (history, now) = (session.history(), session.clock().now);
    let head = history.player().head().position;
    for (id, enemy) in history.objects().iter().filter(|(_, it)| it.is_standing()) {
        let at = enemy.place.context("an enemy has a place")?.position;
        let is_facing_off = history.game().phase == Phase::Play
            && enemy.awareness == Some(Awareness::Combat)
            && enemy.bearing == Some(EnemyPosture::Upright)
            && enemy.attack.as_ref().is_some_and(|it| it.blow.is_none())
            && at.distance(head) < STAND_OFF_M
            && session.judge().physics.is_clear(at + Vec3::Y * 1.7, head);
        let (from, since) = stands.entry(id.clone()).or_insert((at, now));
        if !is_facing_off || from.distance(at) > 0.5 {
            (*from, *since) = (at, now);
        }
        ensure!(
            now < since.after(STAND_OFF_S),
            "a stand-off between `{id}` at {at} and a head at {head}"
        );
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut numbers = std::env::args().filter_map(|it| it.parse::<f64>().ok());
    let (hours, first_seed) = (
        numbers.next().unwrap_or(50.0),
        numbers.next().unwrap_or(0.0),
    );
    let content = Arc::new(Content::load(Files::default())?);
    let levels = content
        .files
        .levels()
        .into_keys()
        .map(|name| Ok(Arc::new(Stage::load(&name, &content)?)));
    let levels: Vec<_> = levels.collect::<anyhow::Result<_>>()?;
    let (seeds, tally, began) = (
        AtomicU64::new(first_seed as u64),
        Mutex::new(Tally::default()),
        Instant::now(),
    );
    let tallied = || tally.lock().unwrap_or_else(PoisonError::into_inner);
    let hours_of = |ticks: u64| ticks as f64 / f64::from(TICK_HZ) / 3600.0;

    let work = || {
        while hours_of(tallied().ticks) < hours {
            let seed = seeds.fetch_add(1, Ordering::Relaxed);
            let run = Run::of(seed, &content, &levels);
            let path =
                Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("endurance-{seed}.skerry"));
            let mut session = run.start(seed, &content, &path)?;
            let played = run.play(seed, &mut session);
            session.finish()?;
            let audit = Audit::of(&path)?;
            let mut tally = tallied();
            let violation = audit.violations().next().map(ToString::to_string);
            tally.ticks += u64::from(audit.ticks);
            tally.moves += u64::from(audit.moves);
            tally.hits += audit.hits;
            tally.runs += 1;
            tally.stories += u32::from(run.kind == BotKind::Win && played.is_ok());
            tally.retries += played.as_ref().unwrap_or(&0);
            let Some(fault) = violation.or(played.err().map(|error| error.to_string())) else {
                std::fs::remove_file(path)?;
                continue;
            };
            tally.faults += 1;
            let set = Vec::from_iter(
                run.changes
                    .iter()
                    .map(|it| format!("{}={}", it.key, it.value)),
            );
            println!(
                "seed {seed}, {:?} in `{}`: {fault}\n  {}\n  {}",
                run.kind,
                session.history().level(),
                set.join(" "),
                path.display()
            );
        }
        anyhow::Ok(())
    };
    std::thread::scope(|scope| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        workers
            .into_iter()
            .try_for_each(|it| it.join().expect("the rules do not panic"))
    })?;

    let Tally {
        ticks,
        runs,
        stories,
        retries,
        moves,
        hits,
        faults,
    } = *tallied();
    println!(
        "{:.1} game-hours in {runs} runs, in {:.0} s",
        hours_of(ticks),
        began.elapsed().as_secs_f32()
    );
    println!("{stories} stories won, with {retries} levels started again");
    println!("{moves} moves of the view and {hits} hits audited");
    ensure!(faults == 0, "runs with a fault: {faults}");
    println!("no violation, stand-off or unfinished story");
    Ok(())
}
