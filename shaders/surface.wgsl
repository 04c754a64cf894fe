// Painted shapes. Scenery brings its light in its vertices (BAKED); figures are lit here.

#import bevy_pbr::{mesh_functions, mesh_view_bindings::view}
#import skerry::scene::{scene, finish, hash, haze, light_from, noise, sky, tint, way_to}

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The colour, then the glow.
    @location(2) paint: vec4f,
    // A position on the face in metres, then the size of a block.
    @location(3) courses: vec4f,
    // The baked light, then the sheen.
    @location(4) light: vec4f,
}

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) paint: vec4f,
    @location(3) courses: vec4f,
    // At the centroid, because MSAA would otherwise take it from beyond a thin face's edge.
    @location(4) @interpolate(perspective, centroid) light: vec4f,
    @location(5) @interpolate(perspective, centroid) air: vec4f,
}

fn live_light(position: vec3f, normal: vec3f) -> vec3f {
    var light = mix(scene.bounce_light, scene.sky_light, normal.y * 0.5 + 0.5);
    light += scene.afterglow_light * max(dot(normal, scene.afterglow_direction), 0.0) * 0.7;
    for (var i = 0u; i < scene.lamp_count; i++) {
        // Less than the scenery gets, because a figure can come much nearer to a lamp.
        light += light_from(scene.lamps[i], position, normal) * 0.6;
    }
    return light;
}

@vertex
fn vertex(in: Vertex) -> Varying {
    let world_from_local = mesh_functions::get_world_from_local(in.instance);
    let position = world_from_local * vec4f(in.position, 1.0);
    var out: Varying;
    out.clip = view.clip_from_world * position;
    out.position = position.xyz;
    out.normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance);
    out.paint = in.paint;
    out.courses = in.courses;
    out.light = in.light;
#ifndef BAKED
    out.light = vec4f(live_light(out.position, out.normal), in.light.w);
    let tag = mesh_functions::get_tag(in.instance);
    if (tag >> 31u) != 0u {
        // A wash, as `wash` in src/view/render/material.rs packs it.
        let wash = unpack4x8unorm(tag & 0x3fffffffu) * vec4f(2.0, 2.0, 2.0, 4.0);
        out.paint = vec4f(mix(in.paint.rgb, wash.rgb, wash.a), in.paint.w);
        out.light += vec4f(vec3f(wash.a), 0.0);
    } else if tag != 0u && in.paint.w > 0.0 {
        out.paint = vec4f(tint(tag), in.paint.w);
    }
#endif
    let way = way_to(out.position);
    out.air = vec4f(sky(way) * 0.8, haze(distance(out.position, view.world_position)));
    return out;
}

// Blocks in staggered rows, each its own shade. They fade out before they are small enough to crawl.
fn courses(at: vec2f, size: vec2f, pixel: vec2f) -> f32 {
    const JOINT = 0.011;
    let row = floor(at.y / size.y);
    let cell = vec2f(at.x / size.x + row * 0.5 + hash(vec2f(row, 7.0)) * 0.3, at.y / size.y);
    let to_joint = (0.5 - abs(fract(cell) - 0.5)) * size;
    let width = max(pixel, vec2f(JOINT));
    let joints = (1.0 - smoothstep(vec2f(0.0), width * 1.5, to_joint)) * JOINT / width;
    let cells_a_pixel = pixel / size;
    let detail = 1.0 - smoothstep(0.15, 0.5, max(cells_a_pixel.x, cells_a_pixel.y));
    let shade = (1.0 + (hash(cell) - 0.5) * 0.42) * (1.0 - 0.7 * max(joints.x, joints.y));
    return mix(0.93, shade, detail);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let way = way_to(in.position);
    let pixel = fwidth(in.courses.xy);
    var colour = in.paint.rgb * (0.86 + 0.28 * noise(in.courses.xy * 0.9));
    if in.courses.w > 0.0 {
        colour *= courses(in.courses.xy, in.courses.zw, pixel);
    }
    // Weed and wet, as high as the swell reaches.
    let wet = 1.0 - smoothstep(0.35, 0.75, in.position.y - scene.sea_level);
    colour *= mix(vec3f(1.0), vec3f(0.3, 0.4, 0.33), wet);

    var light = in.light.rgb;
    for (var i = 0u; i < scene.glow_count; i++) {
        light += light_from(scene.glows[i], in.position, in.normal);
    }
    var lit = colour * light;
    if in.light.w > 0.0 {
        let glancing = 1.0 - abs(dot(way, in.normal));
        let mirrored = mix(colour * 2.5, vec3f(1.0), glancing * glancing * glancing);
        lit += sky(reflect(way, in.normal)) * mirrored * in.light.w;
    }
    if in.paint.w > 0.0 {
        lit = in.paint.rgb * in.paint.w + 0.01;
    }
    return finish(mix(lit, in.air.rgb, in.air.w), way, in.clip.xy);
}
