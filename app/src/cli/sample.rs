//! A node's values as JSON.

use flipwire_graph::{Anchor, MarkerError, Picture, SampleError, Sampler, Time, Value, Wire};
use serde_json::{Value as Json, json};

use super::{error::CliError, loaded::Loaded, tell};

#[derive(Debug, thiserror::Error)]
#[error("`{wire}`: {source}")]
struct NoMarkers {
    wire: String,
    source: MarkerError,
}

pub(super) fn sample(
    loaded: &Loaded,
    wire: &str,
    times: &[Time],
    take: Option<&str>,
) -> Result<Json, CliError> {
    let value = loaded.compiled.value(wire).map_err(|error| loaded.blame(error))?;
    let is_live = value.is_live();
    let take =
        take.map(|name| loaded.compiled.take(name)).transpose().map_err(|error| loaded.blame(error))?;
    let no_markers = |source| loaded.blame(NoMarkers { wire: wire.to_owned(), source });
    let value = &take.map_or_else(|| Ok(value.clone()), |take| value.under(&take)).map_err(no_markers)?;
    loaded.warn_about(Wire::new(wire).node);
    let mut sampler = Sampler::default();
    let values: Result<Vec<Json>, _> = times.iter().map(|&time| value.printed(&mut sampler, time)).collect();
    let cycle = value.length().cycle();
    let values = values.map_err(|error| loaded.blame(error))?;
    let markers = value.markers().map_err(no_markers)?;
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
        "values": values,
    });
    if is_live {
        answer["live"] = true.into();
    }
    if let Value::Picture(clip) = value {
        let found = times.iter().map(|&time| anchors(&sampler.sample(clip, time)?));
        let found = found.collect::<Result<Vec<_>, _>>().map_err(|error| loaded.blame(error))?;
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
