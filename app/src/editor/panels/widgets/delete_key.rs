//! Lets the widget under the pointer have the Delete key, which would otherwise delete the selected nodes.

use eframe::egui::{Context, Id, Key, Rect, Ui};

fn id() -> Id {
    Id::new("pass in which the delete key was claimed")
}

/// Claims the key while the pointer is over `area`, and returns whether it was pressed.
pub(crate) fn is_pressed_over(ui: &Ui, area: Rect) -> bool {
    if !ui.rect_contains_pointer(area) || ui.ctx().egui_wants_keyboard_input() {
        return false;
    }
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data_mut(|data| data.insert_temp(id(), pass));
    ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace))
}

/// Keys are read before any widget is shown, so this goes by the last pass.
pub(crate) fn is_claimed(context: &Context) -> bool {
    let claimed: Option<u64> = context.data(|data| data.get_temp(id()));
    claimed.is_some_and(|pass| pass + 1 == context.cumulative_pass_nr())
}
