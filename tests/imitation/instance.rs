//! Extensions and bindings.

use std::ffi::{CStr, CString, c_char};

use openxr::sys::{self, pfn};

use crate::{original, quirks};

const PRESENCE: &CStr = c"XR_EXT_user_presence";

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
