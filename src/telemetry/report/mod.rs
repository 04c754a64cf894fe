//! Reads telemetry folders, and writes one page on them. `docs/telemetry.md` says what each figure means.
//!
//! Start with [`Run`], and then `page.rs`.

mod chart;
mod comparison;
mod figures;
mod map;
mod matching;
mod page;
mod ratings;
mod run;
mod sittings;
mod statistics;
mod trace;

pub use figures::Figures;
pub use page::{PAGE_KIND, page};
pub use run::{Run, folders_in};
pub use trace::{TRACE_KIND, write_trace};
