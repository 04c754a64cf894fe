// Stretches the world over the camera's target, and blends the fovea in.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import skerry::drawn::{across_fovea, fovea_share, pixel_in}
#import skerry::scene::view

@group(1) @binding(0) var colour: texture_2d<f32>;
@group(1) @binding(1) var colour_sampler: sampler;

fn drawn(row: f32, across: vec2f) -> vec4f {
    return textureSampleLevel(colour, colour_sampler, pixel_in(row, across) / view.texture_size, 0.0);
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4f {
    let across = across_fovea(in.uv);
    let share = fovea_share(across);
    var out = drawn(f32(share > 0.0), select(in.uv, across, share > 0.0));
    if share > 0.0 && share < 1.0 {
        out = mix(drawn(0.0, in.uv), out, share);
    }
    return out;
}
