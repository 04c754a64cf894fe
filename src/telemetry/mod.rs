//! What a run says about itself: its log, a row of timings for every frame, and a cause for every hitch.
//! The timings come from the profiler in `base`. `report` reads them back.
//!
//! Start with `install`, which fills in each row, and then `writer.rs`, which stores it.

mod about;
pub mod folder;
mod gpu;
mod hitch_attribution;
pub(crate) mod log;
pub mod report;
pub mod study;
mod writer;

use std::sync::mpsc::Sender;

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::{ExtractedView, prepare_windows};
use bevy::render::{ExtractSchedule, MainWorld, Render, RenderApp, RenderSystems};

pub use about::{ConditionSettings, RunInfo, RunSetup, VERSION, utc_now};
pub use writer::{PendingFrame, TelemetryWriter, WriterChannels};

use crate::base::profiler::{CostCategory, Profiler};
use crate::frame::timings::{self, NoteKind, RecentFrames};
use crate::frame::{FramePhase, Live, Mode, Tracking};
use crate::history::{Cursor, Record};
use crate::state::parts::{Dose, Phase};

use crate::view::{CameraSettings, ComfortOverlay, Drawn, Judder, Quality};

/// So many pictures build and warm the pipelines.
const WARMING_PICTURES: u32 = 5;

/// Fills in a row for each frame, and sends it down `line`.
pub(crate) fn install(app: &mut App, line: WriterChannels) {
    app.init_resource::<OpenRow>()
        .insert_resource(RecentFrames::new(line.finished))
        .add_plugins(gpu::plugin)
        .add_systems(
            Update,
            (
                note_view,
                (
                    note_start.run_if(run_once),
                    note_setup.run_if(|open: Res<OpenRow>| open.0.is_some()),
                )
                    .chain(),
                note_rate,
                note_history,
                timings::catch_up,
            )
                .in_set(FramePhase::Report),
        );
    let ending = end_work.in_set(EndWork).after(RenderSystems::Render);
    app.sub_app_mut(RenderApp)
        .insert_resource(Outbox(line.drafts))
        .init_resource::<OpenRow>()
        .add_systems(ExtractSchedule, hand_over)
        .add_systems(
            Render,
            (
                ending,
                send.after(EndWork).after(RenderSystems::PostCleanup),
            ),
        );
    if *app.world().resource::<Mode>() == Mode::Headset {
        // The adapter times a headset's frames.
        return;
    }
    let waiting = Profiler::charging(CostCategory::Wait).before(prepare_windows);
    let drawing = Profiler::charging(CostCategory::Render).after(prepare_windows);
    let window = (
        waiting.after(RenderSystems::Specialize),
        drawing.before(RenderSystems::Queue),
    );
    app.add_systems(First, open_row)
        .sub_app_mut(RenderApp)
        .add_systems(Render, window);
}

/// This frame's row. It starts in the main world and is finished in the render world.
#[derive(Resource, Default)]
pub struct OpenRow(pub Option<PendingFrame>);

#[derive(Resource)]
struct Outbox(Sender<Option<PendingFrame>>);

/// Where `cpu_ms` ends.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EndWork;

/// Where `cpu_ms` begins.
pub(crate) fn open_row(mut row: ResMut<OpenRow>) {
    row.0 = Some(PendingFrame::begin());
}

fn note_view(
    mut open: ResMut<OpenRow>,
    (live, dose): (Live, Single<&Dose>),
    (tracking, drawn): (Tracking, Res<Drawn>),
    (comfort, judder, quality): (Res<ComfortOverlay>, Res<Judder>, Res<Quality>),
) {
    if let Some(PendingFrame { row, .. }) = &mut open.0 {
        row.tick = live.history().tick();
        (row.head, row.rig) = (Some(drawn.head), drawn.rig);
        (row.missed, row.period_ms) = (judder.latest, judder.period_ms);
        (row.vignette, row.fade) = (comfort.vignette, comfort.fade);
        (row.quality, row.dose) = (quality.level, dose.units);
        row.is_paused = tracking.is_suspended() || live.game().phase == Phase::Menu;
        row.input_to_display_ms = tracking.response().map(|it| it.as_secs_f32() * 1000.0);
        row.is_hand_lost = tracking.poses().hands.map(|hand| hand.is_none());
    }
}

fn note_start(mut setup: ResMut<RunSetup>, mode: Res<Mode>, live: Live) {
    let settings = live.history().settings();
    setup.mode = Some(format!("{:?}", *mode).to_lowercase());
    setup.settings = settings.listed();
}

/// It must not run on a frame that has no row, or it would miss a change.
fn note_setup(mut open: ResMut<OpenRow>, setup: Res<RunSetup>) {
    if let Some(draft) = &mut open.0
        && setup.is_changed()
    {
        draft.setup = Some(Box::new(setup.clone()));
    }
}

fn note_rate(mut open: ResMut<OpenRow>, judder: Res<Judder>, mut noted: Local<Option<bool>>) {
    let is_halved = judder.is_half_rate;
    if let Some(draft) = &mut open.0
        && judder.period_ms.is_some()
        && noted.replace(is_halved) != Some(is_halved)
    {
        info!(
            "frame rate: {}",
            if is_halved {
                "half the display's"
            } else {
                "the display's"
            }
        );
        draft.notes.push(NoteKind::Rate { is_halved });
    }
}

fn note_history(
    mut open: ResMut<OpenRow>,
    live: Live,
    (mut cursor, mut level, mut stretch): (
        Local<Option<Cursor>>,
        Local<String>,
        Local<Option<u64>>,
    ),
) {
    let history = live.history();
    cursor.take_if(|cursor| !history.goes_on_from(cursor));
    let records = history.read(cursor.get_or_insert_with(|| history.end()));
    let Some(draft) = &mut open.0 else {
        return;
    };
    let has_context = |record: &&std::sync::Arc<Record>| record.events().next().is_some();
    draft.records.extend(records.filter(has_context).cloned());
    if let Some(id) = live
        .session_id()
        .filter(|&id| stretch.replace(id) != Some(id))
    {
        draft.notes.push(NoteKind::Recording { id });
    }
    if *level != live.stage().level.name {
        level.clone_from(&live.stage().level.name);
        draft.notes.push(NoteKind::Level {
            name: level.clone(),
        });
    }
}

fn hand_over(mut main_world: ResMut<MainWorld>, mut row: ResMut<OpenRow>) {
    row.0 = main_world.resource_mut::<OpenRow>().0.take();
}

fn end_work(mut open: ResMut<OpenRow>) {
    open.0.iter_mut().for_each(PendingFrame::end);
}

fn send(
    mut open: ResMut<OpenRow>,
    cameras: Query<(), (With<CameraSettings>, With<ExtractedView>)>,
    (profiler, cache, outbox): (Res<Profiler>, Res<PipelineCache>, Res<Outbox>),
    (mut pictures, mut pipelines): (Local<u32>, Local<usize>),
) {
    let spent = profiler.read();
    profiler.charge(CostCategory::Telemetry);
    if let Some(mut draft) = open.0.take() {
        *pictures = pictures.saturating_add(u32::from(!cameras.is_empty()));
        let built = cache.pipelines().count() - cache.waiting_pipelines().count();
        draft.row.pipelines_built = built.saturating_sub(std::mem::replace(&mut *pipelines, built));
        (draft.row.spent, draft.row.is_warming) = (spent, *pictures <= WARMING_PICTURES);
        // If the writer has stopped, `TelemetryWriter::finish` says why.
        outbox.0.send(Some(draft)).ok();
    }
    // The window's events come next.
    profiler.charge(CostCategory::Input);
}
