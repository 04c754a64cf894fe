//! Props, which scenes move, show and hide, and signs.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::LevelReader;
use crate::base::math::Pose;
use crate::content::animation::Animation;
use crate::content::look::Colour;
use crate::content::{ContentError, Origin};
use crate::state::ObjectId;

const SIGN_LINES: usize = 3;
const SIGN_CHARS: usize = 22;
/// Where a figure is looked at and heard from, above its feet.
const FACE_M: f32 = 1.4;

pub struct Prop {
    pub id: ObjectId,
    pub pose: Pose,
    pub prefab: Option<String>,
    pub animation: Option<Animation>,
    pub is_hidden: bool,
    pub look: PropLook,
    /// The kind of thing that fills it.
    pub takes: Option<String>,
    /// The width of its monitor.
    pub screen_m: Option<f32>,
    pub beam: Option<Beam>,
}

impl Prop {
    /// How far above its origin it is looked at and heard from.
    pub fn face_m(&self) -> f32 {
        FACE_M * f32::from(self.animation.is_some())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PropLook {
    #[default]
    Solid,
    Echo,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    pub length_m: f32,
    /// At its far end.
    pub width_m: f32,
    pub colour: Colour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropEntry {
    pub name: Spanned<String>,
    at: Vec3,
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    prefab: Option<Spanned<String>>,
    animation: Option<Spanned<String>>,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    look: PropLook,
    pub takes: Option<Spanned<String>>,
    screen_m: Option<f32>,
    beam: Option<Beam>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub text: String,
    pub at: Vec3,
    #[serde(default)]
    pub yaw: f32,
    pub width_m: f32,
    #[serde(default)]
    pub chalk: bool,
    /// With this, its text is a heading of one line, and this is written under it.
    pub shows: Option<Slate>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slate {
    Story,
    Finds,
    Watch,
}

impl Sign {
    /// Its face is twice as wide as it is high.
    pub const SIZE_PX: UVec2 = UVec2::new(640, 320);

    /// A note has the same room.
    pub(super) fn check_text(text: &str, origin: &Origin) -> Result<(), ContentError> {
        let fits = text.lines().count() <= SIGN_LINES
            && text.lines().all(|it| it.chars().count() <= SIGN_CHARS);
        fits.then_some(()).ok_or_else(|| {
            origin.error(format!(
                "there is room for {SIGN_LINES} lines of {SIGN_CHARS} characters"
            ))
        })
    }

    /// A slate leaves room for whatever it may come to say.
    pub fn slate_px() -> f32 {
        Self::text_px(&["_".repeat(SIGN_CHARS).as_str(); SIGN_LINES].join("\n"))
    }

    /// The lettering is as large as fits.
    pub fn text_px(text: &str) -> f32 {
        const MARGIN_PX: f32 = 50.0;
        const LARGEST_PX: f32 = 130.0;
        // A letter is about this share of its height wide, and a line this share high.
        const LETTER: Vec2 = Vec2::new(0.63, 1.3);
        let longest = text.lines().map(|line| line.chars().count()).max();
        let letters = Vec2::new(longest.unwrap_or(0) as f32, text.lines().count() as f32);
        ((Self::SIZE_PX.as_vec2() - MARGIN_PX) / (letters * LETTER))
            .min_element()
            .min(LARGEST_PX)
    }
}

impl LevelReader<'_> {
    pub fn prop(&self, entry: PropEntry) -> Result<Prop, ContentError> {
        let (source, content) = (self.source, self.content);
        let (id, origin) = self.names.id(&entry.name);
        let takes = entry.takes.as_ref();
        let takes = takes.map(|kind| source.look_up(kind, "kind of thing", &content.things));
        let takes = takes.transpose()?;
        let sizes_m = entry.beam.iter().flat_map(|it| [it.length_m, it.width_m]);
        if sizes_m.chain(entry.screen_m).any(|size_m| size_m <= 0.0) {
            return Err(origin.error("a screen or a beam needs some size"));
        }
        if takes.is_some_and(|(_, kind)| kind.tool.is_some()) {
            return Err(origin.error("a prop cannot take one of the player's tools"));
        }
        let prefab = match &entry.prefab {
            Some(name) => Some(source.look_up(name, "prefab", &content.prefabs)?.0),
            None => takes.map(|(_, kind)| &kind.prefab),
        };
        let animate = |name: &Spanned<String>| {
            let prefab = prefab.ok_or_else(|| origin.error("an `animation` needs a `prefab`"))?;
            let paths = content.files.list("animations", "toml");
            let (_, path) = source.look_up(name, "animation", &paths)?;
            Animation::read(&content.files.read(path)?, &content.prefabs[prefab])
        };

        Ok(Prop {
            id,
            pose: Pose::new(
                entry.at,
                Pose::turned(Vec3::new(entry.yaw, entry.pitch, 0.0).map(f32::to_radians)),
            ),
            animation: entry
                .animation
                .as_ref()
                .map(animate)
                .transpose()?
                .or_else(|| content.prefabs[prefab?].animation.clone()),
            prefab: prefab.cloned(),
            is_hidden: entry.hidden,
            look: entry.look,
            takes: takes.map(|(name, _)| name.clone()),
            screen_m: entry.screen_m,
            beam: entry.beam,
        })
    }

    pub fn sign(&self, sign: Spanned<Sign>) -> Result<(Sign, Origin), ContentError> {
        let (here, sign) = (self.source.at(sign.span()), sign.into_inner());
        Sign::check_text(&sign.text, &here)?;
        if sign.shows.is_some() && sign.text.lines().count() > 1 {
            return Err(here.error("a sign that `shows` something has one line of `text`"));
        }
        match sign.width_m > 0.0 {
            true => Ok((sign, here)),
            false => Err(here.error("a sign needs some width")),
        }
    }
}
