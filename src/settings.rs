//! The player's choices. They reach the rules as input, so a recording holds them.

use std::str::FromStr;

use bevy::prelude::*;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::input::Side;

/// How the player gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Locomotion {
    /// By teleport alone.
    Teleport,
    /// The off hand's stick walks. Teleport still works.
    Smooth,
}

/// What the main hand's stick does when pushed sideways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Turning {
    Snap,
    Smooth,
    Off,
}

/// Every setting.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub locomotion: Locomotion,
    pub turn: Turning,
    pub snap_degrees: f32,
    /// The hand that holds the pistol and steers. The other wears the wrist instrument.
    pub handedness: Side,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            locomotion: Locomotion::Teleport,
            turn: Turning::Snap,
            snap_degrees: 45.0,
            handedness: Side::Right,
        }
    }
}

impl Settings {
    /// These settings with `changes` made, in order.
    pub fn with(mut self, changes: &[Change]) -> Self {
        for change in changes {
            match *change {
                Change::Locomotion(value) => self.locomotion = value,
                Change::Turn(value) => self.turn = value,
                Change::SnapDegrees(value) => self.snap_degrees = value,
                Change::Handedness(value) => self.handedness = value,
            }
        }
        self
    }
}

/// A new value for one setting, written `KEY=VALUE` on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Locomotion(Locomotion),
    Turn(Turning),
    SnapDegrees(f32),
    Handedness(Side),
}

impl FromStr for Change {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
        let value = value.trim();
        match key.trim().to_lowercase().as_str() {
            "locomotion" => choice(value).map(Self::Locomotion),
            "turn" => choice(value).map(Self::Turn),
            "handedness" => choice(value).map(Self::Handedness),
            "snap_degrees" => match value.parse() {
                Ok(degrees @ 15.0..=90.0) => Ok(Self::SnapDegrees(degrees)),
                _ => Err("give a number from 15 to 90".into()),
            },
            _ => Err("the settings are locomotion, turn, snap_degrees and handedness".into()),
        }
    }
}

fn choice<T: ValueEnum>(value: &str) -> Result<T, String> {
    T::from_str(value, true).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = choices.map(|choice| choice.get_name().into()).collect();
        format!("choose one of: {}", names.join(", "))
    })
}
