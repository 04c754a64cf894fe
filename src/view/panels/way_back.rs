//! The way back, for a player who has walked in their room to where the view is black.

use bevy::prelude::*;

use super::drift::{Drift, Drifting, arrow};
use super::placing::way_back;
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::Pose;
use crate::content::language::Phrase;
use crate::frame::{FramePhase, Live};
use crate::state::parts::Phase;
use crate::view::props::shown;
use crate::view::{ComfortOverlay, Drawn};

const SIZE_PX: UVec2 = UVec2::new(640, 360);
const WIDTH_M: f32 = 0.36;
const DISTANCE_M: f32 = 1.0;
/// A head that only brushes a wall is out again sooner.
const PATIENCE_S: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_panel)
        .add_systems(Update, show.after(Drifting).in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct WayBack {
    astray_s: f32,
    written: Option<char>,
}

fn spawn_panel(mut maker: PanelMaker) {
    let mut panel = maker.spawn_overlay(SIZE_PX, WIDTH_M, style::page(24.0, 0.0));
    panel.insert((WayBack::default(), Visibility::Hidden));
}

fn show(
    cue: Single<(&mut WayBack, &mut Panel, &mut Transform, &mut Visibility)>,
    (comfort, drawn, drift): (Res<ComfortOverlay>, Res<Drawn>, Res<Drift>),
    (live, fonts, time): (Live, Res<Fonts>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let (mut cue, mut panel, mut transform, mut visibility) = cue.into_inner();
    let is_astray = comfort.astray == 1.0 && live.game().phase == Phase::Play;
    cue.astray_s = (cue.astray_s + time.delta_secs()) * f32::from(is_astray);
    visibility.set_if_neq(shown(cue.astray_s > PATIENCE_S));
    if !is_astray {
        return;
    }
    let ahead = Pose::new(Vec3::NEG_Z * DISTANCE_M, Quat::IDENTITY);
    *transform = (drift.under(0.0, &drawn) * ahead).into();
    let feet = live.history().player().feet.position;
    let arrow = arrow(drawn.head, feet);
    if cue.written.replace(arrow) != Some(arrow) {
        let words = Phrase::of("way", way_back(drawn.head, feet));
        let centred = || TextLayout::default().with_justify(Justify::Center);
        panel.rewrite(&mut commands).insert(children![
            (
                fonts.body(Phrase::verbatim(arrow), 160.0, style::BRASS),
                centred()
            ),
            (fonts.body(words, 76.0, style::CREAM), centred()),
        ]);
    }
}
