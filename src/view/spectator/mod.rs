//! Spectator cameras, for anyone but the player: replays, a headset's window and the gunner's post.

mod cameras;
mod chase;
mod headset;
pub mod joined;
pub mod post;

use bevy::prelude::*;

pub use cameras::{CameraSpot, Viewpoint};
pub use chase::Chase;

use super::{ActivePrompt, PlacePlayer, Spectating};
use crate::frame::{FramePhase, Live, Mode};
use crate::state::settings::Settings;

/// For a replay.
pub fn plugin(app: &mut App) {
    let is_replaying = |live: Live| live.replay().is_some();
    let is_in_headset = || resource_equals(Mode::Headset);
    let looking = (
        suit_the_watcher,
        cameras::look.run_if(not(is_in_headset())),
        headset::stand.run_if(is_in_headset()),
    );
    let looking = looking
        .distributive_run_if(is_replaying)
        .after(PlacePlayer)
        .in_set(FramePhase::Follow);
    app.init_resource::<Viewpoint>()
        .init_resource::<CameraSpot>()
        .init_resource::<ActivePrompt>()
        .add_plugins(headset::plugin)
        .add_systems(
            Update,
            (
                looking,
                stop.run_if(not(is_replaying).and_then(resource_exists::<ActivePrompt>))
                    .in_set(FramePhase::Conduct),
            ),
        );
}

/// Those of whoever is watching. Without this, all is seen and heard as the player had it.
#[derive(Resource)]
pub struct OwnSettings(pub Settings);

fn suit_the_watcher(mut shown: Single<&mut Settings>, own: If<Res<OwnSettings>>) {
    let suited = shown.as_watched_by(&own.0.0);
    shown.set_if_neq(suited);
}

/// Once the run has been taken over, the view and the menu are the player's again.
fn stop(mut commands: Commands) {
    commands.remove_resource::<ActivePrompt>();
    commands.remove_resource::<Spectating>();
}
