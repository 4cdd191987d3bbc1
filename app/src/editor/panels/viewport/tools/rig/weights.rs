//! Paints how much of a bent part follows one of its bones.

use std::cell::RefCell;

use eframe::egui::{self, Color32, CursorIcon, Ui};
use flipwire_graph::{Skin, kurbo::Point};

use super::RigView;
use crate::editor::{
    panels::{
        viewport::{
            handle::{Handle, HandleShape, Scene},
            tools::{PointerUse, Tool, ToolContext},
        },
        widgets,
    },
    project::rig::weights::{Effect, Stroke},
};

const EFFECTS: [(Effect, &str); 3] =
    [(Effect::Add, "Add"), (Effect::Subtract, "Subtract"), (Effect::Smooth, "Smooth")];
/// The colours of a weight of 0, a half and 1.
const HEAT: [Color32; 3] =
    [Color32::from_rgb(30, 60, 230), Color32::from_rgb(60, 220, 90), Color32::from_rgb(250, 60, 40)];

pub(crate) struct PaintWeights {
    /// If the part does not have it, its first is painted.
    bone: String,
    effect: Effect,
    radius_points: f32,
    strength: f64,
}

impl Default for PaintWeights {
    fn default() -> Self {
        Self { bone: String::new(), effect: Effect::Add, radius_points: 24.0, strength: 0.5 }
    }
}

impl Tool for PaintWeights {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        let Some(view) = &scene.rig else { return Vec::new() };
        if let Some((part, skin)) = view.selected_skin() {
            paint_heat(scene, skin, &places(view, part), self.column(view));
            view.paint_selected_part(scene);
        }
        let painted = view.selected_part().and_then(|(_, part)| part.bones().get(self.column(view)).copied());
        view.paint_bones(scene, painted);
        Vec::new()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some((scene, view)) = context.scene_with_rig() else {
            return PointerUse::Used;
        };
        let selected = view.selected_skin();
        if let Some(at) = context
            .background
            .clone()
            .on_hover_cursor(CursorIcon::Crosshair)
            .hover_pos()
            .filter(|_| selected.is_some())
        {
            scene.painter.circle_stroke(at, self.radius_points, (1.0, Color32::WHITE));
        }
        if let Some(((part, skin), at)) = selected.zip(context.drag_start(context.background)) {
            return PointerUse::Drags(self.brush(view, scene, part, skin, at));
        }
        let Some(at) = context.click else { return PointerUse::Used };
        let own_bones = view.selected_part().map(|(_, part)| part.bones()).unwrap_or_default();
        match (view.bone_at(scene, at).filter(|bone| own_bones.contains(&bone.name.as_str())), selected) {
            (Some(bone), _) => self.bone.clone_from(&bone.name),
            (None, Some((part, skin))) if view.parts_at(at).contains(&part) => {
                return PointerUse::Taps(self.brush(view, scene, part, skin, at));
            }
            _ => view.choose_bent_part(at, context),
        }
        PointerUse::Used
    }

    fn hint(&self) -> Option<&'static str> {
        Some(
            "Click a bent part, and then one of its bones. Red follows the white bone. Drag to paint; Ctrl subtracts, and Shift smooths.",
        )
    }

    fn show_options(&mut self, ui: &mut Ui, scene: &Scene<'_>) {
        let Some((view, (_, part))) = scene.rig.as_ref().and_then(|view| Some((view, view.selected_part()?)))
        else {
            return;
        };
        let bones = part.bones();
        let current = bones.get(self.column(view)).copied().unwrap_or_default();
        let menu = egui::ComboBox::from_id_salt("painted bone").selected_text(current).width(70.0).show_ui(
            ui,
            |ui| {
                bones
                    .iter()
                    .for_each(|bone| drop(ui.selectable_value(&mut self.bone, (*bone).to_owned(), *bone)));
            },
        );
        widgets::name(&menu.response, "Bone to paint");
        for (effect, label) in EFFECTS {
            ui.selectable_value(&mut self.effect, effect, label);
        }
        let radius = ui.add(
            egui::DragValue::new(&mut self.radius_points).range(4.0..=200.0).max_decimals(0).prefix("size "),
        );
        widgets::name(&radius, "Size of the brush");
        let strength = ui
            .add(egui::DragValue::new(&mut self.strength).range(0.05..=1.0).speed(0.01).prefix("strength "));
        widgets::name(&strength, "Strength of the brush");
    }

    fn has_menu(&self) -> bool {
        false
    }
}

impl PaintWeights {
    /// The painted bone's place among the selected part's.
    fn column(&self, view: &RigView<'_>) -> usize {
        view.selected_part()
            .and_then(|(_, part)| part.bones().iter().position(|bone| *bone == self.bone))
            .unwrap_or(0)
    }

    fn brush(&self, view: &RigView<'_>, scene: &Scene<'_>, part: usize, skin: &Skin, at: Point) -> Handle {
        let puppet = view.keyer.rig.puppet.clone();
        let radius = f64::from(self.radius_points) * scene.projection.point_size();
        let mut stroke = Stroke::new(skin.clone(), places(view, part));
        stroke.extend_to(at, radius);
        let stroke = RefCell::new(stroke);
        let column = self.column(view);
        let Self { effect, strength, .. } = *self;
        let brush = Handle::new("Brush", at, HandleShape::Small, move |document, drag| {
            let effect = match drag.modifiers {
                egui::Modifiers { shift: true, .. } => Effect::Smooth,
                egui::Modifiers { command: true, .. } => Effect::Subtract,
                _ => effect,
            };
            stroke.borrow_mut().extend_to(drag.to, radius);
            puppet.set_mesh(document, part, &stroke.borrow().painted(column, effect, strength), true)
        });
        brush.for_all_clips()
    }
}

/// Where each point of a part's mesh lies in the picture.
fn places(view: &RigView<'_>, part: usize) -> Vec<Point> {
    let posed = view.compiled_part(part).map(|part| part.points_in(&view.frame.pose)).unwrap_or_default();
    posed.into_iter().map(|point| view.to_scene * point).collect()
}

fn paint_heat(scene: &Scene<'_>, skin: &Skin, places: &[Point], column: usize) {
    if places.len() != skin.points.len() {
        return;
    }
    let mut mesh = egui::Mesh::default();
    for (place, row) in places.iter().zip(&skin.weights) {
        let heat = 2.0 * row.get(column).copied().unwrap_or_default() as f32;
        let color = if heat < 1.0 {
            HEAT[0].lerp_to_gamma(HEAT[1], heat)
        } else {
            HEAT[1].lerp_to_gamma(HEAT[2], heat - 1.0)
        };
        mesh.colored_vertex(scene.projection.to_screen(*place), color.gamma_multiply(0.65));
    }
    mesh.indices = skin.triangles.concat();
    scene.painter.add(mesh);
}
