//! One painted convex shape, and the detail that it is drawn with.

use std::f32::consts::PI;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::Origin;
use super::look::Paint;
use crate::base::math::{Convex, Pose};

/// A round piece of these sides and widths is drawn with twice the sides. A wider one may be a floor that meets its walls.
const ROUNDED_SIDES: RangeInclusive<usize> = 7..=12;
const ROUNDED_M: RangeInclusive<f32> = 0.045..=2.6;
/// A chamfer's depth, as a share of its piece's thickness, and at most.
const CHAMFER_SHARE: f32 = 0.09;
const DEEPEST_CHAMFER_M: f32 = 0.035;

/// What there is to see of a piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Showing {
    Drawn,
    /// It stands in for a [`Surface`](super::surface::Surface), and casts its shadow.
    ShadowOnly,
    Nothing,
}

/// One painted convex shape.
#[derive(Clone)]
pub struct Piece {
    pub form: Arc<Convex>,
    pub pose: Pose,
    pub paint: Paint,
    /// Whether it stops bodies, sight and flares.
    pub solid: bool,
    pub showing: Showing,
    /// Chamfers would open gaps between pieces that only touch along an edge, as brushes do.
    pub is_sharp: bool,
    /// Its sides, if it stands for something that is round about its own Y.
    pub round: Option<usize>,
    /// How far the wind moves a point of its form: the point, with a 1 after it, times this.
    pub sway: Vec4,
    pub is_afloat: bool,
    /// Whether its entry says that it only looks loose.
    pub is_fixed: bool,
    /// The outermost entry that put it here.
    pub origin: Origin,
    /// Its copies share this.
    pub(super) finished: Arc<OnceLock<Convex>>,
}

impl Piece {
    /// A solid one, at the origin.
    pub fn new(form: Arc<Convex>, paint: Paint, origin: Origin) -> Self {
        Self {
            form,
            pose: default(),
            paint,
            solid: true,
            showing: Showing::Drawn,
            is_sharp: false,
            round: None,
            sway: Vec4::ZERO,
            is_afloat: false,
            is_fixed: false,
            origin,
            finished: default(),
        }
    }

    pub fn chamfer_m(&self) -> f32 {
        (self.form.size().min_element() * CHAMFER_SHARE).min(DEEPEST_CHAMFER_M)
    }

    /// As it is drawn from near by. It lies within its form.
    pub fn finished(&self) -> &Convex {
        self.finished.get_or_init(|| {
            let is_rounded = |sides: &usize| {
                ROUNDED_SIDES.contains(sides) && ROUNDED_M.contains(&self.form.size().x)
            };
            let rounded = self
                .round
                .filter(is_rounded)
                .map(|sides| self.form.cut_by_itself(PI / sides as f32));
            match self.is_sharp {
                true => rounded.unwrap_or_else(|| Convex::clone(&self.form)),
                false => rounded
                    .as_ref()
                    .unwrap_or(&self.form)
                    .chamfered(self.chamfer_m()),
            }
        })
    }

    /// The normal to shade with, at a point on a face that has `normal`. All are in the world.
    pub fn normal_at(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let axis = self.pose.rotation * Vec3::Y;
        let outwards = (point - self.pose.position).reject_from_normalized(axis);
        let along = normal.project_onto_normalized(axis);
        let smooth = |outwards: Vec3| along + outwards * (normal - along).length();
        self.round
            .and(outwards.try_normalize())
            .map_or(normal, smooth)
    }

    /// Whether it is drawn anywhere but where it lies.
    pub fn stirs(&self) -> bool {
        self.is_afloat || self.sway != Vec4::ZERO
    }

    /// Its triangles, where it lies.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let triangles = self.form.triangles();
        triangles.map(|corners| corners.map(|corner| self.pose.point(corner)))
    }
}

/// Has some pieces sway as one. They are held at the end that `sway` points away from, and each metre along it adds its length.
pub(super) fn sway_together(pieces: &mut [Piece], sway: Vec3) {
    let corners = pieces.iter().flat_map(|it| it.triangles().flatten());
    let held = corners.map(|it| it.dot(sway)).fold(f32::MAX, f32::min);
    for piece in pieces {
        piece.sway =
            (piece.pose.rotation.inverse() * sway).extend(piece.pose.position.dot(sway) - held);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::content::level::Level;
    use crate::content::{Content, Files, Source};

    #[test]
    fn a_net_that_sways_keeps_still_where_it_hangs_and_moves_most_at_its_foot() {
        let text = "title = 'A'\nstart = { at = [0, 0, 0] }\n\
            shapes = [{ box = [1, 2, 0.1], at = [3, 5, 0], yaw = 40, sway = [0, -0.1, 0], paint = 'nets' }]";
        let content = Content::load(Files::default()).unwrap();
        let level =
            Level::parse("a".into(), &Source::new("a.toml", text.into()), &content).unwrap();
        let net = &level.scenery.pieces[0];
        for &corner in net.form.hull().points() {
            let expected_m = if corner.y > 1.0 { 0.0 } else { 0.2 };
            assert!((net.sway.dot(corner.extend(1.0)) - expected_m).abs() < 1e-4);
        }
    }

    #[test]
    fn a_drum_is_drawn_rounder_than_it_collides_and_is_shaded_with_no_crease() {
        let content = Content::load(Files::default()).unwrap();
        let config = ProptestConfig {
            cases: 32,
            ..crate::base::math::seeded()
        };
        proptest!(config, |(sides in 7..=12usize, width in 0.1..2.5f32, taper in 0.3..1.5f32, pitch in -90..90)| {
            let text = format!(
                "title = 'A'\nstart = {{ at = [0, 0, 0] }}\nshapes = [{{ cylinder = [{width:?}, 1], sides = {sides}, \
                 taper = [{taper:?}, {taper:?}], pitch = {pitch}, sharp = true, paint = 'brass' }}]"
            );
            let level = Level::parse("a".into(), &Source::new("a.toml", text), &content).unwrap();
            let drum = &level.scenery.pieces[0];
            let is_rounded = drum.form.size().x <= 2.6;
            prop_assert_eq!(drum.finished().faces.len(), sides * (1 + usize::from(is_rounded)) + 2);
            let walls = || drum.finished().faces.iter().filter(|it| it.plane.normal.y.abs() < 0.99);
            for (face, &corner) in walls().flat_map(|face| face.corners.iter().map(move |it| (face, it))) {
                prop_assert!(drum.form.faces.iter().all(|it| it.plane.height_of(corner) < 1e-3));
                let [own, others @ ..] = &Vec::from_iter([face].into_iter().chain(walls()).filter(|it| it.plane.height_of(corner) > -1e-4)
                    .map(|it| drum.normal_at(drum.pose.point(corner), drum.pose.rotation * it.plane.normal)))[..] else { unreachable!() };
                prop_assert!(others.len() > 1 && others.iter().all(|it| it.abs_diff_eq(*own, 1e-3)));
            }
        });
    }
}
