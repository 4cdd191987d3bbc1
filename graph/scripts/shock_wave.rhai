//! Sends a ring through a picture, which bends it as a lens would.
//! Keywords: shockwave, blast, ripple, explosion, distortion, shader

fn inputs() {
    [
        picture("clip").doc("The picture."),
        point("center").unit("px").means("position").doc("Where it starts."),
        number("radius", 80).unit("px").means("radius").doc("How far it goes."),
        number("width", 14).range(1, 1000).unit("px").doc("How far the ring reaches to either side."),
        number("strength", 6).range(0, 100).unit("px").doc("How far it moves a pixel, at first."),
        seconds("duration", 0.8).doc("How long it takes."),
    ]
}

fn build(p) {
    // It starts one width short of the centre, and ends with no strength, so both ends show the plain picture.
    let front = (p.radius + p.width) * tween(0, 1, p.duration, "quad_out") - p.width;
    let push = p.strength * tween(1, 0, p.duration, "quad_in");
    shader(p.clip, #{ center: p.center, front: front, width: p.width, push: push, reach: p.strength }, |px| {
        let away = px.position - px.center;
        let across = clamp((away.length - px.front) / px.width, -1, 1);
        px.at(px.position - away.normalized() * sin(across * PI) * px.push)
    })
}
