//! The steps of one session, and which of them have yet to be done.

use std::sync::Arc;

use super::{Enrolment, Procedure, Protocol};
use crate::content::questionnaire::Questionnaire;
use crate::state::settings::Change;
use crate::telemetry::study::answers::{self, Timing};
use crate::telemetry::study::measures::{SWAY, sway_question};

/// What a person is taken to need, to read a page and to answer one.
pub const READING_S: f32 = 15.0;
pub const ANSWERING_S: f32 = 4.0;

/// One condition, at its place in the participant's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TrialPart {
    /// From 1.
    pub number: usize,
    /// An index into the protocol's.
    pub condition: usize,
}

#[derive(Clone)]
pub(super) enum Activity {
    Consent,
    Instructions,
    Ask(Arc<Questionnaire>, Timing),
    /// With its number, from 1.
    Practice(usize, Vec<Change>),
    Rest,
    Stand(Timing),
    Course,
    /// Writes this row, and goes on.
    Mark(&'static str),
    Offer,
    End,
}

pub(super) struct PlannedStep {
    pub part: Option<TrialPart>,
    pub activity: Activity,
}

/// A session after the last one goes through the order again.
pub(super) fn parts(protocol: &Protocol, enrolment: &Enrolment) -> Vec<TrialPart> {
    let all = protocol.order(enrolment.order).into_iter().zip(1..);
    let earlier = (enrolment.session - 1) % protocol.sessions() * protocol.conditions_per_session;
    (all.skip(earlier).take(protocol.conditions_per_session))
        .map(|(condition, number)| TrialPart { number, condition })
        .collect()
}

pub(super) fn steps(protocol: &Protocol, parts: &[TrialPart]) -> Vec<PlannedStep> {
    use Activity::*;
    let ask = |list: &[Questionnaire], timing| {
        Vec::from_iter(list.iter().map(|it| Ask(it.clone().into(), timing)))
    };
    let blocks = protocol.practice_blocks().into_iter().zip(1..);
    let opening = [
        vec![Consent],
        ask(&protocol.asks.before, Timing::Before),
        vec![Instructions],
        blocks
            .map(|(changes, number)| Practice(number, changes))
            .collect(),
    ];
    let each = [
        vec![Rest],
        ask(&protocol.asks.before_each, Timing::Before),
        vec![Stand(Timing::Before), Course, Stand(Timing::After)],
        ask(&protocol.asks.after_each, Timing::After),
    ];
    let closing = [
        vec![Mark(answers::FINISHED)],
        ask(&protocol.asks.at_end, Timing::After),
        vec![Offer, Mark(answers::CLOSED), End],
    ];
    let stretches = [(None, opening.concat())]
        .into_iter()
        .chain(parts.iter().map(|&it| (Some(it), each.concat())))
        .chain([(None, closing.concat())]);
    let planned = |(part, all): (_, Vec<_>)| {
        all.into_iter()
            .map(move |activity| PlannedStep { part, activity })
    };
    stretches.flat_map(planned).collect()
}

impl Procedure {
    pub(super) fn unanswered(
        &self,
        part: Option<TrialPart>,
        asked: &Questionnaire,
        timing: Timing,
    ) -> Option<usize> {
        (0..asked.items.len()).find(|&item| !self.has(part, &timing.question(asked, item)))
    }

    pub(super) fn is_due(&self, &PlannedStep { part, ref activity }: &PlannedStep) -> bool {
        let (protocol, has_stopped) = (&self.protocol, self.answers.stop().is_some());
        let has_begun = |part: Option<TrialPart>| match part {
            Some(_) => self.has(part, answers::BEGAN),
            None => self
                .parts
                .iter()
                .any(|&it| self.has(Some(it), answers::BEGAN)),
        };
        match activity {
            Activity::End => true,
            Activity::Consent => false,
            Activity::Offer if self.is_fitting => {
                !self.has(None, answers::KEPT) && !self.offers().is_empty()
            }
            Activity::Ask(it, Timing::After) if !self.is_fitting => {
                self.unanswered(part, it, Timing::After).is_some()
                    && (!has_stopped || has_begun(part))
            }
            _ if has_stopped => false,
            Activity::Ask(it, timing) => self.unanswered(part, it, *timing).is_some(),
            Activity::Instructions => {
                (protocol.instructions != Default::default())
                    && !self.has(None, answers::INSTRUCTED)
            }
            Activity::Practice(number, _) => {
                self.answers.all(None, answers::PRACTISED).count() < *number
            }
            Activity::Rest => {
                let follows_play =
                    part != self.parts.first().copied() || self.has(part, answers::REDO);
                protocol.rest_seconds > 0.0 && follows_play && !self.has(part, answers::RESTED)
            }
            Activity::Stand(timing) => {
                protocol.stand_seconds > 0.0 && !self.has(part, &sway_question(SWAY[0].0, *timing))
            }
            Activity::Course => !self.has(part, answers::COMPLETED),
            Activity::Mark(question) => !self.has(None, question),
            Activity::Offer => {
                protocol.offers_best && !self.has(None, answers::KEPT) && !self.offers().is_empty()
            }
        }
    }

    /// About how long this step takes a person. A staircase may end sooner.
    pub(super) fn length_s(&self, activity: &Activity) -> f32 {
        let protocol = &self.protocol;
        match activity {
            Activity::Consent | Activity::Instructions => READING_S,
            Activity::Ask(it, _) => it.items.len() as f32 * ANSWERING_S,
            Activity::Practice(..) => ANSWERING_S + protocol.practice_seconds,
            Activity::Rest => protocol.rest_seconds,
            Activity::Stand(_) => ANSWERING_S + protocol.stand_seconds,
            Activity::Course => {
                let looks = protocol.staircase.map_or(1, |it| it.most_pairs() * 2) as f32;
                let ratings = (looks * protocol.seconds / protocol.rating_every_seconds).ceil();
                looks * (ANSWERING_S + protocol.seconds) + ratings * ANSWERING_S
            }
            Activity::Mark(_) | Activity::Offer | Activity::End => 0.0,
        }
    }

    /// That of all the steps after this one.
    pub(super) fn later_s(&self) -> f32 {
        let later = self.plan[self.step + 1..]
            .iter()
            .filter(|it| self.is_due(it));
        later.map(|it| self.length_s(&it.activity)).sum()
    }
}
