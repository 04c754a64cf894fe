//! Puts the runtime in `tests/imitation` between the game and Monado.

#[path = "../../imitation/quirks.rs"]
mod quirks;

use std::fs;
use std::path::Path;

pub use quirks::{Quirks, Smoothing};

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
        let manifest = serde_json::json!({ "file_format_version": "1.0.0", "runtime": { "library_path": library } });
        let mut sandbox = Sandbox::new();
        sandbox.write("runtime.json", manifest.to_string());
        let own = [
            ("XR_RUNTIME_JSON", "runtime.json"),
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
