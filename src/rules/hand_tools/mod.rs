//! The rules of the player's tools, in one file for each. Taking, dropping and holstering are the
//! same for all of them, and are in `rules/hands`.

mod flare;
mod hook;
mod lantern;
mod pistol;
mod snagging;

use bevy::prelude::*;

pub use hook::ParryGuard;
pub use pistol::muzzle;

use super::tick::{RunTick, TickPhase};
use crate::state::parts::Tool;

pub(super) fn plugin(app: &mut App) {
    for (index, &tool) in Tool::ALL.iter().enumerate() {
        match tool {
            Tool::Pistol => pistol::plugin(app),
            Tool::Hook => hook::plugin(app),
            Tool::Lantern => lantern::plugin(app),
            // They are the pistol's.
            Tool::Flares => {}
        }
        for step in [TickPhase::Operate, TickPhase::Use] {
            app.configure_sets(RunTick, ToolTurn(tool, step).in_set(step));
            for &earlier in &Tool::ALL[..index] {
                app.configure_sets(RunTick, ToolTurn(tool, step).after(ToolTurn(earlier, step)));
            }
        }
    }
}

/// A tool's systems in [`TickPhase::Operate`] or [`TickPhase::Use`]. Tools take their turns in the order of [`Tool::ALL`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct ToolTurn(Tool, TickPhase);

/// A level's world has just been made, and each tool gives the player its starting state.
#[derive(EntityEvent)]
pub(super) struct Equip {
    pub entity: Entity,
}
