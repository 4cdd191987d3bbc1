//! Where dragged layers would go.

use eframe::egui::{self, Color32, CursorIcon, FontId, Pos2, Rect, StrokeKind, Ui, vec2};

use super::row::{self, Row};
use crate::editor::{
    panels::theme,
    project::scene::{Place, Tree},
};

/// The share of a row's height, at each edge, that stands for the gap beside it.
const EDGE: f32 = 0.25;
const SCROLL_POINTS_A_SECOND: f32 = 240.0;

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
        let share = (pointer.y - row.area.top()) / row::HEIGHT;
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
    if let Some(mark) = landing.map(|landing| landing.spot.mark) {
        if mark.height() > 0.0 {
            ui.painter().rect_stroke(
                mark.shrink2(vec2(2.0, 0.0)),
                3.0,
                (1.5, theme::MARKER),
                StrokeKind::Inside,
            );
        } else {
            ui.painter().hline(mark.x_range(), mark.top(), (2.0, theme::MARKER));
            ui.painter().circle_filled(mark.left_top(), 3.0, theme::MARKER);
        }
    }
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.id().with("dragged")));
    let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
    let corner = pointer + vec2(18.0, 14.0);
    painter.rect_filled(
        Rect::from_min_size(corner, galley.size()).expand(4.0),
        4.0,
        Color32::from_black_alpha(220),
    );
    painter.galley(corner, galley, theme::TEXT);
}

/// A drag that rests at the top or the bottom of a long list scrolls it.
pub(super) fn scroll_at_edges(ui: &Ui, pointer: Pos2) {
    let inner = ui.clip_rect().shrink(row::HEIGHT / 2.0);
    let beyond = pointer.y - pointer.y.clamp(inner.top(), inner.bottom().max(inner.top()));
    if beyond != 0.0 {
        let step = SCROLL_POINTS_A_SECOND * ui.input(|input| input.stable_dt).min(0.1);
        let at_once = egui::style::ScrollAnimation::none();
        ui.scroll_with_delta_animation(vec2(0.0, -step.copysign(beyond)), at_once);
        ui.ctx().request_repaint();
    }
}
