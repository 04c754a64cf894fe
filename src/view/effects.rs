//! Flares, their trails, and the sparks of a hit or a death.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::Veil;
use super::follow::{LevelBegan, Playhead};
use super::props::{PropMaker, Props};
use super::render::{Glow, tint};
use super::track::{Act, Began};
use crate::app::FramePhase;
use crate::history::parts::{Clock, Enemy, Flare};
use crate::math::{Place, Tick};

const EMBER: Vec3 = Vec3::new(2.0, 0.45, 0.15);
const BRASS_SPARK: Vec3 = Vec3::new(2.2, 1.5, 0.5);
const SPARK_GRAVITY: Vec3 = Vec3::new(0.0, -5.0, 0.0);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress_flare)
        .add_observer(leave_trail)
        .add_observer(scatter_sparks)
        .add_observer(clear_sparks)
        .add_systems(Update, fly_sparks.in_set(FramePhase::Draw));
}

/// A speck of light. Where it is depends only on its age, so it pauses with the game.
#[derive(Component, Clone, Copy)]
struct Spark {
    from: Vec3,
    velocity: Vec3,
    weight: f32,
    born: Tick,
    life_s: f32,
    width_m: f32,
    colour: Vec3,
}

impl Spark {
    fn still(from: Vec3, born: Tick, life_s: f32, width_m: f32, colour: Vec3) -> Self {
        let (velocity, weight) = (Vec3::ZERO, 0.0);
        Self {
            from,
            velocity,
            weight,
            born,
            life_s,
            width_m,
            colour,
        }
    }

    fn bundle(self, props: &Props) -> impl Bundle + use<> {
        (props.halo(self.from, self.width_m, self.colour), self)
    }
}

fn dress_flare(added: On<Add, Flare>, mut maker: PropMaker) {
    maker.spawn("flare", ChildOf(added.entity));
}

/// A flare's place is copied in once a tick, so the trail is as dense at any frame rate.
fn leave_trail(
    moved: On<Insert, Place>,
    flares: Query<&Place, With<Flare>>,
    (playhead, props): (Res<Playhead>, Res<Props>),
    mut commands: Commands,
) {
    if let Ok(place) = flares.get(moved.entity) {
        let ember = Spark::still(place.position, playhead.tick(), 0.35, 0.3, EMBER * 0.5);
        commands.spawn(ember.bundle(&props));
    }
}

fn scatter_sparks(
    began: On<Began>,
    enemies: Query<&Place, With<Enemy>>,
    clock: Single<&Clock>,
    props: Res<Props>,
    mut commands: Commands,
) {
    let (from, count, colour) = match (began.act, enemies.get(began.entity)) {
        (Act::Burst { at }, _) => (at, 14, EMBER),
        (Act::Fall, Ok(place)) => (place.position + Vec3::Y * 1.5, 30, BRASS_SPARK),
        _ => return,
    };
    let flash = Spark::still(from, clock.now, 0.5, 1.8, colour);
    commands.spawn((
        flash.bundle(&props),
        Glow {
            colour,
            reach_m: 6.0,
        },
    ));
    let mut dice = fastrand::Rng::with_seed(clock.now.0.into());
    for _ in 0..count {
        let way = Vec3::new(dice.f32() - 0.5, dice.f32() - 0.3, dice.f32() - 0.5);
        let spark = Spark {
            velocity: way * 5.0,
            weight: 1.0,
            ..Spark::still(from, clock.now, 0.4 + dice.f32() * 0.6, 0.16, colour * 1.5)
        };
        commands.spawn(spark.bundle(&props));
    }
}

fn clear_sparks(_: On<LevelBegan>, sparks: Query<Entity, With<Spark>>, mut commands: Commands) {
    for spark in &sparks {
        commands.entity(spark).despawn();
    }
}

fn fly_sparks(
    mut sparks: Query<(
        Entity,
        &Spark,
        &mut Transform,
        &mut MeshTag,
        Option<&mut Glow>,
    )>,
    (playhead, veil): (Res<Playhead>, Res<Veil>),
    mut commands: Commands,
) {
    for (entity, spark, mut transform, mut tag, glow) in &mut sparks {
        let age_s = playhead.seconds_since(spark.born);
        let left = (1.0 - age_s / spark.life_s).max(0.0);
        if left == 0.0 {
            commands.entity(entity).despawn();
        }
        let mean_velocity = spark.velocity + SPARK_GRAVITY * spark.weight * age_s / 2.0;
        transform.translation = spark.from + mean_velocity * age_s;
        *tag = tint(spark.colour * left * left * veil.flashes);
        if let Some(mut glow) = glow {
            glow.colour = spark.colour * left * left * veil.flashes * 2.0;
        }
    }
}
