//! The clips of a blend space, each beside the amount at which it shows alone.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::{Node, Wire};
use serde_json::Value as Json;

use super::{
    Page,
    fields::Field,
    port::{earlier_button, icon_button},
};
use crate::editor::project::{
    edits::tidy,
    machine::{CLIPS, in_step::AMOUNTS},
};

/// The amounts must rise, so one that is pushed aside keeps this far off.
const LEAST_GAP: f64 = 0.01;

/// An amount for each clip, if the node has clips and those are all plain numbers.
pub(super) fn amounts(node: Node<'_>) -> Option<Vec<f64>> {
    let count = node.items(CLIPS).len();
    let amounts: Vec<f64> = match node.items(AMOUNTS) {
        [] => (0..count).map(|index| index as f64).collect(),
        written => written.iter().map(Json::as_f64).collect::<Option<_>>()?,
    };
    (count > 0 && amounts.len() == count).then_some(amounts)
}

impl Page<'_> {
    pub(super) fn blend_space(&mut self, ui: &mut Ui, node: Node<'_>, amounts: &[f64]) {
        let clips = node.items(CLIPS);
        let mut change = None;
        ui.weak("Each clip shows alone at its amount.");
        for (index, clip) in clips.iter().enumerate() {
            let name = Wire::from_json(clip).map_or_else(|| clip.to_string(), |wire| wire.to_string());
            let mut moved = clips.to_vec();
            ui.horizontal(|ui| {
                if icon_button(ui, "🗙", &format!("Remove {name}")) {
                    moved.remove(index);
                }
                if earlier_button(ui, index, &name) {
                    moved.swap(index - 1, index);
                }
                let label = format!("Amount of {name}");
                if let Some(typed) =
                    Field::plain(&label).number(ui, &tidy(amounts[index])).and_then(|typed| typed.as_f64())
                {
                    change = Some((AMOUNTS, with_amount(amounts, index, typed)));
                }
                ui.add(egui::Label::new(RichText::new(format!("⬅ {name}")).weak()).truncate());
            });
            if moved != clips {
                change = Some((CLIPS, moved));
            }
        }
        if let Some((port, list)) = change {
            let list = (!list.is_empty()).then(|| list.into());
            self.session.edit(|document| Ok(document.set_input(node.id(), port, list)?));
        }
        ui.separator();
    }
}

/// Its neighbours make way for it.
fn with_amount(amounts: &[f64], index: usize, amount: f64) -> Vec<Json> {
    let moved = |(other, own): (usize, &f64)| {
        let nearest = amount + (other as f64 - index as f64) * LEAST_GAP;
        match other.cmp(&index) {
            std::cmp::Ordering::Less => own.min(nearest),
            std::cmp::Ordering::Equal => amount,
            std::cmp::Ordering::Greater => own.max(nearest),
        }
    };
    amounts.iter().enumerate().map(moved).map(tidy).collect()
}
