//! What the imitation does differently from Monado. A test writes this as JSON, and may change it
//! while the game runs.

use serde::{Deserialize, Serialize};

/// The environment variable that has the file's path.
pub const FILE_VARIABLE: &str = "SKERRY_IMITATION";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Quirks {
    pub hidden_extensions: Vec<String>,
    /// It clears `shouldRender` while the session is focused.
    pub is_link_down: bool,
    /// It says that the display is twice as fast as it is, so that each frame lasts two refreshes.
    pub half_rate: Option<Smoothing>,
    /// It offers `XR_EXT_user_presence`, and says that nobody is there.
    pub is_always_absent: bool,
    /// It lists `STAGE`, but can locate nothing in it.
    pub is_stage_lost: bool,
    /// How many changes of `STAGE` it has announced.
    pub stage_changes: usize,
    /// How many calls of `xrLocateViews` it has failed.
    pub view_failures: usize,
    /// The path of an interaction profile for which it takes no bindings.
    pub refused_profile: Option<String>,
    pub refuses_depth_swapchain: bool,
    pub refuses_depth_layer: bool,
    /// It clears `POSITION_TRACKED` for the hands, and its guess at each is this much too high.
    pub hand_drift_m: Option<f32>,
    /// Each call that may use the Vulkan queue takes this long, so that two which could overlap do.
    pub queue_call_ms: u64,
    /// It finds no headset, and any session is lost.
    pub headset_away: Option<Absence>,
    /// What it recommends.
    pub eye_size: Option<[u32; 2]>,
    pub optics: Option<Optics>,
    /// The Vulkan driver takes this long to give a window an image.
    pub window_blocks_ms: u64,
    /// The Vulkan driver lists a GPU, but makes no device on it.
    pub refuses_device: bool,
    pub gpu_memory_bytes: Option<u64>,
}

/// What a runtime predicts as the period while it keeps to half rate.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Smoothing {
    /// Two refreshes, as VDXR does.
    DoublesPeriod,
    /// One, as WiVRn does.
    KeepsPeriod,
}

/// How a session learns that its headset has gone.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Absence {
    /// By the state `LOSS_PENDING`.
    Announced,
    /// By a call that fails.
    Sudden,
}

/// Of an eye that sees as far up as across.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Optics {
    /// From its middle to each edge.
    pub half_view_rad: f32,
    /// How far it is turned outwards.
    pub cant_rad: f32,
}
