// One of the copies of a mesh that make its outline. It is moved aside in the view, and a little further off.

#import skerry::scene::{Instance, finish, placed, skin, stirred, tint, view, way_to}

// It goes this far behind the mesh's own back faces.
const BEHIND_M = 0.02;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(
    instance: Instance,
    @location(0) corner: vec3f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
    @location(8) bytes: vec2u,
) -> Varying {
    let own = stirred(placed(instance, vec4f(corner, 1.0) * skin(instance, joints, weights)).xyz, bytes.y);
    let position = own + way_to(own) * BEHIND_M;
    // See `outline_copies` in src/view/render/outline.rs.
    let aside = unpack4x8snorm(instance.reflection).xy * 0.01;
    let clip = view.clip_from_world * vec4f(position, 1.0);
    return Varying(clip + view.clip_from_view * vec4f(aside * clip.w, 0.0, 0.0), position, tint(instance.tag));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    return finish(in.colour, way_to(in.position), in.clip.xy);
}
