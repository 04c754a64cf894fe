//! `xrLocateSpace` and `xrLocateViews`. The crates leave these calls' output structures
//! uninitialised, and the validation layer rejects whatever flags happen to be in them.

use std::ptr::{null, null_mut};

use bevy::prelude::*;
use bevy_mod_openxr::helper_traits::{ToQuat, ToVec3};
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::spaces::OxrSpaceExt;
use bevy_mod_xr::spaces::XrSpace;
use openxr::{SpaceLocationFlags, SpaceVelocityFlags, Time, View, ViewStateFlags, sys};

use crate::base::Hand;
use crate::base::math::Pose;

pub fn pose(pose: openxr::Posef) -> Pose {
    Pose::new(pose.position.to_vec3(), pose.orientation.to_quat())
}

/// Where something is, and how it moves. A velocity that the runtime does not know is zero.
#[derive(Clone, Copy)]
pub struct Located {
    pub motion: Hand,
    /// If not, the runtime is only inferring it.
    pub is_tracked: bool,
}

/// Where `space` is and how it moves, or `None` if the runtime does not know.
pub fn space(session: &OxrSession, space: &XrSpace, base: &XrSpace, time: Time) -> Option<Located> {
    let mut motion = sys::SpaceVelocity {
        ty: sys::SpaceVelocity::TYPE,
        next: null_mut(),
        velocity_flags: SpaceVelocityFlags::EMPTY,
        linear_velocity: default(),
        angular_velocity: default(),
    };
    let mut location = sys::SpaceLocation {
        ty: sys::SpaceLocation::TYPE,
        next: (&raw mut motion).cast(),
        location_flags: SpaceLocationFlags::EMPTY,
        pose: openxr::Posef::IDENTITY,
    };
    let (space, base) = (space.as_raw_openxr_space(), base.as_raw_openxr_space());
    // SAFETY: the session owns both spaces, and both structures outlive the call.
    let code = unsafe { (session.instance().fp().locate_space)(space, base, time, &mut location) };

    let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
    let is_tracked = location
        .location_flags
        .contains(SpaceLocationFlags::POSITION_TRACKED);
    let known = |flag, vector: openxr::Vector3f| {
        if motion.velocity_flags.contains(flag) {
            vector.to_vec3()
        } else {
            Vec3::ZERO
        }
    };
    (code.into_raw() >= 0 && location.location_flags.contains(valid)).then(|| Located {
        is_tracked,
        motion: Hand {
            pose: pose(location.pose),
            velocity_m_s: known(SpaceVelocityFlags::LINEAR_VALID, motion.linear_velocity),
            spin_rad_s: known(SpaceVelocityFlags::ANGULAR_VALID, motion.angular_velocity),
        },
    })
}

/// The left and right eyes, or `None` if the runtime does not know where they are.
pub fn eyes(session: &OxrSession, base: &XrSpace, time: Time) -> openxr::Result<Option<[View; 2]>> {
    let request = sys::ViewLocateInfo {
        ty: sys::ViewLocateInfo::TYPE,
        next: null(),
        view_configuration_type: openxr::ViewConfigurationType::PRIMARY_STEREO,
        display_time: time,
        space: base.as_raw_openxr_space(),
    };
    let mut state = sys::ViewState {
        ty: sys::ViewState::TYPE,
        next: null_mut(),
        view_state_flags: ViewStateFlags::EMPTY,
    };
    let mut views = [sys::View {
        ty: sys::View::TYPE,
        next: null_mut(),
        pose: openxr::Posef::IDENTITY,
        fov: default(),
    }; 2];
    let locate = session.instance().fp().locate_views;
    // SAFETY: the session owns the space, and `views` has room for the two that are asked for.
    let code = unsafe {
        locate(
            session.as_raw(),
            &request,
            &mut state,
            2,
            &mut 0,
            views.as_mut_ptr(),
        )
    };
    if code.into_raw() < 0 {
        return Err(code);
    }
    let valid = ViewStateFlags::POSITION_VALID | ViewStateFlags::ORIENTATION_VALID;
    let views = views.map(|sys::View { pose, fov, .. }| View { pose, fov });
    Ok(state.view_state_flags.contains(valid).then_some(views))
}
