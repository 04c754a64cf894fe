//! Captions: a line for each sound that matters, with an arrow to where it is.

use bevy::prelude::*;

use super::drift::{Drift, Drifting, LinePlacer, between_arrows};

use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::content::language::Phrase;
use crate::frame::{FramePhase, Live};
use crate::state::parts::Phase;
use crate::state::settings::{Settings, Switch};
use crate::view::Drawn;
use crate::view::cutscenes::Spoken;
use crate::view::props::shown;
use crate::view::sound::{Play, SoundSource, Sources, Sustained};

const LINES: usize = 3;
const SIZE_PX: UVec2 = UVec2::new(1024, 96);
const WIDTH_M: f32 = 0.56;
const DISTANCE_M: f32 = 1.0;
/// At that distance this is 1.75° high.
const TEXT_PX: f32 = 56.0;
const SHOWN_S: f32 = 2.5;
const EARSHOT_M: f32 = 25.0;
/// The first line is this far under the gaze, and each other this much further.
const UNDER_GAZE_RAD: f32 = 0.3;
const LINE_RAD: f32 = 0.058;
/// They move down by so many lines to leave room for a subtitle.
const SUBTITLE_LINES: f32 = 2.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Captions>()
        .add_observer(caption)
        .add_systems(Startup, spawn_lines)
        .add_systems(
            Update,
            (caption_scenes, show.after(Drifting))
                .chain()
                .in_set(FramePhase::Draw),
        );
}

#[derive(Resource, Default)]
struct Captions {
    lines: [Option<Caption>; LINES],
}

struct Caption {
    text: Phrase,
    source: SoundSource,
    /// Where the source last was.
    at: Vec3,
    is_urgent: bool,
    until_s: f32,
}

#[derive(Component)]
struct CaptionLine {
    index: usize,
    written: Phrase,
}

impl Captions {
    /// It takes the place of the same words, or an empty line, or the least pressing one.
    fn add(&mut self, new: Caption) {
        let claim = |line: &Option<Caption>| match line {
            Some(old) if old.text == new.text && (!new.is_urgent || old.source == new.source) => {
                (0, 0.0)
            }
            None => (1, 0.0),
            Some(old) => (2 + u8::from(old.is_urgent), old.until_s),
        };
        let weakest = self.lines.iter_mut().min_by(|a, b| {
            let [(a_rank, a_until_s), (b_rank, b_until_s)] = [claim(a), claim(b)];
            a_rank.cmp(&b_rank).then(a_until_s.total_cmp(&b_until_s))
        });
        if let Some(line) = weakest.filter(|line| new.is_urgent || claim(line).0 < 3) {
            *line = Some(new);
        }
    }
}

fn spawn_lines(mut maker: PanelMaker) {
    for index in 0..LINES {
        let page = Node {
            width: percent(100),
            height: percent(100),
            justify_content: JustifyContent::Center,
            ..style::row(0.0)
        };
        let mut line =
            maker.spawn_overlay(SIZE_PX, WIDTH_M, (page, BackgroundColor(style::ENAMEL)));
        line.insert((
            CaptionLine {
                index,
                written: default(),
            },
            Visibility::Hidden,
        ));
    }
}

fn caption(
    play: On<Play>,
    sources: Sources,
    (drawn, time, live): (Res<Drawn>, Res<Time<Real>>, Live),
    mut captions: ResMut<Captions>,
) {
    if let Some(text) = live.content().sounds.captions.get(&play.cue)
        && let Some(at) = sources.position(play.source)
        && at.distance(drawn.head.position) < EARSHOT_M
    {
        captions.add(Caption {
            text: text.clone(),
            source: play.source,
            at,
            is_urgent: play.is_urgent,
            until_s: time.elapsed_secs() + SHOWN_S,
        });
    }
}

/// A scene's sound is captioned while it is new.
fn caption_scenes(
    sustained: Res<Sustained>,
    (time, live): (Res<Time<Real>>, Live),
    mut captions: ResMut<Captions>,
) {
    for sound in sustained.iter().filter(|it| it.from_s < SHOWN_S) {
        if let Some(text) = live.content().sounds.captions.get(&sound.cue)
            && let SoundSource::At(at) = sound.source
        {
            captions.add(Caption {
                text: text.clone(),
                source: sound.source,
                at,
                is_urgent: false,
                until_s: time.elapsed_secs() + SHOWN_S - sound.from_s,
            });
        }
    }
}

fn show(
    mut lines: Query<(&mut CaptionLine, &mut Panel, Entity, &mut Visibility)>,
    (settings, sources): (Single<&Settings>, Sources),
    (drawn, fonts, time, live): (Res<Drawn>, Res<Fonts>, Res<Time<Real>>, Live),
    (drift, spoken, placer): (Res<Drift>, Res<Spoken>, LinePlacer),
    mut captions: ResMut<Captions>,
    mut commands: Commands,
) {
    let head = drawn.head;
    let is_on = settings.captions == Switch::On && live.game().phase == Phase::Play;
    for (mut line, mut panel, entity, mut visibility) in &mut lines {
        let slot = &mut captions.lines[line.index];
        slot.take_if(|caption| !is_on || time.elapsed_secs() > caption.until_s);
        visibility.set_if_neq(shown(slot.is_some()));
        let Some(caption) = slot else { continue };
        caption.at = sources.position(caption.source).unwrap_or(caption.at);
        let text = between_arrows(caption.text.clone(), head, caption.at);
        if line.written != text {
            let colour = if caption.is_urgent {
                style::EMBER
            } else {
                style::CREAM
            };
            panel
                .rewrite(&mut commands)
                .with_child(fonts.body(text.clone(), TEXT_PX, colour));
            line.written = text;
        }
        let lines = line.index as f32 + SUBTITLE_LINES * f32::from(spoken.0.is_some());
        let before_rad = LINE_RAD * lines;
        let facing = drift.under(UNDER_GAZE_RAD + before_rad * settings.text_size, &drawn);
        commands
            .entity(entity)
            .insert(placer.stand(facing, DISTANCE_M, panel.size_m, before_rad));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_chatter_pushes_a_warning_out_and_a_flock_takes_one_line() {
        let mut captions = Captions::default();
        let said = [
            ("Wind-up", true),
            ("Terns", false),
            ("Terns", false),
            ("a", false),
            ("b", false),
            ("c", false),
        ];
        for ((text, is_urgent), until_s) in said.into_iter().zip(0..) {
            let (text, source, until_s) =
                (Phrase::verbatim(text), SoundSource::Close, until_s as f32);
            captions.add(Caption {
                text,
                source,
                at: Vec3::ZERO,
                is_urgent,
                until_s,
            });
        }
        let lines = captions.lines.map(|line| line.unwrap().text);
        assert_eq!(lines, ["Wind-up", "b", "c"].map(Phrase::verbatim));
    }
}
