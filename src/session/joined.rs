//! A game on another PC, as a gunner who has joined it sees it.

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;

use super::replay::MOST_TICKS_A_FRAME;
use super::{GameWorld, Playback};

use super::net::handshake::Hello;
use super::net::{Client, Code, ConnectionState};
use crate::base::math::TICK_HZ;
use crate::content::Content;
use crate::history::{History, Record};
use crate::state::parts::Nickname;

/// So many ticks are kept in hand, to smooth over the network's jitter.
const IN_HAND: f32 = 5.0;
/// Play runs this much faster for each tick more than that.
const HASTE: f32 = 0.02;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct JoinedGame {
    pub client: Client,
    playback: Playback,
    /// Ticks that are due, and the part of the next that has gone by.
    owed: f32,
}

impl JoinedGame {
    /// Waits until there is something to show.
    pub fn start(
        host: SocketAddr,
        code: Code,
        name: Nickname,
        content: Arc<Content>,
    ) -> anyhow::Result<Self> {
        let (client, welcome) = Client::join(host, code, Hello::of(name, &content))?;
        let world = GameWorld::build(content, &welcome.header.levels, welcome.header.route, &[])?;
        let (mut history, began) = (History::default(), Instant::now());
        history.append(loop {
            match (client.next_record(), client.link()) {
                (Some(start), _) => break start,
                (None, ConnectionState::Over(disconnect)) => return Err(disconnect.into()),
                (None, _) => ensure!(began.elapsed() < LONGEST_WAIT, "the host sends nothing"),
            }
            std::thread::sleep(Duration::from_millis(10));
        });
        Ok(Self {
            client,
            playback: Playback::new(world.into(), history, Vec::new())?,
            owed: 0.0,
        })
    }

    /// How far it is from the tick before to the latest, from 0 to 1.
    pub fn overstep(&self) -> f32 {
        self.owed.min(1.0)
    }

    /// Moves on by so much real time, as far as has arrived. After an error it cannot be shown.
    pub fn advance(&mut self, seconds: f32) -> anyhow::Result<()> {
        let speed = 1.0 + (self.client.waiting() as f32 - IN_HAND) * HASTE;
        self.owed = (self.owed + seconds * speed * TICK_HZ as f32).min(MOST_TICKS_A_FRAME);
        while self.owed >= 1.0 {
            let Some(record) = self.client.next_record() else {
                self.owed = 1.0;
                break;
            };
            self.owed -= f32::from(matches!(*record, Record::Frame(_)));
            self.playback.append(record)?;
        }
        Ok(())
    }
}

impl Deref for JoinedGame {
    type Target = Playback;

    fn deref(&self) -> &Playback {
        &self.playback
    }
}
