//! The page of one part of a puppet.

use eframe::egui::Ui;
use flipwire_graph::Severity;
use serde_json::Value as Json;

use super::{Page, fields::Field, pages::listed, port::icon_button, row};
use crate::{
    editor::{
        panels::{
            commands::{
                Command,
                scene::{SceneCommand, ViewportTool},
            },
            theme, widgets,
        },
        project::{
            edits::wiring,
            rig::{
                Rig,
                armature::Armature,
                binding::Shapes,
                parts::{Part, PartEdit},
            },
        },
    },
    job::counted,
};

const MAX_NAMED_BONES: usize = 6;

/// The part that a page is of.
struct Subject<'a> {
    rig: &'a Rig,
    index: usize,
    part: &'a Part<'a>,
}

impl Page<'_> {
    pub(super) fn puppet_part(&mut self, ui: &mut Ui, rig: &Rig, index: usize) {
        let document = self.session.document();
        let parts = rig.puppet.all_parts(&document);
        let Some(part) = parts.get(index) else { return drop(ui.weak("That part is gone.")) };
        let subject = &Subject { rig, index, part };
        let renamed = ui.horizontal(|ui| {
            ui.heading("part");
            Field::plain("name of the part").text(ui, &part.label().into(), 0.0)
        });
        if let Some(name) = renamed.inner.as_ref().and_then(Json::as_str) {
            self.change(subject, |part| part.set_name(name.trim()));
        }
        let bones = listed(part.bones().into_iter().map(str::to_owned).collect(), MAX_NAMED_BONES);
        ui.weak(match part.bones().len() {
            0 => "It follows no bone, and stays where it is.".to_owned(),
            1 => format!("It follows {bones}, and is rigid."),
            _ => format!("It bends with {bones}."),
        });
        for layer in self.player.lost_layers(rig, part) {
            let text =
                format!("The layer “{layer}” is gone from the file. Choose the one that takes its place.");
            ui.colored_label(theme::severity_color(Severity::Error), text);
        }
        ui.separator();
        self.layer_rows(ui, subject);
        let doc = "A name by which a game can put an image of its own in place of this part.";
        let slot = &part.json["slot"];
        let (new, is_reset) =
            row(ui, "slot", doc, slot.is_string(), |ui| Field::plain("slot").text(ui, slot, 0.0));
        if new.is_some() || is_reset {
            self.change(subject, |part| part.set("slot", new.filter(|name| name != "")));
        }
        self.mesh_rows(ui, subject);
        ui.separator();
        self.binding_rows(ui, subject);
    }

    fn change(&mut self, Subject { rig, index, .. }: &Subject<'_>, change: impl FnOnce(&mut PartEdit)) {
        self.session.edit(|document| rig.puppet.edit_part(document, *index, change));
    }

    /// Its layer, and any more that its bone's `frame` can show in place of that.
    fn layer_rows(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let offers = self.player.layers_of(subject.rig).to_vec();
        let before = subject.part.layers();
        let mut layers: Vec<String> = before.iter().map(|layer| (*layer).to_owned()).collect();
        for (frame, layer) in before.iter().enumerate().filter(|_| !offers.is_empty()) {
            let name = if before.len() > 1 { format!("frame {frame}") } else { "layer".to_owned() };
            let choose = |ui: &mut Ui| Field::plain(&name).choice(ui, &(*layer).into(), &offers);
            match row(ui, &name, "The layer or group of the file that it shows.", frame > 0, choose) {
                (Some(Json::String(new)), _) => layers[frame] = new,
                (_, true) => drop(layers.remove(frame)),
                _ => {}
            }
        }
        if !before.is_empty() && !offers.is_empty() {
            let doc =
                "Another layer, such as shut eyes, that a `frame` key of its first bone can show instead.";
            let choose = |ui: &mut Ui| Field::plain("another frame").choice(ui, &Json::Null, &offers);
            layers.extend(
                row(ui, "add a frame", doc, false, choose)
                    .0
                    .as_ref()
                    .and_then(Json::as_str)
                    .map(str::to_owned),
            );
        }
        if layers != before {
            self.change(subject, |part| part.set_layers(&layers));
        }
    }

    fn mesh_rows(&mut self, ui: &mut Ui, subject @ Subject { index, part, .. }: &Subject<'_>) {
        let compiled = self.player.rig_frame().and_then(|frame| frame.parts.as_ref()?.get(*index));
        let Some(count) = compiled.and_then(|part| Some(part.skin()?.points.len())) else { return };
        let mut tool_row =
            |ui: &mut Ui, name, doc, (tool, label): (ViewportTool, &str), state: String, is_set| {
                let (is_picked, is_reset) = row(ui, name, doc, is_set, |ui| {
                    let is_picked = icon_button(ui, "✏", label);
                    ui.weak(state);
                    is_picked
                });
                self.pending.request(is_picked.then_some(Command::Scene(SceneCommand::Tool(tool))));
                is_reset
            };
        let state =
            format!("{}, {}", counted(count, "point"), if part.has_own_mesh() { "edited" } else { "fitted" });
        let doc = "The triangles that it bends by. Resetting fits them round the art again.";
        let resets_mesh =
            tool_row(ui, "mesh", doc, (ViewportTool::Mesh, "Edit the mesh"), state, part.has_own_mesh());
        let state = if part.has_own_weights() { "painted" } else { "from the bones" }.to_owned();
        let doc = "How much each point follows each bone. Resetting works them out from the bones again.";
        let resets_weights = tool_row(
            ui,
            "weights",
            doc,
            (ViewportTool::Weights, "Paint the weights"),
            state,
            part.has_own_weights(),
        );
        if resets_mesh {
            self.change(subject, |part| part.set("mesh", None));
        } else if resets_weights {
            self.change(subject, PartEdit::forget_weights);
        }
    }

    fn binding_rows(&mut self, ui: &mut Ui, subject @ Subject { rig, index, part }: &Subject<'_>) {
        let registry = wiring::registry(self.player.compiled.as_deref());
        let Ok(armature) = Armature::read(&self.session.document(), registry, &rig.skeleton) else { return };
        let mut is_automatic = part.is_automatic();
        if ui.checkbox(&mut is_automatic, "Choose its bones by itself").changed() {
            let shapes = self.player.rig_frame().and_then(|frame| frame.parts.clone()).map(Shapes::of);
            self.session.edit(|document| {
                rig.puppet.edit_part(document, *index, |part| {
                    part.set("auto", is_automatic.then_some(true.into()))
                })?;
                rig.write_and_bind(document, armature.clone(), shapes.as_ref())
            });
        }
        ui.weak(widgets::with_own_keys(ui, "Or tick them here, or Ctrl+click them in the viewport."));
        let own = part.bones();
        for (bone, depth) in armature.outline() {
            let name = &armature.bones[bone].name;
            ui.horizontal(|ui| {
                ui.add_space(depth.min(8) as f32 * 8.0);
                let tick = ui.checkbox(&mut own.contains(&name.as_str()), name);
                widgets::name(&tick, &format!("Follow {name}"));
                if tick.changed() {
                    self.change(subject, |part| part.toggle_bone(name));
                }
            });
        }
    }
}
