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
    use TickPhase::*;
    let world = (
        Reinforce,
        Perceive,
        Decide,
        Search,
        Attack,
        Walk,
        Flares,
        Shells,
        Projectiles,
        Flock,
    )
        .chain()
        .run_if(clock_runs);
    schedule.configure_sets(
        (
            (Read, Commands, Gunners, Track, Steer).chain(),
            (Reach, Release, Operate, Grasp, Work)
                .chain()
                .run_if(playing),
            (Drive, Simulate, Impacts, Recover)
                .chain()
                .run_if(clock_runs),
            (Move.run_if(playing), (Tread, Use).chain().run_if(playing)).chain(),
            world,
            Touch.run_if(playing),
            (Fit, RecordFacts, Cutscenes, Wake, Tide)
                .chain()
                .run_if(clock_runs),
            (Conclude, Waves).chain().run_if(playing),
            Tally,
            RecordMoves,
        )
            .chain(),
    );
    for (before, after, category) in SHIFTS {
        schedule.add_systems(Profiler::charging(category).after(before).before(after));
    }
    app.add_schedule(schedule).init_resource::<TickInput>();
}

/// Between each of these pairs of steps, another group's budget takes over. A tick begins on input's.
const SHIFTS: [(TickPhase, TickPhase, CostCategory); 9] = [
    (TickPhase::Steer, TickPhase::Reach, CostCategory::Physics),
    (TickPhase::Use, TickPhase::Reinforce, CostCategory::Ai),
    (
        TickPhase::Decide,
        TickPhase::Search,
        CostCategory::Navigation,
    ),
    (TickPhase::Search, TickPhase::Attack, CostCategory::Ai),
    (TickPhase::Attack, TickPhase::Walk, CostCategory::Navigation),
    (TickPhase::Walk, TickPhase::Flares, CostCategory::Physics),
    (TickPhase::Projectiles, TickPhase::Flock, CostCategory::Ai),
    (TickPhase::Flock, TickPhase::Touch, CostCategory::Physics),
    (
        TickPhase::Fit,
        TickPhase::RecordFacts,
        CostCategory::Timelines,
    ),
];

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunTick;

/// The phases of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TickPhase {
    /// Find which buttons went down.
    Read,
    /// Carry out the panels' commands, and move the clock on.
    Commands,
    /// Gunners come, go and fire.
    Gunners,
    /// Take in the poses, and keep the play space true to the body.
    Track,
    /// Turn and teleport.
    Steer,
    /// A hand that has jumped, or is stuck, is put where it can be.
    Reach,
    /// Hands let go.
    Release,
    /// A tool may claim a press, before it counts as a grab.
    Operate,
    /// Hands take hold, and climb.
    Grasp,
    /// Fixtures move.
    Work,
    /// The hands' bodies are sent after the real hands.
    Drive,
    /// Hands push, and loose things fall, roll and float.
    Simulate,
    /// What met is heard, breaks, hurts or gives way.
    Impacts,
    /// What has gone astray comes back, and pickups are put out.
    Recover,
    /// Follow the head, walk and fall.
    Move,
    /// Hasty feet are heard.
    Tread,
    /// Tools act, from where the player has got to.
    Use,
    /// Encounters bring enemies in.
    Reinforce,
    /// Enemies look for the player.
    Perceive,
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
    Projectiles,
    /// Terns go up and come back.
    Flock,
    /// Pickups, checkpoints and hazards act on the player.
    Touch,
    /// Things go into the props that take them.
    Fit,
    /// What has come to pass is written into the story.
    RecordFacts,
    /// Scenes start, signal and end.
    Cutscenes,
    /// Enemies that were waiting on the story are called in or woken.
    Wake,
    /// The sea rises or falls.
    Tide,
    /// Objectives are met, and the level is won.
    Conclude,
    /// A night watch is scored, and its next wave is made.
    Waves,
    /// What has been done is counted.
    Tally,
    /// The play space's moves are written up.
    RecordMoves,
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
