//! What every other folder builds on: maths and units, left and right, tracked poses, the profiler,
//! and safe ways to read and write users' files. Nothing here knows of the game.
//!
//! Start with [`math::Pose`] and [`math::Tick`].

pub mod build;
pub mod math;
pub mod meter;
mod poses;
mod setup_error;
pub mod sheet;
mod side;
pub mod stamp;
pub mod user_file;

pub use poses::{Hand, Poses};
pub use setup_error::Fault;
pub use side::{Side, Sided};
