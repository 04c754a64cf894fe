//! Occlusion culling: whatever lies wholly behind one large face is not drawn.

use std::cmp::Reverse;

use bevy::math::bounding::BoundingSphere;
use bevy::math::{Affine3A, FloatOrd};
use bevy::prelude::*;

use crate::base::math::edges;

/// A smaller face seldom hides anything.
const LEAST_AREA_M2: f32 = 1.0;
/// Only so many of those that loom largest are tested against, if they fill this much of the view.
const MOST_OCCLUDERS: usize = 40;
const LEAST_SR: f32 = 0.01;
/// The near plane might cut a face that is nearer than this.
const NEAREST_M: f32 = 0.1;

/// A large, convex and opaque face.
#[derive(Clone)]
pub(super) struct Occluder {
    /// Anticlockwise, from in front.
    corners: Vec<Vec3A>,
    pub bounds: BoundingSphere,
    /// Its normal, times its area.
    area_m2: Vec3A,
}

impl Occluder {
    /// `None` if it is too small to be worth it.
    pub fn of(corners: Vec<Vec3A>) -> Option<Self> {
        let first = *corners.first()?;
        let fan = corners
            .windows(2)
            .map(|it| (it[0] - first).cross(it[1] - first));
        let area_m2 = fan.sum::<Vec3A>() / 2.0;
        (area_m2.length() >= LEAST_AREA_M2).then(|| Self {
            bounds: BoundingSphere::from_point_cloud(Isometry3d::IDENTITY, &corners),
            corners,
            area_m2,
        })
    }

    /// It is `None` if it has been mirrored, or shrunk too far.
    pub fn placed(&self, pose: Affine3A) -> Option<Self> {
        let corners = self.corners.iter().map(|&it| pose.transform_point3a(it));
        Self::of(corners.collect()).filter(|_| pose.matrix3.determinant() > 0.0)
    }

    /// Roughly its solid angle, if the eye is in front of it.
    fn looming_sr(&self, eye: Vec3A) -> Option<f32> {
        let (offset, area_m2) = (eye - self.bounds.center, self.area_m2.length());
        let height_m = (eye - self.corners[0]).dot(self.area_m2) / area_m2;
        let range_m = offset.length();
        (height_m > NEAREST_M)
            .then(|| area_m2 * height_m / (range_m * (range_m * range_m + area_m2 / 4.0)))
    }

    /// The planes round what it hides, facing out.
    fn shadow(&self, eye: Vec3A) -> impl Iterator<Item = Vec4> {
        let plane = |normal: Vec3A, through: Vec3A| {
            let normal = normal.normalize_or_zero();
            normal.extend(-normal.dot(through))
        };
        let sides =
            edges(&self.corners).map(move |(from, to)| plane((from - eye).cross(to - eye), eye));
        [plane(self.area_m2, self.corners[0])]
            .into_iter()
            .chain(sides)
    }
}

/// All that is hidden from one eye.
#[derive(Default)]
pub(super) struct Occlusion(Vec<Vec<Vec4>>);

impl Occlusion {
    pub fn of<'a>(occluders: impl Iterator<Item = &'a Occluder>, eye: Vec3A) -> Self {
        let looming =
            occluders.filter_map(|it| Some((it.looming_sr(eye).filter(|&it| it > LEAST_SR)?, it)));
        let mut looming = Vec::from_iter(looming);
        looming.sort_unstable_by_key(|&(looming_sr, _)| Reverse(FloatOrd(looming_sr)));
        let largest = looming.into_iter().take(MOST_OCCLUDERS);
        Self(largest.map(|(_, it)| it.shadow(eye).collect()).collect())
    }

    pub fn hides(&self, ball: BoundingSphere) -> bool {
        let (centre, depth_m) = (ball.center.extend(1.0), -ball.radius());
        (self.0.iter()).any(|shadow| shadow.iter().all(|plane| plane.dot(centre) < depth_m))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// It is 4 m wide and 2 m high, and faces +Z.
    fn wall() -> Occluder {
        let corners = [(-2.0, -1.0), (2.0, -1.0), (2.0, 1.0), (-2.0, 1.0)];
        Occluder::of(corners.map(|(x, y)| Vec3A::new(x, y, 0.0)).into()).unwrap()
    }

    fn hides(eye: Vec3A, centre: Vec3A, radius: f32) -> bool {
        Occlusion::of([wall()].iter(), eye).hides(BoundingSphere::new(centre, radius))
    }

    #[test]
    fn a_wall_hides_what_is_wholly_behind_it_from_an_eye_that_is_in_front() {
        let (eye, behind) = (Vec3A::Z * 3.0, Vec3A::NEG_Z * 3.0);
        assert!(hides(eye, behind, 1.8) && !hides(eye, behind, 2.0));
        assert!(!hides(behind, eye, 0.1) && !hides(Vec3A::Z * 0.05, behind, 0.1));
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn no_point_of_a_hidden_ball_can_be_seen(
            eye in (-3.0..3f32, -2.0..2f32, 0.2..5f32), centre in (-3.0..3f32, -2.0..2f32, -5.0..1f32), radius in 0.0..1f32,
        ) {
            let (eye, centre) = (Vec3A::from(eye), Vec3A::from(centre));
            let is_behind = |point: Vec3A| {
                let crossing = eye.lerp(point, eye.z / (eye.z - point.z));
                point.z < 0.0 && crossing.x.abs() < 2.0 && crossing.y.abs() < 1.0
            };
            let mut rim = Vec3A::AXES.into_iter().flat_map(|it| [it, -it]).map(|it| centre + it * radius);
            prop_assert!(!hides(eye, centre, radius) || rim.all(is_behind));
            prop_assert_eq!(hides(eye, centre, 0.0), is_behind(centre));
        }
    }
}
