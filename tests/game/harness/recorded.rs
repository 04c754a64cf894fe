//! Recordings to look into, and to doctor.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use skerry::base::math::digest;
use skerry::history::file::{Entry, EntryReader, Recorder};
use skerry::history::{Frame, Record};
use skerry::rules::Opening;
use skerry::rules::stage::Stage;
use skerry::session::Session;
use skerry::session::bot::{Bot, BotKind};

use super::{content, shipped};

/// A state's digest is taken on every so many ticks, and on each that has a notable event.
const SAMPLED_EVERY: u32 = 45;

/// The `win` bot's whole story.
pub struct Story {
    pub path: PathBuf,
    /// Of the live run, for each tick from the first: its records, and sometimes its whole state.
    pub digests: Vec<(u64, Option<u64>)>,
}

pub fn chapters() -> Vec<Arc<Stage>> {
    content()
        .tuning
        .game
        .chapters()
        .map(|name| shipped(&name))
        .collect()
}

pub static STORY: LazyLock<Story> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("story.skerry");
    let route = content().tuning.game.chapters().collect();
    let opening = Opening {
        stages: chapters(),
        route,
        ..Opening::of(chapters().remove(0), 0)
    };
    let mut session = Session::start(content(), opening, Some(&path)).unwrap();
    let (mut bot, mut cursor, mut digests) = (
        Bot::new(BotKind::Win, 0),
        session.history().end(),
        Vec::new(),
    );
    while !session.game().phase.is_over() {
        assert!(
            session.history().tick().seconds() < 3600.0,
            "{:?}",
            session.game()
        );
        session.tick(bot.input(&session)).unwrap();
        let history = session.history();
        let records: Vec<_> = history.read(&mut cursor).collect();
        let is_sampled = history.tick().0.is_multiple_of(SAMPLED_EVERY)
            || records
                .iter()
                .any(|it| it.events().any(|it| it.event.is_notable()));
        digests.push((digest(&records), is_sampled.then(|| history.state_hash())));
    }
    session.finish().unwrap();
    Story { path, digests }
});

pub fn entries(path: &Path) -> Vec<Entry> {
    EntryReader::open(path)
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

/// Writes a recording again, with good checksums, after `change` has seen each frame.
pub fn doctor(from: &Path, to: &Path, mut change: impl FnMut(&mut Frame)) {
    let mut entries = entries(from);
    entries.retain(|entry| *entry != Entry::End);
    for entry in &mut entries {
        if let Entry::Record(record) = entry
            && let Record::Frame(frame) = Arc::make_mut(record)
        {
            change(frame);
        }
    }
    let recorder = Recorder::create(to).unwrap();
    recorder.append(entries);
    recorder.finish().unwrap();
}
