//! Makes the meshes of bent parts, and keeps them while their art and their bones stay the same.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use kurbo::{Line, Point, Rect};
use rustc_hash::FxHashMap;

use super::{Skin, SkinError, silhouette::Silhouette, weights::weigh};
use crate::{Picture, feature::with_feature};

/// The squares along the longer side of a grid.
const GRID_SQUARES: f64 = 12.0;
/// The fewest along the other, so that it can bend across too.
const MIN_GRID_SQUARES: f64 = 2.0;

/// What has been worked out for each still, by its art. An entry lasts while a puppet uses it, and so from one
/// compile to the next while a pose is being keyed.
#[derive(Clone, Default)]
pub(crate) struct Fits(Arc<Mutex<FxHashMap<u64, Weak<Fit>>>>);

/// A still, and what is known of its shape so far.
#[derive(Debug)]
pub(super) struct Fit {
    art: Picture,
    silhouette: OnceLock<Silhouette>,
    unweighted: OnceLock<Skin>,
    /// For the bones that it was last asked about.
    weighted: Mutex<Option<(Vec<Line>, Arc<Skin>)>>,
}

impl Fits {
    pub(super) fn of(&self, art: &Picture) -> Arc<Fit> {
        let key = art.shape_hash();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let fit = Arc::new(Fit {
                art: art.clone(),
                silhouette: OnceLock::new(),
                unweighted: OnceLock::new(),
                weighted: Mutex::default(),
            });
            known.retain(|_, fit| fit.strong_count() > 0);
            known.insert(key, Arc::downgrade(&fit));
            fit
        })
    }
}

impl Fit {
    pub(super) fn silhouette(&self) -> &Silhouette {
        self.silhouette.get_or_init(|| Silhouette::of(&self.art))
    }

    /// A mesh round all that is not clear, for bones that lie so at rest.
    pub(super) fn skin(&self, bones: &[Line]) -> Result<Arc<Skin>, SkinError> {
        let mut weighted = self.weighted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, skin)) = weighted.as_ref().filter(|(known, _)| known == bones) {
            return Ok(skin.clone());
        }
        let silhouette = self.silhouette();
        let unweighted: Result<&Skin, SkinError> = with_feature!(
            "fitting",
            Ok(self.unweighted.get_or_init(|| super::triangulate::triangulate(silhouette)))
        );
        let unweighted = unweighted?;
        let skin = Arc::new(self.weighed(unweighted.clone(), bones));
        *weighted = Some((bones.to_vec(), skin.clone()));
        Ok(skin)
    }

    pub(super) fn weighed(&self, skin: Skin, bones: &[Line]) -> Skin {
        let silhouette = self.silhouette();
        Skin { weights: weigh(&skin, bones, silhouette.area(), Some(silhouette)), ..skin }
    }
}

/// The mesh of a picture that plays, and so has no one shape.
pub(super) fn grid_over(area: Rect, bones: &[Line]) -> Skin {
    if !area.area().is_normal() {
        return Skin::default();
    }
    let side = area.size().max_side() / GRID_SQUARES;
    let [columns, rows] =
        [area.width(), area.height()].map(|span| (span / side).round().max(MIN_GRID_SQUARES) as u32);
    let point = |index: u32| {
        let across = f64::from(index % (columns + 1)) / f64::from(columns);
        let down = f64::from(index / (columns + 1)) / f64::from(rows);
        Point::new(area.x0 + area.width() * across, area.y0 + area.height() * down)
    };
    let halves = |square: u32| {
        let above = square + square / columns;
        let below = above + columns + 1;
        [[above, above + 1, below + 1], [above, below + 1, below]]
    };
    let points = (0..(columns + 1) * (rows + 1)).map(point).collect();
    let grid =
        Skin { points, triangles: (0..columns * rows).flat_map(halves).collect(), weights: Vec::new() };
    Skin { weights: weigh(&grid, bones, area.area(), None), ..grid }
}
