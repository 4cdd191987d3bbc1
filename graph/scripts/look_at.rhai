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
    let aim = p.pose.zip(p.target, |pose, target| pose.aimed(bone, target).rotation_of(bone) - pose.rotation_of(bone));
    let wanted = aim - p.pose.zip(p.facing, |pose, facing| turn_to_face(pose.at_rest(), bone, facing));
    let turn = wanted.zip(p.limit, |turn, limit| clamp(shorter_way(turn), -limit, limit));
    p.pose.zip(turn, |pose, turn| pose.turned(bone, turn))
}

// The turn that would point the bone where the face does. A head's bone often points up.
fn turn_to_face(rest, bone, facing) {
    let angle = rest.angle_of(bone);
    let is_mirrored = shorter_way(rest.turned(bone, 10).angle_of(bone) - angle) < 0;
    if is_mirrored { angle - facing } else { facing - angle }
}

fn shorter_way(degrees) {
    degrees - 360 * round(degrees / 360)
}
