//! What the simulator's keys and mouse do.

use bevy::prelude::*;

use super::Simulator;
use crate::base::math::{Place, Pose};
use crate::base::{Side, Sided};
use crate::content::keys::{KeyMap, SimulatorAction};
use crate::desktop::switches::{HeldSwitches, Switches};
use crate::desktop::window::Mouse;
use crate::frame::{Keys, Live};
use crate::input::{BodyPart, Command, Controls, Feed};
use crate::state::settings::Posture::{Seated, Standing};

const WALKING_M_S: f32 = 1.0;
const REACHING_M_S: f32 = 0.6;
const ROLLING_DEG_S: f32 = 60.0;
const METRES_A_COUNT: f32 = 0.001;
const METRES_A_NOTCH: f32 = 0.04;
const STEEPEST_DEG: f32 = 89.0;
/// Nothing goes further than this from the middle of the room, or under its floor.
const REACH_M: [Vec3; 2] = [Vec3::new(-5.0, 0.0, -5.0), Vec3::new(5.0, 3.0, 5.0)];
const PRESSURE_STEP: f32 = 0.1;
const HEIGHT_STEP_M: f32 = 0.05;
/// A slow frame moves nothing further than one of this length does.
const LONGEST_FRAME_S: f32 = 0.2;

pub fn steer(
    (switches, keys, time, live): (Res<Switches>, Res<Keys>, Res<Time<Real>>, Live),
    (mut simulator, mut feed, mut mouse): (ResMut<Simulator>, ResMut<Feed>, ResMut<Mouse>),
) {
    use SimulatorAction::*;
    let (map, settings) = (&keys.bindings.simulator, live.history().settings());
    for change in &switches.changes {
        for action in map.worked_by(change.switch).filter(|_| change.is_down) {
            let Simulator {
                devices,
                chosen,
                hand,
                pressure,
                view,
                ..
            } = &mut *simulator;
            match action {
                Body => *chosen = BodyPart::Body,
                Head => *chosen = BodyPart::Head,
                LeftHand => (*chosen, *hand) = (BodyPart::Left, Side::Left),
                RightHand => (*chosen, *hand) = (BodyPart::Right, Side::Right),
                Relax => devices.relax(settings.eye_height_m()),
                // It stays, so that one hand can hold on while the other is moved.
                Squeeze => {
                    devices.controls.squeezes[*hand] =
                        *pressure * f32::from(devices.controls.squeezes[*hand] == 0.0)
                }
                Lighter => *pressure = (*pressure - PRESSURE_STEP).max(PRESSURE_STEP),
                Firmer => *pressure = (*pressure + PRESSURE_STEP).min(1.0),
                LoseLeft => devices.is_hand_tracked[Side::Left] ^= true,
                LoseRight => devices.is_hand_tracked[Side::Right] ^= true,
                LoseHead => devices.is_head_tracked ^= true,
                LoseFocus => devices.has_focus ^= true,
                Recentre => feed.command(Command::Recentre),
                Posture => simulator.fit(
                    if settings.posture == Seated {
                        Standing
                    } else {
                        Seated
                    },
                    None,
                    settings,
                    &mut feed,
                ),
                Shorter | Taller => {
                    let eyes_m = simulator.eyes_m
                        + if action == Taller {
                            HEIGHT_STEP_M
                        } else {
                            -HEIGHT_STEP_M
                        };
                    simulator.fit(settings.posture, Some(eyes_m), settings, &mut feed)
                }
                View => *view = view.next(),
                FreeMouse => mouse.is_let_go ^= true,
                _ => {}
            }
        }
        feed.sample(simulator.controls(&change.held, map));
    }
    feed.sample(simulator.controls(&switches.held, map));

    let (held, seconds) = (&switches.held, time.delta_secs().min(LONGEST_FRAME_S));
    let is_sliding = held.works(Slide, map);
    let speed_m_s = simulator
        .chosen
        .hand()
        .map_or(WALKING_M_S, |_| REACHING_M_S);
    let pushed =
        Vec3::from([[Left, Right], [Down, Up], [Forward, Back]].map(|it| held.axis(it, map)));
    let slid = (switches.motion * Vec2::new(1.0, -1.0) * METRES_A_COUNT * f32::from(is_sliding))
        .extend(-switches.wheel * METRES_A_NOTCH);
    let turned_deg = -switches.motion
        * keys.bindings.mouse_deg_per_count
        * settings.look_sensitivity
        * f32::from(!is_sliding);
    let rolled_deg = held.axis([RollRight, RollLeft], map) * ROLLING_DEG_S * seconds;
    simulator.shift(pushed * speed_m_s * seconds + slid);
    simulator.turn(turned_deg.extend(rolled_deg).map(f32::to_radians));
}

impl Simulator {
    fn controls(&self, held: &HeldSwitches, map: &KeyMap<SimulatorAction>) -> Controls {
        use SimulatorAction::*;
        let mut controls = self.devices.controls;
        let axes = Sided::from_fn(|side| match side {
            Side::Left => [
                [LeftStickLeft, LeftStickRight],
                [LeftStickBack, LeftStickForward],
            ],
            Side::Right => [
                [RightStickLeft, RightStickRight],
                [RightStickBack, RightStickForward],
            ],
        });
        for side in Side::BOTH {
            let push = Vec2::from(axes[side].map(|it| held.axis(it, map))).try_normalize();
            controls.sticks[side] = push.map_or(controls.sticks[side], |it| it * self.pressure);
        }
        if held.works(Trigger, map) {
            controls.triggers[self.hand] = self.pressure;
        }
        (controls.run, controls.menu) =
            (controls.run || held.works(Run, map), held.works(Menu, map));
        controls
    }

    /// To the right, up and back, as the head faces.
    fn shift(&mut self, by: Vec3) {
        let (facing, pose) = (
            self.devices.pose(BodyPart::Body).rotation,
            self.devices.pose(self.chosen),
        );
        if by != Vec3::ZERO {
            self.devices.put(
                self.chosen,
                Pose::new(
                    (pose.position + facing * by).clamp(REACH_M[0], REACH_M[1]),
                    pose.rotation,
                ),
            );
        }
    }

    /// By a yaw, a pitch and a roll. The body has only a yaw, and leaves the rest to the head.
    fn turn(&mut self, mut by_rad: Vec3) {
        let mut part = self.chosen;
        if by_rad == Vec3::ZERO {
            return;
        } else if part == BodyPart::Body {
            let body = self.devices.pose(part);
            self.devices.put(
                part,
                Place::new(
                    body.position,
                    body.heading() + std::mem::take(&mut by_rad.x),
                )
                .pose(),
            );
            part = BodyPart::Head;
        }
        let (pose, steepest_rad) = (self.devices.pose(part), STEEPEST_DEG.to_radians());
        let angles = pose.angles() + by_rad;
        self.devices.put(
            part,
            Pose::new(
                pose.position,
                Pose::turned(angles.with_y(angles.y.clamp(-steepest_rad, steepest_rad))),
            ),
        );
    }
}

/// Gives each tick the poses for its own time, as a runtime would.
pub fn drive(time: Res<Time<Real>>, (mut simulator, mut feed): (ResMut<Simulator>, ResMut<Feed>)) {
    let (now, before) = (time.elapsed(), feed.newest);
    let then = std::mem::replace(&mut simulator.sampled_at, now);
    let seconds = now.saturating_sub(then).as_secs_f32().max(f32::EPSILON);
    let (poses, devices) = (simulator.devices.sample(seconds), &simulator.devices);
    if devices.is_attended() {
        // A change of height or of body comes with its command, on the first tick.
        let from = if feed.has_commands() { poses } else { before };
        feed.advance(now, |at, _| {
            from.lerp(
                poses,
                (at.saturating_sub(then).as_secs_f32() / seconds).min(1.0),
            )
        });
    } else {
        feed.pause();
    }
    if devices.is_head_tracked {
        feed.newest = poses;
    }
}
