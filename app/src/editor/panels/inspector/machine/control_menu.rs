//! Picks one of the project's controls, or makes one.

use eframe::egui::{self, Response, Ui};
use flipwire_graph::{Control, ControlKind, Term};

use crate::editor::{
    panels::{inspector::Page, widgets},
    project::machine::controls::{self, NewControl},
};

const WIDTH: f32 = 200.0;
const MAX_LIST_HEIGHT: f32 = 200.0;
const FOR_TESTS: &[(NewControl, &str, &str)] = &[
    (
        NewControl::Hover,
        "New toggle: pointer over it",
        "In the preview, it is on while the pointer is over the picture",
    ),
    (
        NewControl::Press,
        "New toggle: pointer pressed",
        "In the preview, it is on while the picture is pressed",
    ),
    (NewControl::Toggle, "New toggle", "On or off, as the game says"),
    (NewControl::Trigger, "New trigger", "Something that happens, such as a jump"),
    (NewControl::Number, "New number", "Such as a speed, or health"),
];
const FOR_SPEEDS: &[(NewControl, &str, &str)] = &[(NewControl::Speed, "New number", "It starts at 1")];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Test,
    Speed,
}

impl Page<'_> {
    /// The menu of a button. It gives a test of the chosen control that does not hold at first.
    pub(super) fn control_menu(
        &mut self,
        button: &Response,
        purpose: Purpose,
        suggested_name: &str,
    ) -> Option<Term> {
        let menu = egui::Popup::menu(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let shown = menu.show(|ui| {
            ui.set_width(WIDTH);
            let chosen = self.known_controls(ui, purpose).or(self.new_controls(ui, purpose, suggested_name));
            chosen.inspect(|_| ui.close())
        });
        shown?.inner
    }

    fn known_controls(&self, ui: &mut Ui, purpose: Purpose) -> Option<Term> {
        let suits = |control: &&Control| match purpose {
            Purpose::Test => controls::is_testable(control),
            Purpose::Speed => control.kind == ControlKind::Number,
        };
        let known: Vec<&Control> = self.player.compiled.as_ref()?.controls().filter(suits).collect();
        let mut chosen = None;
        egui::ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
            for control in &known {
                let button =
                    ui.add(egui::Button::new(&*control.name).shortcut_text(control.kind.to_string()));
                widgets::name(&button, &format!("Use {}", control.name));
                if button.clicked() {
                    chosen = Some(controls::first_test(control));
                }
            }
        });
        if !known.is_empty() {
            ui.separator();
        }
        chosen
    }

    fn new_controls(&mut self, ui: &mut Ui, purpose: Purpose, suggested_name: &str) -> Option<Term> {
        let id = egui::Id::new("new control's name");
        let mut typed: String = ui.data_mut(|data| data.get_temp(id)).unwrap_or_default();
        let field = egui::TextEdit::singleline(&mut typed).hint_text("A new one's name (optional)");
        widgets::name(&ui.add(field.desired_width(f32::INFINITY)), "Name of the new control");
        let mut chosen = None;
        for (new, label, hint) in if purpose == Purpose::Test { FOR_TESTS } else { FOR_SPEEDS } {
            if ui.button(*label).on_hover_text(*hint).clicked() {
                chosen = Some(*new);
            }
        }
        let made = chosen.and_then(|new| {
            let name = match (typed.trim(), new) {
                ("", NewControl::Hover) => "hover",
                ("", NewControl::Press) => "pressed",
                ("", _) if Term::can_name(suggested_name) => suggested_name,
                ("", _) => "control",
                (typed, _) => typed,
            };
            self.session.edit(|document| new.add(document, self.player.compiled.as_deref(), name))
        });
        ui.data_mut(|data| data.insert_temp(id, if made.is_some() { String::new() } else { typed }));
        made
    }
}
