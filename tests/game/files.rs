//! Every kind of file that people edit: as Windows saves it, and damaged at random.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use skerry::content::{Content, Files};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};
use skerry::tools::check::{CheckTarget, Findings};

use crate::harness::content;
use crate::harness::map::Format;
use crate::harness::process::Sandbox;

const SHIPPED: [&str; 23] = [
    "levels/range.toml",
    "prefabs/watchman.toml",
    "enemies/watchman.toml",
    "animations/watchman.toml",
    "trees/watchman.xml",
    "timelines/landing-rescue.toml",
    "wrist/status.toml",
    "protocols/vignette.toml",
    "particles.toml",
    "sounds.toml",
    "captions.toml",
    "look.toml",
    "things.toml",
    "fixtures.toml",
    "tuning.toml",
    "fights.toml",
    "mortar.toml",
    "presets.toml",
    "credits.toml",
    "tutorial.toml",
    "xr-config/bindings/index.toml",
    "xr-config/desktop.toml",
    "xr-config/budgets.toml",
];
const MAP: &str = "levels/yard.map";
const MUTANTS_OF_EACH: u64 = 4;

fn one_of_each_kind() -> impl Iterator<Item = (&'static str, String)> {
    let shipped = SHIPPED.map(|path| (path, content().files.read(path).unwrap().text().to_owned()));
    shipped.into_iter().chain([(MAP, Format::Valve.yard())])
}

#[test]
fn each_kind_gives_the_same_with_crlf_a_bom_and_accents_and_spaces_in_its_path() {
    const ODD: &str = "mes écrits à moi";
    let sandbox = Sandbox::new();
    for (path, text) in one_of_each_kind() {
        sandbox.write(&format!("plain/{path}"), &text);
        sandbox.write(
            &format!("{ODD}/{path}"),
            format!("\u{feff}{}", text.replace('\r', "").replace('\n', "\r\n")),
        );
    }
    for (command, sign) in [
        ("simulate --level yard --gunner-bot --assets", "win"),
        ("simulate --level range --assets", "win"),
        ("check", "no problems"),
    ] {
        let [plain, odd] =
            ["plain", ODD].map(|folder| sandbox.run_on(command, folder).stdout.replace(folder, ""));
        assert!(
            plain.contains(sign) && plain == odd,
            "{command}: {plain} {odd}"
        );
    }
    for name in ["plain", ODD] {
        let content =
            Content::load(Files::default().overlaid(&sandbox.path(name)).unwrap()).unwrap();
        assert_eq!(content.manifest.len(), self::content().manifest.len() + 1);
        assert!(
            self::content()
                .manifest
                .iter()
                .all(|(path, digest)| content.manifest[path] == *digest)
        );
    }
}

/// A slip of the hand or of the disk, or a number that is far out.
fn mutant(text: &str, seed: u64) -> Vec<u8> {
    const NUMBERS: [&str; 9] = [
        "0",
        "-1",
        "0.001",
        "1e-30",
        "999",
        "99999",
        "4294967296",
        "nan",
        "-inf",
    ];
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut lines: Vec<Vec<u8>> = text.split_inclusive('\n').map(Into::into).collect();
    let has_digit = |line: &Vec<u8>| !line.starts_with(b"#") && line.iter().any(u8::is_ascii_digit);
    let numbered: Vec<usize> = (0..lines.len())
        .filter(|&it| has_digit(&lines[it]))
        .collect();
    let [one, other] = [(); 2].map(|()| rng.usize(..lines.len()));
    match (rng.u8(..10), rng.choice(numbered)) {
        (0, _) => _ = lines.remove(one),
        (1, _) => lines.insert(other, lines[one].clone()),
        (2, _) => lines.swap(one, other),
        (3, _) => lines.truncate(one),
        (5.., Some(index)) => {
            let (line, is_number) = (&mut lines[index], |it: &u8| {
                it.is_ascii_digit() || *it == b'.'
            });
            let starts = (0..line.len())
                .filter(|&it| line[it].is_ascii_digit() && (it == 0 || !is_number(&line[it - 1])));
            let start = rng.choice(starts.collect::<Vec<_>>()).unwrap_or(0);
            let length = line[start..].iter().take_while(|it| is_number(it)).count();
            line.splice(start..start + length, rng.choice(NUMBERS).unwrap().bytes());
        }
        _ => {
            let at = rng.usize(..lines[one].len());
            lines[one][at] = rng.u8(..);
        }
    }
    lines.concat()
}

/// Checks a file, and plays with it if it loads. Says whether it did.
fn try_out(sandbox: &Sandbox, path: &str) -> bool {
    let files = Files::default().overlaid(&sandbox.path("mod")).unwrap();
    CheckTarget::at(&sandbox.path(&format!("mod/{path}")), files.clone())
        .map(Findings::of)
        .ok();
    let Ok(content) = Content::load(files).map(Arc::new) else {
        return false;
    };
    let Ok(stage) = Stage::load(
        if path.contains("range") {
            "range"
        } else {
            "yard"
        },
        &content,
    ) else {
        return false;
    };
    let mut session = Session::start(content, Opening::of(stage.into(), 0), None).unwrap();
    let mut bot = Bot::new(BotKind::Win, 0);
    (0..500).for_each(|_| session.tick(bot.input(&session)).unwrap());
    true
}

#[test]
fn no_mutant_of_any_kind_causes_a_panic_or_a_hang() {
    let count = std::env::var("SKERRY_MUTANTS").map_or(MUTANTS_OF_EACH, |it| it.parse().unwrap());
    let mut outcomes = [0, 0];
    for ((path, text), kind) in one_of_each_kind().zip(0..) {
        for seed in (0..count).map(|it| it * 100 + kind) {
            let sandbox = Sandbox::new();
            sandbox.write(&format!("mod/{MAP}"), Format::Valve.yard());
            sandbox.write(&format!("mod/{path}"), mutant(&text, seed));
            let (done, outcome) = mpsc::channel();
            std::thread::spawn(move || done.send(try_out(&sandbox, path)));
            // Far longer than any takes. It only turns a hang into a failure.
            let outcome = outcome.recv_timeout(Duration::from_secs(120));
            outcomes[usize::from(
                outcome.unwrap_or_else(|cause| panic!("{path}, seed {seed}: {cause}")),
            )] += 1;
        }
    }
    assert!(
        outcomes.iter().all(|&it| it >= count),
        "refused and played: {outcomes:?}"
    );
}
