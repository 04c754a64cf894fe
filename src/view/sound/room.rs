//! The room round the listener, as it sounds. Rays bounce about it all the time, and from how far they go and what
//! they strike, Eyring's formula gives its reverberation.

use bevy::prelude::*;

use crate::content::level::Level;
use crate::content::substance::Substance;
use crate::frame::Live;
use crate::rules::physics::{Physics, RayHit};
use crate::view::Drawn;

/// Each walk is a ray from the head, and its bounces. With more it would wander into other rooms.
const LEGS: usize = 4;
const WALKS_PER_S: f32 = 270.0;
const MOST_WALKS_A_FRAME: f32 = 24.0;
/// What was found this long ago counts for about a third as much.
const MEMORY_S: f32 = 0.5;
/// A ray that goes this far has gone for good.
const FURTHEST_M: f32 = 80.0;
const STAND_OFF_M: f32 = 0.01;
/// Sabine's 0.161 s/m, with the mean free path for four times the volume over the area.
const DECAY_S_PER_M: f32 = 0.161 / 4.0;
/// What the air takes in each metre, at 1 kHz.
const AIR_PER_M: f32 = 0.0012;
const DECAYS_S: [f32; 2] = [0.05, 5.0];
/// A room that absorbed nothing would give this much back, and one that absorbs this much gives nothing.
const WETTEST: f32 = 0.55;
const OPEN_AIR: f32 = 0.62;

/// Sums over the latest rays.
#[derive(Resource)]
pub(super) struct RoomSurvey {
    rays: f32,
    /// An opening absorbs all of a ray.
    absorbed: f32,
    /// Those from one surface to another, and their length.
    crossings: f32,
    crossed_m: f32,
    rng: fastrand::Rng,
}

impl Default for RoomSurvey {
    fn default() -> Self {
        Self {
            rays: 0.0,
            absorbed: 0.0,
            crossings: 0.0,
            crossed_m: 0.0,
            rng: fastrand::Rng::with_seed(0),
        }
    }
}

pub(super) fn survey(
    mut room: ResMut<RoomSurvey>,
    (live, drawn, time): (Live, Res<Drawn>, Res<Time<Real>>),
) {
    let walks = match room.rays == 0.0 {
        true => WALKS_PER_S * MEMORY_S,
        false => (WALKS_PER_S * time.delta_secs())
            .round()
            .clamp(1.0, MOST_WALKS_A_FRAME),
    };
    room.forget(ops::exp(-walks / WALKS_PER_S / MEMORY_S));
    for _ in 0..walks as u16 {
        room.walk(
            drawn.head.position,
            live.judge().physics,
            &live.stage().level,
        );
    }
}

/// A fixture's moving part is a lift's floor, or too small to matter.
pub(super) fn substance_at(hit: RayHit, level: &Level) -> Substance {
    hit.piece.map_or(Substance::Metal, |it| {
        level.scenery.pieces[it].paint.substance()
    })
}

impl RoomSurvey {
    /// How long a sound takes to fall by 60 dB.
    pub fn decay_s(&self) -> f32 {
        let free_path_m = self.crossed_m / self.crossings.max(1.0);
        let loss = -ops::ln(1.0 - self.absorption().min(0.99)) + AIR_PER_M * free_path_m;
        (DECAY_S_PER_M * free_path_m / loss).clamp(DECAYS_S[0], DECAYS_S[1])
    }

    /// The reverberation's amplitude, against that of a sound close by.
    pub fn wetness(&self) -> f32 {
        WETTEST * ops::powf((1.0 - self.absorption() / OPEN_AIR).max(0.0), 1.5)
    }

    fn absorption(&self) -> f32 {
        if self.rays > 0.0 {
            self.absorbed / self.rays
        } else {
            1.0
        }
    }

    fn forget(&mut self, kept: f32) {
        for sum in [
            &mut self.rays,
            &mut self.absorbed,
            &mut self.crossings,
            &mut self.crossed_m,
        ] {
            *sum *= kept;
        }
    }

    fn walk(&mut self, mut from: Vec3, physics: &Physics, level: &Level) {
        // With a normal, this scatters as a rough surface does. With none, it goes any way.
        let mut normal = Vec3::ZERO;
        for _ in 0..LEGS {
            let (height, turn_rad) = (
                self.rng.f32() * 2.0 - 1.0,
                self.rng.f32() * std::f32::consts::TAU,
            );
            let any = (Vec2::from_angle(turn_rad) * (1.0 - height * height).sqrt()).extend(height);
            self.rays += 1.0;
            let Some((at, facing, substance)) =
                strike(from, (normal + any).normalize_or(Vec3::Y), physics, level)
            else {
                self.absorbed += 1.0;
                return;
            };
            self.absorbed += substance.absorption();
            if normal != Vec3::ZERO {
                self.crossings += 1.0;
                self.crossed_m += from.distance(at);
            }
            (from, normal) = (at + facing * STAND_OFF_M, facing);
        }
    }
}

/// Where a ray meets a solid or the sea, and the normal there.
fn strike(
    from: Vec3,
    way: Vec3,
    physics: &Physics,
    level: &Level,
) -> Option<(Vec3, Vec3, Substance)> {
    let sea_m = Some((physics.sea_m - from.y) / way.y)
        .filter(|it| way.y < 0.0 && (0.0..FURTHEST_M).contains(it));
    let end = from + way * sea_m.unwrap_or(FURTHEST_M);
    let solid = physics
        .ray(from, end)
        .map(|it| (it.point, it.normal, substance_at(it, level)));
    solid.or(sea_m.map(|_| (end, Vec3::Y, Substance::Water)))
}
