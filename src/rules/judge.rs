//! Says what a command would do, without doing it. The rules ask before they act, and the view
//! asks for its previews, so a preview cannot disagree with its result.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::stage::{Hit, OnStage, Stage};
use crate::content::Library;
use crate::content::tuning::Tuning;
use crate::history::Refusal;
use crate::math::{Pose, level};

/// From the palm to the mouth of the pistol.
const MUZZLE: Vec3 = Vec3::new(0.0, 0.065, -0.19);
const ARC_STEP_S: f32 = 0.03;
const MOST_ARC_STEPS: usize = 200;
/// How far back a landing may be moved, to make room for the body.
const NUDGES_M: [f32; 4] = [0.0, 0.15, 0.3, 0.45];

/// The facts that a command is judged against. Poses given to it are in the world.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub(super) stage: &'a Stage,
    pub(super) tuning: &'a Tuning,
    pub(super) feet: Vec3,
}

/// What a teleport would do.
pub struct Teleport {
    /// From the hand to wherever the arc ends.
    pub arc: Vec<Vec3>,
    /// Where the feet would be.
    pub landing: Result<Vec3, Refusal>,
}

/// Makes a [`Judge`] for a system of the rules.
#[derive(SystemParam)]
pub(super) struct Bench<'w> {
    pub stage: Res<'w, OnStage>,
    pub library: Res<'w, Library>,
}

impl Bench<'_> {
    pub fn judge(&self, feet: Vec3) -> Judge<'_> {
        Judge {
            stage: &self.stage,
            tuning: &self.library.tuning,
            feet,
        }
    }
}

impl Judge<'_> {
    /// Tries a teleport along the arc from `hand`.
    pub fn teleport(&self, head: Vec3, hand: Pose) -> Teleport {
        let (arc, end) = self.arc(hand);
        let landing = self.check_reach(head, hand.position).and_then(|()| {
            let hit = end.ok_or(Refusal::NoFooting)?;
            self.landing(hit, -level(hand.forward()).normalize_or_zero())
        });
        Teleport { arc, landing }
    }

    /// Tries a shot from `hand`, and gives the pose in which the flare would leave the pistol.
    pub fn shot(&self, head: Vec3, hand: Pose) -> Result<Pose, Refusal> {
        let muzzle = Self::muzzle(hand);
        self.check_reach(head, muzzle.position).map(|()| muzzle)
    }

    /// The mouth of a pistol held in `hand`.
    pub fn muzzle(hand: Pose) -> Pose {
        Pose::new(hand.point(MUZZLE), hand.rotation)
    }

    /// How far the view must fade for a head here, from 0 in the open to 1 at or through a wall.
    pub fn wall_fade(&self, head: Vec3) -> f32 {
        if !self.can_lean_to(head) {
            return 1.0;
        }
        let comfort = &self.tuning.comfort;
        let gap_m = self.stage.space.clearance(head, comfort.wall_fade_from_m);
        let span_m = (comfort.wall_fade_from_m - comfort.wall_fade_full_m).max(f32::EPSILON);
        ((comfort.wall_fade_from_m - gap_m) / span_m).min(1.0)
    }

    /// Whether a head here is on the body's side of every wall.
    pub(super) fn can_lean_to(&self, head: Vec3) -> bool {
        let body = &self.tuning.body;
        let height_m = (head.y - self.feet.y)
            .max(body.step_m + 0.1)
            .min(body.height_m - 0.05);
        self.stage
            .space
            .is_clear(self.feet + Vec3::Y * height_m, head)
    }

    fn check_reach(&self, head: Vec3, point: Vec3) -> Result<(), Refusal> {
        let is_clear = self.can_lean_to(head) && self.stage.space.is_clear(head, point);
        is_clear.then_some(()).ok_or(Refusal::Obstructed)
    }

    /// A thrown thing's path, which drops straight down once it is out of range.
    fn arc(&self, hand: Pose) -> (Vec<Vec3>, Option<Hit>) {
        let teleport = &self.tuning.teleport;
        let lowest = self.stage.level.sea_m.max(self.feet.y - teleport.drop_m);
        let mut velocity = hand.forward() * teleport.arc_m_s;
        let mut at = hand.position;
        let mut arc = vec![at];
        while at.y > lowest && arc.len() < MOST_ARC_STEPS {
            let pull = Vec3::NEG_Y * self.tuning.body.gravity_m_s2 * ARC_STEP_S;
            let next = at + (velocity + pull / 2.0) * ARC_STEP_S;
            let within_range = level(next - self.feet).clamp_length_max(teleport.range_m);
            let next = (self.feet + within_range).with_y(next.y.max(lowest));
            velocity += pull;
            if let Some(hit) = self.stage.space.ray(at, next) {
                arc.push(hit.point);
                return (arc, Some(hit));
            }
            at = next;
            arc.push(at);
        }
        (arc, None)
    }

    /// Where the body stands for an arc that ends at `hit`. One that ends on a wall lands at its foot.
    fn landing(&self, hit: Hit, back: Vec3) -> Result<Vec3, Refusal> {
        let (space, teleport) = (&self.stage.space, &self.tuning.teleport);
        let lowest = self.stage.level.sea_m.max(self.feet.y - teleport.drop_m);
        let mut floor = hit;
        if !space.is_walkable(hit) {
            let clear_of_wall = hit.point + hit.normal * (self.tuning.body.radius_m + 0.05);
            let below = space.ray(clear_of_wall, clear_of_wall.with_y(lowest));
            floor = below
                .filter(|_| space.is_clear(hit.point + hit.normal * 0.01, clear_of_wall))
                .filter(|&floor| space.is_walkable(floor))
                .ok_or(Refusal::NoFooting)?;
        }
        let knee = Vec3::Y * self.tuning.body.step_m;
        let nudged = NUDGES_M.iter().map(|&nudge_m| floor.point + back * nudge_m);
        let mut near = nudged.filter(|&spot| space.is_clear(floor.point + knee, spot + knee));
        match near.find_map(|spot| space.standing_place(spot)) {
            None => Err(Refusal::NoRoom),
            Some(feet) if feet.y < lowest => Err(Refusal::NoFooting),
            Some(feet) if feet.y > self.feet.y + teleport.rise_m => Err(Refusal::TooHigh),
            Some(feet) => Ok(feet),
        }
    }
}
