//! Carries a picture round an ellipse, for ever.
//! Keywords: circle round, revolve, planet

fn inputs() {
    [
        picture("clip").doc("The picture."),
        point("radius", vec2(60, 60)).unit("px").means("radius").doc("How far it goes, across and down."),
        seconds("period", 2).means("period").doc("How long one lap takes."),
        toggle("face", false).doc("Whether it turns with the orbit."),
    ]
}

fn build(p) {
    // A wave that is a quarter ahead is a cosine.
    let circle = vec2(wave(1, p.period, 0.25), wave(1, p.period));
    let heading = if p.face { tween(90, 450, p.period).looped() } else { 0 };
    p.clip.transform(circle * p.radius, heading)
}
