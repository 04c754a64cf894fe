//! Acts a step out on the simulated devices, a tick at a time.

use bevy::prelude::*;

use super::readings::Gauges;
use super::steps::{Control, Deed, MenuChoice, Spot, Tracked};
use super::words::LONGEST_S;
use crate::base::Side;
use crate::base::math::{Pose, Ticks};
use crate::content::Reason;
use crate::input::{BodyPart, Command, SimulatedDevices};
use crate::rules::{anatomy, muzzle};
use crate::state::parts::Tool;

/// The pace of a step that gives no time.
const HEAD_M_S: f32 = 1.0;
const HAND_M_S: f32 = 1.5;
const TURNING_DEG_S: f32 = 180.0;
const WRIST_FROM_EYES_M: f32 = 0.35;

/// A step that has begun.
pub(super) struct Acting {
    effect: Effect,
    ticks: u32,
}

enum Effect {
    Shift {
        part: BodyPart,
        from: Vec3,
        to: Vec3,
    },
    /// It goes by way of its angles, so that it can go more than half way round.
    Spin {
        part: BodyPart,
        from_rad: Vec3,
        by_rad: Vec3,
    },
    Swing {
        part: BodyPart,
        from: Quat,
        to: Quat,
    },
    Carry {
        part: BodyPart,
        from: Pose,
        to: Pose,
    },
    Hold {
        control: Control,
        value: Vec2,
        lets_go: bool,
    },
    Track(Tracked, bool),
    Send(Command),
    Nothing,
}

impl Acting {
    pub fn begin(
        deed: &Deed,
        seconds: Option<f32>,
        devices: &SimulatedDevices,
        gauges: &Gauges,
    ) -> Result<Self, Reason> {
        let history = gauges.session.history();
        let in_room = |spot: &Spot| {
            let in_world = match spot {
                Spot::At(point) => *point,
                Spot::Named(name) => gauges.spot(name)?,
            };
            Ok::<_, Reason>(history.player().rig.pose().inverse().point(in_world))
        };
        let shift = |part, to| Effect::Shift {
            part,
            from: devices.pose(part).position,
            to,
        };
        let swing = |part, to| Effect::Swing {
            part,
            from: devices.pose(part).rotation,
            to,
        };
        let effect = match *deed {
            Deed::Wait => Effect::Nothing,
            // The body keeps its height.
            Deed::MoveTo(part @ BodyPart::Body, ref spot) => {
                shift(part, in_room(spot)?.with_y(devices.pose(part).position.y))
            }
            Deed::MoveTo(part, ref spot) => shift(part, in_room(spot)?),
            Deed::MoveBy(part, offset) => shift(part, devices.pose(part).position + offset),
            Deed::TurnTo(part, angles_rad) => swing(part, Pose::turned(angles_rad)),
            Deed::TurnBy(part, by_rad) => Effect::Spin {
                part,
                from_rad: devices.pose(part).angles(),
                by_rad,
            },
            Deed::Point(part, ref spot) => {
                let pistol = history
                    .objects()
                    .get(&Tool::Pistol.id())
                    .and_then(|it| it.thing.as_ref()?.holder.hand());
                let origin = if pistol.is_some() && pistol == part.hand() {
                    muzzle
                } else {
                    |pose| pose
                };
                swing(
                    part,
                    Pose::aimed(devices.pose(part).position, in_room(spot)?, origin).rotation,
                )
            }
            Deed::ReadWrist => {
                let side = history.settings().wrist_hand();
                let face = devices.pose(BodyPart::Head)
                    * Pose::new(Vec3::NEG_Z * WRIST_FROM_EYES_M, Quat::IDENTITY);
                let to = face
                    * anatomy::wrist(Pose::default(), side, history.settings().wearing()).inverse();
                Effect::Carry {
                    part: side.into(),
                    from: devices.pose(side.into()),
                    to,
                }
            }
            Deed::Hold(control, value) => Effect::Hold {
                control,
                value,
                lets_go: seconds.is_some(),
            },
            Deed::Track(what, is_tracked) => Effect::Track(what, is_tracked),
            Deed::Recentre => Effect::Send(Command::Recentre),
            Deed::Set(ref change) => Effect::Send(Command::Set(change.clone())),
            Deed::Choose(choice) => Effect::Send(match choice {
                MenuChoice::Resume => Command::Resume,
                MenuChoice::Respawn => Command::Respawn,
                MenuChoice::Restart => Command::Enter(history.level().into()),
                MenuChoice::Skip => Command::Skip,
            }),
        };
        let ticks = Ticks::from_seconds(seconds.unwrap_or(effect.usual_s().min(LONGEST_S)))
            .0
            .max(1);
        let letting_go = u32::from(matches!(effect, Effect::Hold { lets_go: true, .. }));
        Ok(Self {
            effect,
            ticks: ticks + letting_go,
        })
    }

    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Sets the devices for its tick with this number, counted from 1.
    pub fn act(&self, tick: u32, devices: &mut SimulatedDevices, commands: &mut Vec<Command>) {
        if tick > self.ticks {
            return;
        }
        let share = tick as f32 / self.ticks as f32;
        let turn = |devices: &mut SimulatedDevices, part, rotation| {
            devices.put(
                part,
                Pose {
                    rotation,
                    ..devices.pose(part)
                },
            )
        };
        match self.effect {
            Effect::Shift { part, from, to } => devices.put(
                part,
                Pose {
                    position: from.lerp(to, share),
                    ..devices.pose(part)
                },
            ),
            Effect::Spin {
                part,
                from_rad,
                by_rad,
            } => turn(devices, part, Pose::turned(from_rad + by_rad * share)),
            Effect::Swing { part, from, to } => turn(devices, part, from.slerp(to, share)),
            Effect::Carry { part, from, to } => devices.put(part, from.lerp(to, share)),
            Effect::Hold {
                control,
                value,
                lets_go,
            } => {
                let value = value * f32::from(!lets_go || tick < self.ticks);
                let controls = &mut devices.controls;
                match control {
                    Control::Trigger(side) => controls.triggers[side] = value.x,
                    Control::Squeeze(side) => controls.squeezes[side] = value.x,
                    Control::Stick(side) => controls.sticks[side] = value,
                    Control::Run => controls.run = value.x > 0.0,
                    Control::Menu => controls.menu = value.x > 0.0,
                }
            }
            Effect::Track(Tracked::Left, is_so) => devices.is_hand_tracked[Side::Left] = is_so,
            Effect::Track(Tracked::Right, is_so) => devices.is_hand_tracked[Side::Right] = is_so,
            Effect::Track(Tracked::Head, is_so) => devices.is_head_tracked = is_so,
            Effect::Track(Tracked::Focus, is_so) => devices.has_focus = is_so,
            Effect::Send(ref command) => commands.push(command.clone()),
            Effect::Nothing => {}
        }
    }
}

impl Effect {
    fn usual_s(&self) -> f32 {
        let moving_s =
            |part: BodyPart, metres: f32| metres / part.hand().map_or(HEAD_M_S, |_| HAND_M_S);
        let turning_s = |radians: f32| radians.to_degrees() / TURNING_DEG_S;
        match *self {
            Self::Shift { part, from, to } => moving_s(part, from.distance(to)),
            Self::Spin { by_rad, .. } => turning_s(by_rad.length()),
            Self::Swing { from, to, .. } => turning_s(from.angle_between(to)),
            Self::Carry { from, to, .. } => turning_s(from.rotation.angle_between(to.rotation)),
            Self::Hold { .. } | Self::Track(..) | Self::Send(_) | Self::Nothing => 0.0,
        }
    }
}
