// The sea. It is dead flat, so that the horizon is a steady frame of rest; only its shading moves.

#import skerry::scene::{view, scene, first_turn, finish, haze, noise, sky}
#import skerry::spotlight::beam_in_air

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
}

// It is four triangles that meet under the eye. Their other corners are directions, and so lie on
// the true horizon.
@vertex
fn vertex(@location(0) corner: vec3f) -> Varying {
    let is_middle = f32(all(corner == vec3f(0.0)));
    let way = corner + vec3f(0.0, scene.sea_level - view.world_position.y, 0.0) * is_middle;
    return Varying(view.clip_from_world * vec4f(way + view.world_position * is_middle, is_middle), way);
}

// The slope of one train of waves, which flattens out before it is finer than a pixel.
fn ripple(at: vec2f, wave: vec2f, pixel: f32) -> vec2f {
    let number = length(wave);
    let resolved = 1.0 - smoothstep(0.4, 2.0, number * pixel);
    return wave / number * cos(dot(at, wave) + scene.time * sqrt(number) * 1.1) * resolved;
}

// The light of a beam that passes overhead, caught most by the waves that face it.
fn swept(index: u32, at: vec2f, slope: vec2f) -> vec3f {
    let sweep = scene.sweeps[index];
    let offset = at - sweep.start.xz;
    let share = dot(offset, sweep.along.xz) / max(dot(sweep.along.xz, sweep.along.xz), 1.0);
    if share <= 0.0 {
        return vec3f(0.0);
    }
    let aside = distance(offset, sweep.along.xz * share) / (sweep.width * (share + 0.08));
    let facing = max(1.0 - 9.0 * dot(slope, normalize(offset)), 0.1);
    let reach = smoothstep(0.04, 0.22, share) * (1.0 - smoothstep(0.3, 1.6, share));
    return sweep.colour * exp(-aside * aside * 2.5) * reach * facing * facing * 0.13;
}

fn shade(in: Varying) -> vec4f {
    let way = normalize(in.way);
    let position = view.world_position + way * abs(scene.sea_level - view.world_position.y) / max(abs(way.y), 1e-4);
    let pixel = length(fwidth(position.xz));
    let gusts = noise(position.xz * 0.045 + scene.time * 0.004) + 0.5;
    let gust = gusts.x;
    let at = position.xz + vec2f(gust * 2.6, gusts.z * 0.9);
    let slope = ripple(at, vec2f(0.13, 0.31), pixel) * 0.035
        + ripple(at, vec2f(0.9, 0.5), pixel) * 0.045
        + ripple(at, vec2f(-0.8, 1.9), pixel) * 0.045
        + ripple(at, vec2f(3.7, 1.4), pixel) * 0.04 * gust
        + ripple(at, vec2f(-2.9, 6.1), pixel) * 0.035;
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    var mirrored = reflect(way, normal);
    mirrored.y = abs(mirrored.y);

    let glancing = 1.0 - abs(dot(way, normal));
    let squared = glancing * glancing;
    // Waves too small to draw tip the far sea towards the darker sky overhead.
    let seen_sky = sky(normalize(mirrored + vec3f(0.0, 0.09, 0.0)));
    var colour = mix(scene.sea, seen_sky, 0.06 + 0.66 * squared * squared);
    for (var i = 0u; i < scene.lamp_count; i++) {
        let lamp = scene.lamps[i];
        let offset = lamp.position - position;
        let nearness = 1.0 - dot(offset, offset) / (lamp.reach * lamp.reach * 3.0);
        if nearness > 0.0 {
            let miss = normalize(offset) - mirrored;
            colour += lamp.colour * nearness * 0.2 * exp(-dot(miss, miss) * 160.0);
        }
    }
    for (var i = 0u; i < 2u; i++) {
        colour += swept(i, position.xz, slope);
    }
    let range = distance(position, view.world_position);
    return finish(mix(colour, sky(way), haze(range * 0.2) * 0.45) + beam_in_air(way, range), way, in.clip.xy);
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
