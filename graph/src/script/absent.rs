//! Stands in for this module in a build without the `scripts` feature.

use crate::{
    Cancel, Category, Diagnostic, MissingFeature, NodeSpec, Port, Time, Type, Value, Widget,
    spec::{Build, LoadedScript, Resources},
};

const MISSING: MissingFeature = MissingFeature("scripts");
const PICTURE: (&str, &[Type]) = ("picture", &[Type::Picture]);

pub(crate) fn expression(_: &mut Build, _: &str, _: Time, _: [Value; 2]) -> Result<Value, Diagnostic> {
    Err(MISSING.into())
}

pub(crate) fn load(_: &str, _: &Resources, _: &Cancel) -> LoadedScript {
    (Vec::new(), Err(MISSING.into()))
}

/// What the bundled scripts would declare, if they could be run.
pub(crate) fn bundled() -> impl Iterator<Item = NodeSpec> {
    [
declare("blink", "Blinks a picture, as after a hit. It ends on the picture showing.", PICTURE, [Port::animated("clip", &[Type::Picture], "The picture."), Port::seconds("period", "How long one blink takes, off and on.").default(0.2), integer("times", "How many blinks.").default(4).range(1.0, 1000.0), Port::animated("flash", &[Type::Color], "What tints it while it is off.").default("transparent")]),
declare("flag_wave", "Ripples a picture like a flag, held at its left edge.", PICTURE, [Port::animated("clip", &[Type::Picture], "The cloth."), Port::animated("height", &[Type::Number], "How high the ripples get at the free edge.").default(8).unit("px"), Port::seconds("period", "How long a ripple takes to pass.").default(1), integer("strips", "More are smoother.").default(24).range(1.0, 200.0)]),
declare("hit_burst", "A burst of sparks, for a hit or a pickup.", PICTURE, [integer("sparks", "How many.").default(10).range(1.0, 500.0), Port::animated("radius", &[Type::Number], "How far they fly.").default(60).unit("px"), Port::seconds("duration", "How long they last.").default(0.4), Port::animated("color", &[Type::Color], "Their colour.").default("gold"), integer("seed", "Another number gives another burst.").default(0)]),
declare("orbit", "Carries a picture round an ellipse, for ever.", PICTURE, [Port::animated("clip", &[Type::Picture], "The picture."), Port::animated("radius", &[Type::Vec2], "How far it goes, across and down.").default([60.0, 60.0]).unit("px"), Port::seconds("period", "How long one lap takes.").default(2), Port::setting("face", &[Type::Toggle], "Whether it turns with the orbit.").default(false)]),
declare("shake", "Shakes a picture. The shake dies away, or else loops.", PICTURE, [Port::animated("clip", &[Type::Picture], "The picture."), Port::animated("strength", &[Type::Number], "How far it jumps.").default(8).unit("px"), Port::seconds("duration", "How long it shakes, or one round of the loop.").default(0.5), integer("jolts", "How often it changes course in that time.").default(12).range(1.0, 1000.0), Port::setting("fade", &[Type::Toggle], "Whether it dies away.").default(true), integer("seed", "Another number gives another shake.").default(0)]),
declare("spring_follow", "Follows a moving point as if on a spring: late, and with a little overshoot.", ("value", &[Type::Vec2]), [Port::animated("target", &[Type::Vec2], "The point to follow.").default([0, 0]).unit("px"), Port::seconds("swing", "How long one swing of the spring takes.").default(0.5).range(0.02, 60.0), integer("damping", "At 100 it does not overshoot.").default(40).range(10.0, 100.0).unit("%")]),
declare("squash", "Squashes and stretches a picture, as on landing. It keeps its area, and wobbles to rest about its pivot.", PICTURE, [Port::animated("clip", &[Type::Picture], "The picture. Put its pivot at its feet."), Port::animated("amount", &[Type::Number], "How flat it gets at first.").default(0.4).range(-0.9, 0.9), Port::seconds("duration", "How long it takes to settle.").default(0.6), integer("wobbles", "How often it springs back.").default(2).range(1.0, 100.0)]),
declare("trail", "Leaves fading ghosts behind a moving picture.", PICTURE, [Port::animated("clip", &[Type::Picture], "A picture that moves."), integer("ghosts", "How many.").default(5).range(1.0, 64.0), Port::seconds("gap", "How far each lags behind the last.").default(0.04), Port::animated("opacity", &[Type::Number], "The opacity of the nearest.").default(0.5).range(0.0, 1.0), Port::animated("tint", &[Type::Color], "Their colour.").default("white")]),
    ].into_iter()
}

fn declare(id: &str, doc: &str, output: (&str, &[Type]), ports: impl Into<Vec<Port>>) -> NodeSpec {
    NodeSpec::new(id, Category::Scripts, doc, ports, output, |_| Err::<Value, _>(MISSING.into()))
}

fn integer(name: &str, doc: &str) -> Port {
    Port { widget: Widget::Integer, ..Port::setting(name, &[Type::Number], doc) }
}

#[cfg(all(test, feature = "scripts"))]
#[test]
fn the_stand_ins_declare_what_the_scripts_do() {
    let described =
        |spec: NodeSpec| format!("{:?}", (spec.id, spec.category, spec.doc, spec.ports, spec.outputs));
    let real: Vec<String> = super::bundled().map(described).collect();
    assert_eq!(bundled().map(described).collect::<Vec<_>>(), real);
}
