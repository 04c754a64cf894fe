//! Finds the loader, the runtime, the headset and its GPU in turn, so that each has its own remedy.

use bevy::prelude::*;
use bevy_mod_openxr::error::OxrError;
use bevy_mod_openxr::exts::{OxrEnabledExtensions, OxrExtensions};
use bevy_mod_openxr::graphics::GraphicsBackend;
use bevy_mod_openxr::resources::{OxrEntry, OxrInstance};
use bevy_mod_openxr::types::AppInfo;
use openxr::vulkan::SessionCreateInfo;
use openxr::{Entry, FormFactor, SystemId, sys};

use super::vulkan;
use crate::base::SetupError;
use crate::view::Gpu;

/// On Windows it is built in.
pub fn loader() -> Result<Entry, SetupError> {
    #[cfg(windows)]
    return Ok(Entry::linked());
    // The name with no version is only in a `-dev` package.
    // SAFETY: the library of this name is the Khronos loader, whose exports the crate is written to.
    #[cfg(not(windows))]
    unsafe { Entry::load_from("libopenxr_loader.so.1".as_ref()) }.map_err(|_| {
        SetupError::new(
            "the OpenXR loader, libopenxr_loader.so.1, is not installed",
            "Install it (on Debian and Ubuntu it is in `libopenxr-loader1`)",
        )
    })
}

/// The game plays with any of these missing.
fn wanted_extensions() -> OxrExtensions {
    let mut exts = OxrExtensions::default();
    exts.ext_local_floor = true;
    exts.khr_composition_layer_depth = true;
    exts.khr_visibility_mask = true;
    exts.fb_display_refresh_rate = true;
    exts.ext_user_presence = true;
    exts.ext_hand_tracking = true;
    exts.ext_hp_mixed_reality_controller = true;
    exts.oculus_audio_device_guid = true;
    exts.bd_controller_interaction = true;
    exts.khr_generic_controller = true;
    // The runtime's clock, by which the age of a pose is measured.
    exts.khr_convert_timespec_time = cfg!(unix);
    #[cfg(windows)]
    {
        exts.khr_win32_convert_performance_counter_time = true;
    }
    exts
}

/// The names of the extensions that the game uses if the runtime has them.
pub fn optional_extensions() -> Vec<String> {
    OxrExtensions::default().unavailable_exts(&wanted_extensions())
}

/// The active OpenXR runtime. A process can be connected only once at a time.
#[derive(Resource, Clone)]
pub struct Runtime {
    instance: OxrInstance,
    extensions: OxrExtensions,
    /// With its version.
    pub name: String,
}

/// A headset that answers.
pub struct FoundHeadset {
    pub(super) system: SystemId,
    pub name: String,
}

/// A runtime, and the Vulkan device that its sessions are to use.
pub struct RuntimeBinding(Runtime, SessionCreateInfo);

impl Runtime {
    pub fn connect(loader: Entry) -> Result<Self, SetupError> {
        let absent = |cause: OxrError| {
            let cause = match cause {
                OxrError::OpenXrError(code) => code.to_string(),
                other => other.to_string(),
            };
            SetupError::new(
                format!("no OpenXR runtime answers ({cause})"),
                "Start SteamVR, Monado or your headset's own software, and make it the active OpenXR runtime",
            )
        };
        let loader = OxrEntry(loader);
        let offered = loader.enumerate_extensions().map_err(absent)?;
        if !offered.khr_vulkan_enable2 {
            return Err(SetupError::new(
                "the active OpenXR runtime cannot draw with Vulkan",
                "Make one that can, such as SteamVR, the active runtime",
            ));
        }
        let extensions = wanted_extensions() & offered;
        let about = AppInfo {
            name: "Skerry".into(),
            version: default(),
        };
        let instance = loader
            .create_instance(about, extensions.clone(), &[], GraphicsBackend::Vulkan(()))
            .map_err(absent)?;
        let about = instance.properties().map_err(|code| absent(code.into()))?;
        Ok(Self {
            name: format!("{} {}", about.runtime_name, about.runtime_version),
            instance,
            extensions,
        })
    }

    /// The optional extensions that it lacks.
    pub fn missing_extensions(&self) -> Vec<String> {
        self.extensions.unavailable_exts(&wanted_extensions())
    }

    /// `None` if there is none yet, but one may still be plugged in, woken or connected.
    pub(super) fn look_for_headset(&self) -> openxr::Result<Option<FoundHeadset>> {
        match self.instance.system(FormFactor::HEAD_MOUNTED_DISPLAY) {
            Err(sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE) => Ok(None),
            system => Ok(Some(FoundHeadset {
                system: system?,
                name: self.instance.system_properties(system?)?.system_name,
            })),
        }
    }

    pub fn expects_a_headset(&self) -> bool {
        matches!(self.look_for_headset(), Ok(None))
    }

    pub fn headset(&self) -> Result<FoundHeadset, SetupError> {
        let found = self
            .look_for_headset()
            .and_then(|found| found.ok_or(sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE));
        found.map_err(|cause| {
            SetupError::new(
                format!("the OpenXR runtime finds no headset ({cause})"),
                "Plug the headset in, switch it on, and wait until the runtime shows it",
            )
        })
    }

    /// Has the runtime open the GPU that drives this headset.
    pub fn bind(self, headset: &FoundHeadset) -> Result<(Gpu, RuntimeBinding), SetupError> {
        let (gpu, graphics) = vulkan::open(&self.instance, headset.system).map_err(|cause| {
            SetupError::new(
                format!("the OpenXR runtime cannot draw with this GPU ({cause})"),
                "Update the runtime and the graphics driver",
            )
        })?;
        Ok((gpu, RuntimeBinding(self, graphics)))
    }
}

impl RuntimeBinding {
    pub(super) fn install(self, app: &mut App) {
        let Self(runtime, graphics) = self;
        app.sub_app_mut(bevy::render::RenderApp)
            .insert_resource(runtime.instance.clone());
        app.insert_resource(runtime.instance.clone())
            .insert_resource(OxrEnabledExtensions(runtime.extensions.clone()))
            .insert_resource(runtime)
            .insert_non_send(graphics);
    }
}
