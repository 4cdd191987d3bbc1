//! A drag that edits, or that selects with a box. Escape cancels either.

use eframe::egui::{self, Modifiers, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2};
use flipwire_graph::Document;

use super::View;
use crate::editor::{
    panels::theme,
    project::{
        edits::EditResult,
        key_selection::{KeyId, KeySet},
    },
};

pub(super) struct Drag {
    from: Pos2,
    selected_before: KeySet,
    action: Action,
}

/// The pointer during a drag.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) at: Pos2,
    /// From where the button went down.
    pub(super) moved: Vec2,
    pub(super) modifiers: Modifiers,
}

/// It is applied afresh to the document as the drag found it, and returns the keys to select, if those change.
type Edit = Box<dyn Fn(&mut Document, Pointer) -> EditResult<Option<KeySet>>>;

enum Action {
    Edit(Edit),
    /// `corner` is measured from the corner of the `surface`, which may scroll.
    Box {
        surface: egui::Id,
        corner: Vec2,
        adds: bool,
    },
}

impl View<'_> {
    pub(super) fn start_edit(
        &mut self,
        ui: &Ui,
        edit: impl Fn(&mut Document, Pointer) -> EditResult<Option<KeySet>> + 'static,
    ) {
        self.start(ui, |_| Action::Edit(Box::new(edit)));
    }

    /// Lets a drag on `empty` space begin a box on the `surface`, and a click there select no keys.
    pub(super) fn offer_box(&mut self, ui: &Ui, empty: &Response, surface: &Response) {
        let adds = ui.input(|input| input.modifiers.shift);
        if empty.drag_started_by(PointerButton::Primary) {
            self.start(ui, |from| Action::Box { surface: surface.id, corner: from - surface.rect.min, adds });
        } else if empty.clicked() && !adds {
            self.session.keys.set([]);
        }
    }

    /// Shows the box that is being dragged on the `surface`, and selects the keys that lie `inside` it.
    pub(super) fn show_box(&mut self, ui: &Ui, surface: &Response, inside: impl FnOnce(Rect) -> Vec<KeyId>) {
        let Some(Drag { selected_before, action: Action::Box { surface: id, corner, adds }, .. }) =
            &*self.drag
        else {
            return;
        };
        let Some(at) = ui.input(|input| input.pointer.latest_pos()).filter(|_| *id == surface.id) else {
            return;
        };
        let area = Rect::from_two_pos(surface.rect.min + *corner, at);
        let fill = theme::ACCENT.gamma_multiply(0.2);
        ui.painter().rect(area, 0.0, fill, (1.0, theme::HANDLE_LINE), StrokeKind::Inside);
        let kept = selected_before.iter().filter(|_| *adds).cloned();
        let ids: KeySet = kept.chain(inside(area)).collect();
        // The other panels follow only once the box is finished.
        if ui.input(|input| input.pointer.primary_down()) {
            self.session.keys.set(ids)
        } else {
            self.select(ids)
        }
    }

    pub(super) fn follow_drag(&mut self, ui: &Ui) {
        let Some(drag) = self.drag.take() else { return };
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.session.edit_afresh(|_| Ok(()));
            return self.session.keys.set(drag.selected_before);
        }
        let pointer = ui.input(|input| {
            let at = input.pointer.latest_pos()?;
            Some(Pointer { at, moved: at - drag.from, modifiers: input.modifiers })
        });
        if let (Action::Edit(edit), Some(pointer)) = (&drag.action, pointer)
            && let Some(Some(keys)) = self.session.edit_afresh(|document| edit(document, pointer))
        {
            self.session.keys.set(keys);
        }
        if ui.input(|input| input.pointer.primary_down()) {
            *self.drag = Some(drag);
        }
    }

    fn start(&mut self, ui: &Ui, action: impl FnOnce(Pos2) -> Action) {
        let from = ui.input(|input| input.pointer.press_origin());
        *self.drag = from.map(|from| Drag {
            from,
            selected_before: self.session.keys.ids.clone(),
            action: action(from),
        });
    }
}
