//! Multiplayer, for gunners on other PCs: the adapter for QUIC. The History goes out, and only marks come back.
//! Each end has a thread of its own, which the game never waits for. `docs/together.md` has the protocol.
//!
//! Start with [`Host`] and [`Client`].

mod client;
mod code;
mod endpoints;
pub mod handshake;
mod host;
mod rate_limiter;
mod server;
mod socket;
pub mod wire;

use std::time::Duration;

use quinn::{Connection, ConnectionError, TransportErrorCode};

pub use client::{Client, ConnectionState};
pub use code::Code;
pub use endpoints::calling;
pub use host::Host;

pub const PORT: u16 = 7537;
/// For the last words to get through, as either end closes.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Why a connection is over.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Disconnect {
    /// The game is over, or the gunners have been sent away.
    #[error("{0}")]
    Farewell(String),
    /// There is no use in trying again.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Dropped(String),
}

impl Disconnect {
    /// Closes the connection, and tells the other end why.
    fn announce(&self, connection: &Connection) {
        let kind: u8 = match self {
            Self::Farewell(_) => 0,
            Self::Refused(_) => 1,
            Self::Dropped(_) => 2,
        };
        connection.close(kind.into(), self.to_string().as_bytes());
    }
}

impl From<ConnectionError> for Disconnect {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) => {
                // These are a stranger's words, on their way to a terminal.
                let why = String::from_utf8_lossy(&close.reason).replace(char::is_control, " ");
                match close.error_code.into_inner() {
                    0 => Self::Farewell(why),
                    1 => Self::Refused(why),
                    _ => Self::Dropped(why),
                }
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Self::Dropped("there have been too many tries to join; wait a minute".into())
            }
            ConnectionError::TimedOut => Self::Dropped("there is no answer".into()),
            other => Self::Dropped(other.to_string().replace(char::is_control, " ")),
        }
    }
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
}
