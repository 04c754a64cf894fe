// Stretches the part of a picture that the world was drawn to over the camera's target.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import skerry::scene::view

@group(1) @binding(0) var colour: texture_2d<f32>;
@group(1) @binding(1) var colour_sampler: sampler;
@group(1) @binding(2) var depth: texture_depth_multisampled_2d;

struct Pixel {
    @location(0) colour: vec4f,
#ifdef DEPTH
    @builtin(frag_depth) depth: f32,
#endif
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> Pixel {
    let at = min(in.uv * view.drawn_size, view.drawn_size - 0.5);
    var out: Pixel;
    out.colour = textureSampleLevel(colour, colour_sampler, at / vec2f(textureDimensions(colour)), 0.0);
#ifdef DEPTH
    out.depth = textureLoad(depth, vec2u(at), 0);
#endif
    return out;
}
