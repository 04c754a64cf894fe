// A figure of pale light, brightest at its edges.

#import skerry::scene::{Instance, view, placed, skin, turned, scene, dithered, tint, glow_shown, way_to}

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(
    instance: Instance,
    @location(0) corner: vec3f,
    @location(1) normal: vec3f,
    @location(2) paint: vec4f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
) -> Varying {
    let bent = skin(instance, joints, weights);
    let position = placed(instance, vec4f(corner, 1.0) * bent);
    let light = tint(instance.tag);
    // Pale paint shows paler, and whatever glows keeps its own colour.
    let shade = 0.5 + sqrt(dot(paint.rgb, vec3f(0.33)));
    let colour = select(light * shade, paint.rgb * light.b * 3.0, paint.w > 0.0);
    let facing = turned(instance, vec4f(normal, 0.0) * bent);
    return Varying(view.clip_from_world * position, position.xyz, facing, colour);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let way = way_to(in.position);
    let glancing = 1.0 - abs(dot(way, in.normal));
    let form = 0.2 + 0.1 * in.normal.y + 0.55 * glancing * glancing;
    let drift = 0.88 + 0.12 * sin(in.position.y * 9.0 - scene.time * 1.5);
#ifdef PHANTOM
    let room = 1.0;
#else
    // It melts away before it can reach the face.
    let room = smoothstep(0.3, 0.9, distance(in.position, view.world_position));
#endif
    let veil = glow_shown(way);
    // It dims what is behind it a little, or it would be lost against a lamplit wall.
    let body = min(in.colour.b, 1.0) * 0.35;
    return vec4f(dithered(in.colour * form * drift * room * veil, in.clip.xy), body * room);
}
