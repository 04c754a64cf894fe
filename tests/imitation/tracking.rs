//! Spaces, and locating things in them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::math::Quat;
use openxr::sys::{self, pfn};

use crate::quirks::Optics;
use crate::{original, quirks};

static STAGES: Mutex<Vec<sys::Space>> = Mutex::new(Vec::new());
static HANDS: Mutex<Vec<sys::Space>> = Mutex::new(Vec::new());
static VIEW_FAILURES: AtomicUsize = AtomicUsize::new(0);

fn is_lost(base: sys::Space) -> bool {
    quirks().is_stage_lost && STAGES.lock().unwrap().contains(&base)
}

pub unsafe extern "system" fn create_reference_space(
    session: sys::Session,
    info: *const sys::ReferenceSpaceCreateInfo,
    space: *mut sys::Space,
) -> sys::Result {
    let result =
        original::<pfn::CreateReferenceSpace>("xrCreateReferenceSpace")(session, info, space);
    if (*info).reference_space_type == sys::ReferenceSpaceType::STAGE {
        STAGES.lock().unwrap().push(*space);
    }
    result
}

pub unsafe extern "system" fn create_action_space(
    session: sys::Session,
    info: *const sys::ActionSpaceCreateInfo,
    space: *mut sys::Space,
) -> sys::Result {
    let result = original::<pfn::CreateActionSpace>("xrCreateActionSpace")(session, info, space);
    HANDS.lock().unwrap().push(*space);
    result
}

pub unsafe extern "system" fn locate_space(
    space: sys::Space,
    base: sys::Space,
    time: sys::Time,
    location: *mut sys::SpaceLocation,
) -> sys::Result {
    let result = original::<pfn::LocateSpace>("xrLocateSpace")(space, base, time, location);
    let location = &mut *location;
    if is_lost(base) {
        location.location_flags = sys::SpaceLocationFlags::EMPTY;
    } else if let Some(drift_m) = quirks().hand_drift_m
        && HANDS.lock().unwrap().contains(&space)
    {
        location.location_flags &= !sys::SpaceLocationFlags::POSITION_TRACKED;
        location.pose.position.y += drift_m;
    }
    result
}

pub unsafe extern "system" fn locate_views(
    session: sys::Session,
    info: *const sys::ViewLocateInfo,
    state: *mut sys::ViewState,
    capacity: u32,
    count: *mut u32,
    views: *mut sys::View,
) -> sys::Result {
    if VIEW_FAILURES.load(Ordering::Relaxed) < quirks().view_failures {
        eprintln!("imitation: xrLocateViews fails");
        VIEW_FAILURES.fetch_add(1, Ordering::Relaxed);
        return sys::Result::ERROR_TIME_INVALID;
    }
    let result =
        original::<pfn::LocateViews>("xrLocateViews")(session, info, state, capacity, count, views);
    if let Some(optics) = quirks().optics {
        for (index, outwards) in [1.0, -1.0].into_iter().enumerate().take(capacity as usize) {
            refit(&mut *views.add(index), optics, outwards);
        }
    }
    if is_lost((*info).space) {
        (*state).view_state_flags = sys::ViewStateFlags::EMPTY;
    }
    result
}

fn refit(view: &mut sys::View, optics: Optics, outwards: f32) {
    let sys::Quaternionf { x, y, z, w } = view.pose.orientation;
    let [x, y, z, w] = (Quat::from_xyzw(x, y, z, w)
        * Quat::from_rotation_y(optics.cant_rad * outwards))
    .to_array();
    view.pose.orientation = sys::Quaternionf { x, y, z, w };
    let half = optics.half_view_rad;
    view.fov = sys::Fovf {
        angle_left: -half,
        angle_right: half,
        angle_up: half,
        angle_down: -half,
    };
}
