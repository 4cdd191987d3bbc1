//! Burns a picture away.

use super::{
    NodeSpec, PICTURE, Port,
    clouds::{self, Clouds, Kind},
    color_filter,
    colors::ON_A_LEVEL,
    number, number_port,
};
use crate::{Type, diagnostic::OnPort, kernel::pixel};

/// The band grows this many times as fast as the amount, so that it does not spring up all at once.
const EDGE_GROWTH: f64 = 10.0;

pub(in crate::nodes) fn dissolve() -> NodeSpec {
    let ports = [
        number_port("amount", 0.5, "At 0 it is the picture, and at 1 nothing.").range(0.0, 1.0),
        Port::animated("map", PICTURE, "Its darkest parts go first. Unset, it is clouds."),
        number_port("edge", 0.0, "How wide the band beside the holes is, in the map's brightness.")
            .range(0.0, 1.0),
        Port::animated("color", &[Type::Color], "That band's colour.").default("#ffb347"),
        clouds::cell_port(16),
        Port::seed(),
    ];
    color_filter(
        "dissolve",
        "Eats a picture away, with a glowing edge if you like.",
        ports,
        |node, shader, own| {
            let level = match node.optional("map")? {
                Some(map) => shader.picture(&map).on("map")?.color().brightness(),
                None => {
                    let per_pixel = shader.setting(node.get("cell")?).reciprocal();
                    let seed = clouds::seed(node, shader)?;
                    let clouds = Clouds {
                        kind: Kind::Perlin,
                        octaves: 3,
                        seed,
                        periods: [None, None],
                        turns: 0.0.into(),
                    };
                    clouds.level(&pixel::position().map(|along| along * &per_pixel))
                }
            };
            let amount = number(node, shader, "amount")?;
            let cut = &amount - ON_A_LEVEL;
            let stays = level.is_at_least(&cut) * amount.is_below(1.0);
            let width = number(node, shader, "edge")?.min(amount * EDGE_GROWTH);
            let color = shader.color(&node.get("color")?);
            let in_band = level.is_below(cut + &width) * (width.is_above(0.0) * color.alpha());
            Ok(own.tinged(&color, &in_band).with_alpha(own.alpha() * stays))
        },
    )
    .with_keywords(&["burn", "disintegrate", "erode", "teleport", "death", "wipe"])
}
