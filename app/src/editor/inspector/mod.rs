//! Edits the selected node, or else the canvas.

mod canvas;
mod fields;
mod port;

use eframe::egui::{self, Align, Layout, RichText, Ui, vec2};
use flipwire_export::DataFormat;
use flipwire_graph::{Compiled, Fix, Node, Severity};

use self::{fields::Field, port::Change};
use super::{dialogs::Picker, session::Session, theme, wiring};

const LABEL_WIDTH: f32 = 82.0;
const RESET_WIDTH: f32 = 26.0;

#[derive(Default)]
pub(super) struct Inspector {
    /// The node shown last frame.
    shown: Option<String>,
    /// An open file chooser, with the node and port that it is for.
    browsing: Option<(Picker, String, String)>,
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session, compiled: Option<&Compiled>) {
        self.take_chosen_files(session);
        fields::watch_escape(ui);
        // A click on another node also ends the edit of a field, which must still go to the node it was for.
        let selected = session.selected.clone();
        let shown = std::mem::replace(&mut self.shown, selected.clone());
        let document = session.document();
        let node = [&shown, &selected].map(|id| id.as_deref().and_then(|id| document.node(id)));
        let node = if shown.is_none() { None } else { node[0].or(node[1]) };
        if shown != selected {
            ui.ctx().request_repaint();
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.push_id(&shown, |ui| {
                match node {
                    Some(node) => self.node(ui, node, session, compiled),
                    None => {
                        canvas::show(ui, session);
                        problems(ui, None, session, compiled);
                    }
                };
            });
        });
    }

    fn node(&mut self, ui: &mut Ui, node: Node<'_>, session: &mut Session, compiled: Option<&Compiled>) {
        let (id, spec) = (node.id(), wiring::registry(compiled).get(node.kind()));
        let renamed = ui.horizontal(|ui| {
            ui.label(RichText::new(node.kind()).heading());
            Field::plain("name").text(ui, &id.into(), 0.0)
        });
        if let Some(new_id) = renamed.inner.as_ref().and_then(|name| name.as_str()).map(str::trim) {
            session.edit(|document| document.rename_node(id, new_id));
            if session.selected.as_deref() == Some(id) && session.document().node(id).is_none() {
                session.selected = Some(new_id.to_owned());
            }
        }
        ui.weak(spec.map_or("This type cannot be loaded. The node is kept as it is.", |spec| &spec.doc));
        problems(ui, Some(id), session, compiled);
        if node.kind() == "spline"
            && let Some(Ok(list)) = compiled.map(|compiled| DataFormat::Pico8Spline.encode(compiled, id))
            && ui.button("Copy for PICO-8").clicked()
        {
            ui.ctx().copy_text(String::from_utf8_lossy(&list).trim_end().to_owned());
            session.announce("Copied the spline's points.");
        }
        ui.separator();

        for port in spec.iter().flat_map(|spec| &spec.ports) {
            let input = node.input(&port.name);
            match row(ui, &port.name, &port.doc, input.is_some(), |ui| port::show(ui, port, node)) {
                (Some(Change::Set(input)), _) => {
                    session.edit(|document| document.set_input(id, &port.name, input))
                }
                (Some(Change::Browse), _) => {
                    let picker = Picker::art(ui.ctx(), &session.project().folder(), port.is_list);
                    self.browsing = Some((picker, id.to_owned(), port.name.clone()));
                }
                (None, true) => session.edit(|document| document.set_input(id, &port.name, None)),
                (None, false) => {}
            }
        }
        for (name, input) in
            node.inputs().filter(|(name, _)| spec.is_some_and(|spec| spec.port(name).is_none()))
        {
            if row(ui, name, "The node has no such port.", true, |ui| ui.weak(input.to_string())).1 {
                session.edit(|document| document.set_input(id, name, None));
            }
        }
    }

    fn take_chosen_files(&mut self, session: &mut Session) {
        let Some(chosen) = self.browsing.as_ref().and_then(|(picker, ..)| picker.poll()) else { return };
        let Some((_, node, port)) = self.browsing.take() else { return };
        let Some(files) = chosen else {
            return session.fail("No file chooser is available here; type the path instead.");
        };
        let paths: Vec<String> = files.iter().map(|file| session.project().reference_to(file)).collect();
        let input = match paths.as_slice() {
            [] => return,
            [only] => only.as_str().into(),
            _ => paths.into(),
        };
        session.edit(|document| document.set_input(&node, &port, Some(input)));
    }
}

/// A label, a field and, if the value `is_set`, a reset button. Also returns whether that was clicked.
fn row<R>(ui: &mut Ui, name: &str, doc: &str, is_set: bool, field: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let cell = |width: f32| (vec2(width, 20.0), Layout::left_to_right(Align::Center));
    let row = ui.horizontal_top(|ui| {
        let (size, layout) = cell(LABEL_WIDTH);
        ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            let label = ui.add(
                egui::Label::new(RichText::new(name).color(if is_set {
                    theme::TEXT
                } else {
                    theme::DIM_TEXT
                }))
                .truncate(),
            );
            if !doc.is_empty() {
                label.on_hover_text(doc);
            }
        });
        let (size, layout) = cell((ui.available_width() - RESET_WIDTH - 6.0).max(0.0));
        let result = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.push_id(name, field).inner
        });
        (result.inner, is_set && port::icon_button(ui, "⟲", &format!("Reset {name}")))
    });
    row.inner
}

fn problems(ui: &mut Ui, node: Option<&str>, session: &mut Session, compiled: Option<&Compiled>) {
    let Some(compiled) = compiled else { return };
    for problem in compiled.diagnostics().iter().filter(|problem| problem.node.as_deref() == node) {
        let port = problem.port.as_ref().map_or(String::new(), |port| format!("{port}: "));
        ui.colored_label(
            theme::severity_color(problem.severity),
            format!("{port}{}", problem.message.lines().next().unwrap_or_default()),
        );
        if let (Some(Fix::InsertTrim), Some(node), Some(port)) = (problem.fix, node, &problem.port)
            && ui.button("Insert a trim").clicked()
        {
            session.edit(|document| wiring::insert_trim(document, node, port));
        }
    }
    let culprit = node.and_then(|id| compiled.value(id).err()?.node.filter(|culprit| culprit != id));
    if let Some(culprit) = culprit
        && ui
            .link(
                RichText::new(format!("Waiting for `{culprit}` to be mended."))
                    .color(theme::severity_color(Severity::Error)),
            )
            .clicked()
    {
        session.selected = Some(culprit);
    }
}
