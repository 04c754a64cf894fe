//! What is drawn over a gunner's view: the crosshair, the arc, who is where, and the scores.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::overlay::{Overlay, WindowCamera};
use super::{BRASS, Backdrop, CREAM, EMBER, Resting, SEA_GREEN};
use crate::content::keys::{DesktopAction, KeyBindings};
use crate::content::language::{Language, Phrase, phrase};
use crate::frame::Live;
use crate::input::GunnerAim;
use crate::rules::ShellArc;
use crate::session::net::ConnectionState;
use crate::state::Refusal;
use crate::state::parts::{Consent, Gunner, Harbour, Seat};
use crate::view::spectator::post::PostView;
use crate::view::{ActiveLanguage, Played};

const FROST: Color32 = Color32::from_rgb(150, 220, 255);
/// A pointer to the player keeps this far inside the window.
const MARGIN_PX: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    let is_manned = |aim: Option<Res<GunnerAim>>| aim.is_some_and(|it| it.seat.is_some());
    app.add_systems(
        EguiPrimaryContextPass,
        draw.run_if(is_manned)
            .run_if(not(resource_exists::<Resting>))
            .after(Backdrop),
    );
}

fn draw(
    mut contexts: EguiContexts,
    (aim, view, window_camera): (Res<GunnerAim>, Res<PostView>, Res<WindowCamera>),
    (live, played, language): (Live, Res<Played>, Res<ActiveLanguage>),
) -> Result {
    let context = contexts.ctx_mut()?;
    let window = context.content_rect();
    let overlay = Overlay::over(&window_camera, context);
    let (judge, harbour) = (live.judge(), live.history().harbour());
    let gunner = aim.seat.and_then(|seat| harbour.seated(seat));
    let aimed = judge.lob(view.mark);
    let is_unreachable = aimed.as_ref().map_or_else(
        |&reason| reason == Refusal::OutOfRange,
        |it| !it.reaches_mark(),
    );
    let lob = judge.readiness(gunner, live.game()).and(aimed);
    point_out_bodies(&overlay, window, &live, played.head.position, &language);
    if let Ok(lob) = &lob {
        preview(&overlay, lob, judge.post().ballistics.radius_m);
    }
    crosshair(&overlay, view.mark, is_unreachable);

    let (status, colour) = status(&lob, gunner, &live);
    let [status, help] =
        [status, help(&live.content().keys, aim.has_mouse)].map(|it| language.say(it));
    let below = overlay.words(
        window.center_bottom() - egui::vec2(0.0, 10.0),
        Align2::CENTER_BOTTOM,
        &help,
        13.0,
        CREAM,
    );
    overlay.words(
        below.center_top() - egui::vec2(0.0, 12.0),
        Align2::CENTER_BOTTOM,
        &status,
        22.0,
        colour,
    );
    scores(&overlay, window, harbour, aim.seat, &language);
    Ok(())
}

fn preview(overlay: &Overlay, lob: &ShellArc, radius_m: f32) {
    let colour = if lob.reaches_mark() { FROST } else { EMBER };
    overlay.line(lob.path.iter().copied(), 2.5, colour);
    overlay.ring(lob.end(), radius_m, 2.0, colour);
}

/// It is upright for a mark that can be reached, and a saltire for one that cannot.
fn crosshair(overlay: &Overlay, mark: Vec3, is_unreachable: bool) {
    let (turn, colour) = if is_unreachable {
        (0.125, EMBER)
    } else {
        (0.0, CREAM)
    };
    for (middle, quarter) in overlay
        .place(mark)
        .into_iter()
        .flat_map(|at| [0.0, 0.25, 0.5, 0.75].map(|it| (at, it)))
    {
        let way = egui::Vec2::angled((quarter + turn) * TAU);
        overlay.stroke([middle + way * 5.0, middle + way * 16.0], 2.5, colour);
    }
}

fn point_out_bodies(
    overlay: &Overlay,
    window: egui::Rect,
    live: &Live,
    head: Vec3,
    language: &Language,
) {
    let floor_m = live.history().player().feet.position.y;
    let cut_m = live.judge().cut_m();
    let is_cut = |feet: Vec3| cut_m.is_some_and(|cut_m| (feet.y - floor_m).abs() > cut_m - floor_m);
    let standing = live
        .history()
        .objects()
        .values()
        .filter(|it| it.is_standing());
    let enemies = standing.filter_map(|it| {
        let height_m = live.content().archetypes[&it.enemy.as_ref()?.archetype]
            .body
            .height_m;
        let feet = Some(it.place?.position).filter(|&feet| !is_cut(feet))?;
        overlay.place(feet + Vec3::Y * (height_m + 0.3))
    });
    enemies.for_each(|tip| overlay.pointer(tip, EMBER));

    let over_head = overlay
        .place(head + Vec3::Y * 0.4)
        .unwrap_or(window.center_bottom());
    let tip = window.shrink(MARGIN_PX * 2.0).clamp(over_head);
    overlay.pointer(tip, BRASS);
    overlay.words(
        tip - egui::vec2(0.0, 17.0),
        Align2::CENTER_BOTTOM,
        &language.say("gunner-keeper"),
        13.0,
        BRASS,
    );
}

fn status(
    lob: &Result<ShellArc, Refusal>,
    gunner: Option<&Gunner>,
    live: &Live,
) -> (Phrase, Color32) {
    let (text, colour) = match lob {
        _ if live.link() == Some(ConnectionState::Rejoining) => ("gunner-rejoining", EMBER),
        Ok(lob) if lob.reaches_mark() => ("gunner-ready", SEA_GREEN),
        Ok(_) => ("gunner-blocked", EMBER),
        Err(Refusal::NotReady) => {
            let left_s = gunner.map_or(0.0, |it| it.ready_at.seconds_since(live.clock().now));
            return (
                phrase!(
                    "gunner-reloading",
                    seconds = Phrase::Decimal(format!("{left_s:.1}"))
                ),
                CREAM,
            );
        }
        Err(Refusal::TooClose) => ("gunner-too-close", CREAM),
        Err(Refusal::OutOfRange) => ("gunner-too-far", EMBER),
        Err(Refusal::Unwelcome) => ("gunner-unwelcome", CREAM),
        Err(_) => ("gunner-stopped", CREAM),
    };
    (text.into(), colour)
}

fn help(keys: &KeyBindings, has_mouse: bool) -> Phrase {
    use DesktopAction::*;
    let first = |action| {
        keys.actions
            .switches(action)
            .first()
            .map(|it| it.phrase())
            .unwrap_or_default()
    };
    let (steering, mouse) = (
        Phrase::Joined([Forward, Left, Back, Right].map(first).into(), ""),
        match has_mouse {
            true => phrase!("gunner-free-mouse", key = first(Menu)),
            false => "gunner-take-mouse".into(),
        },
    );
    phrase!(
        "gunner-help",
        steering = steering,
        fire = first(Fire),
        find = first(Use),
        mouse = mouse
    )
}

fn scores(
    overlay: &Overlay,
    window: egui::Rect,
    harbour: &Harbour,
    own: Option<Seat>,
    language: &Language,
) {
    let terms = match harbour.consent {
        Consent::NoGunners => return,
        Consent::EnemiesOnly => "gunner-enemies-only",
        Consent::Anyone => "gunner-anyone",
    };
    let present = harbour.gunners.iter().filter(|(_, it)| it.is_present);
    let lines = present.map(|(&seat, it)| {
        let line = phrase!(
            "gunner-score",
            name = Phrase::verbatim(&it.name),
            helped = it.for_keeper,
            hindered = it.for_automata
        );
        (line, if Some(seat) == own { BRASS } else { CREAM })
    });
    let mut at = window.left_top() + egui::vec2(16.0, 12.0);
    for (line, colour) in [(terms.into(), FROST)].into_iter().chain(lines) {
        at.y = overlay
            .words(at, Align2::LEFT_TOP, &language.say(line), 15.0, colour)
            .bottom()
            + 8.0;
    }
}
