//! The wrist instrument: health, flares, lives and the objective. There is no other HUD.

use bevy::prelude::*;

use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::app::FramePhase;
use crate::history::parts::{Game, Health, Pistol};
use crate::input::Side;
use crate::math::Pose;
use crate::session::Live;
use crate::settings::Settings;
use crate::view::Drawn;
use crate::view::props::{PropMaker, shown};

const SIZE_PX: UVec2 = UVec2::new(640, 448);
const WIDTH_M: f32 = 0.13;
/// The face is on the back of the wrist, tipped this far towards the thumb so that less of a twist shows it.
const TILT_DEG: f32 = 35.0;
const BEHIND_PALM_M: f32 = 0.125;
const ABOVE_BONE_M: f32 = 0.052;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_face, fit_case).chain())
        .add_systems(Update, (wear, update_face).in_set(FramePhase::Draw));
}

/// What the face last showed.
#[derive(Component, Default)]
struct Wrist(Option<Reading>);

#[derive(Clone, PartialEq)]
struct Reading {
    health: Health,
    flares: u8,
    lives: u8,
    objective: String,
}

fn spawn_face(mut maker: PanelMaker) {
    maker
        .spawn(SIZE_PX, WIDTH_M, style::page(20.0, 8.0))
        .insert(Wrist::default());
}

fn fit_case(face: Single<Entity, With<Wrist>>, mut maker: PropMaker) {
    maker.spawn("wrist-case", ChildOf(*face));
}

/// The face, from the palm of the hand that wears it. It reads along the forearm, like a watch.
fn mount(side: Side) -> Pose {
    let outwards =
        Vec2::from_angle(TILT_DEG.to_radians()).extend(0.0) * Vec3::new(side.sign(), 1.0, 1.0);
    let rightwards = Vec3::Z * side.sign();
    let axes = Mat3::from_cols(rightwards, outwards.cross(rightwards), outwards);
    Pose::new(
        Vec3::Z * BEHIND_PALM_M + outwards * ABOVE_BONE_M,
        Quat::from_mat3(&axes),
    )
}

fn wear(
    face: Single<(&mut Transform, &mut Visibility), With<Wrist>>,
    settings: Single<&Settings>,
    drawn: Res<Drawn>,
) {
    let (mut transform, mut visibility) = face.into_inner();
    let side = settings.handedness.other();
    visibility.set_if_neq(shown(drawn.hands[side].is_some()));
    if let Some(hand) = drawn.hands[side] {
        *transform = (hand * mount(side)).into();
    }
}

fn update_face(
    face: Single<(&mut Wrist, &mut Panel)>,
    player: Single<(&Health, &Pistol)>,
    game: Single<&Game>,
    fonts: Res<Fonts>,
    live: Live,
    mut commands: Commands,
) {
    let (mut wrist, mut panel) = face.into_inner();
    let level = &live.stage().level;
    let objective = level.objectives.get(game.objectives_done);
    let reading = Reading {
        health: *player.0,
        flares: player.1.flares,
        lives: game.lives,
        objective: objective
            .map_or(&level.title, |objective| &objective.text)
            .clone(),
    };
    if wrist.0.as_ref() != Some(&reading) {
        write(&reading, &fonts, panel.rewrite(&mut commands));
        wrist.0 = Some(reading);
    }
}

fn write(reading: &Reading, fonts: &Fonts, mut page: EntityCommands) {
    let share = f32::from(reading.health.points) / f32::from(reading.health.full);
    let health_colour = if share > 0.3 {
        style::SEA_GREEN
    } else {
        style::EMBER
    };
    let flare_colour = if reading.flares > 0 {
        style::CREAM
    } else {
        style::EMBER
    };
    let bar = |width: Val, flex_grow: f32, colour: Color| {
        let node = Node {
            width,
            flex_grow,
            height: px(44),
            border_radius: BorderRadius::all(px(10)),
            ..default()
        };
        (node, BackgroundColor(colour))
    };
    let spread = Node {
        justify_content: JustifyContent::SpaceBetween,
        ..style::row(0.0)
    };
    let rule = Node {
        height: px(4),
        flex_shrink: 0.0,
        ..default()
    };
    let rest = Node {
        flex_grow: 1.0,
        ..style::row(0.0)
    };
    page.insert(children![
        (
            style::row(20.0),
            children![
                fonts.body(&format!("♥ {}", reading.health.points), 68.0, health_colour),
                (
                    bar(px(0), 1.0, style::SLATE),
                    children![bar(percent(share * 100.0), 0.0, health_colour)]
                ),
            ]
        ),
        (
            spread,
            children![
                fonts.body(&format!("Flares {}", reading.flares), 62.0, flare_colour),
                fonts.body(&format!("Lives {}", reading.lives), 62.0, style::MIST),
            ]
        ),
        (rule, BackgroundColor(style::BRASS)),
        (
            rest,
            children![fonts.body(&reading.objective, 54.0, style::CREAM)]
        ),
    ]);
}
