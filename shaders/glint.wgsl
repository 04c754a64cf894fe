// A lamp's reflection in the sea, added to it. It is a strip on the water, which runs from the lamp towards the eye.

#import skerry::scene::{Instance, view, scene, dithered, first_turn, tint, glow_shown, way_to}
#import skerry::waves::slope_at

// How far the ripples tip a reflection up or down, in radians.
const SCATTER = 0.2;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) lamp: vec3f,
    @location(2) @interpolate(flat) colour: vec3f,
    // The strip's least and greatest distance from the eye, over the water.
    @location(3) @interpolate(flat) ends: vec2f,
}

// For each metre from the eye, in a strip that is seen from this steeply.
fn half_width(dip_sin: f32) -> f32 {
    return 0.022 + 0.22 * dip_sin;
}

@vertex
fn vertex(instance: Instance, @location(0) corner: vec3f) -> Varying {
    let lamp = instance.origin;
    let height = max(view.world_position.y - scene.sea_level, 0.1);
    let offset = lamp.xz - view.world_position.xz;
    let range = length(offset) + 0.01;
    let dip = atan((height + max(lamp.y - scene.sea_level, 0.1)) / range);
    let ends = min(height / tan(clamp(dip + vec2f(SCATTER, -SCATTER), vec2f(0.002), vec2f(1.5))), vec2f(range));
    let along = mix(ends.x, ends.y, corner.y + 0.5);
    let aside = corner.x * 2.0 * (half_width(0.0) * along + half_width(1.0) * height);
    let spot = view.world_position.xz + (offset * along + vec2f(-offset.y, offset.x) * aside) / range;
    let position = vec3f(spot.x, scene.sea_level, spot.y);
    // It is brought a little nearer, so that the sea does not hide it.
    let clip = view.clip_from_world * vec4f(position, 1.0) * vec4f(1.0, 1.0, 1.003, 1.0);
    return Varying(clip, position, lamp, tint(instance.tag), ends);
}

fn shade(in: Varying) -> vec4f {
    let way = way_to(in.position);
    let slope = slope_at(in.position.xz);
    let mirrored = reflect(way, normalize(vec3f(slope.x, 1.0, slope.y)));
    let towards = normalize(in.lamp - in.position);
    let level = normalize(in.lamp.xz - view.world_position.xz);
    let across = vec2f(-level.y, level.x);
    let miss = vec2f(dot(mirrored.xz - towards.xz, across) * 30.0, (mirrored.y - towards.y) * 11.0);
    let along = dot(in.position.xz - view.world_position.xz, level);
    let aside = saturate(1.0 - abs(dot(way.xz, across)) / half_width(abs(way.y)));
    let within = smoothstep(0.0, 0.3, aside) * smoothstep(in.ends.x, in.ends.x * 1.35, along) * (1.0 - smoothstep(in.ends.y * 0.75, in.ends.y, along));
    let strength = exp(-dot(miss, miss)) * within * 0.3 * glow_shown(way);
    return vec4f(dithered(in.colour * strength, in.clip.xy), 0.0);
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
