//! Names for what the game keeps unasked. They sort in the order in which they were made, and one
//! that a person has changed can be told from them, so that it is never cleared away.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::Offset;

const FORMAT: &str = "%FT%H%M%S%.3fZ";
/// Two copies of the game may start in the same millisecond.
const RANDOM_LETTERS: usize = 4;

/// The present time, or just after the latest in `folder` if the clock has been set back since.
pub fn next_in(folder: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let taken = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        time_of(name.trim_end_matches(".skerry"))?
            .checked_add(SignedDuration::from_millis(1))
            .ok()
    });
    let time = taken.fold(
        Offset::UTC.to_datetime(jiff::Timestamp::now()),
        DateTime::max,
    );
    let letters: String = (0..RANDOM_LETTERS).map(|_| fastrand::lowercase()).collect();
    format!("{}-{letters}", time.strftime(FORMAT))
}

pub fn is_one(name: &OsStr) -> bool {
    name.to_str().and_then(time_of).is_some()
}

fn time_of(name: &str) -> Option<DateTime> {
    let (time, letters) = name.rsplit_once('-')?;
    DateTime::strptime(FORMAT, time)
        .ok()
        .filter(|_| letters.len() == RANDOM_LETTERS)
}
