//! One entity of a map, with the lines that it and its brushes are on.

use std::collections::BTreeMap;

use bevy::math::DVec3;

use crate::content::{ContentError, Origin, Source};

pub(super) struct MapEntity {
    pub line: usize,
    pub origin: Origin,
    /// By their keys in lower case. Those left blank are not here.
    keys: BTreeMap<String, String>,
    pub brushes: Vec<(usize, quake_map::Brush)>,
}

impl MapEntity {
    pub fn new(
        parsed: quake_map::Entity,
        source: &Source,
        openings: &mut impl Iterator<Item = usize>,
    ) -> Self {
        let line = openings.next().unwrap_or(1);
        let keys = parsed.edict.iter().map(|(key, value)| {
            (
                key.to_string_lossy().to_lowercase(),
                value.to_string_lossy().trim().to_owned(),
            )
        });
        Self {
            line,
            origin: source.at_line(line, 1),
            keys: keys.filter(|(_, value)| !value.is_empty()).collect(),
            brushes: parsed
                .brushes
                .into_iter()
                .map(|brush| (openings.next().unwrap_or(line), brush))
                .collect(),
        }
    }

    pub fn class(&self) -> String {
        self.text("classname").unwrap_or_default().to_lowercase()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, ContentError> {
        Ok(self.numbers(key)?.map(|[number]| number))
    }

    pub fn vector(&self, key: &str) -> Result<Option<DVec3>, ContentError> {
        Ok(self.numbers::<3>(key)?.map(DVec3::from))
    }

    /// In Skerry's own terms. In a map, an angle of 0 faces along X.
    pub fn yaw(&self) -> Result<f64, ContentError> {
        let angle = self
            .vector("angles")?
            .map(|it| it.y)
            .or(self.number("angle")?);
        Ok(angle.unwrap_or(0.0) - 90.0)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, ContentError> {
        let parse = |text: &str| {
            let numbers = text
                .split_whitespace()
                .map(|it| it.parse().ok().filter(|it: &f64| it.abs() <= 1e6));
            let numbers = numbers
                .collect::<Option<Vec<_>>>()
                .and_then(|it| it.try_into().ok());
            let wanted = if N == 1 { "a number" } else { "three numbers" };
            numbers.ok_or_else(|| {
                self.origin
                    .error(format!("`{key}` must be {wanted}, and is `{text}`"))
            })
        };
        self.text(key).map(parse).transpose()
    }
}
