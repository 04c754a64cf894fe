//! Finds the things that are scraping, rolling or being shaken, from how they move. The rules record none of it.

use bevy::prelude::*;

use super::follow::{Before, Played, Playhead};
use crate::base::math::{TICK_S, Tick};
use crate::base::{Poses, Side, Sided};
use crate::content::Library;
use crate::frame::{FramePhase, Live};
use crate::state::parts::{Hands, Holder, Thing};

/// From one grain of a lasting sound to the next.
const GRAIN_S: f32 = 0.1;
const SLOWEST_M_S: f32 = 0.08;
/// Only the nearest few are heard, so that a heap cannot crowd out other sounds.
const MOST_AT_ONCE: usize = 3;
/// A hand that turns back from at least this speed has shaken what it holds.
const SHAKE_M_S: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (find_rubbing, find_shaking).in_set(FramePhase::Draw),
    );
}

/// One grain of a thing's scraping or rolling, or one shake of it.
#[derive(EntityEvent)]
pub(super) struct Rub {
    pub entity: Entity,
    pub kind: RubKind,
    pub at: Vec3,
    pub speed_m_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RubKind {
    Scrape,
    Roll,
    Shake,
}

fn find_rubbing(
    things: Query<(Entity, &Thing, &Before<Thing>)>,
    hands: Single<(&Hands, &Before<Hands>)>,
    (playhead, played, live): (Res<Playhead>, Res<Played>, Live),
    mut last: Local<Tick>,
    mut commands: Commands,
) {
    if (*last..last.after(GRAIN_S)).contains(&playhead.tick()) {
        return;
    }
    *last = playhead.tick();
    let (content, (hands, hands_before)) = (live.content(), *hands);
    let rubs = things.iter().filter_map(|(entity, thing, before)| {
        let (kind, at, speed_m_s) = match (before.holder, thing.holder) {
            (
                Holder::Loose {
                    velocity_m_s: before_m_s,
                    ..
                },
                Holder::Loose {
                    pose,
                    velocity_m_s,
                    spin_rad_s,
                    ..
                },
            ) => {
                // Whatever is not falling freely, and is out of the sea, is on something.
                let falling_m_s = content.tuning.body.gravity_m_s2 * TICK_S;
                let is_on_something = (velocity_m_s.y - before_m_s.y).abs() < falling_m_s / 2.0
                    && pose.position.y > live.judge().physics.sea_m + 0.1;
                let speed_m_s = Some(velocity_m_s.xz().length())
                    .filter(|&it| is_on_something && it > SLOWEST_M_S)?;
                let rim_m_s =
                    spin_rad_s.xz().length() * content.things[&thing.kind].hull.breadth() / 2.0;
                (
                    if rim_m_s > speed_m_s / 2.0 {
                        RubKind::Roll
                    } else {
                        RubKind::Scrape
                    },
                    pose.position,
                    speed_m_s,
                )
            }
            (_, Holder::Hand { side, offset }) if hands[side].is_at_wall => {
                let tip = content.things[&thing.kind].tip;
                let [from, to] = [hands_before[side].held_back?, hands[side].held_back?]
                    .map(|it| (it * offset).point(tip));
                (
                    RubKind::Scrape,
                    to,
                    Some(from.distance(to) / TICK_S).filter(|&it| it > SLOWEST_M_S)?,
                )
            }
            _ => return None,
        };
        Some(Rub {
            entity,
            kind,
            at,
            speed_m_s,
        })
    });
    let mut rubs = Vec::from_iter(rubs);
    rubs.sort_by(|a, b| {
        a.at.distance(played.head.position)
            .total_cmp(&b.at.distance(played.head.position))
    });
    rubs.into_iter()
        .take(MOST_AT_ONCE)
        .for_each(|rub| commands.trigger(rub));
}

fn find_shaking(
    things: Query<(Entity, &Thing, &Transform)>,
    (poses, library): (Single<&Poses>, Res<Library>),
    mut strokes_m_s: Local<Sided<Vec3>>,
    mut commands: Commands,
) {
    for side in Side::BOTH {
        let (velocity_m_s, stroke_m_s) = (
            poses.hands[side].unwrap_or_default().velocity_m_s,
            &mut strokes_m_s[side],
        );
        if velocity_m_s.dot(*stroke_m_s) >= 0.0 {
            *stroke_m_s = if velocity_m_s.length() > stroke_m_s.length() * 0.98 {
                velocity_m_s
            } else {
                *stroke_m_s * 0.98
            };
            continue;
        }
        let speed_m_s = std::mem::replace(stroke_m_s, velocity_m_s).length();
        let mut held = things
            .iter()
            .filter(|(_, it, _)| speed_m_s > SHAKE_M_S && it.holder.hand() == Some(side));
        if let Some((entity, _, place)) =
            held.find(|(_, it, _)| library.things[&it.kind].shaken.is_some())
        {
            commands.trigger(Rub {
                entity,
                kind: RubKind::Shake,
                at: place.translation,
                speed_m_s,
            });
        }
    }
}
