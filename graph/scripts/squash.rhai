//! Squashes and stretches a picture, as on landing. It keeps its area, and wobbles to rest about its pivot.
//! Keywords: land, jelly, squish, bounce, stretch

fn inputs() {
    [
        picture("clip").doc("The picture. Put its pivot at its feet."),
        number("amount", 0.4).range(-0.9, 0.9).doc("How flat it gets at first."),
        seconds("duration", 0.6).doc("How long it takes to settle."),
        integer("wobbles", 2).range(1, 100).doc("How often it springs back."),
    ]
}

fn build(p) {
    let wobbles = p.wobbles;
    let spring = tween(0, 1, p.duration).map(|done| cos(done * wobbles * TAU) * (1 - done) ** 2);
    let height = 1 - spring * p.amount;
    p.clip.transform(#{ scale: vec2(1 / height, height) })
}
