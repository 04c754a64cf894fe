// The sea's ripples.

#define_import_path skerry::waves

#import skerry::scene::{noise, scene}

// The slope of one train of waves, which flattens out before it is finer than a pixel.
fn ripple(at: vec2f, wave: vec2f, pixel: f32) -> vec2f {
    let number = length(wave);
    let resolved = 1.0 - smoothstep(0.4, 2.0, number * pixel);
    return wave / number * cos(dot(at, wave) + scene.time * sqrt(number) * 1.1) * resolved;
}

// The slope of the water there, along X and Z.
fn slope_at(position: vec2f) -> vec2f {
    let pixel = length(fwidth(position));
    let gusts = noise(position * 0.045 + scene.time * 0.004) + 0.5;
    let at = position + vec2f(gusts.x * 2.6, gusts.z * 0.9);
    return ripple(at, vec2f(0.13, 0.31), pixel) * 0.035
        + ripple(at, vec2f(0.9, 0.5), pixel) * 0.045
        + ripple(at, vec2f(-0.8, 1.9), pixel) * 0.045
        + ripple(at, vec2f(3.7, 1.4), pixel) * 0.04 * gusts.x
        + ripple(at, vec2f(-2.9, 6.1), pixel) * 0.035;
}
