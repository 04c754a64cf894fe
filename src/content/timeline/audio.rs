//! Audio tracks: sounds, and lines with their subtitles.

use serde::Deserialize;
use toml::Spanned;

use super::Name;
use crate::content::sound::{Cue, Sounds};
use crate::content::{ContentError, Origin, Source};

/// Three lines of the subtitles' panel.
const LONGEST_LINE_CHARS: usize = 110;
const LONGEST_SPEAKER_CHARS: usize = 20;
const USUAL_PAUSE_S: f32 = 0.4;
/// How long a line with no audio file is shown.
const READING_CHARS_S: f32 = 14.0;
const SHORTEST_READING_S: f32 = 1.5;

pub struct AudioTrack {
    /// With none, it is in the player's own ears.
    pub role: Option<Name>,
    pub clips: Vec<AudioClip>,
}

pub struct AudioClip {
    pub origin: Origin,
    pub s: f32,
    pub length_s: f32,
    /// Only a line can be without one.
    pub sound: Option<Cue>,
    pub line: Option<SpokenLine>,
}

#[derive(Clone, PartialEq)]
pub struct SpokenLine {
    pub speaker: String,
    pub text: String,
    /// Its timeline's name, and its number among the lines there.
    pub place: String,
}

impl AudioTrack {
    pub(super) fn end_s(&self) -> f32 {
        (self.clips.iter()).fold(0.0, |end_s, clip| end_s.max(clip.s + clip.length_s))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TrackEntry {
    role: Option<Name>,
    clips: Vec<Spanned<ClipEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClipEntry {
    s: Option<f32>,
    pause_s: Option<f32>,
    sound: Option<Spanned<String>>,
    speaker: Option<String>,
    says: Option<String>,
}

impl TrackEntry {
    pub fn read(self, source: &Source, sounds: &Sounds) -> Result<AudioTrack, ContentError> {
        let mut clips: Vec<AudioClip> = Vec::new();
        for entry in self.clips {
            let (here, entry) = (source.at(entry.span()), entry.into_inner());
            let (sound, line) = match (entry.sound, entry.speaker, entry.says) {
                (Some(name), None, None) => (Some(sounds.named(&name, source)?), None),
                (None, Some(speaker), Some(text)) => {
                    if text.chars().count() > LONGEST_LINE_CHARS
                        || speaker.chars().count() > LONGEST_SPEAKER_CHARS
                    {
                        return Err(here.error(format!(
                            "a subtitle has room for {LONGEST_LINE_CHARS} characters, and \
                             {LONGEST_SPEAKER_CHARS} for its speaker"
                        )));
                    }
                    (
                        sounds.voicing(&speaker, &text),
                        Some(SpokenLine {
                            speaker,
                            text,
                            place: String::new(),
                        }),
                    )
                }
                _ => {
                    return Err(
                        here.error("a clip has a `sound`, or a `speaker` who `says` a line")
                    );
                }
            };
            let after_last_s = clips.last().map_or(entry.pause_s.unwrap_or(0.0), |last| {
                last.s + last.length_s + entry.pause_s.unwrap_or(USUAL_PAUSE_S)
            });
            let s = Some(entry.s.unwrap_or(after_last_s)).filter(|&s| s >= 0.0);
            let chars = line.as_ref().map_or(0, |line| line.text.chars().count());
            let reading_s = (chars as f32 / READING_CHARS_S).max(SHORTEST_READING_S);
            clips.push(AudioClip {
                origin: here.clone(),
                s: s.ok_or_else(|| here.error("a clip cannot start before its timeline"))?,
                length_s: sound.as_ref().map_or(reading_s, |cue| sounds.length_s(cue)),
                sound,
                line,
            });
        }
        let role = self.role;
        Ok(AudioTrack { role, clips })
    }
}
