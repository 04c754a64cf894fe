//! Debug views, for play and for a replay alike. They only read.
//!
//! `layers.rs` draws over the world, and the other files are panels.

mod behaviour;
mod layers;
mod scrubber;

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::overlay::{Overlay, WindowCamera};
use super::{Backdrop, ToolPanels};
use crate::frame::Live;
use crate::state::ObjectId;
use crate::view::Scrub;
use layers::DebugLayer;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DebugLayers>()
        .add_systems(EguiPrimaryContextPass, show.after(Backdrop));
}

/// Those that are drawn over the world. They stay when the panel is shut, which gives the mouse back.
#[derive(Resource, Default, Deref)]
pub(super) struct DebugLayers(BTreeSet<DebugLayer>);

fn show(
    mut contexts: EguiContexts,
    (tools, window_camera, live): (Res<ToolPanels>, Res<WindowCamera>, Live),
    (mut layers, mut scrub): (ResMut<DebugLayers>, ResMut<Scrub>),
    mut chosen: Local<Option<ObjectId>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let overlay = Overlay::over(&window_camera, context);
    layers
        .iter()
        .for_each(|layer| layer.draw(&overlay, window_camera.pose.position, &*live));
    if !tools.shows_debug {
        scrub.0 = None;
        return Ok(());
    }
    egui::Window::new("Debug (F5)")
        .default_pos([8.0, 8.0])
        .default_width(440.0)
        .show(context, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (layer, name) in DebugLayer::ALL {
                    let mut is_on = layers.contains(&layer);
                    if ui
                        .checkbox(&mut is_on, egui::RichText::new(name).color(layer.colour()))
                        .changed()
                    {
                        layers.0 = &layers.0 ^ &[layer].into();
                    }
                }
            });
            ui.separator();
            scrubber::show(ui, &mut scrub, &*live);
            ui.separator();
            behaviour::show(ui, &mut chosen, &overlay, &*live);
        });
    Ok(())
}
