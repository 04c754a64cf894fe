// A panel's picture, unlit, in the colours that it was drawn in.

#import skerry::scene::{Instance, view, placed, tint, unveiled, way_to}

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) backlight: vec3f,
}

@vertex
fn vertex(
    instance: Instance,
    @location(0) corner: vec3f,
    @location(3) uv: vec4f,
) -> Varying {
    let position = placed(instance, corner);
    let tag = instance.tag;
    let backlight = select(tint(tag), vec3f(1.0), tag == 0u);
    var clip = view.clip_from_world * position;
#ifdef LETTER
    // It is drawn over a coarser copy of itself, and must win by more than that copy's steps in depth.
    clip.z *= 1.0 + 2.5 / view.drawn_size.y;
#endif
    return Varying(clip, position.xyz, uv.xy, backlight);
}

@fragment
fn fragment(in: Varying, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // Half a level sharper than the default, which blurs lettering more than it needs to.
    let face = textureSampleBias(picture, picture_sampler, in.uv, -0.5).rgb;
    let colour = select(vec3f(0.005, 0.008, 0.014), face * in.backlight, is_front);
    return vec4f(colour * unveiled(way_to(in.position)), 1.0);
}
