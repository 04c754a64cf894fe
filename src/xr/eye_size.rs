//! How many pixels each eye is drawn with.

use ash::vk::MemoryHeapFlags;
use bevy::prelude::*;

/// For each pixel of each eye, at most: three images of colour and of depth in the swapchains, half of the four
/// samples of each that the eyes share, and a texture to resolve into. All are of four bytes.
const BYTES_A_PIXEL: f32 = 44.0;
/// The rest is for the level, the runtime's compositor and a video encoder.
const SHARE_OF_MEMORY: f32 = 0.5;

/// What the runtime and the GPU allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct EyeLimits {
    pub recommended: UVec2,
    pub largest: UVec2,
    pub memory_bytes: u64,
}

impl EyeLimits {
    /// The recommended size, with its width and height scaled by as much of `render_scale` as will fit.
    pub fn size(self, render_scale: f32) -> UVec2 {
        let recommended = self.recommended.as_vec2();
        let bytes = recommended.element_product() * 2.0 * BYTES_A_PIXEL;
        let scale = render_scale
            .min((self.largest.as_vec2() / recommended).min_element())
            .min((self.memory_bytes as f32 * SHARE_OF_MEMORY / bytes).sqrt());
        (recommended * scale).round().as_uvec2().max(UVec2::ONE)
    }
}

/// The GPU's own memory, which wgpu does not report.
pub(super) fn memory_bytes(adapter: &wgpu::Adapter) -> Option<u64> {
    // SAFETY: the adapter outlives the query, which changes nothing.
    let memory = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = vulkan.shared_instance().raw_instance();
        instance.get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    let own = heaps.filter(|heap| heap.flags.contains(MemoryHeapFlags::DEVICE_LOCAL));
    own.map(|heap| heap.size).max()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn twenty_megapixel_eyes_are_whole_in_8_gb_and_shrink_to_fit_in_2() {
        let size_in = |gigabytes: u64, scale| {
            let limits = EyeLimits {
                recommended: UVec2::new(5000, 4000),
                largest: UVec2::splat(16384),
                memory_bytes: gigabytes << 30,
            };
            limits.size(scale).to_array()
        };
        assert_eq!(
            [size_in(8, 1.0), size_in(8, 0.5), size_in(2, 1.0)],
            [[5000, 4000], [2500, 2000], [3905, 3124]]
        );
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn an_eye_keeps_its_shape_and_is_within_every_limit(
            width in 500..6000u32, height in 500..6000u32, largest in 2000..16384u32, gigabytes in 1..32u64, scale in 0.5..2f32,
        ) {
            let limits = EyeLimits { recommended: UVec2::new(width, height), largest: UVec2::splat(largest), memory_bytes: gigabytes << 30 };
            let size = limits.size(scale).as_vec2();
            let stretch = size / limits.recommended.as_vec2();
            prop_assert!((stretch.x - stretch.y).abs() < 0.003 && stretch.x < scale + 0.002);
            prop_assert!(size.max_element() <= largest as f32);
            prop_assert!(size.element_product() * 88.0 < 0.502 * limits.memory_bytes as f32);
        }
    }
}
