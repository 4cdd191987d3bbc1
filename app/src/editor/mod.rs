//! The editor's window.

mod actions;
mod camera;
mod clock;
mod commands;
mod crash;
mod dialogs;
mod dock;
mod edits;
mod export;
mod files;
mod help;
mod import;
mod inspector;
mod keeper;
mod node_view;
mod player;
mod preferences;
mod problems;
mod reel;
mod script_file;
mod script_pane;
mod search;
mod session;
mod sharing;
mod shot;
mod start;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod timeline;
mod viewport;
mod worker;

use std::{error::Error, path::PathBuf, sync::Arc};

use eframe::egui::{self, Ui, ViewportCommand};
use flipwire_graph::Severity;

use self::{
    commands::Command,
    crash::DeviceWatch,
    dock::{Dock, Tab},
    export::Exporter,
    files::Dialog,
    import::Importing,
    inspector::Inspector,
    keeper::{Keeper, Recovery},
    node_view::NodeView,
    player::Player,
    preferences::Preferences,
    problems::Problem,
    script_pane::ScriptPane,
    search::Search,
    session::Session,
    thumbnails::Thumbnails,
    timeline::Timeline,
    viewport::Viewport,
};
use crate::project::{Home, Project};

struct Editor {
    session: Session,
    player: Player,
    thumbnails: Thumbnails,
    dock: Dock,
    node_view: NodeView,
    viewport: Viewport,
    timeline: Timeline,
    inspector: Inspector,
    script_pane: ScriptPane,
    exporter: Exporter,
    importing: Vec<Importing>,
    /// The folder for preferences and recovery copies.
    storage: PathBuf,
    preferences: Preferences,
    keeper: Keeper,
    device: DeviceWatch,
    dialog: Option<Dialog>,
    palette: Option<Search>,
    shows_start: bool,
    /// Whether a field, a menu or a drag had the keyboard last frame. The key that ends it is not a command.
    was_busy: bool,
    may_close: bool,
    title: String,
}

pub(crate) fn run(project: Project) -> Result<(), String> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return Err(no_window("there is no display"));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("flipwire")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let mut device = None;
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let shows_start = matches!(project.home, Home::Example(_));
        let editor = Editor { shows_start, ..Editor::new(creation, project, preferences::storage())? };
        crash::rescue_on_panic(editor.keeper.rescue(), device.insert(editor.device.clone()).clone());
        Ok(Box::new(editor))
    });
    let ended = crash::contained(|| eframe::run_native("Flipwire", options, create));
    match (device.and_then(|device| device.failure()), ended) {
        (Some(failure), _) => Err(failure),
        (_, Err(bug)) => {
            Err(format!("{bug}\nStart Flipwire again, and it offers any work that was not saved."))
        }
        (_, Ok(ended)) => ended.map_err(|error| no_window(&error.to_string())),
    }
}

fn no_window(reason: &str) -> String {
    format!(
        "the editor cannot open a window: {reason}\nWith no display, use `flipwire export PROJECT -o OUT.gif`."
    )
}

impl Editor {
    fn new(
        creation: &eframe::CreationContext<'_>,
        project: Project,
        storage: PathBuf,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let (context, mut preferences) = (&creation.egui_ctx, Preferences::load(&storage));
        theme::apply(context);
        project.path().into_iter().for_each(|path| preferences.note_opened(path));
        let gpu = creation.wgpu_render_state.clone().ok_or("the window has no wgpu device")?;
        let device = DeviceWatch::default();
        device.watch(&gpu.device, context);
        Ok(Self {
            viewport: Viewport::new(gpu)?,
            device,
            player: Player::new(&project, context),
            session: Session::new(project),
            thumbnails: Thumbnails::new(context.clone()),
            dock: Dock::new(&preferences.panels),
            node_view: NodeView::default(),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            script_pane: ScriptPane::default(),
            exporter: Exporter::default(),
            importing: Vec::new(),
            keeper: Keeper::start(&storage, context.clone()),
            dialog: Recovery::find(&storage).map(|recovery| Dialog::Recover(recovery.into())),
            storage,
            preferences,
            palette: None,
            shows_start: false,
            was_busy: false,
            may_close: false,
            title: String::new(),
        })
    }

    fn panels(&mut self, ui: &mut Ui) {
        let problems = problems::all(&self.player);
        egui::Panel::top("menu").frame(theme::bar()).show(ui, |ui| commands::menu_bar(ui, &mut self.session));
        egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui, &problems));
        let Self {
            session,
            player,
            thumbnails,
            dock,
            node_view,
            viewport,
            timeline,
            inspector,
            script_pane,
            preferences,
            ..
        } = self;
        script_pane.follow(ui.ctx(), session, player);
        node_view.visible = player.reel.iter().map(|reel| reel.node.clone()).collect();
        dock.show(ui, problems.len(), &mut |ui, tab| match tab {
            Tab::Viewport => viewport.show(ui, session, player, &mut preferences.overlays, thumbnails),
            Tab::Timeline => timeline.show(ui, session, player),
            Tab::Curves => timeline.show_curves(ui, session, player),
            Tab::Script => script_pane.show(ui, session, player),
            Tab::Problems => problems::show(ui, &problems, session),
            Tab::Nodes => node_view.show(ui, session, player, thumbnails),
            Tab::Inspector => inspector.show(ui, session, player),
            Tab::Help => help::show(ui, session, player),
        });
    }

    fn status_bar(&mut self, ui: &mut Ui, problems: &[Problem]) {
        ui.horizontal(|ui| {
            self.exporter.show_progress(ui);
            if let Some(worst) = problems.first() {
                let count = egui::RichText::new(crate::job::counted(problems.len(), "problem")).color(theme::severity_color(worst.severity));
                if ui.link(count).clicked() {
                    self.dock.reveal(Tab::Problems);
                }
                ui.separator();
            }
            let (text, color) = match &self.session.notice {
                Some(notice) if notice.is_failure => (notice.text.as_str(), theme::severity_color(Severity::Error)),
                Some(notice) => (notice.text.as_str(), theme::TEXT),
                None if self.viewport.pen.is_some() => ("Draw in the viewport, at the pace it should play. Escape puts the pen down.", theme::TEXT),
                None => ("Right-click to add a node  ·  Drag from a pin to wire  ·  Middle-drag to pan  ·  F fits  ·  F3 finds any command  ·  F1 helps", theme::DIM_TEXT),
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
        let context = ui.ctx().clone();
        if self.device.failure().is_some() {
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        let before = (self.session.document(), self.session.selection().to_vec());
        if let Some(command) = self.session.pending.take() {
            self.perform(command, &context);
            self.session.end_gesture();
        }
        self.take_dropped_files(&context);
        self.follow_files();
        self.player.receive(&self.session);
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.session.pending = Some(Command::Quit);
        } else if self.dialog.is_none()
            && !context.input(|input| input.pointer.primary_down())
            && let Some(command) = commands::pressed(&context, &self.session, self.was_busy)
        {
            self.session.pending = Some(command);
            context.memory_mut(egui::Memory::stop_text_input);
        }

        self.panels(ui);
        self.palette.take_if(|search| !commands::palette(&context, search, &mut self.session));
        if self.shows_start && self.dialog.is_none() {
            self.shows_start = start::show(&context, &self.preferences.recent, &mut self.session.pending);
        }
        self.show_dialog(&context);
        self.was_busy =
            context.egui_wants_keyboard_input() || context.any_popup_open() || self.node_view.has_popup();

        if !context.input(|input| input.pointer.any_down()) {
            self.session.end_gesture();
            self.preferences.panels = self.dock.layout();
        }
        self.player.advance(
            &self.session,
            Viewport::wish(&self.session, &self.player, self.preferences.overlays),
            &context,
        );
        self.thumbnails.refresh(&context, &self.player, &self.node_view.visible);
        self.exporter.advance(&mut self.session, self.player.whole.as_ref(), &context);
        if !self.may_close {
            self.keeper.follow(&self.session, &self.preferences);
        }
        self.update_title(&context);
        if self.session.pending.is_some()
            || !Arc::ptr_eq(&before.0, &self.session.document())
            || before.1 != self.session.selection()
        {
            context.request_repaint();
        }
    }
}
