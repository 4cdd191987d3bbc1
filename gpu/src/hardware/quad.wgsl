// One instance is one quad. Colours are premultiplied sRGB throughout.

struct Quad {
    @location(0) corners_01: vec4f, // In clip space.
    @location(1) corners_23: vec4f,
    @location(2) uvs_01: vec4f, // In texels, from the top left of the region.
    @location(3) uvs_23: vec4f,
    @location(4) region: vec4f, // Origin and size in the atlas.
    @location(5) color_0: vec4f,
    @location(6) color_1: vec4f,
    @location(7) color_2: vec4f,
    @location(8) color_3: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) region: vec4f,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

// Whether the target takes linear light, as an sRGB format does.
override is_linear: bool = false;

// Lets a sample that falls exactly between two texels pick the same one on every renderer.
const NEAREST_BIAS = 1.0 / 256.0;

@vertex
fn place_corner(@builtin(vertex_index) vertex: u32, quad: Quad) -> Fragment {
    // A strip through corners 1 0 2 3 splits the quad along 0-2.
    let corner = select(vertex, vertex ^ 1u, vertex < 2u);
    var corners = array(quad.corners_01.xy, quad.corners_01.zw, quad.corners_23.xy, quad.corners_23.zw);
    var uvs = array(quad.uvs_01.xy, quad.uvs_01.zw, quad.uvs_23.xy, quad.uvs_23.zw);
    var colors = array(quad.color_0, quad.color_1, quad.color_2, quad.color_3);
    return Fragment(vec4f(corners[corner], 0.0, 1.0), uvs[corner], colors[corner], quad.region);
}

// Staying half a texel inside the region keeps its neighbours out, so the atlas needs no padding.
fn shade(fragment: Fragment, uv: vec2f) -> vec4f {
    let texel = fragment.region.xy + clamp(uv, vec2f(0.5), fragment.region.zw - 0.5);
    // There is only one level, but naming it is slower on a software adapter.
    let color = textureSample(atlas, bilinear, texel / vec2f(textureDimensions(atlas))) * saturate(fragment.color);
    if is_linear {
        let own = color.rgb / max(color.a, 1e-6);
        return vec4f(select(pow((own + 0.055) / 1.055, vec3f(2.4)), own / 12.92, own <= vec3f(0.04045)) * color.a, color.a);
    }
    return color;
}

@fragment
fn shade_smooth(fragment: Fragment) -> @location(0) vec4f {
    return shade(fragment, fragment.uv);
}

@fragment
fn shade_nearest(fragment: Fragment) -> @location(0) vec4f {
    return shade(fragment, floor(fragment.uv + NEAREST_BIAS) + 0.5);
}
