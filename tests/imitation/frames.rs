//! Swapchains, and the frame loop.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, Once};
use std::time::Duration;

use openxr::sys::{self, pfn};

use crate::quirks::Smoothing;
use crate::{original, quirks};

static DISPLAY_NS: AtomicI64 = AtomicI64::new(0);

/// The latest that has been predicted.
pub fn display_time() -> sys::Time {
    sys::Time::from_nanos(DISPLAY_NS.load(Ordering::Relaxed))
}

/// The specification has an application keep such calls apart.
fn using_the_queue(call: impl FnOnce() -> sys::Result) -> sys::Result {
    static QUEUE: Mutex<()> = Mutex::new(());
    let _queue = QUEUE
        .try_lock()
        .inspect_err(|_| eprintln!("imitation: ERROR: two calls use the queue at once"));
    std::thread::sleep(Duration::from_millis(quirks().queue_call_ms));
    call()
}

pub unsafe extern "system" fn create_swapchain(
    session: sys::Session,
    info: *const sys::SwapchainCreateInfo,
    swapchain: *mut sys::Swapchain,
) -> sys::Result {
    let is_depth = (*info)
        .usage_flags
        .contains(sys::SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT);
    if is_depth && quirks().refuses_depth_swapchain {
        eprintln!("imitation: depth is refused");
        return sys::Result::ERROR_FEATURE_UNSUPPORTED;
    }
    original::<pfn::CreateSwapchain>("xrCreateSwapchain")(session, info, swapchain)
}

pub unsafe extern "system" fn wait(
    session: sys::Session,
    info: *const sys::FrameWaitInfo,
    state: *mut sys::FrameState,
) -> sys::Result {
    let result = original::<pfn::WaitFrame>("xrWaitFrame")(session, info, state);
    let is_first = DISPLAY_NS.swap(
        (*state).predicted_display_time.as_nanos(),
        Ordering::Relaxed,
    ) == 0;
    let (quirks, period) = (quirks(), &mut (*state).predicted_display_period);
    if quirks
        .half_rate
        .is_some_and(|smoothing| is_first || smoothing == Smoothing::KeepsPeriod)
    {
        *period = sys::Duration::from_nanos(period.as_nanos() / 2);
    }
    if quirks.is_link_down {
        (*state).should_render = false.into();
    }
    result
}

pub unsafe extern "system" fn acquire_image(
    swapchain: sys::Swapchain,
    info: *const sys::SwapchainImageAcquireInfo,
    index: *mut u32,
) -> sys::Result {
    using_the_queue(|| {
        original::<pfn::AcquireSwapchainImage>("xrAcquireSwapchainImage")(swapchain, info, index)
    })
}

pub unsafe extern "system" fn release_image(
    swapchain: sys::Swapchain,
    info: *const sys::SwapchainImageReleaseInfo,
) -> sys::Result {
    using_the_queue(|| {
        original::<pfn::ReleaseSwapchainImage>("xrReleaseSwapchainImage")(swapchain, info)
    })
}

pub unsafe extern "system" fn end(
    session: sys::Session,
    info: *const sys::FrameEndInfo,
) -> sys::Result {
    if let Some(depth) = depth_in(&*info) {
        if quirks().refuses_depth_layer {
            eprintln!("imitation: depth is refused");
            return sys::Result::ERROR_LAYER_INVALID;
        }
        // As a runtime does that turns depth back into distance.
        static FIRST: Once = Once::new();
        let scale = depth.far_z * depth.near_z / (depth.near_z - depth.far_z);
        FIRST.call_once(|| eprintln!("imitation: depth's scale is {scale:.3}"));
    }
    using_the_queue(|| original::<pfn::EndFrame>("xrEndFrame")(session, info))
}

/// That of the first eye of the first layer, which is taken to be a projection.
unsafe fn depth_in(frame: &sys::FrameEndInfo) -> Option<&sys::CompositionLayerDepthInfoKHR> {
    let layer = (frame.layer_count > 0)
        .then(|| &*(*frame.layers).cast::<sys::CompositionLayerProjection>())?;
    (*layer.views)
        .next
        .cast::<sys::CompositionLayerDepthInfoKHR>()
        .as_ref()
}
