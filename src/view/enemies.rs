//! Poses each enemy's joints, and lights its eye, from its track.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::math::curve::{Curve, EaseFunction};
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::follow::Playhead;
use super::props::PropMaker;
use super::render::{Glow, tint};
use super::sound::Play;
use super::track::{Act, Track};
use crate::app::FramePhase;
use crate::content::Library;
use crate::content::look::EyeColours;
use crate::content::sound::Cue;
use crate::history::parts::{Awareness, Enemy, Health};
use crate::math::level;

const STRIDE_M: f32 = 0.8;
const RECOVERY_S: f32 = 0.4;
const FLINCH_S: f32 = 0.3;
const STAGGER_S: f32 = 1.2;
const FALL_S: f32 = 0.7;
// The striking arm's pitch. Zero hangs down, and a half turn points straight up.
const ARM_CARRIED_RAD: f32 = 0.35;
const ARM_RAISED_RAD: f32 = 3.2;
const ARM_STRUCK_RAD: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, (pace, pose).chain().in_set(FramePhase::Draw));
}

#[derive(Component)]
struct Figure {
    root: Entity,
    joints: HashMap<String, Entity>,
    /// The halo and light on the `eye` joint.
    beacon: Entity,
    gait: Gait,
}

#[derive(Default)]
struct Gait {
    last_position: Option<Vec3>,
    /// Half a turn for each stride.
    phase_rad: f32,
    /// How far the legs swing, from 0 when standing to 1.
    vigour: f32,
}

fn dress(added: On<Add, Enemy>, enemies: Query<&Enemy>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let prefab = &library.archetypes[&enemies.get(added.entity)?.archetype].prefab;
    let prop = maker.spawn(prefab, ChildOf(added.entity));
    let eye = prop.joints.get("eye").copied().unwrap_or(prop.root);
    let halo = maker.props.halo(Vec3::NEG_Z * 0.12, 1.0, Vec3::ZERO);
    let beacon = maker
        .commands
        .spawn((halo, Glow::default(), ChildOf(eye)))
        .id();
    maker.commands.entity(added.entity).insert(Figure {
        root: prop.root,
        joints: prop.joints,
        beacon,
        gait: Gait::default(),
    });
    Ok(())
}

/// The legs are driven by the ground covered, so that the feet do not slide.
fn pace(mut enemies: Query<(&Transform, &mut Figure)>, time: Res<Time>, mut commands: Commands) {
    for (transform, mut figure) in &mut enemies {
        let (gait, at) = (&mut figure.gait, transform.translation);
        let covered_m = level(at - gait.last_position.replace(at).unwrap_or(at)).length();
        let phase_rad = gait.phase_rad + covered_m / STRIDE_M * PI;
        if (phase_rad / PI).floor() > (gait.phase_rad / PI).floor() {
            commands.trigger(Play::at(Cue::Tread, at));
        }
        gait.phase_rad = phase_rad % (2.0 * PI);
        let speed_m_s = covered_m / time.delta_secs().max(f32::EPSILON);
        gait.vigour
            .smooth_nudge(&(speed_m_s / 2.5).sqrt().min(1.0), 10.0, time.delta_secs());
    }
}

fn pose(
    enemies: Query<(&Figure, &Track, &Awareness, &Health)>,
    mut parts: Query<&mut Transform>,
    mut lamps: Query<(&mut Glow, &mut MeshTag)>,
    playhead: Res<Playhead>,
    library: Res<Library>,
    mut commands: Commands,
) -> Result {
    for (figure, track, &awareness, health) in &enemies {
        let standing = if health.is_alive() {
            1.0
        } else {
            track.fading(Act::Fall, FALL_S, *playhead)
        };
        let blow = Blow::of(track, *playhead).scaled(standing);
        let flinch = track.fading(Act::FLINCH, FLINCH_S, *playhead).powi(2)
            + track.fading(Act::BeParried, STAGGER_S, *playhead) * 2.0;
        let step = figure.gait.phase_rad.sin() * figure.gait.vigour * standing;
        let fallen = (1.0 - standing).powi(2);

        let arm_rad = (ARM_CARRIED_RAD - step * 0.2) * standing
            + (ARM_RAISED_RAD - ARM_CARRIED_RAD) * blow.raised
            + (ARM_STRUCK_RAD - ARM_CARRIED_RAD) * blow.struck;
        let lean_rad = 0.25 * blow.raised - 0.45 * blow.struck + 0.35 * flinch;
        let turns = [
            (
                "torso",
                Vec3::new(
                    lean_rad,
                    0.3 * (blow.struck - blow.raised) + step * 0.08,
                    0.0,
                ),
            ),
            ("head", Vec3::new(-lean_rad * 0.8, fallen * 0.7, 0.0)),
            ("right-arm", Vec3::new(arm_rad, 0.0, 0.1 + fallen * 0.7)),
            (
                "left-arm",
                Vec3::new(
                    step * 0.5 + blow.raised * 0.7,
                    0.0,
                    -0.12 - 0.5 * (blow.raised + fallen),
                ),
            ),
            ("right-leg", Vec3::X * (step * 0.55 - blow.raised * 0.15)),
            ("left-leg", Vec3::X * (blow.raised * 0.25 - step * 0.55)),
        ];
        for (name, angles) in turns {
            if let Some(&joint) = figure.joints.get(name) {
                parts.get_mut(joint)?.rotation =
                    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
            }
        }
        *parts.get_mut(figure.root)? =
            Transform::from_xyz(0.0, fallen * 0.24 - step.abs() * 0.05, 0.0)
                .with_rotation(Quat::from_rotation_x(fallen * FRAC_PI_2));

        let colour = eye_colour(&library.look.eyes, awareness, blow.warning) * standing;
        let (mut glow, mut halo) = lamps.get_mut(figure.beacon)?;
        glow.colour = colour * (0.45 + 1.6 * blow.warning);
        glow.reach_m = 3.5 + 3.0 * blow.warning;
        *halo = tint(colour * (0.8 + blow.warning));
        parts.get_mut(figure.beacon)?.scale = Vec3::splat(0.8 + 0.9 * blow.warning);
        if let Some(&eye) = figure.joints.get("eye") {
            commands.entity(eye).insert(tint(colour));
        }
    }
    Ok(())
}

fn eye_colour(eyes: &EyeColours, awareness: Awareness, warning: f32) -> Vec3 {
    let mood = match awareness {
        Awareness::Calm => eyes.calm,
        Awareness::Alert => eyes.alert,
        Awareness::Combat => eyes.combat,
    };
    mood.lerp(*eyes.wind_up, warning)
}

/// How much of each of an attack's poses to show, each from 0 to 1.
#[derive(Clone, Copy, Default)]
struct Blow {
    raised: f32,
    struck: f32,
    /// The light that announces it.
    warning: f32,
}

impl Blow {
    fn of(track: &Track, playhead: Playhead) -> Self {
        let latest = track.ages(playhead).find_map(|(act, age_s)| match act {
            // Most of the movement comes first, so that it can be read in time.
            Act::WindUp { length_s } => Some(Self {
                raised: EaseFunction::CubicOut.sample_clamped(age_s / length_s),
                struck: 0.0,
                warning: EaseFunction::QuinticOut.sample_clamped(age_s / length_s),
            }),
            Act::Swing { length_s } => {
                let through = EaseFunction::SmoothStep.sample_clamped(age_s / length_s);
                let recovered =
                    EaseFunction::SmoothStep.sample_clamped((age_s - length_s) / RECOVERY_S);
                Some(Self {
                    raised: 1.0 - through,
                    struck: through - recovered,
                    warning: 1.0 - through,
                })
            }
            _ => None,
        });
        latest.unwrap_or_default()
    }

    fn scaled(self, share: f32) -> Self {
        Self {
            raised: self.raised * share,
            struck: self.struck * share,
            warning: self.warning * share,
        }
    }
}
