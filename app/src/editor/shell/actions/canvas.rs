//! Carries out the commands that change the canvas.

use crate::editor::shell::{Editor, fitting::CanvasFitting};

impl Editor {
    /// Inside a group no clip plays, so all are fitted.
    pub(super) fn fit_canvas(&mut self) {
        let document = self.session.content().clone();
        let clips = if self.session.scope().is_empty() {
            self.player.output.iter().cloned().collect()
        } else {
            document.outputs().map(|(name, _)| name.to_owned()).collect()
        };
        self.fitting = Some(CanvasFitting::new(document, clips));
        self.session.announce("Measuring every frame…");
    }
}
