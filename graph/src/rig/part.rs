//! One picture of a puppet, and how it follows its bones.

use std::sync::Arc;

use kurbo::{Affine, Line, Point, Rect, Triangle};

use super::{
    Fits, Pose, Skin, SkinError,
    fit::{Fit, grid_over},
    skin::BoundSkin,
};
use crate::{
    Picture,
    anim::{Kind, Operation, Restyle},
    limits,
    picture::Surface,
};

/// One part of a `puppet`, as an editor needs to know it. [`Compiled::puppet_parts`](crate::Compiled::puppet_parts)
/// gives them.
#[derive(Debug)]
pub struct PuppetPart {
    bones: Vec<usize>,
    /// Of its art at the start.
    fit: Arc<Fit>,
    bend: Option<Bend>,
}

#[derive(Debug)]
struct Bend {
    skin: BoundSkin,
    /// Made once, if the art never changes.
    surface: Option<Arc<Surface>>,
    /// If the skin is a grid: what it covers, and the bones at rest, for art that later plays outside it.
    grid: Option<(Rect, Vec<Line>)>,
}

/// One part of a puppet in a game's player.
pub(crate) struct PlayerPart {
    pub(crate) art: Operation,
    pub(crate) binding: Operation,
    /// How many each quad of the art becomes.
    pub(crate) quads: usize,
    /// Bones, each with a point of rig space that it moves.
    pub(crate) pulls: Vec<(usize, Point)>,
}

impl PuppetPart {
    /// `art` is its first picture. With several bones and no `skin` of its own, it is given one.
    pub(crate) fn new(
        art: &Picture,
        is_still: bool,
        bones: Vec<usize>,
        skin: Option<Skin>,
        rest: &Pose,
        fits: &Fits,
    ) -> Result<Self, SkinError> {
        let fit = fits.of(art);
        let line = |bone: &usize| Line::new(rest.point_along(*bone, 0.0), rest.tip(*bone));
        let lines: Vec<Line> = bones.iter().map(line).collect();
        let mut grid = None;
        let skin = match skin {
            Some(own) if own.weights.is_empty() => {
                limits::AUTOMATIC_WEIGHTS.check(own.points.len() * lines.len())?;
                Arc::new(fit.weighed(own, &lines))
            }
            Some(own) => Arc::new(own),
            None if bones.len() < 2 => return Ok(Self { bones, fit, bend: None }),
            None if is_still => fit.skin(&lines)?,
            None => {
                let (area, lines) = grid.insert((art.extent().unwrap_or_default(), lines));
                Arc::new(grid_over(*area, lines))
            }
        };
        let skin = BoundSkin::new(skin, &bones);
        let surface = is_still.then(|| skin.surface(art));
        Ok(Self { bones, fit, bend: Some(Bend { skin, surface, grid }) })
    }

    /// The places of its bones among the skeleton's.
    pub fn bones(&self) -> &[usize] {
        &self.bones
    }

    /// Its mesh, whether that was written or fitted. A rigid part has none.
    pub fn skin(&self) -> Option<&Skin> {
        self.bend.as_ref().map(|bend| &*bend.skin.skin)
    }

    /// Whether its art is at a point of rig space, at rest. It is right to about a hundredth of the part's size.
    pub fn covers(&self, point: Point) -> bool {
        self.fit.silhouette().covers(point)
    }

    /// An upright rectangle that holds all that it [covers](Self::covers).
    pub fn bounds(&self) -> Rect {
        let silhouette = self.fit.silhouette();
        silhouette.to_rig.transform_rect_bbox(silhouette.limit)
    }

    /// Where a pose of the puppet's skeleton takes the points of its [skin](Self::skin).
    pub fn points_in(&self, pose: &Pose) -> Vec<Point> {
        self.bend
            .as_ref()
            .zip(self.moves_in(pose))
            .map_or_else(Vec::new, |(bend, moves)| bend.skin.moved(&moves))
    }

    /// Whether its art is at a point of rig space, in a pose of the puppet's skeleton.
    pub fn covers_in(&self, pose: &Pose, point: Point) -> bool {
        let Some(skin) = self.skin() else {
            let undone = |moves: Vec<Affine>| self.rigid_move(&moves).inverse() * point;
            return self.moves_in(pose).is_some_and(|moves| self.covers(undone(moves)));
        };
        let posed = self.points_in(pose);
        let covers = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| posed[corner as usize]);
            let whole = Triangle::new(a, b, c).area();
            let shares =
                [(b, c), (c, a), (a, b)].map(|(from, to)| Triangle::new(point, from, to).area() / whole);
            let at_rest = corners
                .iter()
                .zip(shares)
                .map(|(corner, share)| skin.points[*corner as usize].to_vec2() * share);
            shares.iter().all(|share| *share >= 0.0)
                && self.covers(at_rest.fold(Point::ZERO, |sum, part| sum + part))
        };
        !posed.is_empty() && skin.triangles.iter().any(covers)
    }

    /// `moves` has, for each bone of the skeleton, how it has moved from rest. The result is a picture, and the
    /// transform that it still needs.
    pub(crate) fn posed(&self, art: Picture, moves: &[Affine]) -> (Picture, Affine) {
        let Some(bend) = &self.bend else { return (art, self.rigid_move(moves)) };
        let larger = bend.larger_grid(art.extent()).map(|grid| BoundSkin::new(Arc::new(grid), &self.bones));
        let skin = larger.as_ref().unwrap_or(&bend.skin);
        let surface = bend.surface.clone().unwrap_or_else(|| skin.surface(&art));
        (Picture::stretched_over(surface, skin.moved(moves)), Affine::IDENTITY)
    }

    /// The part as a game's player takes it. A grid is made to cover `extent`, which holds all that the art ever shows.
    pub(crate) fn for_player(&self, art: Operation, extent: Option<Rect>) -> PlayerPart {
        let lead = self.bones.first().map_or(-1.0, |bone| *bone as f64);
        let Some(bend) = &self.bend else {
            let corners = extent
                .into_iter()
                .flat_map(|Rect { x0, y0, x1, y1 }| [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]);
            let pulls = corners.flat_map(|corner| self.bones.iter().map(move |bone| (*bone, corner.into())));
            return PlayerPart {
                art,
                binding: Operation::constant([lead]),
                quads: 1,
                pulls: pulls.collect(),
            };
        };
        let skin = bend.larger_grid(extent).map_or_else(|| bend.skin.skin.clone(), Arc::new);
        let (numbers, quads) = skin.numbers(&self.bones);
        let mut pulls = Vec::new();
        for (point, row) in skin.points.iter().zip(&skin.weights) {
            let pulling = self.bones.iter().zip(row).filter(|(_, weight)| **weight > 0.0);
            pulls.extend(pulling.map(|(bone, _)| (*bone, *point)));
        }
        let restyle: Restyle = Arc::new(move |art| Ok(Surface::uncut(&art, &skin.points)));
        let art = Kind::Restyled { restyle, is_face: true, art }.into();
        PlayerPart { art, binding: Operation::constant([lead].into_iter().chain(numbers)), quads, pulls }
    }

    fn rigid_move(&self, moves: &[Affine]) -> Affine {
        self.bones.first().map_or(Affine::IDENTITY, |bone| moves[*bone])
    }

    /// `None` for a pose that lacks one of its bones.
    fn moves_in(&self, pose: &Pose) -> Option<Vec<Affine>> {
        let pairs = pose.matrices().into_iter().zip(pose.at_rest().matrices());
        let moves: Vec<Affine> = pairs.map(|(now, rest)| now * rest.inverse()).collect();
        self.bones.iter().all(|bone| *bone < moves.len()).then_some(moves)
    }
}

impl Bend {
    /// A grid over `extent`, if the skin is a grid that does not cover it.
    fn larger_grid(&self, extent: Option<Rect>) -> Option<Skin> {
        let (area, lines) = self.grid.as_ref()?;
        extent.filter(|extent| !area.contains_rect(*extent)).map(|extent| grid_over(extent, lines))
    }
}

impl BoundSkin {
    fn surface(&self, art: &Picture) -> Arc<Surface> {
        Arc::new(Surface::of(art, &self.skin.points, self.triangles.clone()))
    }
}
