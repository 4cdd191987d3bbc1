//! Swings copies of a picture round a point.

fn inputs() {
    [picture("clip"), number("reach", 20).range(0, 64).unit("px"), color("tint", "gold"), integer("count", 3), seconds("period", 2), toggle("fades", true), choice("way", ["on", "back"])]
}

fn build(p) {
    let copies = [];
    for index in 0..p.count {
        let share = index / p.count;
        let round = anim(p.period, |t| vec2(cos((t / 2 + share) * TAU), sin((t / 2 + share) * TAU)));
        let way = if p.way == "back" { round.reverse() } else { round };
        let opacity = way.map(|at| if p.fades { 0.75 + at.y / 4 } else { 1 });
        copies.push(node("transform", #{ clip: p.clip, position: way.ease("sine_in_out") * p.reach, tint: p.tint, opacity: opacity }));
    }
    concat([stack(copies), stack(copies).stretch(1 / 2)]).looped()
}
