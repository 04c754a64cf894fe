//! What each of the player's tools shows, beyond its model. `view/things.rs` places the models.

mod lantern;
mod moving_parts;
mod pistol;

use bevy::prelude::*;

use crate::state::parts::Tool;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(moving_parts::plugin);
    for tool in Tool::ALL {
        match tool {
            Tool::Pistol => pistol::plugin(app),
            Tool::Lantern => lantern::plugin(app),
            // Their models are all that they show.
            Tool::Hook | Tool::Flares => {}
        }
    }
}
