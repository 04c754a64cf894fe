//! A gunner's shell: its arc, and what it would hit.

use bevy::prelude::*;

use super::Judge;
use crate::base::math::{Parabola, TICK_S, level};
use crate::content::level::Post;
use crate::input::quantised_mark;
use crate::state::Refusal;
use crate::state::parts::{Game, Gunner, Phase};

/// A shell that bursts this near its mark has reached it.
const ON_THE_MARK_M: f32 = 0.05;
/// Indoors, a gunner sees and aims at nothing further than this above the player's feet.
const CUT_M: f32 = 2.3;
/// A mark is this far above what it lies on, so that a flat arc does not graze that first.
const PROUD_M: f32 = 0.02;

/// What a shell would do.
pub struct ShellArc {
    pub arc: Parabola,
    /// Where it would be on each tick, from the muzzle to where it bursts.
    pub path: Vec<Vec3>,
}

impl ShellArc {
    pub fn end(&self) -> Vec3 {
        *self.path.last().expect("a path starts at the muzzle")
    }

    /// If not, something is in the way.
    pub fn reaches_mark(&self) -> bool {
        self.end().distance(self.arc.to) <= ON_THE_MARK_M
    }
}

impl<'a> Judge<'a> {
    /// The post that the gunners have now.
    pub fn post(&self) -> &'a Post {
        self.stage.level.post_for(self.feet)
    }

    /// Indoors, the height above which the gunners' view is cut away.
    pub fn cut_m(&self) -> Option<f32> {
        self.post()
            .room
            .map(|_| (self.feet.y + CUT_M).min(self.post().apex_m()))
    }

    /// The mark for a crosshair that is over this place on the plan.
    pub fn mark_under(&self, plan: Vec2) -> Vec3 {
        let at = |height_m| Vec3::new(plan.x, height_m, plan.y);
        let (top, sea) = (
            at(self.cut_m().unwrap_or(self.post().apex_m())),
            at(self.physics.sea_m),
        );
        quantised_mark(self.physics.ray(top, sea).map_or(sea, |hit| hit.point) + Vec3::Y * PROUD_M)
    }

    /// Whether whoever is in a seat could fire now.
    pub fn readiness(&self, gunner: Option<&Gunner>, game: &Game) -> Result<(), Refusal> {
        match gunner {
            None => Err(Refusal::Unwelcome),
            Some(_) if game.phase != Phase::Play => Err(Refusal::NotNow),
            Some(gunner) if self.now < gunner.ready_at => Err(Refusal::NotReady),
            Some(_) => Ok(()),
        }
    }

    /// Tries a shell at a mark.
    pub fn lob(&self, mark: Vec3) -> Result<ShellArc, Refusal> {
        let (post, ballistics) = (self.post(), self.post().ballistics);
        let range_m = level(mark - post.at).length();
        if range_m < ballistics.nearest_m {
            return Err(Refusal::TooClose);
        }
        let arc = Parabola::over(post.muzzle(), mark, post.apex_m(), ballistics.flight_s);
        let arc = arc
            .filter(|_| range_m <= ballistics.furthest_m)
            .ok_or(Refusal::OutOfRange)?;
        let mut path = vec![arc.from];
        loop {
            let (at, has_burst) = self.fly(&arc, path.len() as u32);
            path.push(at);
            if has_burst {
                return Ok(ShellArc { arc, path });
            }
        }
    }

    /// Where a shell is so many ticks after it was fired, and whether it bursts there. Both the
    /// preview and the flight are made of this.
    pub(in crate::rules) fn fly(&self, arc: &Parabola, ticks: u32) -> (Vec3, bool) {
        let flown_s = ticks as f32 * TICK_S;
        let [from, to] = [flown_s - TICK_S, flown_s].map(|at_s| arc.position(at_s));
        let sea_m = self.physics.sea_m;
        match self.physics.ray(from, to) {
            Some(hit) => (hit.point + hit.normal * PROUD_M, true),
            None if to.y < sea_m => (from.lerp(to, f32::inverse_lerp(from.y, to.y, sea_m)), true),
            None => (to, flown_s >= arc.seconds),
        }
    }
}
