//! This build's name, and the content files that it ships with.
//!
//! The executable embeds both, and hands them over as it starts. Tests and benchmarks have no such
//! `main`, and take them from the checkout that Cargo runs them in.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use include_dir::Dir;
use walkdir::WalkDir;

/// The checkout's content folders, each with the prefix that its files' paths get.
const FOLDERS: [(&str, &str); 3] = [
    ("assets", ""),
    ("shaders", "shaders/"),
    ("xr-config", "xr-config/"),
];

/// Each file's bytes, by its path in a folder that is laid over the content.
pub type ShippedFiles = BTreeMap<String, &'static [u8]>;

static NAME: OnceLock<String> = OnceLock::new();
static FILES: OnceLock<ShippedFiles> = OnceLock::new();

/// Takes the executable's commit, which is empty if it is not known, and its copies of `assets`,
/// `shaders` and `xr-config`.
pub fn embed(commit: &str, folders: [&'static Dir; 3]) {
    let mut files = ShippedFiles::new();
    for (folder, (_, prefix)) in folders.into_iter().zip(FOLDERS) {
        add_embedded(folder, prefix, &mut files);
    }
    let is_first = NAME.set(name_of(commit)).is_ok() && FILES.set(files).is_ok();
    assert!(is_first, "`main` embeds before it does anything else");
}

/// The version and the commit, as logs, recordings and `--version` give them.
pub fn name() -> &'static str {
    NAME.get_or_init(|| {
        let git = Command::new("git")
            .args(["rev-parse", "--short=10", "HEAD"])
            .output();
        let commit = git.map(|output| output.stdout).unwrap_or_default();
        name_of(String::from_utf8_lossy(&commit).trim())
    })
}

pub fn shipped_files() -> &'static ShippedFiles {
    FILES.get_or_init(|| read_checkout().expect("Cargo runs tests and benchmarks in the checkout"))
}

fn name_of(commit: &str) -> String {
    let commit = if commit.is_empty() {
        "unknown commit"
    } else {
        commit
    };
    format!("{} ({commit})", env!("CARGO_PKG_VERSION"))
}

fn add_embedded(folder: &'static Dir, prefix: &str, files: &mut ShippedFiles) {
    files.extend(
        folder
            .files()
            .map(|file| (key(prefix, file.path()), file.contents())),
    );
    folder
        .dirs()
        .for_each(|inner| add_embedded(inner, prefix, files));
}

fn read_checkout() -> anyhow::Result<ShippedFiles> {
    let mut files = ShippedFiles::new();
    for (folder, prefix) in FOLDERS {
        for entry in WalkDir::new(folder) {
            let path = entry?.into_path();
            if path.is_file() {
                files.insert(
                    key(prefix, path.strip_prefix(folder)?),
                    fs::read(&path)?.leak(),
                );
            }
        }
    }
    Ok(files)
}

fn key(prefix: &str, path: &Path) -> String {
    format!("{prefix}{}", path.display()).replace('\\', "/")
}
