// Painted shapes. Scenery (BAKED) is lit by its lightmap, and figures by the probes.
// A glTF mesh (SURFACE) is smooth, textured and skinned, and as scenery has its light in its vertices.

#import skerry::scene::{Instance, view, placed, skin, turned, scene, first_turn, finish_under, hash, haze, light_from, nearby, noise, sky, tint, way_to}

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;
#ifdef SURFACE
@group(2) @binding(0) var albedo: texture_2d<f32>;
@group(2) @binding(1) var albedo_sampler: sampler;
#endif

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The colour, then the glow.
    @location(2) paint: vec4f,
    // A position on the face in metres, then the size of a block.
    @location(3) courses: vec4f,
    // The texel in the lightmap, then the sheen.
    @location(4) light: vec3f,
    // The least and the greatest texel of its chart.
    @location(5) chart: vec4f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
}

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
#ifdef SURFACE
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) paint: vec4f,
    @location(7) @interpolate(flat) is_baked: f32,
    // It goes over the texture, which would otherwise stain it.
    @location(9) @interpolate(flat) wash: vec4f,
#else
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) paint: vec4f,
#endif
    @location(3) courses: vec4f,
    // MSAA takes these from beyond a thin face's edge, so a texel is clamped and light is taken at the centroid.
#ifdef BAKED
    @location(4) light: vec4f,
    @location(7) @interpolate(flat) chart: vec4f,
#else
    @location(4) @interpolate(perspective, centroid) light: vec4f,
#endif
    @location(5) @interpolate(perspective, centroid) air: vec4f,
    @location(6) @interpolate(flat) sheen: f32,
    @location(8) @interpolate(flat) fade: f32,
}

// The light that `encode` in src/content/bake/mod.rs packed, then the share of the sky that is in view.
fn baked(texel: vec2f) -> vec4f {
    let stored = textureSampleLevel(picture, picture_sampler, texel / vec2f(textureDimensions(picture)), 0.0);
    let squared = min(stored.rgb * stored.rgb, vec3f(0.99));
    return vec4f(squared / (1.0 - squared), stored.a);
}

// One side of the probes round a place in their grid. The twin of `texel` in src/content/bake/probes.rs.
fn probe_side(cell: vec3f, side: u32) -> vec4f {
    let counts = max(scene.probe_counts, vec3u(2u));
    let across = textureDimensions(picture).x / counts.x;
    let layer = min(u32(cell.y), counts.y - 2u);
    var layers: array<vec4f, 2>;
    for (var i = 0u; i < 2u; i++) {
        let tile = (layer + i) * 6u + side;
        let corner = vec2u(tile % across, tile / across) * counts.xz + vec2u(0u, scene.probe_row);
        layers[i] = baked(vec2f(corner) + cell.xz + 0.5);
    }
    return mix(layers[0], layers[1], cell.y - f32(layer));
}

fn probed(position: vec3f, normal: vec3f) -> vec4f {
    // Stood off the face and the floor, so that less of what is behind them counts.
    let cell = (position + normal * 0.25 + vec3f(0.0, 0.2, 0.0) - scene.probe_origin) / scene.probe_spacing;
    let within = clamp(cell, vec3f(0.0), vec3f(scene.probe_counts) - 1.0);
    let sides = vec3u(0u, 2u, 4u) + vec3u(normal < vec3f(0.0));
    let shares = normal * normal;
    return probe_side(within, sides.x) * shares.x
        + probe_side(within, sides.y) * shares.y
        + probe_side(within, sides.z) * shares.z;
}

// What is left of the light where moving things are close by.
fn unshaded(position: vec3f, normal: vec3f, shades: u32) -> f32 {
    var open = 1.0;
    for (var left = shades; left != 0u; left &= left - 1u) {
        let shade = scene.shades[firstTrailingBit(left)];
        let offset = (shade.position - position) / shade.reach;
        let squared = max(dot(offset, offset), 0.01);
        let near = max(1.0 - squared / 7.0, 0.0);
        open *= 1.0 - min(near * near * max(dot(normal, offset), 0.0) * inverseSqrt(squared), 0.7);
    }
    return open;
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Varying {
    var out: Varying;
#ifdef SURFACE
    let bent = skin(instance, in.joints, in.weights);
    let position = placed(instance, vec4f(in.position, 1.0) * bent);
    out.normal = turned(instance, vec4f(in.normal, 0.0) * bent);
    out.is_baked = in.light.x;
#else
    let position = placed(instance, in.position);
    out.normal = turned(instance, in.normal);
#endif
    out.clip = view.clip_from_world * position;
    out.position = position.xyz;
    out.paint = in.paint;
    out.courses = in.courses;
    out.light = vec4f(in.light, 0.0);
    out.sheen = in.light.z;
    // See `pointer_tint` in src/view/render/material.rs.
    out.fade = select(scene.fade, scene.blink, (instance.tag >> 30u) == 3u);
#ifdef BAKED
    out.chart = in.chart;
#else
    out.light = select(probed(out.position, out.normal), in.chart, in.light.x > 0.0);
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

fn shade(in: Varying) -> vec4f {
    let way = way_to(in.position);
#ifdef SURFACE
    let normal = normalize(in.normal);
    let painted = in.paint.rgb * textureSample(albedo, albedo_sampler, in.courses.xy).rgb;
    var colour = mix(painted, in.wash.rgb, in.wash.a);
#else
    let normal = in.normal;
    let pixel = fwidth(in.courses.xy);
    var colour = in.paint.rgb * (0.86 + 0.28 * noise(in.courses.xy * 0.9));
    if in.courses.w > 0.0 {
        colour *= courses(in.courses.xy, in.courses.zw, pixel);
    }
#endif
    // Weed and wet, as high as the swell reaches.
    let wet = 1.0 - smoothstep(0.35, 0.75, in.position.y - scene.sea_level);
    colour *= mix(vec3f(1.0), vec3f(0.3, 0.4, 0.33), wet);

    let near = nearby(in.position);
#ifdef BAKED
    let ambient = baked(clamp(in.light.xy, in.chart.xy, in.chart.zw)) * unshaded(in.position, normal, near.y);
#else ifdef SURFACE
    let ambient = in.light * mix(1.0, unshaded(in.position, normal, near.y), in.is_baked);
#else
    let ambient = in.light;
#endif
    var light = ambient.rgb;
    for (var left = near.x; left != 0u; left &= left - 1u) {
        light += light_from(scene.glows[firstTrailingBit(left)], in.position, normal);
    }
    var lit = colour * light;
    if in.sheen > 0.0 {
        let glancing = 1.0 - abs(dot(way, normal));
        let mirrored = mix(colour * 2.5, vec3f(1.0), glancing * glancing * glancing);
        // Where there is no sky to mirror, the room's own light stands in for it.
        let bounced = reflect(way, normal);
        let room = ambient.rgb * (0.1 + 0.16 * max(bounced.y, 0.0));
        lit += mix(room, sky(bounced), min(ambient.a * 1.5, 1.0)) * mirrored * in.sheen;
    }
    if in.paint.w > 0.0 {
#ifdef SURFACE
        lit = colour * in.paint.w + 0.01;
#else
        lit = in.paint.rgb * in.paint.w + 0.01;
#endif
    }
    return finish_under(in.fade, mix(lit, in.air.rgb, in.air.w), way, in.clip.xy);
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
