// What the shader of every kernel has. It reads pictures in whole numbers, to get the same bytes as the CPU.

// As `Binding` in `scene/shading.rs`.
struct Placement {
    scale: vec2f,
    offset: vec2f,
    before: vec2i,
    after: vec2i,
}

// Lets a sample that falls exactly between two texels pick the same one on every renderer.
const NEAREST_BIAS = 1.0 / 256.0;
// Back to the centre of the texel before, and then to the nearest 256th.
const BETWEEN_BIAS = -0.5 + 0.5 / 256.0;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn in_256ths(picture: texture_2d<f32>, placement: Placement, at: vec2f, bias: f32) -> vec2i {
    let texels = at * placement.scale + placement.offset + bias;
    return vec2i(clamp(floor(texels * 256.0), vec2f(-256.0), 256.0 * vec2f(textureDimensions(picture))));
}

fn levels(picture: texture_2d<f32>, placement: Placement, at: vec2i) -> vec4i {
    let is_after = at >= vec2i(textureDimensions(picture));
    let texel = select(select(at, placement.after, is_after), placement.before, at < vec2i(0));
    let shares = textureLoad(picture, max(texel, vec2i(0)), 0);
    return select(vec4i(shares * 255.0 + 0.5), vec4i(0), any(texel < vec2i(0)));
}

fn packed(levels: vec4i) -> u32 {
    return u32(levels.r) | (u32(levels.g) << 8u) | (u32(levels.b) << 16u) | (u32(levels.a) << 24u);
}

fn blended(a: vec4i, b: vec4i, share_of_256: i32) -> vec4i {
    return (a * 256 + (b - a) * share_of_256 + 128) >> vec4u(8u);
}

fn here(picture: texture_2d<f32>, pixel: vec2f) -> u32 {
    return packed(vec4i(textureLoad(picture, vec2i(pixel), 0) * 255.0 + 0.5));
}

fn nearest(picture: texture_2d<f32>, placement: Placement, at: vec2f) -> u32 {
    return packed(levels(picture, placement, in_256ths(picture, placement, at, NEAREST_BIAS) >> vec2u(8u)));
}

fn between(picture: texture_2d<f32>, placement: Placement, at: vec2f) -> u32 {
    let fine = in_256ths(picture, placement, at, BETWEEN_BIAS);
    let first = fine >> vec2u(8u);
    let share = fine & vec2i(255);
    let top = blended(levels(picture, placement, first), levels(picture, placement, first + vec2i(1, 0)), share.x);
    let bottom = blended(levels(picture, placement, first + vec2i(0, 1)), levels(picture, placement, first + 1), share.x);
    return packed(blended(top, bottom, share.y));
}
