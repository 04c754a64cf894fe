// The depth of whatever casts a shadow from the spotlight.

#import skerry::scene::{Instance, placed, skin, stirred, view}

@vertex
fn vertex(
    instance: Instance,
    @location(0) corner: vec3f,
    @location(2) paint: vec4f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
    @location(8) bytes: vec2u,
) -> @builtin(position) vec4f {
    let position = placed(instance, vec4f(corner, 1.0) * skin(instance, joints, weights));
    // What glows casts none.
    return select(view.clip_from_world * vec4f(stirred(position.xyz, bytes.y), 1.0), vec4f(0.0, 0.0, -1.0, 1.0), paint.w > 0.0);
}
