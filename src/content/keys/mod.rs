//! `xr-config/desktop.toml`: the keys and buttons of desktop mode. Each copy of the file changes only
//! what it names, so the menu can keep a player's changes in a short one.
//!
//! Start with [`KeyBindings`].

mod actions;
mod switch;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml_edit::DocumentMut;

pub use actions::{DesktopAction, SimulatorAction};
pub use switch::{InputDevice, KeyOrButton};

use super::{ContentError, Files};
use crate::base::user_file::{self, MayReplace};

const PATH: &str = "xr-config/desktop.toml";

/// Desktop mode's controls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyBindings {
    pub mouse_deg_per_count: f32,
    pub pad_look_deg_s: f32,
    pub crouch_m: f32,
    pub vertical_fov_deg: f32,
    pub actions: KeyMap<DesktopAction>,
    pub simulator: KeyMap<SimulatorAction>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeysFile {
    mouse_deg_per_count: Option<f32>,
    pad_look_deg_s: Option<f32>,
    crouch_m: Option<f32>,
    vertical_fov_deg: Option<f32>,
    #[serde(default)]
    actions: BTreeMap<DesktopAction, Vec<KeyOrButton>>,
    #[serde(default)]
    simulator: BTreeMap<SimulatorAction, Vec<KeyOrButton>>,
}

/// What works each action.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyMap<A>(BTreeMap<A, Vec<KeyOrButton>>);

impl<A> Default for KeyMap<A> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl KeyBindings {
    pub fn load(files: &Files) -> Result<Self, ContentError> {
        let mut keys = Self::default();
        for source in files.layers(PATH)? {
            let file: KeysFile = source.toml_of_positives()?;
            keys.mouse_deg_per_count = file.mouse_deg_per_count.unwrap_or(keys.mouse_deg_per_count);
            keys.pad_look_deg_s = file.pad_look_deg_s.unwrap_or(keys.pad_look_deg_s);
            keys.crouch_m = file.crouch_m.unwrap_or(keys.crouch_m);
            keys.vertical_fov_deg = file.vertical_fov_deg.unwrap_or(keys.vertical_fov_deg);
            keys.actions.lay_over(file.actions);
            keys.simulator.lay_over(file.simulator);
        }
        Ok(keys)
    }
}

impl<A: Copy + Ord> KeyMap<A> {
    pub fn switches(&self, action: A) -> &[KeyOrButton] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    /// The one to show.
    pub fn first(&self, action: A, device: InputDevice) -> Option<KeyOrButton> {
        self.switches(action)
            .iter()
            .copied()
            .find(|it| it.device() == device)
    }

    pub fn worked_by(&self, switch: KeyOrButton) -> impl Iterator<Item = A> {
        self.0
            .iter()
            .filter(move |(_, all)| all.contains(&switch))
            .map(|(&action, _)| action)
    }

    /// Makes this the action's first on its device. An action that it is taken from, and that would
    /// have none left there, gets the one that it replaces.
    pub fn bind(&mut self, action: A, switch: KeyOrButton) {
        let old = self
            .first(action, switch.device())
            .filter(|&it| it != switch);
        for all in self.0.values_mut() {
            let had_it = all.extract_if(.., |it| *it == switch).count() > 0;
            all.extend(
                old.filter(|_| had_it && all.iter().all(|it| it.device() != switch.device())),
            );
        }
        let own = self.0.entry(action).or_default();
        own.retain(|&it| Some(it) != old);
        own.insert(0, switch);
    }

    /// A switch that the upper file uses is taken from whatever had it below.
    fn lay_over(&mut self, upper: BTreeMap<A, Vec<KeyOrButton>>) {
        let taken = Vec::from_iter(upper.values().flatten());
        self.0
            .values_mut()
            .for_each(|all| all.retain(|it| !taken.contains(&it)));
        self.0.extend(upper);
    }
}

impl KeyMap<DesktopAction> {
    /// Writes each action that is not as it was `before` to the copy in that folder, and keeps the rest of it.
    pub fn save(&self, before: &Self, folder: &Path) -> anyhow::Result<()> {
        let path = folder.join(PATH);
        let text = path
            .exists()
            .then(|| Files::read_from_disk(&path))
            .transpose()?;
        let text = text.as_ref().map_or("", |it| it.text());
        let mut document: DocumentMut = text.parse()?;
        let actions = document
            .entry("actions")
            .or_insert(toml_edit::table())
            .as_table_like_mut();
        let actions = actions
            .ok_or_else(|| anyhow::anyhow!("{}: `actions` is not a table", path.display()))?;
        for &action in DesktopAction::ALL
            .iter()
            .filter(|&&it| self.switches(it) != before.switches(it))
        {
            let (name, switches) = (
                toml::Value::try_from(action)?,
                toml::Value::try_from(self.switches(action))?,
            );
            actions.insert(
                name.as_str().unwrap_or_default(),
                switches.to_string().parse()?,
            );
        }
        let as_read = MayReplace::Unchanged(user_file::fingerprint(text.as_bytes()));
        user_file::write(&path, as_read, document.to_string().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;
    use proptest::prelude::*;

    use super::*;

    fn built_in() -> KeyMap<DesktopAction> {
        KeyBindings::load(&Files::default()).unwrap().actions
    }

    #[test]
    fn a_gamepad_has_a_button_for_all_of_play_that_its_sticks_do_not_do() {
        use DesktopAction::*;
        let lacking = DesktopAction::ALL
            .iter()
            .filter(|&&it| built_in().first(it, InputDevice::Gamepad).is_none());
        assert!(lacking.eq(&[Forward, Left, Back, Right, Simulator]));
    }

    #[test]
    fn a_whole_copy_from_an_earlier_release_keeps_its_keys_and_gains_the_new_ones() {
        let folder = tempfile::tempdir().unwrap();
        let old = "crouch_m = 0.4\n[actions]\nturn_left = [{ pad = 'LeftTrigger' }]";
        user_file::write(
            &folder.path().join(PATH),
            MayReplace::Nothing,
            old.as_bytes(),
        )
        .unwrap();
        let keys = KeyBindings::load(&Files::default().overlaid(folder.path()).unwrap()).unwrap();
        let bumper = Vec::from_iter(
            keys.actions
                .worked_by(KeyOrButton::Pad(GamepadButton::LeftTrigger)),
        );
        assert!(keys.crouch_m == 0.4 && bumper == [DesktopAction::TurnLeft]);
        assert_eq!(
            keys.actions.switches(DesktopAction::Simulator),
            [KeyOrButton::Key(KeyCode::F4)]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, ..crate::base::math::seeded() })]

        #[test]
        fn rebinding_leaves_no_key_with_two_jobs_and_no_job_with_no_key_and_is_read_back(
            picks in prop::collection::vec(prop::array::uniform2(any::<prop::sample::Index>()), 1..8),
        ) {
            let (folder, mut keys) = (tempfile::tempdir().unwrap(), built_in());
            let used = Vec::from_iter(keys.0.values().flatten().copied().chain([KeyOrButton::Key(KeyCode::KeyP)]));
            for [action, switch] in picks {
                let (before, action, switch) = (keys.clone(), *action.get(DesktopAction::ALL), *switch.get(&used));
                keys.bind(action, switch);
                keys.save(&before, folder.path()).unwrap();
                prop_assert_eq!(keys.first(action, switch.device()), Some(switch));
            }
            prop_assert!(used.iter().all(|&it| keys.worked_by(it).count() <= 1));
            prop_assert!(DesktopAction::ALL.iter().all(|&it| keys.first(it, InputDevice::Keyboard).is_some()));
            let files = Files::default().overlaid(folder.path()).unwrap();
            prop_assert_eq!(KeyBindings::load(&files).unwrap().actions, keys);
        }
    }
}
