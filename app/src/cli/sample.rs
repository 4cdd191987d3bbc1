//! A node's values as JSON.

use flipwire_graph::{
    Anchor, Anim, Animatable, DrawList, MarkerError, Paint, Picture, Quad, SampleError, Sampler, Time, Value,
    Wire,
};
use serde_json::{Value as Json, json};

use super::{error::CliError, loaded::Loaded, tell};

#[derive(Debug, thiserror::Error)]
#[error("`{wire}`: {source}")]
struct NoMarkers {
    wire: String,
    source: MarkerError,
}

pub(super) fn sample(loaded: &Loaded, wire: &str, times: &[Time]) -> Result<Json, CliError> {
    let value = loaded.compiled.value(wire).map_err(|error| loaded.blame(error))?;
    loaded.warn_about(Wire::new(wire).node);
    let constant = |json: Json| Ok(vec![json; times.len()]);
    let values = match value {
        Value::Number(clip) => each(clip, times, |number| Ok(json!(number))),
        Value::Vec2(clip) => each(clip, times, |vec2| Ok(json!([vec2.x, vec2.y]))),
        Value::Color(clip) => each(clip, times, |color| Ok(json!(color.0.map(tidy)))),
        Value::Path(clip) => each(clip, times, |path| Ok(json!(path.to_svg()))),
        Value::Picture(clip) => each(clip, times, |picture| quads(&picture)),
        Value::Text(text) | Value::File(text) => constant(json!(text)),
        Value::Toggle(on) => constant(json!(on)),
        Value::Time(time) => constant(json!(time.seconds())),
        other => return Err(CliError::Unprintable(other.ty())),
    };
    let cycle = value.length().cycle();
    let markers =
        value.markers().map_err(|source| loaded.blame(NoMarkers { wire: wire.to_owned(), source }))?;
    if let Value::Picture(clip) = value
        && let Some(warning) = clip.marker_span().ok().and_then(|end| clip.marker_warning(Time::ZERO, end))
    {
        tell(warning.severity, loaded.in_file(warning));
    }
    let mut answer = json!({
        "type": value.ty().name(),
        "duration": value.length().finite().map_or(json!("endless"), |duration| json!(duration.seconds())),
        "intro": cycle.map(|cycle| cycle.intro.seconds()),
        "period": cycle.map(|cycle| cycle.period.seconds()),
        "markers": markers.iter().map(|marker| json!({ "name": *marker.name, "at": marker.at.seconds() })).collect::<Json>(),
        "values": values.map_err(|error| loaded.blame(error))?,
    });
    if let Value::Picture(clip) = value {
        let found = each(clip, times, |picture| anchors(&picture)).map_err(|error| loaded.blame(error))?;
        if found.iter().any(|anchors| anchors.get(0).is_some()) {
            answer["anchors"] = found.into();
        }
    }
    Ok(answer)
}

fn anchors(picture: &Picture) -> Result<Json, SampleError> {
    let describe = |Anchor { name, position, angle, .. }| json!({ "name": *name, "position": [position.x, position.y], "angle": angle });
    Ok(picture.anchors()?.into_iter().map(describe).collect())
}

fn each<T: Animatable>(
    clip: &Anim<T>,
    times: &[Time],
    to_json: impl Fn(T) -> Result<Json, SampleError>,
) -> Result<Vec<Json>, SampleError> {
    let mut sampler = Sampler::default();
    times.iter().map(|&time| to_json(sampler.sample(clip, time)?)).collect()
}

fn quads(picture: &Picture) -> Result<Json, SampleError> {
    let mut list = DrawList::default();
    list.fill(picture)?;
    Ok(list.quads().iter().map(quad).collect())
}

fn quad(quad: &Quad) -> Json {
    let mut uvs = quad.uvs.map(|uv| uv.map(tidy));
    let mut image = None;
    if let Paint::Image { bitmap, cell, source, .. } = quad.texture.paint() {
        let in_image = |uv: [f64; 2], axis: usize| {
            (f64::from(cell.origin[axis]) + uv[axis] * f64::from(cell.size[axis]))
                / f64::from(bitmap.size()[axis])
        };
        uvs = uvs.map(|uv| [in_image(uv, 0), in_image(uv, 1)]);
        image = source.as_ref();
    }
    json!({ "corners": quad.corners.map(|corner| [corner.x, corner.y]), "uvs": uvs, "image": image })
}

/// Widens without the noise digits: 0.1 stays 0.1.
fn tidy(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
