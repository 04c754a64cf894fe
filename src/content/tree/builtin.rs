//! Reads the nodes that every tree has.

use std::ops::RangeInclusive;

use super::{Count, LONGEST_MS, NodeKind, Port, Ports, Test, Vocabulary};
use crate::content::Reason;
use crate::content::problem::unknown;

const COMPOSITES: [&str; 8] = [
    "Sequence",
    "SequenceWithMemory",
    "IfThenElse",
    "WhileDoElse",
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
const TIMES_MS: RangeInclusive<i32> = 0..=LONGEST_MS;
const ROUNDS: RangeInclusive<i32> = -1..=1_000_000;

pub(super) fn kind_of<V: Vocabulary>(
    mut ports: Ports,
    children: usize,
    vocabulary: &V,
) -> Result<NodeKind<V::Leaf, V::Key>, Reason> {
    check_children(ports.id, children)?;
    let (id, all) = (ports.id, children as i32);
    let mut count = |name, range, default| count(&mut ports, name, range, default, vocabulary);
    let kind = match id {
        "Sequence" => NodeKind::Sequence,
        "SequenceWithMemory" => NodeKind::SequenceWithMemory,
        "Fallback" => NodeKind::Fallback,
        "ReactiveSequence" => NodeKind::ReactiveSequence,
        "ReactiveFallback" => NodeKind::ReactiveFallback,
        "IfThenElse" => NodeKind::IfThenElse,
        "WhileDoElse" => NodeKind::WhileDoElse,
        "Parallel" => NodeKind::Parallel {
            successes: count("success_count", -all..=all, Some(-1))?,
            failures: count("failure_count", -all..=all, Some(1))?,
        },
        "Inverter" => NodeKind::Inverter,
        "ForceSuccess" => NodeKind::ForceSuccess,
        "ForceFailure" => NodeKind::ForceFailure,
        "Repeat" => NodeKind::Repeat(count("num_cycles", ROUNDS, None)?),
        "RetryUntilSuccessful" => {
            NodeKind::RetryUntilSuccessful(count("num_attempts", ROUNDS, None)?)
        }
        "KeepRunningUntilFailure" => NodeKind::KeepRunningUntilFailure,
        "Timeout" => NodeKind::Timeout(count("msec", TIMES_MS, None)?),
        "Delay" => NodeKind::Delay(count("delay_msec", TIMES_MS, None)?),
        "Cooldown" => NodeKind::Cooldown(count("msec", TIMES_MS, None)?),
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
        (_, _, 0 | 1 | 4..) if matches!(id, "IfThenElse" | "WhileDoElse") => {
            Err(format!("{id} needs two or three children").into())
        }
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

fn count<V: Vocabulary>(
    ports: &mut Ports,
    name: &'static str,
    range: RangeInclusive<i32>,
    default: Option<i32>,
    vocabulary: &V,
) -> Result<Count<V::Key>, Reason> {
    match (ports.peek(name), default) {
        (Some(Port::Key(_)), _) => {
            (vocabulary.key(ports.key(name)?, Test::ANY_NUMBER)).map(Count::Key)
        }
        (_, Some(default)) => Ok(Count::Fixed(
            ports.optional_number(name, range)?.unwrap_or(default),
        )),
        (_, None) => ports.number(name, range).map(Count::Fixed),
    }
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
