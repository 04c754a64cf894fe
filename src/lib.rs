//! Skerry, a first-person PC VR game. Data flows one way:
//!
//! [`input`] → [`rules`] → [`history`] → [`view`]
//!
//! Each folder imports only from those before it in this list:
//!
//! 1. [`base`]: maths, poses, the profiler and users' files.
//! 2. [`state`]: objects, their parts, events and settings.
//! 3. [`content`]: the loaders for `assets` and `xr-config`, and the light baker.
//! 4. [`input`]: what the rules are given on each tick.
//! 5. [`history`]: the record of a run, its file and its audit.
//! 6. [`rules`]: the simulation.
//! 7. [`session`]: one run, with its saves, replays, bots and network. Down to here, nothing needs a window.
//! 8. [`frame`]: the order of a displayed frame, and the game that runs in it.
//! 9. [`view`]: rendering, panels and sound.
//! 10. [`telemetry`]: frame timings on disk, and reports.
//! 11. [`tools`]: debug panels, editors, `skerry check` and trials.
//! 12. `desktop` and [`xr`]: the two drivers.
//! 13. [`app`]: the command line, which puts the rest together.
//!
//! `docs/architecture.md` gives the reasons.

pub mod app;
pub mod base;
pub mod content;
mod desktop;
pub mod frame;
pub mod history;
pub mod input;
pub mod rules;
pub mod session;
pub mod state;
pub mod telemetry;
pub mod tools;
pub mod view;
pub mod xr;
