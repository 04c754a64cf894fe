//! Promise 1: the view is the player's.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use bevy::prelude::*;

use super::{Audit, AuditedTick, FindingKind};
use crate::base::Side;
use crate::base::math::{TICK_S, level, turn_between};
use crate::history::History;
use crate::input::{Command, Input};
use crate::state::parts::{FixtureKind, Footing, Gesture, Grasp, MoveCause, Phase};
use crate::state::settings::{Crouch, Locomotion, Switch, Turning};
use crate::state::{Event, HandAction, ObjectId, PlayerState};

/// For rounding, in metres and radians.
const SLACK: f32 = 2e-4;
/// A jump may leave the head this far to one side of where it should be.
const LANDING_M: f32 = 0.02;
/// The content's own figures are not in the file, so these are bounds on any that is sane.
const FASTEST_FLOOR_M_S: f32 = 6.0;
const FASTEST_GLIDE_M_S: f32 = 40.0;
const MOST_GRAVITY_M_S2: f32 = 20.0;
const FURTHEST_LEAN_M: f32 = 2.0;
/// A shorter drop is a step.
const FALL_M: f32 = 0.5;

/// How far some causes could move the head and turn the play space on one tick.
#[derive(Clone, Copy, Default)]
struct Allowance {
    level_m: f32,
    up_m: f32,
    down_m: f32,
    turn_rad: f32,
}

impl Allowance {
    const ANY: Self = Self {
        level_m: f32::INFINITY,
        up_m: f32::INFINITY,
        down_m: f32::INFINITY,
        turn_rad: PI,
    };

    fn level(level_m: f32) -> Self {
        Self {
            level_m,
            ..default()
        }
    }

    fn rise(rise_m: f32) -> Self {
        Self {
            up_m: rise_m.max(0.0),
            down_m: (-rise_m).max(0.0),
            ..default()
        }
    }

    fn any_way(metres: f32) -> Self {
        Self {
            level_m: metres,
            up_m: metres,
            down_m: metres,
            turn_rad: 0.0,
        }
    }

    fn turn(degrees: f32) -> Self {
        Self {
            turn_rad: degrees.to_radians(),
            ..default()
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            level_m: self.level_m + other.level_m,
            up_m: self.up_m + other.up_m,
            down_m: self.down_m + other.down_m,
            turn_rad: self.turn_rad + other.turn_rad,
        }
    }
}

#[derive(Default)]
pub(super) struct MoveAuditor {
    /// The fixtures that the player has worked in this level, and whatever they drive.
    worked: BTreeSet<ObjectId>,
    /// Whether an objective of this level has been met, which may lead on to another.
    has_progressed: bool,
    is_arriving: bool,
    /// The glide that the player has set off on.
    glide: Option<MoveCause>,
    fell_from_m: Option<f32>,
}

impl MoveAuditor {
    /// A start state that is not the first.
    pub fn check_start(
        &mut self,
        [before, after]: [&History; 2],
        (input, is_rebuilt): (&Input, bool),
        audit: &mut Audit,
    ) {
        let is_asked = input
            .commands
            .iter()
            .any(|it| matches!(it, Command::Enter(name) if name == after.level()));
        // A save whose level has changed goes on with an arrival, which is behind a fade.
        let is_arrival = !is_rebuilt || *after.player().footing == Footing::Arriving;
        let is_fair = match is_rebuilt {
            true => is_arrival || before.player().rig == after.player().rig,
            false => is_asked || self.has_progressed,
        };
        if !is_fair {
            audit.note(
                after.tick(),
                FindingKind::ForcedMove,
                format!(
                    "the player was put somewhere in `{}` unasked",
                    after.level()
                ),
            );
        }
        if is_arrival {
            *self = Self {
                is_arriving: true,
                ..default()
            };
        }
    }

    pub fn check(&mut self, step: &AuditedTick, audit: &mut Audit) {
        let (was, is, tick) = (step.before.player(), step.after.player(), step.frame.tick);
        self.follow(step, audit.ticks == 0);
        if ![was.poses.head, step.input.poses.head].contains(&is.poses.head) {
            audit.note(
                tick,
                FindingKind::ForcedMove,
                "the head was put where the input does not have it",
            );
        }
        // The head's own motion is no part of it.
        let shift = is.head().position - (was.rig.pose() * is.poses.head).position;
        let turn_rad = turn_between(was.rig.yaw_rad, is.rig.yaw_rad).abs();
        if was.rig != is.rig {
            audit.moves += 1;
            let borne_out = is
                .moves
                .0
                .iter()
                .filter_map(|&cause| self.allow(cause, step, [was, is]));
            let most = borne_out.fold(
                Allowance {
                    turn_rad: SLACK,
                    ..Allowance::any_way(SLACK)
                },
                Allowance::and,
            );
            let is_within = level(shift).length() <= most.level_m
                && (-most.down_m..=most.up_m).contains(&shift.y)
                && turn_rad <= most.turn_rad;
            if !is_within {
                let named = serde_json::json!(is.moves.0);
                let what = format!(
                    "the view moved {:.3} m and turned {:.1}°, which the inputs and the causes named, {named}, do not bear out",
                    shift.length(),
                    turn_rad.to_degrees()
                );
                audit.note(tick, FindingKind::ForcedMove, what);
            }
        }
        self.is_arriving &= *is.footing == Footing::Arriving;
        self.glide
            .take_if(|_| !matches!(is.footing, Footing::Gliding { .. }));
        if matches!(is.footing, Footing::Falling { .. }) {
            self.fell_from_m.get_or_insert(was.feet.position.y);
        } else if let Some(drop_m) = self
            .fell_from_m
            .take()
            .map(|from_m| from_m - is.feet.position.y)
            .filter(|&it| it > FALL_M)
        {
            audit.note(tick, FindingKind::Fall, format!("fell {drop_m:.1} m"));
        }
    }

    /// Keeps track of what the player has set going.
    fn follow(&mut self, step: &AuditedTick, is_first: bool) {
        let is_respawn = step.before.game().phase == Phase::Down
            && step.input.commands.contains(&Command::Respawn);
        self.is_arriving |= is_respawn || is_first;
        for event in &step.frame.context {
            match event {
                Event::Objective { .. } => self.has_progressed = true,
                Event::Dash { .. } if asks_to_go(step) => self.glide = Some(MoveCause::Dash),
                Event::Handle {
                    deed: HandAction::Work | HandAction::Grab,
                    object: Some(id),
                    ..
                } => {
                    let fixture = step
                        .after
                        .objects()
                        .get(id)
                        .and_then(|it| it.fixture.as_ref());
                    self.worked.extend(fixture.and_then(|it| it.drives.clone()));
                }
                _ => {}
            }
        }
        if let Footing::Gliding {
            cause: MoveCause::Walk,
            ..
        } = step.after.player().footing
            && walks(step)
        {
            self.glide = Some(MoveCause::Walk);
        }
    }

    /// `None` if nothing bears the cause out.
    fn allow(
        &self,
        cause: MoveCause,
        step: &AuditedTick,
        [was, is]: [PlayerState; 2],
    ) -> Option<Allowance> {
        let (settings, commands) = (step.after.settings(), &step.input.commands);
        let stick = step.input.controls.sticks[settings.handedness];
        let is_flick = was.gesture == Gesture::Centred && stick != Vec2::ZERO;
        let is_over = |at: Vec3| {
            level(is.head().position - at).length() < LANDING_M + is.stride.0.length() * TICK_S
        };
        let glide =
            (self.glide == Some(cause)).then(|| Allowance::any_way(FASTEST_GLIDE_M_S * TICK_S));
        let lift = Allowance::rise(is.stance.lift_m - was.stance.lift_m);
        let has = |wanted: fn(&Event) -> bool| step.frame.context.iter().any(wanted);
        match cause {
            MoveCause::Walk => {
                let stride = walks(step).then(|| {
                    Allowance::level(settings.run_speed.max(settings.walk_speed) * TICK_S * 1.5)
                });
                stride.into_iter().chain(glide).reduce(Allowance::and)
            }
            // A lean is taken out as it begins.
            MoveCause::Dash if has(|it| matches!(it, Event::Dash { .. })) => {
                glide.map(|it| it.and(Allowance::level(FURTHEST_LEAN_M)))
            }
            MoveCause::Dash => glide,
            // A dash is turned to its chosen facing as it begins.
            MoveCause::Teleport if has(|it| matches!(it, Event::Dash { .. })) => (asks_to_go(step)
                && settings.teleport_facing == Switch::On)
                .then(|| Allowance::turn(180.0)),
            MoveCause::Teleport => {
                let lands = |it: &Event| matches!(*it, Event::Teleport { to, .. } if is_over(to));
                (asks_to_go(step) && step.frame.context.iter().any(lands)).then_some(Allowance::ANY)
            }
            MoveCause::SmoothTurn => (settings.turn == Turning::Smooth && stick.x != 0.0)
                .then(|| Allowance::turn(settings.turn_speed * TICK_S)),
            MoveCause::SnapTurn => is_flick.then(|| match settings.turn {
                Turning::Snap => Allowance::turn(settings.snap_degrees),
                Turning::AboutFace => Allowance::turn(180.0),
                Turning::Smooth | Turning::Off => default(),
            }),
            MoveCause::Climb => {
                let holds_rung = |side| {
                    [was, is]
                        .iter()
                        .any(|it| matches!(it.hands[side].grasp, Grasp::Rung { .. }))
                };
                Side::BOTH
                    .into_iter()
                    .any(holds_rung)
                    .then(|| Allowance::any_way(FURTHEST_LEAN_M))
            }
            MoveCause::Gravity => {
                let speed_of = |it: PlayerState| match *it.footing {
                    Footing::Falling { speed_m_s } => Some(speed_m_s),
                    _ => None,
                };
                let speed_m_s = speed_of(was).unwrap_or(0.0);
                let most_m = (speed_m_s + MOST_GRAVITY_M_S2 * TICK_S) * TICK_S + LANDING_M;
                // A body that is on its way down may slide off something too steep to stand on.
                let is_dropping = speed_of(was).or(speed_of(is)).is_some()
                    || is.feet.position.y < was.feet.position.y;
                is_dropping.then_some(Allowance {
                    up_m: 0.0,
                    ..Allowance::any_way(most_m)
                })
            }
            MoveCause::Floor => {
                let gap_m = is.feet.position.y + is.stance.lift_m - was.rig.position.y;
                let most_m = FASTEST_FLOOR_M_S * TICK_S;
                Some(match is.moves.0.len() {
                    1 => Allowance::rise(gap_m.clamp(-most_m, most_m)),
                    _ => Allowance::rise(most_m).and(Allowance::rise(-most_m)),
                })
            }
            MoveCause::Platform => self
                .worked
                .iter()
                .filter_map(|id| lift_rise_m(step, id))
                .map(Allowance::rise)
                .reduce(Allowance::and),
            MoveCause::Crouch => (settings.crouch == Crouch::Button && is_flick).then_some(lift),
            MoveCause::Calibration => (self.is_arriving
                || commands.iter().any(|it| matches!(it, Command::Set(_))))
            .then_some(lift),
            MoveCause::Recentre => {
                let (from, to) = (was.poses.head, is.poses.head);
                let has_jumped = from.position.distance(to.position) > 0.5
                    || turn_between(from.heading(), to.heading()).abs() > 0.5;
                let is_asked = commands
                    .iter()
                    .any(|it| matches!(it, Command::Recentre | Command::Handover));
                let is_on_body = level(is.head().position - was.feet.position).length()
                    < LANDING_M + FASTEST_GLIDE_M_S * TICK_S;
                ((is_asked || has_jumped) && is_on_body).then_some(Allowance::ANY)
            }
            MoveCause::Arrival => self.is_arriving.then_some(Allowance::ANY),
        }
    }
}

/// Whether the stick is asking for a walk, or a ramp is running down from one.
fn walks(step: &AuditedTick) -> bool {
    let settings = step.after.settings();
    let is_pushed = settings.locomotion == Locomotion::Smooth
        && step.input.controls.sticks[settings.wrist_hand()] != Vec2::ZERO;
    let [was_m_s, is_m_s] = [step.before, step.after].map(|it| it.player().stride.0.length());
    is_pushed || is_m_s < was_m_s
}

/// Whether the player has let go of an aim, or pressed at a ladder.
fn asks_to_go(step: &AuditedTick) -> bool {
    let controls = step.input.controls;
    let is_pressing = Side::BOTH
        .iter()
        .any(|&side| controls.triggers[side] + controls.squeezes[side] > 0.0);
    let is_let_go = controls.sticks[step.after.settings().handedness].length() < 0.7;
    let is_at_ladder = step.frame.context.iter().any(|it| {
        matches!(
            it,
            Event::Handle {
                deed: HandAction::Work,
                ..
            }
        )
    });
    is_let_go && matches!(step.before.player().gesture, Gesture::Aiming { .. })
        || is_pressing && is_at_ladder
}

fn lift_rise_m(step: &AuditedTick, id: &ObjectId) -> Option<f32> {
    let [was, is] = [step.before, step.after].map(|it| it.objects().get(id));
    let lift = is?
        .fixture
        .as_ref()
        .filter(|it| it.kind == FixtureKind::Lift)?;
    Some(lift.rise_m * (is?.travel?.share - was?.travel?.share))
}
