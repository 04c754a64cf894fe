//! Scenarios: short text files that play the game through `Input`, and say what must come of it.
//! `docs/testing.md` has the language.
//!
//! Start with [`Scenario::read`], and then `runner.rs`.

mod expectation;
mod gestures;
mod readings;
mod runner;
mod saving;
mod setting_up;
mod spelling;
mod steps;
mod words;

use std::path::{Path, PathBuf};

pub use runner::ScenarioFailure;
pub use saving::save_part;
pub use setting_up::StageCache;

use crate::content::{ContentError, Files, Origin, Problems, Source};
use setting_up::Setup;
use steps::Step;
use words::Words;

pub const EXTENSION: &str = "scenario";

pub struct Scenario {
    source: Source,
    setup: Setup,
    lines: Vec<ScenarioLine>,
}

struct ScenarioLine {
    origin: Origin,
    /// As it was written.
    text: String,
    step: Step,
    /// Whether it begins at the same moment as the line before.
    is_joined: bool,
}

impl Scenario {
    /// It reports every line that is at fault.
    pub fn read(path: &Path) -> Result<Self, ContentError> {
        Self::parse(Files::read_from_disk(path)?, path.with_file_name(""))
    }

    /// Paths in it are taken from `folder`.
    fn parse(source: Source, folder: PathBuf) -> Result<Self, ContentError> {
        let (mut setup, mut lines) = (Setup::in_folder(folder), Vec::<ScenarioLine>::new());
        let mut problems = Problems::default();
        let whole = source.unmarked().replace("\r\n", "\n");
        for (number, text) in (1..).zip(whole.split(['\n', '\r'])) {
            let mut read = || {
                let mut words = Words::of(text, number, &source)?;
                let (origin, text) = (words.here(), words.remainder().to_owned());
                if words.is_done() || setup.take(&mut words, !lines.is_empty())? {
                    return words.finish();
                }
                let is_joined = words.skip("and");
                let step = Step::parse(&mut words)?;
                words.finish()?;
                if is_joined
                    && !(step.is_gesture() && lines.last().is_some_and(|it| it.step.is_gesture()))
                {
                    return Err(origin.error("`and` joins only movements, buttons and waits"));
                }
                lines.push(ScenarioLine {
                    origin,
                    text,
                    step,
                    is_joined,
                });
                Ok(())
            };
            problems.note(read());
        }
        problems.verdict()?;
        let mut after_the_end = lines.iter().rev().take_while(|it| !it.step.takes_time());
        if let Some(idle) = after_the_end.find(|it| matches!(it.step, Step::Throughout(..))) {
            return Err(idle
                .origin
                .error("this applies to the steps below it, and there are none"));
        }
        Ok(Self {
            source,
            setup,
            lines,
        })
    }

    /// Refuses one that could not fail.
    pub fn check_it_expects_something(&self) -> Result<(), ContentError> {
        match self.lines.iter().any(|it| it.step.expectation().is_some()) {
            true => Ok(()),
            false => Err(self.source.whole().error(
                "it checks nothing; add a line that begins with expect, until, always or never",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn fault_in(text: &str) -> String {
        let scenario = Scenario::parse(Source::new("a", text.into()), "".into());
        scenario.err().map(|it| it.to_string()).unwrap_or_default()
    }

    #[test]
    fn a_fault_has_its_line_its_column_and_its_cause() {
        for (text, wanted) in [
            (
                "wait 1\nmvoe head by 0 0 1",
                "a:2:1: there is no step named `mvoe`",
            ),
            (
                "move foot by 0 0 1",
                "a:1:6: there is no part of the body named `foot`",
            ),
            ("move head by 0 1", "a:1:17: a number should come here"),
            ("wait 0,5", "a:1:6: `0,5` could be one number or two"),
            ("wait -1", "a:1:6: a time must be from 0 to 3600 seconds"),
            ("wait nan", "a:1:6: a number should come here"),
            ("wait 1 2", "a:1:8: the line should end before `2`"),
            ("hold left trigger 2", "a:1:19: this must be from 0 to 1"),
            (
                "wait 1\nlevel range",
                "a:2:1: this must come before the first step",
            ),
            (
                "level range\nlevel works",
                "a:2:1: the scenario already has a level",
            ),
            (
                "set vignete=1",
                "a:1:5: there is no setting named `vignete`",
            ),
            (
                "expect no dammage",
                "a:1:11: there is no event named `dammage`; perhaps damage",
            ),
            (
                "expect no damage targt=player",
                "a:1:18: a `damage` event has no field named `targt`",
            ),
            (
                "expect no handle deed=grabb",
                "a:1:23: there is no deed named `grabb`",
            ),
            (
                "expect no damage cause=bolw",
                "a:1:24: there is no cause named `bolw`",
            ),
            ("expect player.y < low", "a:1:19: a number should come here"),
            (
                "wait 1\nnever shot",
                "a:2:1: this applies to the steps below it",
            ),
            ("always shot\nwait 1", "a:1:8: `always` takes a state"),
            ("never 2 shot\nwait 1", "a:1:7: `never` takes no count"),
            ("until no shot", "a:1:7: that holds before anything"),
            (
                "expect no damage amount=25hp",
                "a:1:25: `amount` takes a number",
            ),
            ("expect no damage target>5", "a:1:25: `target` takes a word"),
            (
                "expect no telegraph is_off_axis=no",
                "a:1:33: there is no answer named `no`",
            ),
            (
                "expect no moving causes=wlak",
                "a:1:25: there is no causes named `wlak`",
            ),
            (
                "expect no setting change=grip",
                "a:1:26: `change` takes one of its parts",
            ),
            (
                "expect no shot from.w=1",
                "a:1:16: there is no inner field named `w`",
            ),
            ("expect head.y = 1 +- -1", "a:1:22: this must be from 0"),
            ("and wait 1", "a:1:1: `and` joins only"),
        ] {
            assert!(
                fault_in(text).starts_with(wanted),
                "{text}: {}",
                fault_in(text)
            );
        }
        assert_eq!(
            fault_in(
                "never damage cause==blow actor=a amount>−1 from.x<1 # why\nexpect pickup effect=flares\nexpect setting change.key=grip\nMOVE Head by 0, 0, 1 in 2s"
            ),
            ""
        );
    }

    proptest! {
        #![proptest_config(crate::base::math::seeded())]

        #[test]
        fn no_text_is_worse_than_an_error(
            text in "((move|turn|hold|expect|until|set|add|level|left|to|by|in|no|shot|[-+=<>!,.#\"é1]{1,3})[ \t\n]?){0,12}",
        ) {
            let fault = fault_in(&text);
            prop_assert!(fault.is_empty() || fault.starts_with("a:"), "{fault}");
        }
    }
}
