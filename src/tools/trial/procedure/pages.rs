//! What the participant is shown at each stage. Nothing in a trial names a condition.

use super::{Activity, Interruption, Procedure, Reply, TrialStage};
use crate::content::language::{Phrase, phrase};
use crate::content::questionnaire::{Questionnaire, QuestionnaireItem, ScaleForm};
use crate::content::wrapping::{pages_of, room_above};
use crate::telemetry::study::answers::Timing;
use crate::view::{Dial, Prompt};

/// A page of reading has at most this many buttons.
const READING_BUTTONS: usize = 3;

struct TrialPage {
    title: Phrase,
    line: Phrase,
    buttons: Vec<(Phrase, Reply)>,
}

/// The id of its label, and what it means.
type TrialButton = (&'static str, Reply);

fn page(title: impl Into<Phrase>, line: impl Into<Phrase>, buttons: &[TrialButton]) -> TrialPage {
    TrialPage {
        title: title.into(),
        line: line.into(),
        buttons: buttons
            .iter()
            .map(|&(label, reply)| (label.into(), reply))
            .collect(),
    }
}

impl TrialPage {
    fn led_by(mut self, buttons: impl Iterator<Item = (Phrase, Reply)>) -> Self {
        self.buttons.splice(0..0, buttons);
        self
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
        let answers = buttons
            .into_iter()
            .map(|(label, _)| self.say(label))
            .collect();
        Some(Prompt {
            title: self.say(title),
            line: self.say(line),
            answers,
            dial: self.dial(),
        })
    }

    fn say(&self, phrase: Phrase) -> String {
        self.protocol.language.say(phrase)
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
        let scale = Some(&asked.items[item].scale)
            .filter(|it| matches!(it.form, ScaleForm::Dial { .. }))?;
        let [low, high] = <[Phrase; 2]>::try_from(asked.answer_phrases(item))
            .ok()?
            .map(|it| self.say(it));
        let ends = [(*scale.values.start(), low), (*scale.values.end(), high)];
        Some(Dial {
            question: self.say(asked.item_phrase(item)),
            value,
            ends,
        })
    }

    pub(super) fn pages_to_read(&self) -> Vec<String> {
        let minutes = (self.later_s() / 60.0).ceil();
        let text = self.say(match self.activity() {
            Activity::Consent if self.is_fitting => phrase!("trial-fitting", minutes = minutes),
            Activity::Consent => self.protocol.consent.clone(),
            _ => self.protocol.instructions.clone(),
        });
        pages_of(
            &text.replace("{minutes}", &minutes.to_string()),
            room_above(READING_BUTTONS),
        )
    }

    fn page(&self) -> Option<TrialPage> {
        let stop = (
            if self.is_fitting {
                "button-enough"
            } else {
                "button-stop-trial"
            },
            Reply::Stop,
        );
        let mut page = match self.interruption {
            Some(Interruption::AboutToStop) => page(
                "heading-stop",
                "trial-no-reason",
                &[
                    ("button-really-stop", Reply::ReallyStop),
                    ("button-do-not-stop", Reply::CarryOn),
                ],
            ),
            _ if self.is_held => page("heading-paused", "trial-held", &[stop]),
            Some(Interruption::Paused) => page(
                "heading-paused",
                "trial-may-stop",
                &[
                    ("button-carry-on", Reply::CarryOn),
                    ("button-change-rating", Reply::ChangeRating),
                    ("button-go-back", Reply::Back),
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

    fn stage_page(&self, stop: TrialButton) -> Option<TrialPage> {
        let (back, finish) = (
            ("button-go-back", Reply::Back),
            ("button-finish", Reply::Leave),
        );
        Some(match self.stage {
            TrialStage::Playing => return None,
            TrialStage::Reading(index) => self.reading_page(index, [back, stop]),
            TrialStage::Asking { .. } | TrialStage::Rating { .. } => {
                self.question_page([back, stop])?
            }
            TrialStage::Resting { left_s } => {
                let left_s = (left_s / 10.0).ceil() * 10.0;
                page(
                    "heading-rest",
                    phrase!("trial-rest", seconds = left_s),
                    &[back, stop],
                )
            }
            TrialStage::Ready => {
                let (title, line) = self.what_is_next();
                page(title, line, &[("button-begin", Reply::Begin), back, stop])
            }
            TrialStage::Which => page(
                "heading-which",
                "trial-which",
                &[
                    ("button-first", Reply::Look(0)),
                    ("button-second", Reply::Look(1)),
                    stop,
                ],
            ),
            TrialStage::Stopped => page(
                "heading-stopped",
                "trial-stopped",
                &[
                    finish,
                    ("button-closing-questions", Reply::AnswerOn),
                    ("button-wrong-rating", Reply::Back),
                ],
            ),
            TrialStage::Offer => self.offer_page(back),
            TrialStage::Done if self.is_fitting => page(
                "heading-stopped",
                "trial-fitting-stopped",
                &[finish, ("button-wrong-rating", Reply::Back)],
            ),
            TrialStage::Done => page("heading-thanks", "trial-done", &[finish, back]),
        })
    }

    fn reading_page(&self, index: usize, [back, stop]: [TrialButton; 2]) -> TrialPage {
        let (pages, next) = (self.pages_to_read(), ("button-next", Reply::NextPage));
        let (title, onward, out) = match (self.activity(), index + 1 == pages.len()) {
            (Activity::Consent, _) if self.is_fitting => (
                "heading-fitting",
                ("button-begin", Reply::Agree),
                ("button-not-now", Reply::Leave),
            ),
            (Activity::Consent, false) => ("heading-trial", next, ("button-decline", Reply::Leave)),
            (Activity::Consent, true) => (
                "heading-trial",
                ("button-agree", Reply::Agree),
                ("button-decline", Reply::Leave),
            ),
            _ => ("heading-instructions", next, stop),
        };
        let title: Phrase = match pages.len() {
            1 => title.into(),
            count => phrase!(
                "heading-page",
                title = title,
                number = index + 1,
                all = count
            ),
        };
        page(title, Phrase::verbatim(&pages[index]), &[onward, back, out])
    }

    fn question_page(&self, others: [TrialButton; 2]) -> Option<TrialPage> {
        let (asked, item, _) = self.question()?;
        let title = match asked.items.len() {
            1 => "heading-question".into(),
            count => phrase!("heading-item", number = item + 1, all = count),
        };
        let (scale, line) = (
            &asked.items[item].scale,
            asked.wording(item, Some(&self.protocol.language)),
        );
        let line = Phrase::Verbatim(line.join("\n"));
        Some(match scale.form {
            ScaleForm::Dial { .. } => page(title, line, &[]),
            ScaleForm::Buttons(_) => page(title, line, &others).led_by(
                asked
                    .answer_phrases(item)
                    .into_iter()
                    .zip(scale.values.clone().map(Reply::Value)),
            ),
        })
    }

    fn what_is_next(&self) -> (Phrase, Phrase) {
        let place = self.parts.iter().position(|&it| Some(it) == self.part());
        let counted = |id: &'static str| {
            phrase!(
                id,
                number = place.unwrap_or_default() + 1,
                all = self.parts.len()
            )
        };
        let follow = |first| Phrase::lines([first, "trial-follow".into()]);
        match (self.activity(), self.part()) {
            (Activity::Practice(..), _) => (
                "heading-practice".into(),
                follow(Phrase::from("trial-practice")),
            ),
            (Activity::Stand(_), _) => (
                "heading-stand".into(),
                phrase!("trial-stand", seconds = self.protocol.stand_seconds.round()),
            ),
            _ if self.protocol.staircase.is_some() => (
                ["heading-first-look", "heading-second-look"][self.block.look].into(),
                "trial-look".into(),
            ),
            (_, Some(part)) if self.is_fitting => (
                self.protocol.condition_phrase(part.condition),
                follow(counted("trial-way")),
            ),
            _ => (counted("heading-part"), "trial-follow".into()),
        }
    }

    fn offer_page(&self, back: TrialButton) -> TrialPage {
        let offers = self.offers().into_iter().map(|index| {
            let label = if self.is_fitting {
                self.protocol.condition_phrase(index)
            } else {
                "button-keep".into()
            };
            (label, Reply::Keep(Some(index)))
        });
        let (title, line) = match self.is_fitting {
            true => ("heading-keep", "trial-best-first"),
            false => ("heading-best", "trial-keep"),
        };
        page(
            title,
            line,
            &[("button-keep-mine", Reply::Keep(None)), back],
        )
        .led_by(offers)
    }
}
