//! The names of the player's own hands and controls.

use crate::base::{Side, Sided};
use crate::content::bindings::{Action, Profile};
use crate::content::language::{Phrase, phrase};
use crate::state::settings::Settings;

pub(super) fn side_phrase(side: Side) -> Phrase {
    Phrase::of("side", format!("{side:?}"))
}

/// An input, and the hand that it is on.
#[derive(Clone)]
pub(super) struct NamedInput {
    pub side: Side,
    pub name: Phrase,
}

impl From<NamedInput> for Phrase {
    fn from(input: NamedInput) -> Self {
        phrase!(
            "input-on-side",
            side = side_phrase(input.side),
            input = input.name
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct HeldControllers<'a> {
    pub profiles: Sided<Option<&'a Profile>>,
    pub settings: &'a Settings,
}

impl HeldControllers<'_> {
    /// What does this for that hand, if anything does. Until the runtime has named a controller, nothing does.
    pub fn known(&self, side: Side, action: Action) -> Option<NamedInput> {
        let (side, action) = self.profiles[side]?.remapped(side, action, self.settings);
        let name = self.profiles[side]?.input_for(side, action)?;
        Some(NamedInput { side, name })
    }

    /// The same, but until then the input has this usual name.
    pub fn input(&self, side: Side, action: Action, usual: &'static str) -> Option<NamedInput> {
        self.known(side, action)
            .or(self.profiles[side].is_none().then(|| NamedInput {
                side,
                name: usual.into(),
            }))
    }
}
