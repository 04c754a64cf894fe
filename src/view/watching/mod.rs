//! Where a replay is watched from.

mod cameras;
mod onlooker;

use bevy::prelude::*;

pub use cameras::Viewpoint;

use super::{Asking, Onlooking, PlacePlayer};
use crate::app::{FramePhase, Mode};
use crate::session::{Keeping, Live};
use crate::settings::Settings;

pub fn plugin(app: &mut App) {
    let is_replaying = |live: Live| live.replay().is_some();
    let is_in_headset = || resource_equals(Mode::Headset);
    let looking = (
        suit_the_watcher,
        cameras::look.run_if(not(is_in_headset())),
        onlooker::stand.run_if(is_in_headset()),
    );
    let looking = looking
        .distributive_run_if(is_replaying)
        .after(PlacePlayer)
        .in_set(FramePhase::Follow);
    app.init_resource::<Viewpoint>()
        .init_resource::<Asking>()
        .add_plugins(onlooker::plugin)
        .add_systems(
            Update,
            (
                looking,
                stop.run_if(not(is_replaying).and_then(resource_exists::<Asking>))
                    .in_set(FramePhase::Conduct),
            ),
        );
}

fn suit_the_watcher(mut shown: Single<&mut Settings>, keeping: Res<Keeping>) {
    let suited = shown.as_watched_by(&keeping.take_over.1);
    shown.set_if_neq(suited);
}

/// Once the run has been taken over, the view and the menu are the player's again.
fn stop(mut commands: Commands) {
    commands.remove_resource::<Asking>();
    commands.remove_resource::<Onlooking>();
}
