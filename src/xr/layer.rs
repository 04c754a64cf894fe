//! The one layer that is submitted. The crate's own cannot carry depth.

use std::ptr::null;

use bevy::prelude::*;
use bevy_mod_openxr::layer_builder::{CompositionLayer, SwapchainSubImage};
use bevy_mod_openxr::resources::OxrSwapchain;
use bevy_mod_openxr::spaces::OxrSpaceExt;
use bevy_mod_xr::spaces::XrSpace;
use openxr::{CompositionLayerFlags, Extent2Di, Rect2Di, View, sys};

use super::swapchains::Swapchains;
use crate::view::NEAR_M;

/// The projection has no far plane, but some runtimes would make NaN of an infinite one. This is far
/// enough to make no difference to reprojection.
const FURTHEST_M: f32 = 10_000.0;

/// It is given the poses that the runtime last located, even when a trial draws from older ones.
/// Otherwise reprojection would take the added latency out again.
pub(super) fn projection<'a>(
    eyes: &[View; 2],
    floor: &XrSpace,
    swapchains: &'a Swapchains,
) -> impl CompositionLayer<'a> + use<'a> {
    let size = swapchains.size.as_ivec2();
    let image = |swapchain, eye: usize| {
        let extent = Extent2Di {
            width: size.x,
            height: size.y,
        };
        let image = SwapchainSubImage::new()
            .swapchain(swapchain)
            .image_array_index(eye as u32);
        image
            .image_rect(Rect2Di {
                offset: default(),
                extent,
            })
            .into_raw()
    };
    let depth_of = |eye| {
        Some(sys::CompositionLayerDepthInfoKHR {
            ty: sys::CompositionLayerDepthInfoKHR::TYPE,
            next: null(),
            sub_image: image(&swapchains.depth()?.handle, eye),
            // Depth is reversed. The extension says so by giving the near distance as the larger.
            min_depth: 0.0,
            max_depth: 1.0,
            near_z: FURTHEST_M,
            far_z: NEAR_M,
        })
    };
    let depths: Vec<_> = (0..2).filter_map(depth_of).collect();
    let swapchain = &swapchains.colour.handle;
    let view_of = |(index, eye): (usize, &View)| sys::CompositionLayerProjectionView {
        ty: sys::CompositionLayerProjectionView::TYPE,
        next: depths
            .get(index)
            .map_or(null(), |depth| std::ptr::from_ref(depth).cast()),
        pose: eye.pose,
        fov: eye.fov,
        sub_image: image(swapchain, index),
    };
    let views: Vec<_> = eyes.iter().enumerate().map(view_of).collect();
    ProjectionLayer {
        projection: sys::CompositionLayerProjection {
            ty: sys::CompositionLayerProjection::TYPE,
            next: null(),
            layer_flags: CompositionLayerFlags::EMPTY,
            space: floor.as_raw_openxr_space(),
            view_count: 2,
            views: views.as_ptr(),
        },
        _views: views,
        _depths: depths,
        swapchain,
    }
}

/// The structures point to one another, so each is on the heap and stays there.
struct ProjectionLayer<'a> {
    projection: sys::CompositionLayerProjection,
    _views: Vec<sys::CompositionLayerProjectionView>,
    _depths: Vec<sys::CompositionLayerDepthInfoKHR>,
    swapchain: &'a OxrSwapchain,
}

// SAFETY: the header is that of a whole projection layer, and the layer owns all that it points to.
unsafe impl<'a> CompositionLayer<'a> for ProjectionLayer<'a> {
    fn swapchain(&self) -> Option<&'a OxrSwapchain> {
        Some(self.swapchain)
    }

    fn header(&self) -> &sys::CompositionLayerBaseHeader {
        // SAFETY: the specification has every layer begin with the fields of the base header.
        unsafe { &*std::ptr::from_ref(&self.projection).cast() }
    }
}
