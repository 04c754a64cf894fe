//! Fits a glove to a thing: it lays the palm on it, and closes each finger until that touches.

use bevy::prelude::*;

use super::skeleton::{GlovePose, GloveSkeleton};
use crate::base::Side;
use crate::base::math::{Convex, Pose};
use crate::content::Content;
use crate::content::thing::ThingKind;

const FINGER_M: f32 = 0.0095;
/// A finger closes in so many steps, each of which moves its tip by less than its own thickness.
const STEPS: u8 = 32;
/// A finger that meets nothing stops here, short of the palm.
const TIGHTEST: f32 = 0.9;
/// Points on a right palm.
const PALM_X_M: f32 = 0.016;
const PALM_YS_M: [f32; 3] = [-0.035, 0.0, 0.032];
const PALM_ZS_M: [f32; 4] = [-0.035, -0.012, 0.012, 0.035];
/// How far the palm may be moved to find the surface, and in what steps.
const STANDING_OFF_M: [f32; 2] = [-0.004, 0.12];
const STEP_M: f32 = 0.001;
/// The most that a hand turns to get round a thing's length, and to face its side.
const MOST_TO_LENGTH_RAD: f32 = 1.15;
const MOST_TO_SIDE_RAD: f32 = 1.9;

/// Convex shapes, as a right glove has them.
struct Obstacles<'a> {
    shapes: Vec<(Pose, &'a Convex)>,
    mirror: Vec3,
}

impl<'a> Obstacles<'a> {
    fn new(shapes: impl Iterator<Item = (Pose, &'a Convex)>, offset: Pose, side: Side) -> Self {
        Self {
            shapes: shapes
                .map(|(pose, form)| ((offset * pose).inverse(), form))
                .collect(),
            mirror: side.mirror(),
        }
    }

    /// How far a point is outside them, and the way out. It is short near a sharp corner, which does no harm.
    fn gap(&self, point: Vec3) -> (f32, Vec3) {
        let each = self.shapes.iter().filter_map(|(inward, form)| {
            let local = inward.point(point * self.mirror);
            let heights = form
                .faces
                .iter()
                .map(|it| (it.plane.height_of(local), it.plane.normal));
            let (gap_m, out) = heights.max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((gap_m, inward.rotation.inverse() * out * self.mirror))
        });
        each.min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f32::MAX, Vec3::X))
    }
}

/// For a thing that is at `offset` from that hand's palm.
pub(super) fn fit(
    skeleton: &GloveSkeleton,
    kind: &ThingKind,
    (side, offset): (Side, Pose),
    content: &Content,
) -> GlovePose {
    let pieces = content.prefabs[&kind.prefab].still().pieces.iter();
    let pieces = Obstacles::new(pieces.map(|it| (it.pose, &*it.form)), offset, side);
    let hull = Obstacles::new([(Pose::default(), &*kind.hull)].into_iter(), offset, side);
    let limited = |from, to, most_rad| {
        Quat::from_scaled_axis(
            Quat::from_rotation_arc(from, to)
                .to_scaled_axis()
                .clamp_length_max(most_rad),
        )
    };
    let turn = if kind.is_slender() {
        let along = (offset.rotation * (kind.spine[1] - kind.spine[0]) * side.mirror())
            .normalize_or(Vec3::Y);
        // A pole that points ahead lies across the palm with the thumb towards its far end.
        let along = along * along.dot(Vec3::new(0.0, 1.0, -0.3)).signum();
        limited(Vec3::Y, along, MOST_TO_LENGTH_RAD)
    } else {
        limited(
            Vec3::X,
            if kind.is_hollow { &pieces } else { &hull }
                .gap(Vec3::ZERO)
                .1
                .normalize(),
            MOST_TO_SIDE_RAD,
        )
    };

    let mut pose = skeleton.curled(default());
    let palm = PALM_YS_M
        .into_iter()
        .flat_map(|y| PALM_ZS_M.map(|z| (Vec3::new(PALM_X_M, y, z), 0.0)));
    let fingers = skeleton
        .digits
        .iter()
        .flatten()
        .flatten()
        .map(|&it| (skeleton.placed(&pose, it).translation, FINGER_M));
    let points = Vec::from_iter(palm.chain(fingers));
    // A hand starts in the middle of a mug, and must not stop there.
    let outside: &[&Obstacles] = if kind.is_slender() && !kind.is_pole() {
        &[&hull, &pieces]
    } else {
        &[&pieces]
    };
    let steps = ((STANDING_OFF_M[1] - STANDING_OFF_M[0]) / STEP_M) as u16;
    let mut shifts = (0..steps).map(|step| {
        Pose::new(
            turn * Vec3::X * (STANDING_OFF_M[0] + f32::from(step) * STEP_M),
            turn,
        )
    });
    let is_clear = |shift: &Pose| {
        outside.iter().all(|it| {
            points
                .iter()
                .all(|&(at, radius_m)| it.gap(shift.point(at)).0 >= radius_m)
        })
    };
    skeleton.shift(
        &mut pose,
        shifts.find(is_clear).unwrap_or(Pose::new(Vec3::ZERO, turn)),
    );
    for &digit in skeleton.digits.iter().flatten() {
        close(skeleton, &mut pose, digit, &pieces);
    }
    pose
}

/// All a digit's joints close together. When a bone touches, it and those before it stop, and the rest go on.
fn close(skeleton: &GloveSkeleton, pose: &mut GlovePose, digit: [usize; 4], thing: &Obstacles) {
    let (mut first, mut step) = (0, 1);
    while first < 3 && step <= STEPS {
        let curl_to = |pose: &mut GlovePose, step: u8| {
            digit[first..3].iter().for_each(|&joint| {
                skeleton.curl(pose, joint, TIGHTEST * f32::from(step) / f32::from(STEPS))
            });
        };
        curl_to(pose, step);
        let knuckles = digit.map(|joint| skeleton.placed(pose, joint).translation);
        let touches = |&bone: &usize| {
            [0.5, 1.0].iter().any(|&share| {
                thing.gap(knuckles[bone].lerp(knuckles[bone + 1], share)).0 < FINGER_M
            })
        };
        match (first..3).rfind(touches) {
            Some(bone) => {
                curl_to(pose, step - 1);
                first = bone + 1;
            }
            None => step += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::content::Files;

    static CONTENT: LazyLock<Content> = LazyLock::new(|| Content::load(Files::default()).unwrap());

    proptest! {
        #![proptest_config(ProptestConfig { cases: 96, max_shrink_iters: 0, ..crate::base::math::seeded() })]

        #[test]
        fn no_finger_is_in_what_it_holds_and_some_are_on_it(
            name in prop::sample::select(&["bottle", "mug", "book", "oar", "box", "spanner", "float", "cog"][..]),
            angles in prop::array::uniform3(-3.1..3.1f32),
            from in prop::array::uniform3(-0.5..0.5f32),
            side in prop::sample::select(&Side::BOTH[..]),
        ) {
            let (kind, skeleton) = (&CONTENT.things[name], GloveSkeleton::of(&CONTENT.prefabs[super::super::PREFAB]));
            let palm = kind.centre_of_mass + Vec3::from(from).normalize_or(Vec3::X) * kind.hull.size().length();
            let offset = Pose::new(kind.seat(palm), Pose::turned(angles.into())).inverse();
            let pose = fit(&skeleton, kind, (side, offset), &CONTENT);
            let pieces = CONTENT.prefabs[&kind.prefab].still().pieces.iter().map(|it| (it.pose, &*it.form));
            let thing = Obstacles::new(pieces, offset, side);
            let joints = skeleton.digits.iter().flatten().flatten();
            let gaps_m = Vec::from_iter(joints.map(|&it| thing.gap(skeleton.placed(&pose, it).translation).0));
            prop_assert_eq!(gaps_m.len(), 20);
            let least_m = gaps_m.iter().copied().fold(f32::MAX, f32::min);
            prop_assert!((FINGER_M * 0.7..FINGER_M * 2.5).contains(&least_m), "{name}: {gaps_m:?}");
        }
    }
}
