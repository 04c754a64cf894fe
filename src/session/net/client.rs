//! A gunner's end. Its thread reads all that the host sends, however slow the picture is, and calls
//! again when the link drops.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::log::{info, warn};
use bevy::prelude::Vec3;
use quinn::{Endpoint, RecvStream, SendStream};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::handshake::{Channel, Hello, Welcome, call};
use super::wire::{self, Decompressor};
use super::{Code, Disconnect, LAST_WORDS, calling};
use crate::history::{History, Record, Validator};
use crate::state::parts::Seat;

/// A picture that is further behind than this, three seconds, jumps to the present.
const MOST_WAITING: usize = 270;
const LONGEST_HANDSHAKE: Duration = Duration::from_secs(20);
/// It calls this often after a drop, for this long.
const BETWEEN_CALLS: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq)]
pub enum ConnectionState {
    Up(Seat),
    Rejoining,
    Over(Disconnect),
}

struct Inbox {
    records: VecDeque<Arc<Record>>,
    link: ConnectionState,
    /// All that has come over the wire, with QUIC's own share.
    bytes: u64,
}

pub struct Client {
    inbox: SharedInbox,
    marks: Option<mpsc::Sender<Vec3>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct SharedInbox(Arc<Mutex<Inbox>>);

impl SharedInbox {
    fn open(&self) -> MutexGuard<'_, Inbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Connector {
    endpoint: Endpoint,
    host: SocketAddr,
    code: Code,
    hello: Hello,
}

impl Client {
    /// Waits until the host has let it in.
    pub fn join(host: SocketAddr, code: Code, hello: Hello) -> anyhow::Result<(Self, Welcome)> {
        let runtime = super::runtime()?;
        let endpoint = runtime.block_on(async { calling(host) })?;
        let caller = Connector {
            endpoint,
            host,
            code,
            hello,
        };
        let (channel, welcome) = runtime.block_on(caller.call())?;
        let inbox = Inbox {
            records: VecDeque::new(),
            link: ConnectionState::Up(welcome.seat),
            bytes: 0,
        };
        let (inbox, (marks, fired)) = (SharedInbox(Arc::new(inbox.into())), mpsc::channel(4));
        let shared = inbox.clone();
        let thread =
            thread::spawn(move || runtime.block_on(caller.attend(channel, &shared, fired)));
        Ok((
            Self {
                inbox,
                marks: Some(marks),
                thread: Some(thread),
            },
            welcome,
        ))
    }

    pub fn link(&self) -> ConnectionState {
        self.inbox.open().link.clone()
    }

    pub fn waiting(&self) -> usize {
        self.inbox.open().records.len()
    }

    /// The first is a start state, and so is the first after any gap.
    pub fn next_record(&self) -> Option<Arc<Record>> {
        self.inbox.open().records.pop_front()
    }

    pub fn bytes_received(&self) -> u64 {
        self.inbox.open().bytes
    }

    pub fn fire(&self, mark: Vec3) {
        self.marks.iter().for_each(|marks| _ = marks.try_send(mark));
    }
}

impl Drop for Client {
    /// It says goodbye, so that the seat is free at once.
    fn drop(&mut self) {
        self.marks = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl Connector {
    async fn call(&self) -> Result<(Channel, Welcome), Disconnect> {
        let called = timeout(
            LONGEST_HANDSHAKE,
            call(&self.endpoint, self.host, self.code, &self.hello),
        )
        .await;
        called.unwrap_or(Err(Disconnect::Dropped(
            "the handshake took too long".into(),
        )))
    }

    async fn attend(
        self,
        mut channel: Channel,
        inbox: &SharedInbox,
        mut marks: mpsc::Receiver<Vec3>,
    ) {
        let disconnect = loop {
            let Err(disconnect) = tokio::select! {
                disconnect = take_history(&mut channel.receiving, &channel.connection, inbox) => disconnect,
                disconnect = send_marks(&mut channel.sending, &mut marks) => disconnect,
            };
            disconnect.announce(&channel.connection);
            let Disconnect::Dropped(why) = &disconnect else {
                break disconnect;
            };
            warn!("rejoining, because {why}");
            inbox.open().link = ConnectionState::Rejoining;
            // Whatever is fired meanwhile would land too late.
            let has_left = async { while marks.recv().await.is_some() {} };
            tokio::select! {
                () = has_left => break disconnect,
                called = self.call_again() => match called {
                    Ok((new, welcome)) => (channel, inbox.open().link) = (new, ConnectionState::Up(welcome.seat)),
                    Err(disconnect) => break disconnect,
                },
            }
            info!("rejoined");
        };
        info!("the link is closed: {disconnect}");
        inbox.open().link = ConnectionState::Over(disconnect);
        timeout(LAST_WORDS, self.endpoint.wait_idle()).await.ok();
    }

    async fn call_again(&self) -> Result<(Channel, Welcome), Disconnect> {
        let began = Instant::now();
        loop {
            match self.call().await {
                Err(Disconnect::Dropped(_)) if began.elapsed() < PATIENCE => {
                    sleep(BETWEEN_CALLS).await
                }
                outcome => return outcome,
            }
        }
    }
}

async fn take_history(
    stream: &mut RecvStream,
    connection: &quinn::Connection,
    inbox: &SharedInbox,
) -> Result<Infallible, Disconnect> {
    let (mut unpacker, mut validator, mut history) = (
        Decompressor::new(),
        Validator::default(),
        History::default(),
    );
    let earlier_bytes = inbox.open().bytes;
    loop {
        for record in unpacker.receive(stream).await? {
            let vetted = match &*record {
                // The host may have loaded a save, so a start state need not follow from anything.
                Record::Start(start) => {
                    validator = Validator::default();
                    validator.start(start)
                }
                Record::Frame(frame) => validator.frame(frame),
            };
            vetted.map_err(|cause| {
                Disconnect::Refused(format!("the host's game makes no sense: {cause}"))
            })?;
            history.append(record.clone());
            let mut inbox = inbox.open();
            inbox.records.push_back(record);
            if inbox.records.len() > MOST_WAITING {
                inbox.records = [Record::Start(history.join().0).into()].into();
            }
        }
        inbox.open().bytes = earlier_bytes + connection.stats().udp_rx.bytes;
    }
}

async fn send_marks(
    stream: &mut SendStream,
    marks: &mut mpsc::Receiver<Vec3>,
) -> Result<Infallible, Disconnect> {
    while let Some(mark) = marks.recv().await {
        wire::send(stream, &mark).await?;
    }
    Err(Disconnect::Farewell("the gunner has left".into()))
}
