//! Where a dragged bone or part would go, and putting it there.

use eframe::egui::{Key, Pos2, Rect, Ui};
use flipwire_graph::Document;

use super::{
    Context,
    rows::{Item, Row},
};
use crate::editor::{
    panels::widgets::tree,
    project::{
        edits::{EditResult, Refusal},
        rig::{Rig, armature::Armature},
    },
};

enum Landing {
    /// A bone hangs from `parent`, ahead of a sibling or else last.
    Hang { bone: usize, parent: Option<usize>, before: Option<usize> },
    /// A part follows a bone, and no other.
    Bind { part: usize, bone: String },
    /// A part takes this place in the list.
    Reorder { part: usize, place: usize },
}

/// Shows where it would go, and puts it there when it is let go. Returns whether the drag goes on.
pub(super) fn follow(ui: &Ui, dragged: &Item, rows: &[Row], context: &mut Context<'_>) -> bool {
    let pointer = ui.input(|input| input.pointer.latest_pos().filter(|_| !input.key_pressed(Key::Escape)));
    let Some((pointer, held)) = pointer.zip(rows.iter().find(|row| row.item == *dragged)) else {
        return false;
    };
    let target = rows
        .iter()
        .find(|row| row.area.contains(pointer) && row.item != *dragged && ui.clip_rect().contains(pointer));
    let landing = target.and_then(|row| Landing::on(row, dragged, pointer, context));
    if ui.input(|input| input.pointer.primary_down()) {
        tree::scroll_at_edges(ui, pointer);
        let text =
            landing.as_ref().map_or(held.name.clone(), |(landing, _)| landing.describe(&held.name, context));
        tree::paint_drag(ui, landing.map(|(_, mark)| mark), text, pointer);
        return true;
    }
    if let Some((landing, _)) = landing {
        let Context { rig, armature, session, .. } = context;
        let is_made = session.edit(|document| landing.apply(document, rig, armature)).is_some();
        if let Landing::Reorder { place, .. } = landing
            && is_made
        {
            session.select_puppet_part(rig, place);
        }
    }
    false
}

impl Landing {
    /// With its mark: a whole row to go into, or a line between two.
    fn on(
        row: &Row,
        dragged: &Item,
        pointer: Pos2,
        Context { armature, .. }: &Context<'_>,
    ) -> Option<(Self, Rect)> {
        let share = (pointer.y - row.area.top()) / row.area.height();
        let line = |y: f32| Rect::from_x_y_ranges(row.name_area().left()..=row.area.right(), y..=y);
        Some(match (dragged, &row.item) {
            (Item::Part(part), Item::Bone(bone)) => {
                (Self::Bind { part: *part, bone: bone.clone() }, row.area)
            }
            (Item::Part(part), Item::Part(other)) => {
                // The list runs from the front, and the parts from the back.
                let gap = other + usize::from(share < 0.5);
                let mark = line(if share < 0.5 { row.area.top() } else { row.area.bottom() });
                (Self::Reorder { part: *part, place: gap - usize::from(*part < gap) }, mark)
            }
            (Item::Bone(name), Item::Bone(other)) => {
                let bone = armature.find(name)?;
                let other = armature.find(other).filter(|other| !armature.is_within(*other, bone))?;
                let parent = armature.bones[other].parent;
                let next = armature.children(parent).find(|sibling| *sibling > other);
                let has_children = armature.children(Some(other)).next().is_some();
                match share {
                    ..tree::EDGE => (Self::Hang { bone, parent, before: Some(other) }, line(row.area.top())),
                    _ if share < 1.0 - tree::EDGE || has_children => {
                        (Self::Hang { bone, parent: Some(other), before: None }, row.area)
                    }
                    _ => (Self::Hang { bone, parent, before: next }, line(row.area.bottom())),
                }
            }
            (Item::Bone(_), Item::Part(_)) => return None,
        })
    }

    fn describe(&self, name: &str, Context { armature, .. }: &Context<'_>) -> String {
        match self {
            Self::Hang { bone, parent, .. } if armature.bones[*bone].parent == *parent => name.to_owned(),
            Self::Hang { parent: Some(parent), .. } => {
                format!("Hang {name} from {}", armature.bones[*parent].name)
            }
            Self::Hang { parent: None, .. } => format!("Make {name} a root"),
            Self::Bind { bone, .. } => format!("Make {name} follow {bone}"),
            Self::Reorder { .. } => name.to_owned(),
        }
    }

    fn apply(&self, document: &mut Document, rig: &Rig, armature: &Armature) -> EditResult {
        match self {
            Self::Hang { bone, parent, before } => {
                let mut armature = armature.clone();
                armature.hang(*bone, *parent, *before)?;
                armature.write(document)
            }
            Self::Bind { part, bone } => {
                rig.puppet.edit_part(document, *part, |part| part.bind_by_hand(&[bone]))
            }
            Self::Reorder { part, place } => rig.puppet.edit_parts(document, |parts| {
                let moved =
                    (*part.max(place) < parts.len()).then(|| parts.remove(*part)).ok_or(Refusal::PartGone)?;
                parts.insert(*place, moved);
                Ok(())
            }),
        }
    }
}
