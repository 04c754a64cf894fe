//! The words for what the player is to do now.

use crate::content::language::{Phrase, phrase};
use crate::session::GameView;
use crate::state::parts::WatchStage;

pub(super) fn text(game: &dyn GameView) -> Option<Phrase> {
    let level = &game.stage().level;
    let Some(watch) = game.history().watch().filter(|_| level.waves.is_some()) else {
        return level.objective_phrase(game.game().objectives_done);
    };
    let (wave, score) = (watch.wave, game.game().score);
    Some(match watch.stage {
        WatchStage::Resting { .. } if wave == 0 => "notice-stand-ready".into(),
        WatchStage::Resting { .. } => phrase!("notice-wave-over", wave = wave, score = score),
        WatchStage::Fighting { goal } => match goal.and_then(|(index, _)| level.goal_phrase(index))
        {
            Some(goal) => phrase!("notice-wave-goal", wave = wave, goal = goal),
            None => phrase!(
                "notice-wave",
                wave = wave,
                score = score,
                variety = watch.variety()
            ),
        },
    })
}
