//! `trees/`: behaviour trees in BehaviorTree.CPP's version 4 XML.
//!
//! Start with [`Forest`]. `leaf.rs` has what an enemy can check and do.

mod builtin;
mod document;
pub mod draft;
pub mod leaf;
pub mod palette;
mod ports;
mod sources;

pub use document::{TreeFile, check_alone};
pub use ports::{Port, Ports};
pub use sources::TreeSources;

use crate::content::Reason;

/// Of any of a node's times.
pub const LONGEST_MS: i32 = 3_600_000;

/// Immutable trees, shared by all their agents. Every node's descendants follow it directly, and
/// each subtree is written out where it is used.
#[derive(Debug)]
pub struct Forest<L = leaf::Leaf, K = leaf::BlackboardKey> {
    pub nodes: Vec<TreeNode<L, K>>,
}

/// The top node of one tree in a [`Forest`].
pub type Root = usize;

#[derive(Debug)]
pub struct TreeNode<L, K> {
    pub kind: NodeKind<L, K>,
    /// Its type, and then its name and ports as they were written.
    pub label: [String; 2],
    /// One past the index of its last descendant.
    pub end: usize,
}

#[derive(Debug)]
pub enum NodeKind<L, K> {
    Sequence,
    /// After it fails or is halted, it goes on from the same child.
    SequenceWithMemory,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    IfThenElse,
    /// It tests its first child on every tick.
    WhileDoElse,
    /// It ends when this many of its children have succeeded, or have failed. -1 is all of them.
    Parallel {
        successes: Count<K>,
        failures: Count<K>,
    },
    Inverter,
    ForceSuccess,
    ForceFailure,
    /// For so many rounds, or with -1 for ever.
    Repeat(Count<K>),
    RetryUntilSuccessful(Count<K>),
    KeepRunningUntilFailure,
    /// Times are in milliseconds. With no time, there is no limit.
    Timeout(Count<K>),
    Delay(Count<K>),
    Cooldown(Count<K>),
    Guard(K, Test),
    AlwaysSuccess,
    AlwaysFailure,
    Leaf(L),
}

/// A whole number that is written in the tree, or read from the blackboard whenever it is needed.
#[derive(Debug)]
pub enum Count<K> {
    Fixed(i32),
    Key(K),
}

/// What a guard asks of an entry on the blackboard.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// A flag is so, or a point is known or not.
    Is(bool),
    /// A number is above the first and below the second.
    Between(f32, f32),
}

impl Test {
    pub const ANY_NUMBER: Self = Self::Between(f32::NEG_INFINITY, f32::INFINITY);

    /// A flag, and whether a point is known, are given as 0 or 1.
    pub fn passes(self, value: f32) -> bool {
        match self {
            Self::Is(wanted) => (value != 0.0) == wanted,
            Self::Between(above, below) => above < value && value < below,
        }
    }
}

/// The leaves and the blackboard's keys that a tree may use.
pub trait Vocabulary {
    type Leaf;
    type Key;

    /// Reads a childless node that is not built in.
    fn leaf(&self, ports: &mut Ports) -> Result<Self::Leaf, Reason>;

    /// Finds a key that a guard can put this test to.
    fn key(&self, name: &str, test: Test) -> Result<Self::Key, Reason>;
}

impl<L, K> Default for Forest<L, K> {
    fn default() -> Self {
        Self { nodes: Vec::new() }
    }
}

impl<L, K> Forest<L, K> {
    /// The indices of a node's children.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let inside = move |index| (index < self.nodes[parent].end).then_some(index);
        std::iter::successors(inside(parent + 1), move |&child| {
            inside(self.nodes[child].end)
        })
    }
}
