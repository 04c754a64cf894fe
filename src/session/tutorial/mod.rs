//! The tutorial's steps, and the bot that acts each one out for the ghost. `view/tutorial.rs` shows them.

mod steps;
mod tutor;

pub use steps::{StepWatcher, TutorialStep};
pub use tutor::{GhostClip, record};
