//! A picture that waits, darts to a target and comes back.

use flipwire_graph::{
    Anim, Category, Curve, Meaning, NodeSpec, Picture, Port, Time, Type,
    kurbo::{Affine, Vec2},
};

pub(crate) fn lunge() -> NodeSpec {
    let ports = [
        Port::animated("clip", &[Type::Picture], "The picture. It starts to play with the lunge."),
        Port::animated("target", &[Type::Vec2], "Where it darts to.")
            .default([60, 0])
            .unit("px")
            .means(Meaning::Position),
        Port::seconds("wait", "How long it waits first.").default(0.5).at_least(0.0).means(Meaning::Wait),
    ];
    let doc = "Waits, darts to a target and comes back.";
    NodeSpec::new("lunge", Category::Motion, doc, ports, ("picture", &[Type::Picture]), |node| {
        let reach = Anim::progress(Time::new(1, 4)?, Curve::LINEAR)?.ping_pong()?;
        let place =
            reach.zip(&node.get::<Anim<Vec2>>("target")?, |reach, target| Affine::translate(target * reach));
        Ok(node.get::<Anim<Picture>>("clip")?.zip(&place, Picture::transformed).delay(node.get("wait")?)?)
    })
    .with_keywords(&["attack", "dash"])
}
