//! Names the build, and rebuilds when an embedded file changes.

use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn main() {
    for embedded in ["assets", "shaders", "xr-config"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    if let Some(reflog) = git(&["rev-parse", "--git-path", "logs/HEAD"]) {
        println!("cargo::rerun-if-changed={reflog}");
    }
    let commit = git(&["rev-parse", "--short=10", "HEAD"]);
    let commit = commit.as_deref().unwrap_or("unknown commit");
    println!("cargo::rustc-env=SKERRY_COMMIT={commit}");
}
