// One step of a layer's filter, in whole numbers. `scene/filter.rs` says what the rows mean.

struct Step {
    kind: u32,
    count: u32,
    @align(16) rows: array<vec4i, 256>,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(0) var<uniform> table: Step;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

fn load(at: vec2i) -> vec4i {
    if any(at < vec2i(0)) || any(at >= vec2i(textureDimensions(source))) {
        return vec4i(0);
    }
    return vec4i(round(textureLoad(source, at, 0) * 255.0));
}

fn premultiplied(color: vec4i, alpha: i32) -> vec4i {
    return (vec4i(color.rgb, 255) * alpha + 127) / 255;
}

fn nearest(own: vec4i) -> vec4i {
    if own.a == 0 {
        return vec4i(0);
    }
    let straight = (own.rgb * 255 + own.a / 2) / own.a;
    var best = own;
    var least = 0x7fffffff;
    for (var index = 0u; index < table.count; index++) {
        let miss = table.rows[index].rgb - straight;
        let far = dot(miss * miss, vec3i(2, 4, 3));
        if far < least {
            least = far;
            best = premultiplied(table.rows[index], own.a);
        }
    }
    return best;
}

fn filtered(at: vec2i) -> vec4i {
    let first = table.rows[0];
    switch table.kind {
        case 0u: {
            var sum = vec4i(32768);
            for (var index = 0u; index < table.count; index++) {
                sum += load(at + table.rows[index].xy) * table.rows[index].z;
            }
            return sum >> vec4u(16u);
        }
        case 1u: {
            var greatest = 0;
            for (var index = 0u; index < table.count; index++) {
                greatest = max(greatest, load(at + table.rows[index].xy).a * table.rows[index].z);
            }
            return vec4i((greatest + 127) / 255);
        }
        case 2u: {
            let own = load(at);
            return (own * (255 - first.a) + premultiplied(first, own.a) * first.a + 127) / 255;
        }
        case 3u: {
            return nearest(load(at));
        }
        default: {
            return load(((at * 256 + 128 + first.zw) / first.xy * first.xy + first.xy / 2 - first.zw) >> vec2u(8u));
        }
    }
}

@fragment
fn shade(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(filtered(vec2i(position.xy))) / 255.0;
}
