//! Checks each language against all that there is to say.

use super::Findings;
use crate::content::Content;
use crate::content::language::Phrase;
use crate::content::level::Level;
use crate::content::questionnaire::{QUESTIONNAIRES, Questionnaire};
use crate::tools::trial::Protocol;

/// Only a validated translation of these is the same instrument, so no language is asked for one.
const PUBLISHED: [&str; 3] = ["fms", "ssq", "vrsq"];

/// The content's text, less that of any file which does not load.
pub fn all_wordings(content: &Content) -> Vec<Phrase> {
    let files = &content.files;
    let levels = files
        .levels()
        .into_keys()
        .filter_map(|it| Level::load(&it, content).ok());
    let protocols = files
        .list("protocols", "toml")
        .into_keys()
        .filter_map(|it| Protocol::load(&it, content).ok());
    let fitting = Protocol::of_the_fitting(content).into_iter();
    let own = files
        .list(QUESTIONNAIRES, "toml")
        .into_iter()
        .filter(|(name, _)| !PUBLISHED.contains(&&**name));
    let own =
        own.filter_map(|(name, path)| Questionnaire::parse(&name, &files.read(&path).ok()?).ok());
    (levels.flat_map(|it| it.wordings()))
        .chain(protocols.flat_map(|it| [it.consent, it.instructions]))
        .chain(fitting.flat_map(|it| {
            Vec::from_iter((0..it.conditions.len()).map(|index| it.condition_phrase(index)))
        }))
        .chain(own.flat_map(|it| it.wordings()))
        .chain(content.wordings())
        .collect()
}

/// A mod's author is not asked for the game's own languages, unless they have added to one.
pub(super) fn check(content: &Content, is_the_game: bool, findings: &mut Findings) {
    let all = content.languages.all.values();
    let asked = Vec::from_iter(all.filter(|it| is_the_game || it.is_laid_over()));
    let wordings = if asked.is_empty() {
        Vec::new()
    } else {
        all_wordings(content)
    };
    for language in asked {
        findings.problems.extend(language.faults());
        findings.warnings.extend(language.shortcomings(&wordings));
    }
}
