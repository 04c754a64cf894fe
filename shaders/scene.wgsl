// What every material shares: the scene, its light, and the last steps of every pixel.

#define_import_path skerry::scene

// The same layout as `ViewUniform` in src/view/render/bindings.rs.
struct View {
    clip_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    world_position: vec3f,
    // Whether it is the player's, and not a monitor's camera.
    is_eye: u32,
    // Its top left corner in the picture, and then the inverse of its size.
    fovea: vec4f,
    // In pixels: each region that the world is drawn to, and the texture that has them all.
    region_size: vec2f,
    texture_size: vec2f,
    // 1 if the fovea has the target's own resolution, and otherwise 0.
    fovea_sharpness: f32,
}

// One instance of a mesh: its axes and origin in the world, and its tag.
struct Instance {
    @location(9) x: vec3f,
    @location(10) y: vec3f,
    @location(11) z: vec3f,
    @location(12) origin: vec3f,
    @location(13) tag: u32,
    // Where its skin's joints begin, or 0 if it has none.
    @location(14) first_joint: u32,
    // A byte for each of two reflection probes, and one for the second's share.
    @location(15) reflection: u32,
}

struct Light {
    position: vec3f,
    reach: f32,
    colour: vec3f,
}

struct Shade {
    position: vec3f,
    radius: f32,
    stretch: vec3f,
}

// The same layout as `SpotlightUniform` in src/view/render/spotlight.rs.
struct Spotlight {
    position: vec3f,
    reach: f32,
    ahead: vec3f,
    edge_cos: f32,
    right: vec3f,
    spill_reach: f32,
    down: vec3f,
    spill: f32,
    colour: vec3f,
    haze: f32,
    used: f32,
}

struct Sweep {
    start: vec3f,
    width: f32,
    along: vec3f,
    colour: vec3f,
}

// The same layout as `SceneUniform` in src/view/render/scene.rs.
struct Scene {
    zenith: vec3f,
    time: f32,
    horizon: vec3f,
    haze_distance: f32,
    afterglow: vec3f,
    sea_level: f32,
    afterglow_direction: vec3f,
    fade: f32,
    sea: vec3f,
    hurt: f32,
    probe_origin: vec3f,
    dim: f32,
    probe_counts: vec3u,
    vignette_clear_cos: f32,
    head: vec3f,
    vignette_dark_cos: f32,
    gaze: vec3f,
    hurt_direction: vec3f,
    brightness: f32,
    probe_spacing: f32,
    probe_row: u32,
    // The part of the fade that hides a jump, and is not for a wall.
    blink: f32,
    // Whether there is any fade, vignette, dimming or wound.
    is_veiled: u32,
    // The size of one, in the level's baked picture.
    texel: vec2f,
    reflection_row: f32,
    wind: vec2f,
    // See src/content/bake/shore.rs: its origin and scale, its first row and its side, and its channels' shares.
    shore: vec3f,
    shore_rows: vec2f,
    tide_shares: vec4f,
    spotlight: Spotlight,
    // Point lights, and then blob shadows.
    glows: array<Light, 6>,
    shades: array<Shade, 10>,
    sweeps: array<Sweep, 2>,
    slabs: array<vec4u, 64>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> scene: Scene;
// Each column is a row of a joint's transform.
@group(0) @binding(2) var<storage> joints: array<mat3x4f>;
// See src/view/render/noise.rs.
@group(0) @binding(3) var noise_texture: texture_2d<f32>;
@group(0) @binding(4) var noise_sampler: sampler;

// What takes a vertex from its rest. Multiply a point or a direction by it, on the right.
fn skin(instance: Instance, own: vec4u, weights: vec4f) -> mat3x4f {
    let total = dot(weights, vec4f(1.0));
    if instance.first_joint == 0u || total == 0.0 {
        return mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    }
    let at = own + instance.first_joint;
    let shares = weights / total;
    return joints[at.x] * shares.x + joints[at.y] * shares.y + joints[at.z] * shares.z + joints[at.w] * shares.w;
}

fn placed(instance: Instance, corner: vec3f) -> vec4f {
    return vec4f(mat3x3f(instance.x, instance.y, instance.z) * corner + instance.origin, 1.0);
}

// Where the wind and the swell have a vertex. `motion` is the last four bytes of its `Vertex`.
fn stirred(position: vec3f, motion: u32) -> vec3f {
    if motion <= 0xffffu {
        return position;
    }
    let shares = unpack4x8unorm(motion).zw;
    let speed = length(scene.wind) + 1e-4;
    let downwind = scene.wind / speed;
    let along = dot(position.xz, downwind);
    let gust = sin(along * 0.22 - scene.time * 0.55);
    let lean = 0.3 * gust + sin(along * 1.3 - scene.time * 2.1) * (0.3 + 0.12 * gust);
    let flutter = sin(along * 5.0 + position.y * 2.5 - scene.time * 5.5) * (0.5 + 0.15 * gust);
    let blown = (downwind * lean + vec2f(-downwind.y, downwind.x) * flutter) * shares.x * 0.5 * min(speed / 1.6, 1.4);
    // The swell is many times as long as a boat, so lifting each vertex by it tips the boat whole.
    let heave = sin(dot(position.xz, vec2f(0.13, 0.31)) + scene.time * 0.9) * 0.06
        + sin(dot(position.xz, vec2f(0.42, -0.2)) + scene.time * 1.37) * 0.04;
    return position + vec3f(blown.x, heave * shares.y, blown.y);
}

// Right for any scale along the instance's own axes.
fn turned(instance: Instance, normal: vec3f) -> vec3f {
    let squares = vec3f(dot(instance.x, instance.x), dot(instance.y, instance.y), dot(instance.z, instance.z));
    return normalize(mat3x3f(instance.x, instance.y, instance.z) * (normal / max(squares, vec3f(1e-12))));
}

// From 0 to 1, with no pattern that the eye can find.
fn hash(cell: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(floor(cell)));
    var mixed = (bits.x * 0x9e3779b1u) ^ (bits.y * 0x85ebca6bu);
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    mixed = (mixed ^ (mixed >> 12u)) * 0x297a2d39u;
    return f32(mixed >> 8u) / 16777216.0;
}

// Mottling, grain and two slopes, each from about -0.4 to 0.4. It repeats at every whole number.
fn noise(at: vec2f) -> vec4f {
    return textureSample(noise_texture, noise_sampler, at) - 0.5;
}

// The same, for a `shift` that jumps from one pixel to the next.
fn shifted_noise(at: vec2f, shift: vec2f) -> vec4f {
    return textureSampleGrad(noise_texture, noise_sampler, at + shift, dpdx(at), dpdy(at)) - 0.5;
}

// The colour that `tint` in src/view/render/material.rs packed into a mesh's tag.
fn tint(tag: u32) -> vec3f {
    let roots = vec3f((vec3u(tag) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
    return roots * roots * 8.0;
}

// 1 towards the sunset, and 0 away from it.
fn sunsetward(way: vec3f) -> f32 {
    return dot(way.xz, normalize(scene.afterglow_direction.xz)) * 0.5 + 0.5;
}

// The clear sky, and the twin of `Sky::colour` in src/content/look.rs. Below the horizon it is the haze's colour.
fn sky(way: vec3f) -> vec3f {
    let height = max(way.y, 0.0);
    let low = exp(-height * 3.6);
    let toward = sunsetward(way) * sunsetward(way);
    let band = toward * toward * toward * toward * low * low * low;
    let blush = vec3f(0.2, 0.22, 0.75) * toward * low;
    return mix(scene.zenith, scene.horizon, low) + scene.afterglow * (band + blush);
}

fn haze(distance: f32) -> f32 {
    return 1.0 - exp(-distance / scene.haze_distance);
}

// The twin of `Lamp::light_at` in src/content/model.rs.
fn falloff(offset: vec3f, reach: f32) -> f32 {
    let share = min(dot(offset, offset) / (reach * reach), 1.0);
    return (1.0 - share) * (1.0 - share) / (1.0 + 12.0 * share);
}

// A bit for each of the glows that might reach a place, and for each of the shades. See src/view/render/light_grid.rs.
fn nearby(position: vec3f) -> vec2u {
    let cell = vec3i(floor(position)) & vec3i(63);
    let bits = scene.slabs[cell.x].x & scene.slabs[cell.y].y & scene.slabs[cell.z].z;
    return vec2u(bits & 63u, bits >> 6u);
}

fn light_from(light: Light, position: vec3f, normal: vec3f) -> vec3f {
    let offset = light.position - position;
    let facing = max(dot(normal, normalize(offset)), 0.0);
    return light.colour * falloff(offset, light.reach) * mix(facing, 1.0, 0.16);
}

// A GPU does not shade a fragment that is hidden. Mesa's llvmpipe does, but it leaves a loop after one turn if all
// its fragments are. So the costly shaders do their work on turn 1 of a loop, which there starts at turn 0.
fn first_turn(pixel: vec4f) -> f32 {
#ifdef LEAVE_EARLY
    return min(pixel.x, 0.0);
#else
    return 1.0;
#endif
}

// The wall's fade spares what the menu needs.
fn own_fade() -> f32 {
#ifdef OVERLAY
    return scene.blink;
#else
    return scene.fade;
#endif
}

// How much of a pixel gets past a fade and the vignette. The vignette goes by direction in the
// world, so it is at infinity and the same in both eyes.
fn unveiled_by(fade: f32, way: vec3f) -> f32 {
    var open = 1.0;
    if (scene.is_veiled & view.is_eye) != 0u {
        open = smoothstep(scene.vignette_dark_cos, scene.vignette_clear_cos, dot(way, scene.gaze)) * (1.0 - fade);
    }
    return open;
}

fn unveiled(way: vec3f) -> f32 {
    return unveiled_by(own_fade(), way);
}

// The same for light that is added to the picture, which also dims with the world.
fn glow_shown(way: vec3f) -> f32 {
    return unveiled(way) * (1.0 - scene.dim * 0.85);
}

// Half a step of 8-bit sRGB either way, which hides banding in the dusk's long gradients.
fn dithered(colour: vec3f, pixel: vec2f) -> vec3f {
    let speckle = fract(52.9829 * fract(dot(pixel, vec2f(0.0671106, 0.00583715))));
    return colour + (speckle - 0.5) * 2.0 / 255.0 * sqrt(max(colour, vec3f(0.0)));
}

// From light to the colour on the screen. Alpha is 1, because the compositor blends by it.
fn finish(light: vec3f, way: vec3f, pixel: vec2f) -> vec4f {
    return finish_under(own_fade(), light, way, pixel);
}

fn finish_under(fade: f32, light: vec3f, way: vec3f, pixel: vec2f) -> vec4f {
    // Dark tones pass unchanged. Bright ones roll off, and the brightest spill towards white.
    let exposed = light * scene.brightness;
    let spilled = exposed + max(max(exposed.r, max(exposed.g, exposed.b)) - 1.0, 0.0) * 0.12;
    var colour = spilled * inverseSqrt(1.0 + spilled * spilled);
    if scene.is_veiled != 0u {
        let grey = dot(colour, vec3f(0.25, 0.6, 0.15));
        colour = mix(colour, grey * vec3f(0.35, 0.4, 0.5), scene.dim);
        // A wound tints the edge of the view, most on the side that it came from.
        let outwards = way - scene.gaze * dot(way, scene.gaze);
        let side = 0.45 + 0.55 * dot(outwards, scene.hurt_direction) / max(length(outwards), 0.001);
        let edge = (1.0 - smoothstep(0.6, 0.97, dot(way, scene.gaze))) * max(side, 0.0);
        colour = mix(colour, vec3f(0.3, 0.005, 0.005), scene.hurt * edge * f32(view.is_eye)) * unveiled_by(fade, way);
    }
    return vec4f(dithered(colour, pixel), 1.0);
}

// From the eye to a point.
fn way_to(position: vec3f) -> vec3f {
    return normalize(position - view.world_position);
}
