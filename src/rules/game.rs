//! The one owner of phase, score and lives. Everything else asks it by event.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::hands::HandsSwapped;
use super::player::{Presses, Respawned};
use super::tick::{RunTick, TickInput, TickPhase, clock_runs};
use crate::base::Side;
use crate::base::math::{Place, Tick};
use crate::content::Library;
use crate::content::level::Level;
use crate::content::tuning::Tuning;
use crate::input::Command;
use crate::state::parts::{Clock, Enemy, Game, Phase, Rng, Story};
use crate::state::settings::Settings;
use crate::state::{Cause, Event, ObjectId, PlayerAction, Refusal};

pub(super) fn plugin(app: &mut App) {
    let obey = (
        point_at_panels,
        obey_commands,
        advance_clock.run_if(clock_runs),
    );
    app.add_systems(RunTick, obey.chain().in_set(TickPhase::Commands))
        .add_observer(count_objective)
        .add_observer(keep_checkpoint);
}

pub(super) fn bundle(level: &Level, tuning: &Tuning, phase: Phase) -> impl Bundle {
    let game = Game {
        phase,
        since: Tick(0),
        score: 0,
        lives: tuning.game.lives,
        objectives_done: 0,
        progressed_at: Tick(0),
        checkpoint: level.start,
        defeat: None,
    };
    (ObjectId::game(), game, Clock::default(), Story::default())
}

/// The player has done what the current objective asks.
#[derive(Event)]
pub(super) struct ObjectiveMet {
    pub text: String,
    pub is_last: bool,
}

/// The level that comes after this one, if the run goes on.
#[derive(Resource)]
pub(super) struct NextLevel(pub Option<String>);

/// The last objective is met, and the player is about to go on to the next level.
#[derive(Event)]
pub(super) struct LevelLeft;

#[derive(Event)]
pub(super) struct CheckpointReached {
    pub name: ObjectId,
    pub place: Place,
}

/// Changes the [`Game`], and notes each change in the History.
#[derive(SystemParam)]
pub(super) struct Ledger<'w, 's> {
    game: Single<'w, 's, &'static mut Game>,
    clock: Single<'w, 's, &'static Clock>,
    pub context: ResMut<'w, FrameContext>,
}

impl Ledger<'_, '_> {
    fn begin(&mut self, phase: Phase) {
        self.game.phase = phase;
        self.game.since = self.clock.now;
        self.context.push(Event::Phase { phase });
    }

    pub fn award(&mut self, amount: u16, target: Option<ObjectId>) {
        self.game.score = self.game.score.saturating_add(amount.into());
        let total = self.game.score;
        self.context.push(Event::Score {
            amount,
            total,
            target,
        });
    }
}

/// A pull of a trigger works the panel, unless the panel came up while the player was still firing.
fn point_at_panels(mut ledger: Ledger, presses: Res<Presses>, library: Res<Library>) {
    let guarded_until = ledger.game.since.after(library.tuning.game.panel_guard_s);
    let is_panel_ready = match ledger.game.phase {
        Phase::Play => false,
        Phase::Menu => true,
        Phase::Down | Phase::Win | Phase::Lose => ledger.clock.now >= guarded_until,
    };
    for hand in Side::BOTH {
        if is_panel_ready && presses.triggers[hand] {
            let actor = ObjectId::player();
            ledger.context.push(Event::Point { actor, hand });
        }
    }
}

fn obey_commands(
    mut ledger: Ledger,
    mut settings: Single<&mut Settings>,
    input: Res<TickInput>,
    (presses, library): (Res<Presses>, Res<Library>),
    mut commands: Commands,
) {
    match ledger.game.phase {
        Phase::Play if presses.menu => ledger.begin(Phase::Menu),
        Phase::Menu if presses.menu => ledger.begin(Phase::Play),
        _ => {}
    }
    let main_hand = settings.handedness;
    for command in &input.commands {
        match (command, ledger.game.phase) {
            // `Rules::tick`, the director, and the player's and gunners' own systems deal with these.
            (
                Command::Enter(_)
                | Command::Loaded(_)
                | Command::Recentre
                | Command::Refocus
                | Command::Consent(_)
                | Command::Gunner(..),
                _,
            ) => {}
            (Command::Set(change), _) if settings.apply(change, &library.presets).is_ok() => {
                ledger.context.push(Event::Setting {
                    change: change.clone(),
                });
            }
            (Command::Resume | Command::Skip, Phase::Menu) => ledger.begin(Phase::Play),
            (Command::Mark, _) => ledger.context.push(Event::Mark),
            (Command::Handover, _) => ledger.context.push(Event::Handover),
            (Command::Pause, Phase::Play) => ledger.begin(Phase::Menu),
            (Command::Skip | Command::Pause, _) => {}
            (Command::Respawn, Phase::Down) => {
                ledger.begin(Phase::Play);
                commands.trigger(Respawned(ledger.game.checkpoint));
            }
            (Command::Resume | Command::Respawn | Command::Set(_), _) => {
                ledger.context.push(Event::Refused {
                    actor: ObjectId::player(),
                    deed: PlayerAction::Command,
                    reason: Refusal::NotNow,
                })
            }
        }
    }
    if settings.handedness != main_hand {
        commands.trigger(HandsSwapped);
    }
}

fn advance_clock(mut clock: Single<&mut Clock>) {
    clock.now.0 += 1;
}

pub(super) fn count_death(
    In((dead, cause)): In<(Entity, Cause)>,
    mut ledger: Ledger,
    enemies: Query<(&ObjectId, &Enemy)>,
    library: Res<Library>,
) {
    if let Ok((id, enemy)) = enemies.get(dead) {
        ledger.award(library.archetypes[&enemy.archetype].score, Some(id.clone()));
    } else {
        ledger.game.lives = ledger.game.lives.saturating_sub(1);
        ledger.game.defeat = Some(cause);
        let is_last_life = ledger.game.lives == 0;
        ledger.begin(if is_last_life {
            Phase::Lose
        } else {
            Phase::Down
        });
    }
}

fn count_objective(
    met: On<ObjectiveMet>,
    mut ledger: Ledger,
    (library, next_level): (Res<Library>, Res<NextLevel>),
    mut commands: Commands,
) {
    ledger.game.objectives_done += 1;
    ledger.game.progressed_at = ledger.clock.now;
    let text = met.text.clone();
    ledger.context.push(Event::Objective { text });
    ledger.award(library.tuning.game.objective_score, None);
    match next_level.0 {
        _ if !met.is_last => {}
        Some(_) => commands.trigger(LevelLeft),
        None => ledger.begin(Phase::Win),
    }
}

fn keep_checkpoint(reached: On<CheckpointReached>, mut ledger: Ledger) {
    ledger.game.checkpoint = reached.place;
    let name = reached.name.clone();
    ledger.context.push(Event::Checkpoint { name });
}

impl Rng {
    /// A number from 0 up to 1.
    pub(super) fn roll(&mut self) -> f32 {
        let mut generator = fastrand::Rng::with_seed(self.seed);
        let roll = generator.f32();
        self.seed = generator.get_seed();
        roll
    }

    /// An id that nothing in this run has had.
    pub(super) fn new_id(&mut self, kind: &str) -> ObjectId {
        self.serial += 1;
        ObjectId::numbered(kind, self.serial)
    }
}
