// Copies one sample of each pixel's depth to where the runtime reads it.

@group(0) @binding(0) var depth: texture_depth_multisampled_2d;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(depth, vec2u(pixel.xy), 0);
}
