//! Filters that show each pixel from somewhere else.

use kurbo::Vec2;

use super::{NodeSpec, PICTURE, Port, filter, rectangle_ports, shapes};
use crate::{
    Anim, Grip, Type,
    diagnostic::OnPort,
    kernel::{Edge, Extent, Real, Shader, Source, Xy, pixel},
    limits,
};

pub(in crate::nodes) fn displace() -> NodeSpec {
    let map = "Its red moves the picture across, and its green down. Mid grey and clear move nothing.";
    let wrap = "Keeps to the picture's frame, and brings in at each edge what leaves at the other, so that a tile stays one.";
    let ports = [
        Port::animated("map", PICTURE, map),
        Port::animated(
            "amount",
            &[Type::Vec2],
            "How far white moves it. Black moves it as far the other way.",
        )
        .default([8, 8])
        .unit("px"),
        Port::setting("wrap", &[Type::Toggle], wrap).default(false),
    ];
    filter("displace", "Pushes a picture's pixels about, as another picture says.", ports, |node, clip| {
        let wraps: bool = node.get("wrap")?;
        let amount: Anim<Vec2> = node.get("amount")?;
        let mut shader =
            if wraps { Shader::default().with_edges([Edge::Wrap; 2]) } else { Shader::default() };
        let map = shader.picture(&node.get("map")?).on("map")?.color();
        let push = Xy([0, 1].map(|channel| (&map.0[channel] * 2.0 - 1.0) * map.alpha()));
        let from = pixel::position().minus(&push.times(&shader.point(&amount)));
        if wraps {
            let color = Source::OWN.color_at(&pixel::at_uv(&pixel::uv_at(&from).map(Real::fract)));
            return shader.filter(clip, &color, &Anim::still(Extent { draws: 0.0, reads: f64::INFINITY }));
        }
        let extent = amount
            .map(|amount| amount.x.abs().max(amount.y.abs()))
            .map(|far| Extent { draws: far, reads: far });
        extent
            .constant()
            .map(|extent| limits::EFFECT_REACH.check(extent.draws as u64))
            .transpose()
            .on("amount")?;
        shader.filter(clip, &Source::OWN.color_at(&from), &extent)
    })
    .with_grip(|now| {
        Some(Grip { from: Some(Vec2::ZERO), ..Grip::of_point("Amount", "amount", now.port("amount")?) })
    })
    .with_keywords(&["distort", "warp", "refract", "wobble", "turbulence", "water"])
}

pub(in crate::nodes) fn polar() -> NodeSpec {
    const DIRECTIONS: [(&str, bool); 2] = [("wrap", true), ("unwrap", false)];
    let direction = Port::choice_of("direction", &DIRECTIONS, "Into the disc, or back out of it.");
    let doc = "Bends a picture's frame into the disc that fits in it. Its x runs clockwise from the top, and its y out from \
               the centre.";
    filter("polar", doc, [direction], |node, clip| {
        let framed = clip.map(|picture| (picture.clone(), picture.frame().unwrap_or_default()));
        let uv = pixel::uv();
        if !node.chosen("direction", &DIRECTIONS)? {
            let from = Xy::at_turns(&(uv.x() - 0.25)).map(|along| along * uv.y() * 0.5 + 0.5);
            return Shader::default()
                .with_edges([Edge::Clamp; 2])
                .fill(&framed, &Source::OWN.color_at(&pixel::at_uv(&from)));
        }
        let from_centre = uv.map(|along| along * 2.0 - 1.0);
        let radius = from_centre.length();
        let color =
            Source::OWN.color_at(&pixel::at_uv(&Xy::new((from_centre.turns() + 0.25).fract(), &radius)));
        let size = pixel::size();
        let inside = (radius.complement() * (size.x().min(size.y()) * 0.5)).softly_positive(&pixel::grain());
        Shader::default()
            .with_edges([Edge::Wrap, Edge::Clamp])
            .fill(&framed, &color.with_alpha(color.alpha() * inside))
    })
    .with_keywords(&["ring", "portal", "radial", "vortex", "circle", "tunnel"])
}

pub(in crate::nodes) fn tile() -> NodeSpec {
    let ports = [
        Port::animated("offset", &[Type::Vec2], "Slides the copies.").default([0, 0]).unit("px"),
        Port::setting("mirror", &[Type::Toggle], "Flips every other copy, so that their edges meet.")
            .default(false),
    ];
    filter(
        "tile",
        "Fills a rectangle with copies of a picture's frame.",
        rectangle_ports().into_iter().chain(ports),
        |node, clip| {
            let is_mirrored: bool = node.get("mirror")?;
            let mut shader =
                Shader::default().with_edges([if is_mirrored { Edge::Clamp } else { Edge::Wrap }; 2]);
            let frame = shapes::frame(node)?;
            let start =
                frame.zip(&node.get("offset")?, |frame, offset: Vec2| frame.origin().to_vec2() + offset);
            let copies = pixel::uv_at(&pixel::position().minus(&shader.point(&start)).plus(&pixel::corner()));
            let uv = copies.map(|along| match is_mirrored {
                true => ((along * 0.5).fract() * 2.0 - 1.0).abs().complement(),
                false => along.fract(),
            });
            shader.fill(
                &clip.zip(&frame, |picture, frame| (picture, frame)),
                &Source::OWN.color_at(&pixel::at_uv(&uv)),
            )
        },
    )
    .with_keywords(&["repeat", "scroll", "wallpaper", "seamless", "parallax", "background"])
}
