//! The name of a page of the wrist or of a language, which a mod may have added.

use serde::{Deserialize, Serialize};

use super::scale::ValueRange;

const LONGEST_BYTES: usize = 24;
/// The keys of the settings that have one.
pub const WRIST_PAGE: &str = "wrist_page";
pub const LANGUAGE: &str = "language";

/// It is held in place, so that settings can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ContentName([u8; LONGEST_BYTES]);

impl ContentName {
    /// Whichever language the system has.
    pub const SYSTEM: Self = Self::of("system");
    pub const STATUS: Self = Self::of("status");
    /// What a monitor shows until the wrist is raised.
    pub const GAUGES: Self = Self::of("gauges");

    const fn of(name: &str) -> Self {
        let mut bytes = [0; LONGEST_BYTES];
        bytes
            .split_at_mut(name.len())
            .0
            .copy_from_slice(name.as_bytes());
        Self(bytes)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0)
            .expect("it was made of a whole string")
            .trim_end_matches('\0')
    }
}

impl TryFrom<String> for ContentName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = name.starts_with(char::is_alphabetic) && !name.contains(char::is_control);
        match is_plain && name.len() <= LONGEST_BYTES {
            true => Ok(Self::of(&name)),
            false => Err(format!(
                "a name begins with a letter, and takes at most {LONGEST_BYTES} bytes"
            )),
        }
    }
}

impl From<ContentName> for String {
    fn from(name: ContentName) -> Self {
        name.as_str().into()
    }
}

/// Any such name. It takes the content to step from one to the next.
pub struct AnyName;

impl ValueRange<ContentName> for AnyName {
    fn parse(&self, text: &str) -> Result<ContentName, String> {
        text.to_lowercase().try_into()
    }

    fn show(&self, value: ContentName) -> String {
        value.into()
    }

    fn step(&self, value: ContentName, _: i32) -> ContentName {
        value
    }
}
