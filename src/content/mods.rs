//! What a mod may not do. It is a stranger's work, so it is kept from all that the promises rest on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::level::{TRIAL_LEVEL, WATCH_LEVEL};
use super::look::Look;
use super::telegraphs::DIMMEST_LIGHT;
use super::tuning::Tuning;
use super::{Content, ContentError, Files, Origin, Problem};
use crate::base::build::shipped_files;

/// These draw the view, move it, or say how the player's own head and hands are read.
const FOR_THE_VIEW: [&str; 5] = [
    "shaders",
    "xr-config",
    "protocols",
    "presets.toml",
    "fixtures.toml",
];
/// These show where an attack is coming from, and where it will land.
pub(super) const FOR_THE_WARNINGS: [&str; 7] = [
    "beam",
    "blast-ring",
    "blast-ring-rim",
    "blast-ring-tooth",
    "chevron",
    "grenade",
    "rivet",
];
pub(super) const THEIR_PAINTS: [&str; 3] = ["signal", "flame", "flame-heart"];
/// The tables of `tuning.toml` that move the view, or the one key in a table that does.
pub(super) const PROTECTED_TUNING: [(&str, Option<&str>); 6] = [
    ("body", None),
    ("sticks", None),
    ("teleport", None),
    ("comfort", None),
    ("dose", None),
    ("hands", Some("lift_m_s")),
];

fn check_files(folder: &Path) -> Result<(), ContentError> {
    let prefabs = std::fs::read_dir(folder.join("prefabs"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let is_warning = |path: &PathBuf| {
        FOR_THE_WARNINGS.iter().any(|name| {
            path.file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case(name))
        })
    };
    let barred = FOR_THE_VIEW
        .iter()
        .map(|name| folder.join(name))
        .filter(|it| it.exists())
        .chain(prefabs.filter(is_warning));
    let refuse = |path: PathBuf| {
        Origin::file(path.display())
            .error("a mod cannot replace this, because the player's comfort or warnings rest on it")
    };
    ContentError::unless_none(barred.map(refuse))
}

impl Files {
    /// A warning for each folder that is laid over and has its content a folder further down, as a zip's
    /// often is, or that is itself one of a mod's folders.
    pub fn misplaced(&self) -> Vec<Problem> {
        let embedded = shipped_files();
        let known: BTreeSet<&str> = embedded
            .keys()
            .filter_map(|path| path.split('/').next())
            .collect();
        let has_content = |folder: &Path| known.iter().any(|name| folder.join(name).exists());
        let warn = |folder: &Path| {
            let inner = std::fs::read_dir(folder)
                .ok()?
                .flatten()
                .map(|it| it.path());
            let cause = match inner.filter(|it| has_content(it)).min() {
                Some(inner) => format!(
                    "its files are one folder too deep; move what is in {} up into it",
                    inner.display()
                ),
                None => format!(
                    "it is not inside a mod; move it to mods/NAME/{}",
                    known.get(folder.file_name()?.to_str()?)?
                ),
            };
            Some(
                Origin::file(folder.display())
                    .problem(format!("nothing here is used, because {cause}")),
            )
        };
        let has_files =
            |folder: &&Path| std::fs::read_dir(folder).is_ok_and(|mut it| it.next().is_some());
        self.folders()
            .filter(has_files)
            .filter(|folder| !has_content(folder))
            .filter_map(warn)
            .collect()
    }
}

impl Content {
    pub(super) fn check_mods(&self) -> Result<(), ContentError> {
        let mods = self.files.keeping_mods(true);
        if mods.is_bare() {
            return Ok(());
        }
        ContentError::gather(mods.folders().map(check_files))?;
        let unmodded = self.files.keeping_mods(false);
        let (own, modded): (Tuning, _) = (
            unmodded.read("tuning.toml")?.toml_of_positives()?,
            &self.tuning,
        );
        let is_same = [
            own.body == modded.body,
            own.sticks == modded.sticks,
            own.teleport == modded.teleport,
            own.comfort == modded.comfort,
            own.dose == modded.dose,
            own.hands.lift_m_s == modded.hands.lift_m_s,
        ];
        let source = self.files.read("tuning.toml")?;
        let changed = PROTECTED_TUNING
            .into_iter()
            .zip(is_same)
            .filter(|(_, is_same)| !is_same);
        let changed = changed.map(|((table, key), _)| {
            let name = key.map_or(format!("[{table}]"), String::from);
            let at = source.text().find(&name).unwrap_or(0);
            source.at(at..at).problem(format!(
                "a mod cannot change {name}, because that moves the player's view"
            ))
        });
        let (own, source) = (Look::load(&unmodded)?, self.files.read("look.toml")?);
        let repainted = THEIR_PAINTS
            .into_iter()
            .filter(|&it| own.paints[it] != self.look.paints[it]);
        let dimmed = (self.look.eyes.alert.max_element() < DIMMEST_LIGHT).then_some("alert");
        let hidden = repainted.chain(dimmed).map(|name| {
            let at = source
                .text()
                .find(&format!("\n{name} "))
                .map_or(0, |it| it + 1);
            source.at(at..at).problem(format!(
                "a mod cannot give `{name}` this look, because warnings are drawn with it"
            ))
        });
        let problems = changed.chain(hidden).chain(self.faint_warnings());
        ContentError::unless_none(problems.map(|it| it.origin.error(it.cause)))
    }

    /// The levels that a story's menu offers besides its own: the practice level, the night watch, the Slipway, the fitting's,
    /// and those that mods add.
    pub fn side_levels(&self) -> Vec<String> {
        let (modded, own) = (
            self.files.keeping_mods(true).levels(),
            Files::default().levels(),
        );
        let mut known: Vec<String> = self.tuning.game.story().chain(own.into_keys()).collect();
        let practice = self.tuning.game.practice_level.to_lowercase();
        known.push(practice.clone());
        let others = [WATCH_LEVEL, "slipway", TRIAL_LEVEL]
            .map(String::from)
            .into_iter()
            .filter(|it| *it != practice);
        [practice.clone()]
            .into_iter()
            .chain(others)
            .chain(modded.into_keys().filter(|it| !known.contains(it)))
            .collect()
    }
}
