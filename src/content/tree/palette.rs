//! Every kind of node, for an editor to offer.

use Family::*;

/// Its name, the value that a new node is given if it needs one, and what it means.
pub type PortModel = (&'static str, &'static str, &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Control,
    Decorator,
    Condition,
    Action,
    SubTree,
}

pub struct NodeModel {
    pub id: &'static str,
    pub family: Family,
    /// Whether BehaviorTree.CPP has it too.
    pub is_standard: bool,
    pub ports: &'static [PortModel],
}

const fn standard(id: &'static str, family: Family, ports: &'static [PortModel]) -> NodeModel {
    NodeModel {
        id,
        family,
        is_standard: true,
        ports,
    }
}

const fn own(id: &'static str, family: Family, ports: &'static [PortModel]) -> NodeModel {
    NodeModel {
        id,
        family,
        is_standard: false,
        ports,
    }
}

const TARGET: PortModel = ("target", "{lead}", "{player}, {lead}, {cover} or {post}");
const SECONDS: PortModel = ("seconds", "2", "How long");

pub const PALETTE: &[NodeModel] = &[
    standard("Sequence", Control, &[]),
    standard("SequenceWithMemory", Control, &[]),
    standard("Fallback", Control, &[]),
    standard("ReactiveSequence", Control, &[]),
    standard("ReactiveFallback", Control, &[]),
    standard("IfThenElse", Control, &[]),
    standard("WhileDoElse", Control, &[]),
    standard(
        "Parallel",
        Control,
        &[
            ("success_count", "", "-1 is all"),
            ("failure_count", "", "-1 is all"),
        ],
    ),
    standard("Inverter", Decorator, &[]),
    standard("ForceSuccess", Decorator, &[]),
    standard("ForceFailure", Decorator, &[]),
    standard(
        "Repeat",
        Decorator,
        &[("num_cycles", "3", "-1 is for ever")],
    ),
    standard(
        "RetryUntilSuccessful",
        Decorator,
        &[("num_attempts", "3", "-1 is for ever")],
    ),
    standard("KeepRunningUntilFailure", Decorator, &[]),
    standard(
        "Timeout",
        Decorator,
        &[("msec", "1000", "When it gives up")],
    ),
    standard(
        "Delay",
        Decorator,
        &[("delay_msec", "1000", "How long it waits")],
    ),
    own(
        "Cooldown",
        Decorator,
        &[("msec", "1000", "How long it fails for afterwards")],
    ),
    own(
        "Guard",
        Decorator,
        &[
            ("key", "{in_sight}", "An entry of the blackboard"),
            ("is", "", "true or false"),
            ("above", "", "For a number"),
            ("below", "", "For a number"),
        ],
    ),
    own("SeesPlayer", Condition, &[]),
    own("HasLead", Condition, &[]),
    standard("AlwaysSuccess", Action, &[]),
    standard("AlwaysFailure", Action, &[]),
    own(
        "Strike",
        Action,
        &[("attack", "", "One of its other attacks")],
    ),
    own("Reload", Action, &[]),
    own("Chase", Action, &[("within_m", "", "How near")]),
    own("Flee", Action, &[("distance_m", "10", "How far")]),
    own(
        "GoTo",
        Action,
        &[TARGET, ("pace", "", "patrol, search or chase")],
    ),
    own("GoToLead", Action, &[]),
    own("GoToWaypoint", Action, &[]),
    own("Face", Action, &[TARGET]),
    own("FindCover", Action, &[("nearer", "", "true or false")]),
    own("Hide", Action, &[SECONDS]),
    own("ForgetLead", Action, &[]),
    own("NextHidingPlace", Action, &[]),
    own("NextWaypoint", Action, &[]),
    own("LookAround", Action, &[SECONDS]),
    own("Wait", Action, &[SECONDS]),
    standard(
        "SubTree",
        SubTree,
        &[
            ("ID", "", "Another tree in this file"),
            ("_autoremap", "true", "Whether it sees the blackboard"),
        ],
    ),
];

/// How a palette begins, and no file of trees does.
pub const OPENING: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n  <TreeNodesModel>\n";

/// A `TreeNodesModel` of the nodes that Groot2 does not know already.
pub fn for_groot() -> String {
    let nodes = PALETTE.iter().filter(|it| !it.is_standard).map(
        |NodeModel {
             id, family, ports, ..
         }| {
            let ports = ports.iter().map(|(name, default, help)| match *default {
                "" => format!("      <input_port name=\"{name}\">{help}</input_port>\n"),
                _ => format!(
                    "      <input_port name=\"{name}\" default=\"{default}\">{help}</input_port>\n"
                ),
            });
            format!(
                "    <{family:?} ID=\"{id}\">\n{}    </{family:?}>\n",
                ports.collect::<String>()
            )
        },
    );
    format!(
        "{OPENING}{}  </TreeNodesModel>\n</root>\n",
        nodes.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::Source;
    use crate::content::tree::check_alone;

    fn fault_in(node: &str) -> Option<String> {
        let text =
            format!("<root BTCPP_format='4'><BehaviorTree ID='Calm'>{node}</BehaviorTree></root>");
        check_alone(&Source::new("test", text).into())
            .err()
            .map(|it| it.to_string())
    }

    /// A fault lists what there is, which is how the readers are asked.
    fn listed(fault: &str) -> Vec<&str> {
        let mut names: Vec<_> = fault
            .split("choose from ")
            .skip(1)
            .flat_map(|it| it.split(", "))
            .collect();
        names.sort_unstable();
        names
    }

    #[test]
    fn it_has_the_nodes_and_the_ports_that_a_tree_can_have() {
        for NodeModel {
            id, family, ports, ..
        } in PALETTE.iter().filter(|it| it.family != SubTree)
        {
            let given: String = ports
                .iter()
                .map(|(name, value, _)| format!(" {name}='{value}'"))
                .collect();
            let child = match family {
                Control => "<Reload/><Reload/>",
                Decorator => "<Reload/>",
                _ => "",
            };
            assert_eq!(fault_in(&format!("<{id}{given}>{child}</{id}>")), None);
            let mut names: Vec<_> = ports.iter().map(|&(name, ..)| name).collect();
            names.sort_unstable();
            assert_eq!(
                listed(&fault_in(&format!("<{id}{given} stray='1'>{child}</{id}>")).unwrap()),
                names,
                "{id}"
            );
        }
        for unknown in ["<Stray/>", "<Stray><Reload/></Stray>"] {
            assert!(
                listed(&fault_in(unknown).unwrap())
                    .iter()
                    .all(|id| PALETTE.iter().any(|it| it.id == *id))
            );
        }
    }
}
