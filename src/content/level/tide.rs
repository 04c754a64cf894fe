//! A level's tide: the heights that its sea goes to as the story moves on.

use serde::Deserialize;
use toml::Spanned;

use super::LevelReader;
use crate::content::ContentError;
use crate::state::parts::Condition;

pub struct TideTurn {
    pub to_m: f32,
    pub over_s: f32,
    pub when: Vec<Condition>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TideEntry {
    to_m: f32,
    over_s: f32,
    #[serde(default)]
    when: Vec<Spanned<String>>,
}

impl LevelReader<'_> {
    /// Nothing under `sea_m` is lit or has a navmesh, so the sea never uncovers it.
    pub fn tide(&self, entry: Spanned<TideEntry>, sea_m: f32) -> Result<TideTurn, ContentError> {
        let (here, TideEntry { to_m, over_s, when }) =
            (self.source.at(entry.span()), entry.into_inner());
        if to_m < sea_m || over_s <= 0.0 {
            return Err(here.error("a tide takes some time, and its `to_m` is never under `sea_m`"));
        }
        Ok(TideTurn {
            to_m,
            over_s,
            when: self.names.conditions(&when)?,
        })
    }
}
