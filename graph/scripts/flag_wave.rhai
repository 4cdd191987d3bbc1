//! Ripples a picture like a flag, held at its left edge.
//! Keywords: ripple, cloth, wind, banner

fn inputs() {
    [
        picture("clip").doc("The cloth."),
        number("height", 8).unit("px").doc("How high the ripples get at the free edge."),
        seconds("period", 1).doc("How long a ripple takes to pass."),
        integer("strips", 24).range(1, 200).doc("More are smoother."),
    ]
}

const RIPPLES = 1.5;

// The top, the foot and the shade of an upright cut, a share `u` of the way along the cloth.
fn cut(frame, u, phase, height) {
    let angle = (u * RIPPLES - phase) * TAU;
    let top = frame.origin + vec2(u * frame.size.x, sin(angle) * height * u);
    let light = 1 - 0.15 * u * (1 + cos(angle));
    #{ u: u, top: top, foot: top + vec2(0, frame.size.y), shade: rgb(light, light, light) }
}

fn build(p) {
    let strips = p.strips;
    // `zip` takes two anims, so the phase and the height travel as one vec2.
    p.clip.zip(vec2(tween(0, 1, p.period).looped(), p.height), |cloth, wind| {
        let face = cloth.face;
        let quads = [];
        let a = cut(cloth.frame, 0, wind.x, wind.y);
        for strip in 1..=strips {
            let b = cut(cloth.frame, strip / strips, wind.x, wind.y);
            let q = face.quad([a.top, b.top, b.foot, a.foot], [vec2(a.u, 0), vec2(b.u, 0), vec2(b.u, 1), vec2(a.u, 1)]);
            let tint = q.colors[0];
            q.colors = [a.shade * tint, b.shade * tint, b.shade * tint, a.shade * tint];
            quads.push(q);
            a = b;
        }
        quads
    })
}
