//! Says what a command would do, without doing it. The rules ask before they act, and the view
//! asks for its previews, so a preview cannot disagree with its result.
//!
//! Start with [`Judge`].

mod carrying;
mod shell_arc;
mod teleport;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use shell_arc::ShellArc;
pub use teleport::{Landing, Teleport};

use super::exposure::Exposure;
use super::physics::{Body, Physics};
use super::player::PlayerItem;
use super::stage::{OnStage, Stage};
use crate::base::math::{Tick, level};
use crate::content::{Content, Library};
use crate::state::Refusal;
use crate::state::parts::{Clock, Lantern, Slowed, Stance};

/// The radius of the least opening that a head passes through.
const SKULL_M: f32 = 0.07;
/// Over a drop, the view is black this far beyond the furthest lean.
const OVERHANG_FADE_M: f32 = 0.2;

/// The facts that a command is judged against. Poses given to it are in the world.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub physics: &'a Physics,
    pub(super) stage: &'a Stage,
    pub(super) content: &'a Content,
    pub(super) feet: Vec3,
    pub(super) stance: Stance,
    pub(super) now: Tick,
    /// The share of their speed that foam leaves the player.
    pub(super) pace: f32,
}

/// What most systems of the rules need to read, and a way to make a [`Judge`] of it.
#[derive(SystemParam)]
pub(super) struct RulesEnv<'w, 's> {
    pub physics: Res<'w, Physics>,
    pub stage: Res<'w, OnStage>,
    pub library: Res<'w, Library>,
    pub clock: Single<'w, 's, &'static Clock>,
}

impl RulesEnv<'_, '_> {
    pub fn judge(&self, player: &PlayerItem) -> Judge<'_> {
        Judge::of(
            player,
            (&self.physics, &self.stage, &self.library),
            self.clock.now,
        )
    }
}

impl<'a> Judge<'a> {
    pub(super) fn of(
        player: &PlayerItem,
        (physics, stage, content): (&'a Physics, &'a Stage, &'a Content),
        now: Tick,
    ) -> Self {
        Self {
            physics,
            stage,
            content,
            feet: player.feet.position,
            stance: *player.stance,
            now,
            pace: Slowed::pace(player.slowed, now),
        }
    }
}

impl Judge<'_> {
    /// How plainly a head here could be seen.
    pub fn exposure(&self, head: Vec3, lantern: Lantern) -> Exposure {
        Exposure::of(
            head,
            lantern,
            (&self.stage.level, self.physics),
            &self.content.tactics.stealth,
        )
    }

    /// How far the view must fade for a head here, from 0 in the open to 1 at or through a wall, or
    /// out over a drop that the body could not follow it to.
    pub fn wall_fade(&self, head: Vec3) -> f32 {
        if !self.can_lean_to(head) {
            return 1.0;
        }
        self.nearness_fade(head).max(self.overhang_fade(head))
    }

    fn overhang_fade(&self, head: Vec3) -> f32 {
        let body = &self.content.tuning.body;
        let past_lean_m = level(head - self.feet).length() - body.lean_m - body.radius_m;
        let is_over_something = || {
            !self
                .physics
                .is_clear(head, head.with_y(self.feet.y - body.step_m))
        };
        match past_lean_m <= 0.0 || is_over_something() {
            true => 0.0,
            false => (past_lean_m / OVERHANG_FADE_M).min(1.0),
        }
    }

    /// The same, for a head with no body.
    pub fn nearness_fade(&self, head: Vec3) -> f32 {
        let comfort = &self.content.tuning.comfort;
        let gap_m = self.physics.clearance(head, comfort.wall_fade_from_m);
        let span_m = (comfort.wall_fade_from_m - comfort.wall_fade_full_m).max(f32::EPSILON);
        ((comfort.wall_fade_from_m - gap_m) / span_m).min(1.0)
    }

    /// Whether a head here is on the body's side of every wall and roof. A crack is no way through.
    pub(super) fn can_lean_to(&self, head: Vec3) -> bool {
        self.physics.is_wide_open(self.neck(head), head, SKULL_M)
    }

    /// The point in the body that is most nearly level with the head.
    fn neck(&self, head: Vec3) -> Vec3 {
        let lowest_m = self.content.tuning.body.step_m + 2.0 * SKULL_M;
        self.feet
            + Vec3::Y
                * (head.y - self.feet.y)
                    .min(self.stance.height_m - 2.0 * SKULL_M)
                    .max(lowest_m)
    }

    /// Whether the player could really put a hand at `point`.
    pub(super) fn check_reach(&self, head: Vec3, point: Vec3) -> Result<(), Refusal> {
        let is_clear = self.can_lean_to(head)
            && self.overhang_fade(head) < 1.0
            && self.has_arm_to(head, point);
        is_clear.then_some(()).ok_or(Refusal::Obstructed)
    }

    fn body_at(&self, feet: Vec3) -> Body {
        Body {
            feet,
            height_m: self.stance.height_m,
        }
    }
}
