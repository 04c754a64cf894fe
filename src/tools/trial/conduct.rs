//! Joins a procedure to the running game.

use bevy::prelude::*;

use super::motion::MotionStep;
use super::{Trial, TrialEffect, fitting};
use crate::frame::timings::NoteKind;
use crate::frame::{Live, Mode, Notice, Outcome, Quit, begin_stand_in};
use crate::input::{Command, Feed};
use crate::state::parts::{Dose, Phase};
use crate::telemetry::OpenRow;
use crate::view::{ActivePrompt, Chosen, Guide};

/// Someone who is off pace is told so this often.
const REMINDER_S: f32 = 8.0;

/// Tells the procedure what the game has done.
pub(super) fn follow_game(
    (live, time, mode): (Live, Res<Time<Real>>, Res<Mode>),
    (mut trial, mut next_reminder_s): (ResMut<Trial>, Local<f32>),
    mut commands: Commands,
) {
    for step in trial.meter.read(&*live) {
        let head = step.head.filter(|_| *mode == Mode::Headset);
        trial.play(&MotionStep { head, ..step });
    }
    trial.pass(time.delta_secs());
    let phase = live.game().phase;
    let is_news = std::mem::replace(&mut trial.phase, phase) != phase && trial.asked != Some(phase);
    match phase {
        Phase::Play if is_news => trial.press_menu(),
        Phase::Menu if is_news => trial.pause(),
        _ => {}
    }
    if trial.is_off_pace() && time.elapsed_secs() >= *next_reminder_s {
        *next_reminder_s = time.elapsed_secs() + REMINDER_S;
        commands.trigger(Notice::of("notice-keep-up"));
    }
}

pub(super) fn carry_out(
    (live, dose, outcome): (Live, Single<&Dose>, Res<Outcome>),
    (mut trial, mut feed, mut row): (ResMut<Trial>, ResMut<Feed>, ResMut<OpenRow>),
    mut commands: Commands,
) -> Result {
    let (trial, Some(draft)) = (&mut *trial, &mut row.0) else {
        return Ok(());
    };
    trial.asked.take_if(|_| !feed.has_commands());
    let mut effects = std::collections::VecDeque::from(trial.take_effects());
    while let Some(effect) = effects.pop_front() {
        match (effect, &mut trial.keeper) {
            (TrialEffect::Agreed, Some(keeper)) => {
                match keeper.open(&mut trial.procedure, trial.settings) {
                    Ok((session, folder, about)) => {
                        draft.release = Some((folder, about).into());
                        commands.queue(|world: &mut World| begin_stand_in(world, session));
                        effects = trial.take_effects().into();
                    }
                    Err(error) => {
                        outcome.fail(error);
                        commands.trigger(Quit);
                    }
                }
            }
            (TrialEffect::Answer(row), Some(keeper)) => keeper.keep(row),
            (TrialEffect::Rated { condition, value }, Some(_)) => {
                draft.notes.push(NoteKind::Rating {
                    condition,
                    scale: trial.procedure.protocol.asks.during.name.clone(),
                    value: value.into(),
                    dose: dose.units,
                })
            }
            (TrialEffect::Begin(name), Some(_)) => draft.notes.push(NoteKind::Condition { name }),
            (
                TrialEffect::Agreed
                | TrialEffect::Answer(_)
                | TrialEffect::Rated { .. }
                | TrialEffect::Begin(_),
                None,
            ) => {}
            (TrialEffect::Use(changes), _) => {
                let wanted = trial.settings.after(&changes, &live.content().presets)?;
                let needed = live.history().settings().changes_to(&wanted);
                needed
                    .into_iter()
                    .for_each(|it| feed.command(Command::Set(it)));
            }
            (TrialEffect::Lap, _) => {
                feed.command(Command::Enter(live.stage().level.name.clone()));
                trial.asked = Some(Phase::Play);
            }
            (TrialEffect::Keep(changes), _) => {
                for change in changes {
                    feed.command(Command::Set(change.clone()));
                    commands.trigger(Chosen(change));
                }
            }
            (TrialEffect::Leave, Some(_)) => commands.trigger(Quit),
            (TrialEffect::Leave, None) => commands.queue(fitting::end),
        }
    }
    if let Some(keeper) = &trial.keeper {
        draft.row.condition = trial.procedure.condition_in_play().map(Into::into);
        // Nobody should be made sick for answers that are not being kept.
        if keeper.has_failed() {
            commands.trigger(Quit);
        }
    }
    Ok(())
}

/// The game plays when the procedure does, and shows its prompt and its guide.
pub(super) fn keep_in_step(
    (live, mut trial, mut feed): (Live, ResMut<Trial>, ResMut<Feed>),
    (mut active_prompt, mut guide): (ResMut<ActivePrompt>, ResMut<Guide>),
) {
    let step = match (trial.is_playing(), live.game().phase) {
        _ if trial.asked.is_some() => None,
        (true, Phase::Menu) => Some((Command::Resume, Phase::Play)),
        (false, Phase::Play) => Some((Command::Pause, Phase::Menu)),
        (true, Phase::Win | Phase::Down | Phase::Lose) => {
            trial.start_the_level_again();
            None
        }
        _ => None,
    };
    if let Some((command, phase)) = step {
        feed.command(command);
        trial.asked = Some(phase);
    }
    active_prompt.set_if_neq(ActivePrompt(trial.prompt()));
    guide.set_if_neq(Guide(trial.guide()));
}
