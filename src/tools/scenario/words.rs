//! One line of a scenario, read a word at a time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use bevy::prelude::*;
use clap::ValueEnum;
use regex::Regex;

use crate::content::{ContentError, Origin, Reason, Source, unknown};

pub(super) const LONGEST_S: f32 = 3600.0;
const LARGEST_NUMBER: f32 = 1e7;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// A quoted name, a comment, a sign, or anything else up to a space.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|#.*|[!<>=]=|\+-|[=<>±]|[^\s=<>!±]+|!"#).expect("the pattern is valid")
});

pub(super) struct Words<'a> {
    line: &'a str,
    number: usize,
    source: &'a Source,
    /// Each with the byte at which it starts.
    left: VecDeque<(usize, &'a str)>,
}

impl<'a> Words<'a> {
    pub fn of(line: &'a str, number: usize, source: &'a Source) -> Result<Self, ContentError> {
        let (mut words, mut end) = (
            Self {
                line,
                number,
                source,
                left: default(),
            },
            0,
        );
        for word in WORD
            .find_iter(line)
            .take_while(|it| !it.as_str().starts_with('#'))
        {
            let (mut at, text) = (word.start(), word.as_str());
            let pieces = Vec::from_iter(text.split(|it| it == ',' && !text.starts_with('"')));
            if matches!(pieces[..], [whole, part] if whole.parse::<i32>().is_ok() && part.parse::<u32>().is_ok())
            {
                let cause =
                    format!("`{text}` could be one number or two; write a point, or a space");
                return Err(source.at_line(number, at + 1).error(cause));
            }
            for piece in pieces {
                words.left.extend((!piece.is_empty()).then(|| {
                    (
                        at,
                        if piece == "==" {
                            "="
                        } else {
                            piece.trim_matches(QUOTES)
                        },
                    )
                }));
                at += piece.len() + 1;
            }
            end = word.end();
        }
        Ok(Self {
            line: &line[..end],
            ..words
        })
    }

    /// Where the next word is, or would be.
    pub fn here(&self) -> Origin {
        self.source.at_line(self.number, self.start() + 1)
    }

    fn start(&self) -> usize {
        self.left.front().map_or(self.line.len(), |&(at, _)| at)
    }

    /// The rest of the line as it was written, less any comment.
    pub fn remainder(&self) -> &'a str {
        &self.line[self.start()..]
    }

    pub fn take_remainder(&mut self, what: &str) -> Result<&'a str, ContentError> {
        let remainder = self.remainder();
        self.word(what)?;
        self.left.clear();
        Ok(remainder)
    }

    pub fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    pub fn finish(&self) -> Result<(), ContentError> {
        let extra = self.peek(0);
        extra.map_or(Ok(()), |it| {
            Err(self
                .here()
                .error(format!("the line should end before `{it}`")))
        })
    }

    /// A word that is still to come, in lower case.
    pub fn peek(&self, ahead: usize) -> Option<String> {
        self.left.get(ahead).map(|(_, word)| word.to_lowercase())
    }

    /// Takes the next word if it is this one.
    pub fn skip(&mut self, word: &str) -> bool {
        self.left
            .pop_front_if(|(_, next)| next.eq_ignore_ascii_case(word))
            .is_some()
    }

    /// Takes the next word, and makes something of it. Any fault is placed at that word.
    pub fn read<T>(
        &mut self,
        what: &str,
        make: impl FnOnce(String) -> Result<T, Reason>,
    ) -> Result<T, ContentError> {
        let (origin, word) = (self.here(), self.peek(0));
        self.left.pop_front();
        let word = word.ok_or_else(|| format!("{what} should come here").into());
        word.and_then(make).map_err(|reason| origin.error(reason))
    }

    pub fn word(&mut self, what: &str) -> Result<String, ContentError> {
        self.read(what, Ok)
    }

    pub fn choice<T: ValueEnum>(&mut self, noun: &str) -> Result<T, ContentError> {
        let names = || {
            T::value_variants()
                .iter()
                .filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned()))
        };
        let what = format!("one of {}", Vec::from_iter(names()).join(", "));
        self.read(&what, |word| {
            T::from_str(&word, true).map_err(|_| unknown(noun, word, names()))
        })
    }

    pub fn has_number(&self) -> bool {
        self.peek(0).is_some_and(|word| number_in(&word).is_some())
    }

    pub fn number(&mut self) -> Result<f32, ContentError> {
        self.number_in(-LARGEST_NUMBER..=LARGEST_NUMBER)
    }

    pub fn number_in(&mut self, allowed: RangeInclusive<f32>) -> Result<f32, ContentError> {
        self.read("a number", |word| match number_in(&word) {
            Some(number) if allowed.contains(&number) => Ok(number),
            Some(_) => {
                Err(format!("this must be from {} to {}", allowed.start(), allowed.end()).into())
            }
            None => Err(format!("a number should come here, and not `{word}`").into()),
        })
    }

    pub fn vector(&mut self) -> Result<Vec3, ContentError> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// It may have an `s` after it.
    pub fn seconds(&mut self) -> Result<f32, ContentError> {
        let seconds = self.read("a number", |word| {
            match number_in(word.trim_end_matches('s')) {
                Some(seconds) if (0.0..=LONGEST_S).contains(&seconds) => Ok(seconds),
                Some(_) => Err(format!("a time must be from 0 to {LONGEST_S} seconds").into()),
                None => Err(format!("a number should come here, and not `{word}`").into()),
            }
        })?;
        self.skip("s");
        Ok(seconds)
    }

    /// The time after that word, if the word is next.
    pub fn seconds_after(&mut self, word: &str) -> Result<Option<f32>, ContentError> {
        self.skip(word).then(|| self.seconds()).transpose()
    }
}

fn number_in(word: &str) -> Option<f32> {
    word.replace('−', "-")
        .parse()
        .ok()
        .filter(|it: &f32| it.is_finite())
}
