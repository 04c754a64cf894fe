//! The island's lamps in the sea. Each has a streak on the water, for as long as the water can see it.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::Drawn;
use super::props::{Props, shown};
use super::render::{ShaderKind, tint};
use crate::content::model::Lamp;
use crate::frame::{FramePhase, Live};
use crate::rules::exposure::is_in_sight;

/// Each takes its turn to be looked for, once in so many frames.
const TURNS: u32 = 12;
const FADE_RATE: f32 = 3.0;
/// Where on the water it is looked for from, as shares of the way to its mirror image.
const SHARES: [f32; 2] = [0.45, 1.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, shine.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct SeaLight {
    lamp: Lamp,
    is_seen: bool,
    strength: f32,
}

/// For a child of a level's scenery.
pub(super) fn of(lamp: Lamp, props: &Props) -> impl Bundle + use<> {
    let light = SeaLight {
        lamp,
        is_seen: false,
        strength: 0.0,
    };
    (
        props.card(ShaderKind::Glint),
        Transform::from_translation(lamp.at),
        light,
        Visibility::Hidden,
    )
}

fn shine(
    mut lights: Query<(&mut SeaLight, &ChildOf, &mut MeshTag, &mut Visibility)>,
    levels: Query<&InheritedVisibility>,
    (live, drawn, time): (Live, Res<Drawn>, Res<Time<Real>>),
    mut turn: Local<u32>,
) {
    let (physics, head) = (live.judge().physics, drawn.head.position);
    let here = lights
        .iter_mut()
        .filter(|(_, of, ..)| levels.get(of.parent()).is_ok_and(|it| it.get()));
    *turn = (*turn + 1) % TURNS;
    for ((mut light, _, mut tag, mut visibility), index) in here.zip(0..) {
        let lamp = light.lamp;
        // A long frame is a turn for them all.
        if index % TURNS == *turn || time.delta_secs() > 0.05 {
            let [eye_m, lamp_m] = [head, lamp.at].map(|it| (it.y - physics.sea_m).max(0.1));
            let on_water = |share: f32| {
                head.lerp(lamp.at, share * eye_m / (eye_m + lamp_m))
                    .with_y(physics.sea_m + 0.05)
            };
            light.is_seen = SHARES
                .into_iter()
                .any(|it| is_in_sight(&lamp, on_water(it), physics));
        }
        let wanted = f32::from(light.is_seen);
        light
            .strength
            .smooth_nudge(&wanted, FADE_RATE, time.delta_secs());
        visibility.set_if_neq(shown(light.strength > 0.01));
        *tag = tint(*lamp.colour * lamp.power * light.strength);
    }
}
