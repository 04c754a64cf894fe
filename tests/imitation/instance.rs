//! Extensions, events and bindings.

use std::ffi::{CStr, CString, c_char};
use std::ptr::null;
use std::sync::Mutex;

use openxr::sys::{self, pfn};

use crate::{frames, original, quirks};

const PRESENCE: &CStr = c"XR_EXT_user_presence";

static EVENTS: Mutex<Option<Events>> = Mutex::new(None);

/// What a session has been told.
struct Events {
    session: sys::Session,
    has_said_absent: bool,
    stage_changes: usize,
}

pub unsafe extern "system" fn list_extensions(
    layer: *const c_char,
    capacity: u32,
    count: *mut u32,
    listed: *mut sys::ExtensionProperties,
) -> sys::Result {
    let monados: pfn::EnumerateInstanceExtensionProperties =
        original("xrEnumerateInstanceExtensionProperties");
    let blank = sys::ExtensionProperties {
        ty: sys::ExtensionProperties::TYPE,
        ..std::mem::zeroed()
    };
    monados(layer, 0, count, listed);
    let mut all = vec![blank; *count as usize];
    let result = monados(layer, *count, count, all.as_mut_ptr());

    let quirks = quirks();
    if quirks.is_always_absent {
        let mut presence = sys::ExtensionProperties {
            extension_version: 1,
            ..blank
        };
        presence
            .extension_name
            .as_mut_ptr()
            .copy_from(PRESENCE.as_ptr(), PRESENCE.count_bytes());
        all.push(presence);
    }
    all.retain(|extension| {
        let name = CStr::from_ptr(extension.extension_name.as_ptr());
        quirks
            .hidden_extensions
            .iter()
            .all(|hidden| hidden.as_bytes() != name.to_bytes())
    });
    *count = all.len() as u32;
    if capacity >= *count {
        listed.copy_from(all.as_ptr(), all.len());
    }
    result
}

/// Monado is not asked for the extension that only the imitation has.
pub unsafe extern "system" fn create(
    info: *const sys::InstanceCreateInfo,
    instance: *mut sys::Instance,
) -> sys::Result {
    let asked = (0..(*info).enabled_extension_count as usize)
        .map(|index| *(*info).enabled_extension_names.add(index));
    let names = Vec::from_iter(asked.filter(|&name| CStr::from_ptr(name) != PRESENCE));
    let info = sys::InstanceCreateInfo {
        enabled_extension_count: names.len() as u32,
        enabled_extension_names: names.as_ptr(),
        ..*info
    };
    original::<pfn::CreateInstance>("xrCreateInstance")(&info, instance)
}

pub unsafe extern "system" fn begin_session(
    session: sys::Session,
    info: *const sys::SessionBeginInfo,
) -> sys::Result {
    *EVENTS.lock().unwrap() = Some(Events {
        session,
        has_said_absent: false,
        stage_changes: 0,
    });
    original::<pfn::BeginSession>("xrBeginSession")(session, info)
}

pub unsafe extern "system" fn poll_event(
    instance: sys::Instance,
    event: *mut sys::EventDataBuffer,
) -> sys::Result {
    let quirks = quirks();
    match &mut *EVENTS.lock().unwrap() {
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

pub unsafe extern "system" fn suggest_bindings(
    instance: sys::Instance,
    bindings: *const sys::InteractionProfileSuggestedBinding,
) -> sys::Result {
    if let Some(refused) = quirks().refused_profile {
        let (name, mut path) = (CString::new(refused).unwrap(), sys::Path::NULL);
        original::<pfn::StringToPath>("xrStringToPath")(instance, name.as_ptr(), &mut path);
        if path == (*bindings).interaction_profile {
            return sys::Result::ERROR_PATH_UNSUPPORTED;
        }
    }
    original::<pfn::SuggestInteractionProfileBindings>("xrSuggestInteractionProfileBindings")(
        instance, bindings,
    )
}
