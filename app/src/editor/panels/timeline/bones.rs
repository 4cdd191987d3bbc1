//! What the timeline does for a character: its rows select bones, and the end of its clip can be dragged.

use eframe::egui::{Color32, CursorIcon, PointerButton, Rangef, Rect, Ui};

use super::{View, drag::Pointer, marks};
use crate::editor::{
    panels::theme,
    project::{
        rig::cycle::{self, Cycle, KeyFate},
        sheet::Track,
    },
};

impl View<'_> {
    pub(super) fn is_bone_selected(&self, track: &Track) -> bool {
        track.bone.as_ref().zip(self.rig.as_ref()).is_some_and(|(bone, rig)| {
            self.session.rig.has_bone(&bone.name)
                && rig.animate.as_ref().is_none_or(|own| *own == bone.animate)
        })
    }

    /// Selects the bones that tracks of one character move. Returns whether they are a character's.
    pub(super) fn select_bones_of(&mut self, tracks: &[&Track]) -> bool {
        let mut bones: Vec<String> =
            tracks.iter().filter_map(|track| track.bone_name()).map(str::to_owned).collect();
        bones.dedup();
        tracks.first().is_some_and(|first| self.select_bones(first, bones))
    }

    /// Selects a track's bone, and no keys. With Shift it is added, or taken away. Returns whether the track has one.
    pub(super) fn pick_bone(&mut self, ui: &Ui, track: &Track) -> bool {
        let Some(bone) = track.bone_name() else { return false };
        let mut bones = self.session.rig.bones.clone();
        bones.retain(|_| ui.input(|input| input.modifiers.shift));
        if bones.extract_if(.., |own| own == bone).count() == 0 {
            bones.push(bone.to_owned());
        }
        let is_picked = self.select_bones(track, bones);
        // The Edit commands stay with the keys, so that Delete spares the bone.
        self.session.keys.set([]);
        is_picked
    }

    /// Selects bones of the character that `track` belongs to. Returns whether the clip shows one.
    fn select_bones(&mut self, track: &Track, bones: Vec<String>) -> bool {
        let Some(animate) = track.bone.as_ref().map(|bone| &bone.animate) else { return false };
        if self.rig.as_ref().is_none_or(|rig| rig.animate.as_ref() != Some(animate)) {
            // That makes it the node which takes keys, among several.
            self.session.select([animate.clone()]);
            self.rig = self.player.rig(self.session);
        }
        self.rig.iter().for_each(|rig| self.session.select_bones(rig, bones.clone()));
        self.rig.is_some()
    }

    /// A grip on the `band`, at the end of a clip that a character's keys alone time.
    pub(super) fn show_end_of_poses(&mut self, ui: &Ui, band: Rect) {
        let is_whole_clip = self.session.scope().is_empty() && self.session.solo.is_none();
        if self.rig.is_none() || !is_whole_clip || self.player.live.take().is_some() {
            return;
        }
        let Some((clip, compiled)) = self.player.output.as_ref().zip(self.player.compiled.clone()) else {
            return;
        };
        let Some(Cycle { animate, round, .. }) = Cycle::of(&self.session.document(), &compiled, clip) else {
            return;
        };
        let area =
            Rect::from_x_y_ranges(Rangef::point(self.axis.x(round.seconds)).expand(4.0), band.y_range());
        let grip = marks::widget(ui, area, ui.id().with("end of poses"), "End of the clip");
        let color = if grip.hovered() { Color32::WHITE } else { theme::TEXT };
        ui.painter().rect_filled(area.shrink2((1.5, 0.0).into()), 1.5, color);
        let grip = grip
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to change the length. The keys stretch to fit, unless you hold Alt");
        if grip.drag_started_by(PointerButton::Primary) {
            let axis = self.axis;
            self.start_edit(ui, move |document, pointer| {
                let seconds = axis.frame_at(pointer.at.x).max(axis.fps.recip());
                cycle::set_length(
                    document,
                    compiled.registry(),
                    &animate,
                    seconds,
                    key_fate(pointer, axis.fps),
                )
                .map(|()| None)
            });
        }
    }
}

/// What a drag of a clip's end does to a character's keys.
pub(super) fn key_fate(pointer: Pointer, fps: f64) -> KeyFate {
    KeyFate::new(pointer.modifiers.alt, fps)
}
