//! The picture, and what can be done to it directly.

mod canvas;
mod draft;
mod gizmo;
mod handle;
mod node_handles;
mod tools;

use eframe::{
    egui::{self, Color32, Key, PointerButton, Rect, Response, Sense, Ui, vec2},
    egui_wgpu::RenderState,
};
use flipwire_gpu::RenderError;
use flipwire_graph::{Document, Node, Type, Value, kurbo::Point};
use serde::{Deserialize, Serialize};

use self::{
    canvas::{Canvas, Lens},
    handle::{Drag, Handle, Scene},
    tools::{pen::Pen, spline},
};
use super::{
    commands::{self, Command, PendingCommand},
    theme,
    widgets::{
        self,
        thumbnail::{self, Thumbnails},
    },
};
use crate::editor::{
    preview::{
        player::Player,
        sampled_frame::{Shot, Wish},
    },
    project::{edits::wiring, session::Session},
};

/// Nodes with handles of their own, which a click prefers to the art inside them.
const MOVABLE: [&str; 4] = ["transform", "rope", "page_curl", "book"];

/// What is drawn under and over the picture.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Overlays {
    pub(crate) checkerboard: bool,
    pub(crate) pixel_grid: bool,
    pub(crate) onion_skin: bool,
    pub(crate) trail: bool,
    pub(crate) wireframe: bool,
}

pub(crate) struct Viewport {
    /// Removes the point that is under the pointer.
    removal: Option<Box<handle::RemoveFn>>,
    canvas: Canvas,
    /// The handle in the hand, and where it was taken.
    held: Option<(Handle, Point)>,
    pub(crate) pen: Option<Pen>,
    pub(crate) area: Rect,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { checkerboard: true, pixel_grid: false, onion_skin: false, trail: false, wireframe: false }
    }
}

/// The picture node whose handles show: the selected one, or the first that a selected value leads to.
fn subject<'a>(document: &'a Document, session: &Session, player: &Player) -> Option<Node<'a>> {
    let is_picture = |node: &Node<'_>| {
        wiring::carried(node.id(), document, player.compiled.as_deref())
            .iter()
            .all(|(ty, _)| *ty == Type::Picture)
    };
    let reader = |node: &Node<'a>| document.node(session.readers(node.id()).first()?);
    std::iter::successors(document.node(session.selected()?), reader)
        .take(16)
        .find(is_picture)
        .map(|node| gizmo::owner(document, session, node))
}

impl Viewport {
    pub(crate) fn new(gpu: RenderState) -> Result<Self, RenderError> {
        Ok(Self { canvas: Canvas::new(gpu)?, removal: None, held: None, pen: None, area: Rect::NOTHING })
    }

    #[cfg(test)]
    pub(crate) fn device(&self) -> &eframe::wgpu::Device {
        &self.canvas.gpu.device
    }

    pub(crate) fn fit(&mut self) {
        self.canvas.camera = None;
    }

    pub(crate) fn toggle_pen(&mut self) {
        self.pen = self.pen.is_none().then(Pen::default);
    }

    pub(crate) fn wish(session: &Session, player: &Player, overlays: Overlays) -> Wish {
        let subject = subject(&session.document(), session, player).map(|node| node.id().to_owned());
        Wish { subject, onion_skin: overlays.onion_skin, trail: overlays.trail, ..Wish::default() }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        overlays: &mut Overlays,
        thumbnails: &Thumbnails,
        pending: &mut PendingCommand,
    ) {
        egui::Panel::top("viewport tools")
            .frame(theme::bar())
            .show(ui, |ui| self.toolbar(ui, session, overlays));
        let (area, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Canvas view"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area);
        self.area = area;
        let value = player.shot.as_ref().zip(player.compiled.as_ref()).and_then(|(shot, compiled)| {
            Some(&shot.order.reel.node)
                .filter(|node| compiled.value(node).is_ok_and(|value| !matches!(value, Value::Picture(_))))
        });
        if let Some(node) = value {
            thumbnail::paint(ui.painter(), area, node, thumbnails, player);
        } else {
            let lens = self.canvas.show(ui, area, player, *overlays);
            if player.shot.is_none() && player.trouble.is_none() && self.pen.is_none() {
                widgets::hint(ui.painter(), area, "Nothing is wired to Output yet.");
            }
            match &mut self.pen {
                Some(pen) => pen.draw(ui, &background, lens, session, player),
                None => self.manipulate(ui, &background, lens, session, player, pending),
            }
        }
        let sample_error = player.sample_error.as_ref().map(ToString::to_string);
        let draw_error = self.canvas.error.as_ref().map(ToString::to_string);
        if let Some(problem) =
            player.trouble.as_ref().map(ToString::to_string).or(sample_error).or(draw_error)
        {
            let problem = problem.lines().next().unwrap_or_default().to_owned();
            let text = ui.painter().layout(
                problem,
                egui::FontId::proportional(12.5),
                Color32::WHITE,
                area.width() - 16.0,
            );
            let banner = area.with_min_y(area.bottom() - text.size().y - 12.0);
            ui.painter().rect_filled(banner, 0.0, theme::ERROR_FILL);
            ui.painter().galley(banner.min + vec2(8.0, 6.0), text, Color32::WHITE);
        }
    }

    /// Whether there was a point under the pointer to remove.
    pub(crate) fn remove_point(&mut self, session: &mut Session) -> bool {
        self.removal.take().map(|remove| session.edit(|document| remove(document))).is_some()
    }

    /// Called every frame, as the viewport may not be shown to find that the pointer has left.
    pub(crate) fn forget_hovered_point(&mut self) {
        self.removal = None;
    }

    fn toolbar(&mut self, ui: &mut Ui, session: &mut Session, overlays: &mut Overlays) {
        ui.horizontal(|ui| {
            let hint =
                |ui: &Ui, text: &str, command| format!("{text} ({})", commands::shortcut(ui.ctx(), &command));
            if ui
                .selectable_label(self.pen.is_some(), "Draw")
                .on_hover_text(hint(ui, "Draw handwriting, at your own pace", Command::Draw))
                .clicked()
            {
                self.toggle_pen();
            }
            let keeps_open = egui::containers::menu::MenuConfig::new()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            egui::containers::menu::MenuButton::new("Show").config(keeps_open).ui(ui, |ui| {
                ui.checkbox(&mut overlays.checkerboard, "Checkerboard");
                ui.checkbox(&mut overlays.pixel_grid, "Pixel grid").on_hover_text("From a zoom of 400% on");
                ui.checkbox(&mut overlays.onion_skin, "Onion skin");
                ui.checkbox(&mut overlays.trail, "Motion trail").on_hover_text("Of the selected node");
                ui.checkbox(&mut overlays.wireframe, "Wireframe");
            });
            let zoom = ui.button(format!("{:.0}%", self.canvas.zoom * ui.pixels_per_point() * 100.0));
            widgets::name(&zoom, "Fit the canvas");
            if zoom.on_hover_text(hint(ui, "Fit the canvas", Command::Fit)).clicked() {
                self.fit();
            }
            if let Some(solo) = session.solo.clone() {
                let chip = egui::Button::new(format!("Only {solo}  🗙")).fill(theme::OUTPUT_FILL).truncate();
                if ui.add(chip).on_hover_text("Show the output again").clicked() {
                    session.solo = None;
                }
            }
            if self.canvas.shows_draft() {
                ui.weak("Draft")
                    .on_hover_text("With no GPU, this is too slow to play sharp. Pause to see it in full.");
            }
        });
    }

    fn manipulate(
        &mut self,
        ui: &Ui,
        background: &Response,
        lens: Lens,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let document = session.document();
        let shot = player.shot.clone();
        let compiled = player.compiled.clone();
        let Some(compiled) = compiled else { return };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let origin = pointer.press_origin().map(|at| lens.to_scene(at));
        let now = player.now();
        let scene = Scene {
            document: &document,
            compiled: &compiled,
            shot: shot.as_deref(),
            now: &now,
            lens,
            painter: ui.painter(),
        };
        let subject = subject(&document, session, player);
        let selected = session.selected().and_then(|id| document.node(id));
        // While a spline is being drawn, a box would only be in the way.
        let boxed = subject.filter(|_| selected.is_none_or(|node| node.kind() != "spline"));
        let mut handles: Vec<Handle> = boxed
            .iter()
            .flat_map(|node| {
                gizmo::handles(&scene, *node).into_iter().chain(node_handles::handles(&scene, *node))
            })
            .collect();
        let route = spline::Route::of(&scene, selected, subject);
        handles.extend(route.iter().flat_map(|route| route.handles(&scene)));
        for handle in handles {
            let response = handle.show(ui, lens);
            if let Some(remove) =
                handle.remove.as_ref().filter(|_| response.secondary_clicked() || response.double_clicked())
            {
                session.edit(|document| remove(document));
            } else if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
                self.held = Some((handle, origin));
            } else if response.hovered() {
                self.removal = handle.remove;
            }
        }

        let under = |at: Point| shot.as_deref().map(|shot| choices(shot, at, &document)).unwrap_or_default();
        if let Some(at) =
            background.interact_pointer_pos().filter(|_| background.clicked()).map(|at| lens.to_scene(at))
        {
            match route.filter(|route| session.selected() == Some(route.id())) {
                Some(route) => drop(session.edit(|document| route.add_point(document, at, lens))),
                None => {
                    // A second click goes to the next node out.
                    let under = under(at);
                    let next = under
                        .iter()
                        .position(|id| Some(id.as_str()) == session.selected())
                        .map_or(0, |place| (place + 1) % under.len());
                    session.select(under.get(next).cloned());
                    pending.request(under.first().map(|_| Command::Reveal));
                }
            }
        } else if let Some(origin) = origin.filter(|_| background.drag_started_by(PointerButton::Primary)) {
            let kept = subject.filter(|node| node.kind() != "stack" && gizmo::holds(&scene, *node, origin));
            let node = kept
                .or_else(|| Some(gizmo::owner(&document, session, document.node(under(origin).first()?)?)));
            if kept.is_none() {
                session.select(node.map(|node| node.id().to_owned()));
            }
            self.held = node.and_then(|node| gizmo::mover(&scene, node)).map(|handle| (handle, origin));
        }

        if let Some(((handle, from), to)) = self.held.as_ref().zip(pointer.latest_pos()) {
            // Keys are set at the playhead, so it must stand still.
            player.is_playing = false;
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                session.edit_afresh(|_| Ok(()));
                self.held = None;
            } else if let Some(Some(added)) = session.edit_afresh(|document| {
                (handle.drag)(document, Drag { from: *from, to: lens.to_scene(to), modifiers })
            }) {
                session.select([added]);
            }
        }
        self.held.take_if(|_| !pointer.primary_down());
    }
}

/// The nodes of this graph that show at a point, the one that is most likely meant first.
fn choices(shot: &Shot, at: Point, document: &Document) -> Vec<String> {
    let mut ids: Vec<String> = Vec::new();
    for name in shot.picture.nodes_at(at).iter().rev() {
        let id = name.strip_prefix(&shot.order.wish.prefix).and_then(|name| name.split('/').next());
        ids.extend(id.filter(|id| !ids.iter().any(|known| known == id)).map(str::to_owned));
    }
    let kind = |id: &String| document.node(id).map_or("", |node| node.kind());
    // A transform beyond a stack moves other things too.
    let nearest = ids.iter().take_while(|id| kind(id) != "stack").position(|id| MOVABLE.contains(&kind(id)));
    ids[..nearest.map_or(0, |place| place + 1)].rotate_right(nearest.map_or(0, |_| 1));
    ids.retain(|id| !["", "stack"].contains(&kind(id)));
    ids
}
