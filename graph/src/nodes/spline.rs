//! Motion along a path.

use super::{Category, Meaning, NUMBER, NodeSpec, PATH, Port, Role, VEC2};
use crate::{
    Anim, Path,
    diagnostic::OnPort,
    path::{Pacing, Track, degrees},
};

pub(super) fn spline() -> NodeSpec {
    let points = "SVG path data, or the list that PICO-8's spline editor copies: eight numbers a segment.";
    let speed =
        "`even` is constant speed. `segment` is the timing of PICO-8's reader, so that it matches the cart.";
    let ports = [
        Port::setting("points", PATH, points)
            .default("M-150 50 C-50 -150 50 150 150 -50")
            .means(Meaning::Route),
        Port::seconds("duration", "How long the whole path takes.").default(1).at_least(0.0),
        Port::choice("speed", &["even", "segment"], speed),
        Port::curve("linear"),
    ];
    let outputs = [("position", VEC2), ("angle", NUMBER), ("path", PATH)];
    let doc = "Travels along a curve, such as an arc. Wire `position` and `angle` into a `transform` to face \
               the way it goes.";
    NodeSpec::with_outputs("spline", Category::Motion, doc, ports, &outputs, |node| {
        let path: Path = node.get("points")?;
        let track = Track::new(
            &path,
            if node.get::<String>("speed")? == "even" { Pacing::Even } else { Pacing::Segment },
        );
        let travel = Anim::progress(node.get("duration")?, node.get("curve")?)
            .on("duration")?
            .map(move |progress| track.at(progress));
        Ok(vec![
            travel.map(|(point, _)| point.to_vec2()).into(),
            travel.map(|(_, direction)| degrees(direction)).into(),
            Anim::still(path).into(),
        ])
    })
    .in_role(Role::Data)
    .with_keywords(&["arc", "path", "curve", "bezier", "motion path", "fly", "follow"])
}
