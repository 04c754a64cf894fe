//! `skerry tree run`, against traces of BehaviorTree.CPP 4.10 and for the nodes that they lack.

use serde_json::{Value, json};

use crate::harness::process::{Ran, Sandbox};

fn run(xml: &str, script: &Value) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("tree.xml", xml);
    sandbox.write("leaves.json", script.to_string());
    sandbox.run("tree run tree.xml --leaves leaves.json")
}

/// The main tree is on line 2, and each other on a line of its own.
fn file(main: &str, others: &[(&str, &str)]) -> String {
    let trees = [("Main", main)].into_iter().chain(others.iter().copied());
    let trees: Vec<String> = trees
        .map(|(id, nodes)| format!("<BehaviorTree ID='{id}'>{nodes}</BehaviorTree>\n"))
        .collect();
    format!(
        "<root BTCPP_format='4' main_tree_to_execute='Main'>\n{}</root>",
        trees.concat()
    )
}

/// Each tick as its status's first letter and its calls. `results` has a letter for each tick of `p`.
fn ticks(main: &str, results: &str) -> Vec<String> {
    let script = results.chars().map(|result| json!({ "p": result }));
    briefly(run(&file(main, &[]), &script.collect()))
}

fn briefly(ran: Ran) -> Vec<String> {
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let brief = |tick: &Value| {
        let calls = tick["calls"].as_array().unwrap().iter();
        let calls: Vec<&str> = calls.map(|call| call.as_str().unwrap()).collect();
        format!(
            "{} {}",
            &tick["status"].as_str().unwrap()[..1],
            calls.join(", ")
        )
    };
    ran.lines().iter().map(brief).collect()
}

#[test]
fn all_150_trees_tick_and_halt_as_the_library_does() {
    let traces: Vec<&str> = include_str!("../data/tree-traces.jsonl").lines().collect();
    assert_eq!(traces.len(), 150);
    for line in traces {
        let trace: Value = serde_json::from_str(line).unwrap();
        let ran = run(trace["xml"].as_str().unwrap(), &trace["leaves"]);
        assert_eq!(
            json!(ran.lines()),
            trace["expect"],
            "{}\n{}",
            trace["xml"],
            ran.stderr
        );
    }
}

// At 90 ticks a second, 22 ms is two of them.

#[test]
fn a_timeout_halts_its_child_and_fails() {
    let tree = "<Timeout msec='22'><Probe name='p'/></Timeout>";
    assert_eq!(
        ticks(tree, "RRRRS"),
        [
            "R start p",
            "R resume p",
            "F halt p",
            "R start p",
            "S resume p"
        ]
    );
}

#[test]
fn a_delay_waits_each_time_before_it_starts_its_child() {
    let tree = "<Delay delay_msec='22'><Probe name='p'/></Delay>";
    assert_eq!(
        ticks(tree, "SSRFS"),
        ["R ", "R ", "R start p", "F resume p", "R "]
    );
}

#[test]
fn a_cooldown_rests_after_its_child_has_run_but_not_after_it_refuses() {
    let tree = "<Cooldown msec='22'><Probe name='p'/></Cooldown>";
    assert_eq!(
        ticks(tree, "FRSSS"),
        ["F start p", "R start p", "S resume p", "F ", "S start p"]
    );
}

#[test]
fn a_guard_halts_its_branch_when_the_blackboard_changes_and_a_halt_does_not_reset_a_cooldown() {
    let guard = "<Guard key='{level}' below='{limit}'><Cooldown msec='33'><Probe name='p'/></Cooldown></Guard>";
    let xml = file(
        "<SubTree ID='Sub' level='{health}' limit='0.5'/>",
        &[("Sub", guard)],
    );
    let script = [0.9, 0.2, 0.9, 0.2, 0.2, 0.2].map(|health| json!({ "p": "R", "health": health }));
    assert_eq!(
        briefly(run(&xml, &json!(script))),
        ["F ", "R start p", "F halt p", "F ", "F ", "R start p"]
    );
}

#[test]
fn a_bad_tree_is_refused_with_its_line() {
    let deep = format!(
        "{}<A/>{}",
        "<Inverter>".repeat(64),
        "</Inverter>".repeat(64)
    );
    let wide = |id: &str| {
        format!(
            "<Sequence>{}</Sequence>",
            format!("<SubTree ID='{id}'/>").repeat(50)
        )
    };
    let mistakes = [
        (
            "<Sequnce><A/></Sequnce>",
            "no node with children named `Sequnce`",
        ),
        (
            "<Repeat num_cycle='2'><A/></Repeat>",
            "Repeat needs `num_cycles`",
        ),
        (
            "<Sequence speed='2'><A/></Sequence>",
            "no port of Sequence named `speed`",
        ),
        (
            "<Parallel success_count='2'><A/></Parallel>",
            "a number from -1 to 1",
        ),
        (
            "<Guard key='{health}'><A/></Guard>",
            "is not given `health`",
        ),
        ("<A _skipIf='x'/>", "scripts are not supported"),
        ("<SubTree ID='Main'/>", "cycle: Main → Sub → Main"),
        ("<SubTree ID='Lost'/>", "no tree in this file named `Lost`"),
        (&deep, "at most 64 deep"),
    ];
    for (nodes, cause) in mistakes {
        run(&file("<SubTree ID='Sub'/>", &[("Sub", nodes)]), &json!([]))
            .assert_failed_saying(&["tree.xml:3:", cause]);
    }
    let vast = file(&wide("B"), &[("B", &wide("C")), ("C", "<A/>")]);
    run(&vast, &json!([])).assert_failed_saying(&["tree.xml:", "2048 nodes"]);
}

#[test]
fn a_script_that_is_wrong_says_where() {
    let xml = file("<Probe name='p'/>", &[]);
    run(&xml, &json!([{ "p": "S" }, { "q": "S" }])).assert_failed_saying(&[
        "leaves.json",
        "tick 2",
        "`p`",
    ]);
    run(&xml, &json!([{ "p": "X" }])).assert_failed_saying(&["leaves.json:1:", "\"X\" is not"]);
}

/// `results` has a pair of letters for each tick, for `p` and `q`.
fn ticks_of_two(main: &str, results: &str) -> Vec<String> {
    let script = (results.split(' ')).map(|it| json!({ "p": it[..1], "q": it[1..] }));
    briefly(run(&file(main, &[]), &script.collect()))
}

#[test]
fn a_sequence_with_memory_goes_on_from_the_child_that_failed_or_was_halted() {
    let tree = "<SequenceWithMemory><p/><q/></SequenceWithMemory>";
    assert_eq!(
        ticks_of_two(tree, "SS SF SR SS RS SS"),
        [
            "R start p",
            "F start q",
            "R start q",
            "S resume q",
            "R start p",
            "S resume p, start q"
        ]
    );
    assert_eq!(
        ticks_of_two(
            &format!("<Timeout msec='22'>{tree}</Timeout>"),
            "SR SR SR SS"
        ),
        ["R start p", "R start q", "F halt q", "S start q"]
    );
}

#[test]
fn if_then_else_keeps_to_its_branch_and_while_do_else_asks_again() {
    let both =
        ["IfThenElse", "WhileDoElse"].map(|id| format!("<{id}><p/><q/><AlwaysSuccess/></{id}>"));
    assert_eq!(
        both.map(|tree| ticks_of_two(&tree, "SR FF")),
        [
            ["R start p, start q", "F resume q"],
            ["R start p, start q", "S start p, halt q"]
        ]
    );
}

#[test]
fn a_count_is_read_from_the_blackboard_as_it_changes() {
    let xml = file(
        "<RetryUntilSuccessful num_attempts='{tries}'><p/></RetryUntilSuccessful>",
        &[],
    );
    let script = [(2, "F"), (2, "F"), (3, "F"), (3, "R"), (1, "R")];
    let script = script.map(|(tries, p)| json!({ "tries": tries, "p": p }));
    assert_eq!(
        briefly(run(&xml, &json!(script))),
        [
            "R start p",
            "F start p",
            "R start p",
            "R start p",
            "F halt p"
        ]
    );
}

#[test]
fn an_included_file_lends_its_trees_and_owns_its_faults() {
    let sandbox = Sandbox::new();
    let with = |path: &str, id: &str, nodes: &str| {
        format!(
            "<root BTCPP_format='4'>\n<include path='{path}'/>\n<BehaviorTree ID='{id}'>{nodes}</BehaviorTree></root>"
        )
    };
    let (outer, part) = ("mod/trees/watchman.xml", "mod/trees/part.xml");
    let run = || sandbox.run(&format!("tree run {outer} --leaves leaves.json"));
    sandbox.write("leaves.json", r#"[{"Wait": "S"}]"#);
    sandbox.write(
        outer,
        with("part.xml", "Main", "<SubTree ID='Part' pause='2'/>"),
    );
    sandbox.write(part, with("part.xml", "Part", "<Wait seconds='{pause}'/>"));
    assert_eq!(briefly(run()), ["S start Wait"]);
    let played = sandbox.run("simulate --level range --seconds 1 --mod mod --record run");
    assert_eq!(played.status, Some(0), "{played:?}");
    assert_eq!(sandbox.run("replay run --verify").status, Some(0));

    sandbox.write(part, with("part.xml", "Part", "<Inverter/>"));
    run().assert_failed_saying(&["part.xml:3:", "exactly one child"]);
    sandbox.write(outer, with("../../leaves.json", "Main", "<Reload/>"));
    sandbox
        .run("simulate --level range --mod mod")
        .assert_failed_saying(&["watchman.xml:2:", "no `../../leaves.json` in `trees`"]);
}

#[test]
fn check_finds_a_fault_in_two_files_that_include_each_other() {
    let sandbox = Sandbox::new();
    for (own, other, nodes) in [
        ("one", "two", "<SubTree ID='two'/>"),
        ("two", "one", "<Inverter/>"),
    ] {
        sandbox.write(
            &format!("mod/trees/{own}.xml"),
            format!("<root BTCPP_format='4'>\n<include path='{other}.xml'/>\n<BehaviorTree ID='{own}'>{nodes}</BehaviorTree></root>"),
        );
    }
    let checked = sandbox.run("check mod");
    assert_eq!(checked.status, Some(1), "{checked:?}");
    let said = checked.stdout + &checked.stderr;
    assert!(
        said.contains("two.xml:3:") && said.contains("exactly one child"),
        "{said}"
    );
}
