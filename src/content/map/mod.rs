//! The adapter for `quake-map`: a TrenchBroom file is translated into a level's own text. So it is
//! checked as any level is, and a recording of it needs no importer. `docs/trenchbroom.md` has the rules.
//!
//! Start with `translation.rs`.

mod brush;
mod classes;
mod conventions;
mod entity;
mod game;
mod strangers;
mod translation;

use quake_map::TextParseError;

pub use game::game_files;

use super::{Content, ContentError, Problem, Source};
use entity::MapEntity;
use translation::Translation;

/// The level's text, and whatever had to be made do with.
pub(super) fn translate(
    name: &str,
    source: &Source,
    content: &Content,
) -> Result<(Source, Vec<Problem>), ContentError> {
    // The parser counts a CRLF as two lines.
    let text = source.unmarked().replace("\r\n", "\n");
    let map = quake_map::parse(&mut text.as_bytes()).map_err(|error| match error {
        TextParseError::Lexer(at) | TextParseError::Parser(at) => {
            let line = at
                .line_number
                .map_or(text.lines().count(), |it| it.get() as usize);
            source.at_line(line, 1).error(at.message)
        }
        TextParseError::Io(cause) => source.whole().error(cause),
    })?;
    // The parser keeps no line numbers. Every entity and brush opens with a brace on a line of its own.
    let mut openings = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.trim() == "{")
        .map(|(_, number)| number);
    let mut entities: Vec<MapEntity> = map
        .entities
        .into_iter()
        .map(|it| MapEntity::new(it, source, &mut openings))
        .collect();
    conventions::drop_omitted(&mut entities);
    Translation::of(name, &entities, source, content)
}
