//! One displayed frame: the order of its phases, the game that runs inside it, and the signals that
//! pass between the layers above. This is where a session meets Bevy's app.
//!
//! Start with `phases.rs`, and then [`Live`], which is all that the view can see of the game.

mod keys;
mod live;
mod mode;
mod outcome;
pub(crate) mod phases;
mod signals;
pub mod timings;

pub use keys::{ActionPressed, Keys, MenuInput, Rebind};
pub use live::Live;
pub(crate) use live::{
    EnterLevel, Fire, FramePacing, HotReloader, LivePlugin, LoadSave, Request, SaveContext,
    SaveInSlot, SaveList, SceneryReady, TakeOver, Tracking, Transport, WatchList, begin_stand_in,
    end_stand_in, finish,
};
pub use mode::{FlatScreen, Mode, Unhurried};
pub use outcome::{Outcome, Quit, Unsaved};
pub use phases::{FramePhase, InjectedStall};
pub use signals::{Notice, SpectatorMoved, StartFaults};
