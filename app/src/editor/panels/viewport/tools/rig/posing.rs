//! Drags that set keys: turning a bone, moving one, and bringing a limb's tip to a point.

use eframe::egui::{self, Color32, Rect, Sense, vec2};
use flipwire_graph::{
    Meaning, Reach,
    kurbo::{Line, ParamCurveNearest, Point, Vec2},
};

use super::RigView;
use crate::editor::{
    panels::{
        commands::{Command, rig::RigCommand},
        theme,
        viewport::{
            handle::{Handle, HandleShape, Scene, turning},
            tools::ToolContext,
        },
        widgets,
    },
    project::{
        edits,
        meanings::Meanings,
        rig::{limbs::Limb, tracks::Channel},
    },
};

/// From a limb's tip to its pin's button, and how near the pointer must come for an idle one to show, in points.
const PIN_OFFSET: egui::Vec2 = vec2(-15.0, -11.0);
const PIN_NOTICE_POINTS: f32 = 30.0;

/// A root can be moved, and a limb's tip dragged.
pub(super) fn handles(view: &RigView<'_>, scene: &Scene<'_>) -> Vec<Handle> {
    let pose = &view.frame.pose;
    let roots =
        (0..pose.bones().len()).filter(|bone| pose.bones()[*bone].parent.is_none() && shows(view, *bone));
    let movers = roots.map(|root| (root, mover(view, root, view.to_scene * pose.matrix(root) * Point::ZERO)));
    let tips = shown_limbs(view).map(|limb| (limb.lower, reacher(view, scene, limb)));
    let selecting = |(bone, handle): (usize, Handle)| Handle {
        bone: Some(pose.bones()[bone].name.to_string()),
        ..handle.for_all_clips()
    };
    let mut handles: Vec<Handle> = movers.chain(tips).map(selecting).collect();
    // Feet cross in every walk, and then the one that was last dragged stays on top.
    handles.sort_by_key(|handle| handle.bone.as_ref().is_some_and(|bone| view.selection.has_bone(bone)));
    handles
}

/// It turns the bone, or with `moves` moves it. One that a pin holds takes the pin along.
pub(super) fn bone_dragger(
    view: &RigView<'_>,
    scene: &Scene<'_>,
    name: &str,
    at: Point,
    moves: bool,
) -> Option<Handle> {
    let pose = &view.frame.pose;
    let bone = pose.find(name)?;
    let is_held = |limb: &Limb| [limb.upper, limb.lower].contains(&bone) && is_pinned(view, scene, *limb);
    let handle = match Limb::of(pose, bone).filter(is_held) {
        _ if moves || pose.bones()[bone].length == 0.0 => mover(view, bone, at),
        Some(limb) => reacher(view, scene, limb),
        None => turner(view, bone, at),
    };
    Some(handle.for_all_clips())
}

/// Of the part in front at a point, the bone that is nearest.
pub(super) fn bone_under_art(view: &RigView<'_>, at: Point) -> Option<String> {
    let bones = view.parts[*view.parts_at(at).first()?].bones();
    let distance = |line: Line| line.nearest(at, 0.0).distance_sq;
    let own = view.bones.iter().filter(|bone| bones.contains(&bone.name.as_str()));
    own.min_by(|a, b| distance(a.line).total_cmp(&distance(b.line))).map(|bone| bone.name.clone())
}

/// A button beside each limb's tip.
pub(super) fn show_pins(view: &RigView<'_>, context: &mut ToolContext<'_>) {
    let Some(scene) = context.scene else { return };
    let ui = context.ui;
    let pointer =
        ui.input(|input| input.pointer.hover_pos().filter(|_| !input.pointer.is_decidedly_dragging()));
    let place_of =
        |limb: Limb| scene.projection.to_screen(view.to_scene * view.frame.pose.tip(limb.lower)) + PIN_OFFSET;
    let distance = |limb: &Limb| {
        pointer.map_or(f32::MAX, |pointer| pointer.distance(place_of(*limb) - PIN_OFFSET / 2.0))
    };
    let nearest = shown_limbs(view)
        .filter(|limb| distance(limb) < PIN_NOTICE_POINTS)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    for limb in shown_limbs(view) {
        let name = &view.frame.pose.bones()[limb.lower].name;
        let at = place_of(limb);
        let is_on = is_pinned(view, scene, limb);
        if !at.is_finite() || !(is_on || nearest.is_some_and(|nearest| nearest.lower == limb.lower)) {
            continue;
        }
        let label = format!("{} the tip of {name}", if is_on { "Unpin" } else { "Pin" });
        let button = ui.interact(
            Rect::from_center_size(at, vec2(15.0, 15.0)),
            ui.id().with(("pin", name)),
            Sense::click(),
        );
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        ui.painter().circle_filled(
            at,
            8.0,
            if is_on { theme::RECORDING } else { Color32::from_black_alpha(170) },
        );
        widgets::tree::paint_pin(
            ui.painter(),
            at,
            if button.hovered() { theme::MARKER } else { Color32::WHITE },
        );
        if button.on_hover_text(&label).clicked() {
            context.session.select_bones(&view.keyer.rig, vec![name.to_string()]);
            context.pending.request(Command::Rig(RigCommand::Pin));
        }
    }
}

fn shows(view: &RigView<'_>, bone: usize) -> bool {
    view.bones.iter().any(|shown| *shown.name == *view.frame.pose.bones()[bone].name)
}

fn shown_limbs(view: &RigView<'_>) -> impl Iterator<Item = Limb> {
    Limb::all(&view.frame.pose).into_iter().filter(|limb| shows(view, limb.lower))
}

fn is_pinned(view: &RigView<'_>, scene: &Scene<'_>, limb: Limb) -> bool {
    view.keyer
        .rig
        .pin_of(scene.document, scene.registry(), &view.frame.pose.bones()[limb.lower].name)
        .is_some()
}

fn turner(view: &RigView<'_>, bone: usize, at: Point) -> Handle {
    let pose = &view.frame.pose;
    let keyer = view.keyer.clone();
    let middle = pose.locals()[bone].position.to_point();
    let degrees =
        turning(keyer.value(bone, Channel::Rotation).x, middle, view.to_scene * pose.parent_matrix(bone));
    Handle::new(&pose.bones()[bone].name, at, HandleShape::Small, move |document, drag| {
        keyer.set(document, [(bone, Channel::Rotation, Vec2::splat(degrees(drag)))])
    })
}

fn mover(view: &RigView<'_>, bone: usize, at: Point) -> Handle {
    let pose = &view.frame.pose;
    let keyer = view.keyer.clone();
    let parent = view.to_scene * pose.parent_matrix(bone);
    Handle::new(
        format!("Move {}", pose.bones()[bone].name),
        at,
        HandleShape::Square,
        move |document, drag| {
            let position = keyer.value(bone, Channel::Position) + drag.moved(parent);
            keyer.set(document, [(bone, Channel::Position, (position / drag.step).round() * drag.step)])
        },
    )
}

/// It keys the limb's turns, or moves its pin. Alt bends the joint the other way.
fn reacher(view: &RigView<'_>, scene: &Scene<'_>, limb: Limb) -> Handle {
    let pose = view.frame.pose.clone();
    let keyer = view.keyer.clone();
    let to_scene = view.to_scene;
    let name = pose.bones()[limb.lower].name.clone();
    let tip = pose.tip(limb.lower);
    let pin = keyer.rig.pin_of(scene.document, scene.registry(), &name).and_then(|pin| {
        Some((pin.id().to_owned(), scene.registry().port_that_means(pin, Meaning::Reach)?.to_owned()))
    });
    Handle::new(format!("Reach with {name}"), to_scene * tip, HandleShape::Round, move |document, drag| {
        let target = tip + drag.moved(to_scene);
        if let Some((id, port)) = &pin {
            let target = edits::pair(target.to_vec2(), drag.step);
            return keyer.rig.move_pin(document, &keyer.registry, (id, port), target, &keyer.now);
        }
        let is_clockwise = (limb.bend(&pose) == Reach::Clockwise) != drag.modifiers.alt;
        keyer.turn(
            document,
            limb.turns_to(&pose, target, if is_clockwise { Reach::Clockwise } else { Reach::Anticlockwise }),
        )
    })
}
