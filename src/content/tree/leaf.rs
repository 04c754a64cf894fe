//! What an enemy's tree can check and do. `docs/trees.md` describes each leaf and key.

use super::{Port, Ports, Test, Vocabulary};
use crate::content::Reason;
use crate::content::problem::unknown;

const LONGEST_PAUSE_S: f32 = 3600.0;
const FURTHEST_M: f32 = 250.0;

#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    SeesPlayer,
    HasLead,
    /// With this one of the archetype's attacks.
    Strike(usize),
    Reload,
    Chase {
        within_m: Option<Amount>,
    },
    Flee {
        distance_m: Amount,
    },
    GoTo(Point, MoveSpeed),
    GoToWaypoint,
    Face(Point),
    FindCover {
        is_nearer: bool,
    },
    Hide {
        seconds: Amount,
    },
    ForgetLead,
    NextHidingPlace,
    NextWaypoint,
    LookAround {
        seconds: Amount,
    },
    Wait {
        seconds: Amount,
    },
}

/// A port that takes a number, or the key of one.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Fixed(f32),
    Key(Number),
}

#[derive(Clone, Copy, Debug)]
pub enum MoveSpeed {
    Patrol,
    Search,
    Chase,
}

/// An entry of the blackboard, by its type.
#[derive(Clone, Copy, Debug)]
pub enum BlackboardKey {
    Flag(Flag),
    Number(Number),
    Point(Point),
}

#[derive(Clone, Copy, Debug)]
pub enum Flag {
    InSight,
    SameFloor,
    Loaded,
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Health,
    Distance,
    Certainty,
}

#[derive(Clone, Copy, Debug)]
pub enum Point {
    Player,
    Lead,
    Cover,
    Post,
}

pub const KEYS: [(&str, BlackboardKey); 10] = [
    ("in_sight", BlackboardKey::Flag(Flag::InSight)),
    ("same_floor", BlackboardKey::Flag(Flag::SameFloor)),
    ("loaded", BlackboardKey::Flag(Flag::Loaded)),
    ("health", BlackboardKey::Number(Number::Health)),
    ("distance_m", BlackboardKey::Number(Number::Distance)),
    ("certainty", BlackboardKey::Number(Number::Certainty)),
    ("player", BlackboardKey::Point(Point::Player)),
    ("lead", BlackboardKey::Point(Point::Lead)),
    ("cover", BlackboardKey::Point(Point::Cover)),
    ("post", BlackboardKey::Point(Point::Post)),
];
const PACES: [(&str, MoveSpeed); 3] = [
    ("patrol", MoveSpeed::Patrol),
    ("search", MoveSpeed::Search),
    ("chase", MoveSpeed::Chase),
];

type Reader = fn(&mut Ports, &Repertoire) -> Result<Leaf, Reason>;

const LEAVES: [(&str, Reader); 17] = [
    ("SeesPlayer", |_, _| Ok(Leaf::SeesPlayer)),
    ("HasLead", |_, _| Ok(Leaf::HasLead)),
    ("Strike", |ports, enemy| {
        let attack = ports.choice("attack", &enemy.attacks)?;
        Ok(Leaf::Strike(attack.unwrap_or(0)))
    }),
    ("Reload", |_, _| Ok(Leaf::Reload)),
    ("Chase", |ports, _| {
        let within_m = optional_amount(ports, "within_m", FURTHEST_M)?;
        Ok(Leaf::Chase { within_m })
    }),
    ("Flee", |ports, _| {
        amount(ports, "distance_m", FURTHEST_M).map(|distance_m| Leaf::Flee { distance_m })
    }),
    ("GoTo", |ports, _| {
        let pace = ports.choice("pace", &PACES)?.unwrap_or(MoveSpeed::Search);
        Ok(Leaf::GoTo(point(ports)?, pace))
    }),
    ("GoToLead", |_, _| {
        Ok(Leaf::GoTo(Point::Lead, MoveSpeed::Search))
    }),
    ("GoToWaypoint", |_, _| Ok(Leaf::GoToWaypoint)),
    ("Face", |ports, _| point(ports).map(Leaf::Face)),
    ("FindCover", |ports, _| {
        let is_nearer = ports.flag("nearer")?.unwrap_or(false);
        Ok(Leaf::FindCover { is_nearer })
    }),
    ("Hide", |ports, _| {
        amount(ports, "seconds", LONGEST_PAUSE_S).map(|seconds| Leaf::Hide { seconds })
    }),
    ("ForgetLead", |_, _| Ok(Leaf::ForgetLead)),
    ("NextHidingPlace", |_, _| Ok(Leaf::NextHidingPlace)),
    ("NextWaypoint", |_, _| Ok(Leaf::NextWaypoint)),
    ("LookAround", |ports, _| {
        amount(ports, "seconds", LONGEST_PAUSE_S).map(|seconds| Leaf::LookAround { seconds })
    }),
    ("Wait", |ports, _| {
        amount(ports, "seconds", LONGEST_PAUSE_S).map(|seconds| Leaf::Wait { seconds })
    }),
];

/// The vocabulary of one kind of enemy.
pub struct Repertoire<'a> {
    /// The name and index of each of its attacks.
    pub attacks: Vec<(&'a str, usize)>,
}

impl Vocabulary for Repertoire<'_> {
    type Leaf = Leaf;
    type Key = BlackboardKey;

    fn leaf(&self, ports: &mut Ports) -> Result<Leaf, Reason> {
        let known = LEAVES.iter().find(|(id, _)| *id == ports.id);
        let (_, read) = known.ok_or_else(|| unknown("leaf", ports.id, LEAVES.map(|(id, _)| id)))?;
        read(ports, self)
    }

    fn key(&self, name: &str, test: Test) -> Result<BlackboardKey, Reason> {
        match test {
            Test::Between(..) => number(name).map(BlackboardKey::Number),
            Test::Is(_) => find(name, "flag or point", |key| {
                Some(key).filter(|key| !matches!(key, BlackboardKey::Number(_)))
            }),
        }
    }
}

/// Finds a key among those of one type.
fn find<T>(name: &str, noun: &str, of_type: fn(BlackboardKey) -> Option<T>) -> Result<T, Reason> {
    let keys = || KEYS.iter().filter_map(|&(n, key)| Some((n, of_type(key)?)));
    let found = keys().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let noun = format!("{noun} on the blackboard");
    found
        .map(|(_, key)| key)
        .ok_or_else(|| unknown(&noun, name, keys().map(|(name, _)| name)))
}

fn number(name: &str) -> Result<Number, Reason> {
    find(name, "number", |key| match key {
        BlackboardKey::Number(number) => Some(number),
        _ => None,
    })
}

fn point(ports: &mut Ports) -> Result<Point, Reason> {
    find(ports.key("target")?, "point", |key| match key {
        BlackboardKey::Point(point) => Some(point),
        _ => None,
    })
}

fn amount(ports: &mut Ports, name: &'static str, most: f32) -> Result<Amount, Reason> {
    optional_amount(ports, name, most)?
        .map_or_else(|| ports.number(name, 0.0..=most).map(Amount::Fixed), Ok)
}

fn optional_amount(
    ports: &mut Ports,
    name: &'static str,
    most: f32,
) -> Result<Option<Amount>, Reason> {
    match ports.peek(name) {
        Some(Port::Key(_)) => Ok(Some(Amount::Key(number(ports.key(name)?)?))),
        _ => Ok(ports.optional_number(name, 0.0..=most)?.map(Amount::Fixed)),
    }
}
