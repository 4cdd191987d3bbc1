//! Plain shapes.

use super::{COLOR, Category, NodeSpec, PICTURE, Port, VEC2};
use crate::{Picture, Texture, Type, picture::frame_around};

pub(super) fn rect() -> NodeSpec {
    shape("rect", "A filled rectangle.", Texture::solid)
}

pub(super) fn ellipse() -> NodeSpec {
    shape("ellipse", "A filled ellipse or circle.", Texture::ellipse)
}

pub(super) fn pivot_port() -> Port {
    Port::setting("pivot", VEC2, "The point that lies at (0, 0), as a fraction of the size.")
        .default([0.5, 0.5])
}

fn shape(id: &str, doc: &str, texture: fn() -> Texture) -> NodeSpec {
    let size = Port::animated("size", &[Type::Vec2, Type::Number], "The width and height.");
    let ports = [
        size.default([32, 32]).at_least(0.0).unit("px"),
        Port::animated("color", COLOR, "The fill.").default("white"),
        pivot_port(),
    ];
    NodeSpec::new(id, Category::Pictures, doc, ports, ("picture", PICTURE), move |node| {
        let pivot = node.get("pivot")?;
        let draw = move |size, color| Picture::colored_sprite(texture(), frame_around(size, pivot), color);
        Ok(node.vec2_or_number("size")?.zip(&node.get("color")?, draw))
    })
}
