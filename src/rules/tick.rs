//! The order of a tick.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use crate::history::parts::{Game, Phase};
use crate::input::Input;

pub(super) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(RunTick);
    schedule.set_executor(SingleThreadedExecutor::new());
    // Two systems that touch the same state in no set order would break determinism.
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    schedule.configure_sets(
        (
            Step::Read,
            Step::Obey,
            Step::Steer,
            Step::Move,
            (
                Step::Fire.run_if(playing),
                Step::Sense,
                Step::Decide,
                Step::Act,
                Step::Fly,
                Step::Touch.run_if(playing),
                Step::Conclude.run_if(playing),
            )
                .chain()
                .run_if(clock_runs),
        )
            .chain(),
    );
    app.add_schedule(schedule).init_resource::<TickInput>();
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunTick;

/// The phases of a tick, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// Take in the poses, and find which buttons went down.
    Read,
    /// Carry out the panels' commands, and move the clock on.
    Obey,
    /// Turn and teleport.
    Steer,
    /// Follow the head, walk and fall.
    Move,
    Fire,
    /// Enemies look for the player.
    Sense,
    /// Their trees choose what to do.
    Decide,
    /// They walk and strike.
    Act,
    /// Flares fly.
    Fly,
    /// Pickups, checkpoints and hazards act on the player.
    Touch,
    /// Objectives are met, and the level is won.
    Conclude,
}

/// This tick's input.
#[derive(Resource, Default, Deref)]
pub(super) struct TickInput(pub Input);

pub(super) fn playing(game: Single<&Game>) -> bool {
    game.phase == Phase::Play
}

pub(super) fn clock_runs(game: Single<&Game>) -> bool {
    game.phase != Phase::Menu
}
