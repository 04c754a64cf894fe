//! What comes of a thing striking something: a knock that may be heard, a blow, or its own breaking.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::recovery::Needs;
use crate::base::math::{Place, Pose, Tick};
use crate::content::Library;
use crate::content::thing::ThingKind;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::enemy::{EnemyCollider, Struck};
use crate::rules::noise::{Noise, NoiseKind};
use crate::rules::physics::Touched;
use crate::state::parts::{Clock, Holder, Rig, Rng, Thing};
use crate::state::{Cause, Event, ObjectId};

/// A second impact this soon is the same one, unless it is harder.
const SAME_IMPACT_S: f32 = 0.1;
/// How fast shards fly apart, and spin.
const SCATTER_M_S: f32 = 1.2;
const SCATTER_RAD_S: f32 = 18.0;
/// The least and the most that momentum can stretch a stagger by.
const STAGGERS: [f32; 2] = [0.5, 3.0];

/// A thing that is held or loose has struck something, or been struck.
#[derive(EntityEvent)]
pub(in crate::rules) struct Impact {
    pub entity: Entity,
    pub pose: Pose,
    pub at: Vec3,
    /// With which it closed on the other.
    pub velocity_m_s: Vec3,
    pub other: Touched,
}

/// A thing's latest impact, and its speed.
#[derive(Component)]
pub(super) struct LastImpact(Tick, f32);

#[derive(SystemParam)]
pub(super) struct Aftermath<'w, 's> {
    enemies: Query<'w, 's, (Entity, &'static EnemyCollider)>,
    feet: Single<'w, 's, &'static Place, With<Rig>>,
    game: Single<'w, 's, (&'static Clock, &'static mut Rng)>,
    context: ResMut<'w, FrameContext>,
    commands: Commands<'w, 's>,
}

pub(super) fn take_impact(
    impact: On<Impact>,
    things: Query<(&ObjectId, &Thing, Option<&LastImpact>)>,
    (needs, library): (Needs, Res<Library>),
    mut aftermath: Aftermath,
) {
    // It may have broken already on this tick.
    let Ok((id, thing, last)) = things.get(impact.entity) else {
        return;
    };
    let (kind, tuning) = (&library.things[&thing.kind], &library.handling.things);
    let (speed_m_s, now) = (impact.velocity_m_s.length(), aftermath.game.0.now);
    if speed_m_s < tuning.knock_m_s
        || last.is_some_and(|it| now < it.0.after(SAME_IMPACT_S) && speed_m_s < it.1 * 1.5)
    {
        return;
    }
    aftermath
        .commands
        .entity(impact.entity)
        .insert(LastImpact(now, speed_m_s));
    let is_players_doing =
        !matches!(thing.holder, Holder::Loose { since: Tick(0), .. }) || impact.other.is_hand();
    if is_players_doing && !kind.is_debris && !needs.is_grenade(impact.entity) {
        aftermath.strike(&impact, id, kind, &library);
    }
    let is_hard = impact.other != Touched::BareHand;
    let breaks = is_hard
        && kind
            .material
            .breakage
            .as_ref()
            .is_some_and(|it| speed_m_s >= it.speed_m_s)
        && !kind.is_debris
        && !needs.must_keep(impact.entity);
    let (thing, at) = (id.clone(), impact.at);
    if breaks {
        aftermath.context.push(Event::Break { thing, at });
        aftermath.shatter(&impact, kind);
    } else if is_hard {
        aftermath.context.push(Event::Knock {
            thing,
            at,
            speed_m_s: (speed_m_s * 10.0).round() / 10.0,
        });
    }
    if breaks || is_players_doing && is_hard && !kind.is_debris && speed_m_s >= tuning.noise_m_s {
        aftermath.commands.trigger(Noise {
            at,
            source: NoiseKind::Thrown {
                loudness: kind.material.loudness,
            },
        });
    }
}

impl Aftermath<'_, '_> {
    fn strike(&mut self, impact: &Impact, id: &ObjectId, kind: &ThingKind, library: &Library) {
        let (blows, speed_m_s) = (&library.handling.blows, impact.velocity_m_s.length());
        let enemy = self
            .enemies
            .iter()
            .find(|(_, it)| impact.other == Touched::Enemy(it.0));
        let Some((entity, _)) = enemy.filter(|_| speed_m_s >= blows.least_m_s) else {
            return;
        };
        let momentum = kind.mass_kg * speed_m_s;
        self.commands.trigger(Struck {
            entity,
            amount: (momentum * blows.damage_per_kg_m_s)
                .min(blows.most_damage)
                .ceil() as u16,
            cause: Cause::Thing { thing: id.clone() },
            line: Dir3::new(impact.velocity_m_s)
                .ok()
                .map(|way| Ray3d::new(impact.at, way)),
            blamed_on: self.feet.position,
            stagger: (momentum / blows.stagger_kg_m_s).clamp(STAGGERS[0], STAGGERS[1]),
        });
    }

    fn shatter(&mut self, impact: &Impact, kind: &ThingKind) {
        self.commands.entity(impact.entity).despawn();
        for shard in &kind.breaks_into {
            let rng = &mut self.game.1;
            let mut any_way = || Vec3::new(rng.roll(), rng.roll(), rng.roll()) * 2.0 - 1.0;
            let holder = Holder::Loose {
                pose: impact.pose,
                velocity_m_s: (any_way() - impact.velocity_m_s.normalize_or_zero()) * SCATTER_M_S,
                spin_rad_s: any_way() * SCATTER_RAD_S,
                since: self.game.0.now,
            };
            super::spawn(&mut self.commands, shard, holder, ());
        }
    }
}
