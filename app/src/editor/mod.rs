//! The editor's window.

mod commands;
mod dialogs;
mod export;
mod files;
mod inspector;
mod node_view;
mod player;
mod preview;
mod reel;
mod script_file;
mod script_pane;
mod session;
#[cfg(test)]
mod tests;
mod theme;
mod wiring;
mod worker;

use std::error::Error;

use eframe::egui::{self, Ui, ViewportCommand};
use flipwire_graph::Severity;

use self::{
    commands::Command,
    export::{ExportDialog, Exporter},
    files::Dialog,
    inspector::Inspector,
    node_view::NodeView,
    player::Player,
    preview::Preview,
    script_pane::ScriptPane,
    session::Session,
};
use crate::project::Project;

struct Editor {
    session: Session,
    player: Player,
    node_view: NodeView,
    preview: Preview,
    inspector: Inspector,
    script_pane: ScriptPane,
    exporter: Exporter,
    dialog: Option<Dialog>,
    /// A command that waits a frame, so that a field being typed in can hand over its text first.
    pending: Option<Command>,
    may_close: bool,
    title: String,
}

pub(crate) fn run(project: Project) -> Result<(), String> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return Err("there is no display".to_owned());
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("flipwire")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([800.0, 500.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Flipwire",
        options,
        Box::new(|creation| Ok(Box::new(Editor::new(creation, project)?))),
    )
    .map_err(|error| error.to_string())
}

impl Editor {
    fn new(
        creation: &eframe::CreationContext<'_>,
        project: Project,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        theme::apply(&creation.egui_ctx);
        Ok(Self {
            preview: Preview::new(
                creation.wgpu_render_state.clone().ok_or("the window has no wgpu device")?,
            )?,
            player: Player::new(&project, &creation.egui_ctx),
            session: Session::new(project),
            node_view: NodeView::default(),
            inspector: Inspector::default(),
            script_pane: ScriptPane::default(),
            exporter: Exporter::default(),
            dialog: None,
            pending: None,
            may_close: false,
            title: String::new(),
        })
    }

    fn perform(&mut self, command: Command, context: &egui::Context) {
        if !self.script_pane.flush()
            && matches!(
                command,
                Command::New | Command::Open | Command::OpenExample(_) | Command::Quit | Command::SaveAs
            )
        {
            return self.session.fail("The script has edits that are not saved. Save or drop them first.");
        }
        match command {
            Command::New | Command::Open | Command::OpenExample(_) | Command::Quit
                if self.exporter.is_busy() =>
            {
                self.session.fail("An export is running. Wait for it, or cancel it first.");
            }
            Command::NewScript | Command::CopyScript if self.session.project().path().is_none() => {
                self.session.announce("A script lives in the project's folder, so save the project first.");
                self.ask_where_to_save(Some(command), context);
            }
            Command::NewScript | Command::CopyScript => self.add_script(command),
            Command::New | Command::Open | Command::OpenExample(_) | Command::Quit => {
                self.leave(command, context)
            }
            Command::Save => self.save(None, context),
            Command::SaveAs => self.ask_where_to_save(None, context),
            Command::ExportAgain if let Some(last) = self.exporter.last(self.session.project()) => {
                self.exporter.add(last)
            }
            Command::ExportAll if self.session.document().exports().next().is_some() => {
                self.exporter.add_presets(&mut self.session)
            }
            Command::Export | Command::ExportAgain | Command::ExportAll => {
                let dialog =
                    ExportDialog::new(self.session.project(), &self.exporter, self.player.output.clone());
                self.dialog = Some(Dialog::Export(dialog.into()));
            }
            Command::Undo => self.session.undo(),
            Command::Redo => self.session.redo(),
            Command::AddNode => self.node_view.open_add_menu(context.pointer_hover_pos()),
            Command::DeleteNode => {
                if let Some(id) = self.session.selected.clone() {
                    node_view::remove(&mut self.session, &id);
                }
            }
            Command::Fit => self.node_view.fit(),
            Command::PlayOrPause => self.player.is_playing ^= true,
            Command::Step(by) => self.player.seek(self.player.frame() as isize + by),
        }
    }

    fn panels(&mut self, ui: &mut Ui) -> Option<Command> {
        let chosen =
            egui::Panel::top("menu").frame(theme::bar()).show(ui, |ui| commands::menu_bar(ui, &self.session));
        egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui));
        let side = egui::Panel::right("side").frame(egui::Frame::new().fill(theme::PANEL));
        side.resizable(true).default_size(410.0).min_size(340.0).show(ui, |ui| {
            let preview = egui::Panel::top("preview").frame(egui::Frame::NONE).resizable(true);
            preview.default_size(424.0_f32.min(ui.available_height() - 200.0)).min_size(120.0).show(
                ui,
                |ui| {
                    self.preview.show(ui, &mut self.player, &self.session.document());
                },
            );
            egui::CentralPanel::default_margins().show(ui, |ui| {
                self.inspector.show(ui, &mut self.session, self.player.compiled.as_deref());
            });
        });
        let asked = self.script_pane.show(ui, &self.session, &self.player);
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.node_view.show(ui, &mut self.session, &self.player));
        chosen.inner.or(asked)
    }

    fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.exporter.show_progress(ui);
            let problems = self.player.compiled.as_ref().map_or(&[][..], |compiled| compiled.diagnostics());
            if let Some(worst) = problems.iter().rev().max_by_key(|problem| problem.severity) {
                let count = format!("{} problem{}", problems.len(), if problems.len() == 1 { "" } else { "s" });
                let link = ui.link(egui::RichText::new(count).color(theme::severity_color(worst.severity)));
                if link.on_hover_text(worst.to_string()).clicked() {
                    self.session.selected.clone_from(&worst.node);
                }
                ui.separator();
            }
            let (text, color) = match &self.session.notice {
                Some(notice) if notice.is_failure => (notice.text.as_str(), theme::severity_color(Severity::Error)),
                Some(notice) => (notice.text.as_str(), theme::TEXT),
                None => ("Right-click to add a node  ·  Drag from a pin to wire  ·  Drag to pan  ·  Ctrl+scroll to zoom  ·  F fits all", theme::DIM_TEXT),
            };
            ui.add(egui::Label::new(egui::RichText::new(text).color(color)).truncate());
        });
    }

    fn update_title(&mut self, context: &egui::Context) {
        let mark = if self.session.has_unsaved_edits() { "*" } else { "" };
        let title = format!("{}{mark} - Flipwire", self.session.project().name());
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (context, before) = (ui.ctx().clone(), self.session.document());
        self.player.receive();
        if let Some(command) = self.pending.take() {
            self.perform(command, &context);
        }
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.pending = Some(Command::Quit);
        } else if self.dialog.is_none() {
            self.pending = commands::pressed(&context);
        }
        if self.pending.is_some() {
            context.memory_mut(egui::Memory::stop_text_input);
        }

        self.pending = self.panels(ui).or(self.pending);
        self.show_dialog(&context);

        if !context.input(|input| input.pointer.any_down()) {
            self.session.end_gesture();
        }
        self.player.advance(self.session.document(), &context);
        self.exporter.advance(&mut self.session, self.player.compiled.as_ref(), &context);
        self.update_title(&context);
        if self.pending.is_some() || !std::sync::Arc::ptr_eq(&before, &self.session.document()) {
            context.request_repaint();
        }
    }
}
