//! One row of the tree.

use eframe::egui::{
    self, Align2, Color32, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2,
};

use crate::editor::{
    panels::{
        commands::scene::LayerCommand,
        theme,
        widgets::{
            self,
            tree::{self, BUTTON, FAINT, MARGIN, ROW_HEIGHT, paint_arrow, paint_eye},
        },
    },
    project::scene::{Layer, Tree},
};

const INDENT: f32 = 12.0;

pub(super) struct Row<'a> {
    pub(super) tree: &'a Tree,
    pub(super) index: usize,
    pub(super) area: Rect,
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) is_selected: bool,
    pub(super) is_folded: bool,
    /// Not while it is being typed.
    pub(super) shows_name: bool,
}

/// What a row's buttons ask for.
pub(super) enum RowAction {
    Fold,
    Switch(LayerCommand),
}

impl<'a> Row<'a> {
    pub(super) fn new(tree: &'a Tree, index: usize, list: Rect, line: u16) -> Self {
        let area = Rect::from_min_size(
            list.min + vec2(0.0, ROW_HEIGHT * f32::from(line)),
            vec2(list.width(), ROW_HEIGHT),
        );
        Self { tree, index, area }
    }

    pub(super) fn layer(&self) -> &'a Layer {
        &self.tree.layers[self.index]
    }

    /// Where the name of a layer at this depth begins.
    pub(super) fn left_at(&self, depth: usize) -> f32 {
        tree::left_at(self.area, INDENT * depth as f32)
    }

    pub(super) fn name_area(&self) -> Rect {
        self.area
            .with_min_x(self.left_at(self.layer().depth))
            .with_max_x(self.area.right() - MARGIN - 2.0 * BUTTON)
    }

    pub(super) fn show(&self, ui: &Ui, look: Look) -> (Response, Option<RowAction>) {
        let layer = self.layer();
        let response = ui.interact(self.area, ui.id().with(self.index), Sense::click_and_drag());
        let label = format!("{} {}", if layer.is_own_art { "Art of" } else { "Layer" }, layer.label());
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::SelectableLabel, true, look.is_selected, &label)
        });
        let idle = tree::paint_backing(ui, self.area, look.is_selected);
        for depth in 0..layer.depth {
            let x = self.left_at(depth) - BUTTON / 2.0;
            ui.painter().vline(x, self.area.y_range(), (1.0, theme::OUTLINE));
        }
        if look.shows_name {
            self.paint_name(ui, look);
        }
        (response, if layer.is_own_art { None } else { self.show_buttons(ui, look, idle) })
    }

    fn paint_name(&self, ui: &Ui, look: Look) {
        let layer = self.layer();
        let color = match (look.is_selected, self.tree.is_hidden(self.index), layer.is_own_art) {
            (true, ..) => Color32::WHITE,
            (_, true, _) => FAINT,
            (_, _, true) => theme::DIM_TEXT.gamma_multiply(0.85),
            _ => theme::TEXT,
        };
        let (text, size) = match layer.is_own_art {
            true => (format!("{} itself", layer.name), 11.5),
            false => (layer.label(), 13.0),
        };
        widgets::text(ui, self.name_area(), Align2::LEFT_CENTER, &text, size, color);
    }

    fn show_buttons(&self, ui: &Ui, look: Look, idle: Color32) -> Option<RowAction> {
        let layer = self.layer();
        let painter = ui.painter();
        let right = self.area.right() - MARGIN;
        let color = |is_on: bool| if is_on { theme::MARKER } else { idle };
        let mut action = None;
        if !layer.children.is_empty() {
            let arrow =
                self.button(ui, self.left_at(layer.depth), if look.is_folded { "Unfold" } else { "Fold" });
            paint_arrow(painter, arrow.rect.center(), look.is_folded);
            action = arrow.clicked().then_some(RowAction::Fold);
        }
        let eye = self.button(ui, right, if layer.is_hidden { "Show" } else { "Hide" });
        paint_eye(painter, eye.rect.center(), layer.is_hidden, color(layer.is_hidden));
        let lock = self.button(ui, right - BUTTON, if layer.is_locked { "Unlock" } else { "Lock" });
        paint_lock(painter, lock.rect.center(), layer.is_locked, color(layer.is_locked));
        let switches = [(eye, LayerCommand::Hide), (lock, LayerCommand::Lock)];
        action.or(switches
            .into_iter()
            .find(|(button, _)| button.clicked())
            .map(|(_, command)| RowAction::Switch(command)))
    }

    fn button(&self, ui: &Ui, right: f32, verb: &str) -> Response {
        tree::button(
            ui,
            self.area,
            right,
            (self.index, verb),
            verb,
            &format!("layer {}", self.layer().label()),
        )
    }
}

fn paint_lock(painter: &Painter, at: Pos2, is_shut: bool, color: Color32) {
    let stroke = Stroke::new(1.1, color);
    let body = Rect::from_center_size(at + vec2(0.0, 2.0), vec2(8.0, 6.0));
    painter.rect(body, 1.0, if is_shut { color } else { Color32::TRANSPARENT }, stroke, StrokeKind::Inside);
    let shackle = [(-2.5, 0.0), (-2.5, -2.5), (-1.3, -4.0), (1.3, -4.0), (2.5, -2.5), (2.5, 0.0)];
    // An open one stands clear of the body at one end.
    let (points, lift) = if is_shut { (&shackle[..], 0.0) } else { (&shackle[..5], 1.0) };
    let place = |&(x, y): &(f32, f32)| pos2(at.x + x, body.top() + y - if y < 0.0 { lift } else { 0.0 });
    painter.line(points.iter().map(place).collect(), stroke);
}
