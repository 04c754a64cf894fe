//! Prefabs as entities, for whatever moves.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::particles::ParticleEmitter;
use super::render::{
    LodMesh, MeshBuilder, MeshInstance, PointLight, RenderMaterial, ShaderKind, Skin, Textures,
    tint,
};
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
    meshes: HashMap<String, Vec<Option<MeshInstance>>>,
    pub textures: Textures,
}

impl Props {
    /// A sprite, hidden until it is given a [`SpriteInstance`](super::render::SpriteInstance) to show.
    pub fn sprite(&self) -> impl Bundle + use<> {
        (self.card(ShaderKind::Sprite), Visibility::Hidden)
    }

    /// A square for the shaders that turn it to face the eye.
    pub fn card(&self, shader_kind: ShaderKind) -> impl Bundle + use<> {
        (
            MeshInstance(LodMesh::SQUARE),
            RenderMaterial::of(shader_kind),
        )
    }

    /// A glow in the air. It has no light of its own.
    pub fn halo(&self, at: Vec3, width_m: f32, colour: Vec3) -> impl Bundle + use<> {
        (
            self.card(ShaderKind::Halo),
            Transform::from_translation(at).with_scale(Vec3::splat(width_m)),
            tint(colour),
        )
    }
}

/// The entities that a prefab was made into.
pub(super) struct PropEntities {
    pub root: Entity,
    pub joints: HashMap<String, Entity>,
    /// The same joints, in the prefab's order.
    pub skeleton: Vec<Entity>,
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
        if let Some(Some(mesh)) = self.props.meshes[name].get(joint.map_or(0, |it| it + 1)) {
            self.commands.spawn((mesh.clone(), extra));
        }
    }

    /// Spawns a prefab, with its joints, lamps and vents, and `extra` on its root.
    ///
    /// # Panics
    /// If there is no such prefab. Content is checked as it loads, and the game's own are embedded.
    pub fn spawn(&mut self, name: &str, extra: impl Bundle) -> PropEntities {
        let (prefab, meshes) = (&self.library.prefabs[name], &self.props.meshes[name]);
        let mut part = |mesh: &Option<MeshInstance>, at: Vec3| {
            let mut part = self
                .commands
                .spawn((Transform::from_translation(at), Visibility::Inherited));
            if let Some(mesh) = mesh {
                part.insert(mesh.clone());
            }
            part.id()
        };
        let root = part(&meshes[0], Vec3::ZERO);
        let joints = prefab.joints.iter().zip(&meshes[1..]);
        let entities: Vec<Entity> = joints.map(|(joint, mesh)| part(mesh, joint.at)).collect();
        for (joint, &entity) in prefab.joints.iter().zip(&entities) {
            let parent = joint.parent.map_or(root, |index| entities[index]);
            self.commands.entity(entity).insert(ChildOf(parent));
        }
        if prefab.model.surfaces.iter().any(|(_, it)| it.is_skinned()) {
            self.commands.entity(root).insert(Skin(
                entities.iter().copied().zip(prefab.pivots()).collect(),
            ));
        }
        for lamp in &prefab.model.lamps {
            let glow = PointLight {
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
        PropEntities {
            root,
            joints: names.zip(entities.iter().copied()).collect(),
            skeleton: entities,
        }
    }
}

pub(super) fn vent_of(vent: &Vent) -> (ParticleEmitter, Transform) {
    (
        ParticleEmitter::new(vent.emitter.clone()),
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
    (mut assets, mut images): (ResMut<Assets<LodMesh>>, ResMut<Assets<Image>>),
    mut commands: Commands,
) {
    let textures = Textures::of(&library, &mut images);
    let mut shape_of = |name: &String, (index, model): (usize, &Model)| {
        let mut mesh_builder = MeshBuilder::default();
        model
            .pieces
            .iter()
            .for_each(|piece| mesh_builder.add(piece));
        for (pose, surface) in &model.surfaces {
            mesh_builder.add_surface(surface, *pose, textures.get(surface), |_, _| None);
        }
        let old = old
            .as_ref()
            .and_then(|it| it.meshes.get(name)?.get(index)?.clone());
        let instance = old.unwrap_or_else(|| MeshInstance(assets.reserve_handle()));
        assets.insert(&instance.0, mesh_builder.into_mesh()?).ok()?;
        Some(instance)
    };
    let meshes = library.prefabs.iter().map(|(name, prefab)| {
        let joints = prefab.joints.iter().map(|joint| &joint.model);
        let models = [&prefab.model].into_iter().chain(joints);
        (
            name.clone(),
            models.enumerate().map(|it| shape_of(name, it)).collect(),
        )
    });
    let meshes = meshes.collect();
    commands.insert_resource(Props { meshes, textures });
}
