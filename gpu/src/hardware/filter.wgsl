// The steps of a layer's filter. `scene/filter.rs` and `spread.rs` say what the rows mean. Every result is a whole
// number of 255ths, and the same as the CPU's.

struct Table {
    stride: vec2i,
    count: u32,
    @align(16) rows: array<vec4i, 256>,
}

// A tile's side, in packed texels.
const TILE = 8;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(0) var<uniform> table: Table;
@group(2) @binding(0) var busy_tiles: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

// From 0 to 1. Outside the image all is clear.
fn shares(at: vec2i) -> vec4f {
    let inside = clamp(at, vec2i(0), vec2i(textureDimensions(source)) - 1);
    return select(vec4f(0.0), textureLoad(source, inside, 0), all(at == inside));
}

fn load(at: vec2i) -> vec4i {
    return vec4i(shares(at) * 255.0 + 0.5);
}

fn stored(levels: vec4i) -> vec4f {
    return vec4f(levels) / 255.0;
}

fn weighted(at: vec2i, index: u32) -> vec4i {
    let row = table.rows[index];
    return load(at + row.xy) * row.z;
}

@fragment
fn sum(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy) * table.stride;
    var total = vec4i(32768);
    for (var index = 0u; index < table.count; index++) {
        total += weighted(at, index);
    }
    return stored(total >> vec4u(16u));
}

@fragment
fn between(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy / vec2f(table.stride));
    let phase = vec2i(position.xy) - at * table.stride;
    let first = 2u * u32(phase.x + phase.y);
    return stored((weighted(at, first) + weighted(at, first + 1u) + 32768) >> vec4u(16u));
}

@fragment
fn greatest(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var most = 0;
    for (var index = 0u; index < table.count; index++) {
        most = max(most, weighted(vec2i(position.xy), index).a);
    }
    return stored(vec4i((most + 127) / 255));
}

@fragment
fn pack(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy) * 2;
    return vec4f(shares(at).a, shares(at + vec2i(1, 0)).a, shares(at + vec2i(0, 1)).a, shares(at + 1).a);
}

// The least and the greatest alpha.
@fragment
fn tile_range(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var least = vec4f(1.0);
    var most = vec4f(0.0);
    for (var index = 0; index < TILE * TILE; index++) {
        let alphas = shares(vec2i(position.xy) * TILE + vec2i(index % TILE, index / TILE));
        least = min(least, alphas);
        most = max(most, alphas);
    }
    return vec4f(min(min(least.x, least.y), min(least.z, least.w)), max(max(most.x, most.y), max(most.z, most.w)), 0.0, 0.0);
}

// 1 if there is a greater alpha than the tile's least within so many tiles.
@fragment
fn busy_tile(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy);
    let reach = table.rows[0].x;
    var most = 0.0;
    for (var dy = -reach; dy <= reach; dy++) {
        for (var dx = -reach; dx <= reach; dx++) {
            most = max(most, shares(at + vec2i(dx, dy)).y);
        }
    }
    return vec4f(f32(most > shares(at).x));
}

@fragment
fn greatest_packed(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy);
    let is_busy = textureLoad(busy_tiles, vec2u(at) / u32(TILE), 0).x > 0.5;
    var most = textureLoad(source, at, 0) * 255.0;
    if is_busy {
        for (var index = 0u; index < table.count; index += 5u) {
            let alphas = shares(at + table.rows[index].xy);
            let upper = max(alphas.x * vec4f(table.rows[index + 1u]), alphas.y * vec4f(table.rows[index + 2u]));
            let lower = max(alphas.z * vec4f(table.rows[index + 3u]), alphas.w * vec4f(table.rows[index + 4u]));
            most = max(most, max(upper, lower));
        }
    }
    // A whole number of 255ths is never near a half, so floats round as whole numbers would.
    return round(most) / 255.0;
}

@fragment
fn unpack(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2u(position.xy);
    let alphas = textureLoad(source, at / 2u, 0);
    let row = select(alphas.xy, alphas.zw, at.y % 2u == 1u);
    return vec4f(select(row.x, row.y, at.x % 2u == 1u));
}
