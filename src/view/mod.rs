//! What the player sees, hears and feels. It only reads the game, through [`Live`](crate::frame::Live) and
//! [`Tracking`](crate::frame::Tracking). A choice on a panel leaves as a [`Request`](crate::frame::Request).
//!
//! Start with `follow.rs`, which gives each object of the History an entity. Most other files show one
//! kind of object. `render` draws them, `panels` is the UI, and `sound` is the audio.

mod beacons;
mod belt;
mod chevrons;
mod comfort;
mod contrast;
mod cutscenes;
mod effects;
mod enemies;
mod figure;
mod fixtures;
mod foam;
mod follow;
mod ghost;
mod gloves;
mod governor;
mod guide;
mod hand_tools;
mod haptics;
mod language;
mod lesson_target;
mod mortars;
mod overload;
mod panels;
mod particles;
mod pickups;
mod projectiles;
mod props;
mod render;
mod rubbing;
mod scenery;
mod screen;
mod sea_lights;
mod sound;
pub(crate) mod spectator;
mod teleport_marker;
mod terns;
mod things;
mod track;
pub mod tutorial;

use bevy::prelude::*;
use bevy::render::RenderApp;

pub use comfort::{ComfortOverlay, Judder, Spectating};
pub use cutscenes::{Monitors, Scrub};
#[cfg(test)]
pub(crate) use follow::plugin as follow_plugin;
pub use follow::{Drawn, PlacePlayer, Played};
pub use governor::{Frozen, GpuTime, Quality};
pub use guide::{Guide, GuideProgress};
pub use haptics::HapticPulse;
pub use language::ActiveLanguage;
pub use overload::Overload;
pub use panels::{
    ActivePrompt, Answered, BeginFitting, Chosen, Dial, Lettering, MenuScreen, Prompt, Pulled,
    Question, ShowControls, placing,
};
pub use particles::{Burst, ParticleEmitter};
pub use render::{
    CameraSettings, CopyTextures, CopyTo, DepthTarget, Gpu, LateHands, LodMesh, MeshInstance,
    NEAR_M, PassCensus, PassCounts, PointLight, RenderMaterial, SecondaryCamera, ShaderKind,
    copy_out,
};
pub use screen::{ScreenCamera, SimulatedEye};
pub use sound::{AudioChoice, SAMPLE_HZ, Speaker, check_device, output_device};

/// In an app with no renderer, it does all but draw.
pub fn plugin(app: &mut App) {
    app.add_plugins((
        (render::plugin, governor::plugin),
        follow::plugin,
        props::plugin,
        (screen::plugin, cutscenes::plugin),
        (enemies::plugin, projectiles::plugin, terns::plugin),
        (mortars::plugin, foam::plugin),
        pickups::plugin,
        (particles::plugin, effects::plugin),
        (
            gloves::plugin,
            belt::plugin,
            beacons::plugin,
            things::plugin,
            hand_tools::plugin,
            fixtures::plugin,
            haptics::plugin,
            rubbing::plugin,
        ),
        (
            teleport_marker::plugin,
            guide::plugin,
            figure::plugin,
            ghost::plugin,
            lesson_target::plugin,
            tutorial::plugin,
        ),
        (comfort::plugin, contrast::plugin),
        (language::plugin, panels::plugin),
        sound::plugin,
    ));
    if app.get_sub_app(RenderApp).is_some() {
        app.add_plugins((render::passes_plugin, scenery::plugin, sea_lights::plugin));
    }
}
