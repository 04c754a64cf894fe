//! The adapter for rerecast, which builds the navmesh, and landmass, which searches it.
//!
//! landmass's own agents are not used: they are neither deterministic nor able to be saved.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, ensure};
use bevy::prelude::*;
use landmass::{
    Archipelago, ArchipelagoOptions, CoordinateSystem, FromAgentRadius, HeightNavigationMesh,
    HeightPolygon, Island, NavigationMesh, PathStep, PermittedAnimationLinks,
    PointSampleDistance3d,
};
use rerecast::{
    Aabb3d, AreaType, CompactHeightfield, Config, ConfigBuilder, ConvexVolume, DetailNavmesh,
    HeightfieldBuilder, PolygonNavmesh, TriMesh,
};

use crate::content::Content;
use crate::content::level::Level;
use crate::history::parts::{Effect, FixtureKind};

/// The solid part of a level may be this wide, deep and high.
const WIDEST_M: f32 = 250.0;
/// How far from the mesh a goal may be. A player can hug a wall, or stand on a crate.
const GOAL_SLACK_M: f32 = 2.5;
const STANDING_SLACK_M: f32 = 0.3;

/// Where a body on foot can go.
pub struct Navmesh(Archipelago<YUp>);

impl Navmesh {
    pub(super) fn build(level: &Level, content: &Content) -> anyhow::Result<Self> {
        let mut solids = solids(level);
        let config = config(&solids, level, content)?;
        solids.mark_walkable_triangles(config.walkable_slope_angle);
        let field = walkable_field(solids, &config, level)?;
        let mut contours = field.build_contours(
            config.max_simplification_error,
            config.max_edge_len,
            config.contour_flags,
        );
        super::holes::bridge(&mut contours.contours);
        let polygons = contours.into_polygon_mesh(config.max_vertices_per_polygon)?;
        let (spacing, error) = (config.detail_sample_dist, config.detail_sample_max_error);
        let detail = DetailNavmesh::new(&polygons, &field, spacing, error)?;

        let mesh = Arc::new(for_landmass(&polygons, detail).validate()?);
        let mut islands = Archipelago::new(ArchipelagoOptions::from_agent_radius(1.0));
        islands.add_island(Island::new(landmass::Transform::default(), mesh));
        // Queries fail until this has run.
        islands.update(0.0);
        Ok(Self(islands))
    }

    /// The nearest point of the mesh, if there is one close by.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let nearest = self.0.sample_point(point, &slack(GOAL_SLACK_M));
        nearest.ok().map(|sampled| sampled.point())
    }

    /// Whether `point` is on the mesh, or as good as.
    pub fn holds(&self, point: Vec3) -> bool {
        self.0.sample_point(point, &slack(STANDING_SLACK_M)).is_ok()
    }

    /// The corners of the shortest way between the points of the mesh nearest to these two.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let sample = |point| self.0.sample_point(point, &slack(GOAL_SLACK_M)).ok();
        let (from, to, costs) = (sample(from)?, sample(to)?, HashMap::new());
        let steps = self
            .0
            .find_path(&from, &to, &costs, PermittedAnimationLinks::All)
            .ok()?;
        let corner = |step| match step {
            PathStep::Waypoint(point) => point,
            PathStep::AnimationLink { end_point, .. } => end_point,
        };
        Some(steps.into_iter().map(corner).collect())
    }
}

fn slack(horizontal_distance: f32) -> PointSampleDistance3d {
    PointSampleDistance3d {
        horizontal_distance,
        distance_above: 1.0,
        distance_below: 2.0,
        vertical_preference_ratio: 1.0,
        animation_link_max_vertical_distance: 0.0,
    }
}

fn solids(level: &Level) -> TriMesh {
    let pieces = level.scenery.pieces.iter().filter(|piece| piece.solid);
    let corners = pieces.flat_map(|piece| piece.triangles().flatten());
    let vertices: Vec<Vec3A> = corners.map(Vec3A::from).collect();
    let triangles = vertices.len() / 3;
    TriMesh {
        vertices,
        indices: (0..triangles as u32)
            .map(|i| UVec3::new(0, 1, 2) + i * 3)
            .collect(),
        area_types: vec![AreaType::NOT_WALKABLE; triangles],
    }
}

fn config(solids: &TriMesh, level: &Level, content: &Content) -> anyhow::Result<Config> {
    let Aabb3d { min, max } = solids.compute_aabb().context("nothing is solid")?;
    ensure!(
        (max - min).max_element() <= WIDEST_M,
        "the solid shapes span more than {WIDEST_M} m; give distant ones `solid = false`"
    );
    let body = &content.tuning.body;
    let enemies = level.enemies.iter();
    let physiques = enemies.map(|enemy| &content.archetypes[&enemy.part.archetype].body);
    let (agent_radius, agent_height) = physiques.fold(
        (body.radius_m.max(0.35), body.height_m),
        |(radius, height), enemy| (radius.max(enemy.radius_m), height.max(enemy.height_m)),
    );
    let builder = ConfigBuilder {
        aabb: Aabb3d {
            min: min - Vec3::ONE,
            max: max + Vec3::new(1.0, agent_height, 1.0),
        },
        agent_radius,
        agent_height,
        cell_size_fraction: 3.0,
        cell_height_fraction: 7.0,
        walkable_climb: body.step_m,
        walkable_slope_angle: body.slope_deg.to_radians(),
        max_simplification_error: 0.9,
        edge_max_len_factor: 16,
        ..default()
    };
    Ok(builder.build())
}

/// The floor, less the sea, the hazards, the fixtures and a body's width from every edge, in regions.
fn walkable_field(
    solids: TriMesh,
    config: &Config,
    level: &Level,
) -> anyhow::Result<CompactHeightfield> {
    let builder = HeightfieldBuilder {
        aabb: config.aabb,
        cell_size: config.cell_size,
        cell_height: config.cell_height,
    };
    let mut field = builder.build()?;
    field.populate_from_trimesh(solids, config.walkable_height, config.walkable_climb)?;
    let mut field = field.into_compact(config.walkable_height, config.walkable_climb)?;

    let Aabb3d { min, max } = config.aabb;
    let sea = Transform::from_translation(min.midpoint(max).with_y(min.y));
    field.mark_convex_poly_area(&barred(sea, (max - min).with_y(level.sea_m - min.y)));
    for trigger in &level.triggers {
        if let Effect::Hurt(_) = trigger.part.effect {
            field.mark_convex_poly_area(&barred(trigger.place.pose().into(), trigger.part.size));
        }
    }
    // Enemies work no fixtures, so they keep out of doorways and lift shafts.
    for marker in &level.fixtures {
        let size = match marker.part.kind {
            FixtureKind::Door => Vec3::new(1.4, 2.0, 0.4),
            FixtureKind::Lift => Vec3::new(2.0, 2.0, 2.0),
            _ => continue,
        };
        field.mark_convex_poly_area(&barred(marker.place.pose().into(), size));
    }
    field.erode_walkable_area(config.walkable_radius);
    field.build_distance_field();
    field.build_regions(0, config.min_region_area, config.merge_region_area)?;
    Ok(field)
}

/// A box that nobody walks in.
fn barred(base: Transform, size: Vec3) -> ConvexVolume {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let corner = |(x, z)| (base * (Vec3::new(x, 0.0, z) * size)).xz();
    ConvexVolume {
        vertices: corners.map(corner).to_vec(),
        min_y: base.translation.y - 0.5,
        max_y: base.translation.y + size.y,
        area: AreaType::NOT_WALKABLE,
    }
}

fn for_landmass(mesh: &PolygonNavmesh, detail: DetailNavmesh) -> NavigationMesh<YUp> {
    let cell = Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let vertices = mesh.vertices.iter();
    let heights = detail.meshes.iter().map(|part| HeightPolygon {
        base_vertex_index: part.base_vertex_index,
        vertex_count: part.vertex_count,
        base_triangle_index: part.base_triangle_index,
        triangle_count: part.triangle_count,
    });
    NavigationMesh {
        vertices: vertices
            .map(|v| mesh.aabb.min + v.as_vec3() * cell)
            .collect(),
        polygons: mesh
            .polygons()
            .map(|p| p.map(usize::from).collect())
            .collect(),
        polygon_type_indices: vec![0; mesh.polygon_count()],
        height_mesh: Some(HeightNavigationMesh {
            polygons: heights.collect(),
            vertices: detail.vertices,
            triangles: detail.triangles,
        }),
    }
}

/// Skerry's axes, for landmass, which has Z up and another version of glam.
struct YUp;

impl CoordinateSystem for YUp {
    type Coordinate = Vec3;
    type SampleDistance = PointSampleDistance3d;

    const FLIP_POLYGONS: bool = false;

    fn to_landmass(v: &Vec3) -> landmass::Vec3 {
        landmass::Vec3::new(v.x, -v.z, v.y)
    }

    fn from_landmass(v: &landmass::Vec3) -> Vec3 {
        Vec3::new(v.x, v.z, -v.y)
    }
}
