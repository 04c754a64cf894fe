//! Gunners over a network, between real processes on loopback.

use std::sync::atomic::Ordering;
use std::thread;

use bevy::prelude::*;
use skerry::base::math::Tick;
use skerry::history::file::RecordingReader;
use skerry::session::net::handshake::{Channel, Hello, call};
use skerry::session::net::{Client, ConnectionState, Disconnect, calling, wire};
use skerry::state::parts::Nickname;

use crate::harness::display::{Display, share_of, take_turn};
use crate::harness::network::{Hosted, PoorLink};
use crate::harness::process::{Ran, Sandbox};
use crate::harness::{content, eventually};

fn hello(name: &str) -> Hello {
    Hello::of(Nickname::made_of(name), &content())
}

/// Joins, does something with the line, and gives the host's reason for closing it.
fn parting_after(host: &Hosted, hello: &Hello, act: impl AsyncFnOnce(&mut Channel)) -> Disconnect {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    runtime.block_on(async {
        match call(
            &calling(host.address).unwrap(),
            host.address,
            host.code,
            hello,
        )
        .await
        {
            Ok((mut line, _)) => {
                act(&mut line).await;
                line.connection.closed().await.into()
            }
            Err(parting) => parting,
        }
    })
}

#[track_caller]
fn assert_has_the_hosts_state(gunner: &Ran, sandbox: &Sandbox) -> Tick {
    assert_eq!(gunner.status, Some(0), "{gunner:?}");
    let summary = gunner.lines().remove(0);
    let tick = Tick(summary["ticks"].as_u64().unwrap() as u32);
    let reader = || RecordingReader::open(&sandbox.path("run")).unwrap();
    assert!(eventually(|| reader().last >= tick));
    assert_eq!(
        summary["state_hash"],
        format!("{:016x}", reader().seek(tick).unwrap().history.state_hash())
    );
    tick
}

#[test]
fn a_late_joiner_reaches_the_hosts_state_and_slows_the_player() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level slipway --bot idle --seconds 100");
    host.wait_for(1, "awareness");
    let gunner = sandbox.run(&(host.join(host.address) + " --name Zoë --gunner-bot --seconds 4"));
    let joined = host.wait_for(1, "joined").remove(0);
    assert!(joined["name"] == "Zoë" && joined["tick"].as_u64() > Some(0));
    assert!(
        u64::from(assert_has_the_hosts_state(&gunner, &sandbox).0)
            > joined["tick"].as_u64().unwrap()
    );
    assert_eq!(host.wait_for(1, "lob")[0]["actor"], "gunner#1");
    host.wait_for(1, "left");
}

#[test]
fn over_a_slow_and_lossy_link_that_drops_a_gunner_rejoins_and_the_hosts_run_verifies() {
    let sandbox = Sandbox::new();
    let mut host = sandbox.host("--level range --bot idle --seconds 40");
    let link = PoorLink::to(host.address);
    let gunner = thread::scope(|scope| {
        let gunner = scope.spawn(|| sandbox.run(&(host.join(link.address) + " --gunner-bot")));
        host.wait_for(1, "slowed");
        link.is_cut.store(true, Ordering::Relaxed);
        host.wait_for(1, "left");
        link.is_cut.store(false, Ordering::Relaxed);
        let again = host.wait_for(2, "joined").remove(1);
        assert_eq!(again["actor"], "gunner#1");
        assert!(eventually(|| host.events("lob").last().unwrap()["tick"]
            .as_u64()
            > again["tick"].as_u64()));
        // The host's last words are sent once, and this link could lose them.
        link.is_clean.store(true, Ordering::Relaxed);
        gunner.join().unwrap()
    });
    assert!(host.process.0.wait().unwrap().success());
    assert!(gunner.stderr.contains("rejoined"), "{gunner:?}");
    assert_has_the_hosts_state(&gunner, &sandbox);
    for check in ["replay run --verify", "audit run"] {
        assert_eq!(sandbox.run(check).status, Some(0), "{check}");
    }
}

#[test]
fn a_wrong_code_is_refused_and_after_five_so_is_the_guesser() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level range --bot idle --seconds 100");
    let right = host.code.to_string();
    let wrong = format!("{}{}", u8::from(right.starts_with('0')), &right[1..]);
    let guess = |code: &str| {
        sandbox.run(&format!(
            "join {} --code {code} --gunner-bot --seconds 1",
            host.address
        ))
    };
    for _ in 0..5 {
        guess(&wrong).assert_failed_saying(&["the code is wrong"]);
    }
    guess(&right).assert_failed_saying(&["too many tries"]);
    assert!(host.events("joined").is_empty());
}

#[test]
fn another_version_or_other_content_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level range --bot idle --seconds 100");
    let older = Hello {
        build: "0.0.9 (abc)".into(),
        ..hello("Ann")
    };
    let refusal = parting_after(&host, &older, async |_| {}).to_string();
    assert!(
        refusal.contains("0.0.9 (abc)") && refusal.contains(skerry::base::build::name()),
        "{refusal}"
    );

    sandbox.edit("mortar.toml", "reload_s = 4", "reload_s = 0.1");
    let modded = sandbox.run(&(host.join(host.address) + " --assets mod --gunner-bot --seconds 1"));
    modded.assert_failed_saying(&["content differs", "mortar.toml"]);
    assert!(host.events("joined").is_empty());
}

#[test]
fn an_oversized_message_a_garbled_one_a_flood_and_a_shot_too_soon_are_each_refused() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level range --bot idle --seconds 100");
    let (client, _) = Client::join(host.address, host.code, hello("Hasty")).unwrap();
    (0..2).for_each(|_| client.fire(Vec3::ZERO));
    let refused = host.wait_for(1, "refused").remove(0);
    assert!(
        refused["reason"] == "not_ready" && refused["actor"] == "gunner#1",
        "{refused}"
    );
    assert_eq!(host.events("lob").len(), 1);

    let refusal = |act: fn() -> Vec<serde_json::Value>| {
        let sending = async |line: &mut Channel| {
            for message in act() {
                wire::send(&mut line.sending, &message).await.ok();
            }
        };
        parting_after(&host, &hello("Rude"), sending).to_string()
    };
    assert!(refusal(|| vec!["x".repeat(100_000).into()]).contains("over the limit of 256"));
    assert!(refusal(|| vec!["pause".into()]).contains("cannot be understood"));
    assert!(refusal(|| vec![serde_json::json!(Vec3::ZERO); 100]).contains("20 commands a second"));
    assert!(matches!(client.link(), ConnectionState::Up(_)));
}

#[test]
fn a_fifth_gunner_waits_for_a_seat() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level range --bot idle --seconds 100");
    let join = |name| Client::join(host.address, host.code, hello(name));
    let mut seated: Vec<_> = ["A", "B", "C", "D"].map(|name| join(name).unwrap()).into();
    assert!(
        join("E")
            .err()
            .unwrap()
            .to_string()
            .contains("all four seats")
    );
    host.wait_for(4, "joined");
    let freed = seated.remove(1).1.seat;
    host.wait_for(1, "left");
    assert_eq!(join("E").unwrap().1.seat, freed);
}

#[test]
fn a_gunner_who_reads_nothing_is_dropped_and_the_others_play_on() {
    let sandbox = Sandbox::new();
    let host = sandbox.host("--level landing --bot wander --seconds 200");
    let (client, _) = Client::join(host.address, host.code, hello("Ann")).unwrap();
    let parting = parting_after(&host, &hello("Slow"), async |_| {});
    assert!(parting.to_string().contains("cannot keep up"), "{parting}");
    assert_eq!(host.wait_for(1, "left")[0]["actor"], "gunner#2");
    assert!(matches!(client.link(), ConnectionState::Up(_)));
}

#[test]
fn a_gunner_at_a_window_sees_the_arc_steers_and_fires() {
    let _turn = take_turn();
    let mut sandbox = Sandbox::new();
    let display = Display::start(&mut sandbox);
    let host = sandbox.host("--level range --bot idle --seconds 200");
    let _gunner = sandbox.start(&host.join(host.address));
    display.take_window(480, 270);
    let is_ready_green = |[r, g, b]: [u8; 3]| r < 130 && g > 180 && (140..190).contains(&b);
    assert!(eventually(|| share_of(
        &display.photograph(0, 480, 270),
        is_ready_green
    ) > 0.0002));

    display.xdotool("key Return");
    let first = host.wait_for(1, "lob").remove(0);
    assert_eq!(host.wait_for(1, "slowed")[0]["target"], "player");
    display.xdotool("keydown w sleep 1 keyup w");
    assert!(eventually(|| {
        display.xdotool("key Return");
        host.events("lob").len() > 1
    }));
    assert!(
        host.events("lob")[1]["mark"][2].as_f64().unwrap()
            < first["mark"][2].as_f64().unwrap() - 1.0
    );
}
