//! The level's fixed shapes, the sea and the sky.

mod light;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::follow::LevelBegan;
use super::props::Props;
use super::render::Materials;
use super::render::mesh::Surfaces;
use crate::content::Library;
use crate::content::level::Level;
use crate::content::model::Piece;
use crate::math::Plane;
use crate::session::Live;

/// The spacing of the vertices that hold the light.
const CELL_M: f32 = 0.5;
/// Larger pieces have larger cells, so that none is cut more often than this along a side.
const MOST_CUTS: f32 = 64.0;
/// The same for pieces that nobody can walk up to.
const MOST_DISTANT_CUTS: f32 = 5.0;
/// Pieces are drawn in squares this wide, so that those out of view can be skipped.
const DISTRICT_M: f32 = 16.0;
/// At this distance the sea's edge is within a twentieth of a degree of the true horizon.
const SEA_RADIUS_M: f32 = 8000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, build_levels)
        .add_observer(show_level);
}

/// The root of the named level's scenery.
#[derive(Component)]
struct Scenery(String);

/// Every level of the run is built before play, so that entering one needs no loading screen.
fn build_levels(
    live: Live,
    library: Res<Library>,
    (materials, props): (Res<Materials>, Res<Props>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let sky = Mesh3d(meshes.add(Cuboid::default()));
    commands.spawn((sky, MeshMaterial3d(materials.sky.clone()), NoFrustumCulling));
    let sea = Mesh3d(
        meshes.add(
            Plane3d::new(Vec3::Y, Vec2::splat(SEA_RADIUS_M))
                .mesh()
                .subdivisions(15),
        ),
    );
    commands.spawn((sea, MeshMaterial3d(materials.sea.clone()), NoFrustumCulling));

    for level in live.stages().iter().map(|stage| &stage.level) {
        let mut districts = districts(level);
        light::bake(level, &library.look.sky, &mut districts);
        let triangles: usize = districts.iter().map(Surfaces::triangle_count).sum();
        info!("lit `{}`: {triangles} triangles", level.name);

        let root = (
            Scenery(level.name.clone()),
            Transform::IDENTITY,
            Visibility::Hidden,
        );
        let mut root = commands.spawn(root);
        for district in districts {
            let mesh = Mesh3d(meshes.add(district.into_mesh()));
            root.with_child((mesh, MeshMaterial3d(materials.scenery.clone())));
        }
        for lamp in level.scenery.lamps.iter().filter(|lamp| lamp.halo_m > 0.0) {
            root.with_child(props.halo(lamp.at, lamp.halo_m, *lamp.colour));
        }
    }
}

fn show_level(began: On<LevelBegan>, mut levels: Query<(&Scenery, &mut Visibility)>) {
    for (scenery, mut visibility) in &mut levels {
        *visibility = super::props::shown(scenery.0 == began.name);
    }
}

fn districts(level: &Level) -> Vec<Surfaces> {
    let above_water = Plane {
        normal: Vec3::NEG_Y,
        offset: 0.1 - level.sea_m,
    };
    let mut districts: HashMap<IVec2, Surfaces> = HashMap::new();
    for piece in &level.scenery.pieces {
        let district = (piece.pose.position.xz() / DISTRICT_M).round().as_ivec2();
        let cell_m = cell_m(piece);
        districts
            .entry(district)
            .or_default()
            .add(piece, |face| cut(above_water.clip(&face), cell_m));
    }
    districts
        .into_values()
        .filter(|surfaces| surfaces.triangle_count() > 0)
        .collect()
}

fn cell_m(piece: &Piece) -> f32 {
    let most_cuts = if piece.solid {
        MOST_CUTS
    } else {
        MOST_DISTANT_CUTS
    };
    let size = piece.form.size();
    // Rocks are seen by their facets, and need fewer cells than floors and walls.
    let finest_m = if piece.form.faces.len() > 20 {
        CELL_M * 3.0
    } else {
        CELL_M
    };
    finest_m.max(size.max_element() / most_cuts)
}

/// Cuts a polygon on the world's grid. Faces that meet are cut alike, so no cracks open between them.
fn cut(polygon: Vec<Vec3>, cell_m: f32) -> Vec<Vec<Vec3>> {
    let cut_along = |cells: Vec<Vec<Vec3>>, normal: Vec3| {
        let mut finer = Vec::new();
        for mut rest in cells {
            let lowest = rest
                .iter()
                .map(|corner| corner.dot(normal))
                .fold(f32::MAX, f32::min);
            // Off the round numbers, where walls stand.
            let mut offset = ((lowest / cell_m - 0.37).floor() + 0.37) * cell_m;
            while rest.len() >= 3 {
                offset += cell_m;
                let plane = Plane { normal, offset };
                finer.push(plane.clip(&rest));
                rest = plane.flipped().clip(&rest);
            }
        }
        finer.retain(|cell| cell.len() >= 3);
        finer
    };
    Vec3::AXES.into_iter().fold(vec![polygon], cut_along)
}
