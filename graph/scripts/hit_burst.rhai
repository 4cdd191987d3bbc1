//! A burst of sparks, for a hit or a pickup.
//! Keywords: impact, pickup, burst, sparks, explosion

fn inputs() {
    [
        integer("sparks", 10).range(1, 500).doc("How many."),
        number("radius", 60).unit("px").doc("How far they fly."),
        seconds("duration", 0.4).doc("How long they last."),
        color("color", "gold").doc("Their colour."),
        integer("seed", 0).doc("Another number gives another burst."),
    ]
}

fn build(p) {
    let sparks = p.sparks;
    let seed = p.seed;
    let burst = tween(0, 1, p.duration).zip(p.radius, |done, radius| {
        let quads = [disc(vec2(0, 0), radius * 0.3 * max(1 - 3 * done, 0))];
        for spark in 0..sparks {
            let way = direction((spark + random(seed, spark) * 0.6) * 360 / sparks);
            let reach = radius * mix(0.6, 1, random(seed + 0.5, spark));
            // The tail catches up with the head, so each spark thins to nothing.
            let head = way * reach * curve("quart_out", done);
            let tail = way * reach * curve("quad_in_out", done);
            let belly = mix(tail, head, 0.7);
            let side = way.rotated(90) * radius * 0.07 * (1 - done);
            quads.push(quad([tail, belly - side, head, belly + side]));
        }
        quads
    });
    burst.transform(#{ tint: p.color })
}
