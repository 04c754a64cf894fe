//! The boat hook, which strikes, parries and bats.

use bevy::prelude::*;

use super::ToolTurn;
use crate::base::Side;
use crate::base::math::{Place, level, nearest_on};
use crate::content::tactics::Batting;
use crate::rules::enemy::{Active, Struck};
use crate::rules::hands::HandsParam;
use crate::rules::noise::{Noise, NoiseKind};
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{Enemy, EnemyPosture, Rig, Tool};
use crate::state::{Cause, HandAction};

/// A blow is met this far from the head, on the way to the attacker.
const GUARD_AHEAD_M: f32 = 0.35;
/// A shaft that points nearer than this to the attacker is at the ready, and guards nothing.
const LEAST_ACROSS_RAD: f32 = 0.7;
const SHAFT_RADIUS_M: f32 = 0.06;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ParryGuard>().add_systems(
        RunTick,
        (guard, strike, super::snagging::snag, super::snagging::drag)
            .chain()
            .in_set(ToolTurn(Tool::Hook, TickPhase::Use)),
    );
}

/// The hook's shaft, from the hand to the tip, while it is held.
#[derive(Resource, Default)]
pub struct ParryGuard {
    shaft: Option<(Side, Vec3, Vec3)>,
    tip_m_s: f32,
}

impl ParryGuard {
    /// With a hook in that hand, from its grip to its tip.
    pub fn of(side: Side, grip: Vec3, tip: Vec3) -> Self {
        Self {
            shaft: Some((side, grip, tip)),
            tip_m_s: 0.0,
        }
    }

    /// The hand whose hook is being swung through this point.
    pub(in crate::rules) fn bats(&self, point: Vec3, batting: &Batting) -> Option<Side> {
        let (side, grip, tip) = self.shaft?;
        let is_near = nearest_on(grip, tip, point).distance(point) <= batting.reach_m;
        (is_near && self.tip_m_s >= batting.least_m_s).then_some(side)
    }

    /// The hand whose hook is in the way of a blow at `head` from `attacker`.
    pub fn parries(&self, head: Vec3, attacker: Vec3, guard_m: f32) -> Option<Side> {
        let (side, grip, tip) = self.shaft?;
        let meeting = head + level(attacker - head).normalize_or_zero() * GUARD_AHEAD_M;
        let shaft = nearest_on(grip, tip, meeting);
        let is_in_front = level(shaft - head).dot(attacker - head) > 0.0;
        let is_across = (tip - grip).angle_between(level(attacker - head)) >= LEAST_ACROSS_RAD;
        (is_in_front && is_across && shaft.distance(meeting) <= guard_m).then_some(side)
    }
}

fn guard(hands: HandsParam, mut guard: ResMut<ParryGuard>) {
    *guard = hands
        .wielding(Tool::Hook)
        .map_or_else(default, |(side, hook)| {
            let tip = hook
                .pose
                .point(hands.env.library.things[&hook.thing.kind].tip);
            ParryGuard {
                shaft: Some((side, hook.pose.position, tip)),
                tip_m_s: (hands.player.hand(side))
                    .map_or(0.0, |hand| hand.velocity_at(tip).length()),
            }
        });
}

/// It goes by the runtime's velocities, so neither a jump in the tracking nor a teleport is a blow.
fn strike(
    mut hands: HandsParam,
    guard: Res<ParryGuard>,
    enemies: Query<(Entity, &Enemy, &Place, &EnemyPosture), (With<Active>, Without<Rig>)>,
    mut commands: Commands,
) {
    let (library, now) = (hands.env.library.clone(), hands.env.clock.now);
    let Some((side, grip, tip)) = guard.shaft else {
        return;
    };
    if guard.tip_m_s < library.tuning.hook.strike_m_s || now < hands.states[side].ready_at {
        return;
    }
    let head = hands.player.head().position;
    let struck = enemies.iter().find_map(|(entity, enemy, place, &bearing)| {
        let body = &library.archetypes[&enemy.archetype].body;
        let crown = place.position + Vec3::Y * body.height_in(bearing);
        let spine = |point| nearest_on(place.position, crown, point);
        let on_shaft = nearest_on(grip, tip, spine(tip));
        let is_struck = on_shaft.distance(spine(on_shaft)) <= body.radius_m + SHAFT_RADIUS_M
            && hands.judge().check_reach(head, spine(on_shaft)).is_ok();
        let inwards = Dir3::new(level(place.position - head)).unwrap_or(Dir3::X);
        is_struck.then(|| (entity, Ray3d::new(on_shaft, inwards)))
    });
    if let Some((entity, line)) = struck {
        let at = hands.player.feet.position;
        hands.states[side].ready_at = now.after(library.tuning.hook.interval_s);
        hands.note(side, HandAction::Strike, Some(Tool::Hook.id()));
        commands.trigger(Struck {
            entity,
            amount: library.tuning.hook.damage,
            cause: Cause::Hook,
            line: Some(line),
            blamed_on: at,
            stagger: 1.0,
        });
        let source = NoiseKind::Shot;
        commands.trigger(Noise { at, source });
    }
}
