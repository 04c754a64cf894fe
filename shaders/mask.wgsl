// What a headset's optics hide, or what the fovea covers. It is black, and nearer than anything else.

#import skerry::scene::{Instance, placed, view}

@vertex
fn vertex(instance: Instance, @location(0) corner: vec3f) -> @builtin(position) vec4f {
    return (view.clip_from_view * vec4f(placed(instance, corner).xy, -1.0, 1.0)).xyww;
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
