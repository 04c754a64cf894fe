//! The real binary while it runs, watched through its recording and its telemetry.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::process::{Ran, Sandbox};
use super::validation;

/// Far longer than anything takes. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);

impl Sandbox {
    /// Starts `skerry play` with a recording and telemetry, which show what it is doing.
    pub fn play(&self, arguments: &str) -> Playing<'_> {
        self.watch(&format!("play {arguments} --record run --telemetry ."), ".")
    }

    /// Starts a command that writes its telemetry in `folder`.
    pub fn watch(&self, arguments: &str, folder: &str) -> Playing<'_> {
        let game = self.launch(arguments, folder);
        game.wait_until("the first tick", || {
            game.frames().last().is_some_and(|f| f["tick"] > 0.0)
        });
        game
    }

    /// The same, without waiting for the first tick.
    pub fn launch(&self, arguments: &str, folder: &str) -> Playing<'_> {
        let output = File::create(self.path("output")).unwrap();
        let mut command = self.command(arguments);
        command.stdout(output.try_clone().unwrap()).stderr(output);
        Playing {
            sandbox: self,
            folder: self.path(folder),
            child: Killed(command.spawn().unwrap()),
        }
    }

    /// Starts another copy, and takes no notice of what it does.
    pub fn start(&self, arguments: &str) -> Killed {
        let mut command = self.command(arguments);
        Killed(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }
}

/// A process that ends with its test.
pub struct Killed(pub Child);

impl Killed {
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A row of `frames.csv`, with only its numbers.
pub type Frame = HashMap<String, f64>;

/// A run that is going on.
pub struct Playing<'a> {
    sandbox: &'a Sandbox,
    folder: PathBuf,
    child: Killed,
}

impl Playing<'_> {
    /// Standard output and standard error, so far.
    pub fn output(&self) -> String {
        fs::read_to_string(self.sandbox.path("output")).unwrap()
    }

    /// The whole lines so far of a file in the telemetry folder.
    pub fn file(&self, name: &str) -> String {
        let mut text = fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        text.truncate(text.rfind('\n').unwrap_or(0));
        text
    }

    pub fn notes(&self, kind: &str) -> Vec<Value> {
        let text = self.file("notes.jsonl");
        let notes = text
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        notes.filter(|note| note["kind"] == kind).collect()
    }

    pub fn frames(&self) -> Vec<Frame> {
        let text = self.file("frames.csv");
        let mut rows = csv::Reader::from_reader(text.as_bytes());
        let filled = |row: HashMap<String, String>| {
            row.into_iter()
                .filter_map(|(column, cell)| Some((column, cell.parse().ok()?)))
                .collect()
        };
        rows.deserialize().map(|row| filled(row.unwrap())).collect()
    }

    /// Waits for a new frame of which `holds` is true.
    #[track_caller]
    pub fn wait_for_frame(&self, what: &str, holds: impl Fn(&Frame) -> bool) -> Frame {
        let seen = self.frames().len();
        let find = || self.frames().into_iter().skip(seen).find(&holds);
        self.wait_until(what, || find().is_some());
        find().unwrap()
    }

    /// Waits until the game has certainly read, and drawn, whatever was just done.
    pub fn settle(&self) -> Frame {
        let seen = self.frames().last().map_or(0.0, |it| it["frame"] + 1.0);
        let shown = self.wait_for_frame("more frames", |frame| frame["frame"] >= seen + 6.0);
        // A page takes no press until there has been time to see it.
        self.wait_for_frame("a moment", |frame| frame["time_s"] >= shown["time_s"] + 0.2)
    }

    /// Waits until the recording holds an event of this kind, and gives the latest.
    #[track_caller]
    pub fn wait_for_event(&self, kind: &str) -> Value {
        let find = || {
            self.sandbox
                .history("run")
                .into_iter()
                .rfind(|event| event["kind"] == kind)
        };
        self.wait_until(kind, || find().is_some());
        find().unwrap()
    }

    /// Waits until the recording holds this many of a hand's deed.
    #[track_caller]
    pub fn wait_for_deeds(&self, deed: &str, count: usize) {
        self.wait_until(deed, || {
            self.sandbox
                .history("run")
                .iter()
                .filter(|e| e["deed"] == deed)
                .count()
                >= count
        });
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, is_done: impl FnMut() -> bool) {
        assert!(
            eventually(is_done),
            "waited in vain for {what}:\n{}",
            self.output()
        );
    }

    /// Presses a button again and again, until a trial's `answers.csv` has this question so many times.
    #[track_caller]
    pub fn press_until(&self, (question, times): (&str, usize), mut set_button: impl FnMut(bool)) {
        let is_there = || {
            self.file("answers.csv")
                .matches(&format!(",{question},"))
                .count()
                >= times
        };
        let mut is_down = false;
        self.wait_until(question, || {
            is_there() || {
                is_down = !is_down;
                set_button(is_down);
                // There are no frames to watch until the participant has agreed.
                match self.frames().is_empty() {
                    true => std::thread::sleep(Duration::from_secs(1)),
                    false => drop(self.settle()),
                }
                false
            }
        });
        set_button(false);
        self.settle();
    }

    /// Presses Ctrl+C.
    pub fn interrupt(&self) {
        self.child.signal("INT");
    }

    /// Waits for the game to end. Its `stderr` has both streams.
    pub fn finish(mut self) -> Ran {
        assert!(
            eventually(|| self.child.0.try_wait().unwrap().is_some()),
            "{}",
            self.output()
        );
        let ran = Ran {
            status: self.child.0.wait().unwrap().code(),
            stdout: String::new(),
            stderr: self.output(),
        };
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
        ran
    }
}

impl Drop for Playing<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            validation::assert_quiet(&self.sandbox.environment, &self.output());
        }
    }
}

/// Whether something comes true.
pub fn eventually(mut is_true: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_true() {
        if began.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    true
}
