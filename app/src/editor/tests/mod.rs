//! Drives the whole editor by its labels, and checks the document.

mod character_keys;
mod clips;
mod colors;
mod controls;
mod crashes;
mod dope_sheet;
mod drawing;
mod export;
mod files;
mod finding;
mod floors;
mod groups;
mod inspector;
mod jobs;
mod manual;
mod meanings;
mod monkey;
mod newcomer;
mod nodes;
mod pixels;
mod rigging;
mod scene;
mod scripts;
mod states;
mod takes;
mod timeline;
mod undo;
mod viewport;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use flipwire_export::DataFormat;
use flipwire_graph::{Compiler, DrawList};
use serde_json::{Value as Json, json};

use super::{panels::viewport::Viewport, shell::Editor};
use crate::project::{Home, Project};

const PATIENCE: Duration = Duration::from_secs(40);

/// The folder is the editor's own, for preferences and recovery copies.
struct User(Harness<'static, Editor>, Arc<tempfile::TempDir>);

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Nodes are written `"id": ["type", {ports}]`, and wires `"@id"`.
fn project(nodes: Json, main: &str) -> Project {
    fn wired(input: &Json) -> Json {
        match input {
            Json::String(text) if text.starts_with('@') => wire(&text[1..]),
            Json::Array(items) => items.iter().map(wired).collect(),
            Json::Object(ports) => ports.iter().map(|(port, input)| (port, wired(input))).collect(),
            literal => literal.clone(),
        }
    }
    let nodes: Json = nodes
        .as_object()
        .unwrap()
        .iter()
        .map(|(id, node)| (id, json!({ "type": node[0], "in": wired(&node[1]) })))
        .collect();
    let document = json!({ "format": 1, "canvas": { "size": [200, 200], "fps": 10 }, "nodes": nodes, "outputs": { "main": main } });
    Project { document: Arc::new(document.to_string().parse().unwrap()), home: Home::Nowhere }
}

fn wire(source: &str) -> Json {
    json!({ "wire": source })
}

impl User {
    fn opens(project: Project) -> Self {
        Self::returns_to(project, Arc::new(tempfile::tempdir().unwrap()))
    }

    fn returns_to(project: Project, storage: Arc<tempfile::TempDir>) -> Self {
        Self::at_size(project, storage, [2400.0, 1100.0])
    }

    fn at_size(project: Project, storage: Arc<tempfile::TempDir>, size: [f32; 2]) -> Self {
        // As in a real window, where a texture can repeat.
        let builder = Harness::builder()
            .with_size(size)
            .with_step_dt(0.05)
            .with_render_options(Default::default())
            .wgpu();
        let path = storage.path().to_owned();
        let mut user = Self(
            builder.build_eframe(|creation| {
                Editor::new(&creation.egui_ctx, creation.wgpu_render_state.clone(), project, path).unwrap()
            }),
            storage,
        );
        user.settles();
        user
    }

    /// Paused at its start.
    fn edits(nodes: Json, main: &str) -> Self {
        let mut user = Self::opens(project(nodes, main));
        user.taps(Key::Home);
        user
    }

    /// Paused at its start, in a window of 1280 × 720.
    fn in_a_small_window(project: Project) -> Self {
        let mut user = Self::at_size(project, Arc::new(tempfile::tempdir().unwrap()), [1280.0, 720.0]);
        user.taps(Key::Home);
        user
    }

    fn with_nodes(nodes: Json, outputs: Json) -> Self {
        let document =
            json!({ "format": 1, "nodes": nodes, "outputs": outputs }).to_string().parse().unwrap();
        Self::opens(Project { document: Arc::new(document), home: Home::Nowhere })
    }

    /// Waits until what shows is what the document says.
    #[track_caller]
    fn settles(&mut self) {
        self.waits_for(|Editor { player, session, preferences, imports, viewport, .. }| {
            let subject = Viewport::preview_options(session, player, preferences.overlays).subject;
            let is_shown = |clip| {
                player.sampled.as_ref().is_some_and(|sampled| {
                    let request = &sampled.request;
                    let is_now = player.is_playing || sampled.now.seconds == player.seconds();
                    let is_now = is_now && request.options.history == *player.live.history();
                    let is_now = is_now && request.options.is_resting == session.rig.is_resting;
                    Arc::ptr_eq(&request.clip, clip) && request.options.subject == subject && is_now
                })
            };
            imports.is_empty()
                && (player.is_playing || !viewport.is_drawing())
                && player.is_current(session)
                && !player.awaits_findings
                && (player.sample_error.is_some() || player.clip.as_ref().is_none_or(is_shown))
        });
    }

    #[track_caller]
    fn waits_to_read(&mut self, text: &str) {
        let start = Instant::now();
        while self.0.query_all_by_label_contains(text).next().is_none() {
            assert!(
                start.elapsed() < PATIENCE,
                "`{text}` never showed among {:?}",
                self.reads_whole().iter().map(|(text, _)| text).collect::<Vec<_>>()
            );
            self.0.step();
        }
        self.0.run_steps(3);
    }

    fn taps(&mut self, key: Key) {
        self.presses(Modifiers::NONE, key);
    }

    #[track_caller]
    fn place(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    fn clicks_at(&mut self, pos: Pos2, button: PointerButton) {
        // Long enough since the last one not to be a double click.
        self.0.run_steps(8);
        self.0.event(Event::PointerMoved(pos));
        [true, false].into_iter().for_each(|pressed| {
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE })
        });
        self.0.run_steps(3);
        self.settles();
    }

    fn points_at(&mut self, at: Pos2) {
        self.0.event(Event::PointerMoved(at));
        self.0.run_steps(2);
    }

    #[track_caller]
    fn selects(&mut self, ids: &[&str]) {
        self.clicks(&format!("Node {}", ids[0]));
        for id in &ids[1..] {
            self.0.get_by_label(&format!("Node {id}")).click_modifiers(Modifiers::SHIFT);
            self.0.run_steps(4);
        }
        assert_eq!(self.0.state().session.selection(), ids);
    }

    fn runs(&mut self, command: &str) {
        self.presses(Modifiers::COMMAND, Key::P);
        self.enters(command);
    }

    fn drops(&mut self, files: &[&Path]) {
        self.0.input_mut().dropped_files =
            files.iter().map(|file| Arc::new(Dropped(file.into())) as _).collect();
        self.0.run_steps(3);
        self.settles();
    }

    fn copies(&mut self) -> String {
        self.0.event(Event::Copy);
        let copied = (0..4).find_map(|_| {
            self.0.step();
            self.0.output().platform_output.commands.first().cloned()
        });
        let Some(OutputCommand::CopyText(text)) = copied else { panic!("nothing was copied") };
        text
    }

    fn pastes(&mut self, text: &str) {
        self.0.event(Event::Paste(text.to_owned()));
        self.0.run_steps(3);
        self.settles();
    }

    fn ids(&self) -> Vec<String> {
        self.0.state().session.document().nodes().map(|node| node.id().to_owned()).collect()
    }

    /// Where each quad that shows lies, to a tenth of a pixel.
    fn sees(&self) -> Vec<[f64; 4]> {
        let quads =
            self.0.state().player.sampled.as_ref().unwrap().list.quads().iter().map(|quad| quad.bounds());
        quads
            .map(|area| [area.x0, area.y0, area.x1, area.y1].map(|edge| (edge * 10.0).round() / 10.0))
            .collect()
    }

    #[track_caller]
    fn waits_for(&mut self, condition: impl Fn(&Editor) -> bool) {
        let start = Instant::now();
        while !condition(self.0.state()) {
            assert!(start.elapsed() < PATIENCE, "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    #[track_caller]
    fn clicks(&mut self, label: &str) {
        self.0.run_steps(8);
        self.0.get_by_label(label).click();
        self.0.run_steps(4);
        self.settles();
    }

    fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(4);
        self.settles();
    }

    fn types(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(2);
    }

    fn enters(&mut self, text: &str) {
        self.types(text);
        self.presses(Modifiers::NONE, Key::Enter);
    }

    fn fills(&mut self, label: &str, text: &str) {
        self.clicks(label);
        self.presses(Modifiers::COMMAND, Key::A);
        self.types(text);
    }

    /// The pin beside a row.
    fn pin(&self, row: &str) -> Pos2 {
        let area = self.0.get_by_label(row).rect();
        let margin = vec2(area.height() * 15.0 / 18.0, 0.0);
        if row.contains(" output ") { area.right_center() + margin } else { area.left_center() - margin }
    }

    fn drags(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [0.3, 0.6, 1.0].map(|share| Event::PointerMoved(from.lerp(to, share)));
        for event in [Event::PointerMoved(from), button(from, true)]
            .into_iter()
            .chain(moves)
            .chain([button(to, false)])
        {
            self.0.event(event);
            self.0.run_steps(2);
        }
        self.settles();
    }

    #[track_caller]
    fn drags_by(&mut self, label: &str, by: eframe::egui::Vec2) {
        self.drags(self.place(label), self.place(label) + by);
    }

    fn wires(&mut self, from: &str, to: &str) {
        self.drags(self.pin(from), self.pin(to));
    }

    fn input(&self, node: &str, port: &str) -> Json {
        self.0.state().session.document().node(node).unwrap().input(port).cloned().unwrap_or_default()
    }

    fn text(&self) -> String {
        self.0.state().session.document().to_string()
    }
}

fn quads_playing(editor: &Editor) -> usize {
    let mut list = DrawList::default();
    list.fill(&editor.player.clip.as_ref().unwrap().anim.at(0.0).unwrap()).unwrap();
    list.quads().len()
}

fn has_no_problems(path: &Path) -> bool {
    let project = Project::open(path).unwrap();
    Compiler::new(project.files()).compile(&project.document).diagnostics().is_empty()
}
