//! Convex solids, held as the planes that bound them.

use bevy::prelude::*;
use bevy_rapier3d::parry::query::{Ray, RayCast};
use bevy_rapier3d::parry::shape::ConvexPolyhedron;
use bevy_rapier3d::parry::transformation::try_convex_hull;

use super::Pose;

/// Points this near a plane lie on it.
const ON_PLANE_M: f32 = 1e-4;
/// Edges flatter than this (the cosine of 50°) are left sharp.
const FLATTEST_CHAMFERED_COS: f32 = 0.64;

/// The points `p` for which `normal · p = offset`. The normal points outwards.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    /// The same plane, on a thing in this pose.
    pub fn placed(self, pose: Pose) -> Self {
        let normal = pose.rotation * self.normal;
        let offset = self.offset + normal.dot(pose.position);
        Self { normal, offset }
    }

    pub fn height_of(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    fn holds(self, points: &[Vec3]) -> bool {
        points.iter().all(|&p| self.height_of(p).abs() < ON_PLANE_M)
    }

    /// The part of a convex polygon that is behind this plane.
    fn clip(self, polygon: &[Vec3]) -> Vec<Vec3> {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (a, b) in edges(polygon) {
            let (height_a, height_b) = (self.height_of(a), self.height_of(b));
            if height_a < ON_PLANE_M {
                kept.push(a);
            }
            if height_a.min(height_b) <= -ON_PLANE_M && height_a.max(height_b) >= ON_PLANE_M {
                kept.push(a.lerp(b, height_a / (height_a - height_b)));
            }
        }
        kept
    }
}

/// Each corner of a polygon, with the next.
pub fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().copied().zip(next.copied())
}

fn extent(points: &[Vec3]) -> Vec3 {
    let points = || points.iter().copied();
    points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)
}

/// One side of a solid.
#[derive(Clone, Debug)]
pub struct Face {
    pub plane: Plane,
    /// Anticlockwise, seen from outside.
    pub corners: Vec<Vec3>,
    /// Whether this face was cut from an edge by [`Convex::chamfered`].
    pub is_chamfer: bool,
}

/// A convex solid.
#[derive(Clone, Debug)]
pub struct Convex {
    pub faces: Vec<Face>,
    hull: ConvexPolyhedron,
}

impl Convex {
    /// The smallest solid round `points`, or `None` if they enclose no volume.
    pub fn around(points: &[Vec3]) -> Option<Self> {
        // parry takes a very thin solid for a flat one, so the hull is found with each axis stretched.
        let size = Some(extent(points)).filter(|size| size.min_element() > ON_PLANE_M)?;
        let stretched: Vec<Vec3> = points.iter().map(|point| point / size).collect();
        let (corners, triangles) = try_convex_hull(&stretched).ok()?;
        let corners: Vec<Vec3> = corners.iter().map(|corner| corner * size).collect();
        let mut planes: Vec<Plane> = Vec::new();
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|index| corners[index as usize]);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else {
                continue;
            };
            if !planes.iter().any(|plane| plane.holds(&[a, b, c])) {
                let offset = normal.dot(a);
                planes.push(Plane { normal, offset });
            }
        }
        let hull = ConvexPolyhedron::from_convex_mesh(corners, &triangles)?;
        let solid = Self::bounded_by(&planes, planes.len(), hull);
        (solid.faces.len() >= 4).then_some(solid)
    }

    /// The same, round only the furthest point in each of 26 directions and the rim of a flat base or
    /// top. Every contact costs in proportion to a hull's corners, and a model's own hull has many more.
    pub fn around_outermost(points: &[Vec3]) -> Option<Self> {
        let size = extent(points);
        let ways = [-100, -1, 0, 1, 100]
            .into_iter()
            .flat_map(|y| (0..9).map(move |it| IVec3::new(it % 3 - 1, y, it / 3 - 1)));
        let furthest = |way: IVec3| {
            let reach = |point: &Vec3| (point / size).dot(way.as_vec3());
            points
                .iter()
                .copied()
                .max_by(|a, b| reach(a).total_cmp(&reach(b)))
        };
        Self::around(&Vec::from_iter(
            ways.filter(|&way| way != IVec3::ZERO).filter_map(furthest),
        ))
    }

    /// Cuts a square on each plane down by all the others. Planes from `first_chamfer` on are chamfers.
    fn bounded_by(planes: &[Plane], first_chamfer: usize, hull: ConvexPolyhedron) -> Self {
        let reach = hull.points().iter().map(|p| p.length()).fold(0.0, f32::max);
        let face_on = |(index, &plane): (usize, &Plane)| {
            let across = plane.normal.any_orthonormal_vector() * reach * 1.5;
            let up = plane.normal.cross(across);
            let square = [-across - up, across - up, across + up, up - across];
            let square = square.map(|corner| corner + plane.normal * plane.offset);
            let others = planes.iter().enumerate().filter(|(i, _)| *i != index);
            let corners = others.fold(square.to_vec(), |kept, (_, other)| other.clip(&kept));
            (corners.len() >= 3).then_some(Face {
                plane,
                corners,
                is_chamfer: index >= first_chamfer,
            })
        };
        let faces = planes.iter().enumerate().filter_map(face_on).collect();
        Self { faces, hull }
    }

    /// Its shape for physics, which has no chamfers.
    pub fn hull(&self) -> &ConvexPolyhedron {
        &self.hull
    }

    /// How far along a unit direction a ray from outside meets it, and the normal there.
    pub fn ray(&self, from: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
        let hit =
            self.hull()
                .cast_local_ray_and_get_normal(&Ray::new(from, way), f32::MAX, true)?;
        Some((hit.time_of_impact, hit.normal))
    }

    /// The faces as triangles, anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.faces.iter().flat_map(|face| {
            let fan = face.corners[1..].windows(2);
            fan.map(|pair| [face.corners[0], pair[0], pair[1]])
        })
    }

    /// The size of the smallest upright box round the solid.
    pub fn size(&self) -> Vec3 {
        extent(self.hull.points())
    }

    /// The middle one of its three sizes, which is small for a pole and large for a wall.
    pub fn breadth(&self) -> f32 {
        let size = self.size();
        size.element_sum() - size.min_element() - size.max_element()
    }

    /// What it has in common with a copy of itself that is turned about Y.
    pub fn cut_by_itself(&self, turn_rad: f32) -> Self {
        let turn = Pose::new(Vec3::ZERO, Quat::from_rotation_y(turn_rad));
        let own = self.faces.iter().map(|face| face.plane);
        let turned = own
            .clone()
            .filter(|it| it.normal.y.abs() < 0.9999)
            .map(|it| it.placed(turn));
        let planes = Vec::from_iter(own.chain(turned));
        Self::bounded_by(&planes, planes.len(), self.hull.clone())
    }

    /// With every sharp edge cut back by `depth_m`.
    pub fn chamfered(&self, depth_m: f32) -> Self {
        let mut planes: Vec<Plane> = self.faces.iter().map(|face| face.plane).collect();
        for (index, face) in self.faces.iter().enumerate() {
            for other in &self.faces[index + 1..] {
                let (normal, other_normal) = (face.plane.normal, other.plane.normal);
                let shared = edges(&face.corners).find(|&(a, b)| other.plane.holds(&[a, b]));
                if let Some((corner, _)) = shared
                    && normal.dot(other_normal) < FLATTEST_CHAMFERED_COS
                    && let Some(normal) = (normal + other_normal).try_normalize()
                {
                    let offset = normal.dot(corner) - depth_m;
                    planes.push(Plane { normal, offset });
                }
            }
        }
        Self::bounded_by(&planes, self.faces.len(), self.hull.clone())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn volume(solid: &Convex) -> f32 {
        let cones = solid.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0);
        cones.sum()
    }

    fn cube() -> Convex {
        let corner = |i: u8| Vec3::from([1, 2, 4].map(|bit| f32::from(i & bit != 0)));
        Convex::around(&(0..8).map(corner).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_cube_has_six_faces_and_gains_twelve_when_chamfered() {
        assert_eq!(cube().faces.len(), 6);
        assert!((volume(&cube()) - 1.0).abs() < 1e-4);
        assert_eq!(cube().chamfered(0.05).faces.len(), 18);
    }

    #[test]
    fn the_outermost_points_of_a_barrel_keep_its_narrow_base_flat() {
        let ring = |(y, radius)| {
            (0..12u8).map(move |it| {
                Quat::from_rotation_y(f32::from(it) * std::f32::consts::FRAC_PI_6)
                    * Vec3::new(radius, y, 0.0)
            })
        };
        let barrel = Vec::from_iter(
            [(0.0, 0.2), (0.1, 0.5), (1.0, 0.5)]
                .into_iter()
                .flat_map(ring),
        );
        assert!(
            Convex::around_outermost(&barrel)
                .unwrap()
                .faces
                .iter()
                .any(|it| it.plane.normal.y < -0.9999)
        );
    }

    #[test]
    fn flat_points_make_no_solid() {
        let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        assert!(Convex::around(&square).is_none());
        assert!(Convex::around(&[Vec3::ONE; 5]).is_none());
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_hull_is_closed_and_holds_its_points(
            points in prop::collection::vec(prop::array::uniform3(-20..20i8), 8..24),
        ) {
            let points: Vec<Vec3> = points.iter().map(|p| Vec3::from(p.map(f32::from)) / 10.0).collect();
            let solid = Convex::around(&points).unwrap();
            for face in &solid.faces {
                prop_assert!(points.iter().all(|&p| face.plane.height_of(p) < 1e-3));
            }
            let cut = solid.chamfered(0.02);
            for solid in [&solid, &cut] {
                let gap: Vec3 = solid.triangles().map(|[a, b, c]| (b - a).cross(c - a)).sum();
                prop_assert!(gap.length() < 0.02, "the faces leave a gap of {gap}");
            }
            prop_assert!(0.0 < volume(&cut) && volume(&cut) < volume(&solid));
        }
    }
}
