//! The things that a level lists, and those that its prefabs bring.

use super::{LevelReader, Marker, Sign};
use crate::base::math::Place;
use crate::content::placed_thing::{PlacedThing, ThingEntry};
use crate::content::problem::{unknown, within_limits};
use crate::content::{ContentError, Origin};
use crate::state::ObjectId;
use crate::state::parts::{Holder, Inscription, Peg, Thing};

/// Each has a texture of its own.
const MOST_NOTES: usize = 32;

/// A thing as its level begins.
pub struct LevelThing {
    pub thing: Thing,
    pub peg: Option<Peg>,
    pub note: Option<Inscription>,
}

impl LevelReader<'_> {
    pub fn things(
        &self,
        entries: &[ThingEntry],
        brought: &[PlacedThing],
    ) -> Result<Vec<Marker<LevelThing>>, ContentError> {
        let notes = entries.iter().filter(|it| it.note.is_some()).count();
        within_limits(self.source.whole(), &[(notes, MOST_NOTES, "notes")])?;
        let (mut placed, mut their_entries) = (Vec::new(), Vec::new());
        for entry in entries {
            entry.place(self.source, &mut placed)?;
            their_entries.resize(placed.len(), Some(entry));
        }
        let own = placed.iter().zip(their_entries);
        let all = own.chain(brought.iter().map(|it| (it, None))).enumerate();
        ContentError::gather(all.map(|(index, (placed, entry))| self.thing(index, placed, entry)))
    }

    /// The name of a kind of thing that a level may have.
    pub fn placeable(&self, kind: &str, origin: &Origin) -> Result<String, ContentError> {
        let (kinds, name) = (&self.content.things, kind.to_lowercase());
        match kinds.get(&name) {
            None => Err(origin.error(unknown("kind of thing", kind, kinds.keys()))),
            Some(kind) if kind.tool.is_some() => {
                Err(origin.error("the player brings the tools; a level cannot place them"))
            }
            Some(_) => Ok(name),
        }
    }

    fn thing(
        &self,
        index: usize,
        placed: &PlacedThing,
        entry: Option<&ThingEntry>,
    ) -> Result<Marker<LevelThing>, ContentError> {
        let kind = self.placeable(&placed.kind, &placed.origin)?;
        let named = entry
            .and_then(|it| it.name.as_ref())
            .map(|it| self.names.id(it));
        let (id, origin) =
            named.unwrap_or_else(|| (ObjectId::unnamed(&kind, index), placed.origin.clone()));
        let note = entry.and_then(|it| it.note.as_ref());
        if let Some(note) = note {
            Sign::check_text(note.get_ref(), &self.source.at(note.span()))?;
        }
        Ok(Marker {
            id,
            origin,
            place: Place::new(placed.pose.position, placed.pose.heading()),
            part: LevelThing {
                thing: Thing {
                    kind,
                    holder: Holder::at_rest(placed.pose),
                },
                peg: placed.is_hung.then_some(Peg::Hung),
                note: note.map(|it| Inscription(it.get_ref().clone())),
            },
        })
    }
}
