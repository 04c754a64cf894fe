//! Names for what the game keeps unasked. They sort by time, and one that a person has changed can
//! be told from them, so that it is never cleared away.

use std::ffi::OsStr;

const FORMAT: &str = "%FT%H%M%S%.3fZ";
/// Two copies of the game may start in the same millisecond.
const RANDOM_LETTERS: usize = 4;

pub fn now() -> String {
    let letters: String = (0..RANDOM_LETTERS).map(|_| fastrand::lowercase()).collect();
    format!("{}-{letters}", jiff::Timestamp::now().strftime(FORMAT))
}

pub fn is_one(name: &OsStr) -> bool {
    let parts = name.to_str().and_then(|name| name.rsplit_once('-'));
    parts.is_some_and(|(time, letters)| {
        letters.len() == RANDOM_LETTERS && jiff::civil::DateTime::strptime(FORMAT, time).is_ok()
    })
}
