//! Prints a kernel as WGSL. It holds only numbers, and no text of a user's.

use flipwire_graph::kernel::{HASH_FACTORS, MAX_EXPONENT, MAX_HASHED, Op, Program, Step};

/// `vectors` is how many `vec4u` the uniforms fill.
pub(super) fn shader(program: &Program, vectors: usize) -> String {
    let placements = program.readings.len().max(1);
    let pictures: String = (0..program.readings.len())
        .map(|index| format!("@group(0) @binding({}) var picture_{index}: texture_2d<f32>;\n", index + 1))
        .collect();
    let steps = program.steps.list.iter().enumerate();
    let body: String =
        steps.map(|(place, step)| format!("    let v{place} = {};\n", expression(step))).collect();
    let [red, green, blue, alpha] = program.steps.color;
    let [first, second] = HASH_FACTORS;
    let shared = include_str!("read.wgsl");
    format!(
        "{shared}
struct Uniforms {{
    scale: vec2f,
    offset: vec2f,
    placements: array<Placement, {placements}>,
    values: array<vec4u, {vectors}>,
}}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
{pictures}
fn hash(word: u32, number: f32) -> u32 {{
    let once = (word ^ bitcast<u32>(i32(clamp(number, -{MAX_HASHED:e}, {MAX_HASHED:e})))) * {first}u;
    let twice = (once ^ (once >> 16u)) * {second}u;
    return twice ^ (twice >> 16u);
}}

@fragment
fn shade(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{
    let position = pixel.xy * uniforms.scale + uniforms.offset;
{body}    return vec4f(v{red}, v{green}, v{blue}, v{alpha});
}}
"
    )
}

fn expression(step: &Step) -> String {
    let [a, b, c] = step.inputs.map(|place| format!("v{place}"));
    let uniform = |index: u32| format!("uniforms.values[{}][{}]", index / 4, index % 4);
    let read = |function: &str, picture: u8| {
        format!("{function}(picture_{picture}, uniforms.placements[{picture}], vec2f({a}, {b}))")
    };
    match step.op {
        Op::Number(bits) => literal(f32::from_bits(bits)),
        Op::Word(word) => format!("{word}u"),
        Op::Input(index) => format!("bitcast<f32>({})", uniform(index)),
        Op::InputWord(index) => uniform(index),
        Op::Position(axis) => format!("position[{axis}]"),
        Op::Here(picture) => format!("here(picture_{picture}, pixel.xy)"),
        Op::Between(picture) => read("between", picture),
        Op::Nearest(picture) => read("nearest", picture),
        Op::Byte(index) => format!("f32(i32(({a} >> {}u) & 255u))", 8 * index),
        Op::Hash => format!("hash({a}, {b})"),
        Op::Select | Op::SelectWord => format!("select({b}, {c}, {a} == 0.0)"),
        Op::Add => format!("{a} + {b}"),
        Op::Subtract => format!("{a} - {b}"),
        Op::Multiply => format!("{a} * {b}"),
        Op::MultiplyAdd => format!("{a} * {b} + {c}"),
        Op::Divide => format!("{a} / {b}"),
        Op::Min => format!("min({a}, {b})"),
        Op::Max => format!("max({a}, {b})"),
        Op::Saturate => format!("saturate({a})"),
        Op::Abs => format!("abs({a})"),
        Op::Floor => format!("floor({a})"),
        Op::Sqrt => format!("sqrt(max({a}, 0.0))"),
        Op::Exp2 => format!("exp2(clamp({a}, {}, {}))", literal(-MAX_EXPONENT), literal(MAX_EXPONENT)),
        Op::Log2 => format!("log2(max({a}, {}))", literal(f32::MIN_POSITIVE)),
        Op::Less => format!("f32({a} < {b})"),
        Op::AtMost => format!("f32({a} <= {b})"),
        Op::Equal | Op::Same => format!("f32({a} == {b})"),
        // These are in no program.
        Op::InputShare(_) | Op::Grain | Op::Own(_) => literal(0.0),
    }
}

/// WGSL has no NaN and no infinity.
fn literal(number: f32) -> String {
    const MOST: f32 = 3e38;
    format!("{:e}f", if number.is_nan() { 0.0 } else { number.clamp(-MOST, MOST) })
}
