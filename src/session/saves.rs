//! The data folder's autosaves and slots. Each is the whole recording of a run, and none is ever written over.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use bevy::log::{error, info};

use super::{Continuation, ResumePoint, Session};
use crate::base::math::Tick;
use crate::base::stamp;
use crate::history::file::{Recorder, RecordingReader};
use crate::state::parts::{Phase, Tally};
use crate::state::settings::Difficulty;

/// A headset has no keyboard, so the menu offers these names. A file may be given any other.
pub const SLOTS: [&str; 4] = ["Anchor", "Bell", "Compass", "Davit"];
const EXTENSION: &str = "skerry";
const CHAPTERS: &str = "saves/chapters";
const WATCHES: &str = "watches";
/// Of the best night watches in each arena and on each difficulty, and of the latest.
const WATCHES_KEPT: usize = 5;
/// Of the runs that are nobody's progress: a bot's, or of one level.
const OTHERS_KEPT: usize = 20;
const MOST_LISTED: usize = 40;
/// Some file systems date a file no more finely than this.
const COARSEST_DATE: Duration = Duration::from_secs(2);

/// What a run is to the player, which decides where it is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Story,
    /// A chapter that was entered from the menu. It is saved, but never takes the story's place.
    Chapter,
    /// A night watch. Its recording is the proof of its score.
    Watch,
    /// Any other level that was entered from the menu.
    SideLevel,
    /// A bot's, or of the one level that was named. It has no menu of saves.
    Other,
}

impl Purpose {
    /// Whether it can be continued.
    pub fn is_saved(self) -> bool {
        matches!(self, Self::Story | Self::Chapter)
    }
}

#[derive(Clone)]
pub struct Saves {
    data: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub path: PathBuf,
    /// A slot's. A run that has only saved itself has none.
    pub name: Option<String>,
    /// Whether it is a [`Purpose::Chapter`].
    pub is_chapter: bool,
    pub age: Duration,
    /// Its level, its length and its phase, or why it cannot be opened.
    pub progress: Result<(String, Tick, Phase), String>,
    pub tally: Option<Tally>,
}

/// A night watch's score, as its recording has it.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptWatch {
    pub path: PathBuf,
    pub level: String,
    /// The easiest that it was played on.
    pub difficulty: Difficulty,
    pub score: u32,
    pub wave: u16,
}

impl Saves {
    pub fn in_folder(data: &Path) -> Self {
        Self { data: data.into() }
    }

    pub fn slot(&self, name: &str) -> PathBuf {
        self.data
            .join("saves/slots")
            .join(format!("{name}.{EXTENSION}"))
    }

    /// A name that no other run has, in this copy of the game or another, for one that can be continued.
    pub fn new_autosave(&self) -> io::Result<PathBuf> {
        new_name(&self.data.join("saves"))
    }

    /// For any run. One that is not of the story is kept only in case it shows a fault, and takes the
    /// place of the oldest such, but never of the `original` that it goes on from.
    pub fn new_file(&self, purpose: Purpose, original: Option<&Path>) -> io::Result<PathBuf> {
        match purpose {
            Purpose::Story => return self.new_autosave(),
            Purpose::Chapter => return new_name(&self.data.join(CHAPTERS)),
            Purpose::Watch => {
                self.prune_watches();
                return new_name(&self.data.join(WATCHES));
            }
            Purpose::SideLevel | Purpose::Other => {}
        }
        let folder = self.data.join("recordings");
        let is_original = |path: &Path| {
            original.is_some_and(|it| same_file::is_same_file(it, path).unwrap_or(false))
        };
        let mut ours: Vec<_> = files_in(&folder)
            .filter(|path| is_automatic(path) && !is_original(path))
            .collect();
        ours.sort();
        // Another run may have got there first.
        ours.iter()
            .rev()
            .skip(OTHERS_KEPT - 1)
            .for_each(|old| _ = fs::remove_file(old));
        new_name(&folder)
    }

    /// The best first. A file that cannot be read is left out, and left alone.
    pub fn watches(&self) -> Vec<KeptWatch> {
        let read = |path: PathBuf| {
            let history = RecordingReader::open(&path)
                .and_then(|it| it.seek(it.last))
                .ok()?
                .history;
            let watch = history.watch()?;
            Some(KeptWatch {
                path,
                level: history.level().into(),
                difficulty: watch.easiest,
                score: history.game().score,
                wave: watch.wave,
            })
        };
        let mut watches = Vec::from_iter(files_in(&self.data.join(WATCHES)).filter_map(read));
        watches.sort_by(|a, b| (b.score, &a.path).cmp(&(a.score, &b.path)));
        watches
    }

    fn prune_watches(&self) {
        let watches = self.watches();
        for (rank, it) in watches
            .iter()
            .enumerate()
            .filter(|(_, it)| is_automatic(&it.path))
        {
            let better = watches[..rank]
                .iter()
                .filter(|other| (&other.level, other.difficulty) == (&it.level, it.difficulty));
            let later = watches.iter().filter(|other| other.path > it.path);
            if better.count().min(later.count()) >= WATCHES_KEPT {
                // Another run may have got there first.
                _ = fs::remove_file(&it.path);
            }
        }
    }

    /// Keeps what is in a slot among the runs, before the slot is used again.
    pub fn clear_slot(&self, name: &str) -> io::Result<()> {
        match self.slot(name) {
            slot if slot.exists() => fs::rename(slot, self.new_autosave()?),
            _ => Ok(()),
        }
    }

    /// Every save's date and path, the newest first.
    fn dated(&self) -> Vec<(SystemTime, PathBuf)> {
        let folders = ["saves", "saves/slots", CHAPTERS].map(|it| self.data.join(it));
        let dated = folders
            .iter()
            .flat_map(|it| files_in(it))
            .filter_map(|path| {
                let about = path
                    .metadata()
                    .ok()
                    .filter(|it| it.is_file() && it.len() > 0)?;
                Some((about.modified().ok()?, path))
            });
        let mut dated: Vec<_> = dated.collect();
        dated.sort_by(|a, b| b.cmp(a));
        dated
    }

    /// Keeps a run that is being played the newest save, even if the clock has been set back.
    pub fn keep_newest(&self, session: &Session) {
        let is_ahead = |date: &SystemTime| *date > SystemTime::now();
        let newest = self.dated().first().map(|&(date, _)| date).filter(is_ahead);
        if let Some((recorder, newest)) = session.recorder().zip(newest) {
            recorder.date_from(newest + COARSEST_DATE);
        }
    }

    /// The one that was played last comes first.
    pub fn list(&self) -> Vec<Save> {
        let mut dated = self.dated();
        let mut runs = 0;
        dated.retain(|(_, path)| {
            runs += usize::from(is_automatic(path));
            runs <= MOST_LISTED || !is_automatic(path)
        });
        let read = |(date, path): (SystemTime, PathBuf)| {
            let history = RecordingReader::open(&path)
                .and_then(|reader| reader.seek(reader.end_of_story()?))
                .map(|it| it.history);
            let tally = history.as_ref().ok().and_then(|it| it.tally().cloned());
            let progress = match history {
                Ok(it) if it.game().is_at_title() => return None,
                Ok(it) => Ok((it.level().to_owned(), it.tick(), it.game().phase)),
                Err(error) => Err(error.to_string()),
            };
            let name = path.file_stem().filter(|_| !is_automatic(&path));
            Some(Save {
                is_chapter: path.starts_with(self.data.join(CHAPTERS)),
                name: name.map(|it| it.to_string_lossy().into()),
                path,
                age: date.elapsed().unwrap_or_default(),
                progress,
                tally,
            })
        };
        dated.into_iter().filter_map(read).collect()
    }

    /// Goes on with a save. A run's own file is added to. A slot, or a file that is damaged, old, in
    /// use or of a level that has changed, is left as it is, and the run goes on in a new one.
    pub fn go_on(&self, save: &Continuation) -> anyhow::Result<Session> {
        let reader = &save.recorded.reader;
        let is_run =
            is_automatic(&reader.path) && reader.path.parent() == Some(&self.data.join("saves"));
        let session = save.start(|| {
            let follows_on =
                is_run && save.resume_point == ResumePoint::Unchanged && save.tick == reader.last;
            let extended = follows_on.then(|| {
                Recorder::extend(reader)
                    .inspect_err(|it| info!("{it}"))
                    .ok()
            });
            Ok(extended
                .flatten()
                .or_else(|| recorder_at(self.new_autosave(), Some(save))))
        });
        session.inspect(|session| self.keep_newest(session))
    }

    /// Closes a run's file. One with no play in it at all is deleted.
    pub fn close(&self, session: &mut Session) -> anyhow::Result<()> {
        let path = session.recorder().map(|it| it.path.clone());
        let closed = session.finish();
        match path.filter(|it| it.starts_with(self.data.join("saves")) && is_automatic(it)) {
            Some(path) if !session.has_been_played() => Ok(fs::remove_file(path)?),
            _ => Ok(closed?),
        }
    }
}

/// The save that Continue offers: the story that was played last, unless it has been played to its
/// `last_level` and won, and then a chapter that has been played since.
pub fn to_continue<'a>(saves: &'a [Save], last_level: &str) -> Option<&'a Save> {
    let is_unfinished =
        |save: &&Save| !matches!(&save.progress, Ok((level, _, Phase::Win)) if level == last_level);
    let story = saves.iter().find(|save| !save.is_chapter);
    story
        .filter(is_unfinished)
        .or(saves.first().filter(is_unfinished))
}

/// A recorder for a new run, or for one that goes on from a save. A full disk is no reason not to
/// play: with no room for the save's past the file starts from the present, and with no file the wrist says so.
pub fn recorder_at(path: io::Result<PathBuf>, save: Option<&Continuation>) -> Option<Recorder> {
    let path = path
        .inspect_err(|cause| error!("cannot make a save: {cause}"))
        .ok()?;
    let complain = |cause: &_| error!("{cause}");
    let with_past = save.and_then(|save| save.recorder(&path).inspect_err(complain).ok());
    with_past.or_else(|| Recorder::create(&path).inspect_err(complain).ok())
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths.filter(|path| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
    })
}

/// Whether it still has the name that the game gave it.
fn is_automatic(path: &Path) -> bool {
    path.file_stem().is_some_and(stamp::is_one)
}

fn new_name(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    Ok(folder.join(format!("{}.{EXTENSION}", stamp::next_in(folder))))
}
