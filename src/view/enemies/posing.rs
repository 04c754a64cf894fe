//! Poses each enemy's joints, by cross-fading its clips one over another.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Figure;
use crate::base::math::{Tick, level};
use crate::content::animation::{ClipTime, JointPose};
use crate::content::archetype::{Archetype, AttackKind, RemovableRole, Weapon};
use crate::content::sound::Cue;
use crate::frame::Live;
use crate::state::parts::{ActiveAttack, Attack, Battered, Enemy, EnemyPosture, Health, Stripped};
use crate::view::follow::Playhead;
use crate::view::sound::{Footstep, Play};
use crate::view::track::{Act, ActionTrack};

const IDLE_S: f32 = 4.0;
const RELOAD_S: f32 = 1.0;
const COLLAPSE_S: f32 = 1.0;
/// The rate at which a clip fades in and out, and a faster one for a flinch.
const FADE_PER_S: f32 = 11.0;
const JOLT_PER_S: f32 = 30.0;
/// A wind-up is wholly faded in by this share of its way, so that it can be read in time.
const READ_BY: f32 = 0.33;
/// A tall enemy stoops for a lintel this far ahead of it.
const LINTEL_M: f32 = 0.6;

#[derive(Component, Default)]
pub(super) struct Gait {
    last_position: Option<Vec3>,
    /// Steps taken, counted in pairs.
    steps: f32,
    /// How much of the walk to show, from 0 to 1.
    vigour: f32,
}

/// How far each clip is faded in.
#[derive(Component, Default)]
pub(super) struct Weights {
    crouch: f32,
    reload: f32,
    flinch: f32,
    attack: f32,
    /// The latest attack, and how far it had got through its wind-up and its swing. One that is
    /// cut short fades out from there.
    shown: (usize, f32, f32),
}

/// The legs are driven by the ground covered, so that the feet do not slide.
pub(super) fn pace(
    mut enemies: Query<(&Enemy, &Transform, &mut Gait)>,
    (time, live): (Res<Time>, Live),
    mut commands: Commands,
) {
    for (enemy, transform, mut gait) in &mut enemies {
        let (archetype, at) = (
            &live.content().archetypes[&enemy.archetype],
            transform.translation,
        );
        let covered_m = level(at - gait.last_position.replace(at).unwrap_or(at)).length();
        let steps = gait.steps + (covered_m / archetype.animation.stride_m).min(1.0);
        if steps.floor() > gait.steps.floor() {
            let pitch = archetype.voice_pitch.sqrt();
            commands.trigger(Play::at(Cue::Tread, at).pitched(pitch));
            commands.trigger(Footstep {
                at,
                pitch: pitch * 0.85,
                gain: 1.0,
            });
        }
        gait.steps = steps % 2.0;
        let effort = covered_m / time.delta_secs().max(f32::EPSILON) / archetype.body.chase_m_s;
        gait.vigour
            .smooth_nudge(&effort.sqrt().min(1.0), FADE_PER_S, time.delta_secs());
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct PosedEnemy {
    entity: Entity,
    enemy: &'static Enemy,
    figure: &'static Figure,
    gait: &'static Gait,
    track: &'static ActionTrack,
    health: &'static Health,
    attack: &'static Attack,
    is_stripped: Has<Stripped>,
    battered: Option<&'static Battered>,
    bearing: Option<&'static EnemyPosture>,
    weights: &'static mut Weights,
}

pub(super) fn pose(
    mut enemies: Query<PosedEnemy>,
    mut parts: Query<&mut Transform>,
    (playhead, time, live): (Res<Playhead>, Res<Time>, Live),
    mut posture: Local<JointPose>,
) -> Result {
    for mut it in &mut enemies {
        let archetype = &live.content().archetypes[&it.enemy.archetype];
        let place = *parts.get(it.entity)?;
        let is_under_lintel = archetype.body.crouch_m > 0.0
            && [-LINTEL_M, 0.0, LINTEL_M].into_iter().any(|ahead_m| {
                let at = |height_m| place * Vec3::new(0.0, height_m, ahead_m);
                let body = &archetype.body;
                let top = live
                    .judge()
                    .physics
                    .ray(at(body.passage_m().1), at(body.height_m));
                top.is_some_and(|top| top.normal.y < -0.5)
            });
        it.fade(is_under_lintel, *playhead, time.delta_secs());
        it.blend(archetype, *playhead, &mut posture);
        let prefab = &live.content().prefabs[&archetype.prefab];
        for (index, &joint) in it.figure.joints.iter().enumerate() {
            *parts.get_mut(joint)? = posture.joint(index, prefab);
        }
        let lean_deg = archetype
            .shed_by(it.battered)
            .map(|it| it.lean_deg)
            .filter(|&it| it != 0.0)
            .last();
        let lean = Quat::from_rotation_z(lean_deg.unwrap_or(0.0).to_radians());
        *parts.get_mut(it.figure.root)? = Transform::from_rotation(lean) * posture.whole();
    }
    Ok(())
}

impl PosedEnemyItem<'_, '_> {
    fn fade(&mut self, is_under_lintel: bool, playhead: Playhead, delta_s: f32) {
        let bearing = self.bearing.copied().unwrap_or_default();
        let is_reeling = playhead.tick() < self.attack.reels_until;
        let weights = &mut *self.weights;
        let fades = [
            (
                &mut weights.crouch,
                bearing != EnemyPosture::Upright || is_under_lintel,
                FADE_PER_S,
            ),
            (
                &mut weights.reload,
                bearing == EnemyPosture::Reloading,
                FADE_PER_S,
            ),
            (
                &mut weights.flinch,
                is_reeling,
                if is_reeling { JOLT_PER_S } else { FADE_PER_S },
            ),
            (&mut weights.attack, false, FADE_PER_S),
        ];
        for (weight, is_on, rate) in fades {
            weight.smooth_nudge(&f32::from(is_on), rate, delta_s);
        }
        if let Some(blow) = &self.attack.blow {
            let ActiveAttack {
                began_at,
                swings_at,
                ends_at,
                recovers_at,
                ..
            } = *blow;
            let wound = playhead.between(began_at, swings_at);
            let recovered =
                EaseFunction::SmoothStep.sample_clamped(playhead.between(ends_at, recovers_at));
            weights.attack = EaseFunction::SineOut.sample_clamped(wound / READ_BY) - recovered;
            weights.shown = (blow.weapon, wound, playhead.between(swings_at, ends_at));
        }
    }

    fn blend(&self, archetype: &Archetype, playhead: Playhead, posture: &mut JointPose) {
        // Apart by entity, so that no two breathe as one.
        let time_s = playhead.seconds_since(Tick(0)) + self.entity.index_u32() as f32;
        let [falling, running_down] =
            [Act::Fall, Act::RunDown].map(|it| self.track.fading(it, COLLAPSE_S, playhead));
        let fallen = 1.0 - falling.max(running_down);
        let is_unwound = self.is_stripped && archetype.removable(RemovableRole::Key).is_some();
        let (weights, (weapon, wound, swung)) = (&self.weights, self.weights.shown);
        let (weapon, clip) = (&archetype.weapons[weapon], |name| {
            archetype.animation.get(name)
        });
        let layers = [
            (
                clip("idle"),
                ClipTime::Looping(
                    time_s / clip("idle").and_then(|it| it.length_s).unwrap_or(IDLE_S),
                ),
                1.0,
            ),
            (
                clip("walk"),
                ClipTime::Looping(self.gait.steps / 2.0),
                self.gait.vigour,
            ),
            (clip("crouch"), ClipTime::Once(1.0), weights.crouch),
            (
                clip("reload"),
                ClipTime::Looping(time_s / RELOAD_S),
                weights.reload,
            ),
            (
                Some(&weapon.warning.clip),
                ClipTime::Once(wound),
                weights.attack,
            ),
            (
                Some(&weapon.strike_clip),
                strike_moment(weapon, swung),
                weights.attack * f32::from(swung > 0.0),
            ),
            (clip("flinch"), ClipTime::Once(1.0), weights.flinch),
            (
                clip("run_down").filter(|_| is_unwound).or(clip("collapse")),
                ClipTime::Once(fallen),
                (fallen * 4.0).min(1.0) * f32::from(!self.health.is_alive()),
            ),
        ];
        posture.reset(self.figure.joints.len());
        for (clip, moment, weight) in layers {
            if let Some(clip) = clip {
                posture.blend(clip, moment, weight);
            }
        }
    }
}

/// A gun's clip is its recoil, once for each shot.
fn strike_moment(weapon: &Weapon, swung: f32) -> ClipTime {
    ClipTime::Once(match &weapon.kind {
        AttackKind::Rivets(gun) if swung < 1.0 => (swung * f32::from(gun.count)).fract(),
        AttackKind::Rivets(_) | AttackKind::Melee(_) | AttackKind::Grenade(_) => swung,
    })
}
