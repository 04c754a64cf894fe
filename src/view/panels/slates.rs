//! What the boathouse's slates say of all that the player has done.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::content::level::{Sign, Slate, WATCH_LEVEL};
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

    pub fn text_of(&self, sign: &Sign) -> String {
        sign.shows.map_or_else(
            || sign.text.clone(),
            |slate| format!("{}\n{}", sign.text, self.lines(slate)),
        )
    }

    fn lines(&self, slate: Slate) -> String {
        let saved = self.saves.0.iter().filter_map(|it| it.tally.as_ref());
        let tallies = Vec::from_iter(saved.chain(self.live.history().tally()));
        let Deeds {
            chapters,
            echoes,
            logs,
        } = Deeds::of(&tallies, &*self.live);
        let count = |noun, [some, all]: [usize; 2]| format!("{noun} {some} of {all}");
        match slate {
            Slate::Story => {
                let ways = tallies
                    .iter()
                    .map(|it| ways_of_playing(it, &*self.live).len())
                    .max();
                format!(
                    "{}\n{}",
                    count("Chapters", chapters),
                    count("Feats", [ways.unwrap_or(0), Deeds::WAYS])
                )
            }
            Slate::Finds => format!("{}\n{}", count("Echoes", echoes), count("Logs", logs)),
            Slate::Watch => match self.watches.0.iter().find(|it| it.level == WATCH_LEVEL) {
                Some(best) => format!(
                    "Best {}\nWave {}, {}",
                    best.score,
                    best.wave,
                    format!("{:?}", best.difficulty).to_lowercase()
                ),
                None => "None stood yet.\nSee Levels".into(),
            },
        }
    }
}
