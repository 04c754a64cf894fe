//! Reads the nodes that every tree has.

use super::{NodeKind, Ports, Test, Vocabulary};
use crate::base::math::{TICK_HZ, Ticks};
use crate::content::Reason;
use crate::content::source::unknown;

const COMPOSITES: [&str; 5] = [
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "Parallel",
];
const DECORATORS: [&str; 10] = [
    "Inverter",
    "ForceSuccess",
    "ForceFailure",
    "Repeat",
    "RetryUntilSuccessful",
    "KeepRunningUntilFailure",
    "Timeout",
    "Delay",
    "Cooldown",
    "Guard",
];
const LONGEST_MS: u32 = 3_600_000;
const MOST_ROUNDS: i32 = 1_000_000;

pub(super) fn kind_of<V: Vocabulary>(
    mut ports: Ports,
    children: usize,
    vocabulary: &V,
) -> Result<NodeKind<V::Leaf, V::Key>, Reason> {
    check_children(ports.id, children)?;
    let kind = match ports.id {
        "Sequence" => NodeKind::Sequence,
        "Fallback" => NodeKind::Fallback,
        "ReactiveSequence" => NodeKind::ReactiveSequence,
        "ReactiveFallback" => NodeKind::ReactiveFallback,
        "Parallel" => NodeKind::Parallel {
            successes: threshold(&mut ports, "success_count", -1, children)?,
            failures: threshold(&mut ports, "failure_count", 1, children)?,
        },
        "Inverter" => NodeKind::Inverter,
        "ForceSuccess" => NodeKind::ForceSuccess,
        "ForceFailure" => NodeKind::ForceFailure,
        "Repeat" => NodeKind::Repeat(rounds(&mut ports, "num_cycles")?),
        "RetryUntilSuccessful" => {
            NodeKind::RetryUntilSuccessful(rounds(&mut ports, "num_attempts")?)
        }
        "KeepRunningUntilFailure" => NodeKind::KeepRunningUntilFailure,
        "Timeout" => NodeKind::Timeout(time(&mut ports, "msec")?),
        "Delay" => NodeKind::Delay(time(&mut ports, "delay_msec")?),
        "Cooldown" => NodeKind::Cooldown(time(&mut ports, "msec")?),
        "Guard" => {
            let (key, test) = (ports.key("key")?, test(&mut ports)?);
            NodeKind::Guard(vocabulary.key(key, test)?, test)
        }
        "AlwaysSuccess" => NodeKind::AlwaysSuccess,
        "AlwaysFailure" => NodeKind::AlwaysFailure,
        _ => NodeKind::Leaf(vocabulary.leaf(&mut ports)?),
    };
    ports.finish().map(|()| kind)
}

fn check_children(id: &str, children: usize) -> Result<(), Reason> {
    match (COMPOSITES.contains(&id), DECORATORS.contains(&id), children) {
        (true, _, 0) => Err(format!("{id} needs at least one child").into()),
        (_, true, 0 | 2..) => Err(format!("{id} needs exactly one child").into()),
        (false, false, 1..) => Err(unknown(
            "node with children",
            id,
            COMPOSITES.iter().chain(&DECORATORS),
        )),
        _ => Ok(()),
    }
}

/// A negative count is from the other end: -1 is all the children.
fn threshold(
    ports: &mut Ports,
    name: &'static str,
    default: isize,
    children: usize,
) -> Result<usize, Reason> {
    let all = children as isize;
    let count = ports.optional_number(name, -all..=all)?.unwrap_or(default);
    Ok(if count < 0 { all + count + 1 } else { count } as usize)
}

/// -1 is for ever.
fn rounds(ports: &mut Ports, name: &'static str) -> Result<Option<u32>, Reason> {
    Ok(ports.number(name, -1..=MOST_ROUNDS)?.try_into().ok())
}

/// Rounded up, so that no time is shorter than it says.
fn time(ports: &mut Ports, name: &'static str) -> Result<Ticks, Reason> {
    let milliseconds = ports.number(name, 0..=LONGEST_MS)?;
    Ok(Ticks((milliseconds * TICK_HZ).div_ceil(1000)))
}

fn test(ports: &mut Ports) -> Result<Test, Reason> {
    let is = ports.flag("is")?;
    let [above, below] = ["above", "below"].map(|name| ports.optional_number(name, -1e6..=1e6));
    match (is, above?, below?) {
        (is, None, None) => Ok(Test::Is(is.unwrap_or(true))),
        (None, above, below) => Ok(Test::Between(
            above.unwrap_or(f32::NEG_INFINITY),
            below.unwrap_or(f32::INFINITY),
        )),
        _ => Err("a Guard takes either `is`, or `above` and `below`".into()),
    }
}
