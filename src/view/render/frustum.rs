//! Frustum and occlusion culling, and the choice of LOD, for one camera.

use std::sync::Arc;

use bevy::math::FloatPow;
use bevy::math::bounding::BoundingSphere;
use bevy::prelude::*;

use super::mesh::{Geometry, Lod};
use super::occlusion::{Occluder, Occlusion};

/// Anything finer is left out. It would cover few of MSAA's samples, and only ever shimmer.
const FINEST_PX: f32 = 1.0 / 3.0;

pub(super) struct Frustum {
    pub eye: Vec3A,
    /// The four sides of the view, facing in.
    sides: [Vec4; 4],
    /// The width of the finest thing worth drawing, a metre away.
    finest_m: f32,
    furthest_m: f32,
    /// The sides of a part of the view that is not drawn.
    hole: Option<[Vec4; 4]>,
    occlusion: Arc<Occlusion>,
}

impl Frustum {
    pub fn new(clip_from_view: Mat4, world_from_view: Mat4, height_px: u32) -> Self {
        Self {
            eye: Vec3A::from_vec4(world_from_view.w_axis),
            sides: sides(clip_from_view * world_from_view.inverse()),
            hole: None,
            furthest_m: f32::INFINITY,
            finest_m: FINEST_PX * 2.0 / (clip_from_view.y_axis.y * height_px as f32),
            occlusion: default(),
        }
    }

    pub fn ending_at(self, furthest_m: f32) -> Self {
        Self { furthest_m, ..self }
    }

    /// The same view, less what these hide.
    pub fn behind<'a>(self, occluders: impl Iterator<Item = &'a Occluder>) -> Self {
        let occlusion = Occlusion::of(occluders.filter(|it| self.holds(it.bounds)), self.eye);
        Self {
            occlusion: occlusion.into(),
            ..self
        }
    }

    /// The same view, less what is hidden from a wider one of the same eye.
    pub fn within(self, wider: &Self) -> Self {
        Self {
            occlusion: wider.occlusion.clone(),
            ..self
        }
    }

    /// The same view, less the solids that lie wholly in a narrower one.
    pub fn round(self, clip_from_world: Option<Mat4>) -> Self {
        Self {
            hole: clip_from_world.map(sides),
            ..self
        }
    }

    /// Whether some of a ball is in view, and not hidden.
    pub fn shows(&self, ball: BoundingSphere) -> bool {
        self.holds(ball) && !self.occlusion.hides(ball)
    }

    pub fn holds(&self, ball: BoundingSphere) -> bool {
        let centre = ball.center.extend(1.0);
        (self.sides.iter()).all(|side| side.dot(centre) > -ball.radius())
            && ball.center.distance_squared(self.eye) < (self.furthest_m + ball.radius()).squared()
    }

    /// For a solid thing with these bounds and chamfers this deep. `None` if it is too small to see, or in the hole.
    pub fn lod(&self, ball: BoundingSphere, chamfer_m: f32) -> Option<Lod> {
        let finest_m = (ball.center.distance(self.eye) - ball.radius()) * self.finest_m;
        let is_within = |side: &Vec4| side.dot(ball.center.extend(1.0)) > ball.radius();
        let is_in_hole = self.hole.is_some_and(|sides| sides.iter().all(is_within));
        (ball.radius() * 2.0 > finest_m && !is_in_hole).then_some(match chamfer_m > finest_m {
            true => Lod::Chamfered,
            false => Lod::Plain,
        })
    }

    /// Gives the indices of each face of some scenery that is in view and turned this way. Near
    /// things come first, so that depth spares the pixels behind them.
    pub fn pick(&self, scenery: &Geometry, mut take: impl FnMut(&[u32])) {
        let clusters = scenery.clusters.iter().filter(|it| self.shows(it.bounds));
        let in_view = clusters
            .flat_map(|it| &it.solids)
            .filter(|it| self.shows(it.bounds));
        let seen = in_view.filter_map(|it| {
            let far_m = it.bounds.center.distance(self.eye) + it.bounds.radius();
            Some((far_m.to_bits(), it, self.lod(it.bounds, it.chamfer_m)?))
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_unstable_by_key(|&(far, ..)| far);
        for (_, solid, lod) in seen {
            let level = &scenery.lods[lod as usize];
            for facet in &level.facets[solid.facets[lod as usize].clone()] {
                if facet
                    .plane
                    .is_none_or(|it| it.height_of(self.eye.into()) > 0.0)
                {
                    take(&level.indices[facet.indices.clone()]);
                }
            }
        }
    }
}

fn sides(clip_from_world: Mat4) -> [Vec4; 4] {
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
    [w + x, w - x, w + y, w - y].map(|side| side / side.xyz().length())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::level::Level;
    use crate::content::{Content, Files};
    use crate::view::render::{LodMesh, MeshBuilder};

    static RANGE: LazyLock<LodMesh> = LazyLock::new(|| {
        let level = Level::load("range", &Content::load(Files::default()).unwrap()).unwrap();
        let mut mesh_builder = MeshBuilder::default();
        level
            .scenery
            .pieces
            .iter()
            .for_each(|it| mesh_builder.add(it));
        mesh_builder.into_mesh().unwrap()
    });

    fn picked(perspective: Mat4, pose: Mat4, height_px: u32) -> HashSet<Vec<u32>> {
        let mut triangles = HashSet::new();
        Frustum::new(perspective, pose, height_px).pick(&RANGE.0, |it| {
            triangles.extend(it.chunks(3).map(<[u32]>::to_vec))
        });
        triangles
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::base::math::seeded() })]

        #[test]
        fn every_triangle_in_view_and_turned_to_the_eye_is_picked_and_none_that_is_turned_away(
            x in -10.0..10f32, z in -30.0..9f32, yaw in -3.2..3.2f32, pitch in -1.0..1f32,
        ) {
            let eye = Vec3::new(x, 1.6, z);
            let pose = Mat4::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.2), eye);
            let perspective = Mat4::perspective_infinite_reverse_rh(1.6, 0.9, 0.03);
            let picked = picked(perspective, pose, u32::MAX);
            let level = &RANGE.0.lods[0];
            let faces = level.facets.iter().map(|it| (it.plane.expect("nothing on the range sways").normal, &level.indices[it.indices.clone()]));
            for (normal, triangle) in faces.flat_map(|(normal, indices)| indices.chunks(3).map(move |it| (normal, it))) {
                let corner = |index: usize| RANGE.0.vertices[triangle[index] as usize];
                let middle = (0..3).map(|it| Vec3::from(corner(it).position)).sum::<Vec3>() / 3.0;
                let facing = normal.dot(eye - middle);
                let clip = perspective * pose.inverse() * middle.extend(1.0);
                if facing > 0.01 && clip.xy().abs().max_element() < clip.w {
                    prop_assert!(picked.contains(triangle), "{middle} is missing");
                }
                prop_assert!(facing > -0.01 || !picked.contains(triangle));
            }
        }
    }

    #[test]
    fn a_headset_sees_the_deepest_chamfers_from_100_metres_and_a_small_texture_does_not() {
        let perspective = Mat4::perspective_infinite_reverse_rh(1.7, 0.9, 0.03);
        let wall = BoundingSphere::new(Vec3::NEG_Z * 100.0, 5.0);
        let lod = |height_px| Frustum::new(perspective, Mat4::IDENTITY, height_px).lod(wall, 0.035);
        assert_eq!(
            [2240, 540].map(lod),
            [Some(Lod::Chamfered), Some(Lod::Plain)]
        );
    }
}
