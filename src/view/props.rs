//! Prefabs as entities, for whatever moves.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::particles::Fount;
use super::render::{Coat, Finish, Glow, Shape, Shaped, Surfaces, tint};
use crate::content::Library;
use crate::content::model::{Model, Vent};
use crate::frame::FramePhase;

pub(super) fn plugin(app: &mut App) {
    let remaking =
        make_props.run_if(resource_changed::<Library>.and_then(not(resource_added::<Library>)));
    app.add_systems(PreStartup, make_props).add_systems(
        Update,
        remaking.after(FramePhase::Tick).before(FramePhase::Follow),
    );
}

/// Every prefab's shapes, made before play.
#[derive(Resource)]
pub(super) struct Props {
    /// The prefab's own shape, and then each joint's.
    shapes: HashMap<String, Vec<Option<Shaped>>>,
    card: Shaped,
}

impl Props {
    /// A sprite, hidden until it is given a [`Speck`](super::render::Speck) to show.
    pub fn speck(&self) -> impl Bundle + use<> {
        (self.card(Finish::Sprite), Visibility::Hidden)
    }

    /// A square for the shaders that turn it to face the eye.
    pub fn card(&self, finish: Finish) -> impl Bundle + use<> {
        (self.card.clone(), Coat::of(finish))
    }

    /// A glow in the air. It has no light of its own.
    pub fn halo(&self, at: Vec3, width_m: f32, colour: Vec3) -> impl Bundle + use<> {
        (
            self.card(Finish::Halo),
            Transform::from_translation(at).with_scale(Vec3::splat(width_m)),
            tint(colour),
        )
    }
}

/// The entities that a prefab was made into.
pub(super) struct Prop {
    pub root: Entity,
    pub joints: HashMap<String, Entity>,
}

#[derive(SystemParam)]
pub(super) struct PropMaker<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub props: Res<'w, Props>,
    pub library: Res<'w, Library>,
}

impl PropMaker<'_, '_> {
    /// Spawns a prefab's own shapes alone, or with a `joint` that one's, if it has any.
    pub fn spawn_part(&mut self, name: &str, joint: Option<usize>, extra: impl Bundle) {
        if let Some(Some(shape)) = self.props.shapes[name].get(joint.map_or(0, |it| it + 1)) {
            self.commands.spawn((shape.clone(), extra));
        }
    }

    /// Spawns a prefab, with its joints, lamps and vents, and `extra` on its root.
    ///
    /// # Panics
    /// If there is no such prefab. Content is checked as it loads, and the game's own are embedded.
    pub fn spawn(&mut self, name: &str, extra: impl Bundle) -> Prop {
        let (prefab, shapes) = (&self.library.prefabs[name], &self.props.shapes[name]);
        let mut part = |shape: &Option<Shaped>, at: Vec3| {
            let mut part = self
                .commands
                .spawn((Transform::from_translation(at), Visibility::Inherited));
            if let Some(shape) = shape {
                part.insert(shape.clone());
            }
            part.id()
        };
        let root = part(&shapes[0], Vec3::ZERO);
        let joints = prefab.joints.iter().zip(&shapes[1..]);
        let entities: Vec<Entity> = joints.map(|(joint, shape)| part(shape, joint.at)).collect();
        for (joint, &entity) in prefab.joints.iter().zip(&entities) {
            let parent = joint.parent.map_or(root, |index| entities[index]);
            self.commands.entity(entity).insert(ChildOf(parent));
        }
        for lamp in &prefab.model.lamps {
            let glow = Glow {
                colour: *lamp.colour * lamp.power,
                reach_m: lamp.reach_m,
            };
            let halo = self
                .props
                .halo(lamp.at, lamp.halo_m.max(0.001), *lamp.colour);
            self.commands.spawn((halo, glow, ChildOf(root)));
        }
        for vent in &prefab.model.vents {
            self.commands.spawn((vent_of(vent), ChildOf(root)));
        }
        self.commands.entity(root).insert(extra);
        let names = prefab.joints.iter().map(|joint| joint.name.clone());
        Prop {
            root,
            joints: names.zip(entities).collect(),
        }
    }
}

pub(super) fn vent_of(vent: &Vent) -> (Fount, Transform) {
    (
        Fount::new(vent.emitter.clone()),
        Transform::from_translation(vent.at),
    )
}

/// Shown with its parent, or hidden.
pub(super) fn shown(is_shown: bool) -> Visibility {
    if is_shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// A part keeps its handle when the content is reloaded, so that whatever shows it changes too.
fn make_props(
    library: Res<Library>,
    old: Option<Res<Props>>,
    mut assets: ResMut<Assets<Shape>>,
    mut commands: Commands,
) {
    let card = Shaped(assets.add(Shape::card(Vec2::ONE)));
    let mut shape_of = |name: &String, (index, model): (usize, &Model)| {
        let mut surfaces = Surfaces::default();
        model.pieces.iter().for_each(|piece| surfaces.add(piece));
        let old = old
            .as_ref()
            .and_then(|it| it.shapes.get(name)?.get(index)?.clone());
        let shaped = old.unwrap_or_else(|| Shaped(assets.reserve_handle()));
        assets.insert(&shaped.0, surfaces.into_shape()?).ok()?;
        Some(shaped)
    };
    let shapes = library.prefabs.iter().map(|(name, prefab)| {
        let joints = prefab.joints.iter().map(|joint| &joint.model);
        let models = [&prefab.model].into_iter().chain(joints);
        (
            name.clone(),
            models.enumerate().map(|it| shape_of(name, it)).collect(),
        )
    });
    let shapes = shapes.collect();
    commands.insert_resource(Props { shapes, card });
}
