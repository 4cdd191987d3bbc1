//! The built-in nodes, and the registry that lists them.

mod arithmetic;
mod choose;
mod cues;
mod expr;
mod frames;
mod keyframes;
mod layers;
mod page;
pub(crate) mod param;
mod particles;
mod pen;
mod random;
mod repeat;
mod ribbon;
mod rope;
mod sequence;
mod shapes;
mod spline;
mod text;
mod transform;
mod tween;
mod warp;
mod wave;

use std::sync::{Arc, LazyLock};

use crate::{Category, Diagnostic, NodeSpec, Port, Type, script, spec::Role, suggest::near_miss};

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
    spline::spline,
    ribbon::ribbon,
    page::page_curl,
    page::book,
    rope::rope,
    pen::handwriting,
    pen::pen_code,
    sequence::concat,
    sequence::stack,
    sequence::looped,
    sequence::ping_pong,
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
    wave::wave,
    random::noise,
    random::random,
    repeat::copy,
    arithmetic::add,
    arithmetic::subtract,
    arithmetic::multiply,
    arithmetic::vec2,
    arithmetic::split,
    expr::expr,
];

const NUMBER: &[Type] = &[Type::Number];
const VEC2: &[Type] = &[Type::Vec2];
const COLOR: &[Type] = &[Type::Color];
const PATH: &[Type] = &[Type::Path];
const TOGGLE: &[Type] = &[Type::Toggle];
const PICTURE: &[Type] = &[Type::Picture];
const NUMBER_OR_VEC2: &[Type] = &[Type::Number, Type::Vec2];

/// The ids of the nodes that are written in Rust.
pub(crate) fn ids() -> impl Iterator<Item = String> {
    BUILT_IN.iter().map(|declare| declare().id)
}

/// Every type of node.
#[derive(Clone)]
pub struct Registry {
    specs: Vec<Arc<NodeSpec>>,
}

impl Registry {
    /// The nodes that come with Flipwire, bundled scripts included.
    pub fn built_in() -> &'static Self {
        static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry {
            specs: BUILT_IN.iter().map(|declare| declare()).chain(script::bundled()).map(Arc::new).collect(),
        });
        &REGISTRY
    }

    /// The type with this id.
    pub fn get(&self, id: &str) -> Option<&NodeSpec> {
        self.iter().find(|spec| spec.id == id)
    }

    /// Every type, grouped by category.
    pub fn iter(&self) -> impl Iterator<Item = &NodeSpec> {
        self.specs.iter().map(Arc::as_ref)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Arc<NodeSpec>, Diagnostic> {
        self.specs.iter().find(|spec| spec.id == id).cloned().ok_or_else(|| {
            let advice = near_miss(id, self.iter().map(|spec| spec.id.as_str()));
            format!(
                "there is no node type `{id}`{}",
                advice.as_deref().unwrap_or("; `flipwire nodes` lists them")
            )
            .into()
        })
    }

    pub(crate) fn extend(&mut self, specs: impl IntoIterator<Item = Arc<NodeSpec>>) {
        self.specs.extend(specs);
    }
}
