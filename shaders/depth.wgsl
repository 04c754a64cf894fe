// Copies one sample of each pixel's depth to where the runtime reads it.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import skerry::drawn::depth_at

@fragment
fn fragment(in: FullscreenVertexOutput) -> @builtin(frag_depth) f32 {
    return depth_at(in.uv);
}
