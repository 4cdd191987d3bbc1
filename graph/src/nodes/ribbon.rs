//! A picture bent along a path.

use super::{Category, NUMBER, NodeSpec, PATH, PICTURE, Port};
use crate::{
    Anim, Mix, Path, Picture,
    anim::Depends,
    diagnostic::OnPort,
    limits,
    path::{Pacing, Track},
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
        let track =
            node.get::<Anim<Path>>("path")?.map(|path| std::sync::Arc::new(Track::new(&path, Pacing::Even)));
        let span =
            node.get::<Anim<f64>>("start")?.zip(&node.get::<Anim<f64>>("end")?, |start, end| (start, end));
        let width = node.optional::<Anim<f64>>("width")?.map_or(Anim::still(None), |width| width.map(Some));
        let course =
            track.zip(&span, |track, span| (track, span)).zip(&width, |course, width| (course, width));
        let inputs = node.get::<Anim<Picture>>("clip")?.zip(&course, |picture, course| (picture, course));
        Ok(inputs.map_sampling(
            Depends::NOTHING,
            move |(picture, ((track, (start, end)), width)), sampler| {
                sampler.count_steps(points.into())?;
                Ok(picture.bent(points, |_| width, |along| track.at(start.mix(end, along))))
            },
        ))
    })
    .with_keywords(&["slash", "swoosh", "bend", "snake"])
}
