//! The order of a frame, and whose budget each part of it comes out of.

use std::str::FromStr;
use std::time::Duration;

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use clap::ValueEnum;

use crate::base::profiler::{CostCategory, Profiler};

/// The phases of a displayed frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FramePhase {
    /// The headset or the desktop gives the newest poses, and an input for each tick that is due.
    Sample,
    /// The rules run those ticks.
    Tick,
    /// Whatever is in charge of the run, such as a trial, acts on them.
    Conduct,
    /// The view reads what they added to the History.
    Follow,
    /// Scenes' tracks are played.
    Perform,
    /// The view poses everything else for this frame.
    Draw,
    /// Sounds are placed.
    Hear,
    /// Telemetry takes its notes, and the run may end.
    Report,
}

/// A tick charges its own steps.
const ORDER: [(FramePhase, CostCategory); 8] = [
    (FramePhase::Sample, CostCategory::Input),
    (FramePhase::Tick, CostCategory::Input),
    (FramePhase::Conduct, CostCategory::Input),
    (FramePhase::Follow, CostCategory::View),
    (FramePhase::Perform, CostCategory::Timelines),
    (FramePhase::Draw, CostCategory::View),
    (FramePhase::Hear, CostCategory::Audio),
    (FramePhase::Report, CostCategory::Telemetry),
];

/// After everything else in the main world.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct EndOfUpdate;

pub(crate) fn plugin(app: &mut App) {
    for pair in ORDER.windows(2) {
        let ((before, _), (after, category)) = (pair[0], pair[1]);
        app.configure_sets(Update, before.before(after))
            .add_systems(
                Update,
                Profiler::charging(category).after(before).before(after),
            );
    }
    let stalling = stall
        .run_if(resource_exists::<InjectedStall>)
        .in_set(FramePhase::Sample);
    app.add_systems(
        Update,
        (
            stalling,
            Profiler::charging(CostCategory::View).after(FramePhase::Report),
        ),
    )
    .add_systems(EndOfUpdate, Profiler::charging(CostCategory::Render));
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(Last, EndOfUpdate);
}

/// Holds up one group, once in a while.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct InjectedStall(CostCategory, Duration);

const FRAMES_A_STALL: u32 = 30;

fn stall(
    stall: Res<InjectedStall>,
    profiler: Res<Profiler>,
    frames: Res<bevy::diagnostic::FrameCount>,
) {
    if frames.0.is_multiple_of(FRAMES_A_STALL) {
        profiler.stall(stall.0, stall.1);
    }
}

impl FromStr for InjectedStall {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let stall = text.split_once('=').and_then(|(group, ms)| {
            let group = CostCategory::from_str(group, true)
                .ok()
                .filter(|it| CostCategory::GROUPS.contains(it))?;
            Some(Self(
                group,
                Duration::from_millis(ms.parse::<u16>().ok()?.into()),
            ))
        });
        let groups = CostCategory::GROUPS.map(|group| group.label().to_lowercase());
        stall.ok_or_else(|| format!("write it as GROUP=MS, with one of {}", groups.join(", ")))
    }
}
