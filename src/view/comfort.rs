//! The comfort overlay: fades, the vignette, the floor grid and a wound's pulse.

use bevy::prelude::*;

use super::follow::{Before, Drawn, Played, Playhead};
use super::props::{PropMaker, shown};
use super::render::tint;
use super::track::{Act, ActionTrack, Began};
use crate::base::math::{Place, TICK_S, level, turn_between};
use crate::content::Library;
use crate::content::tuning::ComfortTuning;
use crate::frame::{FlatScreen, FramePhase, Live, SpectatorMoved, Tracking};
use crate::state::parts::{Dose, Footing, MoveCause, Phase, Rig, Stance};
use crate::state::settings::{Flashing, Settings, Switch};

/// With no vignette, the clear part is wider than any headset's view.
const WIDE_OPEN_DEG: f32 = 80.0;
const VIGNETTE_EDGE_DEG: f32 = 16.0;
const HURT_S: f32 = 0.9;
/// A wound's tint holds for this long before it fades, so that no burst of hits can make it flash.
const HURT_HELD_S: f32 = 0.34;
/// What is left of a flash when flashing is limited.
const LIMITED_FLASH: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ComfortOverlay>()
        .init_resource::<Blink>()
        .init_resource::<Judder>()
        .add_observer(blink)
        .add_observer(
            |_: On<SpectatorMoved>, blink: ResMut<Blink>, library: Res<Library>| {
                *blink.into_inner() = Blink {
                    left: 1.0,
                    length_s: library.tuning.comfort.arrival_fade_s,
                };
            },
        )
        .add_systems(Startup, spawn_grid)
        .add_systems(
            Update,
            (fade, vignette, wound, lay_grid).in_set(FramePhase::Draw),
        );
}

/// Every material applies these, so they cost no extra pass. Each is from 0, for nothing, to 1.
#[derive(Resource, Default)]
pub struct ComfortOverlay {
    pub fade: f32,
    /// The part of that which hides a jump or a fall, and the part which is for a head out of bounds.
    pub(super) blink: f32,
    pub(super) astray: f32,
    pub vignette: f32,
    pub(super) hurt: f32,
    /// The way to whatever did it, or zero.
    pub(super) hurt_direction: Vec3,
    /// Drains the world, but not the panels, when the player is down or the game is not listening.
    pub(super) dim: f32,
    pub(super) brightness: f32,
    /// How much of each flash to show.
    pub(super) flashes: f32,
    /// Whether the motion dose is high, or frames are being missed.
    pub(super) is_strained: bool,
}

impl ComfortOverlay {
    /// The angles from the gaze at which the vignette begins, and at which it is black.
    pub(super) fn vignette_angles_deg(&self, tuning: &ComfortTuning) -> [f32; 2] {
        // Much of the closing comes early, because the outer degrees are barely seen.
        let clear_deg = WIDE_OPEN_DEG.lerp(tuning.vignette_clear_deg, self.vignette.sqrt());
        [clear_deg, clear_deg + VIGNETTE_EDGE_DEG]
    }
}

/// The display's missed refreshes.
#[derive(Resource, Default)]
pub struct Judder {
    /// Just before this frame, where that can be known.
    pub latest: Option<u32>,
    /// The time that a frame has, where that can be known. At half rate it is two refreshes.
    pub period_ms: Option<f32>,
    /// Whether the runtime is steadily taking a frame on every other refresh.
    pub is_half_rate: bool,
    /// The share of the last few seconds' refreshes.
    share: f32,
}

impl Judder {
    /// About three seconds' worth.
    const REMEMBERED: f32 = 270.0;
    /// One long stall is not judder.
    const LONGEST_COUNTED: u32 = 8;

    pub fn set_pace(&mut self, refresh_ms: Option<f32>, is_half_rate: bool) {
        // The misses that showed it to be half rate were not judder.
        if is_half_rate && !self.is_half_rate {
            self.share = 0.0;
        }
        self.is_half_rate = is_half_rate;
        self.period_ms = refresh_ms.map(|ms| if is_half_rate { ms * 2.0 } else { ms });
    }

    pub fn has_missed(&self) -> bool {
        self.latest.is_some_and(|missed| missed > 0)
    }

    pub fn note(&mut self, missed: Option<u32>) {
        self.latest = missed;
        let missed = missed.unwrap_or(0).min(Self::LONGEST_COUNTED) as f32;
        self.share += (missed - self.share * (missed + 1.0)) / Self::REMEMBERED;
    }
}

/// The fade that hides a jump. It is black on the jump's frame, so the jump itself is not delayed.
#[derive(Resource, Default)]
struct Blink {
    left: f32,
    length_s: f32,
}

/// While this exists, whoever is looking is not the player, and nothing that befalls the player
/// touches their view.
#[derive(Resource)]
pub struct Spectating;

fn blink(
    began: On<Began>,
    mut blink: ResMut<Blink>,
    library: Res<Library>,
    spectating: Option<Res<Spectating>>,
) {
    let length_s = match began.act {
        _ if spectating.is_some() => return,
        Act::Jump(MoveCause::Teleport | MoveCause::Crouch) => library.tuning.comfort.blink_s,
        Act::Jump(MoveCause::Arrival | MoveCause::Recentre | MoveCause::Calibration) => {
            library.tuning.comfort.arrival_fade_s
        }
        _ => return,
    };
    *blink = Blink {
        left: 1.0,
        length_s,
    };
}

fn fade(
    footing: Single<&Footing>,
    (mut comfort, mut blink): (ResMut<ComfortOverlay>, ResMut<Blink>),
    (drawn, tracking, time): (Res<Drawn>, Tracking, Res<Time<Real>>),
    (live, spectating): (Live, Option<Res<Spectating>>),
) {
    let (tuning, phase) = (&live.content().tuning.comfort, live.game().phase);
    if !blink.is_changed() && blink.left > 0.0 {
        let blink = blink.bypass_change_detection();
        blink.left = (blink.left - time.delta_secs() / blink.length_s).max(0.0);
    }
    if spectating.is_some() {
        (comfort.blink, comfort.astray) = (blink.left, 0.0);
        (comfort.fade, comfort.dim) = (
            blink
                .left
                .max(live.judge().nearness_fade(drawn.head.position)),
            0.0,
        );
        return;
    }
    if let (Footing::Falling { speed_m_s }, Phase::Play) = (*footing, phase) {
        let fall = f32::inverse_lerp(
            tuning.fall_fade_from_m_s,
            tuning.fall_fade_full_m_s,
            *speed_m_s,
        );
        if fall > blink.left {
            *blink = Blink {
                left: fall.min(1.0),
                length_s: tuning.arrival_fade_s,
            };
        }
    }
    (comfort.blink, comfort.astray) = (blink.left, live.judge().wall_fade(drawn.head.position));
    comfort.fade = comfort.blink.max(comfort.astray);
    let is_dim = matches!(phase, Phase::Down | Phase::Lose) || tracking.is_suspended();
    comfort
        .dim
        .smooth_nudge(&f32::from(is_dim), 3.0, time.delta_secs());
}

fn vignette(
    player: Single<(&Before<Rig>, &Rig, &Dose)>,
    settings: Single<&Settings>,
    (tracking, judder, library): (Tracking, Res<Judder>, Res<Library>),
    spectating: Option<Res<Spectating>>,
    (time, frozen, screen): (
        Res<Time<Real>>,
        Option<Res<super::Frozen>>,
        Option<Res<FlatScreen>>,
    ),
    mut comfort: ResMut<ComfortOverlay>,
) {
    let (before, rig, dose) = *player;
    let tuning = &library.tuning.comfort;
    comfort.is_strained = frozen.is_none()
        && screen.is_none()
        && (dose.is_high || judder.share > tuning.missed_share);
    let motion = if tracking.is_suspended() || spectating.is_some() {
        0.0
    } else {
        motion(before.0, rig.0, tuning)
    };
    let closed = motion * strength(settings.vignette, comfort.is_strained, tuning);
    comfort.vignette = closed.max(comfort.vignette - time.delta_secs() / tuning.vignette_open_s);
}

/// How strongly the play space moved over one tick, from 0 to 1. The head's own motion is no part of it.
fn motion(before: Place, after: Place, tuning: &ComfortTuning) -> f32 {
    let speed_m_s = before.position.distance(after.position) / TICK_S;
    let turn_deg_s = turn_between(before.yaw_rad, after.yaw_rad)
        .abs()
        .to_degrees()
        / TICK_S;
    (speed_m_s / tuning.vignette_full_m_s)
        .max(turn_deg_s / tuning.vignette_full_deg_s)
        .min(1.0)
}

/// How far the vignette closes. A player who has turned it off has not consented to it.
fn strength(setting: f32, is_strained: bool, tuning: &ComfortTuning) -> f32 {
    let tightening = if is_strained && setting > 0.0 {
        tuning.vignette_tightening
    } else {
        0.0
    };
    (setting + tightening).min(1.0)
}

fn wound(
    track: Single<&ActionTrack, With<Rig>>,
    settings: Single<&Settings>,
    (drawn, playhead): (Res<Played>, Res<Playhead>),
    mut comfort: ResMut<ComfortOverlay>,
) {
    comfort.brightness = settings.brightness;
    comfort.flashes = if settings.flashing == Flashing::Limited {
        LIMITED_FLASH
    } else {
        1.0
    };
    comfort.hurt =
        wound_tint(track.fading(Act::FLINCH, HURT_S, *playhead)) * comfort.flashes.sqrt();
    let from = track.ages(*playhead).find_map(|(act, _)| {
        if let Act::Flinch { from } = act {
            Some(from)
        } else {
            None
        }
    });
    comfort.hurt_direction = from.flatten().map_or(Vec3::ZERO, |from| {
        // As on a compass held flat: ahead is the top of the view, and behind is the bottom.
        let bearing =
            Quat::from_rotation_y(-drawn.head.heading()) * level(from - drawn.head.position);
        drawn.head.rotation * Vec3::new(bearing.x, -bearing.z, 0.0).normalize_or_zero()
    });
}

fn wound_tint(left: f32) -> f32 {
    (left * HURT_S / (HURT_S - HURT_HELD_S)).min(1.0)
}

/// A frame of rest, fixed to the real room.
#[derive(Component)]
struct FloorGrid;

fn spawn_grid(mut maker: PropMaker) {
    maker.spawn(
        "floor-grid",
        (
            FloorGrid,
            tint(Vec3::new(0.1, 0.3, 0.35)),
            Visibility::Hidden,
        ),
    );
}

fn lay_grid(
    grid: Single<(&mut Transform, &mut Visibility), With<FloorGrid>>,
    (settings, stance): (Single<&Settings>, Single<&Stance>),
    drawn: Res<Drawn>,
) {
    let (mut transform, mut visibility) = grid.into_inner();
    visibility.set_if_neq(shown(settings.floor_grid == Switch::On));
    *transform = drawn.rig.pose().into();
    transform.translation.y -= stance.lift_m;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn hits_that_come_more_than_three_a_second_give_one_steady_tint() {
        let after = |seconds: f32| wound_tint(1.0 - seconds / HURT_S);
        assert_eq!([0.0, 1.0 / 3.0, HURT_S].map(after), [1.0, 1.0, 0.0]);
    }

    #[test]
    fn steady_judder_tightens_the_vignette_but_one_stall_does_not_and_off_stays_off() {
        let tuning = Content::load(Files::default()).unwrap().tuning.comfort;
        let mut judder = Judder::default();
        judder.note(Some(300));
        assert!(judder.share < tuning.missed_share);
        (0..270).for_each(|frame| judder.note(Some(u32::from(frame % 3 == 0))));
        assert!(judder.share > tuning.missed_share);
        assert_eq!(
            [
                strength(0.8, false, &tuning),
                strength(0.8, true, &tuning),
                strength(0.0, true, &tuning)
            ],
            [0.8, 1.0, 0.0]
        );
    }
}
