//! What the player sees and hears. Game state comes from the History alone, through the read-only
//! [`Live`](crate::frame::Live); the only other thing that it reads is the newest pose.

mod comfort;
mod effects;
mod enemies;
mod figure;
mod fixtures;
mod foam;
mod follow;
mod ghost;
mod governor;
mod hand_tools;
mod hands;
mod haptics;
mod missiles;
mod mortars;
mod panels;
mod particles;
mod pickups;
mod props;
mod render;
mod scenery;
mod scenes;
mod sound;
mod teleport_marker;
mod terns;
mod things;
mod track;
pub mod tutorial;
pub(crate) mod watching;

use bevy::prelude::*;

pub use comfort::{Judder, Onlooking, Veil};
pub use follow::{Drawn, PlacePlayer, Played};
pub use governor::{Frozen, GpuTime, Quality};
pub use haptics::Buzz;
pub use panels::{Answered, Asking, Chosen, Dial, MENU_M, Prompt, Pulled, Screen, ShowControls};
pub use particles::{Burst, Fount};
pub use render::{
    Aside, Coat, CopyPictures, CopyTo, DepthTarget, Finish, Glow, LateHands, Lens, NEAR_M, Shape,
    Shaped,
};
pub use scenes::{Monitors, Scrub};
pub use sound::{AudioChoice, check_device, output_device};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        (render::plugin, governor::plugin),
        follow::plugin,
        props::plugin,
        (scenery::plugin, scenes::plugin),
        (enemies::plugin, missiles::plugin, terns::plugin),
        (mortars::plugin, foam::plugin),
        pickups::plugin,
        (particles::plugin, effects::plugin),
        (
            hands::plugin,
            things::plugin,
            hand_tools::plugin,
            fixtures::plugin,
            haptics::plugin,
        ),
        (teleport_marker::plugin, figure::plugin, ghost::plugin),
        comfort::plugin,
        panels::plugin,
        sound::plugin,
    ));
}
