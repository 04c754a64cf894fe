//! The headset, its session, and the session's events.

use std::ptr::null;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use openxr::sys::{self, pfn};

use crate::quirks::Absence;
use crate::{frames, original, quirks};

static SESSION: Mutex<Option<Told>> = Mutex::new(None);
/// Whether the graphics requirements have been asked for since the headset was last away.
static KNOWS_REQUIREMENTS: AtomicBool = AtomicBool::new(false);

/// What a session has been told.
struct Told {
    session: sys::Session,
    has_begun: bool,
    is_lost: bool,
    has_said_absent: bool,
    stage_changes: usize,
}

/// Whether a call on the session must now fail. Once it is lost, it stays so.
pub fn is_lost() -> bool {
    SESSION.lock().unwrap().as_mut().is_some_and(|told| {
        told.is_lost |= quirks().headset_away == Some(Absence::Sudden);
        told.is_lost
    })
}

pub unsafe extern "system" fn get_system(
    instance: sys::Instance,
    info: *const sys::SystemGetInfo,
    system: *mut sys::SystemId,
) -> sys::Result {
    if quirks().headset_away.is_some() {
        KNOWS_REQUIREMENTS.store(false, Ordering::Relaxed);
        return sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE;
    }
    original::<pfn::GetSystem>("xrGetSystem")(instance, info, system)
}

pub unsafe extern "system" fn requirements(
    instance: sys::Instance,
    system: sys::SystemId,
    requirements: *mut sys::GraphicsRequirementsVulkanKHR,
) -> sys::Result {
    KNOWS_REQUIREMENTS.store(true, Ordering::Relaxed);
    original::<pfn::GetVulkanGraphicsRequirements2KHR>("xrGetVulkanGraphicsRequirements2KHR")(
        instance,
        system,
        requirements,
    )
}

pub unsafe extern "system" fn create(
    instance: sys::Instance,
    info: *const sys::SessionCreateInfo,
    session: *mut sys::Session,
) -> sys::Result {
    let mut told = SESSION.lock().unwrap();
    if told.is_some() {
        eprintln!("imitation: ERROR: the last session has not been destroyed");
        return sys::Result::ERROR_LIMIT_REACHED;
    }
    if !KNOWS_REQUIREMENTS.load(Ordering::Relaxed) {
        return sys::Result::ERROR_GRAPHICS_REQUIREMENTS_CALL_MISSING;
    }
    let result = original::<pfn::CreateSession>("xrCreateSession")(instance, info, session);
    *told = (result == sys::Result::SUCCESS).then(|| Told {
        session: *session,
        has_begun: false,
        is_lost: false,
        has_said_absent: false,
        stage_changes: 0,
    });
    result
}

pub unsafe extern "system" fn begin(
    session: sys::Session,
    info: *const sys::SessionBeginInfo,
) -> sys::Result {
    SESSION.lock().unwrap().as_mut().unwrap().has_begun = true;
    original::<pfn::BeginSession>("xrBeginSession")(session, info)
}

pub unsafe extern "system" fn destroy(session: sys::Session) -> sys::Result {
    *SESSION.lock().unwrap() = None;
    original::<pfn::DestroySession>("xrDestroySession")(session)
}

pub unsafe extern "system" fn poll_event(
    instance: sys::Instance,
    event: *mut sys::EventDataBuffer,
) -> sys::Result {
    let quirks = quirks();
    match SESSION
        .lock()
        .unwrap()
        .as_mut()
        .filter(|told| told.has_begun)
    {
        Some(told) if quirks.headset_away == Some(Absence::Announced) && !told.is_lost => {
            told.is_lost = true;
            *event.cast() = sys::EventDataSessionStateChanged {
                ty: sys::EventDataSessionStateChanged::TYPE,
                next: null(),
                session: told.session,
                state: sys::SessionState::LOSS_PENDING,
                time: frames::display_time(),
            };
        }
        Some(told) if quirks.is_always_absent && !told.has_said_absent => {
            eprintln!("imitation: nobody is present");
            told.has_said_absent = true;
            *event.cast() = sys::EventDataUserPresenceChangedEXT {
                ty: sys::EventDataUserPresenceChangedEXT::TYPE,
                next: null(),
                session: told.session,
                is_user_present: false.into(),
            };
        }
        Some(told) if told.stage_changes < quirks.stage_changes => {
            eprintln!("imitation: STAGE has changed");
            told.stage_changes += 1;
            *event.cast() = sys::EventDataReferenceSpaceChangePending {
                ty: sys::EventDataReferenceSpaceChangePending::TYPE,
                next: null(),
                session: told.session,
                reference_space_type: sys::ReferenceSpaceType::STAGE,
                change_time: frames::display_time(),
                pose_valid: false.into(),
                pose_in_previous_space: sys::Posef::IDENTITY,
            };
        }
        _ => return original::<pfn::PollEvent>("xrPollEvent")(instance, event),
    }
    sys::Result::SUCCESS
}
