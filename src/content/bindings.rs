//! `xr-config/bindings/`: which input of each kind of controller works each action.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{ContentError, Files, Origin};
use crate::input::Side;

/// An OpenXR action. Each exists for both hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Where the palm is.
    Grip,
    /// Where the hand points.
    Aim,
    Trigger,
    Stick,
    Menu,
}

impl Action {
    const ALL: [Self; 5] = [
        Self::Grip,
        Self::Aim,
        Self::Trigger,
        Self::Stick,
        Self::Menu,
    ];
}

/// An action, and the full path of the input that works it.
pub struct Binding {
    pub action: Action,
    pub path: String,
    pub origin: Origin,
}

/// The bindings for one kind of controller.
pub struct Profile {
    pub name: String,
    pub path: String,
    pub origin: Origin,
    pub bindings: Vec<Binding>,
}

type HandEntry = Spanned<BTreeMap<Action, Spanned<String>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileFile {
    name: String,
    profile: Spanned<String>,
    left: HandEntry,
    right: HandEntry,
}

pub(super) fn load_all(files: &Files) -> Result<Vec<Profile>, ContentError> {
    let paths = files.list("xr-config/bindings", "toml");
    paths.values().map(|path| load(files, path)).collect()
}

fn load(files: &Files, path: &str) -> Result<Profile, ContentError> {
    let source = files.read(path)?;
    let file: ProfileFile = source.toml()?;
    let checked = |path: &Spanned<String>, prefix: &str| {
        let origin = source.at(path.span());
        let path = path.get_ref().to_lowercase();
        match path.strip_prefix(prefix) {
            Some(rest) if rest.split('/').all(is_path_level) => Ok((path, origin)),
            _ => Err(origin.error(format!("`{path}` is not an OpenXR path under {prefix}"))),
        }
    };

    let mut bindings = Vec::new();
    for (side, hand) in [(Side::Left, &file.left), (Side::Right, &file.right)] {
        for action in Action::ALL {
            let input = hand.get_ref().get(&action).ok_or_else(|| {
                let action = format!("{action:?}").to_lowercase();
                source
                    .at(hand.span())
                    .error(format!("this hand has no `{action}`"))
            })?;
            let (path, origin) = checked(input, &format!("{}/input/", side.user_path()))?;
            bindings.push(Binding {
                action,
                path,
                origin,
            });
        }
    }
    let (path, origin) = checked(&file.profile, "/interaction_profiles/")?;
    Ok(Profile {
        name: file.name,
        path,
        origin,
        bindings,
    })
}

/// The specification's rule for what may stand between two slashes.
fn is_path_level(level: &str) -> bool {
    let allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.');
    level.chars().all(allowed) && level.chars().any(|c| c != '.')
}
