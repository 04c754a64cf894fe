//! An answer, as a number or in words.

use clap::ValueEnum;

use super::columns::words;

/// For each severity from 0: the SSQ's own word, the VRSQ's, and any other that is in common use.
const WORDS: [&[&str]; 4] = [
    &["none", "notatall"],
    &["slight", "slightly", "mild"],
    &["moderate", "moderately"],
    &["severe", "very", "severely"],
];

/// How the answers are numbered.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Coding {
    /// None is 0, and Severe is 3
    #[value(name = "0-3")]
    FromZero,
    /// None is 1, and Severe is 4
    #[value(name = "1-4")]
    FromOne,
}

impl Coding {
    pub(super) fn numbers(self) -> &'static str {
        match self {
            Self::FromZero => "0, 1, 2 or 3",
            Self::FromOne => "1, 2, 3 or 4",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SheetAnswer {
    Number(f64),
    Severity(u8),
    Unreadable,
}

impl SheetAnswer {
    /// In "1 - None" and the like, the word decides.
    pub fn of(cell: &str) -> Self {
        if let Some(number) = crate::base::spreadsheet::number_in(cell) {
            return Self::Number(number);
        }
        let word: String = words(cell)
            .into_iter()
            .filter(|it| it.parse::<u32>().is_err())
            .collect();
        let found = (0..).zip(WORDS).find(|(_, words)| words.contains(&&*word));
        found.map_or(Self::Unreadable, |(severity, _)| Self::Severity(severity))
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Severity(_) | Self::Unreadable => None,
        }
    }

    /// From 0 to 3.
    pub fn severity(self, coding: Coding) -> Option<u8> {
        match self {
            Self::Number(number) => {
                (0..4).find(|it| f64::from(it + u8::from(coding == Coding::FromOne)) == number)
            }
            Self::Severity(severity) => Some(severity),
            Self::Unreadable => None,
        }
    }
}
