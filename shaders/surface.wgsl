// Painted shapes. Scenery (BAKED) is lit by its lightmap, and figures by the probes.
// A glTF mesh (SURFACE) is smooth, textured and skinned, and as scenery has its light in its vertices.

#import skerry::baked::{baked, bearing, mirrored, probed}
#import skerry::paint::{Material, fresnel, highlight, painted, spread}
#import skerry::scene::{Instance, view, placed, skin, turned, scene, first_turn, finish_under, haze, light_from, nearby, sky, stirred, tint, way_to}
#import skerry::spotlight::{beam_in_air, spotlit}

#ifdef SURFACE
@group(2) @binding(0) var albedo: texture_2d<f32>;
@group(2) @binding(1) var albedo_sampler: sampler;
#endif

// See `Vertex` in src/view/render/mesh.rs.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) paint: vec4f,
    @location(3) courses: vec4f,
    @location(4) light: vec3f,
    @location(5) chart: vec4f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
    @location(8) bytes: vec2u,
}

// MSAA takes these from beyond a thin face's edge, so whatever is not flat is kept in range.
struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
#ifdef SURFACE
    @location(2) @interpolate(perspective, centroid) paint: vec4f,
    // It goes over the texture, which would otherwise stain it.
    @location(9) @interpolate(flat) wash: vec4f,
#else
    @location(2) @interpolate(flat) paint: vec4f,
    @location(9) @interpolate(flat) block: vec2f,
#endif
    @location(3) place: vec2f,
#ifdef BAKED
    @location(4) texel: vec2f,
    @location(7) @interpolate(flat) chart: vec4f,
#else
    @location(4) @interpolate(perspective, centroid) light: vec4f,
    @location(7) lamps: vec4f,
#endif
    @location(5) air: vec4f,
    // Its sheen, the fade that it is under, its seed, and whether it is scenery.
    @location(6) @interpolate(flat) own: vec4f,
    // The paint's finish, and its reflection probes.
    @location(8) @interpolate(flat) bytes: vec2u,
}

// What is left of the light where moving things are close by.
fn unshaded(position: vec3f, normal: vec3f, shades: u32) -> f32 {
    var open = 1.0;
    for (var left = shades; left != 0u; left &= left - 1u) {
        let shade = scene.shades[firstTrailingBit(left)];
        let along = saturate(dot(position - shade.position, shade.stretch) / (dot(shade.stretch, shade.stretch) + 0.1));
        let offset = (shade.position + shade.stretch * along - position) / shade.radius;
        let squared = max(dot(offset, offset), 0.01);
        let near = max(1.0 - squared / 7.0, 0.0);
        open *= 1.0 - min(near * near * max(dot(normal, offset), 0.0) * inverseSqrt(squared), 0.7 - 0.25 * along);
    }
    return open;
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Varying {
    var out: Varying;
#ifdef SURFACE
    let bent = skin(instance, in.joints, in.weights);
    out.position = placed(instance, vec4f(in.position, 1.0) * bent).xyz;
    out.normal = turned(instance, vec4f(in.normal, 0.0) * bent);
#else
    out.position = placed(instance, in.position).xyz;
    out.normal = turned(instance, in.normal);
    out.block = in.courses.zw;
#endif
    out.position = stirred(out.position, in.bytes.y);
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    out.paint = in.paint;
    out.place = in.courses.xy;
    // See `pointer_tint` in src/view/render/material.rs.
    let fade = select(scene.fade, scene.blink, (instance.tag >> 30u) == 3u);
    out.own = vec4f(in.light.z, fade, unpack4x8unorm(in.bytes.y).x, f32(in.light.x > 0.0));
#ifdef BAKED
    out.texel = in.light.xy;
    out.chart = in.chart;
    out.bytes = vec2u(in.bytes.x, (in.bytes.y >> 8u) & 255u);
#else
    let probes = probed(out.position, out.normal);
    out.light = select(probes.light, in.chart, in.light.x > 0.0);
    out.lamps = probes.lamps;
    out.bytes = vec2u(in.bytes.x, instance.reflection);
    let tag = instance.tag;
    if (tag >> 30u) == 2u {
        // A wash, as `wash` in src/view/render/material.rs packs it.
        let wash = unpack4x8unorm(tag & 0x3fffffffu) * vec4f(2.0, 2.0, 2.0, 4.0);
#ifdef SURFACE
        out.wash = wash;
#else
        out.paint = vec4f(mix(in.paint.rgb, wash.rgb, wash.a), in.paint.w);
#endif
        out.light += vec4f(vec3f(wash.a), 0.0);
    } else if tag != 0u && in.paint.w > 0.0 {
        out.paint = vec4f(tint(tag), in.paint.w);
    }
#endif
    out.air = vec4f(sky(way_to(out.position)) * 0.8, haze(distance(out.position, view.world_position)));
    return out;
}

// The lamps' highlight, the room's reflection, and the room as it is seen through glass.
fn gloss(material: Material, width: f32, way: vec3f, light: vec3f, lamps: vec4f, probes: u32) -> vec3f {
    let agreement = length(lamps.xyz) + 1e-4;
    let towards = lamps.xyz / agreement;
    let share = saturate(lamps.w) * smoothstep(0.0, 0.15, dot(towards, material.normal));
    let glint = highlight(material, width + max(0.97 - agreement, 0.0) * 0.3, way, towards) * light * share;

    let brightness = max(light.r, max(light.g, light.b));
    let bounced = reflect(way, material.normal);
#ifdef BAKED
    let is_sharp = material.transmission > 0.0;
#else
    let is_sharp = material.transmission + material.metallic > 0.0;
#endif
    var room = mirrored(probes & 255u, bounced, is_sharp, brightness);
#ifndef BAKED
    if probes > 0xffffu {
        room = mix(room, mirrored((probes >> 8u) & 255u, bounced, is_sharp, brightness), f32(probes >> 16u) / 255.0);
    }
#endif
    // What is too rough or too small to mirror anything in particular has its own light instead.
    var out = glint + mix(room * 1.7, light * 0.3, saturate(width * 5.0)) * fresnel(material, way);
    if material.transmission > 0.0 {
        let through = mirrored(probes & 255u, normalize(way - material.normal * 0.45), true, brightness);
        out += through * sqrt(material.colour) * material.transmission * abs(dot(way, material.normal)) * 2.2;
    }
    return out;
}

fn shade(in: Varying) -> vec4f {
    let way = way_to(in.position);
    let normal = normalize(in.normal);
#ifdef BAKED
    let texel = clamp(in.texel, in.chart.xy, in.chart.zw);
    var ambient = baked(texel);
#else
    var ambient = in.light;
#endif
    let finish = unpack4x8unorm(in.bytes.x);
    var material = Material(in.paint.rgb, normal, in.own.x, finish.x, finish.y);
#ifdef SURFACE
    material.colour = mix(in.paint.rgb * textureSample(albedo, albedo_sampler, in.place).rgb, in.wash.rgb, in.wash.a);
    let glowing = material.colour;
#else
    let exposed = smoothstep(0.3, 0.55, ambient.a * normal.y) * in.own.w;
    material = painted(material, vec4f(in.place, in.block), finish, in.own.z, exposed);
    let glowing = in.paint.rgb;
#endif
    // Weed and wet, as high as the swell reaches.
    let soaked = 1.0 - smoothstep(0.35, 0.75, in.position.y - scene.sea_level);
    material.colour *= mix(vec3f(1.0), vec3f(0.3, 0.4, 0.33), soaked);
    material.sheen = max(material.sheen, soaked * 0.6);
    let width = spread(material, normal);

    var light = vec3f(0.0);
    let near = nearby(in.position);
    if near.y != 0u && in.own.w > 0.0 {
        ambient *= unshaded(in.position, normal, near.y);
    }
    if near.x != 0u {
        for (var left = near.x; left != 0u; left &= left - 1u) {
            light += light_from(scene.glows[firstTrailingBit(left)], in.position, material.normal);
        }
    }
    let lantern = scene.spotlight;
    let from_lantern = in.position - lantern.position;
    let to_lantern = -normalize(from_lantern);
    var beam = vec3f(0.0);
    if dot(from_lantern, from_lantern) < lantern.reach * lantern.reach {
        // It is wrapped a little, or a beam from the hip would hardly show on a floor.
        let facing = dot(material.normal, to_lantern);
        beam = lantern.colour * spotlit(lantern, from_lantern) * (max(facing, 0.0) * 0.75 + 0.25 * smoothstep(-0.1, 0.15, facing));
        light += beam;
    }
    var shine = vec3f(0.0);
    if material.sheen > 0.0 {
#ifdef BAKED
        let lamps = bearing(texel);
#else
        let lamps = in.lamps;
#endif
        // The lantern is so near the eye that a narrow highlight would burn out any flat metal that faced it.
        shine = gloss(material, width, way, ambient.rgb, lamps, in.bytes.y) + beam * highlight(material, width + 0.09, way, to_lantern);
    }
    let matt = 1.0 - 0.55 * material.metallic - 0.5 * material.transmission;
    let lit = select(material.colour * (light + ambient.rgb) * matt + shine, glowing * in.paint.w + 0.01, in.paint.w > 0.0);
    let hazed = mix(lit, saturate(in.air.rgb), saturate(in.air.w)) + beam_in_air(lantern, way, distance(in.position, view.world_position));
    return finish_under(in.own.y, hazed, way, in.clip.xy);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    var colour: vec4f;
    for (var turn = first_turn(in.clip); turn < 1.5; turn += 1.0) {
        if turn > 0.5 {
            colour = shade(in);
        }
    }
    return colour;
}
