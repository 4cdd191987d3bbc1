//! Blinks a picture, as after a hit. It ends on the picture showing.
//! Keywords: invincible, strobe, hurt, flicker

fn inputs() {
    [
        picture("clip").doc("The picture."),
        seconds("period", 0.2).doc("How long one blink takes, off and on."),
        integer("times", 4).range(1, 1000).doc("How many blinks."),
        color("flash", "transparent").doc("What tints it while it is off."),
    ]
}

fn build(p) {
    let blink = concat([p.flash, color("white")], p.period / 2);
    p.clip.transform(#{ tint: blink.looped(p.times) })
}
