//! Saves part of a recording as a scenario: a text file of what happens, and a short recording for
//! it to start from and follow. Like any save, that opens in every later build.

use std::collections::VecDeque;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::EXTENSION;
use super::expectation::{look_up, shown};
use super::readings::Gauges;
use super::words::LONGEST_S;
use crate::base::math::Tick;
use crate::base::user_file::{FileBatch, MayReplace};
use crate::content::has_extension;
use crate::history::Record;
use crate::history::file::{Entry, Recorder};
use crate::input::Input;
use crate::session::{Recorded, ResumePoint, Session};
use crate::state::Event;

/// These come and go with small changes to the physics, or say nothing that another event does not.
const PASSED_OVER: [&str; 6] = ["dose", "knock", "moving", "notch", "ricochet", "score"];
const FINAL_STATE: [&str; 6] = [
    "game.phase",
    "player.health",
    "player.flares",
    "player.x",
    "player.y",
    "player.z",
];

/// Writes the scenario and its recording. It says whether this build does in that part what the recording did.
pub fn save_part(recorded: &Recorded, [from, to]: [Tick; 2], path: &Path) -> anyhow::Result<bool> {
    ensure!(
        has_extension(path, EXTENSION),
        "{}: a scenario's name ends in .{EXTENSION}",
        path.display()
    );
    ensure!(
        from < to,
        "there is nothing to save from tick {} to tick {}",
        from.0,
        to.0
    );
    ensure!(
        to.seconds_since(from) <= LONGEST_S,
        "a scenario may last {LONGEST_S} s; give --seconds"
    );
    let (scratch, part) = (tempfile::tempdir()?, path.with_extension("skerry"));
    let staged = scratch.path().join("part");
    let mut session = resumed(recorded, from, Some(&staged))?;
    let (mut cursor, mut played) = (session.history().end(), EventCounts::default());
    for input in inputs_between(recorded, from, to)? {
        session.tick(input)?;
        session
            .history()
            .read(&mut cursor)
            .for_each(|record| played.add(record));
    }
    session.finish()?;
    let mut original = EventCounts::default();
    for entry in recorded.reader.seek(from)?.rest.map_while(Result::ok) {
        match entry {
            Entry::Record(record) if record.tick() > to => break,
            Entry::Record(record) => original.add(&record),
            _ => {}
        }
    }

    let name = part
        .file_name()
        .and_then(|it| it.to_str())
        .context("its name is not Unicode")?;
    let mut text = format!(
        "# Ticks {} to {} of a recording, in `{}`. The checks say what happens now.\n\
         # Change those that are wrong, and delete those that do not matter.\nfrom \"{name}\"\nfollow\n\n",
        from.0,
        to.0,
        session.history().level()
    );
    for (pattern, count, first) in &played.0 {
        writeln!(
            text,
            "{:<64} # from tick {}",
            format!("expect {count} {pattern}"),
            first.0
        )?;
    }
    let gauges = Gauges {
        session: &session,
        menu: None,
    };
    for (path, value) in FINAL_STATE
        .into_iter()
        .filter_map(|path| Some((path, gauges.read(path).ok()?)))
    {
        writeln!(
            text,
            "expect {path} = {}{}",
            shown(&value),
            if value.is_f64() { " +- 0.1" } else { "" }
        )?;
    }
    let mut batch = FileBatch::default();
    batch.add_bytes(path, MayReplace::Nothing, text.as_bytes())?;
    batch.add_bytes(&part, MayReplace::Nothing, &std::fs::read(staged)?)?;
    batch.commit()?;
    Ok(played.counts().eq(original.counts()))
}

/// The game at that tick, with the same hands at the controls. It has the installed content, so that a
/// mended level or number shows, unless the moment itself would not survive that.
pub(super) fn resumed(
    recorded: &Recorded,
    tick: Tick,
    recording: Option<&Path>,
) -> anyhow::Result<Session> {
    let continuation = match recorded.up_to_date(tick)? {
        unchanged if unchanged.resume_point == ResumePoint::Unchanged => unchanged,
        _ => recorded.as_it_was(tick)?,
    };
    let session = continuation.start(|| Ok(recording.map(Recorder::create).transpose()?))?;
    Ok(session.with_the_same_hands())
}

/// Of the ticks after the first, up to and with the second.
pub(super) fn inputs_between(
    recorded: &Recorded,
    from: Tick,
    to: Tick,
) -> anyhow::Result<VecDeque<Input>> {
    let entries = recorded.reader.seek(from)?.rest.map_while(Result::ok);
    let inputs = entries.filter_map(|entry| match entry {
        Entry::Input(input) => Some(*input),
        _ => None,
    });
    let most = to.min(from.after(LONGEST_S)).0.saturating_sub(from.0);
    Ok(inputs.take(most as usize).collect())
}

/// Each pattern of event, in order of coming, with how often it came and when it first did.
#[derive(Default)]
struct EventCounts(Vec<(String, usize, Tick)>);

impl EventCounts {
    fn add(&mut self, record: &Record) {
        // A run that is resumed at its very start is not told again that its level has begun.
        for timed in record
            .events()
            .filter(|it| it.tick > Tick(1) || !matches!(it.event, Event::LevelStart { .. }))
        {
            let Some(pattern) = pattern_of(&json!(timed.event)) else {
                continue;
            };
            match self.0.iter_mut().find(|(other, ..)| *other == pattern) {
                Some((_, count, _)) => *count += 1,
                None => self.0.push((pattern, 1, timed.tick)),
            }
        }
    }

    fn counts(&self) -> impl Iterator<Item = (&String, &usize)> {
        self.0.iter().map(|(pattern, count, _)| (pattern, count))
    }
}

/// Its kind and its names, without the serial numbers that any change to the game would shift.
fn pattern_of(event: &Value) -> Option<String> {
    let kind = event["kind"]
        .as_str()
        .filter(|it| !PASSED_OVER.contains(it) && event["deed"] != "touch")?;
    let names = [
        "deed", "hand", "reason", "phase", "state", "cause", "name", "target", "actor", "object",
        "thing",
    ];
    let fields = names.into_iter().filter_map(|field| {
        let name = look_up(event, field).ok()?.as_str()?.split('#').next()?;
        let is_plain = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|it| it.is_alphanumeric() || "-_".contains(it));
        (is_plain && (field, name) != ("actor", "player")).then(|| format!(" {field}={name}"))
    });
    Some(fields.fold(kind.to_owned(), |pattern, field| pattern + &field))
}
