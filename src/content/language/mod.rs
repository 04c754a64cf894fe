//! `languages/`: all that a player reads, in Fluent. `docs/languages.md` has the format.
//!
//! Start with [`Language::say`]. `phrase.rs` has what can be said, and `wordings.rs` the ids of the content's own text.

mod file;
mod phrase;
mod review;
mod wordings;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource};
use unic_langid::LanguageIdentifier;

pub use file::entry_for;
pub use phrase::Phrase;
pub(crate) use phrase::phrase;
pub use review::SMALLEST_SCALE;

use super::{ContentError, Files, Origin, Source};
use crate::state::settings::ContentName;
use file::MessageEntry;

const INTERFACE: &str = "languages";
const CONTENT: &str = "languages/content";
const FONT_FILES: [&str; 2] = ["ttf", "otf"];
const ENGLISH: &str = "en";

pub struct Language {
    /// Its files' name, in lower case.
    pub tag: String,
    /// For letters that the game's own lacks.
    pub font: Option<Cow<'static, [u8]>>,
    bundle: FluentBundle<FluentResource>,
    interface: BTreeMap<String, MessageEntry>,
    content: BTreeMap<String, MessageEntry>,
    /// The uppermost of its files.
    origin: Origin,
    /// English, for whatever it lacks.
    fallback: Option<Arc<Language>>,
}

impl Language {
    fn load(tag: &str, files: &Files, fallback: Option<Arc<Self>>) -> Result<Self, ContentError> {
        let [interface, content] =
            [INTERFACE, CONTENT].map(|folder| files.copies_of(folder, tag, "ftl"));
        let (interface, content) = (interface?, content?);
        let origin = interface
            .last()
            .or(content.last())
            .map_or(Origin::file(tag), |it| it.whole().clone());
        let locale = tag
            .parse::<LanguageIdentifier>()
            .ok()
            .filter(|it| it.language.as_str().len() <= 3);
        let locale = locale.filter(|_| ContentName::try_from(tag.to_owned()).is_ok());
        let locale = locale
            .ok_or_else(|| origin.error("a language goes by its tag, such as `fr` or `pt-BR`"))?;
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // The marks would be drawn as boxes.
        bundle.set_use_isolating(false);
        let mut add = |sources: Vec<Source>| {
            let mut all = BTreeMap::new();
            for source in sources {
                let (resource, entries) = file::read(&source)?;
                bundle.add_resource_overriding(resource);
                all.extend(entries);
            }
            Ok::<_, ContentError>(all)
        };
        Ok(Self {
            interface: add(interface)?,
            content: add(content)?,
            font: font_of(tag, files)?,
            tag: tag.into(),
            bundle,
            origin,
            fallback,
        })
    }

    pub fn say(&self, phrase: impl Into<Phrase>) -> String {
        self.put(&phrase.into())
    }

    fn put(&self, phrase: &Phrase) -> String {
        match phrase {
            Phrase::Message(id, values) => {
                let mut arguments = FluentArgs::with_capacity(values.len());
                for (name, value) in values {
                    match value {
                        Phrase::Number(number) => arguments.set(*name, *number),
                        other => arguments.set(*name, self.put(other)),
                    }
                }
                let own = |it: &Self| it.format(id, &arguments, &mut Vec::new());
                own(self)
                    .or_else(|| own(self.fallback.as_ref()?))
                    .unwrap_or_else(|| id.to_string())
            }
            Phrase::Content { id, original } => {
                let own = |it: &Self| {
                    it.format(id, &FluentArgs::new(), &mut Vec::new())
                        .filter(|_| !it.is_stale(id, original))
                };
                own(self)
                    .or_else(|| own(self.fallback.as_ref()?))
                    .unwrap_or_else(|| original.clone())
            }
            Phrase::Verbatim(text) => text.clone(),
            Phrase::Number(number) => number.to_string(),
            Phrase::Decimal(number) => number.replace('.', &self.say("language-decimal-point")),
            Phrase::Joined(parts, between) => {
                Vec::from_iter(parts.iter().map(|it| self.put(it))).join(between)
            }
            Phrase::Capitalised(inner) => {
                let text = self.put(inner);
                let mut letters = text.chars();
                letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters)
                    .collect()
            }
        }
    }

    fn format(
        &self,
        id: &str,
        arguments: &FluentArgs,
        errors: &mut Vec<FluentError>,
    ) -> Option<String> {
        let pattern = self.bundle.get_message(id)?.value()?;
        Some(
            self.bundle
                .format_pattern(pattern, Some(arguments), errors)
                .into(),
        )
    }

    /// Whether it was translated from other words than these. The content may have been edited, or be a recording's.
    fn is_stale(&self, id: &str, original: &str) -> bool {
        let comment = self.content.get(id).and_then(|it| it.comment.as_ref());
        comment.is_some_and(|it| it.split_whitespace().ne(original.split_whitespace()))
    }

    /// What its speakers call it.
    pub fn name(&self) -> String {
        self.format("language-name", &FluentArgs::new(), &mut Vec::new())
            .unwrap_or_else(|| self.tag.clone())
    }
}

fn font_of(tag: &str, files: &Files) -> Result<Option<Cow<'static, [u8]>>, ContentError> {
    let path = files.list_any(INTERFACE, &FONT_FILES).remove(tag);
    let Some((origin, bytes)) = path.and_then(|it| files.bytes(&it).next()).transpose()? else {
        return Ok(None);
    };
    match swash::FontRef::from_index(&bytes, 0).is_some_and(|it| it.metrics(&[]).units_per_em > 0) {
        true => Ok(Some(bytes)),
        false => Err(origin.error("this is not a TrueType or OpenType font")),
    }
}

/// Every language, by its tag.
pub struct Languages {
    pub all: BTreeMap<String, Arc<Language>>,
    /// The one that comes nearest to the system's.
    system: Arc<Language>,
}

impl Languages {
    pub fn load(files: &Files) -> Result<Self, ContentError> {
        let english = Arc::new(Language::load(ENGLISH, files, None)?);
        let tags = BTreeSet::from_iter(
            [INTERFACE, CONTENT]
                .into_iter()
                .flat_map(|it| files.list(it, "ftl").into_keys()),
        );
        let others = tags.into_iter().filter(|it| it != ENGLISH);
        let others = others.map(|tag| {
            Ok((
                tag.clone(),
                Arc::new(Language::load(&tag, files, Some(english.clone()))?),
            ))
        });
        let mut all = BTreeMap::from_iter(ContentError::gather(others)?);
        all.insert(ENGLISH.into(), english.clone());
        let system = sys_locale::get_locales().find_map(|it| nearest(&all, &it));
        Ok(Self {
            system: system.cloned().unwrap_or(english),
            all,
        })
    }

    /// One that has no files has nothing in it.
    pub fn named_or_new(&self, tag: &str) -> Result<Arc<Language>, ContentError> {
        let new =
            || Language::load(tag, &Files::default(), Some(self.english().clone())).map(Arc::new);
        self.all.get(tag).cloned().map_or_else(new, Ok)
    }

    pub fn english(&self) -> &Arc<Language> {
        &self.all[ENGLISH]
    }

    /// The one that the setting names. If that is `system`, or was a mod's that has gone, it is the system's.
    pub fn chosen(&self, setting: ContentName) -> &Arc<Language> {
        self.all.get(setting.as_str()).unwrap_or(&self.system)
    }
}

/// For `de-AT`: that, or else `de`, or else any other kind of `de`.
fn nearest<'a, T>(all: &'a BTreeMap<String, T>, locale: &str) -> Option<&'a T> {
    let locale = locale.to_lowercase().replace('_', "-");
    let mut shorter = std::iter::successors(Some(&*locale), |it| Some(it.rsplit_once('-')?.0));
    let kin = || {
        all.iter()
            .find(|(tag, _)| tag.split('-').next() == locale.split('-').next())
    };
    shorter
        .find_map(|it| all.get(it))
        .or_else(|| Some(kin()?.1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_systems_locale_finds_the_nearest_language() {
        let all = BTreeMap::from(["de", "de-ch", "en", "pt-br"].map(|it| (it.to_owned(), it)));
        let found = ["de-AT", "de_CH", "de-CH-1996", "pt-PT", "fr", "C"]
            .map(|it| nearest(&all, it).copied());
        assert_eq!(
            found,
            [
                Some("de"),
                Some("de-ch"),
                Some("de-ch"),
                Some("pt-br"),
                None,
                None
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn any_text_comes_back_from_its_entry_as_it_was(text in "[a-zü{}\\[*.#= \"\\\\]{0,9}[a-z](\n{1,2}[a-zü{}\\[*.#= \"]{0,9}[a-z]){0,2}") {
            let (resource, entries) = file::read(&Source::new("", entry_for("sign-a-1", &text, &text))).unwrap();
            let mut bundle = FluentBundle::new_concurrent(vec![LanguageIdentifier::default()]);
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(resource);
            let pattern = bundle.get_message("sign-a-1").unwrap().value().unwrap();
            prop_assert_eq!(bundle.format_pattern(pattern, None, &mut Vec::new()), &*text);
            prop_assert_eq!(entries["sign-a-1"].comment.as_ref(), Some(&text));
        }
    }
}
