//! The player's choices. They reach the rules as input, so a recording holds them.
//! `docs/comfort.md` gives the reason for each default.
//!
//! Start with [`Settings`].

mod content_name;
mod scale;
mod tabs;
mod wearing;

use std::collections::BTreeMap;
use std::str::FromStr;

use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use content_name::{ContentName, LANGUAGE, WRIST_PAGE};
pub use tabs::SettingsTab;
pub use wearing::Wearing;

use crate::base::Side;
use crate::base::math::Pose;
use content_name::AnyName;
use scale::{Between, OneOf, ValueRange};

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($choice:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
        #[serde(rename_all = "snake_case")]
        #[value(rename_all = "snake_case")]
        pub enum $name { $($choice),* }
    )*};
}

choices! {
    /// A set of comfort settings, from `presets.toml`.
    Preset { Gentle, Moderate, Intense }
    /// With `Smooth`, the off hand's stick walks, and teleporting still works unless it is turned off.
    Locomotion { Teleport, Dash, Smooth }
    /// Which way is forward for walking.
    WalkTowards { Head, Hand }
    /// What the main hand's stick does when pushed sideways.
    Turning { Snap, Smooth, AboutFace, Off }
    /// With `Button`, pulling the main hand's stick back crouches and stands.
    Crouch { Real, Button }
    Posture { Standing, Seated }
    /// With `One`, the main hand does everything.
    Controllers { Both, One }
    Grip { Hold, Toggle }
    /// One of a controller's, by what it usually does. `Face` is A or X.
    ControllerButton { Trigger, Grip, Stick, Menu, Face }
    Reload { Hand, Automatic }
    Flashing { Full, Limited }
    Difficulty { Story, Normal, Hard }
    /// What a headset's window shows. With `Scenes`, a camera track takes it over while one plays.
    Mirror { Eye, Chase, Scenes, Gunner }
    /// With `Automatic`, the governor gives up detail to keep the frame rate.
    QualityChoice { Automatic, Full }
    /// How much of each eye is drawn coarser. With `Automatic`, the governor chooses.
    Foveation { Automatic, Off, Low, High }
    /// With `Automatic`, only a runtime that is known to use depth is given it.
    DepthChoice { Automatic, On, Off }
    Switch { Off, On }
}

impl Foveation {
    /// The share of an eye's width and height that keeps its resolution. The rest has that share of it.
    pub fn fovea(self) -> Option<f32> {
        match self {
            Self::Automatic | Self::Off => None,
            Self::Low => Some(0.6),
            Self::High => Some(0.44),
        }
    }
}

/// What to ask of a runtime that offers a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum RefreshRate {
    /// The specification's own value for no preference.
    Runtime = 0,
    #[value(name = "72")]
    Hz72 = 72,
    #[value(name = "80")]
    Hz80 = 80,
    #[value(name = "90")]
    Hz90 = 90,
    #[value(name = "120")]
    Hz120 = 120,
    #[value(name = "144")]
    Hz144 = 144,
}

/// One setting, as the command line, the file and the panel all know it.
pub struct SettingSpec {
    pub key: &'static str,
    pub tab: SettingsTab,
    pub read: fn(&Settings) -> String,
    write: fn(&mut Settings, &str) -> Result<(), String>,
    /// The value that is so many notches on from the present one.
    step: fn(&Settings, i32) -> String,
}

macro_rules! settings {
    ($($tab:ident, $key:ident: $kind:ty = $default:expr, $scale:expr;)*) => {
        /// Every setting.
        #[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Settings { $(pub $key: $kind,)* }

        impl Default for Settings {
            fn default() -> Self { Self { $($key: $default,)* } }
        }

        /// Every setting, in the panel's order.
        pub const ENTRIES: &[SettingSpec] = &[$(SettingSpec {
            key: stringify!($key),
            tab: SettingsTab::$tab,
            read: |settings| $scale.show(settings.$key),
            write: |settings, text| $scale.parse(text).map(|value| settings.$key = value),
            step: |settings, notches| $scale.show($scale.step(settings.$key, notches)),
        },)*];
    };
}

const STANDING_EYES_M: Between = Between(0.8, 2.1, 0.05);
const LOUDNESS: Between = Between(0.0, 1.0, 0.1);
const DEAD_ZONE: Between = Between(0.05, 0.5, 0.05);
const SEATED_EYES_M: Between = Between(0.5, 2.1, 0.05);
/// From top to bottom.
const FIELD_OF_VIEW_DEG: Between = Between(30.0, 150.0, 5.0);
const HOLD_DEG: Between = Between(-60.0, 60.0, 5.0);
const HOLD_CM: Between = Between(-10.0, 10.0, 0.5);

settings! {
    Move, preset: Preset = Preset::Gentle, OneOf;
    Move, locomotion: Locomotion = Locomotion::Teleport, OneOf;
    Move, walk_towards: WalkTowards = WalkTowards::Head, OneOf;
    Move, walk_speed: f32 = 2.0, Between(1.0, 3.0, 0.25);
    Move, run_speed: f32 = 3.5, Between(2.0, 5.5, 0.5);
    Move, ramp_seconds: f32 = 0.0, Between(0.0, 1.0, 0.1);
    Turn, turn: Turning = Turning::Snap, OneOf;
    Turn, snap_degrees: f32 = 45.0, Between(15.0, 90.0, 15.0);
    Turn, turn_speed: f32 = 120.0, Between(30.0, 240.0, 30.0);
    Turn, teleport_facing: Switch = Switch::Off, OneOf;
    Turn, smooth_teleport: Switch = Switch::On, OneOf;
    Body, posture: Posture = Posture::Standing, OneOf;
    Body, standing_eyes: f32 = 1.65, STANDING_EYES_M;
    Body, seated_eyes: f32 = 1.2, SEATED_EYES_M;
    Body, crouch: Crouch = Crouch::Real, OneOf;
    Hands, handedness: Side = Side::Right, OneOf;
    Hands, controllers: Controllers = Controllers::Both, OneOf;
    Hands, grip: Grip = Grip::Hold, OneOf;
    Hands, reload: Reload = Reload::Hand, OneOf;
    Hands, haptics: f32 = 1.0, Between(0.0, 1.0, 0.1);
    Hands, dead_zone: f32 = 0.15, DEAD_ZONE;
    Buttons, fire_button: ControllerButton = ControllerButton::Trigger, OneOf;
    Buttons, grab_button: ControllerButton = ControllerButton::Grip, OneOf;
    Buttons, run_button: ControllerButton = ControllerButton::Stick, OneOf;
    Buttons, menu_button: ControllerButton = ControllerButton::Menu, OneOf;
    Buttons, swap_sticks: Switch = Switch::Off, OneOf;
    Reach, belt_up: f32 = 0.0, Between(-15.0, 25.0, 5.0);
    Reach, belt_forward: f32 = 0.0, Between(0.0, 30.0, 5.0);
    Reach, shoulders_forward: f32 = 0.0, Between(0.0, 35.0, 5.0);
    Reach, wrist_turn: f32 = 0.0, Between(-30.0, 150.0, 15.0);
    Fit, hold_pitch: f32 = 0.0, HOLD_DEG;
    Fit, hold_yaw: f32 = 0.0, HOLD_DEG;
    Fit, hold_roll: f32 = 0.0, HOLD_DEG;
    Fit, hold_forward: f32 = 0.0, HOLD_CM;
    Fit, hold_up: f32 = 0.0, HOLD_CM;
    Fit, hold_inward: f32 = 0.0, HOLD_CM;
    Sight, vignette: f32 = 0.8, Between(0.0, 1.0, 0.1);
    Sight, floor_grid: Switch = Switch::Off, OneOf;
    Sight, brightness: f32 = 1.0, Between(0.5, 2.0, 0.1);
    Sight, text_size: f32 = 1.0, Between(1.0, 1.5, 0.1);
    Sight, flashing: Flashing = Flashing::Full, OneOf;
    Sight, high_contrast: Switch = Switch::Off, OneOf;
    Sound, volume: f32 = 1.0, LOUDNESS;
    Sound, effects_volume: f32 = 1.0, LOUDNESS;
    Sound, voices_volume: f32 = 1.0, LOUDNESS;
    Sound, ambience_volume: f32 = 1.0, LOUDNESS;
    Sound, music_volume: f32 = 1.0, LOUDNESS;
    Hearing, speakers: Switch = Switch::Off, OneOf;
    Hearing, mono: Switch = Switch::Off, OneOf;
    Hearing, subtitles: Switch = Switch::On, OneOf;
    Hearing, captions: Switch = Switch::Off, OneOf;
    Game, language: ContentName = ContentName::SYSTEM, AnyName;
    Game, difficulty: Difficulty = Difficulty::Normal, OneOf;
    Game, wind_up_stretch: f32 = 1.0, Between(1.0, 3.0, 0.25);
    Game, wrist_page: ContentName = ContentName::STATUS, AnyName;
    Display, refresh_rate: RefreshRate = RefreshRate::Runtime, OneOf;
    Display, quality: QualityChoice = QualityChoice::Automatic, OneOf;
    Display, render_scale: f32 = 1.0, Between(0.5, 2.0, 0.1);
    Display, submit_depth: DepthChoice = DepthChoice::Automatic, OneOf;
    Display, foveation: Foveation = Foveation::Automatic, OneOf;
    Display, mirror: Mirror = Mirror::Eye, OneOf;
    Look, field_of_view: f32 = 70.0, FIELD_OF_VIEW_DEG;
    Look, look_sensitivity: f32 = 1.0, Between(0.1, 5.0, 0.1);
    Look, invert_look: Switch = Switch::Off, OneOf;
    Look, full_screen: Switch = Switch::Off, OneOf;
}

/// What each preset changes.
pub type Presets = BTreeMap<Preset, Vec<Change>>;

impl Settings {
    /// Makes one change. Choosing a preset makes all of its changes.
    pub fn apply(&mut self, change: &Change, presets: &Presets) -> Result<(), String> {
        (entry(&change.key)?.write)(self, &change.value)?;
        let implied = presets.get(&self.preset).filter(|_| change.is_preset());
        implied
            .into_iter()
            .flatten()
            .try_for_each(|change| self.apply(change, presets))
    }

    /// These, with some changes.
    pub fn after<'a>(
        mut self,
        changes: impl IntoIterator<Item = &'a Change>,
        presets: &Presets,
    ) -> anyhow::Result<Self> {
        let applied = changes
            .into_iter()
            .try_for_each(|it| self.apply(it, presets));
        applied.map(|()| self).map_err(anyhow::Error::msg)
    }

    /// Every one's key and value.
    pub fn listed(&self) -> BTreeMap<String, String> {
        let entries = ENTRIES.iter();
        entries.map(|it| (it.key.into(), (it.read)(self))).collect()
    }

    /// The changes that turn these settings into `wanted`.
    pub fn changes_to(&self, wanted: &Self) -> Vec<Change> {
        // The preset comes first, and may change any of the others.
        let differing = ENTRIES.iter().filter(|entry| {
            self.preset != wanted.preset || (entry.read)(self) != (entry.read)(wanted)
        });
        differing
            .map(|entry| Change::of(entry.key, (entry.read)(wanted)))
            .collect()
    }

    /// For a replay: how things look and sound, and what the buttons do, is for whoever is watching to say.
    pub fn as_watched_by(self, own: &Self) -> Self {
        Self {
            fire_button: own.fire_button,
            grab_button: own.grab_button,
            run_button: own.run_button,
            menu_button: own.menu_button,
            swap_sticks: own.swap_sticks,
            brightness: own.brightness,
            text_size: own.text_size,
            flashing: own.flashing,
            high_contrast: own.high_contrast,
            volume: own.volume,
            effects_volume: own.effects_volume,
            voices_volume: own.voices_volume,
            ambience_volume: own.ambience_volume,
            music_volume: own.music_volume,
            speakers: own.speakers,
            mono: own.mono,
            language: own.language,
            subtitles: own.subtitles,
            captions: own.captions,
            refresh_rate: own.refresh_rate,
            quality: own.quality,
            render_scale: own.render_scale,
            submit_depth: own.submit_depth,
            foveation: own.foveation,
            field_of_view: own.field_of_view,
            look_sensitivity: own.look_sensitivity,
            invert_look: own.invert_look,
            full_screen: own.full_screen,
            ..self
        }
    }

    /// A stick rescaled, so that it rises from nothing at the dead zone's edge to 1 at the rim.
    pub fn past_dead_zone(&self, stick: Vec2) -> Vec2 {
        let push = (stick.length().min(1.0) - self.dead_zone).max(0.0) / (1.0 - self.dead_zone);
        stick.normalize_or_zero() * push
    }

    /// A stick as it is, unless it is resting in the dead zone.
    pub fn unless_resting(&self, stick: Vec2) -> Vec2 {
        if stick.length() > self.dead_zone {
            stick
        } else {
            Vec2::ZERO
        }
    }

    /// Where a hand and what it holds are, from where its controller says. The left mirrors the right.
    pub fn hold(&self, side: Side) -> Pose {
        let [yaw, pitch, roll] = [
            self.hold_yaw * side.sign(),
            self.hold_pitch,
            self.hold_roll * side.sign(),
        ]
        .map(f32::to_radians);
        let offset_cm =
            Vec3::new(-self.hold_inward, self.hold_up, -self.hold_forward) * side.mirror();
        Pose::new(
            offset_cm / 100.0,
            Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
        )
    }

    /// Whether pushing the main hand's stick forward aims a teleport or a dash.
    pub fn teleports(&self) -> bool {
        self.locomotion != Locomotion::Smooth
            || self.controllers == Controllers::Both && self.smooth_teleport == Switch::On
    }

    /// Whether this hand takes part in play.
    pub fn uses(&self, side: Side) -> bool {
        self.controllers == Controllers::Both || side == self.handedness
    }

    /// The hand that wears the wrist instrument.
    pub fn wrist_hand(&self) -> Side {
        match self.controllers {
            Controllers::Both => self.handedness.other(),
            Controllers::One => self.handedness,
        }
    }

    /// How high the player's eyes really are, in their posture.
    pub fn eye_height_m(&self) -> f32 {
        match self.posture {
            Posture::Standing => self.standing_eyes,
            Posture::Seated => self.seated_eyes,
        }
    }

    /// The change that says the player's eyes are at this height.
    pub fn calibration(&self, eye_height_m: f32) -> Change {
        let (key, Between(least_m, most_m, _)) = match self.posture {
            Posture::Standing => ("standing_eyes", STANDING_EYES_M),
            Posture::Seated => ("seated_eyes", SEATED_EYES_M),
        };
        Change::of(key, format!("{:.2}", eye_height_m.clamp(least_m, most_m)))
    }

    /// The changes to offer someone who is feeling the motion: the next gentler preset, less
    /// whatever they already have gentler than that. There are none if nothing would be gained.
    pub fn gentler(&self, presets: &Presets) -> Option<Vec<Change>> {
        let name = if self.preset == Preset::Intense {
            "moderate"
        } else {
            "gentle"
        };
        let (choice, mut preset) = (Change::of("preset", name), *self);
        preset.apply(&choice, presets).ok()?;
        let gentler = Self {
            locomotion: self.locomotion.min(preset.locomotion),
            turn: if self.turn == Turning::Smooth {
                preset.turn
            } else {
                self.turn
            },
            snap_degrees: self.snap_degrees,
            run_speed: self.run_speed.min(preset.run_speed),
            vignette: self.vignette.max(preset.vignette),
            ..preset
        };
        let kept = ENTRIES
            .iter()
            .filter(|entry| (entry.read)(&gentler) != (entry.read)(&preset));
        let changes = [choice]
            .into_iter()
            .chain(kept.map(|entry| Change::of(entry.key, (entry.read)(&gentler))));
        (Self {
            preset: self.preset,
            ..gentler
        } != *self)
            .then(|| changes.collect())
    }
}

impl SettingSpec {
    /// The change that moves this setting on by so many notches.
    pub fn stepped(&self, settings: &Settings, notches: i32) -> Change {
        Change::of(self.key, (self.step)(settings, notches))
    }
}

fn entry(key: &str) -> Result<&'static SettingSpec, String> {
    ENTRIES
        .iter()
        .find(|entry| entry.key == key)
        .ok_or_else(|| {
            let keys: Vec<&str> = ENTRIES.iter().map(|entry| entry.key).collect();
            format!(
                "there is no setting named `{key}`; choose from {}",
                keys.join(", ")
            )
        })
}

/// A new value for one setting, written `KEY=VALUE` on the command line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub key: String,
    pub value: String,
}

impl Change {
    pub fn of(key: &str, value: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
        }
    }

    /// A change as a person wrote it, if there is such a setting and it can have that value.
    pub fn checked(key: &str, value: &str) -> Result<Self, String> {
        let [key, value] = [key, value].map(|text| text.trim().to_lowercase());
        let written = (entry(&key)?.write)(&mut Settings::default(), &value);
        written.map_err(|advice| format!("`{key}` cannot be `{value}`; {advice}"))?;
        Ok(Self { key, value })
    }

    /// What desktop mode has unless the player says otherwise. Nobody there expects the walking keys
    /// to do nothing, or the picture to darken as they walk.
    pub fn for_a_monitor() -> [Self; 2] {
        [Self::of("locomotion", "smooth"), Self::of("vignette", "0")]
    }

    /// The defaults that `tuning.toml` and `desktop.toml` give.
    pub fn tuned(dead_zone: f32, field_of_view_deg: f32) -> [Self; 2] {
        [
            ("dead_zone", dead_zone, DEAD_ZONE),
            ("field_of_view", field_of_view_deg, FIELD_OF_VIEW_DEG),
        ]
        .map(|(key, value, Between(least, most, _))| {
            Self::of(key, value.clamp(least, most).to_string())
        })
    }

    pub fn is_preset(&self) -> bool {
        self.key == "preset"
    }
}

impl FromStr for Change {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
        Self::checked(key, value)
    }
}
