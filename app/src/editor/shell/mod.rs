//! The window: its parts, and the order in which each frame visits them.

mod actions;
mod bench;
pub(super) mod crash;
mod dock;
mod error;
pub(super) mod files;
pub(super) mod menus;
pub(super) mod preferences;
mod screen_reader;
mod start;
mod status;
mod window;

use std::{path::PathBuf, sync::Arc};

use eframe::egui::{self, Ui, ViewportCommand};

pub(crate) use self::{bench::bench, error::EditorError, window::run};
use self::{crash::DeviceWatch, dock::Dock, files::Dialog, preferences::Preferences};
use super::{
    panels::{
        Tab,
        commands::{self, Command},
        export::Exporter,
        help,
        inspector::Inspector,
        node_view::NodeView,
        problems,
        script_pane::ScriptPane,
        theme,
        timeline::Timeline,
        viewport::Viewport,
        widgets::search::Search,
    },
    preview::{player::Player, thumbnails::Thumbnails},
    project::{autosave::Keeper, import::Importing, recovery::Recovery, session::Session},
};
use crate::project::Project;

pub(super) struct Editor {
    pub(super) session: Session,
    pub(super) player: Player,
    pub(super) thumbnails: Thumbnails,
    pub(super) dock: Dock,
    pub(super) node_view: NodeView,
    pub(super) viewport: Viewport,
    pub(super) timeline: Timeline,
    pub(super) inspector: Inspector,
    pub(super) script_pane: ScriptPane,
    pub(super) exporter: Exporter,
    pub(super) importing: Vec<Importing>,
    /// The folder for preferences and recovery copies.
    pub(super) storage: PathBuf,
    pub(super) preferences: Preferences,
    pub(super) keeper: Keeper,
    pub(super) device: DeviceWatch,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Search>,
    pub(super) shows_start: bool,
    /// Whether a field or a menu had the keyboard last frame. The key that ends it is not a command.
    pub(super) was_busy: bool,
    pub(super) may_close: bool,
    pub(super) title: String,
}

impl Editor {
    pub(super) fn new(
        context: &egui::Context,
        gpu: Option<eframe::egui_wgpu::RenderState>,
        project: Project,
        storage: PathBuf,
    ) -> Result<Self, EditorError> {
        let mut preferences = Preferences::load(&storage);
        theme::apply(context);
        context.add_plugin(screen_reader::FocusGuard);
        project.path().into_iter().for_each(|path| preferences.note_opened(path));
        let gpu = gpu.ok_or(EditorError::NoDevice)?;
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
        egui::Panel::top("menu").frame(theme::bar()).show(ui, |ui| menus::menu_bar(ui, &mut self.session));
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
        dock.show(ui, problems.count, &mut |ui, tab| match tab {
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

    fn frame(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if self.device.failure().is_some() {
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        let before = (self.session.document(), self.session.selection().to_vec());
        if let Some(command) = self.session.pending.take() {
            self.perform(command, &context);
            self.session.end_gesture();
        }
        self.viewport.forget_hovered_point();
        self.take_dropped_files(&context);
        self.follow_files();
        self.player.receive(&self.session);
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.session.request(Command::Quit);
        } else if self.dialog.is_none()
            && !context.input(|input| input.pointer.primary_down())
            && let Some(command) = commands::pressed(&context, &self.session, self.was_busy)
        {
            self.session.request(command);
            context.memory_mut(egui::Memory::stop_text_input);
        }

        if self.dialog.is_some() {
            // A search box would keep the keyboard from it.
            self.node_view.close_popup();
            self.palette = None;
        }
        self.panels(ui);
        self.palette.take_if(|search| !menus::palette(&context, search, &mut self.session));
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

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
