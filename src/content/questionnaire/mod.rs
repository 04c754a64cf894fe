//! `protocols/questionnaires/`: what a participant is asked, and how the answers are scored.
//! `docs/questionnaires.md` has the format.
//!
//! Start with [`Questionnaire`]. `file.rs` has it as it is written.

mod file;

use std::ops::RangeInclusive;

use super::language::Language;
use super::wrapping::lines_of;
use super::{ContentError, Files};

pub const QUESTIONNAIRES: &str = "protocols/questionnaires";

#[derive(Clone, Debug, PartialEq)]
pub struct Questionnaire {
    /// Its file's. It begins the name of each of its questions and scores.
    pub name: String,
    pub title: String,
    /// Whose it is.
    pub source: String,
    /// What is asked of every item.
    pub question: String,
    pub items: Vec<QuestionnaireItem>,
    pub scores: Vec<Subscale>,
    /// As it was written.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QuestionnaireItem {
    pub text: String,
    pub scale: AnswerScale,
    /// Whether its scale is turned end for end before it is scored.
    pub is_reversed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnswerScale {
    pub values: RangeInclusive<i16>,
    pub form: ScaleForm,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScaleForm {
    /// One for each value, with these labels.
    Buttons(Vec<String>),
    /// A number on the wrist, with the meaning of each end.
    Dial { start: i16, ends: [String; 2] },
}

/// A weighted sum of items.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscale {
    pub name: String,
    /// Each item's index, and its weight.
    terms: Vec<(usize, f64)>,
}

impl Questionnaire {
    /// One of the game's own, whatever has been laid over it.
    pub fn built_in(name: &str) -> Result<Self, ContentError> {
        let source = Files::default().read(&format!("{QUESTIONNAIRES}/{name}.toml"))?;
        Self::parse(name, &source)
    }

    /// The lines that ask this item. With no language they are as they were written.
    pub fn wording(&self, item: usize, language: Option<&Language>) -> Vec<String> {
        let [question, own] = match language {
            Some(language) => {
                [self.question_phrase(), self.item_phrase(item)].map(|it| language.say(it))
            }
            None => [self.question.clone(), self.items[item].text.clone()],
        };
        let mut lines = lines_of(&question);
        lines.extend((!lines.is_empty()).then(String::new));
        lines.extend(lines_of(&own));
        lines
    }

    /// Each of its `scores`, from an answer to each item. One that lacks an answer has no value.
    pub fn score(&self, answers: &[Option<f64>]) -> Vec<Option<f64>> {
        let keyed = |index: usize| {
            let (item, answer) = (&self.items[index], answers[index]?);
            let ends = f64::from(item.scale.values.start() + item.scale.values.end());
            Some(if item.is_reversed {
                ends - answer
            } else {
                answer
            })
        };
        let sum = |it: &Subscale| {
            let terms = it.terms.iter();
            terms
                .map(|&(index, weight)| Some(keyed(index)? * weight))
                .sum()
        };
        self.scores.iter().map(sum).collect()
    }
}

/// What the item with this index is called in a file of answers.
pub fn item_name(index: usize) -> String {
    format!("q{}", index + 1)
}
