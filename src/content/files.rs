//! The embedded content, with folders or a recording's content laid over it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::pack::Pack;
use super::{ContentError, Origin, Source, packing};
use crate::base::build::shipped_files;

pub(super) const LARGEST_FILE_BYTES: u64 = 4 << 20;
const LARGEST_BINARY_BYTES: u64 = 32 << 20;

pub(super) const LARGEST_MODEL_BYTES: usize = 16 << 20;

/// The kinds of file in `prefabs` that are not TOML: models, and what a model may name.
pub(super) const MODEL_FILES: [&str; 2] = ["glb", "gltf"];
pub(super) const SIDE_FILES: [&str; 4] = ["bin", "jpeg", "jpg", "png"];

/// A recording is shown with this PC's own of these.
const LOCAL_FOLDERS: [&str; 6] = [
    "audio",
    "languages",
    "light",
    "shaders",
    "voices",
    "xr-config",
];
/// A pack has all of these that its run could use. The game's own may name files that it lacks.
const WHOLE_FOLDERS: [&str; 3] = ["enemies", "levels", "timelines"];

/// A file that is not text: its name, and what is in it.
pub type Binary = (Origin, Cow<'static, [u8]>);

/// Finds content files by their path in `assets`, or by `shaders/…` and `xr-config/…`.
#[derive(Clone, Default)]
pub struct Files {
    /// The uppermost first.
    overlays: Vec<FileLayer>,
    /// Files in them that are taken not to be there, by the names that errors give them.
    masked: BTreeSet<String>,
    packed: Option<Arc<Packed>>,
}

/// Data files from the past, which lie just over the embedded ones.
struct Packed {
    pack: Arc<Pack>,
    texts: BTreeMap<String, Vec<Arc<str>>>,
    /// The recording that carries them, and hides the overlays' data. A release's hide nothing.
    carrier: Option<String>,
}

#[derive(Clone)]
enum FileLayer {
    Folder {
        root: PathBuf,
        is_mod: bool,
    },
    /// One file from anywhere, which stands at `path`.
    Stray {
        path: String,
        file: PathBuf,
    },
}

impl Files {
    /// These files, with those in `folder` taking their place.
    pub fn overlaid(self, folder: &Path) -> Result<Self, ContentError> {
        self.with_folder(folder, false)
    }

    /// The same, for a folder that may not hold just anything.
    pub fn with_mod(self, folder: &Path) -> Result<Self, ContentError> {
        self.with_folder(folder, true)
    }

    /// These files, with the data that a recording carries in place of their own. It is held to a mod's rules.
    pub fn with_carried(mut self, pack: Arc<Pack>, carrier: &Path) -> Result<Self, ContentError> {
        let carrier = carrier.display().to_string();
        packing::vet(&pack, |path| {
            Origin::file(format!("{carrier}: {}", path.escape_debug()))
        })?;
        let (mut texts, own) = (pack.by_path(), read_embedded("tuning.toml")?);
        for text in texts.get_mut("tuning.toml").into_iter().flatten() {
            *text = packing::with_protected(text, &own).map_or(text.clone(), Arc::from);
        }
        let carrier = Some(carrier);
        self.packed = Some(
            Packed {
                pack,
                texts,
                carrier,
            }
            .into(),
        );
        Ok(self)
    }

    /// These files, with an earlier release's in place of the embedded ones.
    pub fn with_released(mut self, pack: Pack) -> Self {
        let (texts, pack) = (pack.by_path(), pack.into());
        self.packed = Some(
            Packed {
                pack,
                texts,
                carrier: None,
            }
            .into(),
        );
        self
    }

    /// The pack, if these are a recording's files.
    pub fn carried(&self) -> Option<&Arc<Pack>> {
        let packed = self.packed.as_ref()?;
        packed.carrier.as_ref().map(|_| &packed.pack)
    }

    /// Whether these are an earlier release's.
    pub fn is_released(&self) -> bool {
        self.packed.as_ref().is_some_and(|it| it.carrier.is_none())
    }

    /// How long each `.ogg` was, by its path, if these files are from the past.
    pub(super) fn past_sound_lengths_s(&self) -> Option<&[(String, f32)]> {
        Some(&self.packed.as_ref()?.pack.sound_lengths_s)
    }

    /// Whether these are a release's files, and that one came only after it.
    pub(super) fn is_since_release(&self, path: &str) -> bool {
        self.is_released()
            && self.packed_copies(path).next().is_none()
            && self.laid_over(path).next().is_none()
    }

    /// These files, with `file` at `path`.
    pub fn with_stray(mut self, path: String, file: &Path) -> Self {
        self.overlays.insert(
            0,
            FileLayer::Stray {
                path,
                file: file.into(),
            },
        );
        self
    }

    fn with_folder(mut self, folder: &Path, is_mod: bool) -> Result<Self, ContentError> {
        fs::read_dir(folder).map_err(|error| {
            Origin::file(folder.display()).error(format!("cannot open this folder: {error}"))
        })?;
        self.overlays.insert(
            0,
            FileLayer::Folder {
                root: folder.into(),
                is_mod,
            },
        );
        Ok(self)
    }

    /// Takes a file that is laid over away, and says whether that is news.
    pub fn mask(&mut self, origin: &Origin) -> bool {
        Path::new(origin.file_name()).is_file() && self.masked.insert(origin.file_name().into())
    }

    /// Those that are laid over.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.overlays.iter().filter_map(|overlay| match overlay {
            FileLayer::Folder { root, .. } => Some(&**root),
            FileLayer::Stray { .. } => None,
        })
    }

    /// Only the mods, or all but them. A recording's files count as a mod, and then as the only files.
    pub fn keeping_mods(&self, keeps_mods: bool) -> Self {
        let mut files = self.clone();
        if self.carried().is_some() {
            return if keeps_mods {
                Self {
                    overlays: Vec::new(),
                    ..files
                }
            } else {
                Self::default()
            };
        }
        files
            .overlays
            .retain(|it| matches!(it, FileLayer::Folder { is_mod: true, .. }) == keeps_mods);
        files
    }

    pub fn is_bare(&self) -> bool {
        self.overlays.is_empty() && self.carried().is_none()
    }

    /// Reads one file.
    pub fn read(&self, path: &str) -> Result<Source, ContentError> {
        match self.laid_over(path).next() {
            Some(laid_over) => Self::read_from_disk(&laid_over?),
            None => self
                .packed_copies(path)
                .next_back()
                .map_or_else(|| read_embedded(path), Ok),
        }
    }

    /// Reads every copy of a catalogue, the embedded one first, for each to add to those before.
    pub fn layers(&self, path: &str) -> Result<Vec<Source>, ContentError> {
        let laid_over = self
            .laid_over(path)
            .rev()
            .map(|it| Self::read_from_disk(&it?));
        let packed = self.packed_copies(path).map(Ok);
        [read_embedded(path)]
            .into_iter()
            .chain(packed)
            .chain(laid_over)
            .collect()
    }

    /// The same for a file that need not be embedded, by its name in lower case.
    pub(super) fn copies_of(
        &self,
        folder: &str,
        name: &str,
        extension: &str,
    ) -> Result<Vec<Source>, ContentError> {
        let mut paths = Vec::from_iter(
            [&Self::default(), self]
                .into_iter()
                .filter_map(|it| it.list(folder, extension).remove(name)),
        );
        paths.dedup();
        let embedded = paths.first().and_then(|it| read_embedded(it).ok()).map(Ok);
        let laid_over = paths
            .iter()
            .flat_map(|it| self.laid_over(it).rev())
            .map(|it| Self::read_from_disk(&it?));
        embedded.into_iter().chain(laid_over).collect()
    }

    fn packed_copies(&self, path: &str) -> impl DoubleEndedIterator<Item = Source> {
        self.packed.iter().flat_map(move |packed| {
            let name = packed
                .carrier
                .as_ref()
                .map_or(path.into(), |carrier| format!("{carrier}: {path}"));
            let texts = packed.texts.get(path).into_iter().flatten();
            texts.map(move |text| Source::new(&name, text.to_string()))
        })
    }

    /// Those that count for this path or folder.
    fn overlays_at(&self, path: &str) -> &[FileLayer] {
        let is_local = path
            .split('/')
            .next()
            .is_some_and(|folder| LOCAL_FOLDERS.contains(&folder));
        if is_local || self.carried().is_none() {
            &self.overlays
        } else {
            &[]
        }
    }

    /// Every copy of a recording or a bake, the uppermost first.
    pub fn bytes(&self, path: &str) -> impl Iterator<Item = Result<Binary, ContentError>> {
        let embedded = shipped_files().get(path);
        let embedded = embedded.map(|&bytes| Ok((Origin::file(path), bytes.into())));
        let laid_over = self.laid_over(path).map(|it| Self::bytes_from_disk(&it?));
        laid_over.chain(embedded)
    }

    /// A model, or a file that one names. A recording has it in base64.
    pub fn model_bytes(&self, path: &str) -> Result<Binary, ContentError> {
        let packed = self
            .packed_copies(&path.to_lowercase())
            .next_back()
            .filter(|_| self.laid_over(path).next().is_none());
        let (origin, bytes): Binary = match packed {
            Some(it) => (
                it.whole().clone(),
                BASE64_STANDARD
                    .decode(it.text())
                    .map_err(|cause| it.whole().error(cause))?
                    .into(),
            ),
            None => self
                .bytes(path)
                .next()
                .unwrap_or_else(|| Err(Origin::file(path).error("there is no such file")))?,
        };
        match bytes.len() <= LARGEST_MODEL_BYTES {
            true => Ok((origin, bytes)),
            false => Err(origin.error(format!(
                "a model's file may hold at most {} MiB",
                LARGEST_MODEL_BYTES >> 20
            ))),
        }
    }

    pub fn bytes_from_disk(path: &Path) -> Result<Binary, ContentError> {
        let (origin, mut bytes) = (Origin::file(path.display()), Vec::new());
        File::open(path)
            .and_then(|file| file.take(LARGEST_BINARY_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| origin.error(format!("cannot read this: {error}")))?;
        if bytes.len() as u64 > LARGEST_BINARY_BYTES {
            let limit = LARGEST_BINARY_BYTES >> 20;
            return Err(origin.error(format!("such a file may hold at most {limit} MiB")));
        }
        Ok((origin, bytes.into()))
    }

    fn laid_over(
        &self,
        path: &str,
    ) -> impl DoubleEndedIterator<Item = Result<PathBuf, ContentError>> {
        self.overlays_at(path)
            .iter()
            .filter_map(move |overlay| match overlay {
                FileLayer::Folder { root, .. } => Some(root.join(path))
                    .filter(|it| self.has(it))
                    .map(|it| within(root, it)),
                // A model's own files are beside it.
                FileLayer::Stray { path: own, file }
                    if own.starts_with("prefabs/")
                        && SIDE_FILES.iter().any(|it| has_extension(path, it)) =>
                {
                    Some(Ok(file.with_file_name(path.strip_prefix("prefabs/")?)))
                        .filter(|it| it.as_ref().is_ok_and(|it| it.is_file()))
                }
                FileLayer::Stray { path: own, file } => {
                    (own == path && self.has(file)).then(|| Ok(file.clone()))
                }
            })
    }

    fn has(&self, file: &Path) -> bool {
        file.exists() && !self.masked.contains(&file.display().to_string())
    }

    /// Reads a file that is not part of the content folders.
    pub fn read_from_disk(path: &Path) -> Result<Source, ContentError> {
        let origin = Origin::file(path.display());
        let mut text = String::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_string(&mut text))
            .map_err(|error| origin.error(format!("cannot read this as UTF-8 text: {error}")))?;
        if text.len() as u64 > LARGEST_FILE_BYTES {
            let limit = LARGEST_FILE_BYTES >> 20;
            return Err(origin.error(format!("a content file may hold at most {limit} MiB")));
        }
        Ok(Source::new(path.display(), text))
    }

    /// The path of each `*.extension` file in `folder`, by its name in lower case.
    pub fn list(&self, folder: &str, extension: &str) -> BTreeMap<String, String> {
        self.list_any(folder, &[extension])
    }

    /// The same for the levels, which are of two kinds.
    pub fn levels(&self) -> BTreeMap<String, String> {
        self.list_any("levels", &["toml", "map"])
    }

    pub fn prefabs(&self) -> BTreeMap<String, String> {
        self.list_any("prefabs", &["toml", MODEL_FILES[0], MODEL_FILES[1]])
    }

    pub(super) fn list_any(&self, folder: &str, extensions: &[&str]) -> BTreeMap<String, String> {
        let is_hidden = self.packed.is_some() && WHOLE_FOLDERS.contains(&folder);
        let embedded = shipped_files().keys().filter(|_| !is_hidden);
        let packed = self.packed.iter().flat_map(|packed| packed.texts.keys());
        let built_in = embedded
            .chain(packed)
            .map(Path::new)
            .filter(|path| path.parent() == Some(folder.as_ref()));
        let laid_over = self
            .overlays_at(folder)
            .iter()
            .rev()
            .flat_map(|overlay| match overlay {
                FileLayer::Folder { root, .. } => {
                    let entries = fs::read_dir(root.join(folder))
                        .into_iter()
                        .flatten()
                        .flatten();
                    let mut paths: Vec<_> = entries
                        .map(|it| it.path())
                        .filter(|it| self.has(it))
                        .collect();
                    paths.sort();
                    paths
                }
                FileLayer::Stray { path, file } => Vec::from_iter(
                    Some(PathBuf::from(path))
                        .filter(|it| it.parent() == Some(folder.as_ref()) && self.has(file)),
                ),
            });
        built_in
            .map(Path::to_owned)
            .chain(laid_over)
            .filter(|path| extensions.iter().any(|it| has_extension(path, it)))
            .filter_map(|path| {
                let name = path.file_stem()?.to_str()?.to_lowercase();
                let path = format!("{folder}/{}", path.file_name()?.to_str()?);
                // Editors and macOS leave hidden files beside the real ones.
                (!name.starts_with('.')).then_some((name, path))
            })
            .collect()
    }
}

/// In any letter case.
pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Gives `file` back if it is, or would be, a plain file inside `root`. A link could lead anywhere,
/// and a pipe could never end.
pub fn within(root: &Path, file: PathBuf) -> Result<PathBuf, ContentError> {
    let mut under_root = file.ancestors().take_while(|it| it.starts_with(root));
    let real = under_root.find_map(|it| it.canonicalize().ok());
    let is_inside =
        real.is_none_or(|it| root.canonicalize().is_ok_and(|root| it.starts_with(root)));
    match is_inside && (file.is_file() || !file.exists()) {
        true => Ok(file),
        false => Err(Origin::file(file.display()).error(format!(
            "this is not a plain file inside {}; copy it there",
            root.display()
        ))),
    }
}

fn read_embedded(path: &str) -> Result<Source, ContentError> {
    let text = shipped_files()
        .get(path)
        .and_then(|bytes| str::from_utf8(bytes).ok());
    let text = text.ok_or_else(|| Origin::file(path).error("there is no such file"))?;
    Ok(Source::new(path, text.to_owned()))
}

/// Whether it is a model, or of a kind that a model may name.
pub fn is_model_file(path: impl AsRef<Path>) -> bool {
    MODEL_FILES
        .iter()
        .chain(&SIDE_FILES)
        .any(|it| has_extension(&path, it))
}
