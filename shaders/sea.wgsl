// The sea. It is dead flat, so that the horizon is a steady frame of rest; only its shading moves.

#import skerry::baked::stored
#import skerry::scene::{view, scene, first_turn, finish, haze, noise, sky}
#import skerry::spotlight::beam_in_air
#import skerry::waves::slope_at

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

// How much foam there is, and how near the shore. It gathers at whatever stands in the water, and comes in in lines.
fn surf(at: vec2f) -> vec2f {
    const REACH = 3.0;
    let texel = clamp((at - scene.shore.xy) * scene.shore.z, vec2f(0.0), vec2f(scene.shore_rows.y - 1.0));
    let gap = dot(stored(texel + vec2f(0.5, scene.shore_rows.x + 0.5)), scene.tide_shares) * REACH;
    var foam = 0.0;
    let lace = noise(at * 0.16 + scene.time * vec2f(0.006, -0.004));
    if gap < REACH * 0.9 {
        let surge = sin(gap * 3.4 + scene.time * 1.1 + lace.x * 9.0);
        let amount = (1.0 - gap / (REACH * 0.9)) * (0.3 + 0.16 * surge) + 0.5 * exp(-gap * 3.0);
        foam = smoothstep(0.3, 0.62, amount + (lace.z + lace.x * 0.5) * min(amount * 3.0, 0.8));
    }
    return vec2f(foam, 1.0 - gap / REACH);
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
    let slope = slope_at(position.xz);
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    var mirrored = reflect(way, normal);
    mirrored.y = abs(mirrored.y);

    let glancing = 1.0 - abs(dot(way, normal));
    let squared = glancing * glancing;
    // Waves too small to draw tip the far sea towards the darker sky overhead.
    let seen_sky = sky(normalize(mirrored + vec3f(0.0, 0.09, 0.0)));
    var colour = mix(scene.sea, seen_sky, 0.06 + 0.66 * squared * squared);
    let shore = surf(position.xz);
    // Near the shore it mirrors less sky and more land.
    colour = mix(colour * (1.0 - 0.45 * shore.y), scene.horizon * 1.3 + 0.06, shore.x * 0.7);
    if any(scene.sweeps[0].colour + scene.sweeps[1].colour > vec3f(0.0)) {
        colour += swept(0u, position.xz, slope) + swept(1u, position.xz, slope);
    }
    let range = distance(position, view.world_position);
    return finish(mix(colour, sky(way), haze(range * 0.2) * 0.45) + beam_in_air(scene.spotlight, way, range), way, in.clip.xy);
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
