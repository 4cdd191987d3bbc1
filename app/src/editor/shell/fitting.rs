//! Fits the canvas to its clips, without holding up the interface.

use std::sync::Arc;

use flipwire_graph::Document;

use super::Editor;
use crate::editor::preview::{
    canvas_fit::{CanvasFit, FitError, Fitter},
    task::Task,
};

/// A request to fit the canvas, which is carried out once every frame has been measured in the background.
pub(super) struct CanvasFitting {
    /// The project as the request found it. After any further edit, a change of canvas would come as a surprise.
    document: Arc<Document>,
    clips: Vec<String>,
    /// `None` until the project has compiled.
    task: Option<Task<Result<CanvasFit, FitError>>>,
}

impl CanvasFitting {
    pub(super) fn new(document: Arc<Document>, clips: Vec<String>) -> Self {
        Self { document, clips, task: None }
    }
}

impl Editor {
    /// Must not be called during a gesture, which would take the change for a part of its own.
    pub(super) fn advance_canvas_fitting(&mut self) {
        self.fitting.take_if(|fitting| !Arc::ptr_eq(&fitting.document, self.session.content()));
        let Some(CanvasFitting { document, clips, task }) = &mut self.fitting else { return };
        if task.is_none()
            && let Some(compiled) =
                self.player.whole.clone().filter(|_| self.player.is_current(&self.session))
        {
            let document = document.clone();
            let clips = clips.clone();
            let take = self.player.live.take_name().map(str::to_owned);
            *task = Some(Task::start(&self.waker, move |cancel| {
                Fitter {
                    document: &document,
                    compiled: &compiled,
                    export: None,
                    take: take.as_deref(),
                    cancel,
                }
                .fit(&clips)
            }));
        }
        let Some(measured) = task.as_ref().and_then(Task::poll) else { return };
        self.fitting = None;
        match measured {
            Ok(Ok(fit)) => {
                fit.apply_to(&mut self.session);
                self.viewport.fit();
            }
            Ok(Err(error)) => self.session.fail(error),
            Err(bug) => self.session.fail(bug),
        }
        self.waker.wake();
    }
}
