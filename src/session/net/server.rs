//! The host's thread: it seats gunners, sends each the History, and takes their marks. It follows the
//! History for itself, so that a late joiner's start state costs the game nothing.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::log::{info, warn};
use bevy::prelude::Vec3;
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use tokio::sync::{broadcast, mpsc, watch};
use tokio::time::timeout;

use super::handshake::{Channel, ClientInfo, Welcome};
use super::host::Roster;
use super::rate_limiter::RateLimiter;
use super::wire::{self, Compressor, SMALL_BYTES};
use super::{Code, Disconnect, LAST_WORDS};
use crate::history::file::Header;
use crate::history::{History, Record, Start};
use crate::state::parts::{Nickname, Seat};

const LONGEST_HANDSHAKE: Duration = Duration::from_secs(10);
/// A gunner who is further behind than this, about five seconds, is dropped.
const MOST_BEHIND: usize = 512;
/// A gunner for whom nothing can be sent for this long is too.
const LONGEST_STALL: Duration = Duration::from_secs(5);
const MOST_IN_A_MESSAGE: usize = 16;
const MOST_MARKS_A_SECOND: u32 = 20;

pub(super) struct Server {
    code: Code,
    header: Header,
    manifest: BTreeMap<String, u64>,
    records: broadcast::Sender<Arc<Record>>,
    roster: watch::Sender<Roster>,
    marks: mpsc::Sender<(Seat, Vec3)>,
    state: Mutex<ServerState>,
}

#[derive(Default)]
struct ServerState {
    history: History,
    rate_limiter: RateLimiter,
    /// Whoever last had each seat.
    sitters: BTreeMap<Seat, SeatedGunner>,
}

struct SeatedGunner {
    name: Nickname,
    ticket: u64,
    /// Until they leave.
    connection: Option<Connection>,
}

impl Server {
    pub fn new(
        code: Code,
        header: Header,
        manifest: BTreeMap<String, u64>,
        start: Start,
        (roster, marks): (watch::Sender<Roster>, mpsc::Sender<(Seat, Vec3)>),
    ) -> Arc<Self> {
        let mut state = ServerState::default();
        state.history.append(Record::Start(start).into());
        let records = broadcast::Sender::new(MOST_BEHIND);
        Arc::new(Self {
            code,
            header,
            manifest,
            records,
            roster,
            marks,
            state: state.into(),
        })
    }

    pub async fn run(
        self: Arc<Self>,
        endpoint: Endpoint,
        mut published: mpsc::Receiver<Arc<Record>>,
    ) {
        loop {
            tokio::select! {
                record = published.recv() => {
                    let Some(record) = record else { break };
                    self.state().history.append(record.clone());
                    self.records.send(record).ok();
                }
                Some(incoming) = endpoint.accept() => self.answer(incoming),
            }
        }
        endpoint.close(0u8.into(), b"the player has stopped hosting");
        timeout(LAST_WORDS, endpoint.wait_idle()).await.ok();
    }

    fn state(&self) -> MutexGuard<'_, ServerState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(self: &Arc<Self>, incoming: Incoming) {
        // A forged address could otherwise use up someone else's tries.
        if !incoming.remote_address_validated() {
            incoming.retry().ok();
        } else if self
            .state()
            .rate_limiter
            .admits(incoming.remote_address().ip(), Instant::now())
        {
            tokio::spawn(self.clone().serve(incoming));
        } else {
            incoming.refuse();
        }
    }

    async fn serve(self: Arc<Self>, incoming: Incoming) {
        let Ok(Ok(connection)) = timeout(LONGEST_HANDSHAKE, incoming).await else {
            return;
        };
        let greeted = timeout(LONGEST_HANDSHAKE, self.shake_hands(connection.clone())).await;
        let disconnect = match greeted.unwrap_or(Err(Disconnect::Dropped(
            "the handshake took too long".into(),
        ))) {
            Ok((mut channel, seat)) => {
                let Err(disconnect) = tokio::select! {
                    disconnect = self.send_history(&mut channel.sending) => disconnect,
                    disconnect = self.take_marks(&mut channel.receiving, seat) => disconnect,
                };
                disconnect.announce(&connection);
                disconnect
            }
            Err(disconnect) => disconnect,
        };
        disconnect.announce(&connection);
        self.reseat(|sitters| {
            for sitter in sitters.values_mut() {
                sitter
                    .connection
                    .take_if(|it| it.stable_id() == connection.stable_id());
            }
        });
        match disconnect {
            Disconnect::Farewell(_) => {
                info!("the gunner at {} has left", connection.remote_address())
            }
            other => warn!("parted from {}: {other}", connection.remote_address()),
        }
    }

    async fn shake_hands(&self, connection: Connection) -> Result<(Channel, Seat), Disconnect> {
        let (sending, receiving) = connection.accept_bi().await?;
        let mut channel = Channel {
            connection,
            sending,
            receiving,
        };
        let heard = self.hear(&mut channel).await;
        // A stream that is dropped first would end with no reason given.
        let seat = heard.inspect_err(|disconnect| disconnect.announce(&channel.connection))?;
        Ok((channel, seat))
    }

    async fn hear(&self, channel: &mut Channel) -> Result<Seat, Disconnect> {
        channel.challenge(self.code).await?;
        self.state()
            .rate_limiter
            .vouch_for(channel.connection.remote_address().ip());
        let ClientInfo { name, ticket, .. } = channel.hear_hello(&self.manifest).await?;
        info!(
            "{name} is joining from {}",
            channel.connection.remote_address()
        );
        let sitter = SeatedGunner {
            name,
            ticket,
            connection: Some(channel.connection.clone()),
        };
        let seat = self.reseat(|sitters| take_seat(sitters, sitter))?;
        wire::send(
            &mut channel.sending,
            &Welcome {
                seat,
                header: self.header.clone(),
            },
        )
        .await?;
        Ok(seat)
    }

    /// Changes who sits where, and tells the game.
    fn reseat<T>(&self, change: impl FnOnce(&mut BTreeMap<Seat, SeatedGunner>) -> T) -> T {
        let sitters = &mut self.state().sitters;
        let outcome = change(sitters);
        let present = sitters.iter().filter(|(_, it)| it.connection.is_some());
        self.roster
            .send_replace(present.map(|(&seat, it)| (seat, it.name.clone())).collect());
        outcome
    }

    async fn send_history(&self, stream: &mut SendStream) -> Result<Infallible, Disconnect> {
        let too_slow = || Disconnect::Dropped("the gunner cannot keep up with the game".into());
        // Records are appended on this thread, so none can come between these two.
        let (start, mut later) = (self.state().history.join().0, self.records.subscribe());
        let (mut packer, mut first) = (Compressor::new(), Arc::new(Record::Start(start)));
        loop {
            if later.len() >= MOST_BEHIND {
                return Err(too_slow());
            }
            let waiting = std::iter::from_fn(|| later.try_recv().ok());
            let batch: Vec<_> = [first]
                .into_iter()
                .chain(waiting)
                .take(MOST_IN_A_MESSAGE)
                .collect();
            timeout(LONGEST_STALL, packer.send(stream, &batch))
                .await
                .map_err(|_| too_slow())??;
            first = later.recv().await.map_err(|_| too_slow())?;
        }
    }

    async fn take_marks(
        &self,
        stream: &mut RecvStream,
        seat: Seat,
    ) -> Result<Infallible, Disconnect> {
        let (mut second, mut count) = (Instant::now(), 0);
        loop {
            let mark = wire::receive(stream, SMALL_BYTES).await?;
            if second.elapsed() >= Duration::from_secs(1) {
                (second, count) = (Instant::now(), 0);
            }
            count += 1;
            if count > MOST_MARKS_A_SECOND {
                return Err(Disconnect::Refused(format!(
                    "the limit is {MOST_MARKS_A_SECOND} commands a second"
                )));
            }
            // The queue is full only while the game is not ticking, and then nothing can be fired.
            self.marks.try_send((seat, mark)).ok();
        }
    }
}

/// One who comes back gets the seat that they had, and so their score.
fn take_seat(
    sitters: &mut BTreeMap<Seat, SeatedGunner>,
    new: SeatedGunner,
) -> Result<Seat, Disconnect> {
    let claim = |seat: Seat| match sitters.get(&seat) {
        Some(last) if last.ticket == new.ticket => Some((0, seat)),
        Some(last) if last.connection.is_some() => None,
        Some(last) if last.name == new.name => Some((1, seat)),
        None => Some((2, seat)),
        Some(_) => Some((3, seat)),
    };
    let best = Seat::REMOTE.into_iter().filter_map(claim).min();
    let (_, seat) = best.ok_or(Disconnect::Dropped("all four seats are taken".into()))?;
    if let Some(stale) = sitters.insert(seat, new).and_then(|last| last.connection) {
        Disconnect::Refused("this gunner has joined again".into()).announce(&stale);
    }
    Ok(seat)
}
