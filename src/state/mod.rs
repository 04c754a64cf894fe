//! Game state as plain data: objects, the parts that they are made of, the events that explain each
//! change, and the values of the settings. The rules change it, the History stores it, and the view shows it.
//!
//! Start with `object.rs`, which lists every part.

mod event;
mod object;
pub mod parts;
mod player_state;
pub mod settings;

pub use event::{Cause, Event, HandAction, HitZone, PlayerAction, Refusal};
pub use object::{Carry, Object, ObjectId, Objects, Part, PartVisitor};
pub(crate) use object::{MOST_OBJECTS, bounded};
pub use player_state::PlayerState;
