//! A mesh's material: its shader, its texture and its tint.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

/// Which shader a mesh is drawn with. Those that hide what is behind them are drawn in this order,
/// which leaves the sea and the sky only the pixels that nothing else has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShaderKind {
    /// What a headset's optics hide.
    Mask,
    Panel,
    /// Painted meshes that move, and are lit by the probes.
    #[default]
    Figure,
    /// Painted meshes with a lightmap, which lie where they were built.
    Scenery,
    /// A figure's back faces, in a flat colour.
    Outline,
    Sea,
    Sky,
    /// A panel that must be read. Only the hands hide it, and the fade at a wall does not.
    Overlay,
    /// A figure as pale light.
    Echo,
    /// The same, seen through whatever it is inside.
    Phantom,
    /// A lamp's reflection in the sea.
    Glint,
    /// A shaft of light.
    Beam,
    /// The glow in the air round a light.
    Halo,
    /// A particle, or a sign in the air.
    Sprite,
    /// The sign of an attack. Like a panel, it always has the target's own resolution.
    Warning,
}

impl ShaderKind {
    pub(super) const ALL: [Self; 15] = {
        use ShaderKind::*;
        [
            Mask, Panel, Figure, Scenery, Outline, Sea, Sky, Overlay, Echo, Phantom, Glint, Beam,
            Halo, Sprite, Warning,
        ]
    };

    pub(super) fn is_blended(self) -> bool {
        self >= Self::Echo
    }

    /// Those that are drawn after the world, when that is coarser than the target.
    pub(super) const LETTERED: [Self; 3] = [Self::Panel, Self::Overlay, Self::Warning];

    /// Whether its meshes are closed, so that a face turned away is never seen.
    pub(super) fn is_solid(self) -> bool {
        matches!(
            self,
            Self::Figure | Self::Scenery | Self::Outline | Self::Echo | Self::Phantom
        )
    }

    /// Whether its shader takes the corners beyond the mesh's own bounds.
    pub(super) fn is_boundless(self) -> bool {
        matches!(
            self,
            Self::Mask | Self::Sea | Self::Sky | Self::Glint | Self::Beam
        )
    }
}

#[derive(Component, Clone, Default)]
pub struct RenderMaterial {
    pub shader_kind: ShaderKind,
    /// A panel's face or a lightmap. Whatever has none gets the level's probes.
    pub texture: Option<Handle<Image>>,
}

impl RenderMaterial {
    pub fn of(shader_kind: ShaderKind) -> Self {
        let texture = None;
        Self {
            shader_kind,
            texture,
        }
    }

    pub fn with(shader_kind: ShaderKind, texture: Handle<Image>) -> Self {
        let texture = Some(texture);
        Self {
            shader_kind,
            texture,
        }
    }
}

/// The colour of a halo, or of a figure's glowing paint, as the shaders' `tint` unpacks it.
pub fn tint(colour: Vec3) -> MeshTag {
    const BRIGHTEST: f32 = 8.0;
    let [r, g, b] = (colour / BRIGHTEST)
        .to_array()
        .map(|c| (c.clamp(0.0, 1.0).sqrt() * 1023.0) as u32);
    MeshTag(1 << 30 | b << 20 | g << 10 | r)
}

/// A [`tint`] for a pointer's beam, which the fade at a wall spares as it does the menu.
pub fn pointer_tint(colour: Vec3) -> MeshTag {
    MeshTag(1 << 31 | tint(colour).0)
}

/// A colour to wash over the whole of a figure, and how strongly, from 0 to 1.
pub fn wash(colour: Vec3, strength: f32) -> MeshTag {
    let bytes = colour
        .extend(strength * 0.5)
        .to_array()
        .map(|part| (part.clamp(0.0, 1.0) * 127.0) as u8);
    MeshTag(1 << 31 | u32::from_le_bytes(bytes))
}
