//! Every name in a level, and the conditions that can be made of them.

use std::collections::BTreeMap;

use toml::Spanned;

use crate::content::problem::unknown;
use crate::content::{Content, ContentError, Origin, Source};
use crate::state::ObjectId;
use crate::state::parts::{Condition, Subject, Tool};

/// What kind of object a name is given to.
#[derive(Clone, PartialEq)]
pub(super) enum Named {
    Trigger,
    Enemy,
    /// With its members.
    Encounter(Vec<ObjectId>),
    Thing,
    Fixture,
    Prop,
    Socket,
    Scene,
}

/// All are declared before any entry is read, so that one can name another that comes after it.
pub(super) struct Names<'a> {
    source: &'a Source,
    content: &'a Content,
    all: BTreeMap<String, (ObjectId, Named)>,
}

impl<'a> Names<'a> {
    pub fn new(source: &'a Source, content: &'a Content) -> Self {
        let all = BTreeMap::new();
        Self {
            source,
            content,
            all,
        }
    }

    pub fn declare(
        &mut self,
        name: &Spanned<String>,
        kind: Named,
    ) -> Result<ObjectId, ContentError> {
        let origin = self.source.at(name.span());
        let name = name.get_ref().to_lowercase();
        let id = ObjectId::authored(&name).map_err(|cause| origin.error(cause))?;
        match self.all.insert(name, (id.clone(), kind)) {
            Some(_) => Err(origin.error(format!("the name `{id}` is used twice"))),
            None => Ok(id),
        }
    }

    /// The id of a name that has been declared, and where it was.
    pub fn id(&self, name: &Spanned<String>) -> (ObjectId, Origin) {
        let (id, _) = &self.all[&name.get_ref().to_lowercase()];
        (id.clone(), self.source.at(name.span()))
    }

    /// Finds an object of a kind that `fits`. `noun` says what that is.
    pub fn find(
        &self,
        name: &Spanned<String>,
        noun: &str,
        fits: impl Fn(&Named) -> bool,
    ) -> Result<&(ObjectId, Named), ContentError> {
        let found = self.all.get(&name.get_ref().to_lowercase());
        found.filter(|(_, kind)| fits(kind)).ok_or_else(|| {
            let known = self.all.values().filter(|(_, kind)| fits(kind));
            let cause = unknown(noun, name, known.map(|(id, _)| id));
            self.source.at(name.span()).error(cause)
        })
    }

    /// The condition that such an object has come to pass.
    pub fn fact(
        &self,
        name: &Spanned<String>,
        noun: &str,
        fits: impl Fn(&Named) -> bool,
    ) -> Result<Condition, ContentError> {
        Ok(Condition::of(match self.find(name, noun, fits)? {
            (_, Named::Encounter(members)) => members.clone(),
            (id, _) => vec![id.clone()],
        }))
    }

    pub fn condition(&self, text: &Spanned<String>) -> Result<Condition, ContentError> {
        let whole = text.get_ref().to_lowercase();
        let negated = whole
            .strip_prefix("not ")
            .filter(|_| !self.all.contains_key(&whole));
        let name = negated.map_or(&whole[..], str::trim_start).to_owned();
        let mut signals = self.content.timelines.values().flat_map(|it| &it.signal);
        let built_in = match Tool::ALL.iter().find(|it| it.name() == name) {
            _ if self.all.contains_key(&name) => None,
            _ if signals.any(|it| *it.flag == name) => Some(Subject::Flag(name.clone())),
            Some(tool) => Some(Subject::Objects(vec![tool.id()])),
            None => (name == "alarm").then_some(Subject::Alarm),
        };
        let subject = match built_in {
            Some(subject) => subject,
            None => {
                let name = Spanned::new(text.span(), name);
                self.fact(&name, "flag or object", |kind| *kind != Named::Prop)?
                    .subject
            }
        };
        Ok(Condition {
            subject,
            is_negated: negated.is_some(),
        })
    }

    pub fn conditions(&self, texts: &[Spanned<String>]) -> Result<Vec<Condition>, ContentError> {
        texts.iter().map(|text| self.condition(text)).collect()
    }
}
