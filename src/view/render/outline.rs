//! Outlines. A mesh's back faces are drawn again in a flat colour, moved aside each way. That needs neither smooth
//! normals nor a pass of its own, and whatever hides the mesh hides its outline too.

use bevy::prelude::*;

use super::shown::DrawItem;
use super::{ShaderKind, tint};

/// `shaders/outline.wgsl` has the same.
const WIDEST_RAD: f32 = 0.01;

/// This entity and its children are outlined, unless it has no width.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Outlined {
    pub colour: Vec3,
    pub width_rad: f32,
}

pub(super) fn outline_copies(item: &DrawItem, outline: Outlined) -> [DrawItem; 4] {
    let width = (outline.width_rad / WIDEST_RAD * f32::from(i8::MAX)) as i8;
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(right, up)| DrawItem {
        shader_kind: ShaderKind::Outline,
        tag: tint(outline.colour).0,
        reflection: [right * width, up * width, 0, 0].map(i8::cast_unsigned),
        ..*item
    })
}
