//! The words for what the player is to do now.

use std::borrow::Cow;

use crate::session::GameView;
use crate::state::parts::WatchStage;

pub(super) fn text(game: &dyn GameView) -> Option<Cow<'_, str>> {
    let level = &game.stage().level;
    let Some((watch, waves)) = game.history().watch().zip(level.waves.as_ref()) else {
        return Some(
            level
                .objectives
                .get(game.game().objectives_done)?
                .text
                .as_str()
                .into(),
        );
    };
    let (wave, score) = (watch.wave, game.game().score);
    Some(match watch.stage {
        WatchStage::Resting { .. } if wave == 0 => {
            "Stand ready. Vary your ways to score more".into()
        }
        WatchStage::Resting { .. } => format!("Wave {wave} is seen off. Score {score}").into(),
        WatchStage::Fighting { goal } => match goal.and_then(|(index, _)| waves.goals.get(index)) {
            Some(goal) => format!("Wave {wave}: {}", goal.text).into(),
            None => format!("Wave {wave}. Score {score}, variety ×{}", watch.variety()).into(),
        },
    })
}
