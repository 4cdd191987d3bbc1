//! Sizes a new page so that the open book shows whole.

use flipwire_graph::{
    Compiled, Document, Value,
    kurbo::{Size, Vec2},
};

use super::{Edited, pair};

/// The share of the canvas that the book takes at most. A turning page rises into the rest.
const ROOM: Size = Size::new(0.42, 0.62);
const PLAIN_PAGE: Size = Size::new(250.0, 400.0);

/// Gives a `page_curl` or a `book` the shape of the art wired to it, and centres it on the canvas.
pub(in crate::editor) fn fit(document: &mut Document, id: &str, compiled: &Compiled) -> Edited {
    let Some(node) = document.node(id).filter(|node| ["page_curl", "book"].contains(&node.kind())) else {
        return Ok(());
    };
    let art = node.wires().find_map(|(_, wire)| match compiled.value(&wire.to_string()) {
        Ok(Value::Picture(clip)) => {
            Some(clip.at(0.0).ok()?.frame()?.size()).filter(|size| size.min_side() > 0.0)
        }
        _ => None,
    });
    let (canvas, page) = (compiled.canvas()?, art.unwrap_or(PLAIN_PAGE));
    let whole = canvas.size.map(|[width, height]| Vec2::new(width.into(), height.into()));
    let scale = whole.map_or(1.0, |whole| {
        (ROOM.width * whole.x / page.width).min(ROOM.height * whole.y / page.height).min(1.0)
    });
    let size = (page * scale).to_vec2().round();
    document.set_input(id, "size", Some(pair(Vec2::new(size.x.max(1.0), size.y.max(1.0)), 1.0)))?;
    document.set_input(id, "thickness", Some(super::stepped(size.x / 16.0, 1.0)))?;
    if let Some(whole) = whole {
        let middle = Vec2::new((0.5 - canvas.origin.x) * whole.x, (0.5 - canvas.origin.y) * whole.y);
        let top = middle - Vec2::new(0.0, size.y / 2.0 - size.x / 4.0);
        document.set_input(id, "spine", Some(pair(top, 1.0)))?;
    }
    Ok(())
}
