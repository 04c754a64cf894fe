// The dusk sky, with streaks of cloud and the first stars.

#import skerry::scene::{view, scene, first_turn, finish, hash, noise, sky, sunsetward}
#import skerry::spotlight::beam_in_air

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
}

@vertex
fn vertex(@location(0) corner: vec3f) -> Varying {
    // A direction has no place, so the sky is at infinity, where depth is 0.
    let clip = view.clip_from_world * vec4f(corner, 0.0);
    return Varying(vec4f(clip.xy, 0.0, clip.w), corner);
}

// Each star is at least a pixel wide, so that none twinkles as the head turns.
fn stars(way: vec3f) -> f32 {
    let at = way.xz / (1.0 + way.y) * 42.0;
    let pixel = length(fwidth(at));
    let centre = 0.3 + 0.4 * vec2f(hash(at + 100.0), hash(at + 200.0));
    let width = clamp(pixel * 0.55, 0.02, 0.14);
    let offset = (fract(at) - centre) / width;
    let magnitude = smoothstep(0.86, 1.0, hash(at));
    return exp(-dot(offset, offset)) * magnitude * magnitude * pow(min(0.026 / width, 1.0), 1.5);
}

fn cloud(way: vec3f) -> f32 {
    let at = way.xz / (way.y + 0.16) * vec2f(0.55, 1.5) + scene.time * 0.004;
    let thickness = noise(at * 0.25).x + 0.5;
    let belt = smoothstep(0.015, 0.09, way.y) * (1.0 - smoothstep(0.2, 0.6, way.y));
    return smoothstep(0.5, 0.78, thickness) * belt;
}

fn shade(in: Varying) -> vec4f {
    let way = normalize(in.way);
    let above = vec3f(way.x, max(way.y, 0.0), way.z);
    let toward = sunsetward(way) * sunsetward(way);
    let starlight = stars(above) * smoothstep(0.12, 0.55, way.y) * (1.0 - toward * 0.8);
    let clear = sky(way) + vec3f(0.8, 0.85, 1.0) * starlight;
    let lining = scene.afterglow * vec3f(0.55, 0.5, 1.1) * toward * toward * exp(-above.y * 2.5);
    let clouded = mix(clear, scene.horizon * 0.5 + lining, cloud(above) * 0.8);
    return finish(clouded + beam_in_air(scene.spotlight, way, 100.0), way, in.clip.xy);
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
