//! What the boathouse's slates say of all that the player has done.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::content::language::{Phrase, phrase};
use crate::content::level::{Slate, WATCH_LEVEL};
use crate::frame::{Live, SaveList, WatchList};
use crate::session::deeds::{Deeds, ways_of_playing};

#[derive(SystemParam)]
pub(super) struct Slates<'w> {
    live: Live<'w>,
    saves: Res<'w, SaveList>,
    watches: Res<'w, WatchList>,
}

impl Slates<'_> {
    /// Whether anything that they go by is new, since so many levels had loaded.
    pub fn have_news(&self, loaded: &mut usize) -> bool {
        let count = self.live.stages().len();
        std::mem::replace(loaded, count) != count || self.saves.is_changed()
    }

    pub fn lines(&self, slate: Slate) -> Phrase {
        let saved = self.saves.0.iter().filter_map(|it| it.tally.as_ref());
        let tallies = Vec::from_iter(saved.chain(self.live.history().tally()));
        let Deeds {
            chapters,
            echoes,
            logs,
        } = Deeds::of(&tallies, &*self.live);
        let count = |id: &'static str, [some, all]: [usize; 2]| phrase!(id, some = some, all = all);
        match slate {
            Slate::Story => {
                let ways = tallies
                    .iter()
                    .map(|it| ways_of_playing(it, &*self.live).len())
                    .max();
                Phrase::lines([
                    count("slate-chapters", chapters),
                    count("slate-feats", [ways.unwrap_or(0), Deeds::WAYS]),
                ])
            }
            Slate::Finds => {
                Phrase::lines([count("slate-echoes", echoes), count("slate-logs", logs)])
            }
            Slate::Watch => match self.watches.0.iter().find(|it| it.level == WATCH_LEVEL) {
                Some(best) => phrase!(
                    "slate-best",
                    score = best.score,
                    wave = best.wave,
                    difficulty = Phrase::of("value", format!("{:?}", best.difficulty))
                ),
                None => "slate-no-watch".into(),
            },
        }
    }
}
