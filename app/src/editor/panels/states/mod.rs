//! The diagram of a state machine.

mod arrows;
mod boxes;
mod chart;
mod gestures;
mod layout;
mod lights;
mod routes;
mod toolbar;

use std::rc::Rc;

use eframe::egui::{self, Rect, RichText, Sense, Ui};

use self::{boxes::Renaming, chart::Chart, gestures::Drag, lights::Lights};
use super::{
    commands::{Command, PendingCommand, machine::MachineCommand},
    theme,
    widgets::{self, camera::Camera, thumbnail::Thumbnails},
};
use crate::editor::{
    preview::player::Player,
    project::{
        machine::{
            self, Machine, Part, clips,
            problems::{self, Problem},
        },
        session::Session,
    },
};

pub(crate) const HINTS: &str = "Drag from a box's edge to another box for a transition  ·  Double-click a state to \
                                pose it  ·  Right-click for more  ·  F fits";
const ZOOM_RANGE: [f32; 2] = [0.1, 2.5];
/// A small machine is not blown up to fill the panel.
const LARGEST_FIT: f32 = 1.2;
const FOOTNOTE_ROOM: f32 = 24.0;

#[derive(Default)]
pub(crate) struct StateDiagram {
    /// The id of the machine that shows.
    machine: Option<String>,
    /// The selected node and the clip that it was last chosen for.
    followed: (Option<String>, Option<String>),
    chart: Option<Rc<Chart>>,
    /// `None` keeps all of the diagram in sight.
    camera: Option<Camera>,
    drag: Option<Drag>,
    renaming: Option<Renaming>,
    /// The wires whose thumbnails show.
    pub(crate) visible: Vec<String>,
}

/// What one frame of the diagram is drawn from.
struct View<'a> {
    chart: &'a Chart,
    camera: Camera,
    problems: &'a [Problem],
    lights: &'a Lights,
    selected: Option<Part>,
    /// The state whose clip plays alone.
    posed: Option<usize>,
}

impl View<'_> {
    fn problem(&self, part: Option<Part>) -> Option<&Problem> {
        self.problems.iter().find(|problem| part.is_some() && problem.part == part)
    }
}

impl StateDiagram {
    pub(crate) fn open(&mut self, id: &str) {
        if self.machine.as_deref() != Some(id) {
            *self = Self { machine: Some(id.to_owned()), followed: self.followed.clone(), ..Self::default() };
        }
    }

    pub(crate) fn fit(&mut self) {
        self.camera = None;
    }

    /// Lets the user type a state's name.
    pub(crate) fn rename(&mut self, state: usize) {
        self.renaming = Some(Renaming::new(state));
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        thumbnails: &Thumbnails,
        pending: &mut PendingCommand,
    ) {
        let Some(machine) = self.choose_machine(session, player) else { return offer_machine(ui, pending) };
        let problems = problems::of(&machine, player.compiled.as_deref());
        let posed = posed_state(&machine, session, player);
        let selected = session.part().filter(|(id, _)| *id == machine.id).map(|(_, part)| part);
        egui::Panel::top("states bar")
            .frame(theme::bar())
            .show(ui, |ui| self.toolbar(ui, &machine, posed, session, player, pending));

        let area = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area.intersect(ui.clip_rect()));
        ui.painter().rect_filled(area, 0.0, theme::BACKGROUND);
        let background = ui.interact(area, ui.id().with("background"), Sense::click_and_drag());
        widgets::name(&background, "State diagram");
        let chart = self.chart_of(ui, machine);
        let camera = self.move_camera(ui, &background, &chart);
        let lights = Lights::of(ui, &chart.machine, session, player);
        let view = View { chart: &chart, camera, problems: &problems, lights: &lights, selected, posed };

        arrows::show(ui, &view, &background, session, pending);
        background.context_menu(|ui| match selected {
            Some(Part::Transition(_)) => arrows::menu(ui, pending),
            _ => toolbar::add_state_menu(ui, &chart.machine, posed, session, player, pending),
        });
        self.show_boxes(ui, &view, session, player, thumbnails, pending);
        self.follow_drag(ui, &view, session, player, pending);
        footnote(ui, area, &view);
    }

    /// A machine that is newly selected or played takes the place of the one that shows.
    fn choose_machine(&mut self, session: &Session, player: &Player) -> Option<Machine> {
        let document = session.document();
        let shown = self.machine.as_deref().and_then(|id| Machine::named(&document, id));
        let now = (session.selected().map(str::to_owned), player.output.clone());
        let (selected, clip) = std::mem::replace(&mut self.followed, now.clone());
        let is_machine = |id: &String| document.node(id).is_some_and(machine::is_machine);
        let of_selection = now.0.filter(|id| selected.as_ref() != Some(id) && is_machine(id));
        let of_part = session.part().map(|(id, _)| id.to_owned());
        let is_news = |name: &String| {
            shown.as_ref().is_none_or(|machine| {
                clip.as_ref() != Some(name)
                    && !machine.shows_in(&document, name)
                    && machine.state_of_clip(&document, name).is_none()
            })
        };
        let machine = (of_part.or(of_selection).and_then(|id| Machine::named(&document, &id)))
            .or_else(|| clips::machine_for(&document, &now.1.filter(is_news)?))
            .or(shown)
            .or_else(|| Machine::all(&document).next())?;
        self.open(&machine.id);
        Some(machine)
    }

    /// A box that is being dragged is only shown there, as an edit would compile the machine again.
    fn chart_of(&mut self, ui: &Ui, mut machine: Machine) -> Rc<Chart> {
        if let Some((Drag::Box { slot, place, .. }, chart)) = self.drag.as_ref().zip(self.chart.as_ref()) {
            chart.pin(&mut machine);
            if let Some(slot) = chart.slots.get(*slot) {
                machine.set_place(&slot.name, (*place).into());
            }
        }
        let known = self.chart.take().filter(|chart| chart.machine == machine);
        self.chart.insert(known.unwrap_or_else(|| Chart::new(ui, machine).into())).clone()
    }

    fn move_camera(&mut self, ui: &Ui, background: &egui::Response, chart: &Chart) -> Camera {
        let area = background.rect;
        let room = area.with_max_y(area.bottom() - FOOTNOTE_ROOM);
        let fitted = || Camera::fitting(chart.bounds(), room, |zoom| zoom.clamp(ZOOM_RANGE[0], LARGEST_FIT));
        let before = self.camera.unwrap_or_else(fitted);
        let mut camera = before;
        camera.pan_and_zoom(ui, area, ZOOM_RANGE);
        if background.dragged_by(egui::PointerButton::Primary) {
            camera.origin += background.drag_delta();
        }
        if camera != before {
            self.camera = Some(camera);
        }
        camera
    }
}

fn posed_state(machine: &Machine, session: &Session, player: &Player) -> Option<usize> {
    match &session.solo {
        Some(solo) => {
            machine.states.iter().position(|state| state.wire().is_some_and(|wire| wire.node == solo))
        }
        None => machine.state_of_clip(&session.document(), player.output.as_deref()?),
    }
}

fn offer_machine(ui: &mut Ui, pending: &mut PendingCommand) {
    widgets::page(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(60.0);
            ui.weak(
                "A state machine goes from one clip to another as the game sets its controls.\n\nIts states \
                 come from the clips or pictures that are selected, from an Aseprite file's tags, or else from the \
                 clip that plays.",
            );
            ui.add_space(8.0);
            if ui.button("Make a state machine").clicked() {
                pending.request(Command::Machine(MachineCommand::Make));
            }
        });
    });
}

/// A line along the bottom: an error, or what to do next.
fn footnote(ui: &mut Ui, area: Rect, view: &View<'_>) {
    let machine = &view.chart.machine;
    let error = view.problems.iter().find(|problem| problem.severity == flipwire_graph::Severity::Error);
    let (text, color) = match error {
        Some(Problem { part, severity, message }) => {
            let place = match part {
                Some(Part::Transition(index)) => format!("{}: ", machine.transitions[*index].title()),
                Some(Part::State(index)) => format!("{}: ", machine.states[*index].name),
                _ => String::new(),
            };
            (format!("{place}{}", widgets::first_line(message)), theme::severity_color(*severity))
        }
        None if machine.states.len() < 2 => ("Add a state, and then an arrow to it.".into(), theme::DIM_TEXT),
        None if machine.transitions.is_empty() => {
            ("Drag from a box's edge to another box to add a transition.".into(), theme::DIM_TEXT)
        }
        None => return,
    };
    let bottom = egui::UiBuilder::new()
        .max_rect(area.shrink(6.0))
        .layout(egui::Layout::bottom_up(egui::Align::Center));
    let text = RichText::new(text).size(11.5).color(color).background_color(theme::BACKGROUND);
    ui.new_child(bottom).add(egui::Label::new(text).wrap());
}
