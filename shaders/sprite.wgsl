// Particles and warning lights: flat shapes that face the eye, drawn with no texture.

#import skerry::scene::{Instance, view, finish, noise, glow_shown, way_to}
#ifdef LETTER
#import skerry::drawn::is_in_front
#endif

// In the order of `SpriteShape` in src/content/particles.rs.
const DOT = 0u;
const STAR = 1u;
const RING = 2u;
const DIAMOND = 3u;
const TRIANGLE = 4u;
const STREAK = 5u;
const PUFF = 6u;
const FEATHER = 7u;
const CROSS = 9u;
const CRESCENT = 10u;

// Smoke and feathers are too brief to be worth the probes.
const DUSK_LIGHT = vec3f(0.62, 0.47, 0.56);

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) spot: vec2f,
    // The colour, then the strength.
    @location(2) @interpolate(flat) colour: vec4f,
    // The sprite, its variant, and whether it is matter.
    @location(3) @interpolate(flat) shape: vec3u,
    @location(4) on_screen: vec4f,
}

@vertex
fn vertex(instance: Instance, @location(0) corner: vec3f) -> Varying {
    // As `SpriteInstance` in src/view/render/sprite.rs packs it.
    let tag = instance.tag;
    let fields = (vec4u(tag) >> vec4u(0u, 6u, 12u, 18u)) & vec4u(63u, 63u, 63u, 127u);
    let roots = vec4f(fields) / vec4f(63.0, 63.0, 63.0, 127.0);
    let shape = (vec3u(tag) >> vec3u(25u, 29u, 31u)) & vec3u(15u, 3u, 1u);

    let centre = instance.origin;
    let width = length(instance.y);
    let way = way_to(centre);
    let range = distance(centre, view.world_position);
    // The signs stay upright, so that they can be told apart. The rest turn with their entity.
    let up = select(instance.y / width, vec3f(0.0, 1.0, 0.0), shape.x < STREAK || shape.x >= CROSS);
    let across = normalize(cross(way, up + vec3f(0.0001, 0.0, 0.0002)));
    // Brought forward, so that whatever it comes from does not cut it.
    let middle = centre - way * min(width * 0.6, range * 0.3);
    let position = middle + (across * corner.x + cross(across, way) * corner.y) * width;
    // It fades before it can fill the view.
    let colour = roots * roots * vec4f(4.0, 4.0, 4.0, smoothstep(0.6, 1.6, range / max(width, 0.3)));
    let clip = view.clip_from_world * vec4f(position, 1.0);
    return Varying(clip, position, corner.xy * 2.0, colour, shape, clip);
}

// From 1 on a line to 0 beside it. It is never thinner than a pixel, so it does not crawl.
fn line(off: f32, half_width: f32, pixel: f32) -> f32 {
    let width = max(half_width, pixel);
    return (1.0 - smoothstep(width * 0.4, width * 1.6, abs(off))) * sqrt(half_width / width);
}

fn cover(sprite: u32, variant: f32, spot: vec2f, pixel: f32) -> f32 {
    let lumps = noise(spot * 0.4 + variant * 0.23);
    let radius = length(spot);
    let inside = max(1.0 - radius, 0.0);
    let core = pow(inside, 5.0);
    switch sprite {
        case DOT: { return inside * inside * 0.35 + core; }
        case STAR: {
            let slant = abs(spot.x) - abs(spot.y);
            let rays = line(min(abs(spot.x), abs(spot.y)), 0.11 * inside + 0.001, pixel) * sqrt(inside);
            return rays + line(slant, 0.1 * inside + 0.001, pixel) * inside * 0.6 + core;
        }
        case RING: { return line(radius - 0.72, 0.075, pixel) + core; }
        case DIAMOND: { return line(abs(spot.x) + abs(spot.y) - 0.78, 0.085, pixel) + core; }
        case TRIANGLE: { return line(max(abs(spot.x) * 0.866 + spot.y * 0.5, -spot.y) - 0.42, 0.065, pixel) + core; }
        case CROSS: { return line(abs(abs(spot.x) - abs(spot.y)), 0.15, pixel) * smoothstep(0.0, 0.12, inside); }
        case CRESCENT: {
            let depth = min(0.8 - radius, distance(spot, vec2f(0.0, 0.36)) - 0.7);
            return smoothstep(-pixel - 0.03, pixel + 0.03, depth);
        }
        case STREAK: { return line(spot.x, 0.07, pixel) * max(1.0 - spot.y * spot.y, 0.0); }
        case PUFF: { return smoothstep(0.0, 0.65, inside - (0.25 + lumps.x * 0.6) * radius); }
        case FEATHER: {
            let curl = spot.x + spot.y * spot.y * (variant - 1.5) * 0.2;
            let vane = (1.0 - spot.y * spot.y) * (0.2 + spot.y * 0.07) + 0.001;
            return line(curl, vane, pixel);
        }
        default: { return smoothstep(0.0, 0.5, 0.55 - radius + lumps.z * 0.6); }
    }
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let pixel = length(fwidth(in.spot)) * 0.5;
    var amount = cover(in.shape.x, f32(in.shape.y), in.spot, pixel) * in.colour.a;
#ifdef LETTER
    amount *= f32(is_in_front(in.on_screen));
#endif
    let way = way_to(in.position);
    if in.shape.z == 0u {
        return vec4f(in.colour.rgb * amount * glow_shown(way), 0.0);
    }
    let lit = in.colour.rgb * DUSK_LIGHT;
    return finish(lit, way, in.clip.xy) * min(amount, 1.0);
}
