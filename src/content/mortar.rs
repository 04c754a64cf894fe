//! `mortar.toml`: the numbers of the harbour gunners' mortar. That file explains each one.

use serde::Deserialize;
use toml::Spanned;

use super::archetype::SHORTEST_WIND_UP_S;
use super::{ContentError, Files};

/// Any more would root a body to the spot.
const MOST_SLOWING: f32 = 0.9;
const LONGEST_FLIGHT_S: f32 = 10.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mortar {
    pub reload_s: f32,
    foam: Spanned<Foam>,
    outdoors: Spanned<Ballistics>,
    indoors: Spanned<Ballistics>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foam {
    pub slows_by: f32,
    pub lasts_s: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ballistics {
    pub apex_m: f32,
    pub flight_s: f32,
    pub nearest_m: f32,
    pub furthest_m: f32,
    pub radius_m: f32,
}

impl Mortar {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let source = files.read("mortar.toml")?;
        let mortar: Self = source.toml_of_positives()?;
        if mortar.foam().slows_by > MOST_SLOWING {
            let cause = format!("`slows_by` may be at most {MOST_SLOWING}");
            return Err(source.at(mortar.foam.span()).error(cause));
        }
        for ballistics in [&mortar.outdoors, &mortar.indoors] {
            if !(SHORTEST_WIND_UP_S..=LONGEST_FLIGHT_S).contains(&ballistics.get_ref().flight_s) {
                let cause =
                    format!("`flight_s` must be from {SHORTEST_WIND_UP_S} to {LONGEST_FLIGHT_S}");
                return Err(source.at(ballistics.span()).error(cause));
            }
        }
        Ok(mortar)
    }

    pub fn foam(&self) -> Foam {
        *self.foam.get_ref()
    }

    pub(super) fn ballistics(&self, is_indoors: bool) -> Ballistics {
        *if is_indoors {
            &self.indoors
        } else {
            &self.outdoors
        }
        .get_ref()
    }
}
