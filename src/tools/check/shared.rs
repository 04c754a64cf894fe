//! Checks what is no one level's, and what the game reads only when it is wanted.

use std::collections::BTreeMap;

use toml::Spanned;

use super::Findings;
use crate::content::animation::Animation;
use crate::content::level::Level;
use crate::content::particles::Emitter;
use crate::content::questionnaire::{QUESTIONNAIRES, Questionnaire};
use crate::content::sound::Cue;
use crate::content::timeline::{AudioClip, Timeline};
use crate::content::tree::{TreeSources, check_alone};
use crate::content::{Content, ContentError, Files, Problem};
use crate::tools::trial::Protocol;

const MOST_FLASHES_A_SECOND: f32 = 3.0;
/// A recording that is shorter than this is a noise, and says nothing.
const SHORTEST_SPEECH_S: f32 = 1.5;

/// A file that another includes is checked as part of that one, which gives its subtrees their ports.
/// Files that include each other, with none above them, are checked from the first.
fn check_trees(files: &Files, findings: &mut Findings) {
    let read = |path: String| {
        let source = files.read(&path)?;
        Ok((
            source.whole().clone(),
            TreeSources::of_content(source, files)?,
        ))
    };
    let paths = files.list("trees", "xml").into_values();
    let all = Vec::from_iter(paths.filter_map(|path| findings.note(read(path))));
    let includes = |outer: usize, inner: usize| {
        (all[outer].1.included().iter()).any(|it| *it.whole() == all[inner].0)
    };
    for own in 0..all.len() {
        if (0..all.len()).all(|other| !includes(other, own) || includes(own, other) && own < other)
        {
            findings.note(check_alone(&all[own].1));
        }
    }
}

pub(super) fn check(content: &Content, findings: &mut Findings) {
    let files = &content.files;
    findings.problems.extend(content.faint_warnings());
    let clips = content.timelines.values().flat_map(Timeline::audio_clips);
    findings
        .problems
        .extend(clips.filter_map(|clip| unsubtitled(clip, content)));
    let strobes = findings.note(strobes(content));
    findings.problems.extend(strobes.into_iter().flatten());

    for name in files.list("protocols", "toml").into_keys() {
        findings.note(Protocol::load(&name, content));
    }
    findings.note(Protocol::of_the_fitting(content));
    for (name, path) in files.list(QUESTIONNAIRES, "toml") {
        findings.note(
            files
                .read(&path)
                .and_then(|it| Questionnaire::parse(&name, &it)),
        );
    }
    check_trees(files, findings);
    for (name, path) in files.list("animations", "toml") {
        findings.note(
            files
                .read(&path)
                .and_then(|source| match content.prefabs.get(&name) {
                    Some(prefab) => Animation::read(&source, prefab).map(drop),
                    None => Animation::check_alone(&source),
                }),
        );
    }
    findings.note(
        files
            .read("tutorial.toml")
            .and_then(|source| Level::parse("tutorial".into(), &source, content)),
    );
}

fn unsubtitled(clip: &AudioClip, content: &Content) -> Option<Problem> {
    let sounds = &content.sounds;
    let is_voice = |cue: &Cue| matches!(cue, Cue::Named(name) if name.starts_with("voices/"));
    let is_long = |cue: &Cue| {
        sounds
            .audio_files
            .get(cue)
            .is_some_and(|it| it.length_s >= SHORTEST_SPEECH_S)
    };
    let cause = match (&clip.line, &clip.sound) {
        (Some(line), _) if line.text.trim().is_empty() => {
            "this line has no subtitle; give it words in `says`"
        }
        (None, Some(cue)) if is_voice(cue) => {
            "this line has no subtitle; give it as a `speaker` who `says` it"
        }
        (None, Some(cue)) if is_long(cue) && !sounds.captions.contains_key(cue) => {
            "this recording has no subtitle or caption; give it a line in captions.toml"
        }
        _ => return None,
    };
    Some(clip.origin.problem(cause))
}

/// Emitters whose particles each light the world, and go out before the next comes.
fn strobes(content: &Content) -> Result<Vec<Problem>, ContentError> {
    let mut problems = Vec::new();
    for source in content.files.layers("particles.toml")? {
        let emitters: BTreeMap<String, Spanned<Emitter>> = source.toml()?;
        let flashes = |it: &Emitter| {
            it.light_m > 0.0
                && it.per_second > MOST_FLASHES_A_SECOND
                && it.life_s[0] * it.per_second < 4.0
        };
        let flashing = emitters.iter().filter(|(_, it)| flashes(it.get_ref()));
        problems.extend(flashing.map(|(name, it)| source.at(it.span()).problem(format!("the light of `{name}` flashes more than three times a second; give it a longer life, or no `light_m`"))));
    }
    Ok(problems)
}
