//! The options that set a run up.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Args;

use super::{Folders, simulate};
use crate::base::math::Tick;
use crate::content::{Content, unknown};
use crate::input;
use crate::rules::Opening;
use crate::rules::stage::Stage;
use crate::session::bot::{Bot, BotKind};
use crate::session::{Continuation, Crew, Recorded, Session};
use crate::state::ObjectId;
use crate::state::parts::{Consent, Phase, TriggerEffect, TriggerState};
use crate::state::settings::{Change, Settings};

/// What `play` and `simulate` share.
#[derive(Args, Default, PartialEq)]
pub(super) struct RunOptions {
    /// Start there at once, and end when that level ends
    #[arg(long, value_name = "NAME|FILE")]
    pub level: Option<String>,
    /// The rules' random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Stop after this long: wall time for play, and game time for simulate
    #[arg(long, value_name = "N", value_parser = super::seconds)]
    pub seconds: Option<Duration>,
    /// Let a bot play
    #[arg(long, ignore_case = true)]
    pub bot: Option<BotKind>,
    /// Change a setting for this run, such as preset=moderate or handedness=left
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Change>,
    /// Write a recording there
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Go on from this recording or save, which is left as it is
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "checkpoint"])]
    pub from: Option<PathBuf>,
    /// With --from, take over at this tick, and not at the end
    #[arg(long, value_name = "N", requires = "from")]
    pub tick: Option<u32>,
    /// Start at this checkpoint. A wrong name lists them
    #[arg(long, value_name = "NAME")]
    pub checkpoint: Option<String>,
    /// Add a harbour gunner who fires at the player
    #[arg(long)]
    pub gunner_bot: bool,
    /// Let gunners join over the network at once, and print the address and the code. A simulation then keeps to real time
    #[arg(long)]
    pub host: bool,
    /// When hosting, listen there, and not on port 7537 of every network
    #[arg(long, value_name = "IP:PORT")]
    pub listen: Option<SocketAddr>,
}

impl RunOptions {
    /// The defaults, then what was saved, then a bot's own choices, then what was asked for on the command line.
    pub fn settings(&self, content: &Content, saved: &[Change]) -> anyhow::Result<Settings> {
        let bots = self
            .bot
            .into_iter()
            .flat_map(|kind| kind.settings(self.seed));
        content.settings_after(
            &Vec::from_iter(saved.iter().cloned().chain(bots)),
            &self.set,
        )
    }

    /// A run that starts in the first of `stages`, at once if a level was named and else behind the menu.
    pub fn opening(
        &self,
        content: &Content,
        stages: &[String],
        route: &[String],
        saved: &[Change],
    ) -> anyhow::Result<Opening> {
        let stages = stages
            .iter()
            .map(|it| Stage::load(it, content).map(Arc::new));
        let stages: Vec<_> = stages.collect::<Result<_, _>>()?;
        // `--level` may be a path, which is no business of whoever is sent the recording.
        let route = self
            .level
            .as_ref()
            .map_or(route.to_vec(), |_| vec![stages[0].level.name.clone()]);
        Ok(Opening {
            stages,
            route,
            phase: self.level.as_ref().map_or(Phase::Menu, |_| Phase::Play),
            seed: self.seed,
            settings: self.settings(content, saved)?,
        })
    }

    /// The named level alone, or else these.
    pub fn route(&self, story: impl Iterator<Item = String>) -> Vec<String> {
        self.level
            .clone()
            .map_or_else(|| story.collect(), |level| vec![level])
    }

    /// The gunners that were asked for. To ask for any is to agree to be slowed.
    pub fn crew(&self, session: &Session) -> anyhow::Result<Crew> {
        let mut crew = Crew::new(self.listen);
        if self.gunner_bot || self.host {
            crew.agree_to(Consent::Anyone);
        }
        if self.gunner_bot {
            crew.add_bot();
        }
        if self.host {
            let host = crew.start_hosting(session)?;
            writeln!(
                io::stdout(),
                "skerry join {} --code {}",
                host.shown_address(),
                host.code
            )?;
        }
        Ok(crew)
    }

    /// The run that `--from` goes on from, if it was given.
    pub fn recorded(&self, content: &Arc<Content>) -> anyhow::Result<Option<Recorded>> {
        self.from
            .as_ref()
            .map(|path| Recorded::open(path, content, &[]))
            .transpose()
    }

    /// `--tick` is for reproducing a moment, so it keeps the recording's world unless other content is named.
    pub fn continuation<'a>(
        &self,
        recorded: &'a Recorded,
        folders: &Folders,
    ) -> anyhow::Result<Continuation<'a>> {
        match self.tick.map(Tick) {
            Some(tick) if folders.edited().next().is_none() => recorded.as_it_was(tick),
            tick => recorded.up_to_date(tick.unwrap_or(recorded.reader.last)),
        }
    }

    /// Has the `win` bot play up to `--checkpoint`, so that all is as a player would find it there.
    pub fn play_to_checkpoint(&self, session: &mut Session) -> anyhow::Result<()> {
        let Some(wanted) = &self.checkpoint else {
            return Ok(());
        };
        let levels = session.stages().iter().map(|stage| &stage.level);
        let checkpoints = levels
            .flat_map(|it| &it.triggers)
            .filter(|it| it.part.effect == TriggerEffect::Checkpoint);
        let names: Vec<ObjectId> = checkpoints.map(|it| it.id.clone()).collect();
        let name = names
            .iter()
            .find(|it| it.to_string().eq_ignore_ascii_case(wanted));
        let name = name.with_context(|| unknown("checkpoint", wanted, &names).text)?;
        let mut bot = Bot::new(BotKind::Win, self.seed).calling_at(name.clone());
        while session
            .history()
            .objects()
            .get(name)
            .and_then(|it| it.trigger_state)
            != Some(TriggerState::Spent)
        {
            let is_lost = session.game().phase.is_over()
                || session.history().tick().seconds() > simulate::LONGEST_RUN.as_secs_f64();
            anyhow::ensure!(
                !is_lost,
                "the bot did not come to `{name}`; try another --seed"
            );
            session.tick(bot.input(session))?;
        }
        session.command(input::Command::Handover);
        Ok(())
    }
}
