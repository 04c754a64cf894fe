//! Runs a scenario's steps against the rules.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::path::Path;

use bevy::prelude::*;
use serde_json::{Value, json};

use super::expectation::{Expectation, shown};
use super::gestures::Acting;
use super::readings::Gauges;
use super::steps::Step;
use super::words::LONGEST_S;
use super::{Scenario, ScenarioLine, StageCache, spelling};
use crate::base::math::{Pose, TICK_S, Tick, Ticks};
use crate::content::{Origin, Reason};
use crate::history::Cursor;
use crate::input::{Command, Input, SimulatedDevices};
use crate::session::Session;
use crate::session::bot::{Bot, BotKind};
use crate::state::parts::Phase;
use crate::view::placing;

const MOST_EVENTS_SHOWN: usize = 6;

#[derive(Debug)]
pub struct ScenarioFailure {
    origin: Origin,
    line: String,
    instead: String,
    pub tick: Tick,
}

impl Display for ScenarioFailure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            origin,
            line,
            instead,
            tick,
        } = self;
        write!(out, "{origin}: {line}\n  at tick {}, {instead}", tick.0)
    }
}

struct Runner<'a> {
    session: Session,
    seed: u64,
    devices: SimulatedDevices,
    recorded: VecDeque<Input>,
    /// They wait while the game is not listening.
    commands: Vec<Command>,
    cursor: Cursor,
    /// Those since the steps that came after the latest checks began.
    events: Vec<(Tick, Value)>,
    /// The `always` and `never` lines so far.
    standing: Vec<&'a ScenarioLine>,
    menu: Option<Transform>,
    ticks_left: u32,
}

impl Scenario {
    /// The error is for one that cannot begin, or whose recording cannot be written.
    pub fn run(
        &self,
        stages: &StageCache,
        recording: Option<&Path>,
    ) -> anyhow::Result<Option<ScenarioFailure>> {
        let (session, recorded) = self.setup.open(&self.source, stages, recording)?;
        let history = session.history();
        let devices = match history.tick() {
            Tick(0) => SimulatedDevices::ready(Pose::new(
                Vec3::Y * history.settings().eye_height_m(),
                Quat::IDENTITY,
            )),
            _ => SimulatedDevices::at(history.player().poses),
        };
        let mut runner = Runner {
            cursor: history.end(),
            session,
            seed: self.setup.seed,
            devices,
            recorded,
            commands: Vec::new(),
            events: Vec::new(),
            standing: Vec::new(),
            menu: None,
            ticks_left: Ticks::from_seconds(LONGEST_S).0,
        };
        let failure = runner.run(&self.lines).err();
        runner.session.finish()?;
        Ok(failure)
    }
}

impl<'a> Runner<'a> {
    fn run(&mut self, lines: &'a [ScenarioLine]) -> Result<(), ScenarioFailure> {
        // The player arrives on the first tick, and until then nothing is where it will be.
        if let Some(first) = lines.first().filter(|_| self.recorded.is_empty()) {
            self.tick_by_hand(first)?;
        }
        let mut has_checked = false;
        for together in lines.chunk_by(|_, next| next.is_joined) {
            let line = &together[0];
            if has_checked && line.step.takes_time() {
                self.events.clear();
            }
            has_checked = line.step.expectation().is_some()
                && !matches!(line.step, Step::Throughout(..))
                || has_checked && !line.step.takes_time();
            if let Some(expected) = line.step.expectation() {
                spelling::check_in_game(expected, &self.gauges())
                    .map_err(|reason| self.failure(line, reason))?;
            }
            match &line.step {
                Step::Gesture(..) => self.act(together)?,
                Step::Follow(seconds) => self.follow(line, *seconds)?,
                Step::Until { goal, seconds, bot } => {
                    self.wait(line, goal.as_ref(), *seconds, *bot)?
                }
                Step::Expect(expected) => match self.judge(line, expected, 0)? {
                    true => {}
                    false => return Err(self.failure(line, self.instead(expected, 0))),
                },
                Step::Throughout(..) => self.standing.push(line),
            }
        }
        Ok(())
    }

    fn act(&mut self, together: &[ScenarioLine]) -> Result<(), ScenarioFailure> {
        let mut begun = Vec::new();
        for line in together {
            if let Step::Gesture(deed, seconds) = &line.step {
                let acting = Acting::begin(deed, *seconds, &self.devices, &self.gauges());
                begun.push(acting.map_err(|reason| self.failure(line, reason))?);
            }
        }
        for tick in 1..=begun.iter().map(Acting::ticks).max().unwrap_or(0) {
            let was_attended = self.devices.is_attended();
            begun
                .iter()
                .for_each(|it| it.act(tick, &mut self.devices, &mut self.commands));
            self.commands
                .extend((!was_attended && self.devices.is_attended()).then_some(Command::Refocus));
            self.tick_by_hand(&together[0])?;
        }
        Ok(())
    }

    fn follow(&mut self, line: &ScenarioLine, seconds: Option<f32>) -> Result<(), ScenarioFailure> {
        let ticks = seconds.map_or(self.recorded.len().max(1), |it| {
            Ticks::from_seconds(it).0 as usize
        });
        (0..ticks).try_for_each(|_| {
            let input = self.recorded.pop_front();
            let input = input.ok_or_else(|| {
                self.failure(
                    line,
                    "there is no more recorded input; `from` names a recording",
                )
            })?;
            self.tick_as_given(line, input)
        })
    }

    fn wait(
        &mut self,
        line: &ScenarioLine,
        goal: Option<&Expectation>,
        seconds: f32,
        bot: Option<BotKind>,
    ) -> Result<(), ScenarioFailure> {
        let mut bot = bot.map(|kind| {
            Bot::new(kind, self.seed).starting_from(self.session.history().player().poses)
        });
        let (mut ticks_left, mut judged) = (Ticks::from_seconds(seconds).0, None);
        loop {
            // Events need counting again only when there are more.
            let is_due = judged.replace(self.events.len()) != judged
                || matches!(goal, Some(Expectation::State(_)));
            match goal {
                Some(goal) if is_due && self.judge(line, goal, 0)? => return Ok(()),
                Some(goal) if ticks_left == 0 => {
                    return Err(self.failure(
                        line,
                        format!(
                            "after {seconds} s (`within` gives longer), {}",
                            self.instead(goal, 0)
                        ),
                    ));
                }
                None if ticks_left == 0 => return Ok(()),
                _ => ticks_left -= 1,
            }
            match bot.as_mut().map(|bot| bot.input(&self.session)) {
                Some(input) => self.tick_as_given(line, input)?,
                None => self.tick_by_hand(line)?,
            }
        }
    }

    fn tick_by_hand(&mut self, line: &ScenarioLine) -> Result<(), ScenarioFailure> {
        let poses = self.devices.sample(TICK_S);
        let input = self.devices.is_attended().then(|| Input {
            poses,
            controls: self.devices.controls,
            commands: std::mem::take(&mut self.commands),
        });
        self.tick(line, input)
    }

    /// Later steps go on from where this input leaves the head, the hands and the controls.
    fn tick_as_given(&mut self, line: &ScenarioLine, input: Input) -> Result<(), ScenarioFailure> {
        self.devices = SimulatedDevices::at(input.poses);
        self.devices.controls = input.controls;
        self.devices.is_hand_tracked = input.poses.hands.map(|it| it.is_some());
        self.tick(line, Some(input))
    }

    /// With no input, time passes and the game does not.
    fn tick(&mut self, line: &ScenarioLine, input: Option<Input>) -> Result<(), ScenarioFailure> {
        let too_long = || {
            self.failure(
                line,
                format!("it has run for {LONGEST_S} s, which is the limit"),
            )
        };
        self.ticks_left = self.ticks_left.checked_sub(1).ok_or_else(too_long)?;
        // A recording that cannot be written says so as it is closed.
        input.map(|input| self.session.tick(input));
        let (history, before) = (self.session.history(), self.events.len());
        let events = history
            .read(&mut self.cursor)
            .flat_map(|record| record.events());
        self.events
            .extend(events.map(|it| (it.tick, json!(it.event))));
        let opened = || {
            placing::menu_at(
                history.player().head(),
                history.settings().text_size,
                self.session.judge().physics,
            )
        };
        self.menu = (history.game().phase != Phase::Play).then(|| self.menu.unwrap_or_else(opened));
        for line in &self.standing {
            if let Step::Throughout(expected, is_wanted) = &line.step
                && self.judge(line, expected, before)? != *is_wanted
            {
                return Err(self.failure(line, self.instead(expected, before)));
            }
        }
        Ok(())
    }

    /// Whether it holds now, or of the events from that one on. The error is for a path that means nothing.
    fn judge(
        &self,
        line: &ScenarioLine,
        expected: &Expectation,
        first: usize,
    ) -> Result<bool, ScenarioFailure> {
        let verdict = || match expected {
            Expectation::State(comparison) => {
                Ok(comparison.holds(&self.gauges().measure(comparison)?)?)
            }
            Expectation::Events { count, .. } => {
                let found = self.events[first..]
                    .iter()
                    .filter(|(_, it)| expected.matches(it))
                    .count();
                Ok::<_, Reason>(count.map_or(found > 0, |count| found == count))
            }
        };
        verdict().map_err(|reason| self.failure(line, reason))
    }

    /// What is so, in place of what was expected.
    fn instead(&self, expected: &Expectation, first: usize) -> String {
        let (events, kind) = match expected {
            Expectation::Events { kind, .. } => (&self.events[first..], kind),
            Expectation::State(comparison) => {
                let value = self.gauges().measure(comparison).unwrap_or_default();
                return format!("{} is {}", comparison.name(), shown(&value));
            }
        };
        let those = |is_listed: &dyn Fn(&Value) -> bool| {
            Vec::from_iter(events.iter().filter(|(_, it)| is_listed(it)))
        };
        let lists = [
            those(&|it| expected.matches(it)),
            those(&|it| it["kind"] == **kind),
            those(&|_| true),
        ];
        let lead = match (lists[0].len(), events.len()) {
            (_, 0) => "nothing has happened".into(),
            (0, _) => "that has not happened, and this has:".into(),
            (1, _) => "that has happened once:".into(),
            (count, _) => format!("that has happened {count} times:"),
        };
        let listed = lists
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let latest = &listed[listed.len().saturating_sub(MOST_EVENTS_SHOWN)..];
        let rows = latest
            .iter()
            .map(|(tick, event)| format!("\n    tick {}: {}", tick.0, shown(event)));
        rows.fold(lead, |text: String, row| text + &row)
    }

    fn gauges(&self) -> Gauges<'_> {
        Gauges {
            session: &self.session,
            menu: self.menu,
        }
    }

    fn failure(&self, line: &ScenarioLine, instead: impl Into<Reason>) -> ScenarioFailure {
        ScenarioFailure {
            origin: line.origin.clone(),
            line: line.text.clone(),
            instead: instead.into().text,
            tick: self.session.history().tick(),
        }
    }
}
