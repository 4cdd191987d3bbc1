//! Shakes a picture. The shake dies away, or else loops.
//! Keywords: screen shake, jolt, impact, quake

fn inputs() {
    [
        picture("clip").doc("The picture."),
        number("strength", 8).unit("px").doc("How far it jumps."),
        seconds("duration", 0.5).doc("How long it shakes, or one round of the loop."),
        integer("jolts", 12).range(1, 1000).doc("How often it changes course in that time."),
        toggle("fade", true).doc("Whether it dies away."),
        integer("seed", 0).doc("Another number gives another shake."),
    ]
}

fn build(p) {
    let jolts = p.jolts;
    let seed = p.seed;
    // Noise with a period ends where it began.
    let jitter = tween(0, jolts, p.duration).map(|x| vec2(noise(x, seed, jolts), noise(x, seed + 0.5, jolts)));
    let offset = if p.fade { jitter * tween(1, 0, p.duration, "quad_in") } else { jitter.looped() };
    p.clip.transform(offset * p.strength)
}
