//! The line that is being said: under its speaker when they are in view, and otherwise drifting
//! after the gaze, with an arrow to them.

use bevy::prelude::*;

use super::drift::{Drift, Drifting, LinePlacer, between_arrows};

use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::Pose;
use crate::content::language::Phrase;
use crate::frame::{FramePhase, Live};
use crate::state::settings::{Settings, Switch};
use crate::view::Drawn;
use crate::view::cutscenes::Spoken;
use crate::view::props::shown;

const SIZE_PX: UVec2 = UVec2::new(1280, 280);
/// It is this wide for each metre that it is away, which makes its text 1.6° high.
const WIDTH_M: f32 = 0.66;
pub(super) const HEIGHT_M: f32 = WIDTH_M * SIZE_PX.y as f32 / SIZE_PX.x as f32;
const TEXT_PX: f32 = 54.0;
const UNDER_GAZE_RAD: f32 = 0.3;
const DRIFTING_M: f32 = 1.4;
/// It stays this far short of a speaker, and within these distances.
const SHORT_OF_SPEAKER_M: f32 = 0.6;
const NEAR_SPEAKER_M: [f32; 2] = [0.7, 2.5];
/// And under them by this angle, and by this far at their own distance, so that it hides no one.
const UNDER_SPEAKER: (f32, f32) = (0.14, 0.55);
/// A speaker comes into view within the first angle, and leaves it past the second.
const IN_VIEW_DEG: [f32; 2] = [22.0, 30.0];
const GLIDE_PER_S: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    let show = show.after(Drifting);
    app.add_systems(Startup, spawn_panel)
        .add_systems(Update, show.in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct Subtitle {
    written: [Phrase; 2],
    is_by_speaker: bool,
    /// From 0 when it drifts to 1 when it is by its speaker.
    share: f32,
}

fn spawn_panel(mut maker: PanelMaker) {
    let page = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        padding: UiRect::horizontal(px(24)),
        ..default()
    };
    let mut panel = maker.spawn_overlay(SIZE_PX, WIDTH_M, (page, BackgroundColor(style::ENAMEL)));
    panel.insert((Subtitle::default(), Visibility::Hidden));
}

fn show(
    subtitle: Single<(&mut Subtitle, &mut Panel, &mut Transform, &mut Visibility)>,
    (settings, spoken, drift): (Single<&Settings>, Res<Spoken>, Res<Drift>),
    (drawn, fonts, time, live): (Res<Drawn>, Res<Fonts>, Res<Time<Real>>, Live),
    placer: LinePlacer,
    mut commands: Commands,
) {
    let (mut subtitle, mut panel, mut transform, mut visibility) = subtitle.into_inner();
    let spoken = spoken
        .0
        .as_ref()
        .filter(|_| settings.subtitles == Switch::On);
    let is_new = visibility.set_if_neq(shown(spoken.is_some()));
    let Some((line, speaker)) = spoken else {
        return;
    };
    let (head, physics) = (drawn.head, live.judge().physics);
    let widest_rad = IN_VIEW_DEG[usize::from(subtitle.is_by_speaker)].to_radians();
    subtitle.is_by_speaker = speaker.is_some_and(|at| {
        head.forward().angle_between(at - head.position) < widest_rad
            && physics.is_clear(head.position, at.move_towards(head.position, 0.3))
    });
    let wanted = f32::from(subtitle.is_by_speaker);
    let delta_s = if is_new { 10.0 } else { time.delta_secs() };
    subtitle.share.smooth_nudge(&wanted, GLIDE_PER_S, delta_s);

    let drifting = (drift.under(UNDER_GAZE_RAD, &drawn), DRIFTING_M);
    let beside = speaker.map_or(drifting, |at| by_speaker(head.position, at));
    let facing = drifting.0.lerp(beside.0, subtitle.share);
    let distance_m = drifting.1.lerp(beside.1, subtitle.share);
    *transform = placer.stand(facing, distance_m, panel.size_m, 0.0);

    let name = match speaker.filter(|_| !subtitle.is_by_speaker) {
        Some(at) => between_arrows(line.speaker_phrase(), head, at),
        None => line.speaker_phrase(),
    };
    let words = [name, line.phrase()];
    if subtitle.written != words {
        let centred = TextLayout::default().with_justify(Justify::Center);
        panel.rewrite(&mut commands).insert(children![
            fonts.body(words[0].clone(), TEXT_PX, style::BRASS),
            (fonts.body(words[1].clone(), TEXT_PX, style::CREAM), centred),
        ]);
        subtitle.written = words;
    }
}

/// The head, facing just under a speaker, and how far off the panel stands.
fn by_speaker(head: Vec3, speaker: Vec3) -> (Pose, f32) {
    let range_m = head.distance(speaker);
    let under_rad = (UNDER_SPEAKER.0 + UNDER_SPEAKER.1 / range_m).min(UNDER_GAZE_RAD * 1.2);
    let under = Pose::new(Vec3::ZERO, Quat::from_rotation_x(-under_rad));
    let distance_m = (range_m - SHORT_OF_SPEAKER_M).clamp(NEAR_SPEAKER_M[0], NEAR_SPEAKER_M[1]);
    (Pose::facing(head, speaker - head) * under, distance_m)
}
