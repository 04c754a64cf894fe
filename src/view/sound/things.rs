//! The sounds of things, which go by their materials: knocks, breakages, scraping, rolling and shaking.

use bevy::prelude::*;

use super::Play;
use crate::content::Library;
use crate::content::thing::ThingKind;
use crate::state::parts::Thing;
use crate::view::rubbing::{Rub, RubKind};
use crate::view::track::{Act, Began};

/// An impact or a slide this fast is as loud as any.
const LOUDEST_KNOCK_M_S: f32 = 4.5;
const LOUDEST_RUB_M_S: f32 = 1.5;
/// A thing of this mass has its material's own pitch. A heavier one is lower.
const USUAL_KG: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(strike).add_observer(rub);
}

/// No two are quite alike.
fn pitch_of(kind: &ThingKind, at: Vec3) -> f32 {
    ops::powf(USUAL_KG / kind.mass_kg, 0.17).clamp(0.6, 1.7)
        * (1.0 + ops::sin(at.element_sum() * 913.0) * 0.04)
}

fn strike(began: On<Began>, things: Query<&Thing>, library: Res<Library>, mut commands: Commands) {
    let Ok(kind) = things.get(began.entity).map(|it| &library.things[&it.kind]) else {
        return;
    };
    match (began.act, &kind.material.breakage) {
        (Act::Knock { at, speed_m_s }, _) => {
            let gain = (speed_m_s / LOUDEST_KNOCK_M_S).min(1.0)
                * (kind.mass_kg / USUAL_KG).sqrt().clamp(0.4, 1.3);
            commands.trigger(
                Play::at(kind.material.knock.clone(), at)
                    .pitched(pitch_of(kind, at))
                    .softened(gain),
            );
        }
        (Act::Break { at }, Some(breakage)) => {
            commands.trigger(Play::at(breakage.sound.clone(), at).pitched(pitch_of(kind, at)))
        }
        _ => {}
    }
}

fn rub(
    rub: On<Rub>,
    things: Query<&Thing>,
    library: Res<Library>,
    mut commands: Commands,
) -> Result {
    let kind = &library.things[&things.get(rub.entity)?.kind];
    let share = (rub.speed_m_s / LOUDEST_RUB_M_S).min(1.0);
    let (cue, pitch) = match rub.kind {
        RubKind::Scrape => (Some(&kind.material.scrape), 0.85 + share * 0.3),
        RubKind::Roll => (Some(&kind.material.roll), 0.85 + share * 0.3),
        RubKind::Shake => (kind.shaken.as_ref(), 1.0),
    };
    if let Some(cue) = cue {
        commands.trigger(
            Play::at(cue.clone(), rub.at)
                .pitched(pitch)
                .softened(share.sqrt()),
        );
    }
    Ok(())
}
