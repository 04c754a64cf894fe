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

use super::doorways::{Doorways, OpenDoors, THRESHOLD};
use super::polygon::{self, Polygon};
use crate::base::math::Pose;
use crate::content::Content;
use crate::content::level::Level;
use crate::state::parts::{FixtureKind, TriggerEffect};

/// The solid part of a level may be this wide, deep and high.
const WIDEST_M: f32 = 250.0;
/// Round the edges of all its regions. rerecast counts them in 16 bits.
const MOST_CORNERS: usize = u16::MAX as usize;
/// How far from the mesh a goal may be. A player can hug a wall, or stand on a crate.
const GOAL_SLACK_M: f32 = 2.5;
const STANDING_SLACK_M: f32 = 0.3;
const VEERS_DEG: [f32; 5] = [0.0, 40.0, -40.0, 75.0, -75.0];
/// Cells are no wider than this, so that a doorway is several of them.
const WIDEST_CELL_M: f32 = 0.12;
/// The width of a doorway that is always on the mesh.
const GANGWAY_M: f32 = 0.5;
/// The floor round an open door's leaf, and the middle of that from its hinge. A path keeps off it
/// if it can, but a door in a corridor must not cut the corridor.
const LEAF: Vec3 = Vec3::new(1.7, 2.0, 0.7);
const LEAF_MIDDLE: Vec3 = Vec3::new(0.65, 0.0, 0.0);
const LEAF_AREA: AreaType = AreaType(100);
const LEAF_COST: f32 = 20.0;
/// What a metre of a shut doorway counts as. It is not endless, so that a path can start in one.
const SHUT_COST: f32 = 1000.0;

/// Where a body on foot can go.
pub struct Navmesh {
    islands: Archipelago<YUp>,
    polygons: Vec<Polygon>,
    pub doorways: Doorways,
}

impl Navmesh {
    /// For a body of this radius and height.
    pub(super) fn build(level: &Level, content: &Content, size_m: Vec2) -> anyhow::Result<Self> {
        let mut solids = solids(level);
        let config = config(&solids, size_m, content)?;
        solids.mark_walkable_triangles(config.walkable_slope_angle);
        let doorways = Doorways::of(level);
        let field = walkable_field(solids, &config, (level, &doorways), content)?;
        let mut contours = field.build_contours(
            config.max_simplification_error,
            config.max_edge_len,
            config.contour_flags,
        );
        super::holes::bridge(&mut contours.contours);
        let corners: usize = contours.contours.iter().map(|it| it.vertices.len()).sum();
        ensure!(
            corners <= MOST_CORNERS,
            "the floor has {corners} corners, and the limit is {MOST_CORNERS}; join small solid shapes, or give them `solid = false`"
        );
        let polygons = contours.into_polygon_mesh(config.max_vertices_per_polygon)?;
        let (spacing, error) = (config.detail_sample_dist, config.detail_sample_max_error);
        let detail = DetailNavmesh::new(&polygons, &field, spacing, error)?;

        let mesh = for_landmass(&polygons, detail);
        let corners = |ring: &Vec<usize>| ring.iter().map(|&it| mesh.vertices[it]).collect();
        let polygons = mesh
            .polygons
            .iter()
            .map(corners)
            .map(Polygon::new)
            .collect();
        let mesh = Arc::new(mesh.validate()?);
        let mut islands = Archipelago::new(ArchipelagoOptions::from_agent_radius(1.0));
        islands.add_island(Island::new(landmass::Transform::default(), mesh));
        islands.set_type_index_cost(LEAF_AREA.0.into(), LEAF_COST)?;
        // Queries fail until this has run.
        islands.update(0.0);
        Ok(Self {
            islands,
            polygons,
            doorways,
        })
    }

    /// The corners of each of its polygons.
    pub fn outlines(&self) -> impl Iterator<Item = &[Vec3]> {
        self.polygons.iter().map(|it| &it.corners[..])
    }

    /// The nearest point of the mesh, if there is one close by.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let nearest = self.islands.sample_point(point, &slack(GOAL_SLACK_M));
        nearest.ok().map(|sampled| sampled.point())
    }

    /// Whether `point` is on the mesh, or as good as.
    pub fn holds(&self, point: Vec3) -> bool {
        self.islands
            .sample_point(point, &slack(STANDING_SLACK_M))
            .is_ok()
    }

    /// Where a small stride ends, kept on the mesh, unless it would press into a shut door. One that
    /// begins off the mesh leads back to it.
    pub fn step(&self, from: Vec3, stride: Vec3, open: OpenDoors) -> Option<Vec3> {
        let close_by = PointSampleDistance3d {
            vertical_preference_ratio: 20.0,
            distance_above: 0.6,
            distance_below: 0.6,
            ..slack(stride.length() + 0.01)
        };
        // landmass can fail to find an edge that is close by, which would pin a walker there.
        let on_mesh = VEERS_DEG.into_iter().find_map(|veer_deg| {
            let veered = Quat::from_rotation_y(veer_deg.to_radians()) * stride;
            let to = from + veered * ops::cos(veer_deg.to_radians());
            self.islands.sample_point(to, &close_by).ok()
        });
        let back = || Some(from.move_towards(self.nearest(from)?, stride.length()));
        let to = on_mesh.map(|sampled| sampled.point()).or_else(back)?;
        (!self.doorways.stop(from, to, open)).then_some(to)
    }

    /// The corners of the shortest way between the points of the mesh nearest to these two, with
    /// every door shut.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        self.path_through(from, to, OpenDoors::default())
    }

    /// The same, with these doors open.
    pub fn path_through(&self, from: Vec3, to: Vec3, open: OpenDoors) -> Option<Vec<Vec3>> {
        let sample = |point| self.islands.sample_point(point, &slack(GOAL_SLACK_M)).ok();
        let (from, end) = (sample(from)?, sample(to)?.point());
        // landmass never finishes a path whose end is on an edge, if rounding puts it just outside.
        // So it is given one that is well inside, and the true end is put back.
        let straight_down = PointSampleDistance3d {
            vertical_preference_ratio: 1000.0,
            ..slack(0.001)
        };
        let inside = polygon::well_inside(&self.polygons, end)?;
        let to = self.islands.sample_point(inside, &straight_down).ok()?;
        let shut = self.doorways.shut(open);
        let costs: HashMap<_, _> = shut
            .map(|(door, _)| (area_of(door).0.into(), SHUT_COST))
            .collect();
        let steps = self
            .islands
            .find_path(&from, &to, &costs, PermittedAnimationLinks::All)
            .ok()?;
        let corner = |step| match step {
            PathStep::Waypoint(point) => point,
            PathStep::AnimationLink { end_point, .. } => end_point,
        };
        let mut corners: Vec<Vec3> = steps.into_iter().map(corner).collect();
        *corners.last_mut()? = end;
        let is_cut = |leg: &[Vec3]| self.doorways.cut(leg[0], leg[1], open);
        (!corners.windows(2).any(is_cut)).then_some(corners)
    }
}

/// Each doorway's floor is an area of its own, which a search can put a price on.
fn area_of(doorway: usize) -> AreaType {
    AreaType(doorway as u8 + 1)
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

fn config(solids: &TriMesh, size_m: Vec2, content: &Content) -> anyhow::Result<Config> {
    let Aabb3d { min, max } = solids.compute_aabb().context("nothing is solid")?;
    ensure!(
        (max - min).max_element() <= WIDEST_M,
        "the solid shapes span more than {WIDEST_M} m; give distant ones `solid = false`"
    );
    let body = &content.tuning.body;
    let (agent_radius, agent_height) = size_m.into();
    let builder = ConfigBuilder {
        aabb: Aabb3d {
            min: min - Vec3::ONE,
            max: max + Vec3::new(1.0, agent_height, 1.0),
        },
        agent_radius,
        agent_height,
        cell_size_fraction: (agent_radius / WIDEST_CELL_M).ceil().min(4.0),
        cell_height_fraction: 7.0,
        walkable_climb: body.step_m,
        walkable_slope_angle: body.slope_deg.to_radians(),
        max_simplification_error: 0.9,
        edge_max_len_factor: 16,
        ..default()
    };
    Ok(builder.build())
}

/// The floor, less the sea, the hazards, the lifts and a body's width from every edge, in regions.
fn walkable_field(
    solids: TriMesh,
    config: &Config,
    (level, doorways): (&Level, &Doorways),
    content: &Content,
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
        if let TriggerEffect::Hurt(_) = trigger.part.effect {
            field.mark_convex_poly_area(&barred(trigger.place.pose().into(), trigger.part.size));
        }
    }
    // Enemies work no fixtures. They keep out of lift shafts, and go through doors that stand open.
    for marker in &level.fixtures {
        let base = marker.place.pose().into();
        match (marker.part.kind, doorways.index_of(&marker.id)) {
            (FixtureKind::Door, Some(index)) => {
                let door = &content.mechanisms[&marker.part];
                let hinge = door.pose(&marker.part, marker.place, 1.0);
                let leaf = hinge * Pose::new(LEAF_MIDDLE, Quat::IDENTITY);
                field.mark_convex_poly_area(&ConvexVolume {
                    area: LEAF_AREA,
                    ..barred(leaf.into(), LEAF)
                });
                field.mark_convex_poly_area(&ConvexVolume {
                    area: area_of(index),
                    ..barred(base, THRESHOLD)
                });
            }
            (FixtureKind::Door, None) => field.mark_convex_poly_area(&barred(base, THRESHOLD)),
            (FixtureKind::Lift, _) => field.mark_convex_poly_area(&barred(base, Vec3::splat(2.0))),
            _ => {}
        }
    }
    let whole = field.clone();
    field.erode_walkable_area(config.walkable_radius);
    reopen_doorways(&mut field, whole, level, doorways);
    field.build_distance_field();
    field.build_regions(0, config.min_region_area, config.merge_region_area)?;
    Ok(field)
}

/// Eroding leaves two or three cells of a doorway, as the grid happens to fall, which is too few to
/// be sure of a polygon. So the middle of each is put back.
fn reopen_doorways(
    eroded: &mut CompactHeightfield,
    mut whole: CompactHeightfield,
    level: &Level,
    doorways: &Doorways,
) {
    const MARKED: AreaType = AreaType(101);
    let areas = whole.areas.clone();
    for door in level
        .fixtures
        .iter()
        .filter(|it| doorways.index_of(&it.id).is_some())
    {
        whole.mark_convex_poly_area(&ConvexVolume {
            area: MARKED,
            ..barred(door.place.pose().into(), THRESHOLD.with_x(GANGWAY_M))
        });
    }
    for (index, _) in whole
        .areas
        .iter()
        .enumerate()
        .filter(|&(_, &area)| area == MARKED)
    {
        eroded.areas[index] = areas[index];
    }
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
        polygon_type_indices: mesh.areas.iter().map(|area| area.0.into()).collect(),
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
