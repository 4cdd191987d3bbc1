//! Effects on a picture as a whole.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::{COLOR, Category, Meaning, NUMBER, NodeSpec, PICTURE, Port, TOGGLE, VEC2, pixels::palettes};
use crate::{
    Anim, Blend, Color, Diagnostic, Filter, Picture, SampleError,
    anim::{Code, Operation},
    diagnostic::OnPort,
    limits,
    spec::Build,
};

const MODES: [(&str, Blend); 4] = [
    ("add", Blend::Add),
    ("multiply", Blend::Multiply),
    ("screen", Blend::Screen),
    ("normal", Blend::Normal),
];

const PICO8: [u32; 16] = [
    0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8, 0xff004d, 0xffa300,
    0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
];

pub(super) fn layer() -> NodeSpec {
    let opacity = Port::animated("opacity", NUMBER, "Fades it as one thing.").default(1).range(0.0, 1.0);
    let doc = "Flattens a picture, so that its parts do not show through each other as it fades. Blend modes inside \
               it reach no further.";
    effect("layer", doc, [opacity], |node, clip| {
        Ok(clip
            .map(Picture::flattened)
            .zip(&node.get("opacity")?, |picture, opacity| picture.tinted(Color::WHITE.faded(opacity))))
    })
    .with_keywords(&["opacity", "alpha", "flatten", "transparent", "fade"])
}

pub(super) fn mask() -> NodeSpec {
    let ports = [
        Port::animated("mask", PICTURE, "The picture whose alpha cuts it."),
        Port::setting("invert", TOGGLE, "Keeps what lies outside the mask instead.").default(false),
    ];
    effect("mask", "Shows a picture only where another is opaque.", ports, |node, clip| {
        let is_inverted = node.get("invert")?;
        Ok(clip.zip(&node.get("mask")?, move |picture, mask| picture.masked(mask, is_inverted)))
    })
    .with_keywords(&["matte", "clipping", "stencil", "wipe"])
}

pub(super) fn blend() -> NodeSpec {
    let mode = Port::choice_of("mode", &MODES, "How it combines with what is behind.");
    let doc = "Draws each part of a picture in a blend mode. Over a clear background, a part looks as it does without.";
    effect("blend", doc, [mode], |node, clip| {
        let blend = node.chosen("mode", &MODES)?;
        Ok(clip.map(move |picture| picture.blended(blend)).played_as(|| {
            let inputs =
                [clip.into(), Operation::constant(Operation::UNMOVED), Operation::constant([1.0; 4])];
            let numbered = [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen];
            Operation::new(
                Code::Place,
                inputs,
                numbered.iter().position(|own| *own == blend).map(|at| at as f64),
            )
        }))
    })
    .with_keywords(&["additive", "screen", "lighten", "multiply"])
}

pub(super) fn outline() -> NodeSpec {
    let ports = [distance("width", 2, "How far it reaches past the picture."), tint("black")];
    effect("outline", "Draws a line round all that a picture shows.", ports, |node, clip| {
        let filter = reach(node, "width")?
            .map(|spread| (spread > 0.0).then_some(Filter::Silhouette { spread, blur: 0.0 }));
        backed(node, clip, &filter, &Anim::still(Vec2::ZERO))
    })
    .with_keywords(&["stroke", "border", "edge"])
}

pub(super) fn shadow() -> NodeSpec {
    let offset = Port::animated("offset", VEC2, "How far it falls.").default([4, 4]).unit("px");
    let ports = [offset, distance("radius", 4, "How soft it is, as in `blur`."), tint("#00000080")];
    effect("shadow", "Puts a picture's shadow behind it.", ports, |node, clip| {
        let filter =
            reach(node, "radius")?.map(|radius| Some(Filter::Silhouette { spread: 0.0, blur: radius / 2.0 }));
        backed(node, clip, &filter, &node.get("offset")?)
    })
    .with_keywords(&["drop shadow"])
}

pub(super) fn glow() -> NodeSpec {
    let ports = [distance("radius", 12, "About how far it reaches."), tint("#ffd966")];
    effect("glow", "Puts a soft halo behind a picture.", ports, |node, clip| {
        // Growing the shape first lets thin things glow as brightly as thick ones.
        let halo = |radius: f64| {
            (radius > 0.0).then_some(Filter::Silhouette { spread: radius / 4.0, blur: radius / 3.0 })
        };
        backed(node, clip, &reach(node, "radius")?.map(halo), &Anim::still(Vec2::ZERO))
    })
    .with_keywords(&["bloom", "halo", "neon", "light"])
}

pub(super) fn blur() -> NodeSpec {
    let radius = distance("radius", 4, "Twice the standard deviation of the Gaussian.");
    effect("blur", "Blurs a picture. Its edges fade out, and do not darken.", [radius], |node, clip| {
        Ok(filtered(
            clip,
            &reach(node, "radius")?.map(|radius| (radius > 0.0).then_some(Filter::Blur(radius / 2.0))),
        ))
    })
    .with_keywords(&["soften", "defocus"])
}

pub(super) fn flash() -> NodeSpec {
    let amount = Port::animated("amount", NUMBER, "How far it goes.").default(1).range(0.0, 1.0);
    effect(
        "flash",
        "Turns a picture to one colour, and keeps its alpha.",
        [amount, tint("white")],
        |node, clip| {
            let color = node.get::<Anim<Color>>("color")?.zip(&node.get("amount")?, Color::faded);
            Ok(filtered(clip, &color.map(|color| (color.0[3] > 0.0).then_some(Filter::Flash(color)))))
        },
    )
    .with_keywords(&["hurt", "damage", "fill", "silhouette"])
}

pub(super) fn pixelate() -> NodeSpec {
    let size = distance("size", 4, "The side of a block. One block has its corner at (0, 0).");
    effect("pixelate", "Draws a picture in blocks, each the colour of its centre.", [size], |node, clip| {
        Ok(filtered(clip, &reach(node, "size")?.map(|side| (side >= 1.0).then_some(Filter::Pixelate(side)))))
    })
    .with_keywords(&["mosaic", "retro", "blocky"])
}

pub(super) fn palette() -> NodeSpec {
    let colors = palettes::port("colors", "The palette. Empty, it is PICO-8's.");
    effect(
        "palette",
        "Replaces each colour by the nearest in a palette, and keeps alpha.",
        [colors, palettes::file_port("source", "colors")],
        |node, clip| {
            let usual = PICO8.map(|rgb| Color::from_bytes((rgb << 8 | 0xff).to_be_bytes()));
            let colors: Arc<[Color]> = palettes::fixed_colors(node, ["colors", "source"], &usual)?.into();
            Ok(filtered(clip, &Anim::still(Some(Filter::Palette(colors)))))
        },
    )
    .with_keywords(&["quantize", "nearest colour", "retro", "lospec"])
}

pub(super) fn effect(
    id: &str,
    doc: &str,
    ports: impl IntoIterator<Item = Port>,
    apply: impl Fn(&mut Build, &Anim<Picture>) -> Result<Anim<Picture>, Diagnostic> + Send + Sync + 'static,
) -> NodeSpec {
    let clip = Port::animated("clip", PICTURE, "The picture.").means(Meaning::Restyled);
    let ports: Vec<Port> = [clip].into_iter().chain(ports).collect();
    NodeSpec::new(id, Category::Effects, doc, ports, ("picture", PICTURE), move |node| {
        let clip = node.get("clip")?;
        apply(node, &clip)
    })
}

fn distance(name: &str, default: u32, doc: &str) -> Port {
    Port::animated(name, NUMBER, doc).default(default).at_least(0.0).unit("px")
}

fn tint(default: &str) -> Port {
    Port::animated("color", COLOR, "Its colour.").default(default)
}

/// A port's distance, held to the limit.
pub(super) fn reach(node: &Build, port: &str) -> Result<Anim<f64>, Diagnostic> {
    let check = |pixels: f64| limits::EFFECT_REACH.check(pixels.ceil() as u64).map(|()| pixels);
    let pixels: Anim<f64> = node.get(port)?;
    pixels.constant().copied().map(check).transpose().on(port)?;
    Ok(pixels.try_map(move |pixels| check(pixels).map_err(SampleError::from)))
}

fn filtered(clip: &Anim<Picture>, filter: &Anim<Option<Filter>>) -> Anim<Picture> {
    clip.zip(filter, |picture, filter| filter.into_iter().fold(picture, Picture::filtered))
}

/// The picture over its own silhouette, in the node's `color`.
fn backed(
    node: &Build,
    clip: &Anim<Picture>,
    filter: &Anim<Option<Filter>>,
    offset: &Anim<Vec2>,
) -> Result<Anim<Picture>, Diagnostic> {
    let place =
        offset.zip(&node.get::<Anim<Color>>("color")?, |offset, color| (Affine::translate(offset), color));
    let backing = filter.zip(&place, |filter, place| filter.zip(Some(place)));
    Ok(clip.zip(&backing, |picture, backing| {
        let behind =
            backing.map(|(filter, (offset, color))| picture.clone().filtered(filter).placed(offset, color));
        Picture::stack(vec![behind.unwrap_or_default(), picture])
    }))
}
