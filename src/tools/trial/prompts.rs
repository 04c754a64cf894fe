//! What the participant is shown at each stage. Nothing here names a condition.

use super::procedure::{AGREE, FINISH, KEEP, LOOKS, Procedure, STOP, TrialStage};
use super::{Handicap, ssq};
use crate::frame::timings::RatingScale;
use crate::view::{Dial, Prompt};

impl Procedure {
    /// There is none on the course.
    pub fn prompt(&self) -> Option<Prompt> {
        let ask = |title, line: &str, answers: &[&'static str]| Prompt {
            title,
            line: line.into(),
            answers: answers.into(),
            dial: None,
        };
        let is_staircase = self.protocol.staircase.is_some();
        Some(match &self.stage {
            TrialStage::Course => return None,
            TrialStage::Consent => ask("A trial", &self.terms(), &[AGREE, "No, thank you"]),
            TrialStage::Questions { answers, .. } => {
                let (item, number) = (ssq::ITEMS[answers.len()], answers.len() + 1);
                let line = format!(
                    "How much is this affecting you right now?\n\n{item}\n{number} of {}",
                    ssq::ITEMS.len()
                );
                ask("How are you?", &line, &[&ssq::SCALE[..], &[STOP]].concat())
            }
            TrialStage::Rest { left_s } => {
                let line = format!(
                    "You may take the headset off.\nThe next part can begin in {:.0} s.",
                    (left_s / 10.0).ceil() * 10.0
                );
                ask("Rest", &line, &[STOP])
            }
            TrialStage::Ready if is_staircase => {
                let line = "Turn your head from side to side,\nand watch how steady the world is.";
                ask(
                    ["First look", "Second look"][self.look],
                    line,
                    &["Begin", STOP],
                )
            }
            TrialStage::Ready => {
                let line = format!(
                    "Part {} of {}.\nFollow the poles to the far lantern.\nThe card beside you has the controls.",
                    self.part + 1,
                    self.order.len()
                );
                ask("Ready?", &line, &["Begin", STOP])
            }
            TrialStage::Halted { is_lap_over: true } => ask(
                "Lap done",
                "There is time for more.",
                &["Go round again", STOP],
            ),
            TrialStage::Halted { .. } | TrialStage::Leaving { .. } => {
                ask("Paused", "You may stop at any time.", &["Carry on", STOP])
            }
            &TrialStage::Rating { scale, value } => Prompt {
                dial: Some(dial(scale, value)),
                ..ask(
                    "Your wrist",
                    "Flick a stick left or right to choose,\nand pull a trigger to answer.\nThe menu button lets you stop.",
                    &[],
                )
            },
            TrialStage::Which => ask(
                "Which?",
                "In which look did the world lag more?\nIf you cannot tell, guess.",
                &[LOOKS[0], LOOKS[1], STOP],
            ),
            TrialStage::Stopped => ask(
                "Stopped",
                "Take the headset off if you feel unwell.\nYour answers so far are kept.",
                &[FINISH, "Answer the closing questions"],
            ),
            TrialStage::Offer => ask(
                "Your best",
                "Keep the settings that you rated best,\nfor playing the game?",
                &[KEEP, "Leave mine as they are"],
            ),
            TrialStage::Done => ask(
                "Thank you",
                "Wait until you feel well\nbefore you drive or cycle.",
                &[FINISH],
            ),
        })
    }

    /// For the operator, who is as blind to the condition as the participant.
    pub fn progress(&self) -> String {
        let doing = self.prompt().map_or("On the course", |prompt| prompt.title);
        format!(
            "{}\nPart {} of {}: {doing}",
            self.protocol.title,
            self.part + 1,
            self.order.len()
        )
    }

    fn terms(&self) -> String {
        let protocol = &self.protocol;
        let parts = protocol
            .staircase
            .map_or(self.order.len(), |steps| steps.most_pairs() * 2);
        let seconds =
            protocol.seconds * parts as f32 + protocol.rest_seconds * (self.order.len() - 1) as f32;
        let is_degraded = protocol.staircase.is_some()
            || protocol
                .conditions
                .iter()
                .any(|it| it.handicap != Handicap::default());
        let risk = if is_degraded {
            "It will lag or jerk on purpose."
        } else {
            "You will move in several ways."
        };
        format!(
            "{risk}\nIt may make you feel sick.\nYou can stop at any time.\nIt takes about {} min. Answers\nand movements stay on this PC.",
            (seconds / 60.0).ceil() + 3.0
        )
    }
}

fn dial(scale: RatingScale, value: u8) -> Dial {
    let (question, ends) = match scale {
        RatingScale::Presence => (
            "How much did you feel that you were there?",
            [(1, "not at all"), (7, "completely")],
        ),
        _ => (
            "How sick do you feel right now?",
            [(0, "no sickness at all"), (20, "frank sickness")],
        ),
    };
    Dial {
        question,
        value,
        ends,
    }
}
