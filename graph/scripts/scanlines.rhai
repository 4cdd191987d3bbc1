//! Darkens every other stripe of a picture, as an old screen does.
//! Keywords: crt, retro, hologram, monitor, tv, shader

fn inputs() {
    [
        picture("clip").doc("The picture."),
        number("spacing", 4).range(1, 1000).unit("px").doc("From one dark line to the next."),
        number("darkness", 0.4).range(0, 1).doc("At 1 the lines are black."),
        toggle("roll", false).doc("Whether the lines drift down, in a loop."),
        seconds("period", 0.5).doc("How long a line then takes to reach the next."),
    ]
}

fn build(p) {
    let drift = if p.roll { tween(0, 1, p.period).looped() } else { 0 };
    shader(p.clip, #{ drift: drift, spacing: p.spacing, darkness: p.darkness }, |px| {
        let is_dark = fract(px.position.y / px.spacing - px.drift) >= 0.5;
        select(is_dark, px.color * (1 - px.darkness), px.color)
    })
}
