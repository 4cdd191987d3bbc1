//! Frames that label a part of the graph. They lie in the file's `comments`.

use flipwire_graph::{Document, kurbo::Rect};
use serde_json::json;

use super::set_field;

pub(crate) struct Comment {
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) area: Rect,
}

pub(crate) fn all(document: &Document) -> Vec<Comment> {
    let read = |(id, json): (&String, &serde_json::Value)| {
        let number = |index: usize| Some(json["area"][index].as_f64()?.clamp(-1e6, 1e6));
        let left = number(0)?;
        let top = number(1)?;
        let area = Rect::new(left, top, left + number(2)?, top + number(3)?);
        Some(Comment { id: id.clone(), text: json["text"].as_str().unwrap_or_default().to_owned(), area })
    };
    document.entries("comments").filter_map(read).collect()
}

/// The smallest frame round a point.
pub(crate) fn innermost_at(document: &Document, [x, y]: [f64; 2]) -> Option<Comment> {
    let around = all(document).into_iter().filter(|comment| comment.area.contains((x, y)));
    around.min_by(|a, b| a.area.area().total_cmp(&b.area.area()))
}

pub(crate) fn add(document: &mut Document, area: Rect) -> String {
    let id = document.free_key("comments", "comment");
    document.set_entry("comments", &id, Some(json!({ "text": "Comment" })));
    place(document, &id, area);
    id
}

pub(crate) fn place(document: &mut Document, id: &str, area: Rect) {
    let numbers = [area.x0, area.y0, area.width(), area.height()].map(|number| number.round() as i64);
    set_field(document, "comments", id, "area", Some(json!(numbers)));
}
