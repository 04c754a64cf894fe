//! The `skerry` command. The commit's name and the content are embedded here and not in the library,
//! so that a commit or an edit to an asset recompiles only this file.

// So that a double-click on Windows opens no console.
#![windows_subsystem = "windows"]

use git_version::git_version;
use include_dir::{Dir, include_dir};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");
static XR_CONFIG: Dir = include_dir!("$CARGO_MANIFEST_DIR/xr-config");

fn main() -> std::process::ExitCode {
    let commit = git_version!(
        args = ["--always", "--abbrev=10", "--exclude=*"],
        fallback = ""
    );
    skerry::base::build::embed(commit, [&ASSETS, &SHADERS, &XR_CONFIG]);
    skerry::app::cli::run()
}
