//! Drags that move a box or draw an arrow.

use eframe::egui::{Key, Pos2, StrokeKind, Ui, Vec2};

use super::{StateDiagram, View, arrows, boxes::RIM, chart::Slot};
use crate::editor::{
    panels::{
        commands::{Command, PendingCommand, machine::MachineCommand},
        theme,
    },
    preview::player::Player,
    project::{
        machine::{Machine, Part, new_transition},
        session::Session,
    },
};

/// A box that comes this near to another's row or column joins it.
const SNAP_REACH: f32 = 8.0;
/// How far from its box a new arrow must have been for it to become a loop, in points.
const LOOP_REACH: f32 = 16.0;

/// Boxes go by their place among the chart's slots.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Arrow {
        from: usize,
        has_left: bool,
    },
    /// It was taken by the point `grip` while its middle was at `home`.
    Box {
        slot: usize,
        home: Pos2,
        grip: Pos2,
        place: Pos2,
    },
}

impl StateDiagram {
    pub(super) fn follow_drag(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        session: &mut Session,
        player: &Player,
        pending: &mut PendingCommand,
    ) {
        let Some(mut drag) = self.drag.take() else { return };
        ui.ctx().request_repaint();
        let (Drag::Arrow { from, .. } | Drag::Box { slot: from, .. }) = drag;
        let pointer =
            ui.input(|input| input.pointer.latest_pos().filter(|_| !input.key_pressed(Key::Escape)));
        let Some((pointer, source)) = pointer.zip(view.chart.slots.get(from)) else { return };
        let on_screen = |slot: &Slot| view.camera.rect_to_screen(slot.area);
        let is_target = |(index, slot): &(usize, &Slot)| {
            let may_be = *index != from || matches!(drag, Drag::Arrow { has_left: true, .. });
            may_be
                && matches!(slot.part, Some(Part::State(_)))
                && on_screen(slot).expand(RIM).contains(pointer)
        };
        let target = view.chart.slots.iter().enumerate().rfind(is_target).map(|(_, slot)| slot);

        match &mut drag {
            Drag::Arrow { has_left, .. } => {
                *has_left |= on_screen(source).distance_to_pos(pointer) > LOOP_REACH
            }
            // Over another box it goes home, as letting go there makes an arrow.
            Drag::Box { home, place, .. } if target.is_some() => *place = *home,
            Drag::Box { home, grip, place, .. } => {
                *place = snapped(*home + (view.camera.to_content(pointer) - *grip), view, from)
            }
        }
        if target.is_some() || matches!(drag, Drag::Arrow { .. }) {
            let tail = on_screen(source).expand(2.0).clamp(pointer);
            arrows::paint(ui.painter(), vec![tail, pointer], 2.0, theme::HANDLE_LINE, view.camera.zoom);
        }
        if let Some(target) = target {
            ui.painter().rect_stroke(on_screen(target), 5.0, (2.5, theme::HANDLE_LINE), StrokeKind::Outside);
        }
        if ui.input(|input| input.pointer.primary_down()) {
            self.drag = Some(drag);
        } else if target.is_some() || matches!(drag, Drag::Box { .. }) {
            let id = &view.chart.machine.id;
            keep_places(view, drag, session);
            if let Some(target) = target {
                new_transition::add(session, player.compiled.as_deref(), id, &source.name, &target.name);
                pending.request(Command::Machine(MachineCommand::Inspect));
            }
        }
    }
}

fn keep_places(view: &View<'_>, drag: Drag, session: &mut Session) {
    Machine::change(session, &view.chart.machine.id, |machine| {
        view.chart.pin(machine);
        if let Drag::Box { slot, place, .. } = drag {
            machine.set_place(&view.chart.slots[slot].name, place.into());
        }
    });
}

fn snapped(place: Pos2, view: &View<'_>, moved: usize) -> Pos2 {
    let along = |axis: usize| {
        let others = view.chart.slots.iter().enumerate().filter(|(index, _)| *index != moved);
        let mut gaps = others.map(|(_, slot)| slot.area.center()[axis] - place[axis]);
        gaps.find(|gap| gap.abs() < SNAP_REACH).unwrap_or_default()
    };
    place + Vec2::new(along(0), along(1))
}
