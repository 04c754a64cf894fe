//! `sounds.toml`: recipes from which every sound is synthesised.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{ContentError, Files};

const LONGEST_SOUND_S: f32 = 30.0;
const MOST_LAYERS: usize = 16;

/// An occasion for a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Surf,
    Shot,
    Empty,
    Burst,
    Teleport,
    Turn,
    Refused,
    Tread,
    Suspicion,
    Alarm,
    WindUp,
    Swing,
    Clang,
    Collapse,
    Hurt,
    Pickup,
    Progress,
    Click,
    Grab,
    Stow,
    Pull,
    Knock,
    Load,
    Shutter,
    Notch,
    Parry,
    Victory,
    Defeat,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wave {
    Sine,
    Saw,
    /// White noise, with whatever is above `hz` filtered out.
    Noise,
}

/// One voice of a sound. It swells for `attack_s`, then dies away by `length_s`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    pub wave: Wave,
    /// The pitch at the start and at the end.
    pub hz: [f32; 2],
    pub gain: f32,
    #[serde(default)]
    pub start_s: f32,
    #[serde(default)]
    pub attack_s: f32,
    pub length_s: f32,
    /// Beats a second, for a ratchet or a rattle.
    #[serde(default)]
    pub pulse_hz: f32,
}

/// The layers of each sound.
pub struct Sounds(pub BTreeMap<Cue, Vec<Layer>>);

impl Sounds {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let source = files.read("sounds.toml")?;
        let recipes: BTreeMap<Cue, Spanned<Vec<Layer>>> = source.toml()?;
        if !recipes.contains_key(&Cue::WindUp) {
            return Err(source
                .whole()
                .error("`wind_up` is missing; every attack must be heard"));
        }
        let check = |(cue, layers): (Cue, Spanned<Vec<Layer>>)| {
            let origin = source.at(layers.span());
            let layers = layers.into_inner();
            if (1..=MOST_LAYERS).contains(&layers.len()) && layers.iter().all(Layer::is_playable) {
                return Ok((cue, layers));
            }
            Err(origin.error(format!(
                "a sound has 1 to {MOST_LAYERS} layers, each from 20 to 20000 Hz, with a gain of \
                 at most 1, longer than its attack and over within {LONGEST_SOUND_S} s"
            )))
        };
        recipes
            .into_iter()
            .map(check)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl Layer {
    fn is_playable(&self) -> bool {
        self.hz.iter().all(|hz| (20.0..=20_000.0).contains(hz))
            && (0.0..=1.0).contains(&self.gain)
            && (0.0..self.length_s).contains(&self.attack_s)
            && (0.0..=LONGEST_SOUND_S - self.length_s).contains(&self.start_s)
    }
}
