//! A panel of any size, from one small picture.

use std::sync::Arc;

use kurbo::{Insets, Rect, Vec2};

use super::{Category, FAR, Meaning, NUMBER, NodeSpec, PICTURE, Port, shapes::pivot_port};
use crate::{
    Anim, Diagnostic, Picture, SampleError, Type,
    anim::{Code, Kind, Operation, Restyle},
    diagnostic::OnPort,
    limits,
    picture::{Border, Panel, frame_around},
    spec::Build,
    suggest,
};

pub(super) fn nine_slice() -> NodeSpec {
    let border = "How much keeps its size at the left, top, right and bottom. One number is for all four, and two are \
                  across and down. Unset, the Aseprite slice's, or else a third.";
    let slice = "The Aseprite slice whose bounds and centre to use. Unset, the first that has a centre.";
    let ports = [
        Port::animated("clip", PICTURE, "The picture to stretch."),
        Port::setting("border", NUMBER, border).range(0.0, FAR).unit("px").list().suggesting(4),
        Port::animated("size", &[Type::Vec2, Type::Number], "The panel's width and height.")
            .default([96, 64])
            .range(0.0, FAR)
            .unit("px")
            .means(Meaning::BoxSize),
        pivot_port(),
        Port::setting("slice", &[Type::Text], slice),
    ];
    let doc = "Stretches a picture into a panel of any size. Its corners keep their size, and shrink together if they do \
               not fit.";
    NodeSpec::new("nine_slice", Category::Pictures, doc, ports, ("picture", PICTURE), build).with_keywords(&[
        "panel",
        "button",
        "9-slice",
        "nine patch",
        "bar",
        "frame",
        "window",
        "dialog",
        "ui",
    ])
}

/// What the ports say of where to cut.
#[derive(Clone)]
struct Cutting {
    widths: Option<Insets>,
    slice: Option<String>,
}

fn build(node: &mut Build) -> Result<Anim<Picture>, Diagnostic> {
    let clip: Anim<Picture> = node.get("clip")?;
    let cutting = Cutting {
        widths: widths(&node.list("border")?).on("border")?,
        slice: node.optional::<String>("slice")?.filter(|name| !name.is_empty()),
    };
    if let Ok(first) = node.context.tolerating_live().read(&clip, 0.0) {
        cutting.check(node, &first)?;
    }
    let own = cutting.clone();
    let panel = clip.try_map(move |picture| Ok(own.cut(&picture)?.map(Arc::new)));
    let pivot: Vec2 = node.get("pivot")?;
    let size = node.vec2_or_number("size")?;
    let stretched = panel.zip(&size, move |panel, size| {
        panel.map_or_else(Picture::default, |panel| panel.stretched(frame_around(size, pivot)))
    });
    Ok(stretched.played_live_as(|| slicing(node, cutting, &clip, &size, pivot)))
}

/// What a `nine_slice` does, for a game's player. The pieces are baked at the size that they first have.
fn slicing(
    node: &Build,
    cutting: Cutting,
    clip: &Anim<Picture>,
    size: &Anim<Vec2>,
    pivot: Vec2,
) -> Operation {
    let first = node.context.glance(clip).unwrap_or_default();
    let panel = cutting.cut(&first).ok().flatten();
    let borders =
        panel.map(|panel| panel.borders()).or(cutting.widths.map(|at| [[at.x0, at.x1], [at.y0, at.y1]]));
    let borders = borders.unwrap_or_default();
    let shown = node.context.glance(size).unwrap_or_default().to_size();
    let shown = shown.max(first.frame().unwrap_or_default().size());
    let [across, down] =
        [(borders[0], shown.width), (borders[1], shown.height)].map(|([first, last], whole)| {
            let middle = (whole - first - last).ceil().max(1.0);
            [0.0, first, first + middle, first + middle + last]
        });
    let restyle: Restyle = Arc::new(move |picture| {
        let Some(panel) = cutting.cut(&picture)? else { return Ok(Picture::default()) };
        let mut widths = panel.borders().into_iter().flatten().zip(borders.into_iter().flatten());
        if widths.any(|(own, first)| (own - first).abs() > 1e-3) {
            let why = "its border changes as it plays, which a game's player cannot follow; set one that fits every picture";
            return Err(SampleError::new(why));
        }
        Ok(panel.stretched(Rect::new(0.0, 0.0, across[3], down[3])))
    });
    let art = Kind::Restyled { restyle, is_face: false, art: clip.into() };
    Operation::new(
        Code::Slice,
        [art.into(), size.into()],
        across.into_iter().chain(down).chain([pivot.x, pivot.y]),
    )
}

fn widths(numbers: &[f64]) -> Result<Option<Insets>, Diagnostic> {
    Ok(Some(match *numbers {
        [] => return Ok(None),
        [all] => Insets::uniform(all),
        [across, down] => Insets::uniform_xy(across, down),
        [left, top, right, bottom] => Insets::new(left, top, right, bottom),
        _ => {
            let count = numbers.len();
            return Err(Diagnostic::error(format!(
                "takes four numbers (left, top, right, bottom), two (across, down) or one, not {count}"
            )));
        }
    }))
}

impl Cutting {
    fn cut(&self, picture: &Picture) -> Result<Option<Panel>, limits::LimitError> {
        self.border(picture).map(|border| Panel::cut(picture, border)).transpose()
    }

    fn border(&self, picture: &Picture) -> Option<Border> {
        let frame = picture.frame().filter(|frame| frame.area() > 0.0)?;
        let needs_patch = self.widths.is_none() || self.slice.is_some();
        let patches = if needs_patch { picture.nine_patches() } else { Vec::new() };
        let patch =
            patches.iter().find(|patch| self.slice.as_deref().is_none_or(|name| name == &*patch.name));
        Some(match patch {
            Some(patch) => Border {
                frame: patch.bounds,
                widths: self.widths.unwrap_or(patch.bounds - patch.center),
                crops: !patch.is_whole,
            },
            None => Border { frame, widths: self.widths.unwrap_or(thirds(frame)), crops: false },
        })
    }

    /// Holds the ports against one of the clip's pictures.
    fn check(&self, node: &mut Build, picture: &Picture) -> Result<(), Diagnostic> {
        let Some(Border { frame, widths, .. }) = self.border(picture) else { return Ok(()) };
        let patches = picture.nine_patches();
        let names = || patches.iter().map(|patch| &*patch.name);
        node.offer("slice", names());
        if let Some(wanted) = self.slice.as_deref().filter(|wanted| names().all(|name| name != *wanted)) {
            let advice = suggest(wanted, names());
            return Err(Diagnostic::error(format!(
                "the picture has no slice `{wanted}` with a centre{advice}"
            ))
            .on("slice"));
        }
        let excess = (widths.x_value() - frame.width()).max(widths.y_value() - frame.height());
        if excess > 1e-3 {
            let size = format!("{} × {}", frame.width().round(), frame.height().round());
            node.warn(
                "border",
                format!("does not fit in the picture, which is {size}, so it is made narrower"),
            );
        }
        Ok(())
    }
}

fn thirds(frame: Rect) -> Insets {
    Insets::uniform_xy((frame.width() / 3.0).floor(), (frame.height() / 3.0).floor())
}
