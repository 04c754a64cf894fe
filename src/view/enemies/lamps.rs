//! An enemy's lights: the eye that shows its mind, and the warning of each attack.
//!
//! Nothing rests on colour alone. A calm eye is small and steady, an alert one pulses, and one in
//! combat is large. Each kind of attack has a shape of its own.

use std::f32::consts::TAU;

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::Figure;
use crate::base::math::Tick;
use crate::content::Library;
use crate::content::archetype::{Archetype, AttackKind};
use crate::frame::Live;
use crate::state::parts::{ActiveAttack, AiState, Attack, Awareness, Enemy, Health, Slowed};
use crate::view::Drawn;
use crate::view::foam::wash_of;
use crate::view::follow::Playhead;
use crate::view::props::{PropMaker, shown};
use crate::view::render::{PointLight, ShaderKind, SpriteInstance, tint};
use crate::view::teleport_marker::beam;
use crate::view::track::{Act, ActionTrack};

const PULSE_HZ: f32 = 1.3;
/// Of the white eye of one that is open to a counter.
const OPEN_SIZE: f32 = 2.0;
const DYING_S: f32 = 0.7;
/// A warning's width close by, and its least width for each metre of distance.
const WARNING_M: f32 = 0.55;
const WARNING_PER_M: f32 = 0.075;
/// A line of fire stops this short of its aim, and so out of the player's face.
const SHORT_M: f32 = 2.0;

#[derive(Component)]
pub(super) struct Lamps {
    /// The halo and light on the `eye` joint.
    beacon: Entity,
    eye: Option<Entity>,
    /// One for each attack.
    warnings: Vec<Entity>,
    line_of_fire: Entity,
}

pub(super) fn fit(
    enemy: Entity,
    archetype: &Archetype,
    figure: &Figure,
    eye: Option<Entity>,
    maker: &mut PropMaker,
) -> Lamps {
    let halo = maker.props.halo(Vec3::NEG_Z * 0.12, 1.0, Vec3::ZERO);
    let beacon = (
        halo,
        PointLight::default(),
        ChildOf(eye.unwrap_or(figure.root)),
    );
    let warnings = archetype.weapons.iter().map(|weapon| {
        let joint = weapon
            .warning
            .joint
            .map_or(figure.root, |index| figure.joints[index]);
        let sign = (maker.props.card(ShaderKind::Warning), Visibility::Hidden);
        let warning = (sign, PointLight::default(), ChildOf(joint));
        maker.commands.spawn(warning).id()
    });
    let warnings = warnings.collect();
    for &part in figure.joints.iter().chain([&figure.root]) {
        maker.commands.entity(part).insert(MeshTag(0));
    }
    Lamps {
        beacon: maker.commands.spawn(beacon).id(),
        eye,
        warnings,
        line_of_fire: maker
            .spawn("beam", (ChildOf(enemy), Visibility::Hidden, MeshTag(0)))
            .root,
    }
}

/// From 0 to 1. It comes up fast, and goes out over the swing.
fn warning_of(blow: &ActiveAttack, playhead: Playhead) -> f32 {
    EaseFunction::QuinticOut.sample_clamped(playhead.between(blow.began_at, blow.swings_at))
        - playhead.between(blow.swings_at, blow.lands_at)
}

pub(super) fn light_eyes(
    enemies: Query<(
        (&Figure, &Lamps, &ActionTrack, Option<&Slowed>),
        (&Awareness, &AiState, &Health, &Attack),
    )>,
    mut lights: Query<(&mut PointLight, &mut Transform)>,
    mut tags: Query<&mut MeshTag>,
    (playhead, library): (Res<Playhead>, Res<Library>),
) -> Result {
    let (eyes, time_s) = (&library.look.eyes, playhead.seconds_since(Tick(0)));
    for ((figure, lamps, track, slowed), (awareness, ai, health, attack)) in &enemies {
        let certainty = ai.certainty(playhead.tick(), library.fights.enemies.lead_s);
        let (mood, size) = match awareness {
            _ if playhead.tick() < attack.open_until => (Vec3::ONE, OPEN_SIZE),
            Awareness::Calm => (*eyes.calm, 0.6),
            Awareness::Alert => (
                eyes.calm.lerp(*eyes.alert, certainty.sqrt()),
                0.85 + 0.5 * ops::sin(time_s * PULSE_HZ * TAU),
            ),
            Awareness::Combat => (*eyes.combat, 1.2),
        };
        let warning = attack
            .blow
            .as_ref()
            .map_or(0.0, |blow| warning_of(blow, *playhead));
        let life = track
            .fading(Act::Fall, DYING_S, *playhead)
            .max(health.is_alive().into());
        let colour = mood.lerp(*eyes.wind_up, warning) * life;
        let (mut glow, mut transform) = lights.get_mut(lamps.beacon)?;
        (glow.colour, glow.reach_m) = (colour * 0.5 * size, 3.5);
        transform.scale = Vec3::splat(size);
        tags.get_mut(lamps.beacon)?.set_if_neq(tint(colour));
        // Whatever else glows on it, such as a firebox, goes out with the eye.
        for &part in figure.joints.iter().chain([&figure.root]) {
            let is_lit = life == 0.0 || Some(part) == lamps.eye;
            tags.get_mut(part)?.set_if_neq(if is_lit {
                tint(colour)
            } else {
                wash_of(slowed, playhead.tick())
            });
        }
    }
    Ok(())
}

pub(super) fn warn(
    enemies: Query<(Entity, &Enemy, &Lamps, &Attack)>,
    mut parts: Query<(&mut Transform, &mut Visibility)>,
    mut lights: Query<(&mut MeshTag, Option<&mut PointLight>)>,
    (playhead, drawn, live): (Res<Playhead>, Res<Drawn>, Live),
) -> Result {
    for (entity, enemy, lamps, attack) in &enemies {
        let (blow, body) = (attack.blow.as_ref(), *parts.get(entity)?.0);
        for (index, &light) in lamps.warnings.iter().enumerate() {
            parts
                .get_mut(light)?
                .1
                .set_if_neq(shown(blow.is_some_and(|b| b.weapon == index)));
        }
        let weapon =
            blow.map(|blow| &live.content().archetypes[&enemy.archetype].weapons[blow.weapon]);
        let gun = weapon.and_then(|weapon| match &weapon.kind {
            AttackKind::Rivets(gun) => Some(gun),
            AttackKind::Melee(_) | AttackKind::Grenade(_) => None,
        });
        let is_aiming = gun.is_some() && blow.is_some_and(|b| playhead.tick() < b.swings_at);
        parts
            .get_mut(lamps.line_of_fire)?
            .1
            .set_if_neq(shown(is_aiming));
        let (Some(blow), Some(weapon)) = (blow, weapon) else {
            continue;
        };
        let (strength, light) = (warning_of(blow, *playhead), lamps.warnings[blow.weapon]);
        let colour = *weapon
            .warning
            .colour
            .unwrap_or(live.content().look.eyes.wind_up);
        let range_m = body.translation.distance(drawn.head.position);
        parts.get_mut(light)?.0.scale =
            Vec3::splat(WARNING_M.max(range_m * WARNING_PER_M) * (0.5 + strength * 0.5));
        if let (mut tag, Some(mut glow)) = lights.get_mut(light)? {
            *tag = SpriteInstance::light(weapon.warning.sprite, colour * 1.6, strength).tag();
            (glow.colour, glow.reach_m) = (colour * strength * 1.6, 6.0);
        }
        if let Some(gun) = gun {
            let muzzle = body * gun.muzzle;
            let short = blow.aim.move_towards(muzzle, SHORT_M);
            let end = live
                .judge()
                .physics
                .ray(muzzle, short)
                .map_or(short, |wall| wall.point);
            let end = body.rotation.inverse() * (end - body.translation);
            *parts.get_mut(lamps.line_of_fire)?.0 = beam(gun.muzzle, end, 0.4 + strength * 0.5);
            *lights.get_mut(lamps.line_of_fire)?.0 = tint(colour * strength * 0.6);
        }
    }
    Ok(())
}
