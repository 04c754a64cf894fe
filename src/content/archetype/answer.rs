//! What each of a boss's phases asks of the player.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhaseAnswer {
    /// Any other hit does little.
    pub by: Riposte,
    pub advice: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Riposte {
    /// One that is thrown back.
    Grenade,
    /// One that is batted back.
    Rivet,
    /// Any hit, while it is open.
    Counter,
}
