//! Checks the names in an expected event, so that a misspelt one cannot pass as never having happened.
//! It asks serde what it makes of them, so there is no second list of events to keep.

use std::fmt::Display;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, Expected, Unexpected};

use crate::content::{Reason, unknown};
use crate::state::{Cause, Event};

/// The fields whose values are objects.
pub(super) const OBJECT_FIELDS: [&str; 10] = [
    "actor",
    "encounter",
    "fixture",
    "hazard",
    "object",
    "pickup",
    "scene",
    "socket",
    "target",
    "thing",
];
/// The events that have the fields of a [`Cause`] too.
const CAUSED: [&str; 2] = ["damage", "death"];

#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
enum Probed {
    /// The value is none of these.
    Variants(&'static [&'static str]),
    FieldIsRead,
    FieldIsIgnored,
}

impl de::Error for Probed {
    fn custom<T: Display>(_: T) -> Self {
        Self::FieldIsIgnored
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::Variants(expected)
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self::FieldIsRead
    }

    fn duplicate_field(_: &'static str) -> Self {
        Self::FieldIsRead
    }
}

fn probe<T: DeserializeOwned>(entries: &[(&str, &str)]) -> Probed {
    let read = T::deserialize(MapDeserializer::new(entries.iter().copied()));
    read.err().unwrap_or(Probed::FieldIsIgnored)
}

fn variants<T: DeserializeOwned>(tag: &str) -> &'static [&'static str] {
    match probe::<T>(&[(tag, "")]) {
        Probed::Variants(all) => all,
        Probed::FieldIsRead | Probed::FieldIsIgnored => &[],
    }
}

/// A field that is given twice is an error only if it is read.
fn probe_field(kind: &str, field: &str, value: &str) -> Probed {
    let causes = if CAUSED.contains(&kind) {
        variants::<Cause>("cause")
    } else {
        &[]
    };
    if field == "cause" && !causes.is_empty() {
        return Probed::Variants(causes);
    }
    let own = probe::<Event>(&[("kind", kind), (field, value), (field, value)]);
    let of_causes = causes
        .iter()
        .map(|cause| probe::<Cause>(&[("cause", cause), (field, value), (field, value)]));
    let mut all = [own].into_iter().chain(of_causes);
    all.find(|it| !matches!(it, Probed::FieldIsIgnored))
        .unwrap_or(Probed::FieldIsIgnored)
}

pub(super) fn check_kind(kind: &str) -> Result<(), Reason> {
    let kinds = variants::<Event>("kind");
    kinds
        .contains(&kind)
        .then_some(())
        .ok_or_else(|| unknown("event", kind, kinds))
}

pub(super) fn check_field(kind: &str, field: &str) -> Result<(), Reason> {
    match probe_field(kind, field, "") {
        Probed::FieldIsIgnored => {
            Err(format!("a `{kind}` event has no field named `{field}`").into())
        }
        Probed::FieldIsRead | Probed::Variants(_) => Ok(()),
    }
}

pub(super) fn check_value(kind: &str, field: &str, value: &str) -> Result<(), Reason> {
    match probe_field(kind, field, value) {
        Probed::Variants(all) if !all.contains(&value) => Err(unknown(field, value, all)),
        _ => Ok(()),
    }
}
