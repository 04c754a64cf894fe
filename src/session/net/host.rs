//! The game's end of hosting. Nothing here waits.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::Context;
use bevy::prelude::Vec3;
use tokio::sync::{mpsc, watch};

use super::server::Server;
use super::{Code, PORT, endpoints};
use crate::content::Content;
use crate::history::file::Header;
use crate::history::{Cursor, History, Record};
use crate::state::parts::{Nickname, Seat};

/// If the server's thread falls further behind than this, it starts again from the present.
const QUEUED_RECORDS: usize = 512;
const QUEUED_MARKS: usize = 16;

/// Who is connected.
pub type Roster = BTreeMap<Seat, Nickname>;

/// It listens until it is dropped.
pub struct Host {
    pub code: Code,
    /// Where others can reach it.
    pub address: SocketAddr,
    cursor: Cursor,
    records: mpsc::Sender<Arc<Record>>,
    roster: watch::Receiver<Roster>,
    marks: mpsc::Receiver<(Seat, Vec3)>,
    thread: JoinHandle<()>,
}

impl Host {
    pub fn start(
        listen: SocketAddr,
        header: Header,
        history: &History,
        content: &Content,
    ) -> anyhow::Result<Self> {
        let runtime = super::runtime()?;
        let endpoint = runtime.block_on(async { endpoints::listening(listen) });
        let endpoint = endpoint.with_context(|| format!("cannot listen on {listen}"))?;
        let mut address = endpoint.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(own_address().unwrap_or([127, 0, 0, 1].into()));
        }
        let (records, published) = mpsc::channel(QUEUED_RECORDS);
        let ((seated, roster), (fired, marks)) =
            (watch::channel(Roster::new()), mpsc::channel(QUEUED_MARKS));
        let (code, (start, cursor)) = (Code::random(), history.join());
        let server = Server::new(
            code,
            header,
            content.manifest.clone(),
            start,
            (seated, fired),
        );
        let thread = thread::spawn(move || runtime.block_on(server.run(endpoint, published)));
        Ok(Self {
            code,
            address,
            cursor,
            records,
            roster,
            marks,
            thread,
        })
    }

    /// What to give `skerry join`.
    pub fn shown_address(&self) -> String {
        match self.address.port() {
            PORT => self.address.ip().to_string(),
            _ => self.address.to_string(),
        }
    }

    /// Hands over whatever is new.
    pub fn publish(&mut self, history: &History) {
        let records = history.catch_up(&mut self.cursor);
        if records
            .into_iter()
            .any(|record| self.records.try_send(record).is_err())
        {
            self.cursor = Cursor::default();
        }
    }

    pub fn roster(&self) -> Roster {
        self.roster.borrow().clone()
    }

    /// The next mark that a gunner has fired at.
    pub fn next_mark(&mut self) -> Option<(Seat, Vec3)> {
        self.marks.try_recv().ok()
    }

    /// Stops, and waits until the gunners have been told.
    pub fn finish(self) {
        drop(self.records);
        self.thread.join().ok();
    }
}

/// One on the home network, if there is one.
fn own_address() -> Option<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter();
    let own = interfaces.filter(|it| it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
    let own = own.filter_map(|it| match it.ip() {
        IpAddr::V4(address) => Some(address),
        IpAddr::V6(_) => None,
    });
    // Containers and tunnels mostly take addresses from the other private ranges.
    own.min_by_key(|it| (it.octets()[..2] != [192, 168], !it.is_private()))
        .map(Into::into)
}
