//! Colours along a line from 0 to 1.

use super::{colors::ON_A_LEVEL, palettes};
use crate::{
    Color, Diagnostic, Port, Type, Widget,
    diagnostic::OnPort,
    kernel::{Real, Rgba, Shader, TINY},
    spec::Build,
};

pub(super) struct Ramp {
    /// Premultiplied, so that a fade to `transparent` does not pass through grey. There is at least one.
    colors: Vec<Rgba>,
    /// One for each colour, or none to spread them evenly.
    stops: Vec<Real>,
}

impl Ramp {
    pub(super) fn ports() -> [Port; 2] {
        let colors = Port::animated(
            "colors",
            &[Type::Color],
            "The ramp's colours. Empty, it runs from black to white.",
        );
        let stops = "Where each colour lies, from 0 to 1. Empty, they are spread evenly.";
        [
            Port { widget: Widget::Ramp, ..colors.list() },
            Port::setting("stops", &[Type::Number], stops).list().range(0.0, 1.0),
        ]
    }

    pub(super) fn of(node: &mut Build, shader: &mut Shader) -> Result<Self, Diagnostic> {
        let colors =
            palettes::colors(node, ["colors", "source"], &[Color([0.0, 0.0, 0.0, 1.0]), Color::WHITE])?;
        let stops: Vec<f64> = node.list("stops")?;
        if !stops.is_empty() && stops.len() != colors.len() {
            let count = colors.len();
            return Err(format!("needs a stop for each of the {count} colours, but has {}", stops.len()))
                .on("stops");
        }
        if let Some([earlier, later]) = stops.array_windows().find(|[earlier, later]| later < earlier) {
            return Err(format!("must not go back, but {later} comes after {earlier}")).on("stops");
        }
        Ok(Self {
            colors: colors.iter().map(|color| shader.color(color).premultiplied()).collect(),
            stops: stops.into_iter().map(|stop| shader.setting(stop)).collect(),
        })
    }

    /// It runs smoothly from each colour to the next.
    pub(super) fn at(&self, place: &Real) -> Rgba {
        let stop = |index| self.stop(index, self.colors.len() - 1);
        self.summed(self.colors[0].clone(), 1, |index| {
            let rate = (stop(index) - stop(index - 1)).max(TINY).reciprocal();
            ((place - stop(index - 1)) * rate).saturated()
        })
    }

    /// Each colour holds from its stop to the next.
    pub(super) fn band_at(&self, place: &Real) -> Rgba {
        self.summed(self.colors[0].clone(), 1, |index| {
            place.is_at_least(self.stop(index, self.colors.len()) - ON_A_LEVEL)
        })
    }

    /// As [`band_at`](Self::band_at), over and over, with edges that are `softness` wide.
    pub(super) fn repeated_band_at(&self, place: &Real, softness: &Real) -> Rgba {
        let half = softness * 0.5;
        let place = (place + &half).fract() - half;
        let last = self.colors[self.colors.len() - 1].clone();
        self.summed(last, 0, |index| {
            let start = if index == 0 { 0.0.into() } else { self.stop(index, self.colors.len()) };
            (&place - start).softly_positive(softness)
        })
    }

    /// From its first colour straight to its last.
    pub(super) fn ends_at(&self, share: &Real) -> Rgba {
        self.colors[0]
            .zip(&self.colors[self.colors.len() - 1], |first, last| first.mix(last, share))
            .straightened()
    }

    fn stop(&self, index: usize, parts: usize) -> Real {
        self.stops.get(index).cloned().unwrap_or_else(|| (index as f64 / parts as f64).into())
    }

    /// Adds to `start`, for each colour from `first` on, a `share` of its change from the one before.
    fn summed(&self, start: Rgba, first: usize, share: impl Fn(usize) -> Real) -> Rgba {
        let count = self.colors.len();
        let add = |sum: Rgba, index: usize| {
            let change =
                self.colors[index].zip(&self.colors[(index + count - 1) % count], |own, before| own - before);
            let share = share(index);
            sum.zip(&change, |sum, change| &share * change + sum)
        };
        (first..count).fold(start, add).straightened()
    }
}
