//! The harbour gunners of a game that is played here. Before each tick it gives the commands that
//! bring the game into line with who is really there, so a loaded save needs no care.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;

use super::Session;
use super::bot::GunnerBot;
use super::net::{Host, PORT};
use crate::input::{Command, GunnerOrder};
use crate::state::parts::{Consent, Nickname, Seat};

pub struct Crew {
    /// What the player has chosen since the program began. No file can choose it for them.
    consent: Consent,
    listen: SocketAddr,
    host: Option<Host>,
    bot: Option<GunnerBot>,
    /// Whether the window shows the post, and where whoever is at it has just fired.
    pub is_window_manned: bool,
    pub window_mark: Option<Vec3>,
}

impl Default for Crew {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Crew {
    /// Nothing listens yet. When it does, it is at `listen`, or else on every network.
    pub fn new(listen: Option<SocketAddr>) -> Self {
        Self {
            consent: Consent::NoGunners,
            listen: listen.unwrap_or((Ipv4Addr::UNSPECIFIED, PORT).into()),
            host: None,
            bot: None,
            is_window_manned: false,
            window_mark: None,
        }
    }

    pub fn consent(&self) -> Consent {
        self.consent
    }

    /// Sending the gunners away also stops hosting, so that the old code is of no use.
    pub fn agree_to(&mut self, consent: Consent) {
        self.consent = consent;
        self.host.take_if(|_| consent == Consent::NoGunners);
    }

    pub fn add_bot(&mut self) {
        self.bot = Some(GunnerBot::default());
    }

    pub fn host(&self) -> Option<&Host> {
        self.host.as_ref()
    }

    pub fn start_hosting(&mut self, session: &Session) -> anyhow::Result<&Host> {
        let host = Host::start(
            self.listen,
            session.header(),
            session.history(),
            session.content(),
        )?;
        info!("hosting at {}", host.address);
        Ok(self.host.insert(host))
    }

    pub fn stop_hosting(&mut self) {
        self.host = None;
    }

    /// For the next tick.
    pub fn commands(&mut self, session: &Session) -> Vec<Command> {
        let harbour = session.history().harbour();
        let mut commands = Vec::from_iter(
            (harbour.consent != self.consent).then_some(Command::Consent(self.consent)),
        );
        let window_mark = self.window_mark.take();
        if self.consent == Consent::NoGunners {
            return commands;
        }
        let mut roster = self.host.as_ref().map(Host::roster).unwrap_or_default();
        roster.extend(
            self.is_window_manned
                .then(|| (Seat::Window, Nickname::made_of("At the PC"))),
        );
        roster.extend(
            self.bot
                .is_some()
                .then(|| (Seat::Bot, Nickname::made_of("Bot"))),
        );

        let gone = harbour
            .gunners
            .iter()
            .filter(|(seat, it)| it.is_present && !roster.contains_key(seat));
        let leaving = gone.map(|(&seat, _)| (seat, GunnerOrder::Leave));
        let new = roster
            .iter()
            .filter(|&(&seat, name)| harbour.seated(seat).is_none_or(|it| it.name != *name));
        let joining = new.map(|(&seat, name)| (seat, GunnerOrder::Join(name.clone())));
        let bots_mark = self
            .bot
            .as_mut()
            .and_then(|bot| bot.mark(Seat::Bot, session));
        let own = [(Seat::Window, window_mark), (Seat::Bot, bots_mark)]
            .into_iter()
            .filter_map(|(seat, mark)| Some((seat, mark?)));
        let marks = own.chain(self.host.as_mut().and_then(Host::next_mark));
        let orders = leaving
            .chain(joining)
            .chain(marks.map(|(seat, mark)| (seat, GunnerOrder::Fire(mark))));
        commands.extend(orders.map(|(seat, order)| Command::Gunner(seat, order)));
        commands
    }

    /// After each tick, or each few.
    pub fn publish(&mut self, session: &Session) {
        self.host
            .iter_mut()
            .for_each(|host| host.publish(session.history()));
    }

    /// Waits until the gunners have been told that the game is over.
    pub fn finish(&mut self) {
        self.host.take().into_iter().for_each(Host::finish);
    }
}
