//! What a run says about itself: its log, and a row of `frames.csv` for every frame.

pub mod frames;
mod gpu;
pub mod log;

use bevy::prelude::*;
use bevy::render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems};

use crate::app::{FramePhase, Mode};
use crate::history::parts::Phase;
use crate::input::Feed;
use crate::session::Live;
use crate::view::{Drawn, Judder, Veil};
use frames::{FrameSender, Row};

/// Fills in rows, for the [`FrameSender`] that is in the world.
pub fn plugin(app: &mut App) {
    let sender = app.world().resource::<FrameSender>().clone();
    app.init_resource::<OpenRow>()
        .add_plugins(gpu::plugin)
        .add_systems(Update, note_view.in_set(FramePhase::Report));
    app.sub_app_mut(RenderApp)
        .insert_resource(sender)
        .init_resource::<OpenRow>()
        .add_systems(ExtractSchedule, hand_over)
        .add_systems(
            Render,
            close_row.in_set(CloseRow).after(RenderSystems::Render),
        );
    match *app.world().resource::<Mode>() {
        Mode::Headset => app.add_plugins(crate::xr::timing::telemetry_plugin),
        Mode::Desktop => app.add_systems(First, open_row),
    };
}

/// This frame's row. It starts in the main world and is finished in the render world.
#[derive(Resource, Default)]
pub struct OpenRow(pub Option<Row>);

/// Where the frame's work ends.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct CloseRow;

/// Where the frame's work begins.
pub fn open_row(mut row: ResMut<OpenRow>) {
    row.0 = Some(Row::begin());
}

fn note_view(
    mut row: ResMut<OpenRow>,
    live: Live,
    feed: Res<Feed>,
    drawn: Res<Drawn>,
    (veil, judder): (Res<Veil>, Res<Judder>),
) {
    if let Some(row) = &mut row.0 {
        row.tick = live.history().tick();
        row.head = Some(drawn.head);
        row.missed = judder.latest;
        row.rig = drawn.rig;
        row.vignette = veil.vignette;
        row.fade = veil.fade;
        row.is_paused = feed.is_paused() || live.game().phase == Phase::Menu;
    }
}

fn hand_over(mut main_world: ResMut<MainWorld>, mut row: ResMut<OpenRow>) {
    row.0 = main_world.resource_mut::<OpenRow>().0.take();
}

fn close_row(mut row: ResMut<OpenRow>, sender: Res<FrameSender>) {
    if let Some(row) = row.0.take() {
        sender.send(row);
    }
}
