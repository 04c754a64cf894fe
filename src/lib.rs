//! Skerry, a first-person PC VR game. Data flows one way:
//!
//! [`input`] → [`rules`] → [`history`] → [`view`]
//!
//! A [`session`] joins the first three and hands the view a read-only History.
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
mod xr;
