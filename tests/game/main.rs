//! Skerry's tests, in one binary so that the engine is linked once. Each gives the game input and
//! looks at what a player would notice.

mod body;
mod cli;
mod content;
#[cfg(target_os = "linux")]
mod desktop;
mod game;
mod harness;
#[cfg(target_os = "linux")]
mod headset;
mod promises;
mod recordings;
mod steering;
mod trees;
mod watchman;
