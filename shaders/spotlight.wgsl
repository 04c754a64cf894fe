// The lantern's beam: on surfaces, and in the air. See src/view/render/spotlight.rs.

#define_import_path skerry::spotlight

#import skerry::scene::{Spotlight, falloff, view}

// The same as in soften.wgsl.
const HARDNESS = 7.0;

@group(0) @binding(5) var shadow_map: texture_2d<f32>;
@group(0) @binding(6) var shadow_sampler: sampler;

// The share of its colour that gets to a point, which is `offset` from it.
fn spotlit(lantern: Spotlight, offset: vec3f) -> f32 {
    var share = lantern.spill * falloff(offset, lantern.spill_reach);
    let depth = dot(offset, lantern.ahead);
    let across = vec2f(dot(offset, lantern.right), dot(offset, lantern.down)) / max(depth, 1e-3);
    let inside = 1.0 - dot(across, across);
    if min(inside, depth) > 0.0 {
        let uv = (across * 0.5 + 0.5) * lantern.used;
        let lit_to = textureSampleLevel(shadow_map, shadow_sampler, uv, 0.0).r;
        let open = smoothstep(0.05, 0.92, exp(min(HARDNESS * (lit_to - depth), 1.0)));
        // The lens gives it a rim and a bright middle. What is held right up to it is not burnt out.
        let shape = smoothstep(0.0, 0.6, inside) * (0.3 + 0.7 * inside * inside) * saturate(0.35 + depth * 0.4);
        share += open * shape * falloff(offset, lantern.reach);
    }
    return share;
}

// The light that the air sends back from the beam, along a ray from the eye. Seen from the light, the ray is an arc,
// and under an inverse square each part of that arc gives the same.
fn beam_in_air(lantern: Spotlight, way: vec3f, range: f32) -> vec3f {
    let start = view.world_position - lantern.position;
    var amount = 0.0;
    if lantern.haze > 0.0 {
        let before = dot(start, way);
        let nearest = start - way * before;
        let miss = length(nearest) + 1e-4;
        // The beam's axis, in the plane of that arc, and the sine of half the angle that the beam has there.
        let axis = vec2f(dot(nearest, lantern.ahead) / miss, dot(way, lantern.ahead));
        let squared = dot(axis, axis) + 1e-6;
        let edge = lantern.edge_cos;
        let half_width = sqrt(max(1.0 - edge * edge / squared, 1e-6));
        let ends = vec2f(before, before + range);
        let sines = (ends * axis.x - miss * axis.y) * inverseSqrt(squared * (ends * ends + miss * miss));
        let is_ahead = miss * axis.x + ends * axis.y > vec2f(0.0);
        // An end that is behind the light is before the beam if the ray runs with it, and after it if not.
        let along = select(vec2f(-sign(axis.y)), sines / half_width, is_ahead);
        let passed = smoothstep(vec2f(-1.0), vec2f(1.0), along);
        // It is fainter from the belt, where it would veil the lower half of the view all the time.
        let raised = mix(1.0, 0.25, smoothstep(0.45, 0.72, start.y));
        amount = raised * abs(passed.y - passed.x) * half_width * half_width * half_width * 4.0 / (miss + 0.08);
    }
    return lantern.colour * lantern.haze * amount;
}
