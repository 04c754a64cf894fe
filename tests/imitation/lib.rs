//! An OpenXR runtime for the tests, which passes every call on to Monado and adds other runtimes'
//! [`Quirks`]. It is an imitation of what they document, and is never shipped. `driver.rs` does the same for Vulkan.
//!
//! It prints a line that starts with `imitation:` whenever it causes a fault or finds one.

// Every hook has the contract of the OpenXR call that it stands for.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod driver;
mod frames;
mod instance;
mod quirks;
mod session;
mod tracking;

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::{LazyLock, Mutex, OnceLock};

use libloading::Library;
use openxr::sys::{self, pfn};

use quirks::Quirks;

static MONADO: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new("libopenxr_monado.so") }.unwrap());
static LOOK_UP: OnceLock<pfn::GetInstanceProcAddr> = OnceLock::new();
/// The real function for each name that has been looked up.
static ORIGINALS: Mutex<BTreeMap<String, pfn::VoidFunction>> = Mutex::new(BTreeMap::new());

/// The loader's way in.
#[unsafe(export_name = "xrNegotiateLoaderRuntimeInterface")]
pub unsafe extern "system" fn negotiate(
    loader: *const sys::NegotiateLoaderInfo,
    request: *mut sys::NegotiateRuntimeRequest,
) -> sys::Result {
    let monados =
        MONADO.get::<pfn::NegotiateLoaderRuntimeInterface>(b"xrNegotiateLoaderRuntimeInterface");
    let result = monados.unwrap()(loader, request);
    if let Some(original) = (*request).get_instance_proc_addr.replace(look_up) {
        LOOK_UP.get_or_init(|| original);
    }
    result
}

unsafe extern "system" fn look_up(
    instance: sys::Instance,
    name: *const c_char,
    function: *mut Option<pfn::VoidFunction>,
) -> sys::Result {
    let result = LOOK_UP.get().unwrap()(instance, name, function);
    let (name, Some(found)) = (CStr::from_ptr(name).to_str().unwrap(), &mut *function) else {
        return result;
    };

    let hook = match name {
        "xrEnumerateInstanceExtensionProperties" => instance::list_extensions as *const (),
        "xrCreateInstance" => instance::create as _,
        "xrGetSystem" => session::get_system as _,
        "xrGetVulkanGraphicsRequirements2KHR" => session::requirements as _,
        "xrCreateSession" => session::create as _,
        "xrBeginSession" => session::begin as _,
        "xrDestroySession" => session::destroy as _,
        "xrPollEvent" => session::poll_event as _,
        "xrEnumerateViewConfigurationViews" => frames::list_eyes as _,
        "xrSuggestInteractionProfileBindings" => instance::suggest_bindings as _,
        "xrCreateReferenceSpace" => tracking::create_reference_space as _,
        "xrCreateActionSpace" => tracking::create_action_space as _,
        "xrLocateSpace" => tracking::locate_space as _,
        "xrLocateViews" => tracking::locate_views as _,
        "xrCreateSwapchain" => frames::create_swapchain as _,
        "xrWaitFrame" => frames::wait as _,
        "xrAcquireSwapchainImage" => frames::acquire_image as _,
        "xrReleaseSwapchainImage" => frames::release_image as _,
        "xrEndFrame" => frames::end as _,
        _ => *found as _,
    };
    *found = hooked(name, *found, hook);
    result
}

/// Keeps what was `found` for [`original`], and gives what is to be called in its place.
unsafe fn hooked(name: &str, found: pfn::VoidFunction, hook: *const ()) -> pfn::VoidFunction {
    ORIGINALS.lock().unwrap().insert(name.into(), found);
    std::mem::transmute::<*const (), pfn::VoidFunction>(hook)
}

/// The real function of that name, which has the type `F`.
unsafe fn original<F>(name: &str) -> F {
    std::mem::transmute_copy(&ORIGINALS.lock().unwrap()[name])
}

/// As the test last wrote them.
fn quirks() -> Quirks {
    let file = std::env::var(quirks::FILE_VARIABLE).unwrap();
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}
