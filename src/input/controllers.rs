//! Which controllers the player holds.

use bevy::prelude::*;

use crate::base::Sided;
use crate::content::Content;
use crate::content::bindings::Profile;

/// For each hand, the index of the binding file that the runtime has matched its controller to.
#[derive(Resource, Default, Clone)]
pub struct ActiveControllers(pub Sided<Option<usize>>);

impl ActiveControllers {
    pub fn profiles<'a>(&self, content: &'a Content) -> Sided<Option<&'a Profile>> {
        self.0.map(|index| content.profiles.get(index?))
    }
}

/// Which hands are tracked with no controller in them.
#[derive(Resource, Default, Clone, Copy, PartialEq, Deref)]
pub struct BareHands(pub Sided<bool>);
