// A shaft of light along -Z, added to what is behind it. It is a ribbon that rolls to face the eye.

#import skerry::scene::{Instance, view, dithered, tint, glow_shown, way_to}

// Its width where it starts, as a share of its width at the end.
const THROAT = 0.06;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Across it, in half-widths of its end, and along it, from 0 to 1.
    @location(1) spot: vec2f,
    @location(2) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(instance: Instance, @location(0) corner: vec3f) -> Varying {
    let start = instance.origin;
    let along = -instance.z;
    let across = normalize(cross(along, way_to(start)) + 1e-5) * length(instance.x);
    let share = corner.y + 0.5;
    let side = corner.x * mix(THROAT, 1.0, share);
    let position = start + along * share + across * side;
    let colour = tint(instance.tag);
    return Varying(view.clip_from_world * vec4f(position, 1.0), position, vec2f(side * 2.0, share), colour);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let along = saturate(in.spot.y);
    let out = min(abs(in.spot.x) / mix(THROAT, 1.0, along), 1.0);
    let core = (1.0 - out * out) * (1.0 - out * out);
    let strength = core * (1.0 - along) * smoothstep(0.0, 0.008, along) * 1.1 / (1.0 + 22.0 * along);
    let veil = glow_shown(way_to(in.position));
    return vec4f(dithered(in.colour * strength * veil, in.clip.xy), 0.0);
}
