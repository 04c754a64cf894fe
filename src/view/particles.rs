//! Particles, from one pool that is made before play. When it is full, the oldest is used again.

use std::sync::Arc;

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use fastrand::Rng;

use super::follow::{LevelBegan, Playhead};
use super::props::{Props, shown};
use super::render::{PointLight, SpriteInstance};
use super::{ComfortOverlay, Drawn, Quality};
use crate::base::math::Tick;
use crate::content::Library;
use crate::content::particles::{Emitter, SpriteShape};
use crate::frame::{FramePhase, Live};

const POOL_SIZE: usize = 768;
/// An emitter further off than this gives nothing.
const FURTHEST_M: f32 = 45.0;
/// An emitter does not make up for more time than this.
const LONGEST_GAP_S: f32 = 0.5;
/// What is not light takes this share of its life to appear.
const SWELL: f32 = 0.12;
const GUST_RAD_S: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, fill_pool)
        .add_observer(burst)
        .add_observer(empty_pool)
        .add_systems(Update, (pour, fly).chain().in_set(FramePhase::Draw));
}

/// Lets off an emitter's burst.
#[derive(Event)]
pub struct Burst(pub Arc<Emitter>, pub Vec3);

/// Gives off particles all the time that it is shown, evenly along the way that it moves.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct ParticleEmitter {
    emitter: Arc<Emitter>,
    /// Where it was, and when it last gave one off.
    last: Option<(Vec3, f32)>,
    /// A projectile's trail and a hazard's steam are warnings, and are never thinned.
    is_decoration: bool,
}

impl ParticleEmitter {
    pub fn new(emitter: Arc<Emitter>) -> Self {
        Self {
            emitter,
            last: None,
            is_decoration: false,
        }
    }

    /// It goes on from where it was, with another emitter.
    pub fn refill(&mut self, emitter: Arc<Emitter>) {
        self.emitter = emitter;
    }

    pub fn decorative(self) -> Self {
        Self {
            is_decoration: true,
            ..self
        }
    }

    pub fn of(library: &Library, name: &'static str) -> Self {
        Self::new(library.look.emitters[name].clone())
    }
}

/// Where it is depends only on its age, so it pauses with the game.
struct Particle {
    emitter: Arc<Emitter>,
    sprite: SpriteShape,
    variant: u32,
    from: Vec3,
    velocity: Vec3,
    /// The wind's speed when it was born, which it takes up over a second or so.
    drift: Vec3,
    spin_rad_s: Vec3,
    born_s: f32,
    life_s: f32,
}

#[derive(Resource)]
struct Pool {
    slots: Vec<(Entity, Option<Particle>)>,
    next: usize,
    wind_m_s: Vec3,
    rng: Rng,
}

impl Pool {
    fn emit(&mut self, emitter: &Arc<Emitter>, from: Vec3, born_s: f32) {
        let rng = &mut self.rng;
        let mut any_way = || (Vec3::from([(); 3].map(|()| rng.f32())) - 0.5).normalize_or(Vec3::Y);
        let (way, axis) = (any_way(), any_way());
        let mut within = |[least, most]: [f32; 2]| least.lerp(most, rng.f32());
        self.slots[self.next].1 = Some(Particle {
            velocity: emitter.velocity + way * within(emitter.scatter_m_s),
            drift: self.wind_m_s * emitter.wind * (0.8 + 0.35 * ops::sin(born_s * GUST_RAD_S)),
            life_s: within(emitter.life_s),
            spin_rad_s: axis * emitter.spin_deg_s.to_radians(),
            sprite: emitter.sprites[rng.usize(..emitter.sprites.len())],
            variant: rng.u32(..SpriteInstance::VARIANTS),
            emitter: emitter.clone(),
            from,
            born_s,
        });
        self.next = (self.next + 1) % self.slots.len();
    }
}

impl Particle {
    /// The exact path under gravity, with a drag that goes as the speed.
    fn position(&self, age_s: f32) -> Vec3 {
        let drag = self.emitter.drag_per_s.max(0.05);
        let settled = Vec3::NEG_Y * self.emitter.gravity_m_s2 / drag;
        let blown = self.drift * age_s * age_s / (age_s + 1.0);
        self.from + blown + settled * age_s
            - (self.velocity - settled) * ops::exp_m1(-drag * age_s) / drag
    }

    fn transform(&self, age_s: f32) -> Transform {
        let (at, [first_m, last_m]) = (self.position(age_s), self.emitter.width_m);
        let rotation = match self.sprite {
            SpriteShape::Streak => {
                let way = (self.position(age_s + 0.01) - at).normalize_or(Vec3::Y);
                Quat::from_rotation_arc(Vec3::Y, way)
            }
            _ => Quat::from_scaled_axis(self.spin_rad_s * (age_s + self.life_s * 9.0)),
        };
        let width_m = first_m.lerp(last_m, (age_s / self.life_s).sqrt());
        Transform::from_translation(at)
            .with_rotation(rotation)
            .with_scale(Vec3::splat(width_m.max(0.001)))
    }

    fn sprite(&self, age_s: f32, flashes: f32) -> SpriteInstance {
        let (lived, [first, last]) = (age_s / self.life_s, self.emitter.colour);
        let (colour, left) = (first.lerp(*last, lived), 1.0 - lived);
        let sprite = match self.emitter.opacity {
            None => SpriteInstance::light(self.sprite, colour * 2.0, left * left * flashes),
            Some(opacity) => SpriteInstance::matter(
                self.sprite,
                colour,
                opacity * (lived / SWELL).min(1.0) * left.sqrt(),
            ),
        };
        SpriteInstance {
            variant: self.variant,
            ..sprite
        }
    }
}

fn fill_pool(props: Res<Props>, mut commands: Commands) {
    let mut slot = |_| {
        (
            commands.spawn((props.sprite(), PointLight::default())).id(),
            None,
        )
    };
    let slots = (0..POOL_SIZE).map(&mut slot).collect();
    commands.insert_resource(Pool {
        slots,
        next: 0,
        wind_m_s: Vec3::ZERO,
        rng: Rng::with_seed(0),
    });
}

fn burst(
    burst: On<Burst>,
    mut pool: ResMut<Pool>,
    (playhead, quality): (Res<Playhead>, Res<Quality>),
) {
    let emitter = &burst.0;
    for _ in 0..(f32::from(emitter.burst) * quality.grade.particles).ceil() as u32 {
        pool.emit(emitter, burst.1, playhead.seconds_since(Tick(0)));
    }
}

/// The clock starts again with each level, so whatever is left would be from the future.
fn empty_pool(_: On<LevelBegan>, mut pool: ResMut<Pool>) {
    for particle in pool.slots.iter_mut().filter_map(|(_, slot)| slot.as_mut()) {
        particle.born_s = f32::MIN;
    }
}

fn pour(
    mut emitters: Query<(&mut ParticleEmitter, &GlobalTransform, &InheritedVisibility)>,
    (playhead, drawn, quality): (Res<Playhead>, Res<Drawn>, Res<Quality>),
    (live, library, mut pool): (Live, Res<Library>, ResMut<Pool>),
) {
    pool.wind_m_s = live.stage().level.sky(&library).wind_m_s.extend(0.0).xzy();
    let now_s = playhead.seconds_since(Tick(0));
    for (mut emitter, transform, visibility) in &mut emitters {
        let at = transform.translation();
        let is_on = visibility.get() && at.distance(drawn.head.position) < FURTHEST_M;
        let share = if emitter.is_decoration {
            quality.grade.particles
        } else {
            1.0
        };
        let last = emitter.last.filter(|&(_, last_s)| last_s <= now_s);
        let (from, last_s) = last.unwrap_or((at, now_s));
        let (gap_s, rate) = (now_s - last_s, emitter.emitter.per_second * share);
        let due = if is_on {
            (gap_s.min(LONGEST_GAP_S + 1.0 / rate) * rate) as u16
        } else {
            0
        };
        for share in (1..=due).map(|step| f32::from(step) / f32::from(due)) {
            pool.emit(
                &emitter.emitter,
                from.lerp(at, share),
                last_s + gap_s * share,
            );
        }
        emitter.last = is_on.then_some(if due > 0 { (at, now_s) } else { (from, last_s) });
    }
}

fn fly(
    mut sprites: Query<(
        &mut Transform,
        &mut Visibility,
        &mut MeshTag,
        &mut PointLight,
    )>,
    (playhead, comfort): (Res<Playhead>, Res<ComfortOverlay>),
    mut pool: ResMut<Pool>,
) -> Result {
    let now_s = playhead.seconds_since(Tick(0));
    for (entity, slot) in pool.slots.iter_mut().filter(|(_, slot)| slot.is_some()) {
        let (mut transform, mut visibility, mut tag, mut glow) = sprites.get_mut(*entity)?;
        slot.take_if(|particle| now_s - particle.born_s >= particle.life_s);
        visibility.set_if_neq(shown(slot.is_some()));
        if let Some(particle) = slot {
            let age_s = (now_s - particle.born_s).max(0.0);
            let (sprite, reach_m) = (
                particle.sprite(age_s, comfort.flashes),
                particle.emitter.light_m,
            );
            let colour = sprite.colour * sprite.strength * f32::from(reach_m > 0.0) * 2.0;
            (*transform, *tag, *glow) = (
                particle.transform(age_s),
                sprite.tag(),
                PointLight { colour, reach_m },
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Content, Files};

    #[test]
    fn any_number_of_particles_fit_the_pool_with_their_sprites_picked_at_random() {
        let feathers = Content::load(Files::default()).unwrap().look.emitters["feathers"].clone();
        let mut pool = Pool {
            slots: (0..POOL_SIZE)
                .map(|_| (Entity::PLACEHOLDER, None))
                .collect(),
            next: 0,
            wind_m_s: Vec3::ZERO,
            rng: Rng::with_seed(0),
        };
        let allocations = allocation_counter::measure(|| {
            (0..100_000).for_each(|_| pool.emit(&feathers, Vec3::Y, 0.0));
        });
        assert_eq!(allocations.count_total, 0);
        let particles = || pool.slots.iter().flat_map(|(_, slot)| slot);
        assert!(
            feathers
                .sprites
                .iter()
                .all(|&sprite| particles().any(|p| p.sprite == sprite))
        );
        assert!(particles().all(|p| p.position(0.0) == Vec3::Y && p.position(10.0).y < 0.0));
    }
}
