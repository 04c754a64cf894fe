//! Light tracks.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::{Cutscenes, Whereabouts};
use crate::state::parts::Cutscene;
use crate::view::props::{PropMaker, shown};
use crate::view::render::{PointLight, tint};

/// A halo is as bright as a lamp's at this power, and no more than twice that at any.
const USUAL_POWER: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(rig_lights);
}

/// The light of the track with this index, in its parent's scene.
#[derive(Component)]
pub(super) struct Lit(usize);

fn rig_lights(added: On<Add, Cutscene>, scenes: Query<&Cutscene>, mut maker: PropMaker) -> Result {
    let library = maker.library.clone();
    let tracks = &library.timelines[&scenes.get(added.entity)?.timeline].light;
    for (index, track) in tracks.iter().enumerate() {
        let halo = maker
            .props
            .halo(Vec3::ZERO, track.halo_m.max(0.001), Vec3::ZERO);
        (maker.commands).spawn((
            halo,
            PointLight::default(),
            Lit(index),
            ChildOf(added.entity),
        ));
    }
    Ok(())
}

pub(super) fn shine(
    scenes: Cutscenes,
    whereabouts: Whereabouts,
    mut lights: Query<(
        &Lit,
        &ChildOf,
        &mut PointLight,
        &mut MeshTag,
        &mut Transform,
        &mut Visibility,
    )>,
) {
    let begun = scenes.begun();
    for (lit, scene, mut glow, mut tag, mut transform, mut visibility) in &mut lights {
        let showing = begun.iter().find(|it| it.entity == scene.parent());
        let shining = showing.and_then(|showing| {
            let track = &showing.timeline.light[lit.0];
            let power = Some(track.power.at(showing.time_s)).filter(|&power| power > 0.0)?;
            Some((
                track,
                power,
                whereabouts.origin(showing.cast_as(&track.role))?,
            ))
        });
        visibility.set_if_neq(shown(shining.is_some()));
        if let Some((track, power, origin)) = shining {
            (glow.colour, glow.reach_m) = (*track.colour * power, track.reach_m);
            *tag = tint(*track.colour * (power / USUAL_POWER).min(2.0));
            transform.translation = origin * track.at;
        }
    }
}
