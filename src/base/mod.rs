//! What every other folder builds on: maths and units, left and right, tracked poses, the profiler,
//! and safe ways to read and write users' files. Nothing here knows of the game.
//!
//! Start with [`math::Pose`] and [`math::Tick`].

pub mod build;
pub mod math;
mod poses;
pub mod profiler;
mod setup_error;
mod side;
pub mod spreadsheet;
pub mod stamp;
pub mod user_file;

pub use poses::{Curls, Hand, Poses};
pub use setup_error::SetupError;
pub use side::{Side, Sided};
