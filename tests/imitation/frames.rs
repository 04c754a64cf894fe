//! Swapchains, and the frame loop.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, Once};
use std::time::Duration;

use openxr::sys::{self, pfn};

use crate::quirks::Smoothing;
use crate::{original, quirks, session};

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

pub unsafe extern "system" fn list_eyes(
    instance: sys::Instance,
    system: sys::SystemId,
    kind: sys::ViewConfigurationType,
    capacity: u32,
    count: *mut u32,
    eyes: *mut sys::ViewConfigurationView,
) -> sys::Result {
    let monados: pfn::EnumerateViewConfigurationViews =
        original("xrEnumerateViewConfigurationViews");
    let result = monados(instance, system, kind, capacity, count, eyes);
    if let Some([width, height]) = quirks().eye_size {
        for eye in (0..capacity.min(*count) as usize).map(|index| &mut *eyes.add(index)) {
            (
                eye.recommended_image_rect_width,
                eye.recommended_image_rect_height,
            ) = (width, height);
            (eye.max_image_rect_width, eye.max_image_rect_height) = (8192, 8192);
        }
    }
    result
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
    if session::is_lost() {
        return sys::Result::ERROR_SESSION_LOST;
    }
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
    let eye = first_eye(&*info);
    let depth = eye.and_then(|eye| {
        eye.next
            .cast::<sys::CompositionLayerDepthInfoKHR>()
            .as_ref()
    });
    if let Some(sys::Extent2Di { width, height }) = eye.map(|eye| eye.sub_image.image_rect.extent) {
        static LAST: Mutex<String> = Mutex::new(String::new());
        let shown = format!(
            "{width} × {height}, {} depth",
            depth.map_or("without", |_| "with")
        );
        if std::mem::replace(&mut *LAST.lock().unwrap(), shown.clone()) != shown {
            eprintln!("imitation: frames are {shown}");
        }
    }
    if let Some(depth) = depth {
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

/// Of the first layer, which is taken to be a projection.
unsafe fn first_eye(frame: &sys::FrameEndInfo) -> Option<&sys::CompositionLayerProjectionView> {
    (frame.layer_count > 0)
        .then(|| &*(*(*frame.layers).cast::<sys::CompositionLayerProjection>()).views)
}
