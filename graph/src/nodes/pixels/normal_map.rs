//! Normals for a game's 2D lights.

use super::{NodeSpec, filter, number_port};
use crate::{
    Anim, Diagnostic, Filter, Picture,
    kernel::{Extent, Real, Rgba, Shader, Source, Xy, pixel},
    nodes::layers,
};

/// A blur reaches three standard deviations, so this one rounds the picture off within its bevel.
const DEVIATION_OF_BEVEL: f64 = 1.0 / 3.0;
/// The blur has only 256 levels, so its slope is taken across this share of the bevel each way.
const STEP_OF_BEVEL: f64 = 1.0 / 6.0;

pub(in crate::nodes) fn normal_map() -> NodeSpec {
    let ports = [
        number_port("depth", 4.0, "How high white stands above black. Below 0 it is sunken.").unit("px"),
        number_port("bevel", 0.0, "How far in from its edge the picture is rounded off.")
            .at_least(0.0)
            .unit("px"),
    ];
    let doc =
        "Gives the normals that a game's 2D lights need, with green up. A pixel's height is its brightness.";
    filter("normal_map", doc, ports, |node, clip| {
        clip.normals(&node.get("depth")?, &layers::reach(node, "bevel")?)
    })
    .with_keywords(&["bump", "lighting", "emboss", "height", "bevel"])
}

impl Anim<Picture> {
    /// As the node `normal_map`.
    #[doc(hidden)]
    pub fn normals(&self, depth: &Anim<f64>, bevel: &Anim<f64>) -> Result<Self, Diagnostic> {
        let mut shader = Shader::default();
        let own = Source::OWN.color();
        let height = own.brightness();
        // A clear neighbour counts as level, so that a tile has no rim.
        let mut slope = slope(&1.0.into(), |at| {
            let color = Source::OWN.color_at(at);
            color.alpha().is_above(0.0).select(color.brightness(), &height)
        });
        if bevel.constant() != Some(&0.0) {
            let blurred = |picture: Picture, bevel: f64| {
                picture.filtered(Filter::Silhouette { spread: 0.0, blur: bevel * DEVIATION_OF_BEVEL })
            };
            let shape = shader.picture(&self.zip(bevel, blurred)).map_err(Diagnostic::error)?;
            let step = (shader.number(bevel) * STEP_OF_BEVEL).max(1.0);
            // The blurred shape is half opaque at the edge.
            let rounding = |at: &Xy| shape.color_at(at).alpha() * 2.0 - 1.0;
            let share = rounding(&pixel::position()).saturated();
            slope = slope.zip(&self::slope(&step, rounding), |own, of_edge| own * &share + of_edge * &height);
        }
        let depth = shader.number(depth);
        let tilt = slope.map(|along| along * &depth);
        let half = (tilt.dot(&tilt) + 1.0).sqrt().reciprocal() * 0.5;
        let color = Rgba([-tilt.x() * &half + 0.5, tilt.y() * &half + 0.5, half + 0.5, own.alpha().clone()]);
        shader.filter(
            self,
            &color,
            &bevel.map(|bevel| Extent { draws: 0.0, reads: 1.0 + bevel * STEP_OF_BEVEL }),
        )
    }
}

/// How fast a height rises along each axis, measured `step` to either side.
fn slope(step: &Real, height: impl Fn(&Xy) -> Real) -> Xy {
    let here = pixel::position();
    let rate = (step * 2.0).reciprocal();
    Xy([Xy::new(step, 0.0), Xy::new(0.0, step)]
        .map(|way| (height(&here.plus(&way)) - height(&here.minus(&way))) * &rate))
}
