//! Plots a clip of numbers over four seconds, with a dot that plays it. The line is grey once the clip has ended.

const SECONDS = 4;
const WIDTH = 320;
const HEIGHT = 28;

fn inputs() {
    [
        number("clip"),
        text("label", "a"),
        integer("row", 0),
        color("ink", color("#6cb6ff")),
        number("marks", -1).doc("The time of a marker to show."),
        number("every", 100).doc("How often that marker comes round."),
    ]
}

fn place(seconds, value) {
    vec2(seconds / global::SECONDS * global::WIDTH, -value * global::HEIGHT)
}

fn upright(x, color) {
    let top = -global::HEIGHT;
    quad([vec2(x, top), vec2(x + 1, top), vec2(x + 1, 0), vec2(x, 0)]).tinted(color)
}

fn build(p) {
    let ink = p.ink.at(0);
    let grey = color("#555b6b");
    let marks = [];
    for second in 0..=global::SECONDS {
        marks.push(upright(place(second, 0).x, color("#2e3342")));
    }
    for step in 0..=960 {
        let seconds = step / 960 * global::SECONDS;
        let has_ended = seconds > p.clip.duration;
        marks.push(disc(place(seconds, p.clip.at(seconds)), 1).tinted(if has_ended { grey } else { ink }));
    }
    let marker = p.marks.at(0);
    while marker >= 0 && marker <= global::SECONDS {
        marks.push(upright(place(marker, 0).x, color("#ff7b72")));
        marker += p.every.at(0);
    }
    let dot = anim(global::SECONDS, |t| disc(place(t, p.clip.at(t)), 4));
    let label = text(#{ text: p.label, size: 12, color: ink, pivot: vec2(0, 1) });
    stack([still(mesh(marks)), label.transform(vec2(0, -global::HEIGHT - 5)), dot.looped()])
        .transform(vec2(12, 54 + 56 * p.row))
}
