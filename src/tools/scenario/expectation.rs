//! What must or must not be so, by event or by state.

use serde_json::Value;

use super::spelling;
use super::words::Words;
use crate::content::{ContentError, Reason, unknown};

/// `=` allows this much either way, unless the line says.
const TOLERANCE: f32 = 0.01;
const SIGNS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];

pub(super) enum Expectation {
    Events {
        /// With none, at least one.
        count: Option<usize>,
        kind: String,
        fields: Vec<Comparison>,
    },
    State(Comparison),
}

pub(super) struct Comparison {
    /// Names with points between them.
    pub path: String,
    /// A state's path whose number is taken from that.
    pub less: Option<String>,
    sign: String,
    pub wanted: Operand,
}

pub(super) enum Operand {
    Number { value: f32, tolerance: Option<f32> },
    Word(String),
}

impl Expectation {
    pub fn parse(words: &mut Words) -> Result<Self, ContentError> {
        if is_comparison(words) || words.peek(1).is_some_and(|it| it == "-") {
            return Comparison::parse(words, None).map(Self::State);
        }
        let count = match words.has_number() {
            true => Some(words.read("a count", |it| {
                it.parse().map_err(|_| "a count is a whole number".into())
            })?),
            false => words.skip("no").then_some(0),
        };
        let kind = words.read("an event or a state", |kind| {
            spelling::check_kind(&kind).map(|()| kind)
        })?;
        let mut fields = Vec::new();
        while is_comparison(words) {
            fields.push(Comparison::parse(words, Some(&kind))?);
        }
        Ok(Self::Events {
            count,
            kind,
            fields,
        })
    }

    pub fn matches(&self, event: &Value) -> bool {
        let holds = |it: &Comparison| {
            look_up(event, &it.path).is_ok_and(|value| it.holds(value) == Ok(true))
        };
        matches!(self, Self::Events { kind, fields, .. } if event["kind"] == **kind && fields.iter().all(holds))
    }
}

fn is_comparison(words: &Words) -> bool {
    words.peek(1).is_some_and(|it| SIGNS.contains(&&*it))
}

impl Comparison {
    /// Of a field of that kind of event, or else of the state.
    fn parse(words: &mut Words, event: Option<&str>) -> Result<Self, ContentError> {
        let path = words.read("a name", |path| {
            event
                .map_or(Ok(()), |kind| spelling::check_field(kind, &path))
                .map(|()| path)
        })?;
        let less = (event.is_none() && words.skip("-"))
            .then(|| words.word("a name"))
            .transpose()?;
        let sign = words.read("a sign", |it| {
            if SIGNS.contains(&&*it) {
                Ok(it)
            } else {
                Err(unknown("sign", it, SIGNS))
            }
        })?;
        let at_the_value = words.here();
        let wanted = if words.has_number() || sign.contains(['<', '>']) {
            let value = words.number()?;
            let has_tolerance = words.skip("+-") || words.skip("±");
            Operand::Number {
                value,
                tolerance: has_tolerance
                    .then(|| words.number_in(0.0..=1e7))
                    .transpose()?,
            }
        } else {
            Operand::Word(words.word("a value")?.trim_matches(['[', ']']).into())
        };
        if let Some(kind) = event {
            let word = if let Operand::Word(word) = &wanted {
                Some(&**word)
            } else {
                None
            };
            spelling::check_value(kind, &path, word)
                .map_err(|reason| at_the_value.error(reason))?;
        }
        Ok(Self {
            path,
            less,
            sign,
            wanted,
        })
    }

    /// What is compared.
    pub fn name(&self) -> String {
        self.less
            .iter()
            .fold(self.path.clone(), |path, less| format!("{path} - {less}"))
    }

    /// The error says why the two cannot be compared.
    pub fn holds(&self, value: &Value) -> Result<bool, String> {
        let is_equal = match (&self.wanted, value.as_f64(), word_for(value)) {
            (
                &Operand::Number {
                    value: wanted,
                    tolerance,
                },
                Some(number),
                _,
            ) => {
                let number = number as f32;
                match &*self.sign {
                    "<" => return Ok(number < wanted),
                    "<=" => return Ok(number <= wanted),
                    ">" => return Ok(number > wanted),
                    ">=" => return Ok(number >= wanted),
                    _ => (number - wanted).abs() <= tolerance.unwrap_or(TOLERANCE),
                }
            }
            (Operand::Word(wanted), _, Some(word)) => is_named(&word, wanted),
            // A list of words is equal to any that is in it.
            (Operand::Word(wanted), ..)
                if let Some(list) = value
                    .as_array()
                    .filter(|it| it.iter().all(Value::is_string)) =>
            {
                list.iter().any(|it| it == wanted)
            }
            // A setting's value is text, whatever it holds.
            (Operand::Number { .. }, _, Some(text)) if let Ok(number) = text.parse::<f64>() => {
                return self.holds(&number.into());
            }
            _ => {
                return Err(format!(
                    "`{}` is {}, which cannot be compared with that. To compare two paths, write `a - b = 0`",
                    self.name(),
                    shown(value)
                ));
            }
        };
        Ok(is_equal == (self.sign == "="))
    }
}

/// A numbered object, such as `lantern#0`, also goes by its kind.
pub(super) fn is_named(id: &str, name: &str) -> bool {
    let id = id.to_lowercase();
    id == name || id.split('#').next() == Some(name)
}

/// A choice that has details, as `falling` has a speed, goes by its name.
fn word_for(value: &Value) -> Option<String> {
    match value {
        Value::String(word) => Some(word.clone()),
        Value::Bool(is_so) => Some(is_so.to_string()),
        Value::Null => Some("none".into()),
        Value::Object(fields) if fields.len() == 1 => fields.keys().next().cloned(),
        _ => None,
    }
}

/// Follows a path. A name that a table lacks is looked for in each table within it, so that
/// `player.flares` will do for `player.pistol.flares`.
pub(super) fn look_up<'a>(value: &'a Value, path: &str) -> Result<&'a Value, Reason> {
    Ok(value
        .pointer(&pointer_to(value, path)?)
        .unwrap_or(&Value::Null))
}

/// The same path, as a JSON pointer.
pub(super) fn pointer_to(whole: &Value, path: &str) -> Result<String, Reason> {
    path.split('.').try_fold(String::new(), |pointer, name| {
        match whole.pointer(&pointer).unwrap_or(&Value::Null) {
            Value::Array(items) => {
                let index = ["x", "y", "z"]
                    .iter()
                    .position(|&it| it == name)
                    .or(name.parse().ok());
                let index = index
                    .filter(|&it| it < items.len())
                    .ok_or_else(|| unknown("item", name, ["x", "y", "z"]))?;
                Ok(format!("{pointer}/{index}"))
            }
            Value::Object(fields) if fields.contains_key(name) => Ok(format!("{pointer}/{name}")),
            Value::Object(fields) => {
                let inner = || {
                    fields
                        .iter()
                        .filter_map(|(key, it)| Some((key, it.as_object()?)))
                };
                let found = inner().find(|(_, it)| it.contains_key(name));
                let found = found.map(|(key, _)| format!("{pointer}/{key}/{name}"));
                found.ok_or_else(|| {
                    unknown(
                        "field",
                        name,
                        fields.keys().chain(inner().flat_map(|(_, it)| it.keys())),
                    )
                })
            }
            value => Err(format!("{} has no `{name}` in it", shown(value)).into()),
        }
    })
}

/// As a scenario would write it.
pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            let rounded = (number.as_f64().unwrap_or_default() * 1000.0).round() / 1000.0;
            (rounded + 0.0).to_string()
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(" ")),
        Value::Object(fields) if fields.len() != 1 => {
            let kind = fields.get("kind").map(shown);
            let rest = fields.iter().filter(|(name, _)| *name != "kind");
            let rest = rest.map(|(name, it)| format!("{name}={}", shown(it)));
            Vec::from_iter(kind.into_iter().chain(rest)).join(" ")
        }
        Value::Object(fields) if let Some(kind) = fields.get("kind") => shown(kind),
        other => word_for(other).unwrap_or_else(|| other.to_string()),
    }
}
