//! What is measured of each frame. Telemetry fills these in and stores them, and the wrist shows the latest.

mod notes;
mod recent;
mod row;

pub use notes::{Hitch, HitchCause, Note, NoteKind};
pub use recent::RecentFrames;
pub(crate) use recent::catch_up;
pub use row::FrameRow;
