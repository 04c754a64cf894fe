//! The game's own SSQ and VRSQ, as a sheet has them: by the numbers of the SSQ's items.

use std::sync::LazyLock;

use crate::content::questionnaire::Questionnaire;

/// The SSQ is first.
static BOTH: LazyLock<[Questionnaire; 2]> = LazyLock::new(|| {
    ["ssq", "vrsq"].map(|name| Questionnaire::built_in(name).expect("it is embedded, and tested"))
});

/// For each of them, the number in the SSQ of each of its items.
static NUMBERS: LazyLock<[Vec<usize>; 2]> = LazyLock::new(|| BOTH.each_ref().map(numbers_of));

pub const ITEM_COUNT: usize = 16;

/// To each item that was asked.
pub type Answers = [Option<u8>; ITEM_COUNT];

/// Of the item with this number.
pub fn symptom(number: usize) -> &'static str {
    &BOTH[0].items[number - 1].text
}

fn numbers_of(questionnaire: &Questionnaire) -> Vec<usize> {
    let number = |text: &str| (1..=ITEM_COUNT).find(|&it| symptom(it) == text);
    let items = questionnaire.items.iter();
    items.filter_map(|it| number(&it.text)).collect()
}

pub fn in_the_vrsq() -> Vec<usize> {
    NUMBERS[1].clone()
}

pub fn score_names() -> Vec<String> {
    let names = |it: &'static Questionnaire| {
        let scores = it.scores.iter();
        scores.map(|score| format!("{}_{}", it.name, score.name))
    };
    BOTH.iter().flat_map(names).collect()
}

/// In the order of [`score_names`]. A questionnaire that lacks one of its items has no scores.
pub fn score(answers: &Answers) -> Vec<Option<f64>> {
    let scores = |(it, numbers): (&Questionnaire, &Vec<usize>)| {
        let own = Vec::from_iter(
            numbers
                .iter()
                .map(|number| answers[number - 1].map(f64::from)),
        );
        match own.contains(&None) {
            true => vec![None; it.scores.len()],
            false => it.score(&own),
        }
    };
    BOTH.iter().zip(&*NUMBERS).flat_map(scores).collect()
}
