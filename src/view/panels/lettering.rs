//! Text on a panel. Each piece keeps its phrase, so that it can change language, and is set smaller until it fits.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::text::{FontCx, TextLayoutInfo};
use bevy::ui::UiGlobalTransform;
use fontique::{Script, ScriptExt};

use super::Panel;
use super::style::BRASS;
use crate::content::language::{Language, Phrase};
use crate::frame::FramePhase;
use crate::view::language::{ActiveLanguage, ChooseLanguage};

/// Text that spills out of its place is made this much smaller on each frame, but never under this scale.
const SHRINK: f32 = 0.9312;
const LEAST_SCALE: f32 = 0.4;
/// Layout rounds to whole pixels, and a letter may overhang its own place.
const SLACK_PX: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let translate = translate.run_if(resource_changed::<ActiveLanguage>);
    app.init_resource::<Fonts>()
        .add_systems(Startup, fall_back)
        .add_systems(
            Update,
            translate.after(ChooseLanguage).before(FramePhase::Draw),
        )
        .add_systems(Last, fit.before(super::draw_changed_panels));
}

/// On each piece of text.
#[derive(Component)]
pub struct Lettering {
    phrase: Phrase,
    is_heading: bool,
    size_px: f32,
    /// Of that size.
    pub scale: f32,
}

#[derive(Resource)]
pub struct Fonts {
    language: Arc<Language>,
    body: Handle<Font>,
    heading: Handle<Font>,
    /// Each language's own, by its digest. None is ever dropped, because Bevy would then forget the fallbacks.
    loaded: HashMap<u64, Handle<Font>>,
    own: Option<Handle<Font>>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let mut load = |bytes: &[u8]| world.add_asset(Font::from_bytes(bytes.to_vec()));
        Self {
            body: load(dejavu::sans_condensed::bold()),
            heading: load(dejavu::serif::bold()),
            language: world.resource::<ActiveLanguage>().0.clone(),
            loaded: default(),
            own: None,
        }
    }
}

impl Fonts {
    pub fn body<P: Into<Phrase>>(
        &self,
        phrase: P,
        size_px: f32,
        colour: Color,
    ) -> impl Bundle + use<P> {
        self.lettered(
            Lettering {
                phrase: phrase.into(),
                is_heading: false,
                size_px,
                scale: 1.0,
            },
            colour,
        )
    }

    pub fn heading<P: Into<Phrase>>(&self, phrase: P, size_px: f32) -> impl Bundle + use<P> {
        self.lettered(
            Lettering {
                phrase: phrase.into(),
                is_heading: true,
                size_px,
                scale: 1.0,
            },
            BRASS,
        )
    }

    pub fn say(&self, phrase: &Phrase) -> String {
        self.language.say(phrase.clone())
    }

    fn lettered(&self, lettering: Lettering, colour: Color) -> impl Bundle + use<> {
        (
            Text(self.say(&lettering.phrase)),
            self.font_of(&lettering),
            lettering,
            TextColor(colour),
            Pickable::IGNORE,
        )
    }

    fn font_of(&self, lettering: &Lettering) -> TextFont {
        let usual = if lettering.is_heading {
            &self.heading
        } else {
            &self.body
        };
        TextFont {
            font: self.own.as_ref().unwrap_or(usual).clone().into(),
            font_size: FontSize::Px(lettering.size_px * lettering.scale),
            ..default()
        }
    }
}

/// A language's own font need not have the arrows and signs.
fn fall_back(fonts: Res<Fonts>, assets: Res<Assets<Font>>, mut context: ResMut<FontCx>) -> Result {
    let data = assets
        .get(&fonts.body)
        .ok_or("the usual font is missing")?
        .data
        .clone();
    let families = context.collection.register_fonts(data, None);
    for &(script, _) in Script::all_samples() {
        context
            .collection
            .append_fallbacks(script, families.iter().map(|&(id, _)| id));
    }
    Ok(())
}

fn translate(
    (active, mut fonts, mut assets): (Res<ActiveLanguage>, ResMut<Fonts>, ResMut<Assets<Font>>),
    mut texts: Query<(&mut Lettering, &mut Text, &mut TextFont)>,
    mut panels: Query<&mut Panel>,
) {
    let own = active.font.as_ref().map(|bytes| {
        let loaded = fonts.loaded.entry(xxhash_rust::xxh3::xxh3_64(bytes));
        loaded
            .or_insert_with(|| assets.add(Font::from_bytes(bytes.to_vec())))
            .clone()
    });
    (fonts.language, fonts.own) = (active.0.clone(), own);
    for (mut lettering, mut text, mut font) in &mut texts {
        lettering.scale = 1.0;
        (text.0, *font) = (fonts.say(&lettering.phrase), fonts.font_of(&lettering));
    }
    panels.iter_mut().for_each(|mut it| it.redraw());
}

/// Where text spills out of a node, all the text in that node shrinks. The panel keeps its last picture meanwhile.
fn fit(
    mut panels: Query<&mut Panel>,
    nodes: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut texts: Query<(&mut Lettering, &mut TextFont, &TextLayoutInfo)>,
    (families, parents, fonts): (Query<&Children>, Query<&ChildOf>, Res<Fonts>),
) {
    let room_in = |entity| {
        let (node, at) = nodes.get(entity).ok()?;
        let whole = Rect::from_center_size(at.translation, node.size);
        Some(Rect {
            min: whole.min + node.border.min_inset + node.padding.min_inset * Vec2::X,
            max: whole.max - node.border.max_inset - node.padding.max_inset * Vec2::X,
        })
    };
    for mut panel in panels.iter_mut().filter(|it| it.drawings_left > 0) {
        let spilt = families.iter_descendants(panel.page).filter_map(|entity| {
            let (corner, (.., layout)) = (room_in(entity)?.min, texts.get(entity).ok()?);
            let letters = layout
                .glyphs
                .iter()
                .map(|it| Rect::from_center_size(corner + it.position, it.atlas_info.rect.size()));
            let inked = letters
                .filter(|it| it.size().min_element() > SLACK_PX)
                .reduce(|all, it| all.union(it))?;
            let holds = |room: Rect| room.contains(inked.min) && room.contains(inked.max);
            parents
                .iter_ancestors(entity)
                .find(|&it| room_in(it).is_some_and(|room| !holds(room.inflate(SLACK_PX))))
        });
        let mut crowded = Vec::from_iter(spilt.flat_map(|it| families.iter_descendants(it)));
        crowded.sort();
        crowded.dedup();
        panel.is_fitting = false;
        let mut crowded = texts.iter_many_mut(crowded);
        while let Some((mut lettering, mut font, _)) = crowded.fetch_next() {
            if lettering.scale > LEAST_SCALE {
                lettering.scale *= SHRINK;
                (*font, panel.is_fitting) = (fonts.font_of(&lettering), true);
            }
        }
    }
}
