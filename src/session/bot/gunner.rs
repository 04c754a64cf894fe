//! A harbour gunner who fires at the player.

use bevy::prelude::*;

use crate::base::math::Tick;
use crate::session::GameView;
use crate::state::parts::Seat;

/// Over a network, the History takes a while to show that it has fired.
const PATIENCE_S: f32 = 1.0;

#[derive(Default)]
pub struct GunnerBot {
    fired_at: Option<Tick>,
}

impl GunnerBot {
    /// Where to fire now, if anywhere: where the player is walking to, or else where they are.
    pub fn mark(&mut self, seat: Seat, game: &dyn GameView) -> Option<Vec3> {
        let (history, judge) = (game.history(), game.judge());
        let now = history.tick();
        let has_just_fired = self
            .fired_at
            .is_some_and(|at| (at..at.after(PATIENCE_S)).contains(&now));
        if has_just_fired
            || judge
                .readiness(history.harbour().seated(seat), history.game())
                .is_err()
        {
            return None;
        }
        let player = history.player();
        let lead = player.stride.0 * judge.post().ballistics.flight_s;
        let mut marks = [lead, Vec3::ZERO]
            .into_iter()
            .map(|lead| judge.mark_under((player.feet.position + lead).xz()));
        let mark = marks.find(|&mark| judge.lob(mark).is_ok_and(|lob| lob.reaches_mark()))?;
        self.fired_at = Some(now);
        Some(mark)
    }
}
