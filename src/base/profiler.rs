//! The frame profiler. It charges every moment of a frame to one category, so that no time goes unexplained: promise 3.

use std::ops::{Index, IndexMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

macro_rules! categories {
    ($($(#[$doc:meta])* $name:ident $column:literal $label:literal,)*) => {
        /// What a frame's time can go on: a group of systems, a call to OpenXR, or one of two others.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
        #[serde(rename_all = "snake_case")]
        pub enum CostCategory { $($(#[$doc])* $name,)* }

        impl CostCategory {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// In `frames.csv`.
            pub fn column(self) -> &'static str {
                match self { $(Self::$name => $column,)* }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }
        }
    };
}

// In the order in which a frame first comes to them.
categories! {
    Poll "xr_poll_ms" "xrPollEvent",
    /// In desktop mode, the wait for the window's next image.
    Wait "xr_wait_ms" "xrWaitFrame",
    /// With the reading of each action's state.
    Sync "xr_sync_ms" "xrSyncActions",
    /// With `xrLocateViews`.
    Locate "xr_locate_ms" "xrLocateSpace",
    Input "input_ms" "input",
    Physics "physics_ms" "physics",
    Ai "ai_ms" "AI",
    Navigation "navigation_ms" "navigation",
    Timelines "timelines_ms" "timelines",
    History "history_ms" "History",
    View "view_ms" "view",
    Audio "audio_ms" "audio",
    /// A frame that a trial drops on purpose.
    Trial "trial_ms" "the trial",
    Telemetry "telemetry_ms" "telemetry",
    Begin "xr_begin_ms" "xrBeginFrame",
    Acquire "xr_acquire_ms" "xrAcquireSwapchainImage",
    WaitImage "xr_wait_image_ms" "xrWaitSwapchainImage",
    Render "render_ms" "render",
    Release "xr_release_ms" "xrReleaseSwapchainImage",
    End "xr_end_ms" "xrEndFrame",
}

impl CostCategory {
    /// Those that have a budget.
    pub const GROUPS: [Self; 9] = {
        use CostCategory::*;
        [
            Input, Physics, Ai, Navigation, Timelines, History, View, Audio, Render,
        ]
    };

    pub fn is_call(self) -> bool {
        self.column().starts_with("xr_")
    }
}

/// Milliseconds, for each category.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameCosts([f32; CostCategory::ALL.len()]);

impl FrameCosts {
    /// On the game's own work.
    pub fn work_ms(&self) -> f32 {
        CostCategory::GROUPS.iter().map(|&group| self[group]).sum()
    }
}

impl Index<CostCategory> for FrameCosts {
    type Output = f32;

    fn index(&self, category: CostCategory) -> &f32 {
        &self.0[category as usize]
    }
}

impl IndexMut<CostCategory> for FrameCosts {
    fn index_mut(&mut self, category: CostCategory) -> &mut f32 {
        &mut self.0[category as usize]
    }
}

/// One clock that every world shares. Only telemetry reads it, so it is no wall clock to the rules.
#[derive(Resource, Clone)]
pub struct Profiler(Arc<Mutex<ProfilerState>>);

struct ProfilerState {
    category: CostCategory,
    since: Instant,
    spent: FrameCosts,
    stall: Option<(CostCategory, Duration)>,
}

impl Default for Profiler {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(ProfilerState {
            category: CostCategory::Input,
            since: Instant::now(),
            spent: default(),
            stall: None,
        })))
    }
}

impl Profiler {
    /// A system that charges `category` from its turn on.
    pub fn charging(category: CostCategory) -> impl Fn(Res<Self>) {
        move |profiler| _ = profiler.charge(category)
    }

    /// Charges `category` from now on, and says which was being charged.
    pub fn charge(&self, category: CostCategory) -> CostCategory {
        let mut running = self.lock();
        let (now, last) = (Instant::now(), running.category);
        let lap = now - running.since;
        running.spent[last] += lap.as_secs_f32() * 1000.0;
        (running.category, running.since) = (category, now);
        if let Some((_, length)) = running.stall.take_if(|stall| stall.0 == category) {
            std::thread::sleep(length);
        }
        last
    }

    /// Charges `category` for one piece of work.
    pub fn time<T>(&self, category: CostCategory, work: impl FnOnce() -> T) -> T {
        let last = self.charge(category);
        let result = work();
        self.charge(last);
        result
    }

    /// Holds up whatever work is next charged to `category`, to check that telemetry finds it out.
    pub(crate) fn stall(&self, category: CostCategory, length: Duration) {
        self.lock().stall = Some((category, length));
    }

    /// What has been spent since the last reading.
    pub(crate) fn read(&self) -> FrameCosts {
        self.time(CostCategory::Telemetry, || {
            std::mem::take(&mut self.lock().spent)
        })
    }

    fn lock(&self) -> MutexGuard<'_, ProfilerState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
