//! Bobs a picture up and down. This comment is the node's help text.

fn inputs() {
    [
        picture("clip").doc("The picture."),
        number("height", 8).range(0, 200).unit("px").doc("How far it bobs."),
    ]
}

// Runs once for each change, and gives the node's clip.
fn build(p) {
    let lift = anim(1, |t| vec2(0, sin(t * TAU))).looped();
    p.clip.transform(#{ position: lift * p.height })
}
