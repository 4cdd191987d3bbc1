//! The window: its parts, and the order in which each frame visits them.

mod actions;
mod adapters;
mod bench;
pub(super) mod crash;
mod desktop;
mod dock;
mod error;
pub(super) mod files;
mod fitting;
mod guard;
mod import;
mod keyboard;
mod menus;
mod palette;
mod panels;
pub(super) mod preferences;
mod screen_reader;
mod scripts;
mod sharing;
mod start;
mod status;
mod window;

use std::{path::PathBuf, sync::Arc};

use eframe::{
    egui::{self, Ui, ViewportCommand, mutex::Mutex},
    egui_wgpu::RenderState,
    wgpu::DeviceType,
};

pub(crate) use self::{bench::bench, error::EditorError, window::run};
use self::{crash::DeviceWatch, dock::Dock, files::Dialog, fitting::CanvasFitting, preferences::Preferences};
use super::{
    panels::{
        Tab,
        clips::ClipList,
        commands::{Command, PendingCommand},
        controls::ControlList,
        export::Exporter,
        inspector::Inspector,
        node_view::NodeView,
        rig::RigTree,
        scene::SceneTree,
        script_pane::ScriptPane,
        states::StateDiagram,
        takes::TakeList,
        theme,
        timeline::Timeline,
        viewport::Viewport,
        widgets::{
            search::Search,
            thumbnail::{LazyTexture, Thumbnails},
        },
    },
    preview::{
        drawer::{DeviceSource, hardware_device},
        player::Player,
    },
    project::{
        autosave::Autosave, background::Waker, import::ImportTask, recovery::Recovery, session::Session,
    },
};
use crate::project::Project;

pub(super) struct Editor {
    pub(super) session: Session,
    pub(super) player: Player,
    pub(super) thumbnails: Thumbnails,
    pub(super) pending: PendingCommand,
    /// The window that the waker wakes. A lost device replaces it, while the threads go on.
    window: Arc<Mutex<egui::Context>>,
    pub(super) waker: Waker,
    pub(super) dock: Dock,
    pub(super) node_view: NodeView,
    pub(super) states: StateDiagram,
    pub(super) viewport: Viewport,
    pub(super) timeline: Timeline,
    pub(super) scene: SceneTree,
    rig_tree: RigTree,
    pub(super) clips: ClipList,
    controls: ControlList,
    takes: TakeList,
    pub(super) inspector: Inspector,
    pub(super) script_pane: ScriptPane,
    pub(super) exporter: Exporter,
    pub(super) imports: Vec<ImportTask>,
    /// Where the last art came from.
    import_folder: Option<PathBuf>,
    fitting: Option<CanvasFitting>,
    /// The folder for preferences and recovery copies.
    pub(super) storage: PathBuf,
    pub(super) preferences: Preferences,
    /// The preferences as they were last handed over to be written.
    stored_preferences: Option<Preferences>,
    pub(super) autosave: Autosave,
    pub(super) device: DeviceWatch,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Search>,
    pub(super) shows_start: bool,
    /// The examples' thumbnails, while the start screen is open.
    pub(super) gallery: Option<start::Gallery>,
    /// Whether a field or a menu had the keyboard last frame. The key that ends it is not a command.
    pub(super) was_busy: bool,
    pub(super) may_close: bool,
    pub(super) title: String,
}

impl Editor {
    pub(super) fn new(
        context: &egui::Context,
        gpu: Option<RenderState>,
        project: Project,
        storage: PathBuf,
    ) -> Result<Self, EditorError> {
        let mut preferences = Preferences::load(&storage);
        set_up(context);
        if let Some(path) = project.path() {
            preferences.note_opened(path);
        }
        let gpu = gpu.ok_or(EditorError::NoDevice)?;
        let window = Arc::new(Mutex::new(context.clone()));
        let woken = window.clone();
        let waker = Waker::new(move |delay| {
            let context = woken.lock().clone();
            context.request_repaint_after(delay);
        });
        let device = DeviceWatch::default();
        device.watch(&gpu.device, waker.clone());
        Ok(Self {
            viewport: Viewport::new(preview_devices(&gpu), waker.clone()),
            window,
            device,
            player: Player::new(&project, waker.clone()),
            session: Session::new(project),
            thumbnails: Thumbnails::new(waker.clone(), LazyTexture::new),
            pending: PendingCommand::default(),
            dock: Dock::new(&preferences.panels),
            node_view: NodeView::default(),
            states: StateDiagram::default(),
            timeline: Timeline::default(),
            scene: SceneTree::default(),
            rig_tree: RigTree::default(),
            clips: ClipList::default(),
            controls: ControlList::default(),
            takes: TakeList::default(),
            inspector: Inspector::default(),
            script_pane: ScriptPane::default(),
            exporter: Exporter::default(),
            imports: Vec::new(),
            import_folder: None,
            fitting: None,
            autosave: Autosave::start(&storage, waker.clone()),
            waker,
            stored_preferences: None,
            dialog: Recovery::find(&storage).map(|recovery| Dialog::Recover(recovery.into())),
            storage,
            preferences,
            palette: None,
            shows_start: false,
            gallery: None,
            was_busy: false,
            may_close: false,
            title: String::new(),
        })
    }

    /// Goes on in a new window, after the last one's device was lost. Whatever holds a texture must drop it here.
    pub(super) fn move_to_window(&mut self, context: &egui::Context, gpu: &RenderState) {
        let old = std::mem::replace(&mut *self.window.lock(), context.clone());
        set_up(context);
        context.set_zoom_factor(old.zoom_factor());
        self.device.watch(&gpu.device, self.waker.clone());
        self.thumbnails = Thumbnails::new(self.waker.clone(), LazyTexture::new);
        self.viewport.forget_picture();
        if let Some(Dialog::Export(dialog)) = &mut self.dialog {
            dialog.forget_pictures();
        }
        self.title.clear();
        self.session
            .announce("The graphics device was lost, so the window opened again. Your work is as it was.");
    }

    fn frame(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let document_before = self.session.document();
        let selection_before = self.session.selection().to_vec();
        let rig_before = self.session.rig.clone();

        if let Some(command) = self.pending.take() {
            self.perform(command, &context);
            self.end_gesture();
        }
        self.viewport.forget_hovered_point();
        self.take_dropped_files(&context);
        self.receive_from_threads();
        self.follow_rig();
        self.read_control_keys(&context);
        self.read_command(&context);
        self.show(ui);
        if !context.input(|input| input.pointer.any_down()) {
            self.end_gesture();
            self.preferences.panels = self.dock.layout();
            self.finish_background_edits();
        }
        self.send_to_threads(&context);
        self.update_title(&context);

        if self.pending.is_waiting()
            || !Arc::ptr_eq(&document_before, &self.session.document())
            || selection_before != self.session.selection()
            || rig_before != self.session.rig
        {
            context.request_repaint();
        }
    }

    fn receive_from_threads(&mut self) {
        self.finish_import();
        self.follow_files();
        let is_new = self.player.whole.is_none();
        self.player.receive(&self.session);
        if is_new && self.player.whole.is_some() {
            self.present_controls();
        }
        self.viewport.receive();
    }

    /// These wait until no gesture is under way, as each may make an undo step or open a dialog.
    fn finish_background_edits(&mut self) {
        self.advance_canvas_fitting();
        self.bind_new_part();
        self.exporter.finish(&mut self.session, &self.waker);
        if self.dialog.is_none() {
            self.dialog = self.exporter.dialog_of_failure().map(|dialog| Dialog::Export(dialog.into()));
        }
    }

    /// While the user interacts with the picture, the keys that drive controls are no shortcuts.
    fn read_control_keys(&mut self, context: &egui::Context) {
        let under_pointer = context.pointer_hover_pos().and_then(|at| self.dock.tab_at(at));
        let is_aimed =
            matches!(under_pointer, Some(Tab::Viewport | Tab::Controls)) || self.player.live.is_recording();
        let is_covered = self.dialog.is_some() || self.shows_start || self.was_busy;
        self.viewport.read_control_keys(context, &mut self.player, is_aimed && !is_covered);
    }

    /// Requests what the window's close button or a key asks for.
    fn read_command(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.pending.request(Command::Quit);
        } else if self.dialog.is_none()
            && !context.input(|input| input.pointer.primary_down())
            && let Some(command) = keyboard::pressed(context, &self.session, self.was_busy)
        {
            self.pending.request(command);
            context.memory_mut(egui::Memory::stop_text_input);
        }
    }

    /// The panels, and then what floats over them.
    fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        if self.dialog.is_some() {
            // A search box would keep the keyboard from it.
            self.node_view.close_popup();
            self.palette = None;
        }
        self.panels(ui);
        self.show_palette(context);
        self.show_start_screen(context);
        self.show_dialog(context);
        self.was_busy =
            context.egui_wants_keyboard_input() || context.any_popup_open() || self.node_view.has_popup();
    }

    fn send_to_threads(&mut self, context: &egui::Context) {
        let now = context.input(|input| input.time);
        let options = Viewport::preview_options(&self.session, &self.player, self.preferences.overlays);
        self.player.keep_within_limits(&mut self.session);
        self.player.advance(&self.session, options, now);
        self.node_view.visible.append(&mut self.states.visible);
        self.thumbnails.refresh(&self.player, &self.node_view.visible, now, context.pixels_per_point());
        self.exporter.advance(&self.session, self.player.whole.as_ref(), &self.waker);
        if !self.may_close {
            self.autosave.follow(&self.session);
            self.store_preferences();
        }
    }

    fn store_preferences(&mut self) {
        if self.stored_preferences.as_ref() != Some(&self.preferences) {
            self.stored_preferences = Some(self.preferences.clone());
            if let Some(file) = self.preferences.to_file() {
                self.autosave.store_preferences(file);
            }
        }
    }
}

fn set_up(context: &egui::Context) {
    theme::apply(context);
    context.add_plugin(screen_reader::FocusGuard);
}

/// A window that is drawn in software shows that there is no hardware to look for.
fn preview_devices(window: &RenderState) -> DeviceSource {
    if window.adapter.get_info().device_type == DeviceType::Cpu {
        Box::new(|| None)
    } else {
        Box::new(hardware_device)
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
