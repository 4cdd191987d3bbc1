//! A pen that writes: from a path or text, or from a byte code.

use std::sync::Arc;

use kurbo::BezPath;

use super::{COLOR, Category, NUMBER, NodeSpec, PICTURE, Port, VEC2};
use crate::{
    Anim, Color, Diagnostic, PenCode, PenEncoding, PenVariant, Time, Type, Value,
    diagnostic::OnPort,
    ink::{Ink, PenSettings, Strokes, code, font},
    limits, path,
    spec::Build,
};

const VARIANTS: [(&str, PenVariant); 2] =
    [("konstantinos", PenVariant::Konstantinos), ("metavlitos", PenVariant::Metavlitos)];

const ENCODINGS: [(&str, PenEncoding); 2] =
    [("isidore", PenEncoding::Isidore), ("roxana", PenEncoding::Roxana)];

const OUTPUTS: [(&str, &[Type]); 2] = [("picture", PICTURE), ("pen", VEC2)];

pub(super) fn handwriting() -> NodeSpec {
    let doc = "Writes text or a path as a hand would. `pen` is the position of the nib.";
    NodeSpec::with_outputs("handwriting", Category::Motion, doc, handwriting_ports(), &OUTPUTS, write)
        .with_keywords(&["write", "signature", "draw on", "pen"])
}

fn handwriting_ports() -> Vec<Port> {
    let number = |name, doc| Port::setting(name, NUMBER, doc);
    vec![
        Port::setting("text", &[Type::Text], "What to write, with (0, 0) at its top left."),
        Port::setting(
            "path",
            &[Type::Path, Type::File],
            "Strokes to write in place of text: path data, or an SVG file.",
        ),
        number("size", "The height of a line of text.").default(64).at_least(0.0).unit("px"),
        number("slant", "How far text leans to the right.").default(8).range(-60.0, 60.0).unit("°"),
        number("speed", "How fast the pen goes on a straight; above 0.")
            .default(200)
            .at_least(0.0)
            .unit("px/s"),
        number("slowdown", "How much it slows in tight turns; 0 is not at all.")
            .default(0.5)
            .range(0.0, 100.0),
        Port::seconds("lift", "The pause between strokes.").default(0.1).at_least(0.0),
        Port::seconds("duration", "Speeds it all up or slows it down to take this long.").at_least(0.0),
        Port::animated("width", NUMBER, "The width of the line.").default(3).range(0.0, 4096.0).unit("px"),
        number("pressure", "How much the line thins on upstrokes and at its ends.")
            .default(0)
            .range(0.0, 1.0),
        Port::animated("color", COLOR, "The ink.").default("white"),
        number(
            "times",
            "When the pen reaches each point of `path`, in place of `speed`. Drawing in the editor sets it.",
        )
        .at_least(0.0)
        .unit("s")
        .list(),
    ]
}

fn write(node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let mut strokes = strokes(node)?;
    let own = || Time::new((strokes.seconds() * 1e6).round() as i64, 1_000_000);
    let duration = node.optional("duration")?.map_or_else(own, Ok).on("speed")?;
    strokes.fit(duration.seconds());

    let strokes = Arc::new(strokes);
    let width = node.get::<Anim<f64>>("width")?;
    node.findings.ink = Some(Ink::Strokes { strokes: strokes.clone(), width: width.clone() });
    let clock = Anim::from_fn(duration, |seconds| seconds)?;
    let paint = strokes.clone().painter(width.constant().copied());
    let look = width.zip(&node.get::<Anim<Color>>("color")?, |width, color| (width, color));
    Ok(vec![
        clock.zip(&look, move |seconds, (width, color)| paint(seconds, width, color)).counted().into(),
        clock.map(move |seconds| strokes.pen(seconds).to_vec2()).into(),
    ])
}

/// The strokes, timed by `speed` or `times`.
fn strokes(node: &mut Build) -> Result<Strokes, Diagnostic> {
    let settings = PenSettings {
        pixels_per_second: node.get("speed")?,
        slowdown: node.get("slowdown")?,
        lift_seconds: node.get::<Time>("lift")?.seconds(),
        pressure: node.get("pressure")?,
    };
    if settings.pixels_per_second == 0.0 {
        return Err(Diagnostic::error("must be above 0").on("speed"));
    }
    let outlines = outlines(node)?;
    let times = node.list::<f64>("times")?;
    let points = outlines.elements().len();
    if !times.is_empty() && (times.len() != points || !times.is_sorted()) {
        return Err(Diagnostic::error(format!(
            "needs a time for each of the path's {points} points, in order"
        ))
        .on("times"));
    }
    Ok(Strokes::new(&outlines, settings, &times)?)
}

fn outlines(node: &mut Build) -> Result<BezPath, Diagnostic> {
    match (node.optional("path")?, node.optional::<String>("text")?) {
        (Some(_), Some(text)) if !text.is_empty() => {
            Err(Diagnostic::error("set `path` or `text`, not both").on("text"))
        }
        (Some(Value::File(file)), _) => node.outlines("path", &file),
        (Some(_), _) => Ok(Arc::unwrap_or_clone(node.get("path")?)),
        (None, None) => Err(Diagnostic::error("type some text, or set `path`").on("text")),
        (None, Some(text)) => {
            limits::LETTERS.check(text.chars().count()).on("text")?;
            let (strokes, missing) = font::set(&text, node.get("size")?, node.get("slant")?);
            if !missing.is_empty() {
                let names: Vec<String> =
                    missing.iter().take(8).map(|c| format!("`{c}` (U+{:04X})", u32::from(*c))).collect();
                node.warn("text", format!("the font lacks {}; a box stands in", names.join(", ")));
            }
            if strokes.elements().is_empty() { Ok(strokes) } else { path::checked(strokes).on("text") }
        }
    }
}

pub(super) fn pen_code() -> NodeSpec {
    let ports = [
        Port::setting("bytes", &[Type::Text], "The code as hex digits; white space is ignored."),
        Port::setting("source", &[Type::File], "A file of raw bytes, in place of `bytes`."),
        Port::choice_of("encoding", &ENCODINGS, "How positions are stored."),
        Port::choice_of("variant", &VARIANTS, "How the brush's size is stored."),
        Port::animated("color", COLOR, "The ink.").default("white"),
    ];
    let doc =
        "Plays ISIDORE or ROXANA, byte codes for pen strokes on PICO-8. `pen` is the pixel last stamped.";
    NodeSpec::with_outputs("pen_code", Category::Motion, doc, ports, &OUTPUTS, |node| {
        let form = PenCode {
            encoding: node.chosen("encoding", &ENCODINGS)?,
            variant: node.chosen("variant", &VARIANTS)?,
        };
        let (port, bytes) = match (node.optional::<String>("bytes")?, node.optional::<String>("source")?) {
            (Some(hex), None) => ("bytes", from_hex(&hex).map_err(Diagnostic::error).on("bytes")?),
            (None, Some(file)) => ("source", node.bytes("source", &file)?),
            _ => return Err(Diagnostic::error("set either `bytes` or `source`").on("bytes")),
        };
        let decoded = code::decode(&bytes, form).map_err(Diagnostic::error).on(port)?;
        let stamps = Arc::new(decoded.stamps);
        let count = Anim::counter(&decoded.times, decoded.duration);
        node.findings.ink = Some(Ink::Stamps(stamps.clone()));
        let paint = stamps.clone().painter();
        Ok(vec![
            count.zip(&node.get("color")?, paint).counted().into(),
            count.map(move |count| stamps.pen(count)).into(),
        ])
    })
    .with_keywords(&["pico-8", "isidore", "roxana"])
}

#[derive(Debug, thiserror::Error)]
enum HexError {
    #[error("`{letter}`, at byte offset {offset}, is not a hex digit")]
    NotADigit { letter: char, offset: usize },
    #[error("the byte at offset {0} is cut off: it has only one hex digit")]
    CutOff(usize),
}

fn from_hex(text: &str) -> Result<Vec<u8>, HexError> {
    let digit = |(index, letter): (usize, char)| {
        letter.to_digit(16).ok_or(HexError::NotADigit { letter, offset: index / 2 })
    };
    let digits: Vec<u32> =
        text.chars().filter(|c| !c.is_whitespace()).enumerate().map(digit).collect::<Result<_, _>>()?;
    match digits.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|[high, low]| (high * 16 + low) as u8).collect()),
        (pairs, _) => Err(HexError::CutOff(pairs.len())),
    }
}
