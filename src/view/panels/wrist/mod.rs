//! The wrist instrument. There is no other HUD.
//!
//! Its pages are content. Start with `widgets.rs`, which has what they can show.

mod dial;
mod layout;
mod widgets;

use std::time::Duration;

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::messages::Messages;
use super::style::{self, Fonts};
use super::{ActivePrompt, Dial, Panel, PanelMaker};
use crate::content::wrist::WristRow;
use crate::frame::timings::RecentFrames;
use crate::frame::{FlatScreen, FramePhase, Live};
use crate::rules::anatomy;
use crate::state::parts::{Glance, Grasp, Hands};
use crate::state::settings::{ContentName, Settings};
use crate::view::foam::{FROST, Foamed};
use crate::view::gloves::{Forearms, PoseGloves};
use crate::view::props::{PropMaker, shown};
use crate::view::render::{OnHand, tint};
use crate::view::{ComfortOverlay, Played};
use widgets::{Cell, Readings};

const SIZE_PX: UVec2 = UVec2::new(704, 512);
const WIDTH_M: f32 = 0.14;
/// As it is seen from 40 cm.
const PX_A_DEG: f32 = 35.1;
const TEXT_PX: f32 = 1.54 * PX_A_DEG;
/// Its backlight while nobody looks at it.
const ASLEEP: f32 = 0.06;
/// And its size then, at which it is no wider than the arm.
const FOLDED: f32 = 0.5;
const GAUGES_RAD: f32 = 1.0;
const GRAPH_EVERY: Duration = Duration::from_millis(250);
const WAKING_RATE: f32 = 14.0;
/// A face made larger stands higher, to clear the back of the glove that it now overhangs.
const LIFT_PER_SIZE_M: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RecentFrames>()
        .add_systems(Startup, (spawn_face, fit_case).chain())
        .add_systems(
            Update,
            (wear.after(PoseGloves), update_face).in_set(FramePhase::Draw),
        );
}

#[derive(Component, Default)]
struct Wrist {
    shown: Option<WristFace>,
    backlight: f32,
}

#[derive(Component)]
struct WristStrap;

#[derive(PartialEq)]
enum WristFace {
    Page(ContentName, Vec<(f32, Vec<Cell>)>),
    Dial(Dial),
}

fn spawn_face(mut maker: PanelMaker) {
    maker
        .spawn(SIZE_PX, WIDTH_M, style::page(18.0, 6.0))
        .insert((Wrist::default(), OnHand(None), tint(Vec3::ZERO)));
}

fn fit_case(face: Single<Entity, With<Wrist>>, mut maker: PropMaker) {
    maker.spawn("wrist-case", ChildOf(*face));
    maker.spawn("wrist-strap", (WristStrap, ChildOf(*face)));
}

fn wear(
    face: Single<(
        &mut Wrist,
        &mut Transform,
        &mut Visibility,
        &mut MeshTag,
        &mut OnHand,
    )>,
    mut strap: Single<&mut Transform, (With<WristStrap>, Without<Wrist>)>,
    (settings, glance, hands): (Single<&Settings>, Single<&Glance>, Single<&Hands>),
    (drawn, forearms, comfort, time): (
        Res<Played>,
        Res<Forearms>,
        Res<ComfortOverlay>,
        Res<Time<Real>>,
    ),
    (active_prompt, foamed, screen): (Option<Res<ActivePrompt>>, Foamed, Option<Res<FlatScreen>>),
) {
    let (mut wrist, mut transform, mut visibility, mut tag, mut on_hand) = face.into_inner();
    let side = settings.wrist_hand();
    on_hand.0 = Some(side);
    visibility.set_if_neq(shown(drawn.gloves[side].is_some()));
    if let Some(hand) = drawn.gloves[side] {
        let size = FOLDED.lerp(
            settings.text_size,
            f32::inverse_lerp(ASLEEP, 1.0, wrist.backlight).max(0.0),
        );
        let lift_m = (size - 1.0).max(0.0) * LIFT_PER_SIZE_M;
        *transform = Transform::from(anatomy::wrist(
            hand * forearms[side],
            side,
            settings.wearing(),
        )) * Transform::from_xyz(0.0, 0.0, lift_m).with_scale(Vec3::splat(size));
        // The strap stays on the arm, whatever the face does.
        **strap =
            Transform::from_xyz(0.0, 0.0, -lift_m / size).with_scale(Vec3::splat(size.recip()));
    }
    // On a monitor it serves as the gauges, for as long as it is turned to the camera.
    let is_gauges = screen.is_some()
        && hands[side].grasp == Grasp::Free
        && (transform.translation - drawn.head.position).angle_between(*transform.forward())
            < GAUGES_RAD;
    let is_read = **glance != Glance::Away || dial_of(&active_prompt).is_some() || is_gauges;
    let wanted = if is_read { 1.0 } else { ASLEEP };
    wrist
        .backlight
        .smooth_nudge(&wanted, WAKING_RATE, time.delta_secs());
    let lit = Vec3::splat(wrist.backlight).lerp(FROST * 2.5, foamed.player());
    *tag = tint(lit.lerp(Vec3::new(4.0, 0.15, 0.1), comfort.hurt));
}

fn update_face(
    face: Single<(&mut Wrist, &mut Panel)>,
    glance: Single<&Glance>,
    (messages, settings, live): (Messages, Single<&Settings>, Live),
    (active_prompt, recent): (Option<Res<ActivePrompt>>, Res<RecentFrames>),
    (trial, screen): (Option<Res<crate::view::Frozen>>, Option<Res<FlatScreen>>),
    (fonts, time, mut graphed): (Res<Fonts>, Res<Time<Real>>, Local<Duration>),
    mut commands: Commands,
) {
    let (mut wrist, mut panel) = face.into_inner();
    // In a trial, a graph of frames would give the condition away.
    let name = match **glance {
        Glance::Away if screen.is_some() => ContentName::GAUGES,
        _ if trial.is_some() => ContentName::STATUS,
        _ => settings.wrist_page,
    };
    let page = live.content().wrist_page(name);
    let face = match dial_of(&active_prompt) {
        Some(dial) => WristFace::Dial(dial),
        None => {
            // Drawing a graph costs time of its own, so that is done seldom, and only for a reader.
            let is_due = **glance != Glance::Away && time.elapsed() >= *graphed + GRAPH_EVERY;
            if page.is_restless()
                && !is_due
                && matches!(wrist.shown, Some(WristFace::Page(shown, _)) if shown == name)
            {
                return;
            }
            *graphed = time.elapsed();
            let readings = Readings {
                game: &*live,
                message: messages.current(),
                recent: &recent,
                crew: live.crew(),
            };
            let cells = |index, row: &WristRow| {
                let text = live
                    .content()
                    .wrist_row_phrase(name.as_str(), index)
                    .map(|it| Cell::Words(it, style::MIST));
                text.into_iter()
                    .chain(row.widgets.iter().map(|&it| readings.cell(it)))
                    .collect()
            };
            WristFace::Page(
                name,
                page.0
                    .iter()
                    .enumerate()
                    .map(|(index, row)| (row.size_deg * PX_A_DEG, cells(index, row)))
                    .collect(),
            )
        }
    };
    if wrist.shown.as_ref() != Some(&face) {
        let page = panel.rewrite(&mut commands);
        match &face {
            WristFace::Page(_, rows) => layout::write(rows, &fonts, page),
            WristFace::Dial(shown) => dial::write(shown, &fonts, page),
        }
        wrist.shown = Some(face);
    }
}

fn dial_of(active_prompt: &Option<Res<ActivePrompt>>) -> Option<Dial> {
    active_prompt.as_ref()?.0.as_ref()?.dial.clone()
}
