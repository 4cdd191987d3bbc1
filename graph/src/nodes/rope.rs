//! A picture bent along a chain of physical bones.

use kurbo::{Rect, Vec2};

use super::{Category, FAR, Meaning, NUMBER, NodeSpec, PATH, PICTURE, Port, TOGGLE, VEC2};
use crate::{
    Anim, Diagnostic, Ended, Mix, Path, Picture, Texture, Time, Value,
    diagnostic::OnPort,
    limits,
    path::degrees,
    rope::{Recording, Rope},
    spec::Build,
};

/// A loop that needs more than this to close will show it.
const VISIBLE_ERROR_PIXELS: f64 = 2.0;
/// The give that a rope gets when its pins would otherwise tear it.
const FORCED_STRETCH: f64 = 0.02;
const BARE_THICKNESS: f64 = 4.0;

pub(super) fn rope() -> NodeSpec {
    let outputs =
        [("picture", PICTURE), ("point", VEC2), ("angle", NUMBER), ("path", PATH), ("tilt", NUMBER)];
    let doc = "Bends a picture along a chain of physical bones: a fish, a cord, a bridge, a pendulum. It lasts \
               `duration`. To hang a picture on it, wire `point` and `tilt`, which is `angle` less 90°, into a \
               `transform`. It is simulated ahead of time; a `chain` reacts to a player.";
    NodeSpec::with_outputs("rope", Category::Motion, doc, ports(), &outputs, build)
        .without_box()
        .with_live_twin("chain")
        .with_keywords(&["cord", "physics", "tail", "tentacle", "hair", "pendulum"])
}

fn ports() -> Vec<Port> {
    let number = |name, doc| Port::setting(name, NUMBER, doc);
    let thickness =
        "How thick and heavy the bones are. A list shapes them from tip to tip. Unset, the picture's height.";
    let stretch = "How much longer it gets under its own weight; 0.5 is half as long again. Above 0, joints are springs.";
    let colliders =
        "Shapes that it cannot pass: an ellipse is round, and anything else a box. They may move and turn.";
    vec![
        Port::animated(
            "clip",
            PICTURE,
            "The picture; its width runs along the rope. Unset, a white line of its `thickness`.",
        ),
        Port::animated("start", VEC2, "Where the first tip is laid, and held if pinned.")
            .default([0, 0])
            .unit("px")
            .handle(Meaning::Position, "Rope start"),
        Port::animated("end", VEC2, "Where the last tip is laid, and held if pinned.")
            .default([200, 0])
            .unit("px")
            .handle(Meaning::Position, "Rope end"),
        Port::setting("pin_start", TOGGLE, "Whether the first tip follows `start`.").default(true),
        Port::setting("pin_end", TOGGLE, "Whether the last tip follows `end`.").default(false),
        Port::seconds("release", "When the pin at `end` lets go. Unset, never.").at_least(0.0),
        number("length", "Unset, the distance from `start` to `end`. A longer rope sags.")
            .range(0.0, FAR)
            .unit("px"),
        Port::seconds("duration", "How long to simulate.").default(3).at_least(0.0),
        Port::setting("loop", TOGGLE, "Whether it settles first, and then repeats every `duration`.")
            .default(false),
        Port::integer("bones", "How many rigid pieces.").default(18).at_least(1.0),
        Port::integer("points", "How many points the picture is bent at.").default(40).at_least(2.0),
        number("thickness", thickness).range(0.0, FAR).unit("px").list(),
        number("angle_limit", "The most that one joint bends. Unset, any amount.")
            .range(0.0, 180.0)
            .unit("°"),
        number("stretch", stretch).default(0).range(0.0, 100.0),
        number("stiffness", "How hard it pulls itself into the shape that `bend` gives.")
            .default(0)
            .range(0.0, 1.0),
        Port::animated("bend", NUMBER, "The curl of a stiff rope, from tip to tip: its muscle.")
            .default(0)
            .range(-720.0, 720.0)
            .unit("°"),
        Port::setting("gravity", VEC2, "Its pull.").default([0, 2000]).range(-FAR, FAR).unit("px/s²"),
        Port::animated("wind", VEC2, "A push that adds to gravity.").default([0, 0]).unit("px/s²"),
        number("drag", "How quickly the air slows it, each second.").default(0.6).range(0.0, 1000.0),
        number("floor", "The y of the ground. Unset, there is none.")
            .range(-FAR, FAR)
            .unit("px")
            .handle(Meaning::Level, "Floor"),
        Port::animated("colliders", PICTURE, colliders).list().means(Meaning::Colliders),
        number("friction", "How much it grips what it touches.").default(1).range(0.0, 100.0),
        number("bounce", "How much speed it keeps when it hits something.").default(0.06).range(0.0, 1.0),
        number("along", "Where `point`, `angle` and `tilt` are read, from 0 at the first tip to 1.")
            .default(1)
            .range(0.0, 1.0),
    ]
}

fn build(node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let duration: Time = node.get("duration")?;
    let along: f64 = node.get("along")?;
    let points: u32 = node.get("points")?;
    limits::QUADS.check(points).on("points")?;
    let mut rope = describe(node)?;
    mend(&mut rope, node)?;
    let recording = Recording::simulate(&rope, node.context.sampler(&node.cancel))?;
    if recording.closing_error > VISIBLE_ERROR_PIXELS {
        let error = recording.closing_error;
        node.warn("loop", format!("the rope does not settle into a loop, and was bent {error:.1} px to close it; more `drag` helps"));
    }

    let spine = node.baked(&Anim::from_fn(duration, move |seconds| recording.at(seconds))?);
    let skin: Option<Anim<Picture>> = node.optional("clip")?;
    let bare_widths = skin.is_none().then(|| rope.thickness.clone());
    let line = Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 1.0, 1.0));
    let skin = skin.unwrap_or(Anim::still(line)).trim(Time::ZERO, duration)?;
    let dressed = spine.zip(&skin, move |spine, skin| {
        skin.bent(points, |along| Some(read_at(bare_widths.as_ref()?, along)), |along| spine.at(along))
    });
    let outputs: [Value; 5] = [
        dressed.counted().into(),
        spine.map(move |spine| spine.at(along).0.to_vec2()).into(),
        spine.map(move |spine| degrees(spine.at(along).1)).into(),
        spine.map(|spine| Path::new(spine.path())).into(),
        spine.map(move |spine| degrees(-spine.at(along).1.turn_90())).into(),
    ];
    Ok(outputs
        .map(|output| if rope.loops { crate::value::map_clip!(output, |clip| clip.looped()) } else { output })
        .into())
}

fn describe(node: &Build) -> Result<Rope, Diagnostic> {
    let ends: [Anim<Vec2>; 2] = [node.get("start")?, node.get("end")?];
    let length =
        node.optional("length")?.unwrap_or((node.read(&ends[1], 0.0)? - node.read(&ends[0], 0.0)?).length());
    if length < 0.01 {
        return Err(Diagnostic::error("the rope has no length; set one, or move `start` and `end` apart")
            .on("length"));
    }
    Ok(Rope {
        ends,
        length,
        is_pinned: [node.get("pin_start")?, node.get("pin_end")?],
        release: node.optional("release")?.map(Time::seconds),
        thickness: thickness(node)?,
        limit_radians: node.optional("angle_limit")?.filter(|limit| *limit < 180.0).map(f64::to_radians),
        stretch: node.get("stretch")?,
        stiffness: node.get("stiffness")?,
        bend: node.get("bend")?,
        gravity: node.get("gravity")?,
        wind: node.get("wind")?,
        drag: node.get("drag")?,
        floor: node.optional("floor")?,
        colliders: Anim::stack(node.list("colliders")?, Ended::Hold)?,
        friction: node.get("friction")?,
        bounce: node.get("bounce")?,
        duration: node.get::<Time>("duration")?.seconds(),
        loops: node.get("loop")?,
    })
}

/// The list, spread over the bones.
fn thickness(node: &Build) -> Result<Vec<f64>, Diagnostic> {
    let bones: u32 = node.get("bones")?;
    limits::BONES.check(bones).on("bones")?;
    let mut profile: Vec<f64> = node.list("thickness")?;
    if profile.is_empty() {
        profile.push(
            node.optional::<Picture>("clip")?
                .and_then(|skin| skin.frame())
                .map_or(BARE_THICKNESS, |frame| frame.height().min(FAR)),
        );
    }
    let share = |bone: u32| if bones == 1 { 0.5 } else { f64::from(bone) / f64::from(bones - 1) };
    Ok((0..bones).map(|bone| read_at(&profile, share(bone))).collect())
}

/// The value at a share of the way through a list that is not empty.
fn read_at(profile: &[f64], share: f64) -> f64 {
    let last = profile.len() - 1;
    let position = last as f64 * share;
    profile[position as usize].mix(profile[last.min(position as usize + 1)], position.fract())
}

/// Refuses, or gives way to, what no rope could do.
fn mend(rope: &mut Rope, node: &mut Build) -> Result<(), Diagnostic> {
    if rope.loops && rope.duration == 0.0 {
        return Err(Diagnostic::error("a loop needs a duration above 0").on("duration"));
    }
    if rope.loops && rope.release.is_some() {
        return Err(Diagnostic::error(
            "a pin that lets go cannot loop; turn `loop` off, and use a `loop` node",
        )
        .on("release"));
    }
    if rope.is_pinned == [true; 2] && rope.stretch == 0.0 {
        let span = rope.widest_span(node.context.sampler(&node.cancel))?;
        if span > rope.length * 1.01 {
            node.warn("length", format!("the pins get {span:.0} px apart, which is longer than the rope; raise `length` or `stretch`"));
            rope.stretch = FORCED_STRETCH;
        }
    }
    for (index, port) in
        ["start", "end"].into_iter().enumerate().filter(|(index, _)| rope.loops && rope.is_pinned[*index])
    {
        let jump =
            (node.read(&rope.ends[index], rope.duration)? - node.read(&rope.ends[index], 0.0)?).length();
        if jump > VISIBLE_ERROR_PIXELS {
            node.warn(
                port,
                format!("the pin ends {jump:.0} px from where it began; make it repeat every `duration`"),
            );
        }
    }
    Ok(())
}
