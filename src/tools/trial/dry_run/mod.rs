//! Pilots a protocol with made-up participants, and no window.
//!
//! Start with [`DryRun::take`]. Their motion is the game's own, and their answers are invented.

mod person;
mod walk;

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use super::enrolment::StudyRoster;
use super::procedure::{ANSWERING_S, READING_S};
use super::{Enrolment, Procedure, Protocol, Reply, Sitting, TrialEffect, run_info};
use crate::base::math::TICK_S;
use crate::content::Content;
use crate::rules::stage::Stage;
use crate::state::settings::Settings;
use crate::telemetry::study::answers::{AnswerRow, COMPLETED, STOPPED_BY, StandingAnswers};
use crate::telemetry::study::measures::EXPOSURE;
pub use person::SimulatedPerson;
use walk::Walks;

pub struct DryRun {
    protocol: Protocol,
    content: Arc<Content>,
    settings: Settings,
    walks: Walks,
    /// Each session's length, and its answers.
    sessions: Vec<(f32, StandingAnswers)>,
}

impl DryRun {
    pub fn new(
        protocol: Protocol,
        content: Arc<Content>,
        stage: Arc<Stage>,
        settings: Settings,
    ) -> Self {
        Self {
            walks: Walks::new(content.clone(), stage),
            protocol,
            content,
            settings,
            sessions: Vec::new(),
        }
    }

    /// Adds this many participants to a study, each with as many sessions as it takes to have every condition.
    pub fn take(&mut self, count: usize, study: &Path) -> anyhow::Result<()> {
        let roster = StudyRoster::read(study, &self.protocol, true)?;
        for (name, order) in roster
            .free_names("simulated-")
            .zip(roster.free_orders())
            .take(count)
        {
            let mut person = SimulatedPerson::new(order as u64);
            for session in 1..=self.protocol.sessions() {
                let enrolment = Enrolment {
                    session,
                    is_simulated: true,
                    ..Enrolment::first(&name, order)
                };
                let rows = self.sit(&enrolment, &mut person)?;
                let mut sitting = Sitting::claim(study, &self.protocol)?;
                let mut about = run_info(&self.protocol, &enrolment, self.settings, &self.content)?;
                (about.setup.mode, about.setup.settings) =
                    (Some("simulated".into()), self.settings.listed());
                about.write(&sitting.folder)?;
                let has_stopped = rows.iter().any(|it| it.question == STOPPED_BY);
                sitting.append(rows.into_iter().map(|it| (crate::telemetry::utc_now(), it)))?;
                if has_stopped {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The rows of one session.
    pub fn sit(
        &mut self,
        enrolment: &Enrolment,
        person: &mut SimulatedPerson,
    ) -> anyhow::Result<Vec<AnswerRow>> {
        let mut trial = Procedure::new(self.protocol.clone(), enrolment);
        let (mut rows, mut clock_s, mut settings, mut tick) = (Vec::new(), 0.0, self.settings, 0);
        loop {
            for effect in trial.take_effects() {
                match effect {
                    TrialEffect::Agreed => trial.admit(enrolment),
                    TrialEffect::Answer(row) => rows.push(row),
                    TrialEffect::Use(changes) => {
                        settings = self.settings.after(&changes, &self.content.presets)?
                    }
                    TrialEffect::Begin(_) => person.start_afresh(),
                    TrialEffect::Lap => tick = 0,
                    TrialEffect::Rated { .. } | TrialEffect::Keep(_) => {}
                    TrialEffect::Leave => {
                        let mut standing = StandingAnswers::default();
                        rows.iter().cloned().for_each(|it| standing.add(it));
                        self.sessions.push((clock_s as f32, standing));
                        return Ok(rows);
                    }
                }
            }
            clock_s += f64::from(match trial.is_playing() {
                true => {
                    let guide = trial.guide().filter(|it| it.pace_m_s > 0.0);
                    let step = guide
                        .map(|it| self.walks.step(settings, tick, it.along_m))
                        .transpose()?;
                    trial.play(&person.undergo(step.unwrap_or_default(), &trial));
                    tick += 1;
                    TICK_S
                }
                false => reply(&mut trial, person),
            });
        }
    }
}

/// Answers the page that is up, and says how long that would take a person.
fn reply(trial: &mut Procedure, person: &mut SimulatedPerson) -> f32 {
    const WAIT_S: f32 = 1.0;
    let replies = trial.replies();
    let wanted = match (trial.question(), replies.first()) {
        (Some((asked, item, dial)), first) => {
            let value = person.answer(asked, item, trial);
            if first.is_none() {
                trial.turn_dial(value - dial);
                trial.confirm_dial();
                return ANSWERING_S;
            }
            Reply::Value(value)
        }
        (_, Some(Reply::Look(_))) => Reply::Look(person.choose_look()),
        (_, Some(Reply::Back | Reply::Stop) | None) => {
            trial.pass(WAIT_S);
            return WAIT_S;
        }
        _ if replies.contains(&Reply::AnswerOn) => Reply::AnswerOn,
        (_, Some(&first)) => first,
    };
    trial.answer(
        replies
            .iter()
            .position(|&it| it == wanted)
            .unwrap_or_default(),
    );
    match wanted {
        Reply::Agree | Reply::NextPage => READING_S,
        _ => ANSWERING_S,
    }
}

/// How long it took, and how much motion each condition gave.
impl Display for DryRun {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let whole = self.sessions.iter().filter(|(_, it)| it.stop().is_none());
        let mut minutes = Vec::from_iter(whole.map(|(seconds, _)| seconds / 60.0));
        let (count, title) = (self.sessions.len(), self.protocol.title.escape_debug());
        writeln!(
            out,
            "Simulated sessions of `{title}`: {count}, of which {} ran to the end.",
            minutes.len()
        )?;
        if let [Some(least), Some(most)] =
            [0.0, 1.0].map(|it| crate::base::math::percentile(&mut minutes, it))
        {
            let range = if most - least < 0.1 {
                format!("{most:.1}")
            } else {
                format!("{least:.1} to {most:.1}")
            };
            writeln!(
                out,
                "A session takes {range} minutes, at {ANSWERING_S} s an answer and {READING_S} s a page of text."
            )?;
        }
        for condition in &self.protocol.conditions {
            let mean = |question: &str| {
                let rows = self.sessions.iter().flat_map(|(_, answers)| {
                    let own = answers
                        .rows()
                        .iter()
                        .filter(|it| it.condition == condition.name && it.question == question);
                    own.filter(|it| answers.has(it.part, COMPLETED))
                });
                let values = Vec::from_iter(rows.filter_map(|it| it.answer.parse::<f64>().ok()));
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
            };
            let name = condition.name.escape_debug();
            match EXPOSURE.map(|(question, _)| mean(question)) {
                [
                    Some(metres),
                    Some(degrees),
                    Some(teleports),
                    Some(off_s),
                    Some(flow),
                    Some(played_s),
                ] => writeln!(
                    out,
                    "{name}: {played_s:.0} s of play, {metres:.0} metres, {degrees:.0} degrees, {teleports:.0} teleports, \
                     {flow:.1} degrees a second of optic flow, {off_s:.0} s off pace"
                )?,
                _ => writeln!(out, "{name}: nobody completed it")?,
            }
        }
        Ok(())
    }
}
