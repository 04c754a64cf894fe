//! Ticks a behaviour tree, as BehaviorTree.CPP 4 does. A tick allocates nothing.
//!
//! An agent's whole state is one number for each node. Its top bits say how the node stands, and
//! the rest is the node's memory: a composite's running child, a count of rounds, or a tick.

use std::ops::Range;

use crate::base::math::{TICK_HZ, Tick, Ticks};
use crate::content::tree::{Count, Forest, LONGEST_MS, NodeKind, Root};

const RUNNING: u32 = 1 << 31;
/// A child of a `Parallel` keeps its result until the `Parallel` ends.
const SUCCEEDED: u32 = 1 << 30;
const FAILED: u32 = 1 << 29;
/// Enough for 69 days of ticks.
const MEMORY: u32 = FAILED - 1;

/// What a node says when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// Not finished. A leaf is given this number back when it resumes.
    Running(u32),
}

impl Status {
    /// Not finished, and with nothing to remember.
    pub const RUNNING: Self = Self::Running(0);
}

impl From<bool> for Status {
    fn from(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

/// Whoever a tree decides for.
pub trait Agent<L, K> {
    /// Starts a leaf, or resumes it with what it last asked to remember.
    fn tick(&mut self, leaf: &L, memory: Option<u32>) -> Status;

    /// A running leaf has been displaced.
    fn halt(&mut self, _leaf: &L) {}

    /// An entry of the blackboard, for a guard or a count.
    fn read(&self, key: &K) -> f32;
}

/// How a node stands between ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    Idle,
    Running,
    Succeeded,
    Failed,
    Cooling,
}

/// For each node of a tree, from its top. No result is kept but a `Parallel`'s, and yet a running
/// sequence or fallback shows what each earlier child must have said.
pub fn standings<L, K>(
    forest: &Forest<L, K>,
    root: Root,
    state: &[u32],
    now: Tick,
) -> Vec<NodeState> {
    let nodes = root..forest.nodes[root].end;
    let own = |node: usize| match (state[node], &forest.nodes[node].kind) {
        (bits, _) if bits & RUNNING != 0 => NodeState::Running,
        (bits, _) if bits & SUCCEEDED != 0 => NodeState::Succeeded,
        (bits, _) if bits & FAILED != 0 => NodeState::Failed,
        (bits, NodeKind::Cooldown(_)) if now.0 < bits & MEMORY => NodeState::Cooling,
        _ => NodeState::Idle,
    };
    let mut standings: Vec<_> = nodes.clone().map(own).collect();
    for node in nodes.filter(|&it| own(it) == NodeState::Running) {
        let passed = match forest.nodes[node].kind {
            NodeKind::Sequence | NodeKind::SequenceWithMemory | NodeKind::ReactiveSequence => {
                NodeState::Succeeded
            }
            NodeKind::Fallback | NodeKind::ReactiveFallback => NodeState::Failed,
            _ => continue,
        };
        for child in forest
            .children(node)
            .take_while(|&it| own(it) != NodeState::Running)
            .filter(|&it| own(it) == NodeState::Idle)
        {
            standings[child - root] = passed;
        }
    }
    standings
}

/// One agent's turn in a forest.
pub struct TreeWalk<'a, L, K, A> {
    pub forest: &'a Forest<L, K>,
    /// One number for each node, all zero at first.
    pub state: &'a mut [u32],
    pub agent: &'a mut A,
    pub now: Tick,
}

impl<L, K, A: Agent<L, K>> TreeWalk<'_, L, K, A> {
    /// Ticks a node once.
    pub fn tick(&mut self, node: Root) -> Status {
        use Status::{Failure, Running, Success};
        let memory = self.is_running(node).then(|| self.state[node] & MEMORY);
        let (resume, child) = (memory.unwrap_or(0), node + 1);
        let status = match &self.forest.nodes[node].kind {
            NodeKind::Sequence => self.while_children(node, resume, Success),
            NodeKind::SequenceWithMemory => return self.carry_on(node),
            NodeKind::Fallback => self.while_children(node, resume, Failure),
            NodeKind::ReactiveSequence => self.while_children(node, 0, Success),
            NodeKind::ReactiveFallback => self.while_children(node, 0, Failure),
            NodeKind::IfThenElse if resume > 0 => self.tick_keeping(resume as usize, resume),
            NodeKind::IfThenElse | NodeKind::WhileDoElse => self.branch(node),
            NodeKind::Parallel {
                successes,
                failures,
            } => self.all_at_once(node, [successes, failures].map(|it| self.count(it))),
            NodeKind::Inverter => self.decorate(child, Failure, Success),
            NodeKind::ForceSuccess => self.decorate(child, Success, Success),
            NodeKind::ForceFailure => self.decorate(child, Failure, Failure),
            NodeKind::KeepRunningUntilFailure => self.decorate(child, Status::RUNNING, Failure),
            NodeKind::Repeat(rounds) => self.again(child, resume, self.count(rounds), Success),
            NodeKind::RetryUntilSuccessful(rounds) => {
                self.again(child, resume, self.count(rounds), Failure)
            }
            NodeKind::Timeout(limit) => match self.deadline(memory, limit) {
                deadline if self.time(limit).0 > 0 && self.now.0 >= deadline => self.refuse(child),
                deadline => self.tick_keeping(child, deadline),
            },
            NodeKind::Delay(delay) => match self.deadline(memory, delay) {
                deadline if self.now.0 < deadline => Running(deadline),
                deadline => self.tick_keeping(child, deadline),
            },
            NodeKind::Cooldown(rest) => return self.cool_down(node, self.time(rest)),
            NodeKind::Guard(key, test) if test.passes(self.agent.read(key)) => self.tick(child),
            NodeKind::Guard(..) => self.refuse(child),
            NodeKind::AlwaysSuccess => Success,
            NodeKind::AlwaysFailure => Failure,
            NodeKind::Leaf(leaf) => self.agent.tick(leaf, memory),
        };
        self.state[node] = match status {
            Running(memory) => RUNNING | memory & MEMORY,
            Success | Failure => 0,
        };
        status
    }

    /// Stops whatever is running in a tree, so that it starts afresh. Cooldowns go on cooling, and a
    /// `SequenceWithMemory` keeps its place.
    pub fn halt(&mut self, node: Root) {
        self.halt_all(node..self.forest.nodes[node].end);
    }

    fn halt_all(&mut self, nodes: Range<usize>) {
        for node in nodes {
            self.state[node] = match (&self.forest.nodes[node].kind, self.is_running(node)) {
                (NodeKind::Cooldown(rest), true) => (self.now + self.time(rest)).0 & MEMORY,
                (NodeKind::Cooldown(_) | NodeKind::SequenceWithMemory, _) => {
                    self.state[node] & MEMORY
                }
                (NodeKind::Leaf(leaf), true) => {
                    self.agent.halt(leaf);
                    0
                }
                _ => 0,
            };
        }
    }

    fn is_running(&self, node: usize) -> bool {
        self.state[node] & RUNNING != 0
    }

    /// Ticks children from `first` on for as long as they say `go_on`. The one that says otherwise
    /// has already been ticked when it displaces a later one.
    fn while_children(&mut self, node: usize, first: u32, go_on: Status) -> Status {
        let forest = self.forest;
        for child in forest.children(node).skip_while(|&c| c < first as usize) {
            let status = self.tick_keeping(child, child as u32);
            if status != go_on {
                self.halt_all(forest.nodes[child].end..forest.nodes[node].end);
                return status;
            }
        }
        go_on
    }

    /// A child that starts and succeeds at once ends the tick, as a round of `again` does.
    fn carry_on(&mut self, node: usize) -> Status {
        let (forest, end) = (self.forest, self.forest.nodes[node].end);
        let mut child = ((self.state[node] & MEMORY) as usize).max(node + 1);
        let status = loop {
            let was_running = self.is_running(child);
            match self.tick(child) {
                Status::Success => child = forest.nodes[child].end,
                Status::Failure => break Status::Failure,
                Status::Running(_) => break Status::RUNNING,
            }
            if child == end {
                break Status::Success;
            } else if !was_running {
                break Status::RUNNING;
            }
        };
        self.state[node] = match status {
            Status::Running(_) => RUNNING | child as u32,
            Status::Failure => child as u32,
            Status::Success => 0,
        };
        status
    }

    /// The first child chooses between the second and any third.
    fn branch(&mut self, node: usize) -> Status {
        let mut branches = self.forest.children(node).skip(1);
        let (then, otherwise) = (branches.next(), branches.next());
        let (chosen, other) = match self.tick(node + 1) {
            Status::Success => (then, otherwise),
            Status::Failure => (otherwise, then),
            Status::Running(_) => return Status::RUNNING,
        };
        other.into_iter().for_each(|it| self.halt(it));
        let status = chosen.map_or(Status::Failure, |it| self.tick_keeping(it, it as u32));
        if !matches!(status, Status::Running(_)) {
            self.halt(node);
        }
        status
    }

    /// A negative threshold is from the other end: -1 is all the children.
    fn all_at_once(&mut self, node: usize, thresholds: [i32; 2]) -> Status {
        let children = self.forest.children(node);
        let all = children.clone().count() as i32;
        let [successes, failures] =
            thresholds.map(|it| if it < 0 { all + it + 1 } else { it }.clamp(0, all) as usize);
        let count = |bit| {
            children
                .clone()
                .filter(|&c| self.state[c] & bit != 0)
                .count()
        };
        let (mut succeeded, mut failed) = (count(SUCCEEDED), count(FAILED));
        let spare = all as usize - successes;
        for child in children {
            if self.state[child] & (SUCCEEDED | FAILED) == 0 {
                match self.tick(child) {
                    Status::Success => {
                        self.state[child] |= SUCCEEDED;
                        succeeded += 1;
                    }
                    Status::Failure => {
                        self.state[child] |= FAILED;
                        failed += 1;
                    }
                    Status::Running(_) => {}
                }
            }
            if succeeded >= successes || failed > spare || failed == failures {
                self.halt(node);
                return (succeeded >= successes).into();
            }
        }
        Status::RUNNING
    }

    fn decorate(&mut self, child: usize, on_success: Status, on_failure: Status) -> Status {
        match self.tick(child) {
            Status::Success => on_success,
            Status::Failure => on_failure,
            Status::Running(_) => Status::RUNNING,
        }
    }

    /// Runs a child again for as long as it says `go_on`. A round that took no time ends the tick.
    fn again(&mut self, child: usize, mut done: u32, rounds: i32, go_on: Status) -> Status {
        let has_more = |done: u32| rounds == -1 || i64::from(done) < rounds.into();
        while has_more(done) {
            let was_running = self.is_running(child);
            let status = self.tick_keeping(child, done);
            if status != go_on {
                return status;
            }
            done += 1;
            if !was_running && has_more(done) {
                return Status::Running(done);
            }
        }
        // The count may have fallen while the child ran.
        self.halt(child);
        go_on
    }

    /// The rest begins when the child ends or is halted, unless it failed as soon as it was asked.
    fn cool_down(&mut self, node: usize, rest: Ticks) -> Status {
        let was_running = self.is_running(node);
        if !was_running && self.now.0 < self.state[node] & MEMORY {
            return Status::Failure;
        }
        let status = self.tick(node + 1);
        self.state[node] = match status {
            Status::Running(_) => RUNNING,
            Status::Failure if !was_running => 0,
            Status::Success | Status::Failure => (self.now + rest).0 & MEMORY,
        };
        status
    }

    fn tick_keeping(&mut self, child: usize, memory: u32) -> Status {
        match self.tick(child) {
            Status::Running(_) => Status::Running(memory),
            ended => ended,
        }
    }

    fn refuse(&mut self, child: usize) -> Status {
        self.halt(child);
        Status::Failure
    }

    fn deadline(&self, memory: Option<u32>, length_ms: &Count<K>) -> u32 {
        memory.unwrap_or((self.now + self.time(length_ms)).0)
    }

    fn count(&self, count: &Count<K>) -> i32 {
        match count {
            Count::Fixed(number) => *number,
            Count::Key(key) => self.agent.read(key) as i32,
        }
    }

    /// Rounded up, so that no time is shorter than it says.
    fn time(&self, milliseconds: &Count<K>) -> Ticks {
        let milliseconds = self.count(milliseconds).clamp(0, LONGEST_MS) as u32;
        Ticks((milliseconds * TICK_HZ).div_ceil(1000))
    }
}
