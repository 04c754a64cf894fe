//! The adapter for `notify`: it says when content on disk has been edited.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{has_extension, is_model_file};

const EXTENSIONS: [&str; 6] = ["toml", "xml", "ftl", "map", "ogg", "light"];
/// An editor saves in several steps, so a change is left this long to settle.
const SETTLING: Duration = Duration::from_millis(120);

pub struct FileWatcher {
    changed_at: Arc<Mutex<Option<Instant>>>,
    _watcher: Mutex<RecommendedWatcher>,
}

impl FileWatcher {
    /// Of whole folders, and of a level's own file and its bake.
    pub fn start(folders: &[&Path], level: Option<&Path>) -> anyhow::Result<Self> {
        let folders = folders
            .iter()
            .map(|it| it.canonicalize())
            .collect::<Result<Vec<_>, _>>()?;
        let level = level.map(Path::canonicalize).transpose()?;
        let changed_at = Arc::new(Mutex::new(None));
        let (noted, roots, stem) = (
            changed_at.clone(),
            folders.clone(),
            level.as_ref().map(|it| it.with_extension("")),
        );
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &Path| {
                roots.iter().any(|it| path.starts_with(it)) || stem == Some(path.with_extension(""))
            };
            // A folder that is moved in or out says nothing of the files in it.
            let is_content = |path: &Path| {
                path.is_dir()
                    || is_model_file(path) && path.ancestors().any(|it| it.ends_with("prefabs"))
                    || EXTENSIONS.iter().any(|it| has_extension(path, it))
            };
            let is_edit = |it: Event| {
                !matches!(it.kind, EventKind::Access(_))
                    && it.paths.iter().any(|it| is_ours(it) && is_content(it))
            };
            if event.is_ok_and(is_edit) {
                *noted.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
            }
        })?;
        // An editor may put a new file in the old one's place, so it is the folder that is watched.
        if let Some(folder) = level.as_deref().and_then(Path::parent) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        folders
            .iter()
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        Ok(Self {
            changed_at,
            _watcher: watcher.into(),
        })
    }

    /// True once for each edit, or burst of edits.
    pub fn take_change(&self) -> bool {
        let mut changed_at = self
            .changed_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        changed_at.take_if(|at| at.elapsed() >= SETTLING).is_some()
    }
}
