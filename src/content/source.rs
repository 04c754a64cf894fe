//! The text of one content file, and the places in it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::{ContentError, Origin, unknown};

/// No number in a content file is larger than this, either way.
const LARGEST_NUMBER: f64 = 100_000.0;
const LARGEST_MEASURE: f64 = 1000.0;

/// A content file's name and text.
pub struct Source {
    whole: Origin,
    text: String,
    line_starts: Vec<usize>,
    /// If the text is a translation, the line of the original that each of its lines came from.
    original_lines: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Display, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self {
            whole: Origin::file(name),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            original_lines: Vec::new(),
            text,
        }
    }

    /// Text that was made from `self`, as lines that each have the number of their original.
    pub fn translated(&self, lines: Vec<(usize, String)>) -> Self {
        let (original_lines, lines): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        Self {
            original_lines,
            ..Self::new(&self.whole, lines.join("\n"))
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text after its byte order mark, for a parser that does not take one.
    pub fn unmarked(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// The file, with no place in it.
    pub fn whole(&self) -> &Origin {
        &self.whole
    }

    /// A line and column, each counted from 1.
    pub fn at_line(&self, line: usize, column: usize) -> Origin {
        match self.original_lines.get(line.wrapping_sub(1)) {
            Some(&original) => self.whole.at(original, 1),
            None => self.whole.at(line, column),
        }
    }

    /// Where a range of bytes starts.
    pub fn at(&self, span: Range<usize>) -> Origin {
        let line = self.line_starts.partition_point(|&at| at <= span.start);
        let mark_bytes = self.text.len() - self.unmarked().len();
        self.at_line(
            line,
            span.start
                .saturating_sub(self.line_starts[line - 1].max(mark_bytes))
                + 1,
        )
    }

    /// Reads the text as TOML.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, ContentError> {
        self.toml_within(|_| -LARGEST_NUMBER..=LARGEST_NUMBER)
    }

    /// Reads the text as TOML in which every measure is above zero. Rewards may be nothing, and a
    /// point may be anywhere.
    pub fn toml_of_positives<T: DeserializeOwned>(&self) -> Result<T, ContentError> {
        self.toml_within(|key| match key {
            "score" | "objective_score" | "flares" | "loot_flares" | "damage" => {
                0.0..=LARGEST_NUMBER
            }
            "health" => 1.0..=LARGEST_NUMBER,
            "armour" | "hunt_s" | "crouch_m" | "reload_s" | "tracking_m_s" => 0.0..=LARGEST_MEASURE,
            "lean_deg" => -45.0..=45.0,
            "at" | "muzzle" => -LARGEST_MEASURE..=LARGEST_MEASURE,
            _ => 0.001..=LARGEST_MEASURE,
        })
    }

    fn toml_within<T: DeserializeOwned>(
        &self,
        allowed: fn(&str) -> RangeInclusive<f64>,
    ) -> Result<T, ContentError> {
        let explain = |error: toml::de::Error| {
            let origin = error.span().map(|span| self.at(span));
            origin
                .as_ref()
                .unwrap_or(&self.whole)
                .error(error.message())
        };
        let table = DeTable::parse(&self.text).map_err(explain)?;
        for (key, value) in table.get_ref() {
            self.check_numbers(key.get_ref(), value, allowed)?;
        }
        T::deserialize(toml::Deserializer::from(table)).map_err(explain)
    }

    fn check_numbers(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        allowed: fn(&str) -> RangeInclusive<f64>,
    ) -> Result<(), ContentError> {
        let number = match value.get_ref() {
            DeValue::Array(items) => {
                return items
                    .iter()
                    .try_for_each(|item| self.check_numbers(key, item, allowed));
            }
            DeValue::Table(table) => {
                return table
                    .iter()
                    .try_for_each(|(key, item)| self.check_numbers(key.get_ref(), item, allowed));
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(whole) => {
                let whole = i32::from_str_radix(whole.as_str(), whole.radix());
                whole.ok().map(f64::from)
            }
            _ => return Ok(()),
        };
        let allowed = allowed(key);
        if number.is_some_and(|number| allowed.contains(&number)) {
            return Ok(());
        }
        let (least, most) = (allowed.start(), allowed.end());
        let cause = format!("this number must be from {least} to {most}");
        Err(self.at(value.span()).error(cause))
    }

    /// Finds what `name` refers to, in any letter case. `noun` says what kind of thing it is.
    pub fn look_up<'a, T>(
        &self,
        name: &Spanned<String>,
        noun: &str,
        known: &'a BTreeMap<String, T>,
    ) -> Result<(&'a String, &'a T), ContentError> {
        let found = known.get_key_value(&name.get_ref().to_lowercase());
        found.ok_or_else(|| {
            self.at(name.span())
                .error(unknown(noun, name, known.keys()))
        })
    }
}
