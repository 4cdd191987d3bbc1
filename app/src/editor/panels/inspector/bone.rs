//! The page of a bone: how it lies at rest, or its channels at the playhead.

use eframe::egui::{self, Color32, Sense, Ui, vec2};
use flipwire_graph::Registry;
use serde_json::{Value as Json, json};

use super::{Page, fields::Field, row};
use crate::editor::{
    panels::{
        commands::{Command, rig::RigCommand},
        theme, widgets,
    },
    project::{
        edits::{self, vec2_of, wiring},
        meanings::Meanings,
        rig::{
            Rig,
            armature::Armature,
            keying::Keyer,
            limbs::Limb,
            round::Round,
            tracks::{self, Channel},
        },
    },
};

/// Stands in the menu of parents for none.
const NO_PARENT: &str = "(none)";

impl Page<'_> {
    pub(super) fn bone(&mut self, ui: &mut Ui, rig: &Rig, name: &str) {
        let registry = &wiring::registry(self.player.compiled.as_deref()).clone();
        let Ok(armature) = Armature::read(&self.session.document(), registry, &rig.skeleton) else { return };
        let Some(bone) = armature.find(name) else { return drop(ui.weak("That bone is gone.")) };
        let renamed = ui.horizontal(|ui| {
            ui.heading("bone");
            Field::plain("name of the bone").text(ui, &name.into(), 0.0)
        });
        if self.session.rig.is_resting {
            ui.weak("As it lies at rest, in every clip.");
            ui.separator();
            self.rest_rows(ui, armature, bone);
        } else {
            self.channel_rows(ui, rig, name);
        }
        ui.separator();
        self.sway_rows(ui, rig, registry, name);
        if let Some(new) = renamed.inner.as_ref().and_then(Json::as_str) {
            self.session.rename_bone(rig, registry, name, new.trim());
        }
    }

    fn rest_rows(&mut self, ui: &mut Ui, mut armature: Armature, bone: usize) {
        let own = armature.bones[bone].clone();
        let others = (0..armature.bones.len()).filter(|other| !armature.is_within(*other, bone));
        let names: Vec<String> = [NO_PARENT.to_owned()]
            .into_iter()
            .chain(others.map(|other| armature.bones[other].name.clone()))
            .collect();
        let current = own.parent.map_or(NO_PARENT, |parent| &armature.bones[parent].name).into();
        let (parent, _) = row(ui, "parent", "The bone that it hangs from.", false, |ui| {
            Field::plain("parent").choice(ui, &current, &names)
        });
        let mut is_changed = false;
        if let Some(parent) = parent.as_ref().and_then(Json::as_str) {
            is_changed = armature.hang(bone, armature.find(parent), None).is_ok();
        }
        let fields = [
            ("position", "px", "Where it begins, in its parent's space.", json!([0, 0])),
            ("rotation", "°", "How far it turns from its parent, clockwise.", json!(0)),
            ("length", "px", "How far its tip is.", json!(0)),
            ("anchor", "", "A name by which the game can find its tip, to hold a weapon there.", json!("")),
        ];
        for (name, unit, doc, default) in fields {
            let range = (name == "length").then_some([0.0, f64::INFINITY]);
            let field = Field { unit, range, ..Field::plain(name) };
            let value = own.fields.get(name).unwrap_or(&default);
            let (new, is_reset) =
                row(ui, name, doc, default == "" && value != "", |ui| literal_field(ui, &field, value));
            if !is_changed && (new.is_some() || is_reset) {
                armature.set_local(bone, name, new.filter(|new| new != ""));
                is_changed = true;
            }
        }
        if is_changed {
            self.session.edit(|document| armature.write(document));
        }
    }

    fn channel_rows(&mut self, ui: &mut Ui, rig: &Rig, name: &str) {
        let Some((keyer, frame)) = self.player.keyer(self.session) else { return };
        let Some(bone) = keyer.keyed.find(name) else { return };
        let limb = Limb::of(&frame.pose, bone).map(|limb| frame.pose.bones()[limb.lower].name.clone());
        if rig.is_mixed() {
            return drop(ui.weak(edits::Refusal::MixedPose.to_string()));
        }
        ui.weak("How far it is from rest, at the playhead. A change sets a key.");
        ui.separator();
        Channel::ALL.into_iter().for_each(|channel| self.channel_row(ui, &keyer, bone, channel));
        if let Some(lower) = limb {
            let is_pinned = rig.pin_of(&self.session.document(), &keyer.registry, &lower).is_some();
            let doc = format!(
                "Holds the tip of {lower} in place while the body moves, in this clip. Dragging it keys the pin."
            );
            self.switch_row(ui, "pinned", &doc, is_pinned, RigCommand::Pin);
        }
    }

    fn channel_row(&mut self, ui: &mut Ui, keyer: &Keyer, bone: usize, channel: Channel) {
        let name = keyer.keyed.bones()[bone].name.clone();
        let document = self.session.document();
        let animate = keyer.rig.animate.as_deref().and_then(|id| document.node(id));
        let mut keys = animate.map(|node| tracks::keys_of(node, &name, channel)).unwrap_or_default();
        let on_key = animate.and_then(|node| {
            let time = *keyer.now.local.get(node.id())?;
            let period = Round::of(node).and_then(Round::period);
            keyer.now.key_at(&keys, tracks::playhead_in_loop(&keyer.now, time, period, &keys))
        });
        let value = keyer.value(bone, channel);
        // The key itself, as the pose lags a frame behind a drag.
        let shown = channel.literal(on_key.and_then(|key| vec2_of(&keys[key]["value"])).unwrap_or(value));
        let (unit, range, doc) = describe(channel);
        let field = Field { unit, range, is_whole: channel.steps(), ..Field::plain(channel.name()) };
        let ((toggles, new), _) = row(ui, channel.name(), doc, false, |ui| {
            (diamond(ui, channel, !keys.is_empty(), on_key.is_some()), literal_field(ui, &field, &shown))
        });
        if !toggles && new.is_none() {
            return;
        }
        self.player.seek(keyer.now.seconds);
        self.session.edit(|document| match animate.zip(on_key).filter(|_| toggles) {
            Some((animate, key)) => {
                keys.remove(key);
                tracks::write(document, animate.id(), &name, channel, keys)
            }
            None => keyer.set(document, [(bone, channel, new.as_ref().and_then(vec2_of).unwrap_or(value))]),
        });
    }

    fn sway_rows(&mut self, ui: &mut Ui, rig: &Rig, registry: &Registry, name: &str) {
        let Some(graph) = rig.puppet.graph(&self.session.document()) else { return };
        let sway = rig.sway_of(&graph, registry, name);
        let doc = "It and the bones below it lag and swing by themselves, as hair or a tail does.";
        self.switch_row(ui, "sways", doc, sway.is_some(), RigCommand::Sway);
        let Some((node, spec)) = sway.and_then(|node| Some((node, registry.spec_of(node)?))) else { return };
        for port in &spec.ports {
            let value = node.input(&port.name).or(port.default.as_ref());
            let Some(value) = value.filter(|value| vec2_of(value).is_some()) else { continue };
            let field = Field { unit: &port.unit, range: port.range, ..Field::plain(&port.name) };
            let (new, is_reset) = row(ui, &port.name, &port.doc, node.input(&port.name).is_some(), |ui| {
                literal_field(ui, &field, value)
            });
            if new.is_some() || is_reset {
                self.session.edit(|document| {
                    rig.puppet
                        .edit_graph(document, |graph| Ok(graph.set_input(node.id(), &port.name, new)?))
                });
            }
        }
    }

    fn switch_row(&mut self, ui: &mut Ui, name: &str, doc: &str, is_on: bool, command: RigCommand) {
        if row(ui, name, doc, false, |ui| Field::plain(name).toggle(ui, &is_on.into())).0.is_some() {
            self.pending.request(Command::Rig(command));
        }
    }
}

/// A channel's unit, its range and its doc.
fn describe(channel: Channel) -> (&'static str, Option<[f64; 2]>, &'static str) {
    match channel {
        Channel::Position => ("px", None, "Adds to its position, in its parent's space."),
        Channel::Rotation => ("°", None, "Adds to its rotation, clockwise."),
        Channel::Scale => ("", None, "Multiplies its scale, along it and across it."),
        Channel::Opacity => ("", Some([0.0, 1.0]), "Fades its parts, but not those of its children."),
        Channel::Depth => ("", None, "Its parts are drawn in front of those with a lower depth."),
        Channel::Frame => (
            "",
            Some([0.0, f64::INFINITY]),
            "Which frame its parts show, from 0: a blink, a fist or a mouth.",
        ),
    }
}

fn literal_field(ui: &mut Ui, field: &Field<'_>, value: &Json) -> Option<Json> {
    match value {
        Json::Array(_) => field.vec2(ui, value),
        Json::Number(_) => field.number(ui, value),
        _ => field.text(ui, value, 0.0),
    }
}

/// Returns whether it was clicked.
fn diamond(ui: &mut Ui, channel: Channel, has_keys: bool, is_on_key: bool) -> bool {
    let label =
        format!("{} {}", if is_on_key { "Remove the key of" } else { "Add a key to" }, channel.name());
    let (area, response) = ui.allocate_exact_size(vec2(14.0, 18.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
    let edge = match (response.hovered(), has_keys) {
        (true, _) => theme::TEXT,
        (_, true) => theme::MARKER,
        _ => theme::DIM_TEXT,
    };
    widgets::diamond(
        ui.painter(),
        area.center(),
        4.5,
        if is_on_key { theme::MARKER } else { Color32::TRANSPARENT },
        edge,
    );
    response.on_hover_text(&label).clicked()
}
