//! The level's signs, and the writing on notes.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::slates::Slates;
use super::style::{self, Fonts};
use super::{Panel, PanelMaker};
use crate::base::math::{Place, Pose};
use crate::content::Library;
use crate::content::language::Phrase;
use crate::content::level::{Level, Sign};
use crate::frame::{FramePhase, Live};
use crate::state::parts::{Inscription, Thing};
use crate::view::follow::LevelBegan;
use crate::view::render::tint;

/// A sign has a steady light of its own, so that it can be read wherever it hangs.
const LAMPLIGHT: Vec3 = Vec3::new(0.62, 0.53, 0.42);
const CANDLELIGHT: Vec3 = Vec3::new(0.42, 0.37, 0.3);
const INK: Color = Color::srgb(0.1, 0.11, 0.2);
/// Clear of the paper, so that the two do not fight over depth.
const INK_M: f32 = 0.0005;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(hang_signs)
        .add_systems(Update, chalk_up.in_set(FramePhase::Draw))
        .add_observer(write_note)
        .add_observer(clear_note);
}

/// It has the index of its sign among the level's.
#[derive(Component)]
struct Hung(usize);

fn hang_signs(
    _: On<LevelBegan>,
    hung: Query<(Entity, &Panel), With<Hung>>,
    (live, fonts, slates): (Live, Res<Fonts>, Slates),
    mut maker: PanelMaker,
) {
    for (entity, panel) in &hung {
        for entity in [panel.page, panel.camera, entity] {
            maker.commands.entity(entity).despawn();
        }
    }
    for (index, (sign, _)) in live.stage().level.signs.iter().enumerate() {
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

        let page = (
            page,
            BackgroundColor(ground),
            BorderColor::all(rim),
            children![lettering(&live.stage().level, index, &slates, &fonts)],
        );
        let pose = Place::new(sign.at, sign.yaw.to_radians()).pose();
        (maker.spawn(Sign::SIZE_PX, sign.width_m, page)).insert((
            Hung(index),
            Transform::from(pose),
            tint(LAMPLIGHT),
        ));
    }
}

fn lettering(level: &Level, index: usize, slates: &Slates, fonts: &Fonts) -> impl Bundle + use<> {
    let own = level.sign_phrase(index).unwrap_or_default();
    let (size_px, words) = match level.signs[index].0.shows {
        Some(slate) => (Sign::slate_px(), Phrase::lines([own, slates.lines(slate)])),
        None => (Sign::text_px(&fonts.say(&own)), own),
    };
    (
        fonts.body(words, size_px, style::CREAM),
        TextLayout::no_wrap().with_justify(Justify::Center),
    )
}

/// The saves are read, and the chapters loaded, after the signs have been hung.
fn chalk_up(
    mut hung: Query<(&Hung, &mut Panel)>,
    (live, fonts, slates): (Live, Res<Fonts>, Slates),
    mut loaded: Local<usize>,
    mut commands: Commands,
) {
    if !slates.have_news(&mut loaded) {
        return;
    }
    for (&Hung(index), mut panel) in &mut hung {
        let level = &live.stage().level;
        if level
            .signs
            .get(index)
            .is_some_and(|(it, _)| it.shows.is_some())
        {
            panel
                .rewrite(&mut commands)
                .with_child(lettering(level, index, &slates, &fonts));
        }
    }
}

/// On a thing with a note: its panel.
#[derive(Component)]
struct WrittenOn(Entity);

/// The writing is on the thing's top face, and reads from its +Z side.
fn write_note(
    added: On<Add, Inscription>,
    things: Query<(&Thing, &Inscription)>,
    (library, fonts, live): (Res<Library>, Res<Fonts>, Live),
    mut maker: PanelMaker,
) -> Result {
    let (thing, Inscription(text)) = things.get(added.entity)?;
    let kind = &library.things[&thing.kind];
    let size = kind.hull.size();
    let top_m = kind
        .hull
        .hull()
        .points()
        .iter()
        .map(|it| it.y)
        .fold(f32::MIN, f32::max);
    let page = Node {
        width: percent(100),
        height: percent(100),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    };
    // It may have been carried from another level.
    let mut notes = live
        .stages()
        .iter()
        .map(|it| &it.level)
        .chain([&live.stage().level])
        .flat_map(Level::notes);
    let note = notes
        .find(|(original, _)| original == text)
        .map_or_else(|| Phrase::verbatim(text), |(_, it)| it);
    let words = fonts.body(note.clone(), Sign::text_px(&fonts.say(&note)), INK);
    let page = (
        page,
        BackgroundColor(style::CREAM),
        children![(words, TextLayout::no_wrap())],
    );
    let pose = Pose::new(
        kind.centre_of_mass.with_y(top_m + INK_M),
        Quat::from_rotation_x(-FRAC_PI_2),
    );
    let mut panel = maker.spawn(Sign::SIZE_PX, size.x.min(size.z * 2.0) * 0.96, page);
    let panel = panel
        .insert((
            Transform::from(pose),
            tint(CANDLELIGHT),
            ChildOf(added.entity),
        ))
        .id();
    maker.commands.entity(added.entity).insert(WrittenOn(panel));
    Ok(())
}

fn clear_note(
    gone: On<Remove, WrittenOn>,
    notes: Query<&WrittenOn>,
    panels: Query<&Panel>,
    mut commands: Commands,
) {
    for panel in panels.iter_many(notes.get(gone.entity).map(|it| it.0)) {
        commands.entity(panel.page).despawn();
        commands.entity(panel.camera).despawn();
    }
}
