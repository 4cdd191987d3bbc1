//! Where dragged layers would go.

use eframe::egui::{Pos2, Rect, Ui};

use super::row::Row;
use crate::editor::{
    panels::widgets::tree::{self, EDGE, ROW_HEIGHT},
    project::scene::{Place, Tree},
};

pub(super) struct Landing {
    pub(super) spot: Spot,
    /// The layers that go there.
    pub(super) layers: Vec<usize>,
}

pub(super) struct Spot {
    pub(super) place: Place,
    /// A whole row to go into, or a line between two.
    mark: Rect,
}

impl Landing {
    /// The first of the `dragged` layers is the one that was taken hold of.
    pub(super) fn at(rows: &[Row<'_>], dragged: &[usize], pointer: Pos2) -> Option<Self> {
        let spot = match rows.iter().position(|row| pointer.y < row.area.bottom()) {
            Some(line) => Spot::on_row(&rows[line], rows.get(line + 1), pointer)?,
            None => rows.last().map(|last| Spot::line(Place::back_of(None), last, 0, last.area.bottom()))?,
        };
        // So all the parts of a figure can be selected at once, and dropped on its body.
        let (held, others) = dragged.split_first()?;
        let others = others.iter().filter(|index| Some(**index) != spot.place.parent);
        let layers: Vec<usize> = std::iter::once(held).chain(others).copied().collect();
        rows.first()?.tree.admits(&layers, spot.place).then_some(Self { spot, layers })
    }
}

impl Spot {
    fn on_row(row: &Row<'_>, next: Option<&Row<'_>>, pointer: Pos2) -> Option<Self> {
        let tree = row.tree;
        let layer = row.layer();
        let share = (pointer.y - row.area.top()) / ROW_HEIGHT;
        // Nothing can go into a parent's own art, so all of its row is edge.
        let edge = if layer.is_own_art { 0.5 } else { EDGE };
        if share < edge {
            return Some(Self::line(tree.place_before(row.index), row, layer.depth, row.area.top()));
        } else if share < 1.0 - edge {
            return Some(Self { place: Place::inside(row.index), mark: row.area });
        }
        let next_depth = next.map_or(0, |next| next.layer().depth);
        if next_depth > layer.depth {
            return Some(Self::line(Place::front_of(Some(row.index)), row, next_depth, row.area.bottom()));
        }
        // Below the last child, going left leaves one parent after another.
        let depth_of = |index: usize| tree.layers[index].depth;
        let is_meant =
            |index: &usize| depth_of(*index) == next_depth || row.left_at(depth_of(*index)) <= pointer.x;
        let above = tree.lineage(row.index).find(is_meant)?;
        Some(Self::line(tree.place_behind(above), row, depth_of(above), row.area.bottom()))
    }

    fn line(place: Place, row: &Row<'_>, depth: usize, y: f32) -> Self {
        Self { place, mark: Rect::from_x_y_ranges(row.left_at(depth)..=row.area.right(), y..=y) }
    }
}

/// Marks the landing, and says beside the pointer what letting go would do.
pub(super) fn paint(ui: &Ui, tree: &Tree, dragged: &[usize], landing: Option<&Landing>, pointer: Pos2) {
    let dragged = landing.map_or(dragged, |landing| &landing.layers);
    let Some(first) = dragged.first().map(|index| &tree.layers[*index]) else { return };
    let what = if dragged.len() == 1 { first.name.clone() } else { format!("{} layers", dragged.len()) };
    let name_of = |index: usize| &tree.layers[index].name;
    let text = match (landing.map(|landing| landing.spot.place.parent), first.parent) {
        (Some(Some(new)), old) if old != Some(new) => format!("Parent {what} to {}", name_of(new)),
        (Some(None), Some(old)) => format!("Take {what} out of {}", name_of(old)),
        _ => what,
    };
    tree::paint_drag(ui, landing.map(|landing| landing.spot.mark), text, pointer);
}
