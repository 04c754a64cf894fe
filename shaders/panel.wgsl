// A panel's picture, unlit, in the colours that it was drawn in.

#import bevy_pbr::{mesh_functions, mesh_view_bindings::view}
#import skerry::scene::{tint, unveiled, way_to}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) backlight: vec3f,
}

@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) corner: vec3f,
    @location(1) uv: vec2f,
) -> Varying {
    let position = mesh_functions::get_world_from_local(instance) * vec4f(corner, 1.0);
    let tag = mesh_functions::get_tag(instance);
    let backlight = select(tint(tag), vec3f(1.0), tag == 0u);
    return Varying(view.clip_from_world * position, position.xyz, uv, backlight);
}

@fragment
fn fragment(in: Varying, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // Half a level sharper than the default, which blurs lettering more than it needs to.
    let face = textureSampleBias(picture, picture_sampler, in.uv, -0.5).rgb;
    let colour = select(vec3f(0.005, 0.008, 0.014), face * in.backlight, is_front);
    return vec4f(colour * unveiled(way_to(in.position)), 1.0);
}
