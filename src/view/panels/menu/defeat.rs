//! Tells a player what felled them.

use crate::session::GameView;
use crate::state::Cause;

/// Each line ends in a line break. There are none if the game does not say.
pub(super) fn explanation(session: &dyn GameView) -> String {
    let by_an_enemy = |actor| {
        let object = session.history().objects().get(actor)?;
        let name = &object.enemy.as_ref()?.archetype;
        let (initial, rest) = name.split_at_checked(1).unwrap_or(("", name));
        let advice = session
            .content()
            .archetypes
            .get(name)?
            .advice(object.health?);
        Some(format!(
            "Struck down by the {}{rest}.\n{advice}",
            initial.to_uppercase()
        ))
    };
    let said = match &session.game().defeat {
        Some(Cause::Blow { actor, .. }) => by_an_enemy(actor),
        Some(Cause::Sea) => Some("The sea took you.".into()),
        Some(Cause::Hazard { .. }) => {
            Some("You stood in harm's way.\nKeep outside a dashed line.".into())
        }
        _ => None,
    };
    said.map(|it| format!("{}\n", it.trim_end()))
        .unwrap_or_default()
}
