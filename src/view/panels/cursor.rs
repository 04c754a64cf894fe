//! The menu's pointer on a monitor. It is under the mouse, or on the button that the keys or a gamepad have stepped to.

use bevy::asset::uuid::Uuid;
use bevy::picking::pointer::{PointerId, PointerInput};
use bevy::prelude::*;

use super::pointer::{Pointable, meets, work};
use super::{Panel, Pulled};
use crate::base::math::Pose;
use crate::frame::{FlatScreen, FramePhase, MenuInput};
use crate::view::Drawn;

const ID: PointerId = PointerId::Custom(Uuid::from_u128(2));
/// Up and down go to the next row whatever is in it, so being off to the side counts for little.
const ASIDE_COST: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn((ID, MenuCursor::default()))
    })
    .add_systems(Update, point.in_set(FramePhase::Draw))
    .add_observer(steer)
    .add_observer(|_: On<PageTurned>, mut cursor: Single<&mut MenuCursor>| cursor.focus_px = None)
    .add_observer(|_: On<Pulled>, mut cursor: Single<&mut MenuCursor>| cursor.is_pressed = true);
}

/// On a node that can be stepped to.
#[derive(Component, Default)]
pub(super) struct Focusable;

/// The menu shows another page, so the focus goes back to its first button.
#[derive(Event)]
pub(super) struct PageTurned;

#[derive(Component, Default)]
struct MenuCursor {
    /// From -1 to 1, if the mouse was used last.
    mouse: Option<Vec2>,
    /// The button that is nearest to here has the focus, or with none the first.
    focus_px: Option<Vec2>,
    is_pressed: bool,
}

type MenuButtons<'w, 's> = Query<'w, 's, &'static UiGlobalTransform, With<Focusable>>;

impl MenuCursor {
    fn focused(&self, buttons: &MenuButtons) -> Option<Vec2> {
        // From far above the top left, the nearest is the first in reading order.
        let from = self.focus_px.unwrap_or(Vec2::new(0.0, -1e4));
        buttons
            .iter()
            .map(|it| it.translation)
            .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }
}

fn steer(input: On<MenuInput>, mut cursor: Single<&mut MenuCursor>, buttons: MenuButtons) {
    match *input {
        MenuInput::Point(at) => cursor.mouse = Some(at),
        MenuInput::Step(way) => {
            let from = cursor.focused(&buttons);
            let next =
                from.and_then(|from| next_from(from, way, buttons.iter().map(|it| it.translation)));
            (cursor.mouse, cursor.focus_px) = (None, next.or(from));
        }
        MenuInput::Back => {}
    }
}

/// The nearest button that way, which is to the right and up. Pixels count down.
fn next_from(from_px: Vec2, way: Vec2, buttons_px: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    let is_sideways = way.x.abs() > way.y.abs();
    let way = if is_sideways {
        Vec2::X * way.x.signum()
    } else {
        Vec2::NEG_Y * way.y.signum()
    };
    let cost = |at: &Vec2| way.dot(at - from_px) + way.perp_dot(at - from_px).abs() * ASIDE_COST;
    let is_that_way =
        |at: &Vec2| way.dot(at - from_px) > 1.0 && (!is_sideways || (at.y - from_px.y).abs() < 1.0);
    buttons_px
        .filter(is_that_way)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

fn point(
    (mut cursor, buttons): (Single<&mut MenuCursor>, MenuButtons),
    panel: Single<(&Panel, &GlobalTransform, &InheritedVisibility), With<Pointable>>,
    (screen, drawn): (Option<Res<FlatScreen>>, Res<Drawn>),
    mut inputs: MessageWriter<PointerInput>,
) {
    let (panel, placed, is_up) = *panel;
    let pixel = screen
        .filter(|_| is_up.get())
        .and_then(|screen| match cursor.mouse {
            Some(at) => {
                let ray = Pose::facing(
                    drawn.head.position,
                    drawn.head.rotation * (at * screen.half_size_m).extend(-1.0),
                );
                meets(ray, panel, placed).map(|(_, pixel)| pixel)
            }
            None => cursor.focused(&buttons),
        });
    if cursor.mouse.is_some() && pixel.is_some() {
        cursor.focus_px = pixel;
    }
    work(
        ID,
        panel,
        pixel,
        std::mem::take(&mut cursor.is_pressed),
        &mut inputs,
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_goes_along_a_row_or_to_the_next_one_and_stops_at_an_edge() {
        let [tab, less, more, back] = [
            (100.0, 70.0),
            (500.0, 170.0),
            (930.0, 170.0),
            (512.0, 950.0),
        ]
        .map(Vec2::from);
        let step = |from, way| next_from(from, way, [tab, less, more, back].into_iter());
        assert_eq!(
            [
                step(tab, Vec2::NEG_Y),
                step(less, Vec2::X),
                step(more, Vec2::NEG_Y)
            ],
            [less, more, back].map(Some)
        );
        assert_eq!([step(tab, Vec2::Y), step(back, Vec2::X)], [None; 2]);
    }
}
