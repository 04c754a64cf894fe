//! One file for a player to send: the doctor's report, their settings, and their latest runs' logs.
//! It is plain text, so that they can read it first.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::{env, iter};

use regex::Regex;

use crate::base::user_file::{self, MayReplace};
use crate::base::{build, stamp};
use crate::telemetry::folder::ABOUT;

const HEADING: &str = "Skerry doctor's report";
const KIND: MayReplace = MayReplace::Kind(HEADING.as_bytes());
const LOGS: usize = 5;
/// Of a longer file, this much is taken from each end.
const END_BYTES: u64 = 100_000;

pub(super) fn check(path: &Path) -> anyhow::Result<()> {
    user_file::check(path, KIND)
}

pub(super) fn write(path: &Path, report: &str, data: &Path) -> anyhow::Result<()> {
    let mut text = format!("{} on {}\n\n{report}", build::name(), env::consts::OS);
    let mut logs = files_in(&data.join("logs"));
    logs.sort_by_cached_key(|log| log.metadata().and_then(|it| it.modified()).ok());
    let runs = files_in(&data.join("telemetry")).into_iter();
    let latest_run = runs
        .filter(|run| run.file_name().is_some_and(stamp::is_one))
        .max();
    let files = iter::once(data.join("settings.toml"))
        .chain(latest_run.map(|run| run.join(ABOUT)))
        .chain(logs.into_iter().rev().take(LOGS));
    for file in files.filter(|file| file.is_file()) {
        let contents = ends_of(&file).unwrap_or_else(|cause| cause.to_string());
        text += &format!(
            "\n===== {}\n{contents}\n",
            file.strip_prefix(data)?.display()
        );
    }
    let text = format!("{HEADING}, from {}", anonymised(&text, &user_names()));
    user_file::write(path, KIND, text.as_bytes())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

fn ends_of(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > 2 * END_BYTES {
        file.by_ref().take(END_BYTES).read_to_end(&mut bytes)?;
        // Half of a name would not be recognised, so only whole lines are kept.
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').unwrap_or(0));
        bytes.extend(b"\n[The middle is left out.]\n");
        file.seek(SeekFrom::End(-END_BYTES.cast_signed()))?;
        let mut tail = io::BufReader::new(file);
        io::BufRead::skip_until(&mut tail, b'\n')?;
        tail.read_to_end(&mut bytes)?;
    } else {
        file.read_to_end(&mut bytes)?;
    }
    // In UTF-16, these would hide a name.
    Ok(String::from_utf8_lossy(&bytes).replace('\0', ""))
}

/// The account's name, and that of its home folder, which may differ.
fn user_names() -> Vec<String> {
    let home = env::home_dir().and_then(|home| Some(home.file_name()?.to_string_lossy().into()));
    let accounts = ["USER", "USERNAME", "LOGNAME"]
        .into_iter()
        .flat_map(env::var);
    accounts
        .chain(home)
        .filter(|name| !name.is_empty())
        .collect()
}

/// With nobody's name, and no network address.
fn anonymised(text: &str, user_names: &[String]) -> String {
    let mut names = Vec::from_iter(user_names.iter().map(|name| regex::escape(name)));
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    // Windows may shorten a home folder's name, and a log may be another account's.
    let general = [
        (r"([/\\](?:home|Users)[/\\]+)[^/\\\n]+".into(), "${1}USER"),
        (
            r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\[[0-9a-f.]*:[0-9a-f:.%]+\]".into(),
            "ADDRESS",
        ),
    ];
    let own = names
        .iter()
        .map(|name| (format!(r"(?i)(^|\PL){name}($|\PL)"), "${1}USER$2"));
    // Twice, because two names that are one character apart share that character.
    let rules = own.clone().chain(own).chain(general);
    rules.fold(text.into(), |text: String, (pattern, replacement)| {
        let pattern = Regex::new(&pattern).expect("each name is escaped");
        pattern.replace_all(&text, replacement).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_goes_however_it_is_written_and_a_word_that_contains_it_stays() {
        let names = ["Ann".to_owned(), "Ann Ø (work)".to_owned()];
        for (text, expected) in [
            (
                "/home/ann/.local /mnt/ann/ann/a.log",
                "/home/USER/.local /mnt/USER/USER/a.log",
            ),
            (
                r"C:\Users\ANNOW~1\Temp D:\\Ann Ø (work)\\x",
                r"C:\Users\USER\Temp D:\\USER\\x",
            ),
            (
                "Ann's earphones, ann_mod, ann2, cannot plan",
                "USER's earphones, USER_mod, USER2, cannot plan",
            ),
            (
                "at 192.168.1.20:7537, 10.0.0.1 and [fe80::1%2]:9, driver 31.0.101.5186",
                "at ADDRESS:7537, ADDRESS and ADDRESS:9, driver 31.0.101.5186",
            ),
        ] {
            assert_eq!(anonymised(text, &names), expected);
        }
    }
}
