// A panel's picture, unlit, in the colours that it was drawn in.

#import skerry::scene::{Instance, view, placed, tint, unveiled, way_to}
#ifdef LETTER
#import skerry::drawn::{across_fovea, fovea_share, is_in_front, uv_of}
#endif

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) backlight: vec3f,
    @location(3) on_screen: vec4f,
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
    let clip = view.clip_from_world * position;
    return Varying(clip, position.xyz, uv.xy, backlight, clip);
}

@fragment
fn fragment(in: Varying, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // Half a level sharper than the default, which blurs lettering more than it needs to.
    let face = textureSampleBias(picture, picture_sampler, in.uv, -0.5).rgb;
    let colour = select(vec3f(0.005, 0.008, 0.014), face * in.backlight, is_front);
    var cover = 1.0;
#ifdef LETTER
    // Its edges, and whatever is in a sharp fovea, are left to the copy that had MSAA.
    let inside = saturate((0.5 - abs(in.uv - 0.5)) / fwidth(in.uv) - 0.5);
    let sharpness = fovea_share(across_fovea(uv_of(in.on_screen))) * view.fovea_sharpness;
    cover = inside.x * inside.y * (1.0 - sharpness) * f32(is_in_front(in.on_screen));
#endif
    return vec4f(colour * unveiled(way_to(in.position)), 1.0) * cover;
}
