//! The real binary, in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use super::validation;

/// A working folder, with no display and no OpenXR runtime unless a test adds them.
pub struct Sandbox {
    folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            environment: vec![
                ("DISPLAY", String::new()),
                ("XR_RUNTIME_JSON", "none.json".into()),
            ],
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// With `landing` as version 0.1 had it in `mod`. It is small, and it must keep working.
    pub fn with_old_landing() -> Self {
        let sandbox = Self::new();
        sandbox.write(
            "mod/levels/landing.toml",
            include_str!("../../data/landing-0.1.toml"),
        );
        sandbox
    }

    /// Makes one change to a content file in `mod`, which is copied there first if need be.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) -> usize {
        let source = super::content().files.read(name).unwrap();
        let laid_over = fs::read_to_string(self.path(&format!("mod/{name}")));
        let text = laid_over.as_deref().unwrap_or(source.text());
        self.write(&format!("mod/{name}"), text.replacen(from, to, 1));
        text[..text.find(from).unwrap()].matches('\n').count() + 1
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.wait_for(self.command(arguments))
    }

    /// With one more argument, which may have spaces in it.
    pub fn run_on(&self, arguments: &str, last: &str) -> Ran {
        let mut command = self.command(arguments);
        command.arg(last);
        self.wait_for(command)
    }

    /// Under one of `prlimit`'s limits.
    #[cfg(target_os = "linux")]
    pub fn run_within(&self, limit: &str, arguments: &str) -> Ran {
        self.wait_for(self.command_through(&["prlimit", limit], arguments))
    }

    fn wait_for(&self, mut command: Command) -> Ran {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        validation::assert_quiet(&self.environment, &format!("{stdout}{stderr}"));
        Ran {
            status: status.code(),
            stdout,
            stderr,
        }
    }

    /// What `skerry history` prints for a recording.
    pub fn history(&self, name: &str) -> Vec<Value> {
        self.run(&format!("history {name}")).lines()
    }

    pub(super) fn command(&self, arguments: &str) -> Command {
        self.command_through(&[], arguments)
    }

    fn command_through(&self, wrapper: &[&str], arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skerry"));
        if cfg!(target_os = "linux") {
            // Tests that are started in the background inherit a Ctrl+C that is ignored.
            command = Command::new("env");
            // A file that has reached its limit should then fail to grow, as on a full disk.
            command.args(["--default-signal=INT", "--ignore-signal=XFSZ"]);
            command.args(wrapper).arg(env!("CARGO_BIN_EXE_skerry"));
        }
        command
            .current_dir(&self.folder)
            .envs([("LANGUAGE", "en")])
            .envs(self.environment.clone())
            .env_remove("RUST_LOG");
        command
            .args(["--data-dir", "data"])
            .args(arguments.split_whitespace());
        command
    }
}

/// A run that has ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn assert_failed_saying(&self, phrases: &[&str]) {
        assert_eq!(self.status, Some(1), "{self:?}");
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "no `{phrase}` in: {}",
                self.stderr
            );
        }
    }
}
