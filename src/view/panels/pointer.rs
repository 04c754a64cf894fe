//! The adapter for `bevy_picking`: each hand is a pointer, with a beam to the panel that it is on.

use bevy::asset::uuid::Uuid;
use bevy::camera::NormalizedRenderTarget;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;

use super::Panel;
use crate::base::Side;
use crate::base::math::Pose;
use crate::frame::{FlatScreen, FramePhase, Live};
use crate::rules::anatomy;
use crate::state::HandAction;
use crate::state::settings::Settings;
use crate::view::Drawn;
use crate::view::haptics::Feel;
use crate::view::props::{PropMaker, shown};
use crate::view::render::{OnHand, pointer_tint};
use crate::view::teleport_marker::beam;
use crate::view::track::{Act, Began};

/// A place on no panel.
const NOWHERE: Vec2 = Vec2::NEG_ONE;
/// A fingertip presses as it reaches the panel, and again only after coming back this far.
const POISED_M: f32 = 0.025;
/// A fingertip this near points at what is under it, whichever way the hand is turned.
const HOVER_M: f32 = 0.07;
/// The length of a beam that meets no panel.
const STUB_M: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_pointers)
        .add_systems(Update, point.in_set(FramePhase::Draw))
        .add_observer(follow_presses)
        .add_observer(pull_trigger)
        .add_observer(feel_button);
}

/// The panel that the hands point at while it is shown.
#[derive(Component)]
pub(super) struct Pointable;

#[derive(Component)]
struct HandPointer {
    side: Side,
    is_pulled: bool,
    /// Whether the fingertip has been seen in front of the panel since it last pressed.
    is_poised: bool,
}

fn spawn_pointers(mut maker: PropMaker) {
    for side in Side::BOTH {
        let id = PointerId::Custom(Uuid::from_u128(side as u128));
        let pointer = HandPointer {
            side,
            is_pulled: false,
            is_poised: false,
        };
        maker.spawn(
            "beam",
            (
                id,
                pointer,
                // So it is drawn over the menu, as the hand is.
                OnHand(Some(side)),
                pointer_tint(Vec3::new(1.0, 0.75, 0.35)),
                Visibility::Hidden,
            ),
        );
    }
}

/// That hand's trigger was pulled at a panel.
#[derive(Event)]
pub struct Pulled(pub Side);

/// Presses come from the History, so that one shorter than a frame still counts.
fn follow_presses(began: On<Began>, live: Live, mut commands: Commands) {
    if let (Act::Point(side), true) = (began.act, live.is_played_here()) {
        commands.trigger(Pulled(side));
    }
}

fn pull_trigger(pulled: On<Pulled>, mut pointers: Query<&mut HandPointer>) {
    for mut pointer in &mut pointers {
        pointer.is_pulled |= pointer.side == pulled.0;
    }
}

/// The hand feels a tick as it comes onto a button.
fn feel_button(
    over: On<Pointer<Over>>,
    buttons: Query<(), With<BackgroundColor>>,
    pointers: Query<(&PointerId, &HandPointer)>,
    mut commands: Commands,
) {
    let pointer = pointers.iter().find(|(id, _)| **id == over.pointer_id);
    if let Some((_, pointer)) = pointer
        .filter(|_| over.entity == over.original_event_target() && buttons.contains(over.entity))
    {
        commands.trigger(Feel(pointer.side, HandAction::Tether));
    }
}

fn point(
    mut pointers: Query<(
        &PointerId,
        &mut HandPointer,
        &mut Transform,
        &mut Visibility,
    )>,
    panel: Single<(&Panel, &GlobalTransform, &InheritedVisibility), With<Pointable>>,
    settings: Single<&Settings>,
    (drawn, screen): (Res<Drawn>, Option<Res<FlatScreen>>),
    mut inputs: MessageWriter<PointerInput>,
    mut commands: Commands,
) {
    let (panel, placed, is_up) = *panel;
    for (&id, mut pointer, mut transform, mut visibility) in &mut pointers {
        let is_main = pointer.side == settings.handedness;
        let hand = drawn.hands[pointer.side].filter(|_| is_up.get() && screen.is_none());
        let finger = hand.map(anatomy::fingertip);
        let gap_m =
            finger.map(|finger| (finger.position - placed.translation()).dot(*placed.back()));
        let ray = finger
            .zip(gap_m)
            .map(|(finger, gap_m)| match gap_m.abs() < HOVER_M {
                true => Pose::facing(
                    finger.position + placed.back() * (POISED_M - gap_m),
                    *placed.forward(),
                ),
                false => finger,
            });
        let hit = ray.and_then(|ray| meets(ray, panel, placed));
        let is_touching = gap_m.is_some_and(|gap_m| gap_m <= 0.0);
        pointer.is_pulled |= pointer.is_poised && is_touching && hit.is_some();
        pointer.is_poised =
            gap_m.is_some_and(|gap_m| gap_m > POISED_M || pointer.is_poised && !is_touching);
        let shown_ray = ray.filter(|_| is_main || hit.is_some());
        visibility.set_if_neq(shown(shown_ray.is_some()));
        if let Some(ray) = shown_ray {
            let end = hit.map_or(ray.point(Vec3::NEG_Z * STUB_M), |(point, _)| point);
            *transform = beam(ray.position, end, 0.7);
        }

        let is_pulled = std::mem::take(&mut pointer.is_pulled);
        if is_pulled {
            commands.trigger(Feel(pointer.side, HandAction::Work));
        }
        work(
            id,
            panel,
            hit.map(|(_, pixel)| pixel),
            is_pulled,
            &mut inputs,
        );
    }
}

/// Moves a pointer to that pixel of a panel, or off it, and perhaps presses there.
pub(super) fn work(
    id: PointerId,
    panel: &Panel,
    pixel: Option<Vec2>,
    is_pressed: bool,
    inputs: &mut MessageWriter<PointerInput>,
) {
    let location = Location {
        target: NormalizedRenderTarget::Image(panel.canvas.clone().into()),
        position: pixel.unwrap_or(NOWHERE),
    };
    let mut send = |action| inputs.write(PointerInput::new(id, location.clone(), action));
    send(PointerAction::Move { delta: Vec2::ZERO });
    if is_pressed {
        send(PointerAction::Press(PointerButton::Primary));
        send(PointerAction::Release(PointerButton::Primary));
    }
}

/// Where a ray meets the front of a panel: in the world, and in the panel's pixels.
pub(super) fn meets(ray: Pose, panel: &Panel, placed: &GlobalTransform) -> Option<(Vec3, Vec2)> {
    let ray = Ray3d::new(ray.position, Dir3::new(ray.forward()).ok()?);
    let point =
        ray.plane_intersection_point(placed.translation(), InfinitePlane3d::new(placed.back()))?;
    let local = placed.affine().inverse().transform_point3(point).xy() / panel.size_m;
    let is_on_front = local.abs().max_element() <= 0.5 && ray.direction.dot(*placed.back()) < 0.0;
    is_on_front.then(|| {
        (
            point,
            Vec2::new(local.x + 0.5, 0.5 - local.y) * panel.size_px,
        )
    })
}
