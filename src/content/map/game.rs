//! What TrenchBroom needs to know of Skerry: a game configuration, entity definitions and textures.

use std::io::Cursor;

use bevy::prelude::*;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::classes::{self, Class, Role, ValueKind};
use super::translation::UNITS_A_METRE;
use crate::content::Content;
use crate::content::look::Paint;

/// Each file's path in the game's folder, and its bytes.
pub fn game_files(content: &Content) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let config = json!({
        "version": 9,
        "name": "Skerry",
        "fileformats": [{ "format": "Valve" }, { "format": "Standard" }, { "format": "Quake2" }, { "format": "Quake2 (Valve)" }],
        "filesystem": { "searchpath": ".", "packageformat": { "extension": ".zip", "format": "zip" } },
        "materials": { "root": "textures", "extensions": [".png"] },
        "entities": { "definitions": ["Skerry.fgd"], "defaultcolor": "0.6 0.6 0.6 1.0" },
        "tags": {
            "brush": [{ "name": "Trigger", "attribs": ["transparent"], "match": "classname", "pattern": "trigger_*" }],
            "brushface": [],
        },
    });
    let mut files = vec![
        ("GameConfig.cfg".into(), serde_json::to_vec_pretty(&config)?),
        ("Skerry.fgd".into(), definitions(content).into_bytes()),
    ];
    // A paint's name is a stranger's text, and here it becomes a path.
    let is_plain = |name: &String| {
        name.chars()
            .all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    for (name, paint) in content
        .look
        .paints
        .iter()
        .filter(|(name, _)| is_plain(name))
    {
        let mut png = Cursor::new(Vec::new());
        swatch(paint).write_to(&mut png, ImageFormat::Png)?;
        files.push((format!("textures/skerry/{name}.png"), png.into_inner()));
    }
    Ok(files)
}

/// A metre square, with a line along two edges to judge size by.
fn swatch(paint: &Paint) -> RgbImage {
    RgbImage::from_fn(UNITS_A_METRE as u32, UNITS_A_METRE as u32, |x, y| {
        let shade = if x == 0 || y == 0 { 0.6 } else { 1.0 };
        Rgb(Srgba::from(LinearRgba::from_vec3(*paint.colour * shade)).to_u8_array_no_alpha())
    })
}

fn definitions(content: &Content) -> String {
    let world = format!(
        "@SolidClass = worldspawn : \"The level\"\n[\n\tmessage(string) : \"Its title\"\n\t\
         sea_m(string) : \"The height of the sea, in metres\"\n\t\
         units_per_metre(integer) : \"Units to a metre\" : {UNITS_A_METRE}\n]\n"
    );
    classes::all(content).iter().fold(world, |above, class| {
        format!("{above}\n{}", definition(class, content))
    })
}

fn definition(class: &Class, content: &Content) -> String {
    let colour = match class.role {
        Role::Start => "90 220 160",
        Role::Enemy | Role::Waypoint | Role::Cover => "255 110 60",
        Role::Light => "255 220 120",
        Role::Prefab | Role::Thing | Role::Fixture => "170 170 170",
        _ => "120 180 255",
    };
    let heading = match class.role {
        Role::Trigger => format!("@SolidClass color({colour})"),
        _ => {
            // The editor has Z up, and an entity at rest faces along X.
            let [a, b] = bounds_m(class, content)
                .map(|it| Vec3::new(-it.z, -it.x, it.y) * UNITS_A_METRE as f32);
            let least = (a.min(b) + 0.01).floor().as_ivec3();
            let most = (a.max(b) - 0.01).ceil().as_ivec3().max(least + 2);
            format!(
                "@PointClass size({} {} {}, {} {} {}) color({colour})",
                least.x, least.y, least.z, most.x, most.y, most.z
            )
        }
    };
    let mut keys = Vec::from_iter(
        class
            .role
            .is_named()
            .then(|| "targetname(target_source) : \"Its name\"".to_owned()),
    );
    match class.role {
        Role::Light => keys.push("_color(color255) : \"Its colour\" : \"255 200 144\"".into()),
        Role::Waypoint
        | Role::Cover
        | Role::Post
        | Role::Pickup
        | Role::Scene
        | Role::Objective => {}
        _ => keys.push("angle(integer) : \"The way that it faces\" : 0".into()),
    }
    keys.extend(
        class
            .keys()
            .iter()
            .map(|&(key, kind, default, help)| match kind {
                ValueKind::Link => format!("{key}(target_destination) : \"{help}\""),
                ValueKind::Whole | ValueKind::Flag => {
                    format!("{key}(integer) : \"{help}\" : {default}")
                }
                ValueKind::Number => format!("{key}(float) : \"{help}\" : \"{default}\""),
                ValueKind::Text | ValueKind::Names => {
                    format!("{key}(string) : \"{help}\" : \"{default}\"")
                }
            }),
    );
    let keys = keys
        .iter()
        .fold(String::new(), |above, key| format!("{above}\t{key}\n"));
    format!("{heading} = {0} : \"{0}\"\n[\n{keys}]\n", class.name)
}

/// Two far corners of its box, in its own space.
fn bounds_m(class: &Class, content: &Content) -> [Vec3; 2] {
    let standing = |radius_m: f32, height_m| {
        [
            Vec3::new(-radius_m, 0.0, -radius_m),
            Vec3::new(radius_m, height_m, radius_m),
        ]
    };
    let pieces = class
        .prefab
        .iter()
        .flat_map(|name| &content.prefabs[name].model.pieces);
    let corners = pieces.flat_map(|piece| piece.triangles().flatten());
    let modelled = corners
        .map(|it| [it, it])
        .reduce(|[least, most], [it, _]| [least.min(it), most.max(it)]);
    modelled.unwrap_or_else(|| match class.role {
        Role::Start => standing(content.tuning.body.radius_m, content.tuning.body.height_m),
        Role::Enemy => standing(
            content.archetypes[&class.subject].body.radius_m,
            content.archetypes[&class.subject].body.height_m,
        ),
        _ => standing(0.2, 0.4),
    })
}
