//! Follows a moving point as if on a spring: late, and with a little overshoot.
//! Keywords: lag, overshoot, follow through, elastic

fn inputs() {
    [
        point("target").unit("px").doc("The point to follow."),
        seconds("swing", 0.5).range(0.02, 60).doc("How long one swing of the spring takes."),
        integer("damping", 40).range(10, 100).unit("%").doc("At 100 it does not overshoot."),
    ]
}

fn output() { "vec2" }

// Nothing carries over between samples, so a spring cannot be stepped along. But its position is a
// weighted average of where the target has been, and the weights are its answer to one tap.
fn build(p) {
    let decay = p.damping / 100;
    // A control has no past to look back on, so there the spring needs a memory.
    if p.target.live {
        return p.target.smooth(p.swing, 1 - decay);
    }
    let ring = sqrt(max(1 - decay * decay, 0.0001));
    let step = p.swing / 16;
    let sum = vec2(0, 0);
    let total = 0;
    // The first tap weighs nothing, but keeps the target's keys at the playhead.
    for tap in 0..ceil(14 / decay) {
        let angle = tap * TAU / 16;
        let weight = exp(-decay * angle) * sin(ring * angle);
        // A loop is shifted, so that it stays a pure loop; anything else waits.
        sum += p.target.offset(-tap * step) * weight;
        total += weight;
    }
    sum / total
}
