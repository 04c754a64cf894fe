//! The light that leads a participant round a course, and the arrows on the floor behind it.

use bevy::prelude::*;

use super::props::{PropMaker, shown};
use super::render::tint;
use crate::base::math::{Place, TICK_S};
use crate::frame::{FramePacing, FramePhase, Live};

const HEIGHT_M: f32 = 1.35;
const HALO_M: f32 = 1.4;
/// They lie still, so that nothing on the floor seems to flow.
const ARROWS: u8 = 16;
const ARROW_GAP_M: f32 = 1.0;
const GREEN: Vec3 = Vec3::new(0.1, 1.0, 0.35);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Guide>()
        .add_systems(Startup, spawn_guide)
        .add_systems(Update, show_guide.in_set(FramePhase::Draw));
}

/// Where the guide is on the level's course, if it is out.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Guide(pub Option<GuideProgress>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GuideProgress {
    pub along_m: f32,
    pub pace_m_s: f32,
}

#[derive(Component, Clone, Copy)]
enum GuidePart {
    Light,
    Arrow(u8),
}

fn spawn_guide(mut maker: PropMaker) {
    let lamp = maker.spawn("guide", (GuidePart::Light, Visibility::Hidden));
    let halo = maker.props.halo(Vec3::ZERO, HALO_M, GREEN);
    maker.commands.spawn((halo, ChildOf(lamp.root)));
    for index in 0..ARROWS {
        maker.spawn(
            "landing-arrow",
            (GuidePart::Arrow(index), tint(GREEN), Visibility::Hidden),
        );
    }
}

fn show_guide(
    mut parts: Query<(&GuidePart, &mut Transform, &mut Visibility)>,
    (guide, pacing, live): (Res<Guide>, Res<FramePacing>, Live),
) {
    let out = guide.0.zip(live.stage().level.course.as_ref());
    for (&part, mut transform, mut visibility) in &mut parts {
        let placed = out.and_then(|(guide, course)| {
            let along_m = guide.along_m + guide.pace_m_s * TICK_S * (pacing.overstep - 1.0);
            match part {
                GuidePart::Light => Some(Transform::from_translation(
                    course.at(along_m).position + Vec3::Y * HEIGHT_M,
                )),
                GuidePart::Arrow(index) => {
                    let at_m = ((along_m / ARROW_GAP_M).floor() - f32::from(index)) * ARROW_GAP_M;
                    let Place { position, .. } = course.at(at_m);
                    let way = course.at(at_m + ARROW_GAP_M / 2.0).position - position;
                    (at_m >= 0.0)
                        .then(|| Transform::from_translation(position).looking_to(way, Vec3::Y))
                }
            }
        });
        visibility.set_if_neq(shown(placed.is_some()));
        if let Some(placed) = placed {
            *transform = placed;
        }
    }
}
