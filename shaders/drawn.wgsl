// Where each part of the picture is in the textures that the world was drawn to. See src/view/render/foveation.rs.

#define_import_path skerry::drawn

#import skerry::scene::view

const BLEND = 0.1;

@group(2) @binding(0) var drawn_depth: texture_depth_multisampled_2d;

fn across_fovea(uv: vec2f) -> vec2f {
    return (uv - view.fovea.xy) * view.fovea.zw;
}

// From 0 outside the fovea to 1 well inside it.
fn fovea_share(across: vec2f) -> f32 {
    let inside = saturate((0.5 - abs(across - 0.5)) / BLEND);
    return inside.x * inside.y;
}

// The pixel for a place in the whole view, which is row 0, or in the fovea, which is row 1.
fn pixel_in(row: f32, across: vec2f) -> vec2f {
    let size = view.region_size;
    return clamp(across * size, vec2f(0.5), size - 0.5) + vec2f(0.0, size.y * row);
}

fn depth_at(uv: vec2f) -> f32 {
    let across = across_fovea(uv);
    let is_in_fovea = fovea_share(across) > 0.0;
    return textureLoad(drawn_depth, vec2u(pixel_in(f32(is_in_fovea), select(uv, across, is_in_fovea))), 0);
}

fn uv_of(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// A panel is tested against a coarser copy of itself, and must win by more than that copy's steps in depth.
fn is_in_front(clip: vec4f) -> bool {
    return clip.z / clip.w * (1.0 + 2.5 / view.region_size.y) >= depth_at(uv_of(clip));
}
