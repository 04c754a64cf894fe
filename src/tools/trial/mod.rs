//! Comfort and latency trials, their dry runs, and the players' fitting.
//!
//! Start with [`Procedure`], which says what comes next. `conduct.rs` has the game do it, through input alone.

mod conduct;
pub(crate) mod console;
mod dial;
pub mod dry_run;
mod enrolment;
mod fitting;
mod handicap;
mod keeping;
pub mod motion;
mod procedure;
mod protocol;
mod sitting;
mod staircase;

use bevy::prelude::*;

pub use enrolment::{Admission, Enrolment};
pub use handicap::{Handicap, Lag};
pub use keeping::{SittingKeeper, run_info};
pub use procedure::{Procedure, Reply, TrialEffect};
pub use protocol::Protocol;
pub use sitting::{Sitting, check_writable};

use crate::frame::FramePhase;
use crate::state::parts::Phase;
use crate::state::settings::Settings;
use crate::view::{ActivePrompt, Answered, Frozen};
use motion::MotionMeter;

/// The systems wait until there is a [`Trial`].
pub(crate) fn plugin(app: &mut App) {
    let conducting = (
        conduct::follow_game,
        conduct::carry_out,
        conduct::keep_in_step,
        (handicap::delay, handicap::drop_frames)
            .chain()
            .run_if(resource_exists::<Lag>),
    );
    let dialling = dial::work
        .after(FramePhase::Sample)
        .before(FramePhase::Tick);
    app.add_observer(|answered: On<Answered>, mut trial: If<ResMut<Trial>>| {
        trial.answer(answered.0)
    })
    .add_observer(fitting::begin)
    .add_systems(Update, dialling.run_if(resource_exists::<Trial>))
    .add_systems(
        Update,
        (conducting
            .chain()
            .distributive_run_if(resource_exists::<Trial>))
        .in_set(FramePhase::Conduct),
    );
}

/// A trial or a fitting that is under way.
#[derive(Resource, Deref, DerefMut)]
pub struct Trial {
    #[deref]
    procedure: Procedure,
    /// A fitting keeps nothing.
    keeper: Option<SittingKeeper>,
    /// The participant's own, which each condition starts from.
    settings: Settings,
    meter: MotionMeter,
    /// As it was on the last frame.
    phase: Phase,
    /// The phase that a command on its way will bring.
    asked: Option<Phase>,
}

impl Trial {
    pub fn new(procedure: Procedure, keeper: Option<SittingKeeper>, settings: Settings) -> Self {
        Self {
            procedure,
            keeper,
            settings,
            meter: default(),
            phase: Phase::Menu,
            asked: None,
        }
    }

    /// For a trial, which holds the picture's quality still and may add latency.
    pub(crate) fn install(self, app: &mut App) {
        app.insert_resource(self)
            .insert_resource(Frozen)
            .init_resource::<ActivePrompt>()
            .init_resource::<console::ConsoleState>()
            .init_resource::<Lag>();
    }
}
