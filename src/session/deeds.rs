//! What a tally comes to, set against all that the story holds.

use std::collections::BTreeSet;

use super::GameView;
use crate::content::language::{Phrase, phrase};
use crate::state::parts::{CutsceneKind, Tally};

/// So many ways of felling an automaton are worth a mention.
const HANDY_MEANS: usize = 4;

/// Each pair is how many of how many.
pub struct Deeds {
    pub chapters: [usize; 2],
    pub echoes: [usize; 2],
    pub logs: [usize; 2],
}

impl Deeds {
    /// How many [`ways_of_playing`] there are.
    pub const WAYS: usize = 4;

    /// What these runs have done between them. Only chapters that have loaded are counted.
    pub fn of(tallies: &[&Tally], game: &dyn GameView) -> Self {
        let chapters = Vec::from_iter(game.content().tuning.game.chapters());
        let levels = game
            .stages()
            .iter()
            .map(|it| &it.level)
            .filter(|it| chapters.contains(&it.name));
        let scenes = Vec::from_iter(levels.flat_map(|it| &it.scenes).map(|(_, it)| it));
        let found = |kind| {
            let spoken = scenes.iter().filter(|it| {
                it.kind == kind && game.content().timelines[&it.timeline].has_speech()
            });
            let all = BTreeSet::from_iter(spoken.map(|it| &it.timeline));
            [
                all.iter()
                    .filter(|&&name| tallies.iter().any(|it| it.found.contains(name)))
                    .count(),
                all.len(),
            ]
        };
        let finished = chapters
            .iter()
            .filter(|&name| tallies.iter().any(|it| it.finished.contains(name)));
        Self {
            chapters: [finished.count(), chapters.len()],
            echoes: found(CutsceneKind::Echo),
            logs: found(CutsceneKind::Again),
        }
    }
}

/// The ways in which one run was played that are worth a mention, the rarest first.
pub fn ways_of_playing(tally: &Tally, game: &dyn GameView) -> Vec<Phrase> {
    let chapters = Vec::from_iter(game.content().tuning.game.chapters());
    let is_whole = chapters.iter().all(|it| tally.finished.contains(it));
    let unseen = chapters
        .iter()
        .filter(|&it| tally.finished.contains(it) && !tally.hunted_in.contains(it))
        .count();
    let ways: [_; Deeds::WAYS] = [
        (is_whole && tally.shots == 0).then(|| "page-no-flare".into()),
        (unseen > 0).then(|| phrase!("page-unseen", some = unseen, all = chapters.len())),
        (is_whole && tally.lives_lost == 0).then(|| "page-never-fell".into()),
        (tally.means.len() >= HANDY_MEANS)
            .then(|| phrase!("page-ways-of-felling", ways = tally.means.len())),
    ];
    ways.into_iter().flatten().collect()
}
