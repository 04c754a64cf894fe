// Blurs what the spotlight sees into a map of half the side. The mean is of each distance's exponential, so that
// a shadow's edge comes out as the share of the light that gets past it.

const NEAR = 0.25;
const FAR = 60.0;
// The same as in spotlight.wgsl.
const HARDNESS = 7.0;

@group(0) @binding(0) var depth: texture_depth_2d;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let corner = vec2i(pixel.xy) * 2 - 2;
    var rows: array<vec4f, 3>;
    // Twelve of the six by six texels round it, with two in each row and each column.
    var taps = array(
        vec2i(2, 0), vec2i(4, 0), vec2i(0, 1), vec2i(3, 1), vec2i(2, 2), vec2i(5, 2),
        vec2i(0, 3), vec2i(3, 3), vec2i(1, 4), vec2i(5, 4), vec2i(1, 5), vec2i(4, 5),
    );
    for (var tap = 0; tap < 12; tap++) {
        rows[tap / 4][tap % 4] = NEAR / max(textureLoad(depth, max(corner + taps[tap], vec2i(0)), 0), NEAR / FAR);
    }
    let most = max(rows[0], max(rows[1], rows[2]));
    let furthest = max(max(most.x, most.y), max(most.z, most.w));
    let sum = exp((rows[0] - furthest) * HARDNESS) + exp((rows[1] - furthest) * HARDNESS) + exp((rows[2] - furthest) * HARDNESS);
    return vec4f(furthest + log(dot(sum, vec4f(1.0 / 12.0))) / HARDNESS);
}
