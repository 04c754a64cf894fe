// The glow in the air round a light, added to what is behind it.

#import skerry::scene::{Instance, view, dithered, tint, glow_shown, way_to}

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) spot: vec2f,
    @location(2) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(instance: Instance, @location(0) corner: vec3f) -> Varying {
    let centre = instance.origin;
    let width = length(instance.y);
    // It faces the eye's position and not its direction, so it holds still as the head turns.
    let way = way_to(centre);
    let across = normalize(cross(way, vec3f(0.0, 1.0, 0.0001)));
    let range = distance(centre, view.world_position);
    // Brought forward, so that the lamp's own housing does not cut it.
    let middle = centre - way * min(width * 0.25, range * 0.3);
    let position = middle + (across * corner.x + cross(across, way) * corner.y) * width;
    let colour = tint(instance.tag) * smoothstep(0.3, 1.2, range / width);
    return Varying(view.clip_from_world * vec4f(position, 1.0), position, corner.xy * 2.0, colour);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let out = min(dot(in.spot, in.spot), 1.0);
    let strength = (1.0 - out) * (1.0 - out) * 0.55 / (1.0 + 45.0 * out);
    let veil = glow_shown(way_to(in.position));
    return vec4f(dithered(in.colour * strength * veil, in.clip.xy), 0.0);
}
