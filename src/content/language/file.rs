//! One Fluent file, read and checked.

use std::collections::BTreeMap;

use fluent_bundle::FluentResource;
use fluent_syntax::{ast, parser};

use crate::content::{ContentError, Origin, Source};

/// The parser recurses, and one message can repeat another a hundred times.
const DEEPEST: usize = 24;
const LONGEST_ENTRY_BYTES: usize = 20_000;

/// A message, as it stands in its file.
pub(super) struct MessageEntry {
    pub origin: Origin,
    /// The comment just above it. For content, that is the text which it translates.
    pub comment: Option<String>,
    pub written: String,
}

pub(super) fn read(
    source: &Source,
) -> Result<(FluentResource, BTreeMap<String, MessageEntry>), ContentError> {
    let text = source.unmarked().replace("\r\n", "\n").replace('\r', "\n");
    let source = Source::new(source.whole(), text);
    let mut entries = entries_in(&source)?;
    let explain = |errors: Vec<parser::ParserError>| {
        let each = errors.into_iter().map(|it| {
            source
                .at(it.pos.clone())
                .error(format!("this is not Fluent: {it}"))
        });
        ContentError::unless_none(each).expect_err("a parser that fails says why")
    };
    for entry in parser::parse(source.text())
        .map_err(|(_, errors)| explain(errors))?
        .body
    {
        if let ast::Entry::Message(message) = entry
            && let Some(own) = entries.get_mut(message.id.name)
        {
            own.comment = message.comment.map(|it| it.content.join("\n"));
        }
    }
    Ok((
        FluentResource::try_new(source.text().into()).map_err(|(_, errors)| explain(errors))?,
        entries,
    ))
}

/// Fluent's parser keeps no places. An entry begins at the start of a line, with its id.
fn entries_in(source: &Source) -> Result<BTreeMap<String, MessageEntry>, ContentError> {
    let lines = Vec::from_iter(
        (1..)
            .zip(source.text().lines())
            .filter(|(_, it)| !it.starts_with('#')),
    );
    let begins = |line: &str| line.starts_with(|it: char| it.is_ascii_alphabetic() || it == '-');
    let mut entries = BTreeMap::new();
    for own in lines.chunk_by(|_, (_, next)| !begins(next)) {
        let (origin, written) = (
            source.at_line(own[0].0, 1),
            Vec::from_iter(own.iter().map(|it| it.1)).join("\n"),
        );
        if written.len() > LONGEST_ENTRY_BYTES || depth_of(&written) > DEEPEST {
            return Err(origin.error(format!("a message has at most {LONGEST_ENTRY_BYTES} bytes, and {DEEPEST} brackets open at once")));
        }
        let Some((id, _)) = written.split_once('=').filter(|_| begins(&written)) else {
            continue;
        };
        let id = id.trim().to_owned();
        if let Some(first) = entries.insert(
            id.clone(),
            MessageEntry {
                origin: origin.clone(),
                comment: None,
                written,
            },
        ) {
            return Err(origin.error(format!(
                "`{id}` is already on line {}",
                first.origin.line().unwrap_or_default()
            )));
        }
    }
    entries.retain(|id, _| !id.starts_with('-'));
    Ok(entries)
}

fn depth_of(text: &str) -> usize {
    let depths = text.chars().scan(0usize, |depth, letter| {
        *depth = (*depth + usize::from(matches!(letter, '{' | '(')))
            .saturating_sub(usize::from(matches!(letter, '}' | ')')));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// An entry that gives this text as it is, under a comment that has the original.
pub fn entry_for(id: &str, original: &str, text: &str) -> String {
    let escaped = |line: &str| {
        let letters = line
            .chars()
            .enumerate()
            .map(|(index, letter)| match letter {
                '{' | '}' => format!("{{\"{letter}\"}}"),
                '[' | '*' | '.' | ' ' if index == 0 => format!("{{\"{letter}\"}}"),
                _ => letter.into(),
            });
        String::from_iter(letters)
    };
    let comment = String::from_iter(
        original
            .lines()
            .map(|it| format!("# {it}").trim_end().to_owned() + "\n"),
    );
    let indent = if text.contains('\n') { "\n    " } else { " " };
    let lines = text.lines().map(|it| {
        format!("{indent}{}", escaped(it))
            .trim_end_matches(' ')
            .to_owned()
    });
    format!("{comment}{id} ={}\n", String::from_iter(lines))
}
