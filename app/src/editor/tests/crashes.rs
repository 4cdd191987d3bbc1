//! Panics, a lost device, and two editors on one file.

use eframe::wgpu;

use super::*;
use crate::editor::{project::background::catch_panic, shell::crash};

fn with_an_edit(folder: &Path) -> User {
    let mut user = User::opens(Project::blank().saved_as(&folder.join("p.flipwire")).unwrap());
    user.paints("red");
    user
}

impl User {
    fn paints(&mut self, color: &str) {
        self.fills("Edit background", color);
        self.taps(Key::Enter);
    }

    fn recovery_copy(&self) -> String {
        let folders = std::fs::read_dir(self.1.path().join("recovery")).into_iter().flatten();
        folders
            .flat_map(|folder| std::fs::read_to_string(folder.unwrap().path().join("work.flipwire")))
            .collect()
    }
}

#[test]
fn a_panic_first_writes_the_latest_edit_and_is_then_reported() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_an_edit(folder.path());
    let editor = user.0.state_mut();
    crash::save_on_panic(editor.autosave.emergency_save(), Default::default());
    editor.session.change(|document| drop(document.add_node("wave")));
    editor.autosave.follow(&editor.session);
    let report = catch_panic(|| panic!("on purpose")).unwrap_err().to_string();
    assert!(user.recovery_copy().contains("wave") && report.ends_with(": on purpose"));
}

/// A window of its own for an editor, and that window's device.
fn window(
    enter: impl FnOnce(&eframe::CreationContext<'_>) -> Editor,
) -> (Harness<'static, Editor>, wgpu::Device) {
    let mut device = None;
    let harness =
        Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).wgpu().build_eframe(|creation| {
            device = creation.wgpu_render_state.as_ref().map(|gpu| gpu.device.clone());
            enter(creation)
        });
    (harness, device.unwrap())
}

#[test]
fn after_its_device_is_lost_the_editor_goes_on_in_a_new_window_with_its_edits_and_their_history() {
    let storage = Arc::new(tempfile::tempdir().unwrap());
    let project = project(json!({ "box": ["rect", {}] }), "box");
    let (harness, device) = window(|creation| {
        let gpu = creation.wgpu_render_state.clone();
        Editor::new(&creation.egui_ctx, gpu, project, storage.path().to_owned()).unwrap()
    });
    let mut user = User(harness, storage.clone());
    user.taps(Key::Home);
    user.paints("red");
    user.paints("blue");

    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).ok();
    let mut editor = user.0.into_state();
    assert!(editor.device.release().is_some());
    let (harness, _) = window(|creation| {
        editor.move_to_window(&creation.egui_ctx, creation.wgpu_render_state.as_ref().unwrap());
        editor
    });
    let mut user = User(harness, storage);
    user.settles();
    user.waits_to_read("The graphics device was lost");
    assert!(user.0.state().device.failure().is_none() && user.0.state().session.has_unsaved_edits());
    assert!(user.finds_color([0, 0, 255, 255]).is_positive());
    user.presses(Modifiers::COMMAND, Key::Z);
    assert!(user.finds_color([255, 0, 0, 255]).is_positive());
}

#[test]
fn the_second_of_two_editors_is_asked_and_so_is_one_that_recovers_older_work() {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = || std::fs::read_to_string(folder.path().join("p.flipwire")).unwrap();
    let mut late = with_an_edit(folder.path());
    let mut early = User::opens(Project::open(folder.path()).unwrap());
    early.paints("blue");
    early.presses(Modifiers::COMMAND, Key::S);
    assert!(
        late.0.state_mut().session.save().unwrap_err().to_string().contains("has changed")
            && on_disk().contains("blue")
    );

    let storage = late.1.clone();
    drop(late);
    let mut late = User::returns_to(Project::blank(), storage);
    late.clicks("Recover");
    assert!(late.recovery_copy().contains("red"));
    assert!(late.0.state_mut().session.save().is_err() && on_disk().contains("blue"));
}

#[test]
fn a_panel_can_be_enlarged_while_a_tab_is_in_the_hand() {
    use eframe::egui::Event;
    use eframe::egui::PointerButton;
    use eframe::egui::vec2;
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    let pos =
        egui_kittest::kittest::Queryable::get_by_label(&user.0, "Node view").rect().min + vec2(25.0, -12.0);
    let button = PointerButton::Primary;
    let modifiers = Default::default();
    user.points_at(pos);
    user.0.event(Event::PointerButton { pos, button, pressed: true, modifiers });
    (1..6).for_each(|step| user.points_at(pos + vec2(-60.0, 40.0) * step as f32));
    user.0.state_mut().pending.request(crate::editor::panels::commands::Command::Maximize);
    user.0.event(Event::PointerButton { pos: pos + vec2(-300.0, 200.0), button, pressed: false, modifiers });
    user.0.run_steps(4);
    assert_eq!(user.ids(), ["box"]);
}
