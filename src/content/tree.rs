//! `trees/`: behaviour trees in BehaviorTree.CPP's version 4 XML.

use roxmltree::{Document, Node as Element};

use super::source::unknown;
use super::{ContentError, Source};

const DEEPEST_TREE: usize = 64;
const MOST_NODES: usize = 1024;

/// An immutable tree, shared by all its agents. The root is node 0, and every node's
/// descendants follow it directly.
#[derive(Debug)]
pub struct Tree<L = Leaf> {
    pub nodes: Vec<Node<L>>,
}

#[derive(Debug)]
pub struct Node<L> {
    pub kind: Kind<L>,
    /// One past the index of its last descendant.
    pub end: usize,
}

#[derive(Debug)]
pub enum Kind<L> {
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    Inverter,
    ForceSuccess,
    ForceFailure,
    Leaf(L),
}

/// What an enemy can check or do. `docs/content.md` describes each.
#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    SeesPlayer,
    HasLead,
    Strike,
    Chase,
    GoToLead,
    ForgetLead,
    GoToWaypoint,
    NextWaypoint,
    LookAround { seconds: f32 },
    Wait { seconds: f32 },
}

impl Leaf {
    const NAMES: [&str; 10] = [
        "SeesPlayer",
        "HasLead",
        "Strike",
        "Chase",
        "GoToLead",
        "ForgetLead",
        "GoToWaypoint",
        "NextWaypoint",
        "LookAround",
        "Wait",
    ];

    fn read(id: &str, element: Element) -> Result<Self, String> {
        let seconds = || match element.attribute("seconds").map(|text| text.trim().parse()) {
            Some(Ok(seconds @ 0.0..=3600.0)) => Ok(seconds),
            _ => Err(format!("{id} needs `seconds`, a number from 0 to 3600")),
        };
        Ok(match id {
            "SeesPlayer" => Self::SeesPlayer,
            "HasLead" => Self::HasLead,
            "Strike" => Self::Strike,
            "Chase" => Self::Chase,
            "GoToLead" => Self::GoToLead,
            "ForgetLead" => Self::ForgetLead,
            "GoToWaypoint" => Self::GoToWaypoint,
            "NextWaypoint" => Self::NextWaypoint,
            "LookAround" => Self::LookAround {
                seconds: seconds()?,
            },
            "Wait" => Self::Wait {
                seconds: seconds()?,
            },
            _ => return Err(unknown("leaf", id, Self::NAMES)),
        })
    }
}

impl Tree {
    /// Reads an enemy's tree.
    pub fn parse(source: &Source) -> Result<Self, ContentError> {
        Self::parse_with(source, Leaf::read)
    }
}

impl<L> Tree<L> {
    /// Reads the file's main tree. `read_leaf` is given each childless node and its type's name.
    pub fn parse_with(
        source: &Source,
        read_leaf: impl Fn(&str, Element) -> Result<L, String>,
    ) -> Result<Self, ContentError> {
        // The XML parser recurses, so it must not meet more elements than a tree may have.
        if source.text().matches('<').nth(MOST_NODES * 2).is_some() {
            let cause = format!("a tree file may hold at most {} tags", MOST_NODES * 2);
            return Err(source.whole().error(cause));
        }
        let document = Document::parse(source.text()).map_err(|error| {
            let origin = match error {
                roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                    source.at(source.text().trim_end().len()..source.text().len())
                }
                _ => source.at_line(error.pos().row as usize, error.pos().col as usize),
            };
            origin.error(error)
        })?;
        let mut tree = Self { nodes: Vec::new() };
        main_tree(document.root_element())
            .and_then(|root| tree.add(root, 0, &read_leaf))
            .map_err(|(element, cause)| source.at(element.range()).error(cause))?;
        Ok(tree)
    }

    /// The indices of a node's children.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        let inside = move |index| (index < self.nodes[parent].end).then_some(index);
        std::iter::successors(inside(parent + 1), move |&child| {
            inside(self.nodes[child].end)
        })
    }

    fn add<'a>(
        &mut self,
        element: Element<'a, 'a>,
        depth: usize,
        read_leaf: &impl Fn(&str, Element) -> Result<L, String>,
    ) -> Result<(), Fault<'a>> {
        if depth == DEEPEST_TREE {
            return Err((
                element,
                format!("a tree may be at most {DEEPEST_TREE} deep"),
            ));
        }
        let index = self.nodes.len();
        let kind = kind_of(element, read_leaf).map_err(|cause| (element, cause))?;
        self.nodes.push(Node { kind, end: index });
        for child in children(element) {
            self.add(child, depth + 1, read_leaf)?;
        }
        self.nodes[index].end = self.nodes.len();
        Ok(())
    }
}

type Fault<'a> = (Element<'a, 'a>, String);

fn children<'a>(element: Element<'a, 'a>) -> impl Iterator<Item = Element<'a, 'a>> {
    element.children().filter(Element::is_element)
}

/// The top node of the tree that the file says to run.
fn main_tree<'a>(root: Element<'a, 'a>) -> Result<Element<'a, 'a>, Fault<'a>> {
    if !root.has_tag_name("root") || root.attribute("BTCPP_format") != Some("4") {
        return Err((
            root,
            "the file must start with <root BTCPP_format=\"4\">".into(),
        ));
    }
    let wanted = root.attribute("main_tree_to_execute");
    let mut trees = children(root)
        .filter(|tree| tree.has_tag_name("BehaviorTree"))
        .filter(|tree| wanted.is_none() || tree.attribute("ID") == wanted);
    let (Some(tree), None) = (trees.next(), trees.next()) else {
        let cause = "give one <BehaviorTree>, or name one by its ID in `main_tree_to_execute`";
        return Err((root, cause.into()));
    };
    let mut tops = children(tree);
    match (tops.next(), tops.next()) {
        (Some(top), None) => Ok(top),
        _ => Err((tree, "a <BehaviorTree> holds exactly one node".into())),
    }
}

fn kind_of<L>(
    element: Element,
    read_leaf: &impl Fn(&str, Element) -> Result<L, String>,
) -> Result<Kind<L>, String> {
    let id = match element.tag_name().name() {
        tag @ ("Action" | "Condition" | "Control" | "Decorator") => element
            .attribute("ID")
            .ok_or(format!("<{tag}> needs an `ID`"))?,
        tag => tag,
    };
    // The library's pre- and post-conditions are scripts, which would be ignored in silence.
    if let Some(script) = element
        .attributes()
        .find(|a| a.name().starts_with('_') && a.name() != "_description")
    {
        return Err(format!(
            "`{}` is a script, and scripts are not supported",
            script.name()
        ));
    }
    match (id, children(element).count()) {
        ("Sequence", 1..) => Ok(Kind::Sequence),
        ("Fallback", 1..) => Ok(Kind::Fallback),
        ("ReactiveSequence", 1..) => Ok(Kind::ReactiveSequence),
        ("ReactiveFallback", 1..) => Ok(Kind::ReactiveFallback),
        ("Inverter", 1) => Ok(Kind::Inverter),
        ("ForceSuccess", 1) => Ok(Kind::ForceSuccess),
        ("ForceFailure", 1) => Ok(Kind::ForceFailure),
        ("Sequence" | "Fallback" | "ReactiveSequence" | "ReactiveFallback", _) => {
            Err(format!("{id} needs at least one child"))
        }
        ("Inverter" | "ForceSuccess" | "ForceFailure", _) => {
            Err(format!("{id} needs exactly one child"))
        }
        (_, 0) => read_leaf(id, element).map(Kind::Leaf),
        _ => Err(format!(
            "{id} cannot have children; Sequence, Fallback, ReactiveSequence, ReactiveFallback, \
             Inverter, ForceSuccess and ForceFailure can"
        )),
    }
}
