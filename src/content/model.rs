//! A model: the painted shapes, lamps, vents and things of a level or a prefab.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::FloatPow;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::look::{Colour, Look};
use super::particles::Emitter;
use super::piece::{Piece, Showing, sway_together};
use super::placed_thing::{MOST_THINGS, PlacedThing};
use super::prefab::Prefab;
use super::problem::within_limits;
use super::shape::{Form, ShapeEntry};
use super::surface::Surface;
use super::{ContentError, Origin, Problems, Source};
use crate::base::math::{Pose, digest};

const MOST_PIECES: usize = 20_000;
const MOST_SURFACE_TRIANGLES: usize = 1_000_000;
const MOST_LAMPS: usize = 4096;
const MOST_VENTS: usize = 64;

/// Scenery is cut into squares of 12 m, so that most can be culled. This gives the one that a pose is in.
pub fn square_of(pose: Pose) -> [i32; 2] {
    (pose.position.xz() / 12.0).floor().as_ivec2().into()
}

/// A light that stays put.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    pub at: Vec3,
    pub colour: Colour,
    /// Brightness close by, as a multiple of the colour.
    pub power: f32,
    /// The distance at which its light ends.
    pub reach_m: f32,
    /// The width of the glow in the air round it.
    #[serde(default)]
    pub halo_m: f32,
}

impl Lamp {
    /// Its light at a point that nothing shades. The falloff is the twin of that in `shaders/scene.wgsl`.
    pub fn light_at(&self, point: Vec3) -> Vec3 {
        let share = (self.at.distance(point) / self.reach_m).squared().min(1.0);
        *self.colour * self.power * ((1.0 - share).squared() / (1.0 + 12.0 * share))
    }
}

/// A place that gives off particles all the time.
#[derive(Clone)]
pub struct Vent {
    pub at: Vec3,
    pub emitter: Arc<Emitter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VentEntry {
    at: Vec3,
    emitter: Spanned<String>,
}

/// Pieces, lamps and vents, with every prefab unpacked.
#[derive(Clone, Default)]
pub struct Model {
    pub pieces: Vec<Piece>,
    pub surfaces: Vec<(Pose, Arc<Surface>)>,
    /// Of the surfaces that have been placed in it.
    pub surface_triangles: usize,
    pub lamps: Vec<Lamp>,
    pub vents: Vec<Vent>,
    /// They come loose wherever it is placed as scenery.
    pub things: Vec<PlacedThing>,
    /// The prefabs in it, however deep, each with the outermost entry that put it here.
    pub prefabs: BTreeSet<(Origin, String)>,
    /// Of the pieces and lamps as they were written, so it is the same on every machine.
    pub digest: u64,
}

impl Model {
    /// Adds a copy of `other` at `pose`, for the entry at `origin`.
    pub fn place(
        &mut self,
        other: &Self,
        pose: Pose,
        solid: bool,
        origin: &Origin,
    ) -> Result<(), ContentError> {
        if self.pieces.len() + other.pieces.len() > MOST_PIECES {
            return Err(origin.error(format!("this makes more than {MOST_PIECES} shapes")));
        }
        if self.lamps.len() + other.lamps.len() > MOST_LAMPS {
            return Err(origin.error(format!("this makes more than {MOST_LAMPS} lamps")));
        }
        if self.vents.len() + other.vents.len() > MOST_VENTS {
            return Err(origin.error(format!("this makes more than {MOST_VENTS} vents")));
        }
        if self.things.len() + other.things.len() > MOST_THINGS {
            return Err(origin.error(format!("this makes more than {MOST_THINGS} things")));
        }
        if !other.surfaces.is_empty() {
            self.surfaces.extend(
                other
                    .surfaces
                    .iter()
                    .map(|(own, surface)| (pose * *own, surface.clone())),
            );
            self.surface_triangles += other
                .surfaces
                .iter()
                .map(|(_, it)| it.triangles.len())
                .sum::<usize>();
            within_limits(
                origin,
                &[(
                    self.surface_triangles,
                    MOST_SURFACE_TRIANGLES,
                    "or more triangles from glTF files here",
                )],
            )?;
        }
        self.things
            .extend(other.things.iter().map(|thing| PlacedThing {
                pose: pose * thing.pose,
                ..thing.clone()
            }));
        self.vents.extend(other.vents.iter().map(|vent| Vent {
            at: pose.point(vent.at),
            ..vent.clone()
        }));
        self.pieces.extend(other.pieces.iter().map(|piece| Piece {
            pose: pose * piece.pose,
            solid: solid && piece.solid,
            origin: origin.clone(),
            ..piece.clone()
        }));
        self.lamps.extend(other.lamps.iter().map(|&lamp| Lamp {
            at: pose.point(lamp.at),
            ..lamp
        }));
        Ok(())
    }
}

/// Builds a model from its file's lists. `prefab` finds the prefabs that they name.
pub(super) fn assemble(
    source: &Source,
    shapes: &[Spanned<ShapeEntry>],
    (lamps, vents): (&[Spanned<Lamp>], &[VentEntry]),
    look: &Look,
    mut prefab: impl FnMut(&Spanned<String>) -> Result<Arc<Prefab>, ContentError>,
) -> Result<Model, ContentError> {
    let (mut model, mut problems) = (Model::default(), Problems::default());
    for lamp in lamps {
        let (here, lamp) = (source.at(lamp.span()), *lamp.get_ref());
        let is_sound = lamp.reach_m > 0.0 && lamp.power >= 0.0 && lamp.halo_m >= 0.0;
        problems.note(
            is_sound.then_some(()).ok_or_else(|| {
                here.error("a lamp needs some reach, and no negative power or halo")
            }),
        );
        model.digest = digest(&(model.digest, lamp));
        model.place(
            &Model {
                lamps: vec![lamp],
                ..default()
            },
            Pose::default(),
            true,
            &here,
        )?;
    }
    for &VentEntry { at, ref emitter } in vents {
        let here = source.at(emitter.span());
        if let Some((_, emitter)) =
            problems.note(source.look_up(emitter, "emitter", &look.emitters))
        {
            let vents = vec![Vent {
                at,
                emitter: emitter.clone(),
            }];
            model.place(&Model { vents, ..default() }, Pose::default(), true, &here)?;
        }
    }
    for shape in shapes {
        let (here, shape) = (source.at(shape.span()), shape.get_ref());
        let Some(part) = problems.note(part_for(shape, (source, &here), look, &mut prefab)) else {
            continue;
        };
        model.digest = digest(&(model.digest, shape, part.still().digest));
        for pose in shape.poses() {
            let (first, first_surface) = (model.pieces.len(), model.surfaces.len());
            model.place(part.still(), pose, shape.solid.unwrap_or(true), &here)?;
            for piece in &mut model.pieces[first..] {
                piece.is_fixed |= shape.fixed;
                piece.is_afloat |= shape.afloat;
            }
            for (_, surface) in model.surfaces[first_surface..]
                .iter_mut()
                .filter(|_| shape.afloat)
            {
                Arc::make_mut(surface).is_afloat = true;
            }
            if shape.sway != Vec3::ZERO {
                sway_together(&mut model.pieces[first..], pose.rotation * shape.sway);
            }
        }
        let inner = part.still().prefabs.iter().map(|(_, name)| name.clone());
        let names = shape
            .prefab
            .iter()
            .map(|it| it.get_ref().to_lowercase())
            .chain(inner);
        model.prefabs.extend(names.map(|name| (here.clone(), name)));
    }
    problems.verdict().map(|()| model)
}

fn part_for(
    shape: &ShapeEntry,
    (source, here): (&Source, &Origin),
    look: &Look,
    mut prefab: impl FnMut(&Spanned<String>) -> Result<Arc<Prefab>, ContentError>,
) -> Result<Arc<Prefab>, ContentError> {
    match (
        shape.form().map_err(|cause| here.error(cause))?,
        &shape.paint,
    ) {
        (Form::Solid(form), Some(paint)) => {
            let paint = *source.look_up(paint, "paint", &look.paints)?.1;
            let pieces = vec![Piece {
                showing: if shape.invisible {
                    Showing::Nothing
                } else {
                    Showing::Drawn
                },
                is_sharp: shape.sharp,
                round: shape.round(),
                ..Piece::new(form, paint, here.clone())
            }];
            let model = Model {
                pieces,
                digest: digest(&paint),
                ..default()
            };
            Ok(Arc::new(Prefab { model, ..default() }))
        }
        (Form::Prefab(_), _) if shape.invisible => {
            Err(here.error("a prefab cannot be `invisible`"))
        }
        (Form::Prefab(name), None) => prefab(name).and_then(|it| {
            match shape.sway == Vec3::ZERO || it.still().surfaces.is_empty() {
                true => Ok(it),
                false => Err(here.error("a glTF model cannot `sway`")),
            }
        }),
        (Form::Solid(_), None) => Err(here.error("this shape needs a `paint`")),
        (Form::Prefab(_), Some(_)) => Err(here.error("a prefab takes no `paint`")),
    }
}
