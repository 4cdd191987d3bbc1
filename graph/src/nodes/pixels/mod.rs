//! Nodes that are kernels: each says, once for both renderers, how to work out one pixel.

pub(super) mod clouds;
pub(super) mod colors;
pub(super) mod dissolve;
pub(super) mod dither;
pub(super) mod gradient;
pub(super) mod motion_blur;
pub(super) mod normal_map;
pub(super) mod palettes;
pub(super) mod pattern;
mod ramp;
pub(super) mod warps;

use super::{Category, Meaning, NUMBER, NodeSpec, PICTURE, Port, layers, shapes};
use crate::{
    Anim, Diagnostic, Picture,
    kernel::{Real, Rgba, Shader, Source},
    spec::Build,
};

/// A node that fills a rectangle with the colour that `paint` gives.
fn source(
    id: &str,
    doc: &str,
    ports: impl IntoIterator<Item = Port>,
    paint: fn(&mut Build, &mut Shader) -> Result<Rgba, Diagnostic>,
) -> NodeSpec {
    let ports: Vec<Port> = ports.into_iter().chain(rectangle_ports()).collect();
    NodeSpec::new(id, Category::Pixels, doc, ports, ("picture", PICTURE), move |node| {
        let mut shader = Shader::default();
        let color = paint(node, &mut shader)?;
        shader.source(&shapes::frame(node)?, &color)
    })
}

fn rectangle_ports() -> [Port; 2] {
    [shapes::size_port(128).means(Meaning::BoxSize), shapes::pivot_port()]
}

fn filter(
    id: &str,
    doc: &str,
    ports: impl IntoIterator<Item = Port>,
    apply: impl Fn(&mut Build, &Anim<Picture>) -> Result<Anim<Picture>, Diagnostic> + Send + Sync + 'static,
) -> NodeSpec {
    let mut spec = layers::effect(id, doc, ports, apply);
    spec.category = Category::Pixels;
    spec
}

/// A filter that reads only the pixel that it changes, and so fuses with its neighbours.
fn color_filter(
    id: &str,
    doc: &str,
    ports: impl IntoIterator<Item = Port>,
    change: fn(&mut Build, &mut Shader, Rgba) -> Result<Rgba, Diagnostic>,
) -> NodeSpec {
    filter(id, doc, ports, move |node, clip| {
        let mut shader = Shader::default();
        let color = change(node, &mut shader, Source::OWN.color())?;
        shader.recolor(clip, &color)
    })
}

fn number_port(name: &str, default: f64, doc: &str) -> Port {
    let port = Port::animated(name, NUMBER, doc);
    if default.fract() == 0.0 { port.default(default as i64) } else { port.default(default) }
}

/// What an animated port of numbers holds, as an input of the kernel.
fn number(node: &Build, shader: &mut Shader, port: &str) -> Result<Real, Diagnostic> {
    Ok(shader.number(&node.get(port)?))
}
