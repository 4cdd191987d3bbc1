//! Keeps the tree that screen readers get valid.

use eframe::egui;

/// egui can give the focus to a widget that has just gone, and AccessKit panics at that.
pub(super) struct FocusGuard;

impl egui::Plugin for FocusGuard {
    fn debug_name(&self) -> &'static str {
        "focus guard"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update
            && update.nodes.iter().all(|(id, _)| *id != update.focus)
        {
            update.focus = egui::accesskit_root_id().accesskit_id();
        }
    }
}

#[test]
fn the_focus_is_always_on_a_node_of_the_tree() {
    let context = egui::Context::default();
    context.add_plugin(FocusGuard);
    context.enable_accesskit();
    let focus_nothing = |ui: &mut egui::Ui| ui.memory_mut(|memory| memory.request_focus("gone".into()));
    let mut output = context.run_ui(Default::default(), focus_nothing);
    output.textures_delta.clear();
    let update = output.platform_output.accesskit_update.unwrap();
    assert!(update.nodes.iter().any(|(id, _)| *id == update.focus));
}
