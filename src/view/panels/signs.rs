//! The level's signs.

use bevy::prelude::*;

use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::Place;
use crate::content::level::Sign;
use crate::frame::Live;
use crate::view::follow::LevelBegan;
use crate::view::render::tint;

/// A sign has a steady light of its own, so that it can be read wherever it hangs.
const LAMPLIGHT: Vec3 = Vec3::new(0.62, 0.53, 0.42);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(hang_signs);
}

#[derive(Component)]
struct Hung;

fn hang_signs(
    _: On<LevelBegan>,
    hung: Query<(Entity, &Panel), With<Hung>>,
    (live, fonts): (Live, Res<Fonts>),
    mut maker: PanelMaker,
) {
    for (entity, panel) in &hung {
        for entity in [panel.page, panel.camera, entity] {
            maker.commands.entity(entity).despawn();
        }
    }
    for (sign, _) in &live.stage().level.signs {
        let (ground, rim) = match sign.chalk {
            true => (Color::srgb(0.13, 0.15, 0.16), Color::srgb(0.45, 0.33, 0.2)),
            false => (Color::srgb(0.1, 0.2, 0.33), style::CREAM),
        };
        let page = Node {
            width: percent(100),
            height: percent(100),
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            border: UiRect::all(px(10)),
            ..default()
        };
        let layout = TextLayout::no_wrap().with_justify(Justify::Center);
        let words = fonts.body(&sign.text, sign.text_px(), style::CREAM);
        let page = (
            page,
            BackgroundColor(ground),
            BorderColor::all(rim),
            children![(words, layout)],
        );
        let pose = Place::new(sign.at, sign.yaw.to_radians()).pose();
        (maker.spawn(Sign::SIZE_PX, sign.width_m, page)).insert((
            Hung,
            Transform::from(pose),
            tint(LAMPLIGHT),
        ));
    }
}
