//! Copies of a picture, and the values that tell them apart.

use std::sync::Arc;

use kurbo::{Affine, PathEl, Vec2};

use super::{Category, NUMBER, NUMBER_OR_VEC2, NodeSpec, PATH, PICTURE, Port, TOGGLE};
use crate::{
    Anim, Diagnostic, Path, Picture, Type,
    diagnostic::OnPort,
    limits,
    path::{Pacing, Track},
    picture::direction,
    spec::Build,
};

pub(super) fn repeat() -> NodeSpec {
    let ports = [
        Port::animated("clip", PICTURE, "The picture."),
        Port::integer("count", "How many copies.").default(5),
        Port::seconds("delay", "Copy i starts at i × `delay`, and is hidden until then.")
            .default(0)
            .at_least(0.0),
        Port::choice("layout", &["none", "grid", "circle", "path"], "Where the copies go."),
        Port::integer("columns", "Grid: copies in a row. Unset, it is as near square as can be.")
            .at_least(1.0),
        Port::animated("spacing", &[Type::Vec2, Type::Number], "Grid: from one copy to the next.")
            .default([40, 40])
            .unit("px"),
        Port::animated("radius", NUMBER_OR_VEC2, "Circle: its radius. The first copy is on the right.")
            .default(64)
            .unit("px"),
        Port::animated("path", PATH, "Path: the copies are evenly spaced along it."),
        Port::setting("turn", TOGGLE, "Turns each copy to point out of the circle, or along the path.")
            .default(false),
    ];
    let doc = "Stacks copies of a picture. `copy`, `random` and `noise` upstream differ in each.";
    NodeSpec::new("repeat", Category::Effects, doc, ports, ("picture", PICTURE), |node| {
        let count = node.get("count")?;
        limits::COPIES.check(count).on("count")?;
        let parts = node.for_each_copy(count, &["clip"], |node| node.get::<Anim<Picture>>("clip"))?;
        let delay = node.get("delay")?;
        let Some(places) = layout(node, count)? else {
            return Anim::stacked_copies(&parts, count, delay).on("delay");
        };
        let copies = Anim::staggered(&parts, count, delay, Picture::list).on("delay")?;
        Ok(copies.zip(&places, |mut copies, places| {
            for (index, copy) in (0..).zip(&mut copies) {
                *copy = std::mem::take(copy).transformed(places(f64::from(index)));
            }
            Picture::stack(copies)
        }))
    })
    .with_keywords(&["clone", "array", "grid", "tile", "pattern", "duplicate"])
}

pub(super) fn copy() -> NodeSpec {
    let doc = "Which copy of the nearest `repeat`, `particles` or `text` downstream this is. `index` counts from 0, \
               and `fraction` runs from 0 to 1; both are 0 elsewhere.";
    NodeSpec::with_outputs(
        "copy",
        Category::Values,
        doc,
        [],
        &[("index", NUMBER), ("fraction", NUMBER)],
        |_| {
            Ok(vec![
                Anim::per_copy(|copy| f64::from(copy.index)).into(),
                Anim::per_copy(|copy| copy.fraction()).into(),
            ])
        },
    )
    .with_keywords(&["index", "stagger"])
}

/// Where the copy with an index goes.
type Places = Arc<dyn Fn(f64) -> Affine + Send + Sync>;

fn layout(node: &Build, count: u32) -> Result<Option<Anim<Places>>, Diagnostic> {
    let turns = node.get::<bool>("turn")?;
    let total = f64::from(count);

    let facing = move |at: Vec2, way: Vec2| {
        if turns { Affine::new([way.x, way.y, -way.y, way.x, at.x, at.y]) } else { Affine::translate(at) }
    };
    Ok(Some(match node.get::<String>("layout")?.as_str() {
        "grid" => {
            let columns = node.optional::<f64>("columns")?.unwrap_or(total.sqrt().ceil()).min(total);
            let middle = Vec2::new(columns - 1.0, (total / columns).ceil() - 1.0) / 2.0;
            node.vec2_or_number("spacing")?.map(move |spacing| -> Places {
                Arc::new(move |index| {
                    let cell = Vec2::new(index % columns, (index / columns).floor()) - middle;
                    Affine::translate((cell.x * spacing.x, cell.y * spacing.y))
                })
            })
        }
        "circle" => node.vec2_or_number("radius")?.map(move |radius| -> Places {
            Arc::new(move |index| {
                let way = direction(360.0 * index / total);
                facing(Vec2::new(way.x * radius.x, way.y * radius.y), way)
            })
        }),
        "path" => node.get::<Anim<Path>>("path")?.map(move |path| -> Places {
            let track = Track::new(&path, Pacing::Even);
            let is_closed = path.elements().last() == Some(&PathEl::ClosePath)
                || track.at(0.0).0.distance(track.at(1.0).0) < 1e-6;
            let gaps = if is_closed { total } else { (total - 1.0).max(1.0) };
            Arc::new(move |index| {
                let (at, way) = track.at(index / gaps);
                facing(at.to_vec2(), way)
            })
        }),
        _ => return Ok(None),
    }))
}
