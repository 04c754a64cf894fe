//! Comfort and latency trials. A [`Procedure`] says what comes next, and the systems here have the
//! game do it, through input alone.

mod handicap;
mod procedure;
mod prompts;
mod protocol;
pub mod ssq;
mod staircase;
mod study;

use std::sync::mpsc::Sender;

use bevy::prelude::*;

pub use handicap::{Handicap, Lag};
pub use procedure::{Procedure, TrialEffect};
pub use protocol::Protocol;
pub use study::Sitting;

use crate::base::Side;
use crate::base::math::Tick;
use crate::frame::timings::NoteKind;
use crate::frame::{FramePhase, Live, Quit};
use crate::input::{Command, Controls, Feed};
use crate::state::parts::{Dose, Phase};
use crate::state::settings::Settings;
use crate::telemetry::{OpenRow, utc_now};
use crate::view::{ActivePrompt, Answered, Chosen, Frozen};
use study::StudyLine;

/// A dial ignores the trigger for this long, because it may come up while the participant is firing.
const GUARD_S: f32 = 0.8;

#[derive(Resource, Deref, DerefMut)]
pub struct Trial {
    #[deref]
    procedure: Procedure,
    participant: String,
    lines: Sender<Option<StudyLine>>,
    /// The participant's own, which each condition starts from.
    settings: Settings,
}

impl Trial {
    pub fn new(
        protocol: Protocol,
        participant: String,
        sitting: &Sitting,
        settings: Settings,
    ) -> Self {
        Self {
            procedure: Procedure::new(protocol, sitting.number),
            participant,
            lines: sitting.lines.clone(),
            settings,
        }
    }

    pub(crate) fn install(self, app: &mut App) {
        let conducting = (
            follow_game,
            carry_out,
            handicap::delay,
            handicap::drop_frames,
        )
            .chain();
        app.insert_resource(self)
            .insert_resource(Frozen)
            .init_resource::<ActivePrompt>()
            .init_resource::<Asked>()
            .init_resource::<Lag>()
            .add_observer(|answered: On<Answered>, mut trial: ResMut<Trial>| {
                trial.answer(answered.0)
            })
            .add_systems(
                Update,
                work_dial.after(FramePhase::Sample).before(FramePhase::Tick),
            )
            .add_systems(Update, conducting.in_set(FramePhase::Conduct));
    }
}

/// Reads each tick's input, so that a flick within one frame still counts.
fn work_dial(
    (feed, live, time): (Res<Feed>, Live, Res<Time<Real>>),
    (mut last, mut shown_s): (Local<(i8, bool)>, Local<f32>),
    mut trial: ResMut<Trial>,
) {
    let (tuning, settings) = (&live.content().tuning, live.history().settings());
    let read = |Controls {
                    sticks, triggers, ..
                }: Controls,
                (push, is_pulled): (i8, bool)| {
        let sticks = sticks.map(|stick| settings.unless_resting(stick));
        let x = sticks[Side::Left].x + sticks[Side::Right].x;
        let least_x = if push == 0 {
            tuning.sticks.engage
        } else {
            tuning.sticks.release
        };
        let least_pull = if is_pulled {
            tuning.hands.release
        } else {
            tuning.hands.press
        };
        let push = if x.abs() > least_x {
            x.signum() as i8
        } else {
            0
        };
        (
            push,
            triggers[Side::Left].max(triggers[Side::Right]) > least_pull,
        )
    };
    let has_dial = trial.prompt().is_some_and(|prompt| prompt.dial.is_some());
    *shown_s = if has_dial {
        *shown_s + time.delta_secs()
    } else {
        0.0
    };
    for input in feed.due() {
        let now = read(input.controls, *last);
        if now.0 != last.0 {
            trial.turn_dial(now.0);
        }
        if now.1 && !last.1 && *shown_s > GUARD_S {
            trial.confirm_dial();
            *shown_s = 0.0;
        }
        *last = now;
    }
}

/// Tells the procedure what the game has done that it did not ask for.
fn follow_game(
    (live, time): (Live, Res<Time<Real>>),
    mut last: Local<Option<(Tick, Phase)>>,
    (mut trial, asked): (ResMut<Trial>, Res<Asked>),
) {
    let (tick, phase) = (live.history().tick(), live.game().phase);
    let (last_tick, last_phase) = last.replace((tick, phase)).unwrap_or((tick, phase));
    match phase {
        _ if phase == last_phase || Some(phase) == asked.0 => {}
        Phase::Play => trial.press_menu(),
        stopped => trial.halt(stopped != Phase::Menu),
    }
    let played_s = tick.seconds_since(last_tick) * f32::from(phase == Phase::Play);
    trial.pass(time.delta_secs(), played_s);
}

/// The phase that a command on its way will bring.
#[derive(Resource, Default)]
struct Asked(Option<Phase>);

fn carry_out(
    (live, dose, now): (Live, Single<&Dose>, Single<&Settings>),
    (mut trial, mut feed, mut row): (ResMut<Trial>, ResMut<Feed>, ResMut<OpenRow>),
    (mut active_prompt, mut asked): (ResMut<ActivePrompt>, ResMut<Asked>),
    mut commands: Commands,
) -> Result {
    if !feed.has_commands() {
        asked.0 = None;
    }
    let mut note = |what| {
        row.0
            .iter_mut()
            .for_each(|draft| draft.notes.push(NoteKind::clone(&what)))
    };
    for effect in trial.take_effects() {
        let participant = trial.participant.clone();
        // Nobody should be made sick for answers that are not being kept. `Sitting::finish` says why.
        let mut write = |line| {
            trial
                .lines
                .send(Some(line))
                .unwrap_or_else(|_| commands.trigger(Quit))
        };
        match effect {
            TrialEffect::Answer {
                part,
                question,
                answer,
            } => {
                let (part, condition) =
                    part.map_or(default(), |(part, name)| (part.to_string(), name));
                let protocol = trial.protocol.name.clone();
                write(StudyLine::Answer(vec![
                    utc_now(),
                    participant,
                    protocol,
                    part,
                    condition,
                    question,
                    answer,
                ]));
            }
            TrialEffect::Questionnaire { is_after, answers } => {
                let name = format!(
                    "{participant} ({})",
                    if is_after { "after" } else { "before" }
                );
                write(StudyLine::Questionnaire(
                    [name]
                        .into_iter()
                        .chain(answers.iter().map(u8::to_string))
                        .collect(),
                ));
            }
            TrialEffect::Rated {
                condition,
                scale,
                value,
            } => note(NoteKind::Rating {
                condition,
                scale,
                value,
                dose: dose.units,
            }),
            TrialEffect::Begin { name, changes } => {
                let mut wanted = trial.settings;
                changes
                    .iter()
                    .try_for_each(|it| wanted.apply(it, &live.content().presets))?;
                now.changes_to(&wanted)
                    .into_iter()
                    .for_each(|it| feed.command(Command::Set(it)));
                note(NoteKind::Condition { name });
            }
            TrialEffect::Lap => {
                feed.command(Command::Enter(live.stage().level.name.clone()));
                asked.0 = Some(Phase::Play);
            }
            TrialEffect::Keep(changes) => changes
                .into_iter()
                .for_each(|it| commands.trigger(Chosen(it))),
            TrialEffect::Quit => commands.trigger(Quit),
        }
    }
    let step = match (trial.is_playing(), live.game().phase) {
        (true, Phase::Menu) => Some((Command::Resume, Phase::Play)),
        (false, Phase::Play) => Some((Command::Pause, Phase::Menu)),
        // The lap ended on the very tick that a question came.
        (true, Phase::Win | Phase::Down | Phase::Lose) if asked.0.is_none() => {
            trial.halt(true);
            None
        }
        _ => None,
    };
    if let Some((command, phase)) = step.filter(|_| asked.0.is_none()) {
        feed.command(command);
        asked.0 = Some(phase);
    }
    active_prompt.set_if_neq(ActivePrompt(trial.prompt()));
    Ok(())
}
