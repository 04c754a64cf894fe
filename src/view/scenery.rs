//! Each level's fixed shapes and their light, the sea and the sky.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::props::{Props, shown, vent_of};
use super::render::{Coat, Finish, Probes, Shape, Shaped, Surfaces};
use crate::content::bake::{Lighting, ProbeGrid};
use crate::content::level::Level;
use crate::content::{Content, Library};
use crate::frame::{FramePhase, Live, SceneryReady};
use crate::rules::stage::Stage;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_sea_and_sky, raise_first_levels))
        .add_systems(
            Update,
            (raise_next_level, show_level)
                .chain()
                .in_set(FramePhase::Draw),
        );
}

/// The root of a level's scenery.
#[derive(Component)]
struct Scenery {
    stage: Arc<Stage>,
    light: Handle<Image>,
    grid: ProbeGrid,
}

/// All the slow work of a level's scenery, done.
struct Prepared {
    shape: Option<Shape>,
    light: Image,
    grid: ProbeGrid,
}

#[derive(SystemParam)]
struct Raiser<'w, 's> {
    commands: Commands<'w, 's>,
    props: Res<'w, Props>,
    shapes: ResMut<'w, Assets<Shape>>,
    images: ResMut<'w, Assets<Image>>,
}

fn spawn_sea_and_sky(mut shapes: ResMut<Assets<Shape>>, mut commands: Commands) {
    let sky = Shape::of_primitive(Cuboid::default());
    commands.spawn((Shaped(shapes.add(sky)), Coat::of(Finish::Sky)));
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    let sea = Shape::of_corners(
        corners.map(|at| (at, Vec2::ZERO)),
        vec![0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1],
    );
    commands.spawn((Shaped(shapes.add(sea)), Coat::of(Finish::Sea)));
}

fn raise_first_levels(live: Live, mut raiser: Raiser) {
    for stage in live.stages() {
        raiser.raise(stage, prepare(&stage.level, live.content()));
    }
}

/// Later levels, and levels that have been edited, are prepared on another thread.
fn raise_next_level(
    (live, library): (Live, Res<Library>),
    raised: Query<(Entity, &Scenery)>,
    mut preparing: Local<Option<(Arc<Stage>, Task<Prepared>)>>,
    mut raiser: Raiser,
) {
    let is_new = |it: &&Arc<Stage>| {
        raised
            .iter()
            .all(|(_, scenery)| !Arc::ptr_eq(&scenery.stage, it))
    };
    let wanted = live.stages().iter().chain(live.offered()).filter(is_new);
    if let Some((stage, task)) = &mut *preparing {
        if let Some(prepared) = check_ready(task) {
            for (outdated, _) in raised
                .iter()
                .filter(|(_, it)| it.stage.level.name == stage.level.name)
            {
                raiser.commands.entity(outdated).despawn();
            }
            raiser.raise(stage, prepared);
            raiser.commands.trigger(SceneryReady(stage.clone()));
            *preparing = None;
        }
    } else if let Some(stage) = wanted.min_by_key(|it| it.level.name != live.history().level()) {
        let (sent, library) = (stage.clone(), library.clone());
        let task = AsyncComputeTaskPool::get().spawn(async move { prepare(&sent.level, &library) });
        *preparing = Some((stage.clone(), task));
    }
}

fn prepare(level: &Level, content: &Content) -> Prepared {
    let lighting = Lighting::of(level, content);
    let mut surfaces = Surfaces::default();
    for (index, piece) in level.scenery.pieces.iter().enumerate() {
        surfaces.add_lit(piece, |face, normal| lighting.chart(index, face, normal));
    }
    info!(
        "raised `{}`: {} triangles",
        level.name,
        surfaces.triangle_count()
    );
    let mut light =
        Image::from_dynamic(lighting.picture.into(), false, RenderAssetUsages::default());
    light.sampler = ImageSampler::linear();
    Prepared {
        shape: surfaces.into_shape(),
        light,
        grid: lighting.layout.grid,
    }
}

impl Raiser<'_, '_> {
    fn raise(&mut self, stage: &Arc<Stage>, prepared: Prepared) {
        let level = &stage.level;
        let light = self.images.add(prepared.light);
        let coat = Coat::with(Finish::Scenery, light.clone());
        let scenery = Scenery {
            stage: stage.clone(),
            light,
            grid: prepared.grid,
        };
        let mut root = (self.commands).spawn((scenery, Transform::IDENTITY, Visibility::Hidden));
        if let Some(shape) = prepared.shape {
            root.with_child((Shaped(self.shapes.add(shape)), coat));
        }
        for vent in &level.scenery.vents {
            let (fount, place) = vent_of(vent);
            root.with_child((fount.decorative(), place));
        }
        for lamp in level.scenery.lamps.iter().filter(|lamp| lamp.halo_m > 0.0) {
            root.with_child(self.props.halo(lamp.at, lamp.halo_m, *lamp.colour));
        }
    }
}

fn show_level(
    mut levels: Query<(&Scenery, &mut Visibility)>,
    live: Live,
    mut probes: ResMut<Probes>,
) {
    for (scenery, mut visibility) in &mut levels {
        let is_here = scenery.stage.level.name == live.history().level();
        if visibility.set_if_neq(shown(is_here)) && is_here {
            (probes.light, probes.grid) = (scenery.light.clone(), scenery.grid);
        }
    }
}
