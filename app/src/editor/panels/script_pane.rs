//! The selected script node's code, its error and what it prints.

use std::time::Duration;

use eframe::egui::{self, Rect, RichText, Ui};
use egui_code_editor::{CodeEditor, ColorTheme, Syntax};
use flipwire_graph::{Location, Severity};

use super::{
    commands::{Command, PendingCommand},
    theme, widgets,
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::wiring,
        script_file::{ScriptFile, SyncError},
        session::Session,
    },
};

/// Typing is saved, and so seen in the preview, after this long a pause.
const SAVE_DELAY_SECONDS: f64 = 0.4;
const DISK_POLL_SECONDS: f64 = 0.25;
const MAX_PRINTED_LINES: usize = 200;

#[derive(Default)]
pub(crate) struct ScriptPane {
    /// The type of node that is shown, and its file if that can be edited.
    open: Option<(String, Option<ScriptFile>)>,
    next_sync: f64,
    printed: Vec<String>,
}

impl ScriptPane {
    /// Saves any edits. `false` if some could not be, and so the pane must stay as it is.
    pub(crate) fn flush(&mut self) -> bool {
        let Some((_, Some(file))) = &mut self.open else { return true };
        file.sync();
        !file.is_edited()
    }

    /// Keeps up with the selection and the file, whether or not it shows.
    pub(crate) fn follow(&mut self, context: &egui::Context, session: &Session, player: &Player) {
        let now = context.input(|input| input.time);
        self.follow_selection(session, player);
        self.printed.extend(player.printed());
        self.printed.drain(..self.printed.len().saturating_sub(MAX_PRINTED_LINES));
        if now >= self.next_sync {
            self.flush();
            self.next_sync = now + DISK_POLL_SECONDS;
        }
        if matches!(&self.open, Some((_, Some(file))) if file.is_edited() && file.error.is_none()) {
            context.request_repaint_after(Duration::from_secs_f64((self.next_sync - now).max(0.0)));
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        player: &Player,
        pending: &mut PendingCommand,
    ) {
        let Some(kind) = self.open.as_ref().map(|(kind, _)| kind.clone()) else {
            return widgets::hint(
                ui.painter(),
                ui.max_rect(),
                "Select a script node, or make one from the Node menu.",
            );
        };
        let header = egui::Panel::top("script header")
            .frame(theme::bar())
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.header(ui, &kind)).inner);
        pending.request(header.inner);
        let error = error_of(&kind, session, player);
        self.footer(ui, error.as_ref().map(|(message, _)| message.as_str()));
        let line = error
            .and_then(|(_, location)| location)
            .filter(|location| location.file == kind)
            .map(|location| location.line);
        let fixed_text =
            wiring::registry(player.compiled.as_deref()).get(&kind).and_then(|spec| spec.script());
        if self.code(ui, &kind, fixed_text.unwrap_or_default(), line) {
            self.next_sync = ui.input(|input| input.time) + SAVE_DELAY_SECONDS;
            ui.ctx().request_repaint();
        }
    }

    fn follow_selection(&mut self, session: &Session, player: &Player) {
        let document = session.document();
        let registry = wiring::registry(player.compiled.as_deref());
        let node = session.selected().and_then(|id| document.node(id));
        let own_file = node.and_then(|node| node.script_file());
        let bundled = node
            .map(|node| node.kind())
            .filter(|kind| registry.get(kind).is_some_and(|spec| spec.script().is_some()));
        let kind = own_file.or(bundled);
        if kind != self.open.as_ref().map(|(open, _)| open.as_str()) && self.flush() {
            let project = session.project();
            let file = |kind: &str| {
                ScriptFile::open(project.folder().join(crate::project::paths::as_path(kind))).ok()
            };
            self.open = kind.map(|kind| (kind.to_owned(), project.path().and(own_file).and_then(file)));
        }
    }

    fn header(&mut self, ui: &mut Ui, kind: &str) -> Option<Command> {
        ui.strong(kind);
        let Some((_, Some(file))) = &mut self.open else {
            ui.weak("Read-only.");
            return ui.button("Edit a copy").clicked().then_some(Command::CopyScript);
        };
        let red = theme::severity_color(Severity::Error);
        match &file.error {
            None => ui.weak("Saved as you type."),
            Some(SyncError::ChangedElsewhere) => {
                ui.colored_label(red, "Another program has changed this file.")
            }
            Some(SyncError::Failed(reason)) => ui.colored_label(red, format!("Not saved: {reason}")),
        };
        file.error.as_ref()?;
        if ui.button("Save my text").clicked() {
            file.keep_mine();
        }
        if ui.button("Drop my edits").clicked() {
            file.take_theirs();
        }
        None
    }

    fn footer(&mut self, ui: &mut Ui, error: Option<&str>) {
        if error.is_none() && self.printed.is_empty() {
            return;
        }
        egui::Panel::bottom("script output").frame(theme::bar()).show(ui, |ui| {
            if let Some(first_line) = error.and_then(|error| error.lines().next()) {
                ui.colored_label(theme::severity_color(Severity::Error), first_line);
            }
            if !self.printed.is_empty() {
                ui.horizontal_top(|ui| {
                    if ui.small_button("Clear").clicked() {
                        self.printed.clear();
                    }
                    let lines = egui::ScrollArea::vertical()
                        .max_height(60.0)
                        .min_scrolled_height(60.0)
                        .auto_shrink([false, true]);
                    lines
                        .stick_to_bottom(true)
                        .show(ui, |ui| ui.label(RichText::new(self.printed.join("\n")).monospace()));
                });
            }
        });
    }

    /// Returns whether the text was changed.
    fn code(&mut self, ui: &mut Ui, kind: &str, mut fixed_text: &str, error_line: Option<usize>) -> bool {
        let text: &mut dyn egui::TextBuffer = match &mut self.open {
            Some((_, Some(file))) => &mut file.text,
            _ => &mut fixed_text,
        };
        let scrolled = egui::ScrollArea::vertical().id_salt(kind).auto_shrink(false).show(ui, |ui| {
            let editor = CodeEditor::default()
                .id_source(kind)
                .with_theme(ColorTheme::SONOKAI)
                .with_fontsize(13.0)
                .with_rows(16);
            let (output, _) = editor.with_clickable_links(false).vscroll(false).show(ui, text, &syntax());
            ui.ctx().accesskit_node_builder(output.response.id, |node| node.set_label("Script"));
            if let Some(row) = error_line.and_then(|line| output.galley.rows.get(line - 1)) {
                let row = Rect::from_x_y_ranges(
                    ui.max_rect().x_range(),
                    row.rect().translate(output.galley_pos.to_vec2()).y_range(),
                );
                ui.painter().rect_filled(row, 0.0, theme::ERROR_FILL.gamma_multiply(0.45));
                let is_new = ui
                    .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), error_line))
                    != error_line;
                if is_new && !output.response.has_focus() {
                    ui.scroll_to_rect(row, None);
                }
            }
            output.response.changed()
        });
        scrolled.inner
    }
}

/// The first error of any node of this type.
fn error_of(kind: &str, session: &Session, player: &Player) -> Option<(String, Option<Location>)> {
    let document = session.document();
    let is_ours =
        |id: Option<&str>| id.and_then(|id| document.node(id)).is_some_and(|node| node.kind() == kind);
    let mut diagnostics = player.compiled.as_ref()?.diagnostics().iter();
    let built = diagnostics.find(|found| found.severity == Severity::Error && is_ours(found.node.as_deref()));
    let sampled = player.sample_error.as_ref().filter(|_| is_ours(player.failed_node()));
    let built = built.map(|error| (error.message.clone(), error.location.as_deref().cloned()));
    built.or(sampled.map(|error| (error.to_string(), error.location().cloned())))
}

fn syntax() -> Syntax {
    Syntax::new("rhai")
        .with_comment("//")
        .with_comment_multiline(["/*", "*/"])
        .with_keywords([
            "as", "break", "catch", "const", "continue", "do", "else", "export", "fn", "for", "if", "import",
            "in", "let", "loop", "return", "switch", "throw", "try", "until", "while",
        ])
        .with_types([
            "anim", "choice", "color", "integer", "node", "number", "path", "picture", "point", "quad",
            "seconds", "text", "toggle", "vec2",
        ])
        .with_special(["PI", "TAU", "false", "this", "true"])
}
