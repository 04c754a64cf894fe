//! A convex collider that things rest steadily on, and with. For a contact, parry's own gives only the
//! first four corners of a face. That is half of an octagon, so a bottle rocks on a barrel until it falls.

use bevy::math::Vec3;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use bevy_rapier3d::parry::mass_properties::MassProperties;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use bevy_rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
    ShapeType, SharedShape, SupportMap, TypedShape,
};

use crate::base::math::Convex;

/// The radius of a bottle's foot, near enough. A face that is no larger is all contact.
const FOOT_M: f32 = 0.05;

pub(super) fn shape_of(solid: &Convex) -> SharedShape {
    SharedShape::new(Hull(solid.hull().clone()))
}

#[derive(Clone)]
struct Hull(ConvexPolyhedron);

impl SupportMap for Hull {
    fn local_support_point(&self, way: Vec3) -> Vec3 {
        self.0.local_support_point(way)
    }
}

impl PolygonalFeatureMap for Hull {
    fn local_support_feature(&self, way: Vec3, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(way, Vec3::ZERO, feature);
    }

    /// The four corners of the face that best surround the contact.
    fn local_support_feature_toward(&self, way: Vec3, near: Vec3, feature: &mut PolygonalFeature) {
        let Self(hull) = self;
        hull.local_support_feature(way, feature);
        let face = &hull.faces()[feature.fid.unpack().unwrap_face() as usize];
        let (first, count) = (
            face.first_vertex_or_edge as usize,
            face.num_vertices_or_edges as usize,
        );
        if count <= 4 {
            return;
        }
        let corners = &hull.vertices_adj_to_face()[first..];
        let edges = &hull.edges_adj_to_face()[first..];
        let point = |index: usize| hull.points()[corners[index] as usize];
        let middle = (0..count).map(point).sum::<Vec3>() / count as f32;
        let near = near.move_towards(middle, FOOT_M);
        let gap = |&index: &usize| point(index).distance_squared(near);
        let nearest = (0..count)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0);
        // A square for a contact in the middle, and a narrower kite for one near the rim.
        let kites = (1..=count / 4)
            .map(|step| [0, step, count / 2, count - step].map(|it| (nearest + it) % count));
        let room_m = |kite: &[usize; 4]| {
            let sides = (0..4).map(|side| (point(kite[side]), point(kite[(side + 1) % 4])));
            let rooms = sides.map(|(from, to)| {
                (to - from)
                    .normalize_or_zero()
                    .cross(near - from)
                    .dot(face.normal)
            });
            rooms.fold(f32::MAX, f32::min)
        };
        let best = kites.max_by(|a, b| room_m(a).total_cmp(&room_m(b)));
        for (slot, index) in best.into_iter().flatten().enumerate() {
            feature.vertices[slot] = point(index);
            feature.vids[slot] = PackedFeatureId::vertex(corners[index]);
            feature.eids[slot] = PackedFeatureId::edge(edges[index]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl Shape for Hull {
    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        Some(Box::new(Self(self.0.clone().scaled(scale)?)))
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.0.as_typed_shape()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.0.as_support_map()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.0.compute_aabb(pose)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn ccd_thickness(&self) -> f32 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.0.ccd_angular_thickness()
    }
}

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        furthest: f32,
        is_solid: bool,
    ) -> Option<RayIntersection> {
        self.0
            .cast_local_ray_and_get_normal(ray, furthest, is_solid)
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vec3, is_solid: bool) -> PointProjection {
        self.0.project_local_point(point, is_solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}
