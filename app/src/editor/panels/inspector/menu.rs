//! The context menu of a field.

use eframe::egui::{self, Id, Ui};
use flipwire_graph::Port;
use serde_json::Value as Json;

use super::{
    Page,
    port::{self, Change},
    target::{Action, Target},
};

/// The value that was last copied from a field.
#[derive(Clone)]
struct Copied(Json);

impl Page<'_> {
    /// `lead` is the target that the field shows.
    pub(super) fn port_menu(&self, ui: &mut Ui, targets: &[Target<'_>], lead: &Target<'_>) -> Option<Change> {
        let now = self.player.now();
        let any = |is_so: &dyn Fn(&Target<'_>) -> bool| targets.iter().any(is_so);
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, label: &str, is_enabled: bool, change: Change| {
            if item(ui, label, is_enabled) {
                chosen = Some(change);
            }
        };
        if any(&|target| target.has_keys || target.is_keyable()) {
            offer(ui, "Set key", any(&|target| target.is_keyable()), Change::Do(Action::SetKey));
            offer(ui, "Remove key", any(&|target| target.is_on_a_key(&now)), Change::Do(Action::RemoveKey));
            offer(ui, "Remove all keys", any(&|target| target.has_keys), Change::Do(Action::RemoveAllKeys));
            offer(ui, "Make it a control", targets.len() == 1 && lead.is_keyable(), Change::MakeControl);
            ui.separator();
        }
        let value = || lead.value_now(self.player.compiled.as_deref(), &now);
        let is_set = any(&|target| target.input().is_some());
        let of_value = value_items(ui, lead.port, is_set, lead.is_editable(), value);
        if let Some(wired) = targets.iter().rfind(|target| target.wire().is_some()) {
            ui.separator();
            let source = wired.driver.map(|driver| driver.id()).or(wired.wire().map(|wire| wire.node));
            offer(ui, "Go to the source", true, Change::GoTo(source.unwrap_or_default().to_owned()));
            let is_shared = any(&|target| !self.sharers(target).is_empty());
            offer(ui, "Make the value its own", is_shared, Change::Do(Action::MakeOwn));
            offer(ui, "Unwire", true, Change::Do(Action::Unwire));
        }
        chosen.or(of_value.map(Change::Do))
    }
}

/// Copy, paste and reset, which every field has.
pub(super) fn value_items(
    ui: &mut Ui,
    port: &Port,
    is_set: bool,
    is_editable: bool,
    value: impl FnOnce() -> Option<Json>,
) -> Option<Action> {
    let has_literals = port.types.iter().any(|ty| ty.schema().is_some());
    if item(ui, "Copy value", has_literals)
        && let Some(value) = value()
    {
        // Other programs get it as text.
        ui.ctx().copy_text(value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        ui.data_mut(|data| data.insert_temp(Id::NULL, Copied(value)));
    }
    let copied = ui.data(|data| data.get_temp::<Copied>(Id::NULL)).filter(|_| is_editable);
    let fitting = copied.and_then(|Copied(value)| port::fitted(&value, port));
    let is_pasted = item(ui, "Paste value", fitting.is_some());
    let is_reset = item(ui, "Reset", is_set);
    fitting.filter(|_| is_pasted).map(Action::Set).or(is_reset.then_some(Action::Reset))
}

fn item(ui: &mut Ui, label: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, egui::Button::new(label)).clicked()
}
