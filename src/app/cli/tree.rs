//! `skerry tree`.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::base::math::Tick;
use crate::content::tree::{Forest, Ports, Test, TreeFile, TreeSources, Vocabulary, palette};
use crate::content::{ContentError, Files, Reason, Source};
use crate::rules::behaviour::{Agent, Status, TreeWalk};

#[derive(Subcommand)]
pub(super) enum TreeCommand {
    /// Tick a tree with scripted leaves, and print one line of JSON for each tick
    Run {
        /// A tree in BehaviorTree.CPP's version 4 XML
        file: PathBuf,
        /// A JSON array with an object for each tick, such as [{"p1": "S", "p2": "R"}]
        #[arg(long, value_name = "SCRIPT")]
        leaves: PathBuf,
        /// Run the tree with this ID instead of the file's main one
        #[arg(long, value_name = "ID")]
        tree: Option<String>,
    },
    /// Print Skerry's own nodes as a TreeNodesModel, for Groot2 to import
    Palette,
}

/// A leaf's result, or a new value for a key of the blackboard.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Value")]
enum ScriptEntry {
    Result(Status),
    Value(f32),
}

impl TryFrom<serde_json::Value> for ScriptEntry {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let number = value.as_f64().or(value.as_bool().map(f64::from));
        match (value.as_str().map(str::to_uppercase).as_deref(), number) {
            (Some("S" | "SUCCESS"), _) => Ok(Self::Result(Status::Success)),
            (Some("F" | "FAILURE"), _) => Ok(Self::Result(Status::Failure)),
            (Some("R" | "RUNNING"), _) => Ok(Self::Result(Status::RUNNING)),
            (_, Some(number)) => Ok(Self::Value(number as f32)),
            _ => Err(format!(
                "{value} is not \"S\", \"F\" or \"R\" for a leaf, or a number, true or false for a key"
            )),
        }
    }
}

#[derive(Serialize)]
struct TickReport<'a> {
    status: &'static str,
    calls: &'a [String],
}

/// Any leaf and any key, each known by its name.
#[derive(Default)]
struct Scripted {
    results: HashMap<String, Status>,
    blackboard: HashMap<String, f32>,
    calls: Vec<String>,
    /// A leaf that was ticked, for which the script had no result.
    unscripted: Option<String>,
}

impl Vocabulary for Scripted {
    type Leaf = String;
    type Key = String;

    fn leaf(&self, ports: &mut Ports) -> Result<String, Reason> {
        ports.take_all();
        Ok(ports.name.to_owned())
    }

    fn key(&self, name: &str, _: Test) -> Result<String, Reason> {
        Ok(name.to_owned())
    }
}

impl Agent<String, String> for Scripted {
    fn tick(&mut self, name: &String, memory: Option<u32>) -> Status {
        let call = if memory.is_some() { "resume" } else { "start" };
        self.calls.push(format!("{call} {name}"));
        self.results.get(name).copied().unwrap_or_else(|| {
            self.unscripted.get_or_insert_with(|| name.clone());
            Status::RUNNING
        })
    }

    fn halt(&mut self, name: &String) {
        self.calls.push(format!("halt {name}"));
    }

    fn read(&self, key: &String) -> f32 {
        self.blackboard.get(key).copied().unwrap_or(0.0)
    }
}

impl Scripted {
    fn begin_tick(&mut self, lines: HashMap<String, ScriptEntry>) {
        self.calls.clear();
        self.results.clear();
        for (name, line) in lines {
            match line {
                ScriptEntry::Result(status) => _ = self.results.insert(name, status),
                ScriptEntry::Value(value) => _ = self.blackboard.insert(name, value),
            }
        }
    }
}

pub(super) fn run(command: TreeCommand) -> anyhow::Result<()> {
    let TreeCommand::Run { file, leaves, tree } = command else {
        return Ok(write!(io::stdout(), "{}", palette::for_groot())?);
    };
    let (mut forest, mut agent) = (Forest::default(), Scripted::default());
    let root = TreeFile::parse(&TreeSources::on_disk(&file)?)?.build_tree(
        tree.as_deref(),
        &agent,
        &mut forest,
    )?;
    let script = Files::read_from_disk(&leaves)?;
    let mut state = vec![0; forest.nodes.len()];
    let mut out = BufWriter::new(io::stdout().lock());
    for (lines, tick) in ticks_in(&script)?.into_iter().zip(1..) {
        agent.begin_tick(lines);
        let mut walk = TreeWalk {
            forest: &forest,
            state: &mut state,
            agent: &mut agent,
            now: Tick(tick),
        };
        let status = match walk.tick(root) {
            Status::Success => "SUCCESS",
            Status::Failure => "FAILURE",
            Status::Running(_) => "RUNNING",
        };
        if let Some(leaf) = agent.unscripted {
            let cause = format!("tick {tick} gives no result for the leaf `{leaf}`");
            return Err(script.whole().error(cause).into());
        }
        let calls = &agent.calls;
        writeln!(
            out,
            "{}",
            serde_json::to_string(&TickReport { status, calls })?
        )?;
    }
    Ok(out.flush()?)
}

fn ticks_in(script: &Source) -> Result<Vec<HashMap<String, ScriptEntry>>, ContentError> {
    serde_json::from_str(script.unmarked())
        .map_err(|error| script.at_line(error.line(), error.column()).error(error))
}
