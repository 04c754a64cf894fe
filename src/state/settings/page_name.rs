//! The name of a page of the wrist, which a mod may have added.

use serde::{Deserialize, Serialize};

use super::scale::ValueRange;

const LONGEST_BYTES: usize = 24;

/// It is held in place, so that settings can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PageName([u8; LONGEST_BYTES]);

impl PageName {
    /// Of its setting.
    pub const KEY: &str = "wrist_page";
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

impl TryFrom<String> for PageName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = name.starts_with(char::is_alphabetic) && !name.contains(char::is_control);
        match is_plain && name.len() <= LONGEST_BYTES {
            true => Ok(Self::of(&name)),
            false => Err(format!(
                "a page's name begins with a letter, and takes at most {LONGEST_BYTES} bytes"
            )),
        }
    }
}

impl From<PageName> for String {
    fn from(name: PageName) -> Self {
        name.as_str().into()
    }
}

/// Any such name. It takes the content to step from one to the next.
pub struct AnyPage;

impl ValueRange<PageName> for AnyPage {
    fn parse(&self, text: &str) -> Result<PageName, String> {
        text.to_lowercase().try_into()
    }

    fn show(&self, value: PageName) -> String {
        value.into()
    }

    fn step(&self, value: PageName, _: i32) -> PageName {
        value
    }
}
