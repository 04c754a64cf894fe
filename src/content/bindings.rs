//! `xr-config/bindings/`: which input of each kind of controller works each action.

use std::collections::BTreeMap;

use bevy::prelude::Vec3;
use serde::Deserialize;
use toml::Spanned;

use super::language::Phrase;
use super::{ContentError, Files, Origin};
use crate::base::Side;
use crate::state::settings::{ControllerButton, Controllers, Settings, Switch};

const USUAL_GRAB_FORCE: f32 = 0.15;

/// An OpenXR action. Each exists for both hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Where the palm is.
    Grip,
    /// Where the hand points.
    Aim,
    Trigger,
    Squeeze,
    /// For a grip whose `Squeeze` is a touch. A grab then starts on this.
    SqueezeForce,
    Stick,
    /// A finger that rests on the trigger, and a thumb that rests on anything. They only pose the glove.
    TriggerTouch,
    ThumbTouch,
    /// Pressing the stick in, which runs.
    StickPress,
    /// A button that stands in for pushing the stick forward.
    Teleport,
    Menu,
    /// Marks the moment in the recording.
    Mark,
    /// A or X. It does nothing until the player gives it something to do.
    Face,
    Haptic,
}

impl Action {
    /// With these, and `Stick` or `Teleport`, one hand can play the whole game.
    const REQUIRED: [(Self, &str); 3] = [
        (Self::Grip, "grip"),
        (Self::Aim, "aim"),
        (Self::Trigger, "trigger"),
    ];
}

/// An OpenXR extension that a profile belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Extension {
    #[serde(rename = "XR_EXT_hp_mixed_reality_controller")]
    Reverb,
    #[serde(rename = "XR_BD_controller_interaction")]
    Pico,
    #[serde(rename = "XR_KHR_generic_controller")]
    Generic,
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
    pub extension: Option<Extension>,
    /// From the runtime's grip pose to the middle of a right hand's fist.
    pub palm: Vec3,
    /// Whether the stick is a touchpad, on which a resting thumb must not steer.
    pub stick_is_pad: bool,
    /// The `squeeze_force` at which a grab starts, if that action is bound.
    pub grab_force: Option<f32>,
    pub bindings: Vec<Binding>,
}

impl Profile {
    pub fn binds(&self, action: Action) -> bool {
        self.bindings.iter().any(|it| it.action == action)
    }

    /// The hand and the action whose input does this, as the player has remapped them. A button that this
    /// controller lacks leaves it where it was.
    pub fn remapped(&self, side: Side, action: Action, settings: &Settings) -> (Side, Action) {
        let is_swapped =
            settings.swap_sticks == Switch::On && settings.controllers == Controllers::Both;
        let button = match action {
            Action::Trigger => settings.fire_button,
            Action::Squeeze => settings.grab_button,
            Action::StickPress => settings.run_button,
            Action::Menu => settings.menu_button,
            Action::Stick | Action::Teleport if is_swapped => return (side.other(), action),
            _ => return (side, action),
        };
        let chosen = match button {
            ControllerButton::Trigger => Action::Trigger,
            ControllerButton::Grip => Action::Squeeze,
            ControllerButton::Stick => Action::StickPress,
            ControllerButton::Menu => Action::Menu,
            ControllerButton::Face => Action::Face,
        };
        (side, self.path_of(side, chosen).map_or(action, |_| chosen))
    }

    fn path_of(&self, side: Side, action: Action) -> Option<&str> {
        let mut own = self.bindings.iter().filter(|it| it.action == action);
        Some(&own.find(|it| it.path.starts_with(side.user_path()))?.path)
    }

    /// What the player knows the input that works an action by, if that hand has one.
    pub fn input_for(&self, side: Side, action: Action) -> Option<Phrase> {
        // As the runtime's paths have it: `thumbstick`, `trackpad`, `squeeze`, `select`, `b`.
        let input = self.path_of(side, action)?.split('/').nth(5)?;
        let name = if input.len() == 1 {
            input.to_uppercase()
        } else {
            input.replace('_', " ")
        };
        Some(Phrase::content("input", input, name))
    }
}

type HandEntry = Spanned<BTreeMap<Action, Spanned<PathsEntry>>>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a path, or a list of paths")]
enum PathsEntry {
    One(String),
    Several(Vec<String>),
}

impl PathsEntry {
    fn paths(&self) -> &[String] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::Several(paths) => paths,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileFile {
    name: String,
    profile: Spanned<String>,
    extension: Option<Extension>,
    #[serde(default)]
    palm: Vec3,
    #[serde(default)]
    stick_is_pad: bool,
    grab_force: Option<Spanned<f32>>,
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
    let checked = |path: &str, span, prefix: &str| {
        let (origin, path) = (source.at(span), path.to_lowercase());
        match path.strip_prefix(prefix) {
            Some(rest) if rest.split('/').all(is_path_level) => Ok((path, origin)),
            _ => Err(origin.error(format!("`{path}` is not an OpenXR path under {prefix}"))),
        }
    };

    let mut bindings = Vec::new();
    for (side, hand) in [(Side::Left, &file.left), (Side::Right, &file.right)] {
        let has = |action| {
            hand.get_ref()
                .get(&action)
                .is_some_and(|entry| !entry.get_ref().paths().is_empty())
        };
        let missing = Action::REQUIRED
            .into_iter()
            .find(|&(action, _)| !has(action))
            .map(|(_, name)| name);
        if let Some(name) = missing
            .or((!has(Action::Stick) && !has(Action::Teleport)).then_some("stick` or `teleport"))
        {
            return Err(source
                .at(hand.span())
                .error(format!("this hand has no `{name}`")));
        }
        for (&action, entry) in hand.get_ref() {
            let way = if action == Action::Haptic {
                "output"
            } else {
                "input"
            };
            for path in entry.get_ref().paths() {
                let (path, origin) =
                    checked(path, entry.span(), &format!("{}/{way}/", side.user_path()))?;
                bindings.push(Binding {
                    action,
                    path,
                    origin,
                });
            }
        }
    }
    let has_force = bindings
        .iter()
        .any(|binding| binding.action == Action::SqueezeForce);
    let grab_force = match &file.grab_force {
        Some(force) if !has_force => {
            return Err(source
                .at(force.span())
                .error("this needs a binding for `squeeze_force`"));
        }
        Some(force) if !(0.01..=1.0).contains(force.get_ref()) => {
            return Err(source
                .at(force.span())
                .error("this number must be from 0.01 to 1"));
        }
        Some(force) => Some(*force.get_ref()),
        None => has_force.then_some(USUAL_GRAB_FORCE),
    };
    let (path, origin) = checked(
        file.profile.get_ref(),
        file.profile.span(),
        "/interaction_profiles/",
    )?;
    Ok(Profile {
        name: file.name,
        extension: file.extension,
        palm: file.palm,
        stick_is_pad: file.stick_is_pad,
        grab_force,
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
