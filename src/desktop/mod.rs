//! The driver for desktop mode. A mouse and keyboard, or a gamepad, move a virtual head and two hands.
//! `simulator` moves them freely, and `gunner.rs` has a harbour gunner's controls.
//!
//! Start with `plugin`, and then `routines.rs`, which says what each key has the hands do in play.

mod arms;
pub mod gunner;
mod menus;
mod playing;
mod routines;
mod simulator;
mod switches;
#[cfg(test)]
mod tests;
mod window;

use bevy::prelude::*;

pub use menus::Rebound;
pub use simulator::MonitorDefaults;

use crate::content::keys::DesktopAction;
use crate::frame::{ActionPressed, FlatScreen, FramePhase, Keys};
use crate::input::{Command, Feed};
use switches::Switches;

pub fn plugin(app: &mut App) {
    let playing = (
        menus::navigate,
        playing::look,
        playing::press,
        playing::move_body,
    )
        .chain();
    let sampling = (
        switches::read,
        menus::finish_rebinding,
        announce,
        playing.run_if(resource_exists::<FlatScreen>),
        (simulator::steer, simulator::drive)
            .chain()
            .run_if(resource_exists::<simulator::Simulator>),
    );
    app.add_plugins((window::plugin, simulator::plugin))
        .init_resource::<Keys>()
        .init_resource::<Switches>()
        .init_resource::<playing::VirtualBody>()
        .add_observer(menus::begin_rebinding)
        .add_systems(Update, sampling.chain().in_set(FramePhase::Sample));
}

fn announce(
    (switches, keys): (Res<Switches>, Res<Keys>),
    mut feed: ResMut<Feed>,
    mut commands: Commands,
) {
    for action in switches
        .presses()
        .flat_map(|it| keys.bindings.actions.worked_by(it))
    {
        commands.trigger(ActionPressed(action));
        if action == DesktopAction::Mark {
            feed.command(Command::Mark);
        }
    }
}
