//! Something about this PC that stops the game.

/// Something that stops the game, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{what}. {remedy}")]
pub struct SetupError {
    pub what: String,
    pub remedy: &'static str,
}

impl SetupError {
    pub fn new(what: impl Into<String>, remedy: &'static str) -> Self {
        let what = what.into();
        Self { what, remedy }
    }
}
