//! Puts the runtime in `tests/imitation` between the game and Monado, and its driver between the game and lavapipe.

#[path = "../../imitation/quirks.rs"]
mod quirks;

use std::fs;
use std::path::Path;

use serde_json::json;

pub use quirks::{Absence, Optics, Quirks, Smoothing};

use super::monado::{Headset, with_headset};
use super::process::Sandbox;

/// As [`with_headset`], but the runtime starts with these quirks.
pub fn with_imitation(quirks: Quirks, test: impl FnOnce(&Sandbox, &mut Headset)) {
    with_headset(|monados, headset| {
        let library =
            Path::new(env!("CARGO_BIN_EXE_skerry")).with_file_name("examples/libimitation.so");
        assert!(
            library.exists(),
            "build it with `cargo build --example imitation`"
        );
        let mut sandbox = Sandbox::new();
        let runtime =
            json!({ "file_format_version": "1.0.0", "runtime": { "library_path": library } });
        let driver = json!({ "file_format_version": "1.0.0", "ICD": { "library_path": library, "api_version": "1.4.0" } });
        sandbox.write("runtime.json", runtime.to_string());
        sandbox.write("driver.json", driver.to_string());
        let own = [
            ("XR_RUNTIME_JSON", "runtime.json"),
            ("VK_DRIVER_FILES", "driver.json"),
            (quirks::FILE_VARIABLE, "quirks.json"),
        ];
        let own = own.map(|(variable, name)| (variable, sandbox.path(name).display().to_string()));
        sandbox.environment = [&monados.environment[..], &own].concat();
        sandbox.imitate(quirks);
        test(&sandbox, headset);
    });
}

impl Sandbox {
    /// The runtime has these quirks from now on.
    pub fn imitate(&self, quirks: Quirks) {
        self.write("quirks.new", serde_json::to_vec(&quirks).unwrap());
        fs::rename(self.path("quirks.new"), self.path("quirks.json")).unwrap();
    }
}

/// Imitations of real runtimes. Their extensions are from Khronos's OpenXR inventory. An extension that
/// Monado lacks is missing from all of them.
impl Quirks {
    /// With motion smoothing on, before the headset has connected.
    pub fn virtual_desktop() -> Self {
        Self {
            headset_away: Some(Absence::Announced),
            half_rate: Some(Smoothing::DoublesPeriod),
            ..Self::with_only(&[])
        }
    }

    /// Meta's runtime for the PC.
    pub fn meta_link() -> Self {
        Self::with_only(&[])
    }

    pub fn steam_vr() -> Self {
        Self::with_only(&[
            "XR_EXT_hp_mixed_reality_controller",
            "XR_EXT_local_floor",
            "XR_EXT_user_presence",
            "XR_KHR_generic_controller",
        ])
    }

    /// With motion smoothing on. It is built on Monado, so it is given Monado's extensions.
    pub fn wivrn() -> Self {
        Self {
            half_rate: Some(Smoothing::KeepsPeriod),
            ..Self::default()
        }
    }

    /// Of the optional extensions, it has these, and those that all three runtimes for Windows have.
    fn with_only(own: &[&str]) -> Self {
        let common = [
            "XR_FB_display_refresh_rate",
            "XR_KHR_composition_layer_depth",
            // In place of Windows' own clock.
            "XR_KHR_convert_timespec_time",
            "XR_KHR_visibility_mask",
        ];
        let mut hidden_extensions = skerry::xr::optional_extensions();
        hidden_extensions.retain(|name| !common.iter().chain(own).any(|kept| kept == name));
        Self {
            hidden_extensions,
            ..Self::default()
        }
    }
}
