//! Turns a head or an eye towards a point, as far as a neck would let it.
//! Keywords: aim, gaze, head, follow the pointer, rig

fn inputs() {
    [
        pose("pose").means("passes").doc("The pose."),
        text("bone").means("bone").doc("The bone that looks."),
        point("target", vec2(100, 0)).unit("px").doc("What it looks at, in rig space."),
        number("facing", 0).unit("°").doc("Which way the face points at rest, clockwise from the right."),
        number("limit", 45).range(0, 180).unit("°").doc("The furthest that it turns, either way."),
    ]
}

fn output() { "pose" }

fn build(p) {
    if p.bone == "" {
        return p.pose;
    }
    let bone = p.bone;
    let wanted = p.pose.zip(p.target, |pose, target| turn_towards(pose, bone, target)) - p.facing;
    // It goes the shorter way round.
    let turn = wanted.zip(p.limit, |turn, limit| clamp(turn - 360 * round(turn / 360), -limit, limit));
    p.pose.zip(turn, |pose, turn| pose.turned(bone, turn))
}

// How far the bone must turn if the face points right at rest. The bone itself need not: a head's often points up.
fn turn_towards(pose, bone, target) {
    pose.aimed(bone, target).rotation_of(bone) - pose.rotation_of(bone) + pose.at_rest().angle_of(bone)
}
