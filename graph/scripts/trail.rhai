//! Leaves fading ghosts behind a moving picture.
//! Keywords: afterimage, ghost, echo, smear

fn inputs() {
    [
        picture("clip").doc("A picture that moves. What a control moves leaves no ghosts."),
        integer("ghosts", 5).range(1, 64).doc("How many."),
        seconds("gap", 0.04).doc("How far each lags behind the last."),
        number("opacity", 0.5).range(0, 1).doc("The opacity of the nearest."),
        color("tint", "white").doc("Their colour."),
    ]
}

fn build(p) {
    let layers = [];
    // The oldest goes at the back.
    for age in range(p.ghosts, 0, -1) {
        let fade = 1 - (age - 1) / p.ghosts;
        layers.push(p.clip.offset(-age * p.gap).transform(#{ opacity: p.opacity * fade, tint: p.tint }));
    }
    stack(layers + [p.clip])
}
