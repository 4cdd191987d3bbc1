// Colours are premultiplied sRGB throughout.

struct Corner {
    @location(0) position: vec2f, // In clip space.
    @location(1) uv: vec2f, // In texels, from the top left of the region.
    @location(2) region: vec4u, // Origin and size in the atlas.
    @location(3) color: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) region: vec4f,
    @location(3) @interpolate(flat, either) texel_size: vec2f,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

// Whether the target takes linear light, as an sRGB format does.
override is_linear: bool = false;

// Lets a sample that falls exactly between two texels pick the same one on every renderer.
const NEAREST_BIAS = 1.0 / 256.0;

@vertex
fn place_corner(corner: Corner) -> Fragment {
    let texel_size = 1.0 / vec2f(textureDimensions(atlas));
    return Fragment(vec4f(corner.position, 0.0, 1.0), corner.uv, corner.color, vec4f(corner.region), texel_size);
}

// Staying half a texel inside the region keeps its neighbours out, so the atlas needs no padding.
fn shade(fragment: Fragment, uv: vec2f) -> vec4f {
    let texel = fragment.region.xy + clamp(uv, vec2f(0.5), fragment.region.zw - 0.5);
    // There is only one level, but naming it is slower on a software adapter.
    let color = textureSample(atlas, bilinear, texel * fragment.texel_size) * saturate(fragment.color);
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

@fragment
fn shade_white() -> @location(0) vec4f {
    return vec4f(1.0);
}
