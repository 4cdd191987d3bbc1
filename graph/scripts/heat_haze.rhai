//! Makes a picture shimmer, as hot air does. It loops.
//! Keywords: mirage, distortion, wobble, underwater, shader

fn inputs() {
    [
        picture("clip").doc("The picture."),
        number("strength", 2).range(0, 100).unit("px").doc("How far it moves a pixel."),
        number("cell", 12).range(1, 1000).unit("px").doc("How large its ripples are."),
        seconds("period", 2).means("period").doc("How long one round takes."),
    ]
}

fn build(p) {
    // The noise repeats after this many cells, so rising by as many closes the loop.
    let cells = 6;
    let rise = tween(0, cells, p.period).looped();
    shader(p.clip, #{ rise: rise, cell: p.cell, reach: p.strength }, |px| {
        let air = px.position / px.cell + vec2(0, px.rise);
        let push = vec2(noise(air, 1, cells), noise(air, 2, cells) / 2);
        px.at(px.position + push * px.reach)
    })
}
