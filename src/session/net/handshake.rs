//! How a connection begins. Each end proves that it has the code, by SPAKE2, without giving away
//! anything that a listener or an impostor could try guesses against. The proof covers this very
//! connection's keys, so that nobody can sit between the two.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use quinn::{Connection, Endpoint, RecvStream, SendStream};
use ring::hmac;
use serde::{Deserialize, Serialize};
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::endpoints::SERVER_NAME;
use super::wire::{LARGE_BYTES, MIDDLING_BYTES, SMALL_BYTES, receive, send};
use super::{Code, Disconnect};
use crate::content::Content;
use crate::history::file::Header;
use crate::state::parts::{Nickname, Seat};

const MOST_NAMED: usize = 3;
/// Of any name that a refusal repeats.
const LONGEST_QUOTE_CHARS: usize = 80;

/// A connection, and its one stream.
pub struct Channel {
    pub connection: Connection,
    pub sending: SendStream,
    pub receiving: RecvStream,
}

/// What a gunner says first.
#[derive(Clone)]
pub struct Hello {
    /// It goes alone, so that any two builds can tell each other apart.
    pub build: String,
    pub client_info: ClientInfo,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ClientInfo {
    pub name: Nickname,
    /// Tells one who is rejoining from another of the same name.
    pub ticket: u64,
    pub manifest: BTreeMap<String, u64>,
}

impl Hello {
    pub fn of(name: Nickname, content: &Content) -> Self {
        Self {
            build: crate::base::build::name().into(),
            client_info: ClientInfo {
                name,
                ticket: super::code::random_bits(),
                manifest: content.manifest.clone(),
            },
        }
    }
}

/// The host's answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Welcome {
    pub seat: Seat,
    pub header: Header,
}

/// A gunner's side of it.
pub async fn call(
    endpoint: &Endpoint,
    host: SocketAddr,
    code: Code,
    hello: &Hello,
) -> Result<(Channel, Welcome), Disconnect> {
    let connecting = endpoint.connect(host, SERVER_NAME);
    let connection = connecting
        .map_err(|error| Disconnect::Refused(error.to_string()))?
        .await?;
    let (sending, receiving) = connection.open_bi().await?;
    let mut channel = Channel {
        connection,
        sending,
        receiving,
    };
    let key = channel.agree_on_key(code).await?;
    channel.prove(&key, b"gunner").await?;
    channel.check_proof(&key, b"host").await?;
    send(&mut channel.sending, &hello.build).await?;
    send(&mut channel.sending, &hello.client_info).await?;
    let welcome = receive(&mut channel.receiving, LARGE_BYTES).await?;
    Ok((channel, welcome))
}

impl Channel {
    /// The host's side, as far as the code.
    pub(super) async fn challenge(&mut self, code: Code) -> Result<(), Disconnect> {
        let key = self.agree_on_key(code).await?;
        self.check_proof(&key, b"gunner").await?;
        self.prove(&key, b"host").await
    }

    /// And from there on, for a host with this content.
    pub(super) async fn hear_hello(
        &mut self,
        manifest: &BTreeMap<String, u64>,
    ) -> Result<ClientInfo, Disconnect> {
        let quote = |text: &str| {
            text.chars()
                .filter(|it| !it.is_control())
                .take(LONGEST_QUOTE_CHARS)
                .collect::<String>()
        };
        let build: String = receive(&mut self.receiving, SMALL_BYTES).await?;
        if build != crate::base::build::name() {
            return Err(Disconnect::Refused(format!(
                "the host has Skerry {} and the gunner has {}; both need the same",
                crate::base::build::name(),
                quote(&build),
            )));
        }
        let theirs: ClientInfo = receive(&mut self.receiving, MIDDLING_BYTES).await?;
        let paths: BTreeSet<&String> = manifest.keys().chain(theirs.manifest.keys()).collect();
        let mut differing = paths
            .into_iter()
            .filter(|&path| manifest.get(path) != theirs.manifest.get(path));
        let named: Vec<_> = differing
            .by_ref()
            .take(MOST_NAMED)
            .map(|it| quote(it))
            .collect();
        let more = if differing.count() > 0 {
            " and more"
        } else {
            ""
        };
        if named.is_empty() {
            return Ok(theirs);
        }
        Err(Disconnect::Refused(format!(
            "the host's content differs from the gunner's in {}{more}; both need the same mods and --assets",
            named.join(", ")
        )))
    }

    /// Both ends get the same key only if they have the same code.
    async fn agree_on_key(&mut self, code: Code) -> Result<hmac::Key, Disconnect> {
        let mut binding = [0; 32];
        let exported = self
            .connection
            .export_keying_material(&mut binding, b"skerry gunner", b"");
        exported.expect("TLS exports a key of that length");
        let (password, identity) = (Password::new(code.to_string()), Identity::new(&binding));
        let (own, message) = Spake2::<Ed25519Group>::start_symmetric(&password, &identity);
        send(&mut self.sending, &message).await?;
        let theirs: Vec<u8> = receive(&mut self.receiving, SMALL_BYTES).await?;
        let key = own.finish(&theirs).map_err(|_| wrong_code())?;
        Ok(hmac::Key::new(hmac::HMAC_SHA256, &key))
    }

    async fn prove(&mut self, key: &hmac::Key, role: &[u8]) -> Result<(), Disconnect> {
        send(&mut self.sending, &hmac::sign(key, role).as_ref()).await
    }

    async fn check_proof(&mut self, key: &hmac::Key, role: &[u8]) -> Result<(), Disconnect> {
        let proof: Vec<u8> = receive(&mut self.receiving, SMALL_BYTES).await?;
        hmac::verify(key, role, &proof).map_err(|_| wrong_code())
    }
}

fn wrong_code() -> Disconnect {
    Disconnect::Refused("the code is wrong; the player's wrist shows it".into())
}
