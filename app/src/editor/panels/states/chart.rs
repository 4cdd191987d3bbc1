//! Where a machine's boxes and arrows lie, before pan and zoom.

use eframe::egui::{Color32, FontId, Pos2, Rect, Ui, Vec2, vec2};

use super::{
    layout,
    routes::{self, Route},
};
use crate::editor::project::machine::{ANY, Machine, Part};

pub(super) const STATE_SIZE: Vec2 = vec2(100.0, 70.0);
/// Of the box for any state, and of that for a missing one.
const SMALL_SIZE: Vec2 = vec2(70.0, 30.0);
pub(super) const LABEL_TEXT_SIZE: f32 = 11.5;
pub(super) const LABEL_PADDING: Vec2 = vec2(4.0, 1.0);
const MAX_LABEL_LINES: usize = 3;
const MAX_LABEL_LETTERS: usize = 22;
/// How far left of the start state its mark reaches.
pub(super) const START_MARK: f32 = 16.0;

pub(super) struct Chart {
    pub(super) machine: Machine,
    /// The states in their order, any state, and then those that transitions name but that are missing.
    pub(super) slots: Vec<Slot>,
    /// One for each transition.
    pub(super) routes: Vec<Route>,
    pub(super) labels: Vec<String>,
}

pub(super) struct Slot {
    pub(super) name: String,
    /// `None` for a missing state.
    pub(super) part: Option<Part>,
    pub(super) area: Rect,
}

impl Chart {
    pub(super) fn new(ui: &Ui, machine: Machine) -> Self {
        let slot = |name: &str, part, size| Slot {
            name: name.to_owned(),
            part,
            area: Rect::from_center_size(Pos2::ZERO, size),
        };
        let states = machine.states.iter().enumerate();
        let mut slots: Vec<Slot> =
            states.map(|(index, state)| slot(&state.name, Some(Part::State(index)), STATE_SIZE)).collect();
        slots.push(slot(ANY, Some(Part::Any), SMALL_SIZE));
        let mut slot_of = |name: &str| {
            slots.iter().position(|slot| slot.name == name).unwrap_or_else(|| {
                slots.push(slot(name, None, SMALL_SIZE));
                slots.len() - 1
            })
        };
        let links: Vec<[usize; 2]> = machine
            .transitions
            .iter()
            .map(|transition| [transition.from(), transition.to()].map(&mut slot_of))
            .collect();

        let kept: Vec<Option<Pos2>> =
            slots.iter().map(|slot| machine.place(&slot.name).map(Pos2::from)).collect();
        let start = machine.start().and_then(|start| machine.index_of(start)).unwrap_or_default();
        for (slot, place) in slots.iter_mut().zip(layout::places(&kept, &links, start)) {
            slot.area = slot.area.translate(place.to_vec2());
        }

        let labels: Vec<String> =
            machine.transitions.iter().map(|transition| label(transition.phrases())).collect();
        let size_of = |label: &String| {
            let font = FontId::proportional(LABEL_TEXT_SIZE);
            ui.painter().layout_no_wrap(label.clone(), font, Color32::WHITE).size() + 2.0 * LABEL_PADDING
        };
        let areas: Vec<Rect> = slots.iter().map(|slot| slot.area).collect();
        let routes = routes::all(&areas, &links, &labels.iter().map(size_of).collect::<Vec<_>>());
        Self { machine, slots, routes, labels }
    }

    pub(super) fn bounds(&self) -> Rect {
        let boxes = self.slots.iter().map(|slot| slot.area.expand2(vec2(START_MARK / 2.0, 6.0)));
        let arrows = self.routes.iter().map(|route| route.label.union(Rect::from_points(&route.points)));
        boxes.chain(arrows).fold(Rect::NOTHING, Rect::union)
    }

    /// Keeps every box where it now lies, so that none moves under the user's hand.
    pub(super) fn pin(&self, machine: &mut Machine) {
        for slot in self.slots.iter().filter(|slot| slot.part.is_some()) {
            machine.set_place(&slot.name, slot.area.center().into());
        }
    }
}

/// A line for each phrase, cut short if need be.
fn label(mut phrases: Vec<String>) -> String {
    if phrases.len() > MAX_LABEL_LINES {
        let rest = phrases.split_off(MAX_LABEL_LINES - 1);
        phrases.push(format!("and {} more", rest.len()));
    }
    let short = |phrase: &String| match phrase.char_indices().nth(MAX_LABEL_LETTERS) {
        Some((end, _)) => format!("{}…", &phrase[..end]),
        None => phrase.clone(),
    };
    phrases.iter().map(short).collect::<Vec<_>>().join("\n")
}
