//! The gunners' mortars, which stand at their posts while the player has let gunners in.

use bevy::prelude::*;

use super::follow::LevelBegan;
use super::props::{PropMaker, shown};
use crate::frame::{FramePhase, Live};
use crate::state::parts::Consent;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(mount)
        .add_systems(Update, show.in_set(FramePhase::Draw));
}

#[derive(Component)]
struct MortarModel;

fn mount(
    _: On<LevelBegan>,
    old: Query<Entity, With<MortarModel>>,
    live: Live,
    mut maker: PropMaker,
) {
    old.iter()
        .for_each(|entity| maker.commands.entity(entity).despawn());
    for post in &live.stage().level.posts {
        maker.spawn(
            "mortar",
            (
                MortarModel,
                Transform::from_translation(post.at),
                Visibility::Hidden,
            ),
        );
    }
}

fn show(mut mortars: Query<&mut Visibility, With<MortarModel>>, live: Live) {
    let are_manned = live.history().harbour().consent != Consent::NoGunners;
    mortars
        .iter_mut()
        .for_each(|mut it| _ = it.set_if_neq(shown(are_manned)));
}
