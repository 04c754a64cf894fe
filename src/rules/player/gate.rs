//! The one gate through which the play space moves. [`PlaySpace`] is private to this file, so no
//! other system can move it without naming a cause, and every cause goes into the History: promise 1.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::base::math::{Place, Pose, TICK_S, turn_between};
use crate::base::{Hand, Poses, Side};
use crate::content::Library;
use crate::content::tuning::DoseTuning;
use crate::rules::anatomy::TrackedBody;
use crate::rules::delta_recorder::FrameContext;
use crate::rules::physics::Body;
use crate::rules::tick::{RunTick, TickPhase};
use crate::state::parts::{
    Dose, Footing, Hands, Momentum, MoveCause, Moves, Rig, Slowed, Stance, Torso,
};
use crate::state::settings::Wearing;
use crate::state::{Event, ObjectId};

/// Less than this is rounding, and the play space stays where it is.
const STILL: f32 = 1e-5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (report_rig, write_up).in_set(TickPhase::RecordMoves),
    );
}

/// The play space's origin in the world. The [`Rig`] part is a copy, which is made after each tick.
#[derive(Component, Deref)]
struct PlaySpace(Place);

/// For a new player, whose play space starts at `origin`.
pub(super) fn bundle(origin: Place) -> impl Bundle {
    (PlaySpace(origin), Rig(origin), PendingMoves::default())
}

/// Puts the play space where a recorded state has it. It needs the whole world, which no system of a tick has.
pub fn restore_play_space(world: &mut World) {
    for (mut play_space, rig) in world.query::<(&mut PlaySpace, &Rig)>().iter_mut(world) {
        play_space.0 = rig.0;
    }
}

/// The moves so far on this tick.
#[derive(Component, Default)]
pub struct PendingMoves {
    causes: Vec<MoveCause>,
    /// Of the moves that are seen as motion.
    metres: f32,
    degrees: f32,
    /// By walking and by lifts.
    carried: Vec3,
}

/// The player's body and play space.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Player {
    pub entity: Entity,
    pub feet: &'static mut Place,
    pub footing: &'static mut Footing,
    pub stance: &'static mut Stance,
    pub torso: &'static mut Torso,
    pub momentum: &'static Momentum,
    pub poses: &'static Poses,
    pub slowed: Option<&'static Slowed>,
    rig: &'static mut PlaySpace,
    /// Other queries say `Without<Rig>` to leave the player out.
    _reported: &'static Rig,
    pending: &'static mut PendingMoves,
}

impl PlayerItem<'_, '_> {
    pub fn rig(&self) -> Place {
        self.rig.0
    }

    pub fn body(&self) -> Body {
        Body {
            feet: self.feet.position,
            height_m: self.stance.height_m,
        }
    }

    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }

    /// A hand in the world. Its velocities are its own alone, so no teleport or turn adds to a throw.
    pub fn hand(&self, side: Side) -> Option<Hand> {
        let rig = self.rig.pose();
        self.poses.hands[side].map(|hand| Hand {
            pose: rig * hand.pose,
            velocity_m_s: rig.rotation * hand.velocity_m_s,
            spin_rad_s: rig.rotation * hand.spin_rad_s,
        })
    }

    pub fn tracked_body(&self, states: &Hands, wearing: Wearing) -> TrackedBody {
        TrackedBody::new(self.rig.0, self.poses, *self.torso, states, wearing)
    }

    /// Whether the play space has got somewhere at once on this tick, or is dashing there.
    pub fn has_jumped(&self) -> bool {
        self.is_in_transit() || self.pending.causes.iter().any(|cause| cause.is_jump())
    }

    /// Whether a teleport, a dash or a stride over a gap has the player on this tick.
    pub fn is_in_transit(&self) -> bool {
        matches!(*self.footing, Footing::Gliding { .. })
            || self.pending.causes.contains(&MoveCause::Teleport)
    }

    /// Moves the play space alone.
    pub fn shift(&mut self, cause: MoveCause, by: Vec3) {
        if matches!(cause, MoveCause::Walk | MoveCause::Platform) {
            self.pending.carried += by;
        }
        self.move_rig(
            cause,
            Place::new(self.rig.position + by, self.rig.yaw_rad),
            by.length(),
        );
    }

    /// Moves the body, and the play space with it.
    pub fn carry_to(&mut self, cause: MoveCause, feet: Vec3) {
        self.shift(cause, feet - self.feet.position);
        self.feet.position = feet;
    }

    /// Turns the play space about the head, so that the head stays where it is.
    pub fn turn(&mut self, cause: MoveCause, angle_rad: f32) {
        self.move_rig(
            cause,
            self.rig.turned_about(self.head().position, angle_rad),
            0.0,
        );
    }

    /// Puts the body at `feet`, and the play space where the head is straight above them.
    pub fn jump_to(&mut self, cause: MoveCause, feet: Vec3) {
        let under_head = self
            .head()
            .position
            .with_y(self.rig.position.y - self.stance.lift_m);
        self.shift(cause, feet - under_head);
        self.feet.position = feet;
        *self.footing = Footing::Grounded;
        self.note(cause);
    }

    fn move_rig(&mut self, cause: MoveCause, to: Place, metres: f32) {
        let turn_rad = turn_between(self.rig.yaw_rad, to.yaw_rad).abs();
        if metres < STILL && turn_rad < STILL {
            return;
        }
        self.rig.0 = to;
        self.note(cause);
        if !cause.is_jump() {
            self.pending.metres += metres;
            self.pending.degrees += turn_rad.to_degrees();
        }
    }

    fn note(&mut self, cause: MoveCause) {
        if !self.pending.causes.contains(&cause) {
            self.pending.causes.push(cause);
        }
    }
}

impl PlayerReadOnlyItem<'_, '_> {
    /// Where enemies take the player to be. A head that leans is further out than the feet.
    pub fn floor_under_head(&self) -> Vec3 {
        self.head().position.with_y(self.feet.position.y)
    }

    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }
}

fn report_rig(player: Single<(Entity, &PlaySpace, &Rig)>, mut commands: Commands) {
    let (entity, play_space, reported) = *player;
    if reported.0 != play_space.0 {
        commands.entity(entity).insert(Rig(play_space.0));
    }
}

fn write_up(
    player: Single<(&mut PendingMoves, &mut Moves, &mut Dose, &mut Momentum)>,
    library: Res<Library>,
    mut context: ResMut<FrameContext>,
) {
    let (mut pending, mut moves, mut dose, mut momentum) = player.into_inner();
    let PendingMoves {
        causes,
        metres,
        degrees,
        carried,
    } = std::mem::take(&mut *pending);
    // To the centimetre, so that a steady walk does not change the part.
    momentum.velocity_m_s = (carried / TICK_S * 100.0).round() / 100.0;
    if moves.0 != causes || causes.iter().any(|cause| cause.is_jump()) {
        moves.0.clone_from(&causes);
        context.push(Event::Moving {
            actor: ObjectId::player(),
            causes,
        });
    }
    let was_high = dose.is_high;
    *dose = dosed(*dose, metres, degrees, &library.tuning.dose);
    if dose.is_high != was_high {
        context.push(Event::Dose {
            actor: ObjectId::player(),
            is_high: dose.is_high,
        });
    }
}

/// The dose one tick later. It decays in the menu too, which is what makes a break work.
fn dosed(dose: Dose, metres: f32, degrees: f32, tuning: &DoseTuning) -> Dose {
    let added = metres / tuning.metres_per_unit + degrees / tuning.degrees_per_unit;
    let units = dose.units * ops::exp(-TICK_S / tuning.decay_s) + added;
    Dose {
        // Nothing left is written as nothing, so that a still player's frames stay small.
        units: if added == 0.0 && units < 0.01 {
            0.0
        } else {
            units
        },
        is_high: units
            >= if dose.is_high {
                tuning.settled
            } else {
                tuning.high
            },
    }
}
