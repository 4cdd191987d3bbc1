//! Sweeps a band of light across a picture, again and again.
//! Keywords: glint, gleam, gloss, sheen, highlight, shader

fn inputs() {
    [
        picture("clip").doc("The picture."),
        color("light", "#ffffffd0").doc("The band's colour."),
        number("width", 12).range(1, 1000).unit("px").doc("How wide the band is."),
        number("angle", 30).unit("°").means("angle").doc("Which way it goes."),
        seconds("sweep", 0.6).doc("How long it takes to cross."),
        seconds("pause", 0.9).doc("How long it waits before each sweep."),
    ]
}

fn build(p) {
    let sweep = tween(-1, 1, p.sweep, "sine_in_out").delay(p.pause).looped();
    shader(p.clip, #{ sweep: sweep, light: p.light, width: p.width, angle: p.angle }, |px| {
        let way = direction(px.angle);
        let along = ((px.uv - vec2(0.5, 0.5)) * px.size).dot(way);
        // From the middle to where the band has left the furthest corner.
        let travel = (abs(way).dot(px.size) + px.width) / 2;
        let outside = smoothstep(0.6, 1, abs(along - px.sweep * travel) / (px.width / 2));
        let lit = px.light;
        lit.a = px.color.a;
        mix(px.color, lit, (1 - outside) * px.light.a)
    })
}
