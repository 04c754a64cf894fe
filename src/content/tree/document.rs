//! Reads a file of trees, and writes each subtree out where it is used.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node as Element};

use super::builtin::kind_of;
use super::leaf::Repertoire;
use super::ports::{PortScope, Ports};
use super::{Forest, Root, TreeNode, TreeSources, Vocabulary};
use crate::content::problem::unknown;
use crate::content::{ContentError, Reason, Source};

const DEEPEST_TREE: usize = 64;
/// In a file, and again in a forest once its subtrees are written out.
const MOST_NODES: usize = 2048;

/// A file that is well formed, with those that it includes, from which trees can be added to a [`Forest`].
pub struct TreeFile<'a> {
    /// Its own comes first.
    documents: Vec<(&'a Source, Document<'a>)>,
}

type ElementFault<'a> = (Element<'a, 'a>, Reason);

pub(super) fn parse_xml(source: &Source) -> Result<Document<'_>, ContentError> {
    // The XML parser recurses, so it must not meet more elements than a tree may have.
    if let Some((at, _)) = source.text().match_indices('<').nth(MOST_NODES) {
        let cause = format!("a tree file may hold at most {MOST_NODES} tags");
        return Err(source.at(at..at).error(cause));
    }
    Document::parse(source.text()).map_err(|error| {
        let origin = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                source.at(source.text().trim_end().len()..source.text().len())
            }
            _ => source.at_line(error.pos().row as usize, error.pos().col as usize),
        };
        origin.error(error)
    })
}

impl<'a> TreeFile<'a> {
    pub fn parse(sources: &'a TreeSources) -> Result<Self, ContentError> {
        let documents = sources.0.iter().map(|it| Ok((it, parse_xml(it)?)));
        ContentError::gather(documents).map(|documents| Self { documents })
    }

    fn top(&self) -> Element<'_, '_> {
        self.documents[0].1.root_element()
    }

    fn tops(&self) -> impl Iterator<Item = Element<'_, '_>> {
        self.documents.iter().map(|(_, it)| it.root_element())
    }

    fn error(&self, (element, cause): ElementFault) -> ContentError {
        let mut documents = self.documents.iter();
        let own = documents.find(|(_, it)| it.input_text() == element.document().input_text());
        (own.unwrap_or(&self.documents[0]).0.at(element.range())).error(cause)
    }

    /// The ID of each tree that a `<SubTree>` calls, in lower case.
    fn called(&self) -> BTreeSet<String> {
        let all = self.tops().flat_map(|it| it.descendants());
        all.filter(|it| it.has_tag_name("SubTree"))
            .map(id_of)
            .collect()
    }

    /// Whether it has a tree with this ID, in any letter case.
    pub fn has(&self, id: &str) -> bool {
        let mut trees = self.tops().flat_map(trees_of);
        trees.any(|tree| id_of(tree) == id.to_lowercase())
    }

    /// Refuses a tree that nothing would run, which is most likely misspelt. `is_wanted` is given
    /// each ID in lower case.
    pub fn check_all_are_used(&self, is_wanted: impl Fn(&str) -> bool) -> Result<(), ContentError> {
        let mut used = self.called();
        used.extend((self.top().attribute("main_tree_to_execute")).map(str::to_lowercase));
        let trees: Vec<_> = trees_of(self.top()).collect();
        let is_unused =
            |&&tree: &&Element| !used.contains(&id_of(tree)) && !is_wanted(&id_of(tree));
        match trees.iter().find(is_unused) {
            Some(tree) if trees.len() > 1 => Err(self.documents[0].0.at(tree.range()).error(
                "nothing runs this tree: it is no subtree, and its ID is not Calm, Alert, Combat, \
                 Phase1, Phase2 and so on, or the `main_tree_to_execute`",
            )),
            _ => Ok(()),
        }
    }

    /// Adds the tree with this ID to `forest`, or with no ID the file's main tree.
    pub fn build_tree<V: Vocabulary>(
        &self,
        id: Option<&str>,
        vocabulary: &V,
        forest: &mut Forest<V::Leaf, V::Key>,
    ) -> Result<Root, ContentError> {
        let (top, root) = (self.top(), forest.nodes.len());
        let built = trees_in(self.tops()).and_then(|trees| {
            let only = trees_of(top).map(id_of).next();
            let only = only.filter(|_| trees_of(top).count() == 1);
            let named = id.or(top.attribute("main_tree_to_execute"));
            let advice = "give one <BehaviorTree>, or name one by its ID in `main_tree_to_execute`";
            let id = named.or(only.as_deref()).ok_or((top, advice.into()))?;
            let mut builder = TreeBuilder {
                trees,
                vocabulary,
                forest,
                callers: Vec::new(),
            };
            builder.call(top, id, &PortScope::whole(), 0)
        });
        built.map(|()| root).map_err(|fault| self.error(fault))
    }
}

/// All that can be told of a file without knowing whose it is.
pub fn check_alone(sources: &TreeSources) -> Result<(), ContentError> {
    let file = TreeFile::parse(sources)?;
    let named = (file.tops().flat_map(|it| it.descendants()))
        .flat_map(|it| it.attributes())
        .map(|it| (it.value().trim(), 0));
    let repertoire = Repertoire {
        attacks: named.collect(),
    };
    let called = file.called();
    let ids = trees_of(file.top())
        .map(id_of)
        .filter(|id| !called.contains(id));
    let ids: Vec<_> = ids.map(Some).collect();
    let build_tree =
        |id: &Option<String>| file.build_tree(id.as_deref(), &repertoire, &mut Forest::default());
    ContentError::gather(
        if ids.is_empty() { &[None][..] } else { &ids }
            .iter()
            .map(build_tree),
    )
    .map(drop)
}

pub(super) fn label_of(element: Element) -> [String; 2] {
    let tag = element.tag_name().name();
    let is_generic = matches!(tag, "Action" | "Condition" | "Control" | "Decorator");
    let details = element
        .attributes()
        .filter(|it| !(it.name().starts_with('_') || is_generic && it.name() == "ID"));
    let details = details.map(|it| match it.name() {
        "name" | "ID" => it.value().to_owned(),
        port => format!("{port} {}", it.value()),
    });
    [
        element
            .attribute("ID")
            .filter(|_| is_generic)
            .unwrap_or(tag)
            .into(),
        details.collect::<Vec<_>>().join(", "),
    ]
}

pub(super) fn children<'a>(element: Element<'a, 'a>) -> impl Iterator<Item = Element<'a, 'a>> {
    element.children().filter(Element::is_element)
}

fn id_of(tree: Element) -> String {
    tree.attribute("ID").unwrap_or_default().to_lowercase()
}

pub(super) fn trees_of<'a>(top: Element<'a, 'a>) -> impl Iterator<Item = Element<'a, 'a>> {
    children(top).filter(|it| it.has_tag_name("BehaviorTree"))
}

/// Each `<BehaviorTree>`, by its ID in lower case.
fn trees_in<'a>(
    tops: impl Iterator<Item = Element<'a, 'a>>,
) -> Result<BTreeMap<String, Element<'a, 'a>>, ElementFault<'a>> {
    let mut trees = BTreeMap::new();
    for top in tops {
        if !top.has_tag_name("root") || top.attribute("BTCPP_format") != Some("4") {
            let cause = "the file must start with <root BTCPP_format=\"4\">";
            return Err((top, cause.into()));
        }
        for tree in trees_of(top) {
            if trees.insert(id_of(tree), tree).is_some() {
                return Err((tree, "an earlier <BehaviorTree> has the same ID".into()));
            }
        }
    }
    Ok(trees)
}

struct TreeBuilder<'a, V: Vocabulary> {
    trees: BTreeMap<String, Element<'a, 'a>>,
    vocabulary: &'a V,
    forest: &'a mut Forest<V::Leaf, V::Key>,
    /// The trees that are being written out, outermost first.
    callers: Vec<String>,
}

impl<'a, V: Vocabulary> TreeBuilder<'a, V> {
    fn call(
        &mut self,
        caller: Element<'a, 'a>,
        id: &str,
        scope: &PortScope<'a>,
        depth: usize,
    ) -> Result<(), ElementFault<'a>> {
        let &tree = self
            .trees
            .get(&id.to_lowercase())
            .ok_or_else(|| (caller, unknown("tree in this file", id, self.trees.keys())))?;
        if self.callers.iter().any(|c| c.eq_ignore_ascii_case(id)) {
            let cycle = self.callers.join(" → ");
            return Err((
                caller,
                format!("subtrees form a cycle: {cycle} → {id}").into(),
            ));
        }
        let [top] = children(tree).collect::<Vec<_>>()[..] else {
            return Err((tree, "a <BehaviorTree> holds exactly one node".into()));
        };
        self.callers.push(id.to_owned());
        self.add(top, scope, depth)?;
        self.callers.pop();
        Ok(())
    }

    fn add(
        &mut self,
        element: Element<'a, 'a>,
        scope: &PortScope<'a>,
        depth: usize,
    ) -> Result<(), ElementFault<'a>> {
        let (here, index) = (|cause| (element, cause), self.forest.nodes.len());
        if depth == DEEPEST_TREE || index == MOST_NODES {
            return Err(here(format!(
                "with their subtrees, trees may be at most {DEEPEST_TREE} deep and have {MOST_NODES} nodes"
            ).into()));
        }
        let ports = Ports::of(element, scope).map_err(here)?;
        let count = children(element).count();
        if element.has_tag_name("SubTree") {
            let id = ports.id;
            return match count {
                0 => self.call(element, id, &scope.within(ports).map_err(here)?, depth + 1),
                _ => Err(here("a <SubTree> cannot have children".into())),
            };
        }
        let kind = kind_of(ports, count, self.vocabulary).map_err(here)?;
        self.forest.nodes.push(TreeNode {
            kind,
            label: label_of(element),
            end: index,
        });
        for child in children(element) {
            self.add(child, scope, depth + 1)?;
        }
        self.forest.nodes[index].end = self.forest.nodes.len();
        Ok(())
    }
}
