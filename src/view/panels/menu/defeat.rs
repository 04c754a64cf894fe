//! Tells a player what felled them.

use crate::content::language::{Phrase, phrase};
use crate::session::GameView;
use crate::state::Cause;

/// Its lines. There are none if the game does not say.
pub(super) fn explanation(session: &dyn GameView) -> Vec<Phrase> {
    let by_an_enemy = |actor| {
        let (content, object) = (session.content(), session.history().objects().get(actor)?);
        let name = &object.enemy.as_ref()?.archetype;
        let advice =
            content.advice_phrase(name, content.archetypes.get(name)?.phase(object.health?))?;
        let has_advice =
            !matches!(&advice, Phrase::Content { original, .. } if original.trim().is_empty());
        let felled = phrase!("page-struck-down", enemy = content.enemy_phrase(name));
        Some(
            [felled]
                .into_iter()
                .chain(has_advice.then_some(advice))
                .collect(),
        )
    };
    match &session.game().defeat {
        Some(Cause::Blow { actor, .. }) => by_an_enemy(actor).unwrap_or_default(),
        Some(Cause::Sea) => vec!["page-drowned".into()],
        Some(Cause::Hazard { .. }) => vec!["page-hazard".into()],
        _ => Vec::new(),
    }
}
