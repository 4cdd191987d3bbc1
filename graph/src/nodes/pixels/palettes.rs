//! Ports that hold a palette, and the node that swaps one for another.

use super::{NUMBER, NodeSpec, Port, color_filter};
use crate::{
    Anim, Color, Diagnostic, Type, Value, Widget,
    diagnostic::OnPort,
    kernel::{Real, Rgba},
    limits,
    spec::Build,
};

pub(in crate::nodes) fn port(name: &str, doc: &str) -> Port {
    Port { widget: Widget::Palette, ..Port::setting(name, &[Type::Color], doc).list() }
}

/// For a file that stands in for the list `colors`.
pub(in crate::nodes) fn file_port(name: &str, colors: &'static str) -> Port {
    let doc =
        format!("A picture, or a `.gpl`, `.hex` or `.pal` file, whose colours take the place of `{colors}`.");
    Port { widget: Widget::ColorsOf(colors), ..Port::setting(name, &[Type::File], &doc) }
}

/// Those of the `file` if there is one, or else those of the `list`, or else the `usual` ones.
pub(super) fn colors(
    node: &mut Build,
    [list, file]: [&'static str; 2],
    usual: &[Color],
) -> Result<Vec<Anim<Color>>, Diagnostic> {
    let listed: Vec<Anim<Color>> = node.list(list)?;
    let colors = match node.optional(file)? {
        Some(Value::File(written)) => node.palette(file, &written)?,
        _ if listed.is_empty() => usual.to_vec(),
        _ => return limits::PALETTE.check(listed.len()).on(list).map(|()| listed),
    };
    node.offer_colors(list, &colors);
    Ok(colors.into_iter().map(Anim::still).collect())
}

/// As [`colors`], for a list that is a setting.
pub(in crate::nodes) fn fixed_colors(
    node: &mut Build,
    ports: [&'static str; 2],
    usual: &[Color],
) -> Result<Vec<Color>, Diagnostic> {
    colors(node, ports, usual)?
        .iter()
        .map(|color| node.read(color, 0.0))
        .collect::<Result<_, _>>()
        .on(ports[0])
}

pub(in crate::nodes) fn recolor() -> NodeSpec {
    let tolerance = "How far each of a pixel's channels may be from a colour of `from`. The nearest counts.";
    let ports = [
        port("from", "The colours to replace."),
        Port { is_animated: true, ..port("to", "What each of those becomes. Empty, they stay.") },
        Port::setting("tolerance", NUMBER, tolerance).default(0).range(0.0, 1.0),
        file_port("from_source", "from"),
        file_port("to_source", "to"),
    ];
    color_filter(
        "recolor",
        "Swaps each colour of one palette for that of another.",
        ports,
        |node, shader, own| {
            let from = fixed_colors(node, ["from", "from_source"], &[])?;
            let to = colors(node, ["to", "to_source"], &from)?;
            if to.len() != from.len() {
                return Err(format!(
                    "needs a colour for each of the {} in `from`, but has {}",
                    from.len(),
                    to.len()
                ))
                .on("to");
            }
            // The fainter a pixel is, the more coarsely its colour is stored.
            let rounding = own.alpha().max(1.0 / 255.0).reciprocal() * (0.51 / 255.0);
            let mut least = rounding + shader.setting(node.get("tolerance")?);
            let mut result = own.clone();
            for (from, to) in from.iter().zip(&to) {
                let miss = own.zip(&shader.color(&Anim::still(*from)), |own, from| (own - from).abs());
                let distance =
                    miss.rgb().into_iter().fold(Real::from(0.0), |most, channel| most.max(channel));
                result = Rgba::select(&distance.is_below(&least), &shader.color(to), &result);
                least = least.min(distance);
            }
            Ok(result.with_alpha(own.alpha()))
        },
    )
    .with_keywords(&["palette swap", "recolour", "replace colour", "team", "variant"])
}
