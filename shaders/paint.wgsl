// What a surface is made of at one pixel, and how that answers light.

#define_import_path skerry::paint

#import skerry::scene::{hash, shifted_noise}

struct Material {
    colour: vec3f,
    normal: vec3f,
    sheen: f32,
    metallic: f32,
    transmission: f32,
}

// A painted face, with its blocks or planks, its grain and the wear at its edges. `courses` is as `Vertex` has it in
// src/view/render/mesh.rs, and `finish` is the paint's metallic, transmission, grain and bump. Rain has wet it as
// far as it is `exposed`. Each pattern fades out before it is small enough to crawl.
fn painted(base: Material, courses: vec4f, finish: vec4f, seed: f32, exposed: f32) -> Material {
    const JOINT = 0.011;
    let at = courses.xy;
    let pixel = fwidth(at);
    var to_edge = -courses.zw - abs(at);
    var shift = seed;
    var tone = 1.0;
    // Each block has its own part of the noise, which dies away at its edges so that they need no filter.
    var clarity = 1.0;
    // A thing that fits in the hand has a finer pattern.
    var scale = clamp(0.12 / max(-courses.z, -courses.w), 0.31, 1.4);
    if courses.w > 0.0 {
        let size = courses.zw;
        let row = floor(at.y / size.y);
        let cell = vec2f(at.x / size.x + row * 0.5 + fract(row * 0.618) * 0.3, at.y / size.y);
        to_edge = (0.5 - abs(fract(cell) - 0.5)) * size - JOINT;
        shift = hash(cell);
        scale = 0.31;
        let width = max(pixel, vec2f(JOINT));
        let joints = (1.0 - smoothstep(vec2f(0.0), width * 1.5, to_edge + JOINT)) * JOINT / width;
        let detail = 1.0 - smoothstep(0.15, 0.5, max(pixel.x / size.x, pixel.y / size.y));
        tone = mix(0.93, (0.79 + shift * 0.42) * (1.0 - 0.7 * max(joints.x, joints.y)), detail);
        let inside = saturate((to_edge + JOINT) / (pixel * 1.5));
        clarity = inside.x * inside.y * detail;
    }
    let detail = shifted_noise(at * scale, shift * vec2f(7.0, 13.0)) * clarity;
    let figure = mix(detail.x * (0.3 + finish.w * 0.45), detail.y * 0.8 + detail.x * 0.25, finish.z);

    let rim = (0.004 + max(detail.z + detail.x + 0.12, 0.0) * 0.04) * 0.31 / scale;
    let rims = saturate((rim - to_edge) / (pixel + rim * 0.4)) * min(rim / pixel, vec2f(1.0));
    let wear = max(rims.x, rims.y) * (1.0 - finish.y);
    let wet = exposed * mix(0.3, smoothstep(-0.05, 0.13, -detail.x), clarity) * f32(base.sheen > 0.0) * (1.0 - finish.x);

    var out = base;
    out.colour = (base.colour * (1.0 + figure + wear * 0.45) + wear * 0.012) * tone * (1.0 - wet * 0.28);
    out.sheen = mix(base.sheen * (1.0 + detail.x * 0.6 * (1.0 - finish.y)), 0.72, wet) * min(tone * 1.3, 1.0);
    out.normal = normalize(base.normal + vec3f(detail.z, detail.w - detail.z, detail.w) * finish.w * (0.55 - wet * 0.4));
    return out;
}

// The square of GGX's alpha. A highlight is widened where the normal changes fast, so that it does not shimmer.
fn spread(material: Material, smooth_normal: vec3f) -> f32 {
    let roughness = mix(0.72, 0.14, saturate(material.sheen));
    let across = dpdx(smooth_normal);
    let down = dpdy(smooth_normal);
    return roughness * roughness * roughness * roughness + 0.003 + min(dot(across, across) + dot(down, down), 0.3);
}

// What a surface that faces the eye reflects.
fn reflectance(material: Material) -> vec3f {
    return mix(vec3f(0.025 + 0.06 * material.sheen), min(material.colour * 1.5 + 0.03, vec3f(1.0)), material.metallic);
}

// A highlight, as a multiple of the light that falls on the surface from `towards`.
fn highlight(material: Material, width: f32, way: vec3f, towards: vec3f) -> vec3f {
    let halfway = normalize(towards - way);
    let facing = max(dot(material.normal, halfway), 0.0);
    let falloff = facing * facing * (width - 1.0) + 1.0;
    let slant = dot(towards, halfway);
    return reflectance(material) * min(width / (4.0 * falloff * falloff * max(slant * slant, 0.12)), 40.0);
}

// The share of its surroundings that it mirrors.
fn fresnel(material: Material, way: vec3f) -> vec3f {
    let glancing = 1.0 - abs(dot(way, material.normal));
    let squared = glancing * glancing;
    let head_on = reflectance(material);
    return head_on + max(material.sheen - head_on, vec3f(0.0)) * squared * squared;
}
