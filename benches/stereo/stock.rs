//! The same game, drawn with `StandardMaterial` and a point light for each lamp, with no shadows.
//! It has no sky, particles, halos or panels, and a plain sea, all of which spares it work.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::LightPlugin;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::pbr::PbrPlugin;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use skerry::session::Live;
use skerry::view::{Coat, Finish, Glow, Shape, Shaped};

/// Scenery is cut into squares this wide, so that Bevy can skip those out of view.
const DISTRICT_M: f32 = 12.0;
/// For a lamp of power 1 and a reach of 1 m, which makes the two pictures about as bright.
const LUMENS: f32 = 4000.0;

pub fn dress(app: &mut App, eyes: [Entity; 2]) {
    app.add_plugins((LightPlugin, PbrPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.2, 0.22, 0.38)))
        .add_systems(Startup, light_level)
        .add_systems(
            PostUpdate,
            (copy_shapes, copy_glows).before(TransformSystems::Propagate),
        );
    for eye in eyes {
        // The default needs a table that this build of Bevy leaves out.
        app.world_mut()
            .entity_mut(eye)
            .insert((Camera3d::default(), Tonemapping::Reinhard));
    }
}

fn point_light(colour: Vec3, reach_m: f32) -> PointLight {
    PointLight {
        color: LinearRgba::from_vec3(colour).into(),
        intensity: LUMENS * reach_m * reach_m,
        range: reach_m,
        ..default()
    }
}

fn light_level(live: Live, assets: Res<AssetServer>, mut commands: Commands) {
    let level = &live.stage().level;
    for lamp in &level.scenery.lamps {
        let light = point_light(*lamp.colour * lamp.power, lamp.reach_m);
        commands.spawn((light, Transform::from_translation(lamp.at)));
    }
    commands.spawn((
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(900.0)).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(Color::srgb(0.1, 0.2, 0.3)))),
        Transform::from_xyz(0.0, level.sea_m, 0.0),
    ));
}

fn copy_glows(glows: Query<(Entity, &Glow), Changed<Glow>>, mut commands: Commands) {
    for (entity, glow) in &glows {
        match glow.colour == Vec3::ZERO {
            true => commands.entity(entity).remove::<PointLight>(),
            false => commands
                .entity(entity)
                .insert(point_light(glow.colour, glow.reach_m)),
        };
    }
}

fn copy_shapes(
    shaped: Query<(Entity, &Shaped, &Coat), Added<Shaped>>,
    (shapes, mut meshes): (Res<Assets<Shape>>, ResMut<Assets<Mesh>>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut made: Local<HashMap<AssetId<Shape>, Vec<Handle<Mesh>>>>,
    mut material: Local<Option<Handle<StandardMaterial>>>,
    mut commands: Commands,
) {
    let material = material.get_or_insert_with(|| materials.add(StandardMaterial::default()));
    for (entity, shaped, coat) in &shaped {
        if let (Finish::Figure | Finish::Scenery, Some(shape)) =
            (coat.finish, shapes.get(&shaped.0))
        {
            let make = || districts(shape).map(|mesh| meshes.add(mesh)).collect();
            for mesh in made.entry(shaped.0.id()).or_insert_with(make) {
                commands.spawn((
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(material.clone()),
                    ChildOf(entity),
                ));
            }
        }
    }
}

fn districts(shape: &Shape) -> impl Iterator<Item = Mesh> {
    let mut districts: BTreeMap<[i32; 2], Vec<[Vec3; 3]>> = BTreeMap::new();
    for (middle, corners) in shape.solids() {
        let district = (middle.xz() / DISTRICT_M).round().as_ivec2();
        districts
            .entry(district.to_array())
            .or_default()
            .extend(corners);
    }
    districts.into_values().map(|corners| {
        let (mut vertices, mut known) = (Vec::new(), HashMap::new());
        let index_of = |corner: [Vec3; 3]| {
            *known
                .entry(corner.map(|it| it.to_array().map(f32::to_bits)))
                .or_insert_with(|| {
                    vertices.push(corner);
                    vertices.len() as u32 - 1
                })
        };
        let indices = Indices::U32(corners.into_iter().map(index_of).collect());
        let part = |index: usize| vertices.iter().map(move |it| it[index]);
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, part(0).collect::<Vec<_>>())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, part(1).collect::<Vec<_>>())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            part(2).map(|it| it.extend(1.0)).collect::<Vec<_>>(),
        )
        .with_inserted_indices(indices)
    })
}
