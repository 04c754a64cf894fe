//! On a monitor: what the use key would take or work, and that key's name under the middle of the view.

use bevy::prelude::*;

use super::placing::on_screen;
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::content::keys::DesktopAction;
use crate::content::language::{Phrase, phrase};
use crate::frame::{FlatScreen, FramePhase, Keys, Live};
use crate::rules::TargetKind;
use crate::rules::anatomy;
use crate::state::parts::{FixtureKind, Holder, Phase};
use crate::state::{Object, ObjectId};
use crate::view::Played;

use crate::view::things::InReach;

const SIZE_PX: UVec2 = UVec2::new(448, 96);
const SHARE_OF_SCREEN: Vec2 = Vec2::new(0.3, 0.048);
const UNDER_THE_MIDDLE: Vec2 = Vec2::new(0.0, -0.22);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_panel)
        .add_systems(Update, show.in_set(FramePhase::Draw));
}

#[derive(Component, Default)]
struct UseHint(Phrase);

fn spawn_panel(mut maker: PanelMaker) {
    let mut panel = maker.spawn_overlay(SIZE_PX, 1.0, style::strip());
    panel.insert((UseHint::default(), Visibility::Hidden));
}

fn show(
    hint: Single<(&mut UseHint, &mut Panel, &mut Transform, &mut Visibility)>,
    (live, played, screen): (Live, Res<Played>, Option<Res<FlatScreen>>),
    (keys, fonts, mut in_reach): (Res<Keys>, Res<Fonts>, ResMut<InReach>),
    mut commands: Commands,
) {
    let (mut hint, mut panel, mut transform, mut visibility) = hint.into_inner();
    let screen =
        screen.filter(|_| live.is_played_by_a_person() && live.game().phase == Phase::Play);
    let found = screen.as_ref().and_then(|_| target(&live, &played));

    in_reach.0 = found.as_ref().map(|(id, _)| id.clone());
    if let Some((screen, (_, verb))) = screen.zip(found) {
        *transform = on_screen(
            played.head,
            *screen,
            panel.size_m,
            SHARE_OF_SCREEN,
            UNDER_THE_MIDDLE,
        );
        let words = phrase!(
            "use-hint",
            key = keys.names(&[DesktopAction::Use]),
            verb = verb
        );
        if hint.0 != words {
            panel
                .rewrite(&mut commands)
                .with_child(fonts.body(words.clone(), 60.0, style::CREAM));
            hint.0 = words;
        }
    }
    panel.show_when_drawn(in_reach.0.is_some(), &mut visibility);
}

/// The hand reaches out only once the key is pressed, so this asks what it would find if it had.
fn target(live: &Live, played: &Played) -> Option<(ObjectId, &'static str)> {
    let (objects, settings) = (live.history().objects(), live.history().settings());
    let side = settings.wrist_hand();
    if let Some((socket, _)) = anatomy::socket_in_reach(objects, side, played.head) {
        return Some((socket.clone(), "use-fit"));
    }
    let mut body = played.tracked_body(settings.wearing());
    body.gloves[side] =
        Some(played.head * anatomy::reaching(side, played.head, live.judge().physics));
    let things = objects
        .iter()
        .filter_map(|(id, it)| Some((id, it.thing.as_ref()?)));
    let loose = things.filter(|(_, it)| matches!(it.holder, Holder::Loose { .. }));
    let fixtures = objects
        .iter()
        .filter_map(|(id, it)| Some((id, it.fixture.as_ref()?, it.place?, it.travel?)));
    let target = live.judge().hand_target(&body, side, loose, fixtures)?;
    let is_open = |door: &Object| door.travel.is_some_and(|it| it.target >= 0.5);
    let verb = match target.what {
        TargetKind::Thing { .. } => "use-take",
        TargetKind::Fixture(FixtureKind::Door | FixtureKind::Furniture)
            if is_open(&objects[&target.id]) =>
        {
            "use-shut"
        }
        TargetKind::Fixture(FixtureKind::Door | FixtureKind::Furniture) => "use-open",
        TargetKind::Fixture(FixtureKind::Ladder) => "use-climb",
        TargetKind::Fixture(FixtureKind::Crank) => "use-wind",
        TargetKind::Fixture(FixtureKind::Lever) => "use-pull",
        TargetKind::Fixture(FixtureKind::Button | FixtureKind::Lift) => "use-press",
    };
    Some((target.id, verb))
}
