//! Skerry's tests, in one binary so that the engine is linked once. Each gives the game input and
//! looks at what a player would notice.

mod bindings;
mod body;
mod cli;
mod comfort;
mod content;
#[cfg(target_os = "linux")]
mod desktop;
mod fixtures;
mod game;
mod hands;
mod harness;
#[cfg(target_os = "linux")]
mod headset;
mod promises;
mod recordings;
mod runtime;
mod settings;
mod steering;
mod trees;
mod watchman;
