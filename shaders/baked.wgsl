// Reads a level's baked picture. See src/content/bake.

#define_import_path skerry::baked

#import skerry::scene::scene

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

// Of each half of the picture, and of a reflection probe.
const WIDTH = 1024u;
const TILE = 40u;

fn stored(texel: vec2f) -> vec4f {
    return textureSampleLevel(picture, picture_sampler, texel * scene.texel, 0.0);
}

// The light that `encode` packed, then the share of the sky that is in view.
fn baked(texel: vec2f) -> vec4f {
    let packed = stored(texel);
    let squared = min(packed.rgb * packed.rgb, vec3f(0.99));
    return vec4f(squared / (1.0 - squared), packed.a);
}

// The way to the lamps, which is shorter where they compete, then their share of the light.
fn bearing(texel: vec2f) -> vec4f {
    let packed = stored(texel + vec2f(f32(WIDTH), 0.0));
    return vec4f(packed.rgb * 2.0 - 1.0, packed.a);
}

// The texels of one side of the probes under and over a place in their grid. The twin of `texel` in probes.rs.
fn probe_side(cell: vec3f, side: u32) -> vec4f {
    let counts = max(scene.probe_counts, vec3u(2u));
    let across = WIDTH / counts.x;
    let tiles = (u32(cell.y) + vec2u(0u, 1u)) * 6u + side;
    let x = vec2f(tiles % across * counts.x) + cell.x;
    let y = vec2f(tiles / across * counts.z + scene.probe_row) + cell.z;
    return vec4f(x.x, y.x, x.y, y.y) + 0.5;
}

struct Probed {
    light: vec4f,
    lamps: vec4f,
}

fn probed(position: vec3f, normal: vec3f) -> Probed {
    // Stood off the face and the floor, so that less of what is behind them counts.
    let free = (position + normal * 0.25 + vec3f(0.0, 0.2, 0.0) - scene.probe_origin) / scene.probe_spacing;
    let cell = clamp(free, vec3f(0.0), max(vec3f(scene.probe_counts) - 1.001, vec3f(0.0)));
    let sides = vec3u(0u, 2u, 4u) + vec3u(normal < vec3f(0.0));
    var out: Probed;
    for (var axis = 0; axis < 3; axis++) {
        let texels = probe_side(cell, sides[axis]);
        out.light += mix(baked(texels.xy), baked(texels.zw), fract(cell.y)) * normal[axis] * normal[axis];
    }
    let texels = probe_side(cell, 0u);
    out.lamps = mix(bearing(texels.xy), bearing(texels.zw), fract(cell.y));
    return out;
}

// What a reflection probe sees that way. It is dimmed for a surface that is in a darker place than the probe.
fn mirrored(probe: u32, way: vec3f, is_sharp: bool, brightness: f32) -> vec3f {
    let flat = way.xz / dot(abs(way), vec3f(1.0));
    let across = select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), way.y < 0.0);
    let corner = vec2u(probe % (WIDTH / TILE) * TILE + select(WIDTH, 0u, is_sharp), probe / (WIDTH / TILE) * TILE);
    let seen = baked(vec2f(corner) + vec2f(0.5, scene.reflection_row + 0.5) + (across * 0.5 + 0.5) * f32(TILE - 1u));
    return seen.rgb * min(brightness / (seen.a * seen.a + 0.01), 1.3);
}
