//! What the participant is shown at each stage. Nothing in a trial names a condition.

use super::{Activity, Interruption, Procedure, Reply, TrialStage};
use crate::content::questionnaire::{Questionnaire, QuestionnaireItem, ScaleForm};
use crate::content::wrapping::{pages_of, room_above};
use crate::telemetry::study::answers::Timing;
use crate::view::{Dial, Prompt};

const FITTING: &str = "Try five ways of moving, gentlest first. Rate each, and keep the one that suits you.\n\n\
    It takes about {minutes} min, and stops early if you feel at all sick.";
/// A page of reading has at most this many buttons.
const READING_BUTTONS: usize = 3;

struct TrialPage {
    title: String,
    line: String,
    buttons: Vec<(String, Reply)>,
}

fn page(title: &str, line: &str, buttons: &[(&str, Reply)]) -> TrialPage {
    TrialPage {
        title: title.into(),
        line: line.into(),
        buttons: buttons
            .iter()
            .map(|&(label, reply)| (label.into(), reply))
            .collect(),
    }
}

pub(super) fn dial_start(item: &QuestionnaireItem) -> i16 {
    match item.scale.form {
        ScaleForm::Dial { start, .. } => start,
        ScaleForm::Buttons(_) => *item.scale.values.start(),
    }
}

impl Procedure {
    /// There is none during play.
    pub fn prompt(&self) -> Option<Prompt> {
        let TrialPage {
            title,
            line,
            buttons,
        } = self.page()?;
        let answers = buttons.into_iter().map(|(label, _)| label).collect();
        Some(Prompt {
            title,
            line,
            answers,
            dial: self.dial(),
        })
    }

    /// What each of the prompt's answers means.
    pub fn replies(&self) -> Vec<Reply> {
        let buttons = self.page().into_iter().flat_map(|it| it.buttons);
        buttons.map(|(_, reply)| reply).collect()
    }

    /// The questionnaire and item that are being asked, and where a dial would stand.
    pub fn question(&self) -> Option<(&Questionnaire, usize, i16)> {
        match (self.activity(), self.stage) {
            (Activity::Ask(asked, _), TrialStage::Asking { item, dial }) => {
                Some((asked, item, dial))
            }
            (_, TrialStage::Rating { dial }) => Some((&self.protocol.asks.during, 0, dial)),
            _ => None,
        }
    }

    /// Whether the question that is up comes before a condition, or before them all.
    pub fn is_asking_before(&self) -> bool {
        matches!(self.activity(), Activity::Ask(_, Timing::Before))
    }

    pub(super) fn dial(&self) -> Option<Dial> {
        let (asked, item, value) = self.question().filter(|_| !self.is_interrupted())?;
        let QuestionnaireItem { text, scale, .. } = &asked.items[item];
        let ScaleForm::Dial {
            ends: [low, high], ..
        } = scale.form.clone()
        else {
            return None;
        };
        let ends = [(*scale.values.start(), low), (*scale.values.end(), high)];
        Some(Dial {
            question: text.clone(),
            value,
            ends,
        })
    }

    pub(super) fn pages_to_read(&self) -> Vec<String> {
        let text = match self.activity() {
            Activity::Consent if self.is_fitting => FITTING,
            Activity::Consent => &self.protocol.consent,
            _ => &self.protocol.instructions,
        };
        let minutes = (self.later_s() / 60.0).ceil().to_string();
        pages_of(
            &text.replace("{minutes}", &minutes),
            room_above(READING_BUTTONS),
        )
    }

    fn page(&self) -> Option<TrialPage> {
        let stop = (
            if self.is_fitting {
                "That is enough"
            } else {
                "Stop the trial"
            },
            Reply::Stop,
        );
        let mut page = match self.interruption {
            Some(Interruption::AboutToStop) => page(
                "Stop?",
                "You need give no reason.\nYou cannot carry on afterwards.",
                &[
                    ("Yes, stop", Reply::ReallyStop),
                    ("No, carry on", Reply::CarryOn),
                ],
            ),
            _ if self.is_held => page("Paused", "The operator has paused the trial.", &[stop]),
            Some(Interruption::Paused) => page(
                "Paused",
                "You may stop at any time.",
                &[
                    ("Carry on", Reply::CarryOn),
                    ("Change my last rating", Reply::ChangeRating),
                    ("Go back", Reply::Back),
                    stop,
                ],
            ),
            None => self.stage_page(stop)?,
        };
        let has_rated = self.stage == TrialStage::Playing && self.block.ratings > 0;
        page.buttons.retain(|(_, reply)| match reply {
            Reply::Back => !self.undo.is_empty(),
            Reply::ChangeRating => {
                has_rated && !self.protocol.has_spoken_ratings && self.protocol.staircase.is_none()
            }
            _ => true,
        });
        Some(page)
    }

    fn stage_page(&self, stop: (&str, Reply)) -> Option<TrialPage> {
        let (back, finish) = (("Go back", Reply::Back), ("Finish", Reply::Leave));
        Some(match self.stage {
            TrialStage::Playing => return None,
            TrialStage::Reading(index) => self.reading_page(index, [back, stop]),
            TrialStage::Asking { .. } | TrialStage::Rating { .. } => {
                self.question_page([back, stop])?
            }
            TrialStage::Resting { left_s } => {
                let left_s = (left_s / 10.0).ceil() * 10.0;
                let line = format!(
                    "You may take the headset off.\nThe next part can begin in {left_s:.0} s."
                );
                page("Rest", &line, &[back, stop])
            }
            TrialStage::Ready => {
                let (title, line) = self.what_is_next();
                page(&title, &line, &[("Begin", Reply::Begin), back, stop])
            }
            TrialStage::Which => page(
                "Which?",
                "In which look did the world lag more?\nIf you cannot tell, guess.",
                &[
                    ("The first", Reply::Look(0)),
                    ("The second", Reply::Look(1)),
                    stop,
                ],
            ),
            TrialStage::Stopped => page(
                "Stopped",
                "Take the headset off if you feel unwell.\nYour answers so far are kept.",
                &[
                    finish,
                    ("Answer the closing questions", Reply::AnswerOn),
                    ("I gave the wrong rating", Reply::Back),
                ],
            ),
            TrialStage::Offer => self.offer_page(back),
            TrialStage::Done if self.is_fitting => page(
                "Stopped",
                "Your settings are as they were.\nA few minutes' rest helps.",
                &[finish, ("I gave the wrong rating", Reply::Back)],
            ),
            TrialStage::Done => page(
                "Thank you",
                "Wait until you feel well\nbefore you drive or cycle.",
                &[finish, back],
            ),
        })
    }

    fn reading_page(&self, index: usize, [back, stop]: [(&str, Reply); 2]) -> TrialPage {
        let (pages, next) = (self.pages_to_read(), ("Next", Reply::NextPage));
        let (title, onward, out) = match (self.activity(), index + 1 == pages.len()) {
            (Activity::Consent, _) if self.is_fitting => (
                "A fitting",
                ("Begin", Reply::Agree),
                ("Not now", Reply::Leave),
            ),
            (Activity::Consent, false) => ("A trial", next, ("No, thank you", Reply::Leave)),
            (Activity::Consent, true) => (
                "A trial",
                ("I agree to take part", Reply::Agree),
                ("No, thank you", Reply::Leave),
            ),
            _ => ("What to do", next, stop),
        };
        let title = match pages.len() {
            1 => title.into(),
            count => format!("{title}, {} of {count}", index + 1),
        };
        page(&title, &pages[index], &[onward, back, out])
    }

    fn question_page(&self, others: [(&str, Reply); 2]) -> Option<TrialPage> {
        let (asked, item, _) = self.question()?;
        let title = match asked.items.len() {
            1 => "A question".into(),
            count => format!("{} of {count}", item + 1),
        };
        let scale = &asked.items[item].scale;
        let buttons = match &scale.form {
            ScaleForm::Dial { .. } => Vec::new(),
            ScaleForm::Buttons(labels) => {
                let values = scale.values.clone().map(Reply::Value);
                labels
                    .iter()
                    .map(String::as_str)
                    .zip(values)
                    .chain(others)
                    .collect()
            }
        };
        Some(page(&title, &asked.wording(item).join("\n"), &buttons))
    }

    fn what_is_next(&self) -> (String, String) {
        const FOLLOW: &str = "Follow the light.\nThe card beside you has the controls.";
        let place = self.parts.iter().position(|&it| Some(it) == self.part());
        let count = format!("{} of {}", place.unwrap_or_default() + 1, self.parts.len());
        match (self.activity(), self.part()) {
            (Activity::Practice(..), _) => {
                ("Practice".into(), format!("This does not count.\n{FOLLOW}"))
            }
            (Activity::Stand(_), _) => (
                "Keep still".into(),
                format!(
                    "Keep your feet still and your arms\ndown, and look at the light for {:.0} s.",
                    self.protocol.stand_seconds
                ),
            ),
            _ if self.protocol.staircase.is_some() => (
                ["First look", "Second look"][self.block.look].into(),
                "Turn your head from side to side,\nand watch how steady the world is.".into(),
            ),
            (_, Some(part)) if self.is_fitting => (
                self.protocol.conditions[part.condition].name.clone(),
                format!("Way {count}.\n{FOLLOW}"),
            ),
            _ => (format!("Part {count}"), FOLLOW.into()),
        }
    }

    fn offer_page(&self, back: (&str, Reply)) -> TrialPage {
        let label = |&index: &usize| match self.is_fitting {
            true => (
                &*self.protocol.conditions[index].name,
                Reply::Keep(Some(index)),
            ),
            false => ("Keep them", Reply::Keep(Some(index))),
        };
        let mut buttons = Vec::from_iter(self.offers().iter().map(label));
        buttons.extend([("Leave mine as they are", Reply::Keep(None)), back]);
        match self.is_fitting {
            true => page(
                "Which will you keep?",
                "The one you liked best is first.",
                &buttons,
            ),
            false => page(
                "Your best",
                "Keep the settings that you rated best,\nfor playing the game?",
                &buttons,
            ),
        }
    }
}
