//! The tree runtime, against traces of BehaviorTree.CPP 4.10 ticking random trees.

use std::collections::HashMap;
use std::num::NonZeroU32;

use serde::Deserialize;
use skerry::content::Source;
use skerry::content::tree::Tree;
use skerry::rules::behaviour::{self, Agent, Status};

#[derive(Deserialize)]
struct Trace {
    xml: String,
    /// For each tick, each leaf's result.
    leaves: Vec<HashMap<String, char>>,
    expect: Vec<Ticked>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Ticked {
    status: String,
    calls: Vec<String>,
}

struct Scripted {
    results: HashMap<String, char>,
    calls: Vec<String>,
}

impl Agent<String> for Scripted {
    fn tick(&mut self, name: &String, memory: Option<NonZeroU32>) -> Status {
        self.calls.push(format!(
            "{} {name}",
            if memory.is_some() { "resume" } else { "start" }
        ));
        match self.results[name] {
            'R' => Status::RUNNING,
            result => (result == 'S').into(),
        }
    }

    fn halt(&mut self, name: &String) {
        self.calls.push(format!("halt {name}"));
    }
}

#[test]
fn trees_tick_and_halt_as_the_library_does() {
    let traces: Vec<&str> = include_str!("../data/tree-traces.jsonl").lines().collect();
    assert!(traces.len() > 10);
    for line in traces {
        let trace: Trace = serde_json::from_str(line).unwrap();
        let source = Source::new("trace", trace.xml);
        let tree = Tree::parse_with(&source, |_, leaf| {
            Ok(leaf.attribute("name").unwrap().to_owned())
        })
        .unwrap();
        let mut state = vec![0; tree.nodes.len()];
        for (results, expected) in trace.leaves.into_iter().zip(trace.expect) {
            let mut agent = Scripted {
                results,
                calls: Vec::new(),
            };
            let status = match behaviour::tick(&tree, &mut state, &mut agent) {
                Status::Success => "SUCCESS",
                Status::Failure => "FAILURE",
                Status::Running(_) => "RUNNING",
            };
            let ticked = Ticked {
                status: status.into(),
                calls: agent.calls,
            };
            assert_eq!(ticked, expected, "{}", source.text());
        }
    }
}
