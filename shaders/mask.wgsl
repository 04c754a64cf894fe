// What a headset's optics hide. It is black, and nearer than anything else.

#import skerry::scene::view

@vertex
fn vertex(@location(0) corner: vec3f) -> @builtin(position) vec4f {
    return (view.clip_from_view * vec4f(corner.xy, -1.0, 1.0)).xyww;
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
