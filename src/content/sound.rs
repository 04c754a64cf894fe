//! Every sound: the recipes in `sounds.toml`, the audio files, and their `captions.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::{FloatPow, ops};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use toml::Spanned;

use super::audio_file::AudioFile;
use super::language::Phrase;
use super::problem::first_broken;
use super::{ContentError, Files, Origin, Source};

const LONGEST_SOUND_S: f32 = 30.0;
/// One line of the captions' panel.
const LONGEST_CAPTION_CHARS: usize = 28;
/// The shortest attack. A sound that starts at once clicks.
const SOFTEST_CLICK_S: f32 = 0.001;
const MOST_LAYERS: usize = 16;

/// An occasion for a sound.
#[derive(Clone, Debug, PartialEq, Eq, Default, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    #[default]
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
    StandDown,
    Rally,
    Reload,
    Ricochet,
    Thud,
    Rupture,
    Fuse,
    Blast,
    Wings,
    Cry,
    Mortar,
    Whistle,
    Foam,
    Splash,
    Pat,
    Unlock,
    Breech,
    Snap,
    StepStone,
    StepWood,
    StepMetal,
    StepSoft,
    StepGravel,
    StepWater,
    /// One that an attack, a timeline or a level asks for by name.
    #[serde(untagged)]
    Named(Arc<str>),
}

/// A volume that the player can set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Effects,
    Voices,
    Ambience,
    Music,
}

impl Cue {
    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        Self::deserialize(StrDeserializer::<Error>::new(&name)).expect("any name is a cue")
    }

    pub fn group(&self) -> Group {
        match self {
            Self::Surf => Group::Ambience,
            Self::Suspicion | Self::Alarm | Self::StandDown | Self::Rally => Group::Voices,
            _ => Group::Effects,
        }
    }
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
pub struct SynthLayer {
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

#[derive(Default)]
pub struct Sounds {
    pub recipes: BTreeMap<Cue, Vec<SynthLayer>>,
    pub audio_files: BTreeMap<Cue, AudioFile>,
    /// Each `.ogg`'s path and length. Content from the past knows of some that this PC may lack.
    lengths_s: BTreeMap<Cue, (String, f32)>,
    pub captions: BTreeMap<Cue, Phrase>,
    /// Those that the embedded file does not have.
    added: Vec<(Cue, Origin)>,
}

impl Sounds {
    pub(super) fn load(files: &Files) -> Result<Self, ContentError> {
        let mut sounds = Self::default();
        for (layer, source) in files.layers("sounds.toml")?.iter().enumerate() {
            sounds.add_recipes(source)?;
            if layer == 0 {
                sounds.added.clear();
            }
        }
        let cue_of =
            |path: &str| Cue::of(path.trim_start_matches("audio/").trim_end_matches(".ogg"));
        for (path, length_s) in files.past_sound_lengths_s().unwrap_or_default() {
            sounds
                .lengths_s
                .insert(cue_of(path), (path.clone(), *length_s));
        }
        for path in ["audio", "voices"]
            .into_iter()
            .flat_map(|it| files.list(it, "ogg").into_values())
        {
            let (audio_file, path) = (AudioFile::load(files, &path)?, path.to_lowercase());
            let cue = cue_of(&path);
            if files.carried().is_none() || sounds.lengths_s.contains_key(&cue) {
                sounds
                    .lengths_s
                    .entry(cue.clone())
                    .or_insert((path, audio_file.length_s));
                sounds.audio_files.insert(cue, audio_file);
            }
        }
        // A recording carries all its captions, and the embedded ones may be for sounds that came after it.
        let captions = files.layers("captions.toml")?.into_iter();
        for source in captions.skip(files.carried().is_some().into()) {
            sounds.add_captions(&source)?;
        }
        Ok(sounds)
    }

    /// Checks that a sound which `source` names has a recipe.
    pub(super) fn look_up(&self, cue: Spanned<Cue>, source: &Source) -> Result<Cue, ContentError> {
        let missing = source.at(cue.span()).error("sounds.toml has no such sound");
        let cue = Some(cue.into_inner()).filter(|cue| self.recipes.contains_key(cue));
        cue.ok_or(missing)
    }

    /// The recipe or the audio file that `source` names.
    pub(super) fn named(
        &self,
        name: &Spanned<String>,
        source: &Source,
    ) -> Result<Cue, ContentError> {
        let cue = Cue::of(name.get_ref());
        if self.recipes.contains_key(&cue) || self.lengths_s.contains_key(&cue) {
            return Ok(cue);
        }
        let cause = format!("sounds.toml has no `{name}`, and there is no audio/{name}.ogg");
        Err(source.at(name.span()).error(cause))
    }

    /// The audio file of a line, which is named for its words so that it cannot be out of date.
    pub(super) fn voicing(&self, speaker: &str, text: &str) -> Option<Cue> {
        let crc = crc32fast::hash(format!("{speaker}: {text}").as_bytes());
        Some(Cue::of(&format!("voices/{crc:08x}"))).filter(|it| self.lengths_s.contains_key(it))
    }

    pub fn length_s(&self, cue: &Cue) -> f32 {
        let layers = self.recipes.get(cue).into_iter().flatten();
        let recipe_s = layers.fold(0.0, |end_s, it| (it.start_s + it.length_s).max(end_s));
        self.lengths_s
            .get(cue)
            .map_or(recipe_s, |&(_, length_s)| length_s)
    }

    pub(super) fn lengths_by_path(&self) -> Vec<(String, f32)> {
        self.lengths_s.values().cloned().collect()
    }

    /// Refuses a new sound that nothing plays, which is most likely misspelt.
    pub(super) fn check_all_are_used(
        &self,
        is_used: impl Fn(&Cue) -> bool,
    ) -> Result<(), ContentError> {
        let unused = self.added.iter().find(|(cue, _)| !is_used(cue));
        unused.map_or(Ok(()), |(_, origin)| {
            Err(origin
                .error("the game has no sound of this name, and no attack, timeline, material or thing asks for it"))
        })
    }

    fn add_recipes(&mut self, source: &Source) -> Result<(), ContentError> {
        for (cue, layers) in source.toml::<BTreeMap<Cue, Spanned<Vec<SynthLayer>>>>()? {
            let (origin, layers) = (source.at(layers.span()), layers.into_inner());
            let has_layers = (1..=MOST_LAYERS).contains(&layers.len());
            let count = (has_layers, format!("a sound has 1 to {MOST_LAYERS} layers"));
            first_broken(
                &origin,
                layers.iter().flat_map(SynthLayer::rules).chain([count]),
            )?;
            if self.recipes.insert(cue.clone(), layers).is_none() {
                self.added.push((cue, origin));
            }
        }
        Ok(())
    }

    fn add_captions(&mut self, source: &Source) -> Result<(), ContentError> {
        for (cue, text) in source.toml::<BTreeMap<String, Spanned<String>>>()? {
            if text.get_ref().chars().count() > LONGEST_CAPTION_CHARS {
                let cause = format!("a caption has room for {LONGEST_CAPTION_CHARS} characters");
                return Err(source.at(text.span()).error(cause));
            }
            let caption = Phrase::content("caption", &cue, text.get_ref());
            let cue = self.named(&Spanned::new(text.span(), cue), source)?;
            self.captions.insert(cue, caption);
        }
        Ok(())
    }
}

impl SynthLayer {
    /// Times are from its own start.
    pub fn hz_at(&self, time_s: f32) -> f32 {
        self.hz[0] * ops::powf(self.hz[1] / self.hz[0], time_s / self.length_s)
    }

    pub fn gain_at(&self, time_s: f32) -> f32 {
        let swell = (time_s / self.attack_s.max(SOFTEST_CLICK_S)).clamp(0.0, 1.0);
        let decay = ((self.length_s - time_s) / (self.length_s - self.attack_s)).clamp(0.0, 1.0);
        let pulse = 1.0 - (time_s * self.pulse_hz).fract();
        self.gain * swell * decay.squared() * pulse.squared()
    }

    fn rules(&self) -> [(bool, String); 4] {
        [
            (
                self.hz.iter().all(|hz| (20.0..=20_000.0).contains(hz)),
                "a layer is from 20 to 20000 Hz".into(),
            ),
            (
                (0.0..=1.0).contains(&self.gain),
                "a layer has a gain of 0 to 1".into(),
            ),
            (
                (0.0..self.length_s).contains(&self.attack_s),
                "a layer is longer than its attack".into(),
            ),
            (
                (0.0..=LONGEST_SOUND_S - self.length_s).contains(&self.start_s),
                format!("a layer is over within {LONGEST_SOUND_S} s"),
            ),
        ]
    }
}
