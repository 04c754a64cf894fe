//! The lantern's flame, and the light that it gives while its shutter is open.

use bevy::prelude::*;

use crate::content::Library;
use crate::frame::FramePhase;
use crate::state::parts::{Lantern, Tool};
use crate::view::props::{PropMaker, shown};
use crate::view::render::{Spotlight, tint};
use crate::view::things::ToolShown;

const LANTERN_FLAME: Vec3 = Vec3::new(0.0, -0.12, 0.0);
const FLAME_LIGHT: Vec3 = Vec3::new(1.0, 0.5, 0.17);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_systems(Update, burn_lantern.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct LanternFlame;

fn dress(tool: On<ToolShown>, mut maker: PropMaker) {
    if tool.tool == Tool::Lantern {
        let halo = maker.props.halo(LANTERN_FLAME, 0.35, FLAME_LIGHT);
        maker.commands.spawn((
            halo,
            Spotlight(maker.library.look.lantern),
            LanternFlame,
            ChildOf(tool.model),
        ));
    }
}

fn burn_lantern(
    flame: Single<(&mut Spotlight, &mut Visibility, &ChildOf), With<LanternFlame>>,
    (lantern, library): (Single<&Lantern>, Res<Library>),
    mut commands: Commands,
) {
    let ((mut beam, mut visibility, body), is_open) =
        (flame.into_inner(), **lantern == Lantern::Open);
    beam.0 = library.look.lantern;
    visibility.set_if_neq(shown(is_open));
    commands
        .entity(body.parent())
        .insert(tint(FLAME_LIGHT * f32::from(is_open)));
}
