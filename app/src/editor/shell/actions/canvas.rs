//! Carries out the commands that change the canvas.

use crate::editor::shell::Editor;

impl Editor {
    pub(super) fn fit_canvas(&mut self) {
        self.session.change(|document| document.set_canvas_setting("size", Some("auto".into())));
    }
}
