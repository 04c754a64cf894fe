//! Lets the player overrule a presence sensor that is wrong.

use bevy::prelude::*;
use bevy_mod_openxr::session::OxrSession;

use super::actions::Actions;
use super::lifecycle::Attention;
use crate::base::{Side, Sided};
use crate::content::Library;
use crate::input::{Command, Feed};

/// Some presence sensors always read "absent", so a press counts as being there. A controller that is put
/// down can press its own trigger, so the game then waits in its menu.
pub(super) fn overrule_absence(
    (session, actions, library): (Res<OxrSession>, Res<Actions>, Res<Library>),
    (mut attention, mut feed): (ResMut<Attention>, ResMut<Feed>),
    mut was_released: Local<bool>,
) -> Result {
    if !attention.is_said_absent() {
        *was_released = false;
        return Ok(());
    }
    let readings = Sided::try_from_fn(|side| actions.read(&session, side))?;
    let is_pressed = Side::BOTH.iter().any(|&side| {
        let (reading, _) = readings[side];
        reading.menu || reading.teleport || reading.trigger >= library.tuning.hands.press
    });
    if std::mem::replace(&mut *was_released, !is_pressed) && is_pressed {
        info!("a button was pressed, so the headset is taken to be on");
        attention.overrule_sensor();
        feed.command(Command::Pause);
    }
    Ok(())
}
