//! What a language lacks, gets wrong, or has no room for.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fluent_bundle::resolver::ResolverError;
use fluent_bundle::resolver::errors::ReferenceKind;
use fluent_bundle::{FluentArgs, FluentError};
use regex::Regex;
use swash::FontRef;

use super::file::MessageEntry;
use super::{Language, Phrase, entry_for};
use crate::content::{Problem, unknown};

/// Text that is too long for its place is set smaller. Past this it is taken not to fit.
pub const SMALLEST_SCALE: f32 = 0.7;

/// The start of an id, and the width in ems and the lines that its panel has room for. The first that matches counts.
const ROOMS: [(&str, f32, f32); 21] = [
    ("action-", 8.0, 1.0),
    ("advice-", 12.0, 3.0),
    ("button-", 20.6, 1.0),
    ("caption-", 15.0, 1.0),
    ("condition-", 14.8, 1.0),
    ("control-", 6.7, 1.0),
    ("credits-", 20.6, 10.0),
    ("goal-", 12.0, 2.0),
    ("hint-", 12.0, 2.0),
    ("how-", 11.3, 3.0),
    ("key-", 6.0, 1.0),
    ("lesson-", 14.4, 5.0),
    ("line-", 22.8, 3.0),
    ("notice-", 12.0, 3.0),
    ("objective-", 12.0, 2.0),
    ("page-", 20.6, 6.0),
    ("setting-", 9.5, 1.4),
    ("speaker-", 19.0, 1.0),
    ("tab-", 4.9, 1.0),
    ("title-", 7.4, 2.0),
    ("value-", 5.8, 1.0),
];
/// These name a key or an input, and content may have ones of its own.
const OPEN_ENDED: [&str; 2] = ["key-", "input-"];

impl Language {
    /// The English entries for all that it lacks.
    pub fn interface_to_translate(&self) -> String {
        let entries = self.missing_messages().map(|(_, it)| {
            let comment = it
                .comment
                .iter()
                .flat_map(|it| it.lines())
                .map(|it| format!("# {it}\n"));
            format!(
                "{}{}\n\n",
                String::from_iter(comment),
                it.written.trim_end()
            )
        });
        entries.collect()
    }

    /// The same for those of these that it lacks, or has out of date.
    pub fn content_to_translate(&self, wordings: &[Phrase]) -> String {
        self.missing_wordings(wordings)
            .map(|(id, original)| entry_for(id, original, original) + "\n")
            .collect()
    }

    /// Messages that would be shown wrongly.
    pub fn faults(&self) -> Vec<Problem> {
        let english = &self.fallback.as_deref().unwrap_or(self).interface;
        let fault = |(id, entry): (&String, &MessageEntry), known: Option<&MessageEntry>| {
            let given = known
                .map(|it| variables_in(&it.written))
                .unwrap_or_default();
            if let Some(stranger) = variables_in(&entry.written).difference(&given).next() {
                return Some(entry.origin.problem(unknown(
                    &format!("variable of `{id}`"),
                    stranger,
                    &given,
                )));
            }
            let mut errors = Vec::new();
            self.format(id, &FluentArgs::new(), &mut errors);
            let is_variable = |it: &FluentError| {
                matches!(
                    it,
                    FluentError::ResolverError(ResolverError::Reference(
                        ReferenceKind::Variable { .. }
                    ))
                )
            };
            Some(
                entry
                    .origin
                    .problem(errors.into_iter().find(|it| !is_variable(it))?),
            )
        };
        let interface = self
            .interface
            .iter()
            .filter_map(|(id, entry)| match english.get(id) {
                None if !OPEN_ENDED.iter().any(|it| id.starts_with(it)) => {
                    Some(entry.origin.problem(unknown("message", id, english.keys())))
                }
                known => fault((id, entry), known),
            });
        interface
            .chain(self.content.iter().filter_map(|it| fault(it, None)))
            .collect()
    }

    /// What will be shown in English, and what will be hard to read.
    pub fn shortcomings(&self, wordings: &[Phrase]) -> Vec<Problem> {
        let messages = self
            .missing_messages()
            .map(|(id, _)| self.origin.problem(format!("`{id}` is missing")));
        let content = self
            .missing_wordings(wordings)
            .map(|(id, _)| match self.content.get(id) {
                Some(it) => it.origin.problem(format!(
                    "`{id}` is out of date: the comment above it is not what the content says"
                )),
                None => self
                    .origin
                    .problem(format!("`{id}` is missing from the content")),
            });
        let fonts = self
            .font
            .as_deref()
            .into_iter()
            .chain([dejavu::sans_condensed::bold()]);
        let fonts = Vec::from_iter(fonts.filter_map(|it| FontRef::from_index(it, 0)));
        let unreadable = self
            .interface
            .iter()
            .chain(&self.content)
            .filter_map(|(id, entry)| {
                let values = variables_in(&entry.written)
                    .into_iter()
                    .map(|it| (it[1..].to_owned(), "000"));
                let text = self.format(id, &FluentArgs::from_iter(values), &mut Vec::new())?;
                let lacked = text
                    .chars()
                    .find(|&it| !it.is_whitespace() && width_em(it, &fonts).is_none());
                let cause = match lacked {
                    Some(letter) => format!(
                        "no font has `{letter}`; add one as languages/{}.ttf",
                        self.tag
                    ),
                    None => (!fits(id, &text, &fonts))
                        .then(|| format!("`{id}` does not fit; shorten it"))?,
                };
                Some(entry.origin.problem(cause))
            });
        messages.chain(content).chain(unreadable).collect()
    }

    /// Whether any of it is laid over the game's own.
    pub fn is_laid_over(&self) -> bool {
        let mut entries = self.interface.values().chain(self.content.values());
        entries.any(|it| !crate::base::build::shipped_files().contains_key(it.origin.file_name()))
    }

    fn missing_messages(&self) -> impl Iterator<Item = (&String, &MessageEntry)> {
        let english = self.fallback.iter().flat_map(|it| &it.interface);
        let mut missing =
            Vec::from_iter(english.filter(|(id, _)| !self.interface.contains_key(*id)));
        missing.sort_by_key(|(_, it)| &it.origin);
        missing.into_iter()
    }

    /// Each one's id and original. The content is taken to be in English.
    fn missing_wordings<'a>(
        &self,
        wordings: &'a [Phrase],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut seen = BTreeSet::new();
        wordings.iter().filter_map(move |it| {
            let Phrase::Content { id, original } = it else {
                return None;
            };
            let is_new = self.fallback.is_some() && !original.trim().is_empty() && seen.insert(id);
            (is_new && (!self.content.contains_key(id) || self.is_stale(id, original)))
                .then_some((&**id, &**original))
        })
    }
}

fn variables_in(written: &str) -> BTreeSet<&str> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[{(,:]\s*(\$[A-Za-z][\w-]*)").expect("it is valid"));
    VARIABLE
        .captures_iter(written)
        .map(|it| it.extract::<1>().1[0])
        .collect()
}

fn width_em(letter: char, fonts: &[FontRef]) -> Option<f32> {
    fonts.iter().find_map(|font| {
        let glyph = Some(font.charmap().map(letter)).filter(|&it| it != 0)?;
        Some(font.glyph_metrics(&[]).scale(1.0).advance_width(glyph))
    })
}

/// A line breaks at a space or a hyphen, or after any letter of a script that is as wide as it is high.
fn fits(id: &str, text: &str, fonts: &[FontRef]) -> bool {
    let Some(&(_, room_em, lines)) = ROOMS.iter().find(|(kind, ..)| id.starts_with(kind)) else {
        return true;
    };
    let (room_em, mut used) = (room_em / SMALLEST_SCALE, 0.0);
    let width_of = |word: &str| {
        word.chars()
            .filter_map(|it| width_em(it, fonts))
            .sum::<f32>()
    };
    for line in text.lines() {
        let mut filled_em = 0.0;
        used += 1.0;
        for word in line.split_inclusive(|it: char| matches!(it, ' ' | '-' | '\u{2e80}'..)) {
            if width_of(word.trim_end()) > room_em {
                return false;
            }
            if filled_em + width_of(word.trim_end()) > room_em {
                (used, filled_em) = (used + 1.0, 0.0);
            }
            filled_em += width_of(word);
        }
    }
    used <= lines / SMALLEST_SCALE + 0.01
}
