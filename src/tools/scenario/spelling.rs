//! Checks the words of an expectation, so that a misspelt one cannot pass as never having been so.
//! It asks serde what it makes of them, so there is no second list of events or parts to keep.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Expected, Unexpected};
use serde_json::{Value, json};

use super::expectation::{Comparison, Expectation, Operand, is_named, pointer_to};
use super::readings::Gauges;
use crate::content::{Reason, unknown};
use crate::session::Session;
use crate::state::parts::{HandState, Holster, MoveCause};
use crate::state::{Cause, Event, Object};

/// The fields whose values name something in the game.
const NAMING_FIELDS: [&str; 14] = [
    "actor",
    "archetype",
    "encounter",
    "fixture",
    "focus",
    "hazard",
    "holds",
    "name",
    "object",
    "pickup",
    "scene",
    "socket",
    "target",
    "thing",
];
/// The kinds of object that are made during play.
const MADE_IN_PLAY: [&str; 6] = ["attack", "flare", "gunner", "loot", "rivet", "shell"];
/// The events that have the fields of a [`Cause`] too.
const CAUSED: [&str; 2] = ["damage", "death"];
/// All that is inside any event's field: a point's, a setting's and a pickup's.
const INNER_FIELDS: [&str; 8] = ["x", "y", "z", "key", "value", "flares", "health", "hurt"];

/// What serde makes of a word in some field.
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
enum Probed {
    /// It is none of these.
    Variants(&'static [&'static str]),
    /// The field takes this instead.
    NotAWord(String),
    Word,
    FieldIsIgnored,
}

impl de::Error for Probed {
    fn custom<T: Display>(_: T) -> Self {
        Self::FieldIsIgnored
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::Variants(expected)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        match found {
            // A choice that has details.
            Unexpected::UnitVariant => Self::Word,
            _ => Self::NotAWord(expected.to_string()),
        }
    }

    fn duplicate_field(_: &'static str) -> Self {
        Self::Word
    }
}

fn probe<T: DeserializeOwned>(entries: &[(&str, &str)]) -> Probed {
    let read = T::deserialize(MapDeserializer::new(entries.iter().copied()));
    read.err().unwrap_or(Probed::FieldIsIgnored)
}

fn variants(probed: Option<Probed>) -> &'static [&'static str] {
    match probed {
        Some(Probed::Variants(all)) => all,
        _ => &[],
    }
}

fn variants_of<T: DeserializeOwned>() -> &'static [&'static str] {
    variants(T::deserialize(StrDeserializer::new("")).err())
}

/// A field that is given twice is an error only if it is read.
fn probe_field(kind: &str, field: &str, value: &str) -> Probed {
    let causes = variants(
        CAUSED
            .contains(&kind)
            .then(|| probe::<Cause>(&[("cause", "")])),
    );
    match (kind, field) {
        (_, "cause") if !causes.is_empty() => return Probed::Variants(causes),
        ("moving", "causes") => return Probed::Variants(variants_of::<MoveCause>()),
        _ => {}
    }
    let own = probe::<Event>(&[("kind", kind), (field, value), (field, value)]);
    let of_causes = causes
        .iter()
        .map(|cause| probe::<Cause>(&[("cause", cause), (field, value), (field, value)]));
    let mut all = [own].into_iter().chain(of_causes);
    all.find(|it| !matches!(it, Probed::FieldIsIgnored))
        .unwrap_or(Probed::FieldIsIgnored)
}

fn one_of(noun: &str, word: &str, known: &[&str]) -> Result<(), Reason> {
    known
        .contains(&word)
        .then_some(())
        .ok_or_else(|| unknown(noun, word, known))
}

pub(super) fn check_kind(kind: &str) -> Result<(), Reason> {
    one_of(
        "event",
        kind,
        variants(Some(probe::<Event>(&[("kind", "")]))),
    )
}

pub(super) fn check_field(kind: &str, path: &str) -> Result<(), Reason> {
    let (field, inner) = path
        .split_once('.')
        .map_or((path, None), |(field, inner)| (field, Some(inner)));
    match probe_field(kind, field, "") {
        Probed::FieldIsIgnored => {
            Err(format!("a `{kind}` event has no field named `{field}`").into())
        }
        _ => inner.map_or(Ok(()), |inner| one_of("inner field", inner, &INNER_FIELDS)),
    }
}

/// With no `word`, it is compared with a number.
pub(super) fn check_value(kind: &str, path: &str, word: Option<&str>) -> Result<(), Reason> {
    let takes = |what| Err(format!("`{path}` takes {what}").into());
    match (probe_field(kind, path, word.unwrap_or_default()), word) {
        (Probed::FieldIsIgnored, Some(_)) if !path.starts_with("change.") => takes("a number"),
        (Probed::FieldIsIgnored, _) | (Probed::Word, Some(_)) => Ok(()),
        (Probed::Variants(all), Some(word)) => one_of(path, word, all),
        (Probed::Variants(_) | Probed::Word, None) => takes("a word"),
        (Probed::NotAWord(kind), _) if kind == "a boolean" => {
            one_of("answer", word.unwrap_or("a number"), &["true", "false"])
        }
        (Probed::NotAWord(kind), _) if kind.contains(' ') => {
            takes("one of its parts, as in `at.x` or `change.key`")
        }
        (Probed::NotAWord(_), Some(_)) => takes("a number"),
        (Probed::NotAWord(_), None) => Ok(()),
    }
}

/// Checks the words that mean something only in the game that is running.
pub(super) fn check_in_game(expected: &Expectation, gauges: &Gauges) -> Result<(), Reason> {
    let (comparisons, is_state) = match expected {
        Expectation::State(comparison) => (std::slice::from_ref(comparison), true),
        // A gunner may be called anything.
        Expectation::Events { kind, .. } if kind == "joined" => return Ok(()),
        Expectation::Events { fields, .. } => (&fields[..], false),
    };
    comparisons
        .iter()
        .try_for_each(|Comparison { path, wanted, .. }| {
            match (wanted, path.rsplit('.').next().unwrap_or_default()) {
                (Operand::Number { .. }, _) => Ok(()),
                (Operand::Word(word), _) if word == "none" && is_state => Ok(()),
                (Operand::Word(word), field) if NAMING_FIELDS.contains(&field) => {
                    check_name(word, gauges.session)
                }
                (Operand::Word(word), "holder") => one_of(
                    "holder",
                    word,
                    &[
                        &["left", "right", "loose", "flying"],
                        variants_of::<Holster>(),
                    ]
                    .concat(),
                ),
                (Operand::Word(word), "way_back") => {
                    one_of("way", word, &["forward", "back", "left", "right"])
                }
                (Operand::Word(word), _) if is_state => check_state(path, word, gauges),
                (Operand::Word(_), _) => Ok(()),
            }
        })
}

fn check_name(name: &str, session: &Session) -> Result<(), Reason> {
    let (content, levels) = (
        session.content(),
        session.stages().iter().map(|it| &it.level),
    );
    let placed = levels.clone().flat_map(|it| {
        (it.enemies.iter().map(|it| &it.id))
            .chain(it.things.iter().map(|it| &it.id))
            .chain(it.fixtures.iter().map(|it| &it.id))
            .chain(it.triggers.iter().map(|it| &it.id))
            .chain(it.encounters.iter().map(|it| &it.id))
            .chain(it.props.iter().map(|it| &it.id))
            .chain(it.scenes.iter().map(|(id, _)| id))
    });
    let ids = placed
        .chain(session.history().objects().keys())
        .map(ToString::to_string);
    let kinds = content
        .things
        .keys()
        .chain(content.archetypes.keys())
        .chain(levels.map(|it| &it.name))
        .cloned();
    let known = BTreeSet::from_iter(ids.chain(kinds).chain(MADE_IN_PLAY.map(String::from)));
    let unnumbered = name.split('#').next().unwrap_or_default();
    known
        .iter()
        .any(|it| is_named(it, unnumbered))
        .then_some(())
        .ok_or_else(|| unknown("object", name, known))
}

/// Puts the word in the place of what is there, and sees whether the whole can still be read.
fn check_state(path: &str, word: &str, gauges: &Gauges) -> Result<(), Reason> {
    let (name, rest) = path.split_once('.').unwrap_or_default();
    // A path that is itself at fault is reported as it is read.
    let mut whole = gauges.all_of(name).unwrap_or_default();
    let Some(value) = pointer_to(&whole, rest)
        .ok()
        .and_then(|it| whole.pointer_mut(&it))
    else {
        return Ok(());
    };
    if let Value::Bool(_) = std::mem::replace(value, json!(word)) {
        return one_of("answer", word, &["true", "false"]);
    }
    let error = match name {
        "left" | "right" => serde_json::from_value::<HandState>(whole).err(),
        _ => {
            // A scenario's `health` is a number, and not the part.
            whole.as_object_mut().map(|it| it.remove("health"));
            serde_json::from_value::<Object>(whole).err()
        }
    };
    let message = error.map(|it| it.to_string()).unwrap_or_default();
    message
        .strip_prefix("unknown variant")
        .map_or(
            Ok(()),
            |rest| Err(format!("`{path}` is never{rest}").into()),
        )
}
