//! Records the ghost. It plays each step through [`Input`] with the player's own hand and way of
//! moving, so the recording cannot show anything that would not work.

use std::sync::Arc;

use bevy::prelude::*;

use super::TutorialStep;
use crate::base::math::{Pose, TICK_S, Ticks};
use crate::base::{Hand, Side, Sided};
use crate::content::level::Level;
use crate::content::{Content, ContentError};
use crate::history::Record;
use crate::input::Input;
use crate::rules::stage::Stage;
use crate::rules::{Opening, Rules, anatomy};
use crate::state::ObjectId;
use crate::state::parts::Holster;
use crate::state::settings::{Locomotion, Settings, Turning};

const HEAD: Vec3 = Vec3::new(0.0, 1.65, 0.0);
const DOOR_HANDLE: Vec3 = Vec3::new(-0.65, 1.05, -2.0);

/// One step, from its start state.
pub struct GhostClip {
    pub step: TutorialStep,
    pub records: Vec<Arc<Record>>,
    /// The loose thing that it handles.
    pub prop: Option<ObjectId>,
}

pub fn record(content: &Arc<Content>, own: Settings) -> Result<Vec<GhostClip>, ContentError> {
    let level = Level::parse(
        "tutorial".into(),
        &content.files.read("tutorial.toml")?,
        content,
    )?;
    let Settings {
        handedness,
        locomotion,
        turn,
        snap_degrees,
        ..
    } = own;
    let opening = Opening {
        settings: Settings {
            handedness,
            locomotion,
            turn,
            snap_degrees,
            ..default()
        },
        ..Opening::of(Stage::build(level, content)?.into(), 0)
    };
    let clip = |step| {
        let (rules, start) = Rules::new(content.clone(), opening.clone());
        let mut tutor = Tutor {
            rules,
            records: vec![start.into()],
            input: default(),
            settings: opening.settings,
        };
        tutor.input.poses.hands = Sided::from_fn(|side| Some(rest(side).into()));
        tutor.wait(0.5);
        let prop = tutor
            .perform(step)
            .and_then(|name| ObjectId::authored(name).ok());
        tutor.wait(0.8);
        GhostClip {
            step,
            records: tutor.records,
            prop,
        }
    };
    Ok(TutorialStep::ALL.map(clip).into())
}

struct Tutor {
    rules: Rules,
    records: Vec<Arc<Record>>,
    input: Input,
    settings: Settings,
}

/// A right hand's pose from the eyes, with its yaw, pitch and roll in degrees, or its twin on the left.
fn held(side: Side, from_eyes: [f32; 3], degrees: [f32; 3]) -> Pose {
    let [yaw, pitch, roll] = degrees.map(f32::to_radians);
    let turn = Quat::from_euler(EulerRot::YXZ, yaw * side.sign(), pitch, roll * side.sign());
    Pose::new(HEAD + Vec3::from(from_eyes) * side.mirror(), turn)
}

fn rest(side: Side) -> Pose {
    held(side, [0.26, -0.5, -0.22], [0.0, -30.0, 0.0])
}

impl Tutor {
    /// Says which of the level's things it used.
    fn perform(&mut self, step: TutorialStep) -> Option<&'static str> {
        let (main, off) = (self.settings.handedness, self.settings.handedness.other());
        let wearing = self.settings.wearing();
        let holster = |it| anatomy::holster(crate::base::math::Place::new(HEAD, 0.0), it, wearing);
        let aiming = held(main, [0.15, -0.15, -0.5], [0.0; 3]);
        match step {
            TutorialStep::Move | TutorialStep::Leave
                if self.settings.locomotion == Locomotion::Smooth =>
            {
                self.push(off, Vec2::X * main.sign(), 0.6)
            }
            TutorialStep::Move | TutorialStep::Leave => {
                self.reach(
                    main,
                    held(main, [0.35, -0.35, -0.15], [-80.0, -52.0, 0.0]),
                    0.5,
                );
                self.push(main, Vec2::Y, 0.9);
            }
            TutorialStep::Turn if self.settings.turn == Turning::Off => {
                self.look(Quat::from_rotation_y(1.2), 0.8)
            }
            TutorialStep::Turn => (0..2).for_each(|_| self.push(main, Vec2::X, 0.4)),
            TutorialStep::Glance => {
                self.reach(
                    off,
                    held(off, [-0.08, -0.25, -0.32], [90.0, 0.0, 105.0])
                        * wearing.wrist_turn(off).inverse(),
                    0.6,
                );
                self.look(Quat::from_rotation_x(-0.55), 0.4);
                self.wait(0.8);
            }
            TutorialStep::Grab => {
                self.reach(off, held(off, [0.04, -0.42, -0.52], [0.0; 3]), 0.7);
                self.squeeze(off);
                self.reach(off, held(off, [0.2, -0.15, -0.4], [0.0; 3]), 0.6);
                return Some("near");
            }
            TutorialStep::Pull => {
                let palm = held(off, [0.3, -0.15, -0.45], [0.0; 3]).position;
                self.reach(
                    off,
                    Pose::facing(palm, Vec3::new(0.0, 1.18, -1.45) - palm),
                    0.7,
                );
                self.squeeze(off);
                self.reach(off, held(off, [0.3, 0.0, -0.3], [0.0, 40.0, 0.0]), 0.15);
                return Some("far");
            }
            TutorialStep::Fire | TutorialStep::Reload => {
                self.reach(main, aiming, 0.6);
                self.pull_trigger(main);
                if step == TutorialStep::Reload {
                    self.reach(main, holster(Holster::Pouch), 0.7);
                    self.reach(main, aiming, 0.7);
                }
            }
            TutorialStep::Parry => {
                self.reach(off, holster(Holster::MainShoulder), 0.9);
                self.squeeze(off);
                self.reach(off, held(off, [0.35, -0.08, -0.4], [85.0, 15.0, 0.0]), 0.8);
                self.wait(0.5);
            }
            TutorialStep::Shutter => {
                self.reach(off, holster(Holster::OffHip), 0.6);
                self.squeeze(off);
                self.reach(off, held(off, [0.2, -0.2, -0.45], [0.0; 3]), 0.6);
                self.pull_trigger(off);
            }
            TutorialStep::Door => {
                let palm = held(off, [0.2, -0.35, -0.45], [0.0; 3]).position;
                self.reach(off, Pose::facing(palm, DOOR_HANDLE - palm), 0.7);
                self.pull_trigger(off);
                self.wait(0.5);
            }
        }
        None
    }

    /// Runs ticks for so long, and gives `pose` the eased share of that time before each.
    fn over(&mut self, seconds: f32, mut pose: impl FnMut(&mut Input, f32)) {
        let Ticks(ticks) = Ticks::from_seconds(seconds);
        for tick in 1..=ticks {
            pose(
                &mut self.input,
                EaseFunction::SmoothStep.sample_clamped(tick as f32 / ticks as f32),
            );
            self.records.extend(
                self.rules
                    .tick(&self.input.clone().quantised())
                    .map(Arc::new),
            );
        }
    }

    fn wait(&mut self, seconds: f32) {
        self.over(seconds, |_, _| {});
    }

    fn reach(&mut self, side: Side, to: Pose, seconds: f32) {
        let from = self.input.poses.hands[side].unwrap_or_default().pose;
        self.over(seconds, |input, share| {
            let (last, pose) = (
                input.poses.hands[side].unwrap_or_default().pose,
                from.lerp(to, share),
            );
            let velocity_m_s = (pose.position - last.position) / TICK_S;
            input.poses.hands[side] = Some(Hand {
                velocity_m_s,
                ..pose.into()
            });
        });
        self.input.poses.hands[side] = Some(to.into());
    }

    fn look(&mut self, to: Quat, seconds: f32) {
        self.over(seconds, |input, share| {
            input.poses.head.rotation = Quat::IDENTITY.slerp(to, share)
        });
    }

    fn push(&mut self, side: Side, stick: Vec2, seconds: f32) {
        for (stick, seconds) in [(stick, seconds), (Vec2::ZERO, 0.3)] {
            self.over(seconds, |input, _| input.controls.sticks[side] = stick);
        }
    }

    fn squeeze(&mut self, side: Side) {
        self.over(0.4, |input, share| {
            input.controls.squeezes[side] = (share * 3.0).min(1.0)
        });
    }

    fn pull_trigger(&mut self, side: Side) {
        self.over(0.6, |input, share| {
            input.controls.triggers[side] = f32::from((0.2..0.8).contains(&share))
        });
    }
}
