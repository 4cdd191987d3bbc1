//! The rows of bones and of parts.

use std::collections::HashSet;

use eframe::egui::{self, Align2, Color32, Rect, Response, Sense, Ui, vec2};
use flipwire_graph::Severity;

use super::Context;
use crate::editor::{
    panels::{
        theme,
        widgets::{
            self,
            tree::{self, BUTTON, FAINT, MARGIN},
        },
    },
    project::{edits::wiring, rig::limbs::Limb},
};

/// A tree of bones is deep, and its panel narrow.
const INDENT: f32 = 9.0;

#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) enum Item {
    Bone(String),
    Part(usize),
}

pub(super) struct Row {
    pub(super) item: Item,
    pub(super) name: String,
    pub(super) area: Rect,
    pub(super) depth: usize,
    pub(super) is_selected: bool,
    is_hidden: bool,
    /// Each is `None` where it does not apply.
    is_folded: Option<bool>,
    is_pinned: Option<bool>,
    /// Said after its name, and whether that is of a fault.
    remark: (String, bool),
}

pub(super) enum RowAction {
    Fold,
    Hide,
    Pin,
}

pub(super) fn of_bones(ui: &mut Ui, context: &Context<'_>, folded: &HashSet<String>) -> Vec<Row> {
    let Context { rig, armature, session, player, .. } = context;
    let document = session.document();
    let registry = wiring::registry(player.compiled.as_deref());
    let pose =
        player.rig_frame().map(|frame| &frame.pose).filter(|_| !session.rig.is_resting && !rig.is_mixed());
    let limb_ends: Vec<&str> = pose
        .iter()
        .flat_map(|pose| Limb::all(pose).into_iter().map(|limb| &*pose.bones()[limb.lower].name))
        .collect();
    let is_unfolded = |(bone, _): &(usize, usize)| {
        armature.lineage(*bone).skip(1).all(|above| !folded.contains(&armature.bones[above].name))
    };
    let row = |(index, depth): (usize, usize)| {
        let bone = &armature.bones[index];
        Row {
            depth,
            is_selected: session.rig.has_bone(&bone.name),
            is_hidden: armature.is_hidden(index),
            is_folded: armature.children(Some(index)).next().map(|_| folded.contains(&bone.name)),
            is_pinned: limb_ends
                .contains(&bone.name.as_str())
                .then(|| rig.pin_of(&document, registry, &bone.name).is_some()),
            ..Row::new(ui, Item::Bone(bone.name.clone()), &bone.name)
        }
    };
    armature.outline().into_iter().filter(is_unfolded).map(row).collect()
}

pub(super) fn of_parts(ui: &mut Ui, Context { rig, session, player, .. }: &Context<'_>) -> Vec<Row> {
    let document = session.document();
    let parts = rig.puppet.all_parts(&document);
    let row = |index: usize| {
        let part = &parts[index];
        let remark = match part.bones().as_slice() {
            _ if !player.lost_layers(rig, part).is_empty() => ("layer is gone".to_owned(), true),
            [] => ("no bone".to_owned(), false),
            [only] => ((*only).to_owned(), false),
            several => (format!("{} bones", several.len()), false),
        };
        let is_selected = session.rig.part == Some(index);
        Row {
            is_selected,
            is_hidden: part.is_hidden(),
            remark,
            ..Row::new(ui, Item::Part(index), part.label())
        }
    };
    (0..parts.len()).rev().map(row).collect()
}

impl Row {
    fn new(ui: &mut Ui, item: Item, name: &str) -> Self {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), tree::ROW_HEIGHT), Sense::hover());
        Self {
            item,
            name: name.to_owned(),
            area,
            depth: 0,
            is_selected: false,
            is_hidden: false,
            is_folded: None,
            is_pinned: None,
            remark: Default::default(),
        }
    }

    pub(super) fn name_area(&self) -> Rect {
        let buttons = if self.is_pinned.is_some() { 2.0 } else { 1.0 };
        self.area
            .with_min_x(tree::left_at(self.area, INDENT * self.depth as f32))
            .with_max_x(self.area.right() - MARGIN - buttons * BUTTON)
    }

    pub(super) fn show(&self, ui: &Ui, shows_name: bool) -> (Response, Option<RowAction>) {
        let kind = if matches!(self.item, Item::Bone(_)) { "Bone" } else { "Part" };
        let response = ui.interact(self.area, ui.id().with(&self.item), Sense::click_and_drag());
        let label = format!("{kind} {}", self.name);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::SelectableLabel, true, self.is_selected, &label)
        });
        let idle = tree::paint_backing(ui, self.area, self.is_selected);
        if shows_name {
            self.paint_name(ui);
        }
        let button = |right: f32, verb: &str| {
            tree::button(
                ui,
                self.area,
                right,
                (&self.item, verb),
                verb,
                &format!("{} {}", kind.to_lowercase(), self.name),
            )
        };
        let color = |is_on: bool| if is_on { theme::MARKER } else { idle };
        let right = self.area.right() - MARGIN;
        let eye = button(right, if self.is_hidden { "Show" } else { "Hide" });
        tree::paint_eye(ui.painter(), eye.rect.center(), self.is_hidden, color(self.is_hidden));
        let arrow = self.is_folded.map(|is_folded| {
            let arrow = button(self.name_area().left(), if is_folded { "Unfold" } else { "Fold" });
            tree::paint_arrow(ui.painter(), arrow.rect.center(), is_folded);
            arrow
        });
        let pin = self.is_pinned.map(|is_pinned| {
            let pin = button(right - BUTTON, if is_pinned { "Unpin" } else { "Pin" });
            tree::paint_pin(ui.painter(), pin.rect.center(), color(is_pinned));
            pin
        });
        let actions = [(Some(eye), RowAction::Hide), (arrow, RowAction::Fold), (pin, RowAction::Pin)];
        let clicked = actions.into_iter().find(|(button, _)| button.as_ref().is_some_and(Response::clicked));
        (response, clicked.map(|(_, action)| action))
    }

    fn paint_name(&self, ui: &Ui) {
        let (remark, is_fault) = &self.remark;
        let fault = is_fault.then(|| theme::severity_color(Severity::Error));
        let (color, dim) = match self {
            Self { is_selected: true, .. } => (Color32::WHITE, theme::TEXT),
            Self { is_hidden: true, .. } => (FAINT, FAINT),
            _ => (theme::TEXT, FAINT),
        };
        let name = widgets::text(
            ui,
            self.name_area(),
            Align2::LEFT_CENTER,
            &self.name,
            13.0,
            fault.unwrap_or(color),
        );
        let rest = self.name_area().with_min_x(name.right() + 6.0);
        widgets::text(ui, rest, Align2::RIGHT_CENTER, remark, 11.0, fault.unwrap_or(dim));
    }
}
