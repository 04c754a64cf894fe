//! Ticks a behaviour tree, as BehaviorTree.CPP 4 does.
//!
//! An agent's whole state is one number for each node, which is zero unless the node is running.
//! A running composite keeps the index of its running child there, and a leaf what it likes.

use std::num::NonZeroU32;

use crate::content::tree::{Kind, Tree};

/// What a node says when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// Not finished. A leaf is given this number back when it resumes.
    Running(NonZeroU32),
}

impl Status {
    /// Not finished, and with nothing to remember.
    pub const RUNNING: Self = Self::Running(NonZeroU32::MIN);
}

impl From<bool> for Status {
    fn from(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

/// Whoever a tree decides for.
pub trait Agent<L> {
    /// Starts a leaf, or resumes it with what it last asked to remember.
    fn tick(&mut self, leaf: &L, memory: Option<NonZeroU32>) -> Status;

    /// A running leaf has been displaced.
    fn halt(&mut self, _leaf: &L) {}
}

/// Ticks `tree` once. `state` has one number for each node.
pub fn tick<L>(tree: &Tree<L>, state: &mut [u32], agent: &mut impl Agent<L>) -> Status {
    Walk { tree, state, agent }.tick(0)
}

struct Walk<'a, L, A> {
    tree: &'a Tree<L>,
    state: &'a mut [u32],
    agent: &'a mut A,
}

impl<L, A: Agent<L>> Walk<'_, L, A> {
    fn tick(&mut self, node: usize) -> Status {
        use Status::{Failure, Running, Success};
        let resume = self.state[node] as usize;
        let status = match &self.tree.nodes[node].kind {
            Kind::Sequence => self.while_children(node, resume, Success),
            Kind::Fallback => self.while_children(node, resume, Failure),
            Kind::ReactiveSequence => self.while_children(node, 0, Success),
            Kind::ReactiveFallback => self.while_children(node, 0, Failure),
            Kind::Inverter => self.decorate(node, Failure, Success),
            Kind::ForceSuccess => self.decorate(node, Success, Success),
            Kind::ForceFailure => self.decorate(node, Failure, Failure),
            Kind::Leaf(leaf) => self.agent.tick(leaf, NonZeroU32::new(self.state[node])),
        };
        self.state[node] = match status {
            Running(memory) => memory.get(),
            Success | Failure => 0,
        };
        status
    }

    /// Ticks children from `first` on for as long as they say `go_on`. The one that says otherwise
    /// has already been ticked when it displaces a later one.
    fn while_children(&mut self, node: usize, first: usize, go_on: Status) -> Status {
        let tree = self.tree;
        for child in tree.children(node).skip_while(|&child| child < first) {
            let status = self.tick(child);
            if status != go_on {
                self.halt(tree.nodes[child].end..tree.nodes[node].end);
                return match (status, NonZeroU32::new(child as u32)) {
                    (Status::Running(_), Some(child)) => Status::Running(child),
                    _ => status,
                };
            }
        }
        go_on
    }

    fn decorate(&mut self, node: usize, on_success: Status, on_failure: Status) -> Status {
        match self.tick(node + 1) {
            Status::Success => on_success,
            Status::Failure => on_failure,
            Status::Running(_) => Status::RUNNING,
        }
    }

    fn halt(&mut self, nodes: std::ops::Range<usize>) {
        for node in nodes {
            if std::mem::take(&mut self.state[node]) != 0
                && let Kind::Leaf(leaf) = &self.tree.nodes[node].kind
            {
                self.agent.halt(leaf);
            }
        }
    }
}
