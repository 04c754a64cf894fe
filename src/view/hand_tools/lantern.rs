//! The lantern's flame, and the light that it gives while its shutter is open.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use crate::frame::FramePhase;
use crate::state::parts::{Lantern, Tool};
use crate::view::props::PropMaker;
use crate::view::render::{PointLight, tint};
use crate::view::things::ToolShown;

const LANTERN_FLAME: Vec3 = Vec3::new(0.0, -0.12, 0.0);
const LANTERN_LIGHT: Vec3 = Vec3::new(1.0, 0.5, 0.17);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, burn_lantern.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct LanternFlame;

fn dress(shown: On<ToolShown>, mut maker: PropMaker) {
    if shown.tool == Tool::Lantern {
        let halo = maker.props.halo(LANTERN_FLAME, 0.35, Vec3::ZERO);
        maker.commands.spawn((
            halo,
            PointLight::default(),
            LanternFlame,
            ChildOf(shown.model),
        ));
    }
}

fn burn_lantern(
    flame: Single<(&mut PointLight, &mut MeshTag, &ChildOf), With<LanternFlame>>,
    lantern: Single<&Lantern>,
    mut commands: Commands,
) {
    let (mut glow, mut halo, body) = flame.into_inner();
    let light = LANTERN_LIGHT * f32::from(**lantern == Lantern::Open);
    *glow = PointLight {
        colour: light * 1.1,
        reach_m: 6.0,
    };
    *halo = tint(light);
    commands.entity(body.parent()).insert(tint(light));
}
