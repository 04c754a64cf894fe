//! `skerry join`.

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;

use super::launch::{DisplayOptions, Launch};
use super::{Folders, RunOptions};
use crate::base::math::TICK_S;
use crate::frame::{LivePlugin, Mode};
use crate::session::bot::GunnerBot;
use crate::session::net::{Code, ConnectionState, Disconnect, PORT};
use crate::session::{GameView, JoinedGame};
use crate::state::parts::Nickname;
use crate::view::spectator::OwnSettings;

#[derive(Args)]
pub(super) struct JoinOptions {
    /// The host's address or name, as the player's menu shows it, perhaps with a port
    address: String,
    /// The code on the player's wrist. Without this, it is asked for
    #[arg(long)]
    code: Option<Code>,
    /// What the scores call you
    #[arg(long, default_value = "Gunner", value_parser = |text: &str| Nickname::try_from(text.to_owned()))]
    name: Nickname,
    /// Open no window, and let a bot fire at the player. It ends by printing its last tick and state hash
    #[arg(long, conflicts_with = "screenshot")]
    gunner_bot: bool,
    /// Leave after this long
    #[arg(long, value_name = "N", value_parser = super::seconds)]
    seconds: Option<Duration>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

pub(super) fn run(options: JoinOptions, folders: &Folders) -> anyhow::Result<()> {
    let address = resolve(&options.address)?;
    let code = options.code.map_or_else(ask_for_code, Ok)?;
    let mut launch = Launch::new(DisplayOptions::of_a_gunner(options.screenshot), folders)?;
    let joined = JoinedGame::start(address, code, options.name, launch.content.clone());
    let joined = joined.with_context(|| format!("cannot join {address}"))?;
    if options.gunner_bot {
        return leave_it_to_a_bot(joined, options.seconds);
    }
    let app = launch.open_window(Mode::Gunner)?;
    launch.ending.after = options.seconds;
    let own = RunOptions::default().settings(&launch.content, &launch.saved)?;
    launch.run(app, LivePlugin::joined(joined), |app| {
        _ = app.insert_resource(OwnSettings(own))
    })
}

fn resolve(text: &str) -> anyhow::Result<SocketAddr> {
    let text = text.trim();
    let found = match text.contains(':') && text.parse::<IpAddr>().is_err() {
        true => text.to_socket_addrs(),
        false => (text, PORT).to_socket_addrs(),
    };
    let context =
        || format!("cannot find a host at `{text}`; give an address such as 192.168.1.20");
    // A host listens on IPv4 unless it is told otherwise.
    found
        .with_context(context)?
        .min_by_key(SocketAddr::is_ipv6)
        .with_context(context)
}

fn ask_for_code() -> anyhow::Result<Code> {
    ensure!(
        io::stdin().is_terminal(),
        "give the code on the player's wrist with --code"
    );
    write!(io::stderr(), "The code on the player's wrist: ")?;
    let typed = io::stdin().lines().next().transpose()?.unwrap_or_default();
    typed.parse().map_err(anyhow::Error::msg)
}

fn leave_it_to_a_bot(mut joined: JoinedGame, limit: Option<Duration>) -> anyhow::Result<()> {
    let (mut bot, began, mut shown) = (GunnerBot::default(), Instant::now(), Duration::ZERO);
    while limit.is_none_or(|limit| shown < limit) {
        std::thread::sleep(Duration::from_secs_f32(TICK_S));
        let before = std::mem::replace(&mut shown, began.elapsed());
        joined.advance((shown - before).as_secs_f32())?;
        match joined.client.link() {
            ConnectionState::Up(seat) => bot
                .mark(seat, &*joined)
                .into_iter()
                .for_each(|mark| joined.client.fire(mark)),
            ConnectionState::Rejoining => {}
            ConnectionState::Over(Disconnect::Farewell(_)) => break,
            ConnectionState::Over(disconnect) => return Err(disconnect.into()),
        }
    }
    let history = joined.history();
    let summary = serde_json::json!({ "ticks": history.tick(), "state_hash": format!("{:016x}", history.state_hash()) });
    Ok(writeln!(io::stdout(), "{summary}")?)
}
