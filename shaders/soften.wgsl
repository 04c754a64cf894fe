// Blurs what the spotlight sees into a map of half the side. The mean is of each distance's exponential, so that
// a shadow's edge comes out as the share of the light that gets past it.

const NEAR = 0.25;
const FAR = 60.0;
// The same as in spotlight.wgsl.
const HARDNESS = 7.0;

@group(0) @binding(0) var depth: texture_depth_2d;
@group(0) @binding(1) var nearest: sampler;

// Of the six texels along each side of the blur.
const WEIGHTS = array(vec2f(0.06, 0.17), vec2f(0.27, 0.27), vec2f(0.17, 0.06));

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = 2.0 / vec2f(textureDimensions(depth));
    var furthest = 0.0;
    var sum = 0.0;
    for (var quad = 0; quad < 9; quad++) {
        let at = vec2i(quad % 3, quad / 3);
        let distances = NEAR / max(textureGather(depth, nearest, (pixel.xy + vec2f(at - 1)) * texel), vec4f(NEAR / FAR));
        // The sum is kept relative to the furthest so far, or it would overflow.
        let most = max(furthest, max(max(distances.x, distances.y), max(distances.z, distances.w)));
        let weights = WEIGHTS[at.x].xyyx * WEIGHTS[at.y].yyxx;
        sum = sum * exp((furthest - most) * HARDNESS) + dot(weights, exp((distances - most) * HARDNESS));
        furthest = most;
    }
    return vec4f(furthest + log(sum) / HARDNESS);
}
