//! The built-in nodes that are written in Rust.

mod arithmetic;
mod choose;
mod cues;
mod digits;
mod frames;
mod keyframes;
mod layers;
mod live;
mod loops;
mod nine_slice;
mod page;
pub(crate) mod param;
mod particles;
mod pen;
mod pixels;
mod random;
mod repeat;
mod ribbon;
mod rig;
mod rope;
mod sequence;
mod shapes;
mod spline;
mod text;
mod transform;
mod tween;
mod warp;
mod wave;

use crate::{
    Anim, Category, Diagnostic, Meaning, NodeSpec, Port, Type, Value, limits,
    spec::{Build, Role},
};

/// In the order that menus and the manual list them.
const BUILT_IN: &[fn() -> NodeSpec] = &[
    frames::image,
    frames::frames,
    shapes::rect,
    shapes::ellipse,
    shapes::polygon,
    shapes::star,
    shapes::shape,
    text::text,
    digits::digits,
    nine_slice::nine_slice,
    transform::transform,
    transform::crop,
    cues::anchor,
    repeat::repeat,
    particles::particles,
    layers::layer,
    layers::mask,
    layers::blend,
    layers::outline,
    layers::shadow,
    layers::glow,
    layers::blur,
    layers::flash,
    layers::pixelate,
    layers::palette,
    pixels::clouds::clouds,
    pixels::gradient::gradient,
    pixels::pattern::pattern,
    pixels::colors::gradient_map,
    pixels::colors::levels,
    pixels::colors::threshold,
    pixels::colors::posterize,
    pixels::colors::adjust,
    pixels::palettes::recolor,
    pixels::dither::dither,
    pixels::warps::displace,
    pixels::dissolve::dissolve,
    pixels::warps::polar,
    pixels::warps::tile,
    pixels::normal_map::normal_map,
    pixels::motion_blur::motion_blur,
    spline::spline,
    ribbon::ribbon,
    page::page_curl,
    page::book,
    rope::rope,
    pen::handwriting,
    pen::pen_code,
    rig::skeleton::skeleton,
    rig::animate::animate,
    rig::bone::bone,
    rig::ik::ik,
    rig::overlay::overlay,
    rig::sway::sway,
    rig::bone::joint,
    rig::puppet::puppet,
    sequence::concat,
    sequence::stack,
    loops::looped,
    loops::ping_pong,
    choose::crossfade,
    choose::switch,
    choose::stepped,
    warp::ease,
    warp::stretch,
    warp::reverse,
    warp::delay,
    warp::hold,
    warp::trim,
    warp::offset,
    warp::remap,
    cues::marker,
    param::param,
    param::input,
    tween::tween,
    keyframes::keyframes,
    tween::mix,
    tween::map_range,
    wave::wave,
    random::noise,
    random::random,
    repeat::copy,
    arithmetic::add,
    arithmetic::subtract,
    arithmetic::multiply,
    arithmetic::vec2,
    arithmetic::split,
    live::control::control,
    live::states::states,
    live::smooth::smooth,
    live::play::play,
    live::blend_space::blend_space,
    live::chain::chain,
];

const NUMBER: &[Type] = &[Type::Number];
const VEC2: &[Type] = &[Type::Vec2];
const COLOR: &[Type] = &[Type::Color];
const PATH: &[Type] = &[Type::Path];
const TOGGLE: &[Type] = &[Type::Toggle];
const PICTURE: &[Type] = &[Type::Picture];
const NUMBER_OR_VEC2: &[Type] = &[Type::Number, Type::Vec2];

/// The bound of a port that holds a place or a length.
const FAR: f64 = limits::COORDINATE.max() as f64;

pub(crate) fn all() -> impl Iterator<Item = NodeSpec> {
    BUILT_IN.iter().map(|declare| declare())
}

/// The first of a node's `clips`, whose type the rest must have. With none, it is an empty picture.
fn first_clip(node: &Build) -> Result<Value, Diagnostic> {
    Ok(node.list::<Value>("clips")?.into_iter().next().unwrap_or(Value::Picture(Anim::empty())))
}
