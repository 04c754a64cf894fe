//! A line at the top of a monitor, for each new objective and message. There the wrist is too small to read unless it is raised.

use bevy::prelude::*;

use super::messages::Messages;
use super::placing::on_screen;
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::content::language::Phrase;
use crate::frame::{FlatScreen, FramePhase, Live};
use crate::state::parts::Phase;
use crate::view::Drawn;

const SIZE_PX: UVec2 = UVec2::new(1408, 96);
const SHARE_OF_SCREEN: Vec2 = Vec2::new(0.5, 0.06);
const SHOWN_S: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_panel)
        .add_systems(Update, show.in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct Banner {
    /// The latest objective and message.
    told: [Option<Phrase>; 2],
    /// The message that the latest took the place of. It is not news when it comes back.
    interrupted: Option<Phrase>,
    left_s: f32,
    is_message: bool,
}

fn spawn_panel(mut maker: PanelMaker) {
    let mut panel = maker.spawn_overlay(SIZE_PX, 1.0, style::strip());
    panel.insert((Banner::default(), Visibility::Hidden));
}

fn show(
    banner: Single<(&mut Banner, &mut Panel, &mut Transform, &mut Visibility)>,
    (messages, live, screen): (Messages, Live, Option<Res<FlatScreen>>),
    (drawn, fonts, time): (Res<Drawn>, Res<Fonts>, Res<Time<Real>>),
    mut commands: Commands,
) {
    let (mut banner, mut panel, mut transform, mut visibility) = banner.into_inner();
    let Some(screen) =
        screen.filter(|_| live.is_played_by_a_person() && live.game().phase == Phase::Play)
    else {
        visibility.set_if_neq(Visibility::Hidden);
        return;
    };
    let now = [super::objective::text(&*live), messages.current()];
    // A message that has ceased to be true goes at once. An objective has half its time before one takes its place.
    banner.left_s *= f32::from(!banner.is_message || banner.told[1] == now[1]);
    let is_free = banner.is_message || banner.left_s < SHOWN_S / 2.0;
    if let Some(index) = (0..=usize::from(is_free)).find(|&index| banner.told[index] != now[index])
    {
        let before = std::mem::replace(&mut banner.told[index], now[index].clone());
        let is_old = index == 1 && std::mem::replace(&mut banner.interrupted, before) == now[index];
        if let Some(news) = now[index].clone().filter(|_| !is_old) {
            (banner.left_s, banner.is_message) = (SHOWN_S, index == 1);
            panel.rewrite(&mut commands).with_child(fonts.body(
                news,
                52.0,
                [style::CREAM, style::BRASS][index],
            ));
        }
    }
    banner.left_s -= time.delta_secs();
    panel.show_when_drawn(banner.left_s > 0.0, &mut visibility);
    *transform = on_screen(drawn.head, *screen, panel.size_m, SHARE_OF_SCREEN, Vec2::Y);
}
