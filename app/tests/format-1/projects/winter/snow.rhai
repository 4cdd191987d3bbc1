//! Snow that falls and drifts over an area, in a perfect loop.

fn inputs() {
    [
        point("size", vec2(400, 300)).unit("px").doc("The area, from (0, 0)."),
        integer("flakes", 70).range(1, 2000).doc("How many."),
        seconds("period", 6).doc("How long the farthest flakes take to fall."),
    ]
}

fn flake(index, size, phase) {
    // A near flake is larger, and falls twice in a period. A whole number of falls keeps the loop closed.
    let near = if index % 3 == 0 { 2 } else { 1 };
    let fallen = fract(random(1, index) + phase * near);
    let sway = 8 * sin((fallen * 2 + random(2, index)) * TAU);
    let at = vec2(random(3, index) * size.x + sway, fallen * (size.y + 10) - 5);
    disc(at, near * mix(0.8, 1.4, random(4, index))).tinted(rgba(1, 1, 1, 0.45 * near))
}

fn build(p) {
    let flakes = p.flakes;
    tween(0, 1, p.period).looped().zip(p.size, |phase, size| {
        let all = [];
        for index in 0..flakes {
            all.push(flake(index, size, phase));
        }
        all
    })
}
