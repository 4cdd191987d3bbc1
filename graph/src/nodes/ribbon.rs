//! A picture bent along a path.

use std::sync::Arc;

use kurbo::Shape;

use super::{Category, NUMBER, NodeSpec, PATH, PICTURE, Port};
use crate::{
    Anim, Diagnostic, Mix, Path, Picture,
    anim::{Code, Depends, Kind, Operation, Restyle, Sum},
    diagnostic::OnPort,
    limits,
    path::{Pacing, Track},
    spec::Build,
};

pub(super) fn ribbon() -> NodeSpec {
    let ports = [
        Port::animated("clip", PICTURE, "The picture. Its width runs along the path."),
        Port::animated("path", PATH, "The path.").default("M-100 0 C-40 -80 40 80 100 0"),
        Port::animated("width", NUMBER, "How wide it is. Unset, as wide as the picture is high.")
            .at_least(0.0)
            .unit("px"),
        Port::animated("start", NUMBER, "How far along the path it starts.").default(0).range(0.0, 1.0),
        Port::animated("end", NUMBER, "How far along the path it ends.").default(1).range(0.0, 1.0),
        Port::integer("points", "How many points it bends at.").default(64).at_least(2.0),
    ];
    let doc = "Bends a picture along a path. Move `start` and `end` for a slash or a trail.";
    NodeSpec::new("ribbon", Category::Motion, doc, ports, ("picture", PICTURE), |node| {
        let points: u32 = node.get("points")?;
        limits::CORNERS.check(points).on("points")?;
        let track = node.get::<Anim<Path>>("path")?.map(|path| Arc::new(Track::new(&path, Pacing::Even)));
        let span =
            node.get::<Anim<f64>>("start")?.zip(&node.get::<Anim<f64>>("end")?, |start, end| (start, end));
        let width = node.optional::<Anim<f64>>("width")?.map_or(Anim::still(None), |width| width.map(Some));
        let course =
            track.zip(&span, |track, span| (track, span)).zip(&width, |course, width| (course, width));
        let inputs = node.get::<Anim<Picture>>("clip")?.zip(&course, |picture, course| (picture, course));
        let ribbon = inputs.map_sampling(
            Depends::NOTHING,
            move |(picture, ((track, (start, end)), width)), sampler| {
                sampler.count_steps(points.into())?;
                Ok(picture.bent(points, |_| width, |along| track.at(start.mix(end, along))))
            },
        );
        if ribbon.is_live() { ribbon.try_played_as(|| bending(node, points)) } else { Ok(ribbon) }
    })
    .with_keywords(&["slash", "swoosh", "bend", "snake"])
}

/// What a `ribbon` does, for a game's player.
fn bending(node: &Build, points: u32) -> Result<Operation, Diagnostic> {
    let clip: Anim<Picture> = node.get("clip")?;
    let path: Anim<Path> = node.get("path")?;
    let width: Option<Anim<f64>> = node.optional("width")?;
    // Art that has no pixels of its own is stored at the size at which it first shows.
    let first = node.context.glance(&clip).unwrap_or_default().frame().unwrap_or_default();
    let stored = |shown: f64, own: f64| shown.max(own).max(1.0).ceil();
    let length = stored(node.context.glance(&path).map_or(0.0, |path| path.perimeter(1.0)), first.width());
    let height =
        width.as_ref().map(|width| stored(node.context.glance(width).unwrap_or_default(), first.height()));
    let widening = match width.zip(height) {
        Some((width, height)) => Operation::from(&width).with(Sum::Multiply, height.recip()),
        None => 1.0.into(),
    };
    let restyle: Restyle = Arc::new(move |picture| Ok(picture.as_straight_strip(length, height)));
    let art = Kind::Restyled { restyle, is_face: true, art: (&clip).into() };
    let [start, end]: [Anim<f64>; 2] = [node.get("start")?, node.get("end")?];
    let course = Operation::joined([(&start).into(), (&end).into(), widening].map(|value| (value, 1)));
    Ok(Operation::new(Code::Ribbon, [art.into(), (&path).into(), course], [points.into(), length]))
}
