//! How much motion a participant is given, and how much their head sways.
//!
//! Start with [`MotionMeter`], which makes a [`MotionStep`] of each tick of play.

pub mod flow;
pub mod sway;

use bevy::prelude::*;

use crate::base::math::{Place, Pose, TICK_S, level, turn_between};
use crate::history::{Cursor, History, Record};
use crate::session::GameView;
use crate::state::parts::{MoveCause, Phase};
use crate::state::{Object, ObjectId};

/// What one tick of play did to the participant.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionStep {
    pub feet: Vec3,
    /// In the play space, unless no headset is tracking it.
    pub head: Option<Vec3>,
    /// Whether the play space was set afresh, so that `head` does not follow from the last.
    pub is_recentred: bool,
    pub metres: f32,
    pub degrees: f32,
    pub is_teleport: bool,
    pub flow_deg: f32,
}

/// The sum of a block's steps.
#[derive(Clone, Copy, Default)]
pub struct MotionExposure {
    pub ticks: u32,
    metres: f64,
    degrees: f64,
    teleports: u32,
    off_pace_ticks: u32,
    flow_deg: f64,
}

impl MotionExposure {
    pub fn add(&mut self, step: &MotionStep, is_off_pace: bool) {
        self.ticks += 1;
        self.metres += f64::from(step.metres);
        self.degrees += f64::from(step.degrees);
        self.teleports += u32::from(step.is_teleport);
        self.off_pace_ticks += u32::from(is_off_pace);
        self.flow_deg += f64::from(step.flow_deg);
    }

    /// In the order of [`EXPOSURE`](crate::telemetry::study::measures::EXPOSURE).
    pub fn figures(&self) -> [f64; 6] {
        let seconds = |ticks: u32| f64::from(ticks) * f64::from(TICK_S);
        [
            self.metres,
            self.degrees,
            self.teleports.into(),
            seconds(self.off_pace_ticks),
            self.flow_deg / seconds(self.ticks.max(1)),
            seconds(self.ticks),
        ]
    }
}

/// The little that it needs of the History, as of the last record that it read.
#[derive(Clone)]
struct Watched {
    feet: Vec3,
    rig: Place,
    head: Pose,
    moves: Vec<MoveCause>,
    is_in_play: bool,
}

impl Watched {
    fn of(history: &History) -> Self {
        let player = history.player();
        Self {
            feet: player.feet.position,
            rig: player.rig,
            head: player.poses.head,
            moves: player.moves.0.clone(),
            is_in_play: history.game().phase == Phase::Play,
        }
    }

    fn follow(&mut self, player: Option<&Object>, game: Option<&Object>) {
        if let Some(it) = player {
            self.feet = it.place.map_or(self.feet, |it| it.position);
            self.rig = it.rig.map_or(self.rig, |it| it.0);
            self.head = it.poses.map_or(self.head, |it| it.head);
            it.moves.as_ref().inspect(|it| self.moves.clone_from(&it.0));
        }
        let phase = game.and_then(|it| Some(it.game.as_ref()?.phase));
        self.is_in_play = phase.map_or(self.is_in_play, |it| it == Phase::Play);
    }
}

#[derive(Default)]
pub struct MotionMeter(Option<(Cursor, Watched)>);

impl MotionMeter {
    /// A step for each tick of play since it last read.
    pub fn read(&mut self, game: &dyn GameView) -> Vec<MotionStep> {
        let history = game.history();
        self.0.take_if(|(cursor, _)| !history.goes_on_from(cursor));
        let (cursor, now) = (self.0).get_or_insert_with(|| (history.end(), Watched::of(history)));
        let mut steps = Vec::new();
        for record in history.read(cursor) {
            let before = now.clone();
            let objects = match &**record {
                Record::Start(start) => &start.objects,
                Record::Frame(frame) => &frame.changed,
            };
            let [player, phase] =
                [ObjectId::PLAYER, ObjectId::GAME].map(|id| objects.get(id).map(|it| &**it));
            now.follow(player, phase);
            if now.is_in_play && matches!(**record, Record::Frame(_)) {
                steps.push(step_between(&before, now, record.tick().0, game));
            }
        }
        steps
    }
}

/// The head's own movement is left out: it compares the view with what it would be had the play space stayed.
fn step_between(before: &Watched, now: &Watched, tick: u32, game: &dyn GameView) -> MotionStep {
    use MoveCause::*;
    let has = |causes: &[MoveCause]| now.moves.iter().any(|it| causes.contains(it));
    let still = MotionStep {
        feet: now.feet,
        head: Some(now.head.position),
        is_recentred: has(&[Recentre, Calibration, Arrival]),
        ..default()
    };
    if still.is_recentred || before.rig == now.rig {
        return still;
    }
    let [unmoved, moved] = [before.rig, now.rig].map(|rig| rig.pose() * now.head);
    let (physics, sea_m) = (game.judge().physics, game.judge().physics.sea_m);
    let distance_m = |from: Vec3, way: Vec3| {
        let to_the_sea_m = Some((sea_m - from.y) / way.y).filter(|it| *it > 0.0);
        let hit = physics.ray(
            from,
            from + way * to_the_sea_m.unwrap_or(f32::MAX).min(flow::FAR_M),
        );
        hit.map(|it| it.point.distance(from)).or(to_the_sea_m)
    };
    MotionStep {
        metres: level(moved.position - unmoved.position).length(),
        degrees: turn_between(before.rig.yaw_rad, now.rig.yaw_rad)
            .abs()
            .to_degrees(),
        is_teleport: has(&[Teleport]) || has(&[Dash]) && !before.moves.contains(&Dash),
        flow_deg: match now.moves.iter().any(|it| it.is_jump()) {
            true => 0.0,
            false => flow::between(unmoved, moved, tick, distance_m).to_degrees(),
        },
        ..still
    }
}
