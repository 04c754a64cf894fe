//! The order of a tick.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use crate::base::profiler::{CostCategory, Profiler};
use crate::input::Input;
use crate::state::parts::{Game, Phase};

pub(super) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(RunTick);
    schedule.set_executor(SingleThreadedExecutor::new());
    // Two systems that touch the same state in no set order would break determinism.
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    use Step::*;
    let world = (
        Muster, Sense, Decide, Search, Attack, Walk, Flares, Shells, Missiles, Flock,
    )
        .chain()
        .run_if(clock_runs);
    schedule.configure_sets(
        (
            (Read, Obey, Gunners, Track, Steer).chain(),
            (Release, Operate, Grasp, Work).chain().run_if(playing),
            Simulate.run_if(clock_runs),
            (Move.run_if(playing), Use.run_if(playing)).chain(),
            world,
            Touch.run_if(playing),
            (Fit, Reckon, Direct, Wake).chain().run_if(clock_runs),
            Conclude.run_if(playing),
            Tally,
        )
            .chain(),
    );
    for (before, after, account) in SHIFTS {
        schedule.add_systems(Profiler::charging(account).after(before).before(after));
    }
    app.add_schedule(schedule).init_resource::<TickInput>();
}

/// Between each of these pairs of steps, another group's budget takes over. A tick begins on input's.
const SHIFTS: [(Step, Step, CostCategory); 9] = [
    (Step::Steer, Step::Release, CostCategory::Physics),
    (Step::Use, Step::Muster, CostCategory::Ai),
    (Step::Decide, Step::Search, CostCategory::Navigation),
    (Step::Search, Step::Attack, CostCategory::Ai),
    (Step::Attack, Step::Walk, CostCategory::Navigation),
    (Step::Walk, Step::Flares, CostCategory::Physics),
    (Step::Missiles, Step::Flock, CostCategory::Ai),
    (Step::Flock, Step::Touch, CostCategory::Physics),
    (Step::Fit, Step::Reckon, CostCategory::Timelines),
];

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunTick;

/// The phases of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// Find which buttons went down.
    Read,
    /// Carry out the panels' commands, and move the clock on.
    Obey,
    /// Gunners come, go and fire.
    Gunners,
    /// Take in the poses, and keep the play space true to the body.
    Track,
    /// Turn and teleport.
    Steer,
    /// Hands let go.
    Release,
    /// A tool may claim a press, before it counts as a grab.
    Operate,
    /// Hands take hold, and climb.
    Grasp,
    /// Fixtures move.
    Work,
    /// Loose things fall and roll.
    Simulate,
    /// Follow the head, walk and fall.
    Move,
    /// Tools act, from where the player has got to.
    Use,
    /// Encounters bring enemies in.
    Muster,
    /// Enemies look for the player.
    Sense,
    /// Their trees choose what to do.
    Decide,
    /// Cover is found for them, and somewhere to flee to.
    Search,
    /// They wind up, strike and reload.
    Attack,
    /// They find paths, and walk.
    Walk,
    /// The player's flares fly.
    Flares,
    /// The gunners' shells fly, and burst.
    Shells,
    /// Rivets and grenades fly.
    Missiles,
    /// Terns go up and come back.
    Flock,
    /// Pickups, checkpoints and hazards act on the player.
    Touch,
    /// Things go into the props that take them.
    Fit,
    /// What has come to pass is written into the story.
    Reckon,
    /// Scenes start, signal and end.
    Direct,
    /// Enemies that were waiting on the story are called in or woken.
    Wake,
    /// Objectives are met, and the level is won.
    Conclude,
    /// The play space's moves are written up.
    Tally,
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
