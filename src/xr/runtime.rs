//! Looks for the loader, the runtime and the headset in turn, so that each has its own remedy.

use openxr::{ApplicationInfo, Entry, ExtensionSet, FormFactor, Instance};

use crate::base::SetupError;

/// The name of the headset that answers, and of its runtime.
pub fn all() -> Result<String, SetupError> {
    let (instance, runtime) = runtime(&loader()?)?;
    Ok(format!("{runtime}, with {}", headset(&instance)?))
}

/// Opens the loader, as `bevy_mod_openxr` will.
pub fn loader() -> Result<Entry, SetupError> {
    #[cfg(windows)]
    return Ok(Entry::linked());
    // SAFETY: the library of this name is the Khronos loader, whose exports the crate is written to.
    #[cfg(not(windows))]
    unsafe { Entry::load() }.map_err(|_| {
        SetupError::new(
            "the OpenXR loader, libopenxr_loader.so, is not installed",
            "Install it (on Debian and Ubuntu it is in `libopenxr-dev`)",
        )
    })
}

/// Connects to the active runtime, and gives its name and version.
pub fn runtime(loader: &Entry) -> Result<(Instance, String), SetupError> {
    let absent = |cause| {
        SetupError::new(
            format!("no OpenXR runtime answers ({cause})"),
            "Start SteamVR, Monado or your headset's own software, and make it the active OpenXR runtime",
        )
    };
    if !loader
        .enumerate_extensions()
        .map_err(absent)?
        .khr_vulkan_enable2
    {
        return Err(SetupError::new(
            "the active OpenXR runtime cannot draw with Vulkan",
            "Make one that can, such as SteamVR, the active runtime",
        ));
    }
    let application = ApplicationInfo {
        application_name: "Skerry",
        ..Default::default()
    };
    let instance = loader
        .create_instance(&application, &ExtensionSet::default(), &[])
        .map_err(absent)?;
    let name = name_of(&instance).map_err(absent)?;
    Ok((instance, name))
}

/// A runtime's name and version.
pub(super) fn name_of(runtime: &Instance) -> openxr::Result<String> {
    let about = runtime.properties()?;
    Ok(format!("{} {}", about.runtime_name, about.runtime_version))
}

/// The headset's name.
pub fn headset(runtime: &Instance) -> Result<String, SetupError> {
    let system = runtime.system(FormFactor::HEAD_MOUNTED_DISPLAY);
    let properties = system.and_then(|system| runtime.system_properties(system));
    properties
        .map(|headset| headset.system_name)
        .map_err(no_headset)
}

fn no_headset(cause: openxr::sys::Result) -> SetupError {
    SetupError::new(
        format!("the OpenXR runtime finds no headset ({cause})"),
        "Plug the headset in, switch it on, and wait until the runtime shows it",
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_runtime_with_no_headset_has_a_remedy_of_its_own() {
        let message =
            super::no_headset(openxr::sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE).to_string();
        assert!(message.contains("finds no headset") && message.contains("Plug the headset in"));
    }
}
