//! The player: a body, a play space that carries the head and hands, and a pistol.

mod body;
mod pistol;
mod steering;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::tick::{RunTick, Step, TickInput};
use crate::content::Library;
use crate::content::level::Level;
use crate::content::tuning::Tuning;
use crate::history::ObjectId;
use crate::history::parts::{Buttons, Footing, Gesture, Health, Pistol, Rig};
use crate::input::{Poses, Side, Sided};
use crate::math::{Place, Pose, Tick};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Presses>()
        .add_plugins((body::plugin, steering::plugin, pistol::plugin))
        .add_systems(RunTick, read_input.in_set(Step::Read))
        .add_observer(respawn);
}

pub(super) fn bundle(level: &Level, tuning: &Tuning, head_yaw_rad: f32) -> impl Bundle {
    (
        ObjectId::player(),
        level.start,
        rig_facing(level.start, head_yaw_rad),
        Footing::Arriving,
        Poses::default(),
        Buttons::default(),
        Gesture::Centred,
        Health::full(tuning.game.health),
        Pistol {
            flares: tuning.pistol.flares,
            ready_at: Tick(0),
        },
    )
}

/// The buttons that went down on this tick.
#[derive(Resource, Default, Deref)]
pub(super) struct Presses(Buttons);

/// The player has chosen to go on from this checkpoint.
#[derive(Event)]
pub(super) struct Respawned(pub Place);

/// Where the player is, in the world.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Player {
    pub entity: Entity,
    pub feet: &'static mut Place,
    pub rig: &'static mut Rig,
    pub footing: &'static mut Footing,
    poses: &'static Poses,
}

impl PlayerItem<'_, '_> {
    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }

    pub fn hand(&self, side: Side) -> Option<Pose> {
        self.poses.hands[side].map(|hand| self.rig.pose() * hand.pose)
    }

    /// Puts the body at `feet`, and the play space where the head is straight above them.
    fn jump_to(&mut self, feet: Vec3) {
        let under_head = self.head().position.with_y(self.rig.position.y);
        self.rig.0.position += feet - under_head;
        self.feet.position = feet;
        *self.footing = Footing::Grounded;
    }
}

impl PlayerReadOnlyItem<'_, '_> {
    pub fn head(&self) -> Pose {
        self.rig.pose() * self.poses.head
    }
}

/// A play space at `place`, turned so that a head with that yaw in it faces the way the place does.
fn rig_facing(place: Place, head_yaw_rad: f32) -> Rig {
    Rig(Place::new(place.position, place.yaw_rad - head_yaw_rad))
}

fn read_input(
    player: Single<(&mut Poses, &mut Buttons)>,
    input: Res<TickInput>,
    mut presses: ResMut<Presses>,
) {
    let (mut poses, mut held) = player.into_inner();
    let (triggers, menu) = (input.controls.triggers, input.controls.menu);
    presses.0 = Buttons {
        triggers: Sided::from_fn(|side| triggers[side] && !held.triggers[side]),
        menu: menu && !held.menu,
    };
    *held = Buttons { triggers, menu };
    *poses = input.poses;
}

fn respawn(
    respawned: On<Respawned>,
    player: Single<(Player, &mut Health, &mut Pistol)>,
    library: Res<Library>,
) {
    let (mut player, mut health, mut pistol) = player.into_inner();
    *player.feet = respawned.0;
    *player.rig = rig_facing(respawned.0, player.poses.head.yaw());
    *player.footing = Footing::Arriving;
    health.points = health.full;
    pistol.flares = pistol.flares.max(library.tuning.pistol.flares);
}
