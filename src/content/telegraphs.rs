//! Whether each wind-up could be noticed. An attack cannot load without a pose, a light and a sound,
//! but any of them could be too slight to be of use.

use std::iter::successors;
use std::ops::Range;

use super::archetype::{Archetype, SHORTEST_WIND_UP_S, Telegraph};
use super::audio_file::AudioFile;
use super::model::Model;
use super::sound::SynthLayer;
use super::{Content, Problem};

pub(super) const DIMMEST_LIGHT: f32 = 0.1;
const QUIETEST_GAIN: f32 = 0.02;
const HEARD_HZ: Range<f32> = 50.0..10_000.0;
const LEAST_POSE_DEG: f32 = 5.0;
const SMALLEST_LIMB_M: f32 = 0.1;
/// A part that may be further than this many times its body's height from its feet is not on it.
const FURTHEST_PART: f32 = 2.0;

impl Content {
    /// Each wind-up that has no pose, light or sound to speak of.
    pub fn faint_warnings(&self) -> impl Iterator<Item = Problem> {
        self.archetypes.values().flat_map(move |archetype| {
            archetype.weapons.iter().filter_map(move |weapon| {
                let lack = self.lack_of(archetype, &weapon.warning)?;
                Some(weapon.origin.problem(format!(
                    "every attack must be announced, and this one's {lack}"
                )))
            })
        })
    }

    fn lack_of(&self, archetype: &Archetype, warning: &Telegraph) -> Option<&'static str> {
        let prefab = &self.prefabs[&archetype.prefab];
        let (joints, root) = (&prefab.joints, prefab.joints.len());
        let lineage = |joint: Option<usize>| successors(joint, |&it| joints[it].parent);
        let is_on_the_body = |joint| {
            let reach_m: f32 = lineage(joint).map(|it| joints[it].at.length()).sum();
            reach_m + warning.clip.largest_shift_m(root) <= archetype.body.height_m * FURTHEST_PART
        };
        let is_seen = |model: &Model| {
            model
                .pieces
                .iter()
                .any(|it| it.form.size().max_element() >= SMALLEST_LIMB_M)
        };
        let mut limbs = (0..root)
            .filter(|&it| is_seen(&joints[it].model) && is_on_the_body(Some(it)))
            .peekable();
        let has_body = limbs.peek().is_some() || is_seen(&prefab.model);
        let turners: Vec<usize> = limbs
            .flat_map(|it| lineage(Some(it)))
            .chain(has_body.then_some(root))
            .collect();
        let colour = warning.colour.unwrap_or(self.look.eyes.wind_up);

        let is_heard = match self.sounds.audio_files.get(&warning.sound) {
            Some(audio_file) => is_loud_in_time(audio_file),
            None => self
                .sounds
                .recipes
                .get(&warning.sound)
                .into_iter()
                .flatten()
                .any(is_heard_in_time),
        };

        if !is_heard {
            Some("sound cannot be heard")
        } else if colour.max_element() < DIMMEST_LIGHT || !is_on_the_body(warning.joint) {
            Some("light cannot be seen")
        } else if warning.clip.largest_turn_deg(|it| turners.contains(&it)) < LEAST_POSE_DEG {
            Some("pose moves nothing that can be seen")
        } else {
            None
        }
    }
}

/// For three hundredths of a second in all, within the shortest wind-up.
fn is_heard_in_time(layer: &SynthLayer) -> bool {
    let times_s =
        (0..(SHORTEST_WIND_UP_S * 1000.0) as u16).map(|ms| f32::from(ms) / 1000.0 - layer.start_s);
    times_s
        .filter(|&it| layer.gain_at(it) >= QUIETEST_GAIN && HEARD_HZ.contains(&layer.hz_at(it)))
        .count()
        >= 30
}

/// The same, of an `.ogg`. A steady offset or a rumble is no sound, so each millisecond must swing.
fn is_loud_in_time(audio_file: &AudioFile) -> bool {
    let (samples, hz) = audio_file.clone().decode().unwrap_or_default();
    let swings = |millisecond: &&[f32]| {
        let [least, most] = [f32::min, f32::max]
            .map(|pick| millisecond.iter().copied().reduce(pick).unwrap_or(0.0));
        most - least >= QUIETEST_GAIN
    };
    let early = samples
        .chunks((hz as usize / 1000).max(1))
        .take((SHORTEST_WIND_UP_S * 1000.0) as usize);
    early.filter(swings).count() >= 30
}
