//! Each level's fixed shapes and their light, the sea and the sky.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::prelude::*;

use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::props::{Props, shown, vent_of};
use super::render::{
    BakedFace, LodMesh, MeshBuilder, MeshInstance, Probes, RenderMaterial, ShaderKind, Textures,
};
use crate::base::math::Face;
use crate::content::bake::{Layout, Lighting, VertexBaker};
use crate::content::level::Level;
use crate::content::model::square_of;
use crate::content::piece::Piece;
use crate::content::{Content, Library};
use crate::frame::{FramePhase, Live, SceneryReady, Unhurried};
use crate::rules::stage::Stage;

/// Cutting up glTF surfaces makes edges no longer than this, unless that would add more than about so many triangles.
const LIT_EDGE_M: f32 = 0.3;
const MOST_LIT_TRIANGLES: f32 = 50_000.0;
/// All of a piece that is smaller than this mirrors the same probe. A larger one may have a room on each side.
const SMALL_M: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_sea_and_sky, build_first_levels))
        .add_systems(
            Update,
            (build_next_level, show_level)
                .chain()
                .in_set(FramePhase::Draw),
        );
}

/// The root of a level's scenery.
#[derive(Component)]
struct Scenery {
    stage: Arc<Stage>,
    probes: Probes,
}

/// All the slow work of a level's scenery, done.
struct Prepared {
    mesh: Option<LodMesh>,
    /// Those of its glTF models.
    surfaces: Vec<LodMesh>,
    light: Image,
    layout: Layout,
}

#[derive(SystemParam)]
struct SceneryBuilder<'w, 's> {
    commands: Commands<'w, 's>,
    props: Res<'w, Props>,
    meshes: ResMut<'w, Assets<LodMesh>>,
    images: ResMut<'w, Assets<Image>>,
}

fn spawn_sea_and_sky(mut meshes: ResMut<Assets<LodMesh>>, mut commands: Commands) {
    let sky = LodMesh::of_primitive(Cuboid::default());
    commands.spawn((
        MeshInstance(meshes.add(sky)),
        RenderMaterial::of(ShaderKind::Sky),
    ));
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    let sea = LodMesh::of_corners(
        corners.map(|at| (at, Vec2::ZERO)),
        vec![0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1],
    );
    commands.spawn((
        MeshInstance(meshes.add(sea)),
        RenderMaterial::of(ShaderKind::Sea),
    ));
}

fn build_first_levels(live: Live, mut builder: SceneryBuilder) {
    for stage in live.stages() {
        builder.build(
            stage,
            prepare(&stage.level, live.content(), &builder.props.textures),
        );
    }
}

/// Later levels, and levels that have been edited, are prepared on another thread.
fn build_next_level(
    (live, library, unhurried): (Live, Res<Library>, Option<Res<Unhurried>>),
    built: Query<(Entity, &Scenery)>,
    mut preparing: Local<Option<(Arc<Stage>, Task<Prepared>)>>,
    mut builder: SceneryBuilder,
) {
    let is_new = |it: &&Arc<Stage>| {
        built
            .iter()
            .all(|(_, scenery)| !Arc::ptr_eq(&scenery.stage, it))
    };
    let wanted = live.stages().iter().chain(live.offered()).filter(is_new);
    if let Some((stage, task)) = &mut *preparing {
        if let Some(prepared) = Unhurried::poll(unhurried.as_deref(), task) {
            for (outdated, _) in built
                .iter()
                .filter(|(_, it)| it.stage.level.name == stage.level.name)
            {
                builder.commands.entity(outdated).despawn();
            }
            builder.build(stage, prepared);
            builder.commands.trigger(SceneryReady(stage.clone()));
            *preparing = None;
        }
    } else if let Some(stage) = wanted.min_by_key(|it| it.level.name != live.history().level()) {
        let (sent, library, textures) = (
            stage.clone(),
            library.clone(),
            builder.props.textures.clone(),
        );
        let task = AsyncComputeTaskPool::get()
            .spawn(async move { prepare(&sent.level, &library, &textures) });
        *preparing = Some((stage.clone(), task));
    }
}

fn prepare(level: &Level, content: &Content, textures: &Textures) -> Prepared {
    let lighting = Lighting::of(level, content);
    let mut mesh_builder = MeshBuilder::default();
    for (index, piece) in level.scenery.pieces.iter().enumerate() {
        mesh_builder.add_lit(piece, |face| baked_face(&lighting, (index, piece), face));
    }
    info!(
        "built the scenery of `{}`: {} triangles",
        level.name,
        mesh_builder.triangle_count()
    );
    let surfaces = light_surfaces(level, &lighting, textures);
    let mut light =
        Image::from_dynamic(lighting.picture.into(), false, RenderAssetUsages::default());
    light.sampler = ImageSampler::linear();
    Prepared {
        mesh: mesh_builder.into_mesh(),
        surfaces,
        light,
        layout: lighting.layout,
    }
}

fn baked_face<'a>(
    lighting: &'a Lighting,
    (index, piece): (usize, &Piece),
    face: &Face,
) -> Option<BakedFace<'a>> {
    let (normal, size) = (piece.pose.rotation * face.plane.normal, piece.form.size());
    let chart = lighting.chart(index, face.is_chamfer || piece.round.is_some(), normal)?;
    let seen_from = match piece.round.is_some() || size.max_element() < SMALL_M {
        true => Vec3::Y * size.y,
        false => {
            face.corners.iter().sum::<Vec3>() / face.corners.len() as f32 + face.plane.normal * 0.6
        }
    };
    let reflection = lighting
        .layout
        .reflections
        .probe_at(piece.pose.point(seen_from));
    Some(BakedFace { chart, reflection })
}

/// One mesh for each square of the level, so that most can be culled. Light is in the vertices, so large triangles are cut up.
fn light_surfaces(level: &Level, lighting: &Lighting, textures: &Textures) -> Vec<LodMesh> {
    let (surfaces, baker) = (
        &level.scenery.surfaces,
        VertexBaker::new(lighting, &level.scenery.pieces),
    );
    let triangles = surfaces
        .iter()
        .flat_map(|(_, it)| it.triangles.iter().map(|&corners| it.corners(corners)));
    let extent_m2: f32 = triangles
        .map(|[a, b, c]| {
            a.distance_squared(b)
                .max(b.distance_squared(c))
                .max(c.distance_squared(a))
        })
        .sum();
    let longest_m = (extent_m2 / MOST_LIT_TRIANGLES).sqrt().max(LIT_EDGE_M);
    let mut squares = BTreeMap::<[i32; 2], MeshBuilder>::new();
    for (pose, surface) in surfaces {
        let square = squares.entry(square_of(*pose)).or_default();
        square.add_surface(
            &surface.subdivided(longest_m),
            *pose,
            textures.get(surface),
            |at, normal| baker.light(at, normal),
        );
    }
    squares
        .into_values()
        .filter_map(MeshBuilder::into_mesh)
        .collect()
}

impl SceneryBuilder<'_, '_> {
    fn build(&mut self, stage: &Arc<Stage>, prepared: Prepared) {
        let level = &stage.level;
        let size = prepared.light.size_f32();
        let light = self.images.add(prepared.light);
        let material = RenderMaterial::with(ShaderKind::Scenery, light.clone());
        let scenery = Scenery {
            stage: stage.clone(),
            probes: Probes {
                light,
                size,
                grid: prepared.layout.grid,
                shore: prepared.layout.shore,
                reflections: prepared.layout.reflections.into(),
            },
        };
        let mut root = (self.commands).spawn((scenery, Transform::IDENTITY, Visibility::Hidden));
        if let Some(mesh) = prepared.mesh {
            root.with_child((MeshInstance(self.meshes.add(mesh)), material));
        }
        for mesh in prepared.surfaces {
            root.with_child(MeshInstance(self.meshes.add(mesh)));
        }
        for vent in &level.scenery.vents {
            let (emitter, place) = vent_of(vent);
            root.with_child((emitter.decorative(), place));
        }
        for lamp in level.scenery.lamps.iter().filter(|lamp| lamp.halo_m > 0.0) {
            root.with_child(self.props.halo(lamp.at, lamp.halo_m, *lamp.colour));
            root.with_child(super::sea_lights::of(*lamp, &self.props));
        }
    }
}

fn show_level(
    mut levels: Query<(&Scenery, &mut Visibility)>,
    live: Live,
    mut probes: ResMut<Probes>,
) {
    for (scenery, mut visibility) in &mut levels {
        let is_here = scenery.stage.level.name == live.history().level();
        if visibility.set_if_neq(shown(is_here)) && is_here {
            *probes = scenery.probes.clone();
        }
    }
}
