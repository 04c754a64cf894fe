//! Light culling: which point lights and blob shadows could reach each place, so that a pixel works out only those.

use bevy::math::bounding::BoundingSphere;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

/// Each is a metre wide, and they repeat. `nearby` in `shaders/scene.wgsl` reads them.
const SLABS: usize = 64;

/// For each slab along X, Y and Z, a bit for each ball that touches it.
#[derive(ShaderType, Clone)]
pub(super) struct LightGrid {
    slabs: [UVec4; SLABS],
}

impl Default for LightGrid {
    fn default() -> Self {
        Self::of(std::iter::empty())
    }
}

impl LightGrid {
    /// Each ball comes with the index of its bit.
    pub fn of(balls: impl Iterator<Item = (usize, BoundingSphere)>) -> Self {
        let mut slabs = [UVec4::ZERO; SLABS];
        for (bit, ball) in balls {
            let [first, last] =
                [-1.0, 1.0].map(|way| (ball.center + way * ball.radius()).floor().as_ivec3());
            for axis in 0..3 {
                for slab in (first[axis]..=last[axis]).take(SLABS) {
                    slabs[slab.rem_euclid(SLABS as i32) as usize][axis] |= 1 << bit;
                }
            }
        }
        Self { slabs }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn nearby(slabs: &[UVec4; SLABS], point: Vec3) -> u32 {
        let cell = point.floor().as_ivec3() & (SLABS as i32 - 1);
        (0..3).fold(!0, |bits, axis| bits & slabs[cell[axis] as usize][axis])
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn a_light_is_listed_wherever_it_reaches_and_not_well_beyond(
            centre in [-200.0..200f32, -20.0..20f32, -200.0..200f32], way in [-1.0..1f32, -1.0..1f32, -1.0..1f32], reach in 0.1..80f32,
        ) {
            let (centre, way) = (Vec3::from(centre), Vec3::from(way).clamp_length_max(0.99));
            let slabs = LightGrid::of([(5, BoundingSphere::new(centre, reach))].into_iter()).slabs;
            prop_assert_eq!(nearby(&slabs, centre + way * reach), 1 << 5);
            prop_assert!(reach > 29.0 || nearby(&slabs, centre + Vec3::X * (reach + 1.1)) == 0);
        }
    }
}
