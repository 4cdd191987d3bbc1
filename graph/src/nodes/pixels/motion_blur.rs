//! Averages a picture over a short time.

use super::{NodeSpec, Port, filter};
use crate::{
    Anim, Cycle, Diagnostic, Length, Picture, Time, TimeError,
    anim::{Depends, Parts},
    diagnostic::OnPort,
    kernel::{Rgba, Shader},
    limits,
};

/// One pass averages this many pictures.
const GROUP: usize = limits::KERNEL_PICTURES.max() as usize - 1;

pub(in crate::nodes) fn motion_blur() -> NodeSpec {
    let ports = [
        Port::seconds("shutter", "How long a time it averages, centred on now.")
            .default("1/30")
            .at_least(0.0),
        Port::integer("samples", "How many instants it draws.").default(8).range(1.0, (GROUP * GROUP) as f64),
    ];
    let doc = "Smears whatever moves, as a camera does. What a control moves stays sharp.";
    filter("motion_blur", doc, ports, |node, clip| {
        let shutter: Time = node.get("shutter")?;
        let samples: u32 = node.get("samples")?;
        if clip.length() == Length::STILL || shutter.is_zero() || samples == 1 {
            return Ok(clip.clone());
        }
        let length = blurred_length(clip.length(), shutter).on("shutter")?;
        let shift = |index: u32| shutter.seconds() * ((f64::from(index) + 0.5) / f64::from(samples) - 0.5);
        let instants: Vec<_> = (0..samples).map(|index| (shifted(clip, shift(index), length), 1.0)).collect();
        if instants.len() <= GROUP {
            return averaged(clip, &instants);
        }
        let groups =
            instants.chunks(GROUP).map(|group| Ok((averaged(&Anim::empty(), group)?, group.len() as f64)));
        averaged(clip, &groups.collect::<Result<Vec<_>, Diagnostic>>()?)
    })
    .with_keywords(&["smear", "shutter", "speed", "streak"])
}

/// A loop repeats only once the shutter has left its intro behind.
fn blurred_length(length: Length, shutter: Time) -> Result<Length, TimeError> {
    match length.cycle() {
        Some(Cycle { intro, .. }) if !intro.is_zero() => length.shifted(shutter.times(Time::new(1, 2)?)?),
        _ => Ok(length),
    }
}

/// Before its start, a loop with no intro shows its end.
fn shifted(clip: &Anim<Picture>, seconds: f64, length: Length) -> Anim<Picture> {
    let period = length.cycle().filter(|cycle| cycle.intro.is_zero()).map(|cycle| cycle.period.seconds());
    let seconds = period.map_or(seconds, |period| seconds.rem_euclid(period));
    let mut parts = Parts::reading(Depends::TIME);
    let part = parts.add_untimed(clip);
    Anim::sampling(length, parts, move |at, sampler| part.evaluate(at.warped(seconds, 1.0), sampler))
}

/// The mean of some pictures by their weights, with the frame, the anchors and the markers of `clip`.
fn averaged(clip: &Anim<Picture>, weighted: &[(Anim<Picture>, f64)]) -> Result<Anim<Picture>, Diagnostic> {
    let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
    let mut shader = Shader::default();
    let mut sum = Rgba::from(crate::Color::CLEAR);
    for (picture, weight) in weighted {
        let pixel = shader.picture(picture).on("samples")?.pixel();
        sum = sum.zip(&Rgba([0, 1, 2, 3].map(|index| pixel.byte(index))), |sum, level| {
            level * (weight / total / 255.0) + sum
        });
    }
    Ok(clip.zip(&shader.links(&sum.straightened())?, Picture::standing_for))
}
