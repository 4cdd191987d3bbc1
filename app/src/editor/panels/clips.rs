//! The project's clips, each with its length and whether it loops.

use eframe::egui::{self, Align, DragValue, Key, Layout, RichText, Ui, vec2};
use flipwire_graph::{Compiled, Document, Severity, limits};

use super::{
    commands::{
        self, Command, PendingCommand,
        clips::{ClipCommand, MENU},
    },
    theme,
    widgets::{self, name_field::NameField},
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::clips::{
            self,
            ending::{self, Ending},
        },
        playback::Playback,
        rig::cycle::{self, Cycle, KeyFate},
        session::Session,
    },
};

const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub(crate) struct ClipList {
    renaming: Option<NameField>,
    /// The clip that played last frame. The list scrolls to another.
    followed: Option<String>,
    /// The clips that were selected along with the one that plays, and that one.
    marked: Vec<String>,
}

impl ClipList {
    /// Lets the user type a clip's name.
    pub(crate) fn rename(&mut self, clip: &str) {
        self.renaming = Some(NameField::new(clip));
    }

    /// The selected clips, in the list's order. There are none while only the one that plays is.
    pub(crate) fn marked(&self, project: &Document) -> Vec<String> {
        let names = project.outputs().map(|(name, _)| name.to_owned());
        names.filter(|name| self.marked.contains(name)).collect()
    }

    pub(crate) fn forget_marks(&mut self) {
        self.marked.clear();
    }

    /// Ctrl adds a clip or takes it away, and Shift adds all from the one that plays.
    fn mark(&mut self, clip: &str, playing: &str, is_range: bool, project: &Document) {
        let names: Vec<&str> = project.outputs().map(|(name, _)| name).collect();
        let [from, to] =
            [playing, clip].map(|end| names.iter().position(|name| *name == end).unwrap_or_default());
        let was_marked = self.marked.extract_if(.., |own| own == clip).count() > 0;
        if is_range {
            self.marked.extend(names[from.min(to)..=from.max(to)].iter().map(|name| (*name).to_owned()));
        } else if !was_marked {
            self.marked.push(clip.to_owned());
        }
        self.marked.push(playing.to_owned());
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let project = session.project().document.clone();
        let playing = player.output.clone().filter(|_| session.scope().is_empty());
        egui::Panel::top("clip buttons").frame(theme::bar()).show(ui, |ui| buttons(ui, session, pending));
        let playback = playing
            .as_ref()
            .zip(player.whole.as_ref())
            .and_then(|(clip, compiled)| Playback::of(&project, compiled, clip));
        if let Some(playback) = playback {
            let color =
                if playback.has_intro() { theme::severity_color(Severity::Warning) } else { theme::DIM_TEXT };
            let sentence = RichText::new(playback.described()).size(11.5).color(color);
            egui::Panel::bottom("clip playback")
                .frame(theme::bar())
                .resizable(false)
                .show(ui, |ui| ui.label(sentence));
        }
        let names: Vec<&str> = project.outputs().map(|(name, _)| name).collect();
        if names.is_empty() {
            return widgets::hint(
                ui.painter(),
                ui.available_rect_before_wrap(),
                "Drop some art on the window.",
            );
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let newly_playing = playing.as_ref().filter(|_| playing != self.followed);
        let reveal = newly_playing.and_then(|clip| names.iter().position(|name| name == clip));
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            ROW_HEIGHT,
            names.len(),
            |ui, rows| {
                if let Some(row) = reveal {
                    let top = ui.cursor().top() + (row as f32 - rows.start as f32) * (ROW_HEIGHT + 1.0);
                    ui.scroll_to_rect(
                        egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT),
                        None,
                    );
                }
                for clip in &names[rows] {
                    ui.push_id(clip, |ui| {
                        self.row(ui, clip, playing.as_deref() == Some(clip), session, player, pending)
                    });
                }
            },
        );
        if playing != self.followed {
            self.forget_marks();
        }
        self.followed = playing;
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        clip: &str,
        is_playing: bool,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_space(6.0);
            if let Some(compiled) = player.whole.clone()
                && let Some(playback) = Playback::of(&session.project().document, &compiled, clip)
            {
                // A machine runs for as long as the game does.
                if !playback.is_live || playback.frames().is_some() {
                    if loop_switch(ui, clip, playback) {
                        player.choose(clip, session);
                        pending.request(Command::Clip(ClipCommand::ToggleLoop));
                    }
                    length_field(ui, clip, playback, session, &compiled);
                }
                if playback.is_live {
                    let (mark, _) = ui.allocate_exact_size(vec2(28.0, 13.0), egui::Sense::hover());
                    widgets::live_mark(ui, mark, &format!("Clip {clip}"));
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(4.0);
                if self.renaming.as_ref().is_some_and(|field| field.old == clip) {
                    self.name_field(ui, clip, session, player);
                } else {
                    self.name_button(ui, clip, is_playing, session, player, pending);
                }
            });
        });
    }

    fn name_button(
        &mut self,
        ui: &mut Ui,
        clip: &str,
        is_playing: bool,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let is_marked = self.marked.iter().any(|own| own == clip);
        let button = egui::Button::selectable(is_playing || is_marked, clip).right_text("").truncate();
        let button = ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
        widgets::name(&button, &format!("Play clip {clip}"));
        let modifiers = ui.input(|input| input.modifiers);
        if let Some(playing) = player.output.as_ref().filter(|_| button.clicked() && modifiers.any()) {
            self.mark(clip, playing, modifiers.shift, &session.project().document);
        } else if button.clicked() || (button.secondary_clicked() && !is_marked) {
            self.forget_marks();
            player.choose(clip, session);
        }
        if button.double_clicked() && !modifiers.any() {
            self.rename(clip);
        }
        button.context_menu(|ui| {
            if self.marked(&session.project().document).len() > 1 {
                let make = MENU.iter().filter(|(command, ..)| matches!(command, Command::Machine(_)));
                return make.for_each(|entry| commands::button(ui, entry, session, pending));
            }
            let own =
                MENU.iter().filter(|(command, ..)| !matches!(command, Command::Clip(ClipCommand::Step(_))));
            own.for_each(|entry| commands::button(ui, entry, session, pending));
        });
    }

    fn name_field(&mut self, ui: &mut Ui, clip: &str, session: &mut Session, player: &mut Player) {
        if let Some(name) = NameField::show(&mut self.renaming, ui, "Clip name")
            && session.edit_project(|project| clips::rename(project, clip, &name)).is_some()
            && player.output.as_deref() == Some(clip)
        {
            player.output = Some(name);
        }
    }
}

fn buttons(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (text, name, hint, command) in [
            ("New", "New clip", "A new clip of the same scene, with no keys", ClipCommand::New),
            (
                "Duplicate",
                "Duplicate clip",
                "A copy of this clip, with keys of its own",
                ClipCommand::Duplicate,
            ),
            ("✏", "Rename clip", "Rename this clip", ClipCommand::Rename),
            ("🗑", "Delete clip", "Delete this clip", ClipCommand::Delete),
        ] {
            let command = Command::Clip(command);
            let button = ui.add_enabled(command.is_enabled(session), egui::Button::new(text));
            widgets::name(&button, name);
            if button.on_hover_text(hint).clicked() {
                pending.request(command);
            }
        }
    });
}

/// Returns whether it was clicked. It is half on for a clip that loops only after an intro.
fn loop_switch(ui: &mut Ui, clip: &str, playback: Playback) -> bool {
    let mut is_on = playback.is_looping();
    let switch = ui.add(egui::Checkbox::new(&mut is_on, "Loop").indeterminate(playback.has_intro()));
    widgets::name(&switch, &format!("Loop {clip}"));
    switch.on_hover_text(playback.described()).clicked()
}

fn length_field(ui: &mut Ui, clip: &str, playback: Playback, session: &mut Session, compiled: &Compiled) {
    let before = playback.keyed_frames(&session.project().document, compiled, clip).unwrap_or_default();
    let mut frames = before;
    let field = DragValue::new(&mut frames)
        .range(1..=limits::FRAMES.max())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(0.2)
        .suffix(" f");
    let field = ui.add(field);
    widgets::name(&field, &format!("Length of {clip}"));
    field.on_hover_ui(|ui| {
        let ending = Ending::of(&session.project().document, compiled.registry(), clip);
        ui.label(match ending.is_ok_and(|ending| ending.has_set_length()) {
            _ if Cycle::of(&session.project().document, compiled, clip).is_some() => {
                "The length in frames. The keys stretch to fit, unless you hold Alt. In a clip that plays once, what sways \
                 settles after that."
            }
            true => "The length in frames. Keys beyond it do not play.",
            false => "The length in frames. It follows the keys until you set it.",
        });
    });
    if frames == before || ui.input(|input| input.key_pressed(Key::Escape)) {
        return;
    }
    let seconds = frames as f64 / playback.fps;
    let Some(Cycle { animate, .. }) = Cycle::of(&session.project().document, compiled, clip) else {
        session.edit_project(|project| ending::set_length(project, compiled, clip, seconds));
        return;
    };
    let fate = KeyFate::new(ui.input(|input| input.modifiers.alt), playback.fps);
    let change =
        |project: &mut Document| cycle::set_length(project, compiled.registry(), &animate, seconds, fate);
    // Keys land on frames, so each step of a drag starts from where they first were.
    if session.scope().is_empty() {
        session.edit_afresh(change)
    } else {
        session.edit_project(change)
    };
}
