//! A hosted game in another process, and a poor link to it. All of it is on loopback.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use skerry::session::net::Code;

use super::eventually;
use super::playing::Killed;
use super::process::Sandbox;

pub struct Hosted<'a> {
    sandbox: &'a Sandbox,
    pub address: SocketAddr,
    pub code: Code,
    pub process: Killed,
}

impl Sandbox {
    /// It keeps a recording named `run`.
    pub fn host(&self, arguments: &str) -> Hosted<'_> {
        let mut command = self.command(&format!(
            "simulate --host --listen 127.0.0.1:0 --record run {arguments}"
        ));
        let mut process = Killed(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let line = BufReader::new(process.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let ["skerry", "join", address, "--code", code] = line.split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        Hosted {
            sandbox: self,
            address: address.parse().unwrap(),
            code: code.parse().unwrap(),
            process,
        }
    }
}

impl Hosted<'_> {
    /// The command that joins it by way of `address`.
    pub fn join(&self, address: SocketAddr) -> String {
        format!("join {address} --code {}", self.code)
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        self.sandbox
            .history("run")
            .into_iter()
            .filter(|it| it["kind"] == kind)
            .collect()
    }

    #[track_caller]
    pub fn wait_for(&self, count: usize, kind: &str) -> Vec<Value> {
        assert!(
            eventually(|| self.events(kind).len() >= count),
            "waited in vain for {count} of {kind}"
        );
        self.events(kind)
    }
}

/// It holds each packet up by 40 to 80 ms, which reorders them, and loses one in twenty.
pub struct PoorLink {
    pub address: SocketAddr,
    pub is_cut: Arc<AtomicBool>,
    /// While this is set, it loses nothing.
    pub is_clean: Arc<AtomicBool>,
}

impl PoorLink {
    pub fn to(host: SocketAddr) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket
            .set_read_timeout(Some(Duration::from_millis(5)))
            .unwrap();
        let link = Self {
            address: socket.local_addr().unwrap(),
            is_cut: Arc::default(),
            is_clean: Arc::default(),
        };
        let (is_cut, is_clean) = (Arc::downgrade(&link.is_cut), link.is_clean.clone());
        thread::spawn(move || {
            let (mut rng, mut gunner, mut held) = (fastrand::Rng::with_seed(0), host, Vec::new());
            while let Some(is_cut) = is_cut.upgrade() {
                let mut packet = [0; 2048];
                if let Ok((length, from)) = socket.recv_from(&mut packet) {
                    let to = if from == host { gunner } else { host };
                    gunner = if from == host { gunner } else { from };
                    let due = Instant::now() + Duration::from_millis(rng.u64(40..80));
                    let is_lost = is_cut.load(Ordering::Relaxed)
                        || rng.u8(..20) == 0 && !is_clean.load(Ordering::Relaxed);
                    held.extend((!is_lost).then(|| (due, to, packet[..length].to_vec())));
                }
                for (_, to, packet) in held.extract_if(.., |(due, ..)| *due <= Instant::now()) {
                    socket.send_to(&packet, to).ok();
                }
            }
        });
        link
    }
}
