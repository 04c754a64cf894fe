//! `audio/` and `voices/`: sounds that are kept as Ogg Vorbis files.

use std::borrow::Cow;
use std::io::Cursor;

use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;

use super::{ContentError, Files, Origin};

pub(super) const LONGEST_S: f32 = 300.0;

/// It is unpacked only while it is heard.
#[derive(Clone)]
pub struct AudioFile {
    origin: Origin,
    bytes: Cow<'static, [u8]>,
    pub length_s: f32,
}

impl AudioFile {
    pub(super) fn load(files: &Files, path: &str) -> Result<Self, ContentError> {
        let missing = || Err(Origin::file(path).error("there is no such file"));
        let (origin, bytes) = files.bytes(path).next().unwrap_or_else(missing)?;
        let stream = StreamingSoundData::from_cursor(Cursor::new(bytes.clone()))
            .map_err(|cause| origin.error(format!("cannot read this as Ogg Vorbis: {cause}")))?;
        let length_s = stream.duration().as_secs_f32();
        if length_s > LONGEST_S {
            return Err(origin.error(format!("a recording lasts at most {LONGEST_S} s")));
        }
        Ok(Self {
            origin,
            bytes,
            length_s,
        })
    }

    /// Its samples, in mono, and how many there are to a second.
    pub fn decode(self) -> Result<(Vec<f32>, u32), ContentError> {
        let sound = StaticSoundData::from_cursor(Cursor::new(self.bytes))
            .map_err(|cause| self.origin.error(format!("cannot play this: {cause}")))?;
        let samples = sound.frames.iter().map(|frame| frame.as_mono().left);
        Ok((samples.collect(), sound.sample_rate))
    }
}
