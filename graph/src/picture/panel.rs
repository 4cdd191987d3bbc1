//! A picture that is cut in nine, to be stretched while its corners keep their size.

use kurbo::{Affine, Insets, Point, Rect};

use super::{Anchor, Cell, Color, DrawList, Paint, Picture, Quad, Texture};
use crate::limits::LimitError;

/// A picture of more quads than this is drawn into layers, and those are stretched.
const MAX_PLAIN_QUADS: u64 = 16;
/// Pixels that rounding may be out by.
const SLACK: f64 = 1e-4;

/// Where a picture is cut.
#[derive(Clone, Copy)]
pub(crate) struct Border {
    pub(crate) frame: Rect,
    pub(crate) widths: Insets,
    /// Whether what lies outside the frame is left out. Otherwise it moves with the nearest edge.
    pub(crate) crops: bool,
}

/// The pieces of a picture, each of which lies in one of the nine patches.
pub(crate) struct Panel {
    axes: [Axis; 2],
    /// With the column and the row of each.
    pieces: Vec<([usize; 2], Quad)>,
    anchors: Vec<Anchor>,
}

/// The three bands of the picture along one axis.
struct Axis {
    bands: [[f64; 2]; 3],
}

impl Panel {
    pub(crate) fn cut(
        picture: &Picture,
        Border { frame, widths, crops }: Border,
    ) -> Result<Self, LimitError> {
        let axes = [
            Axis::new([frame.x0, frame.x1], [widths.x0, widths.x1]),
            Axis::new([frame.y0, frame.y1], [widths.y0, widths.y1]),
        ];
        let bounds = picture.drawn_bounds().unwrap_or(frame);
        let reach = if crops { frame } else { frame.union(bounds) };
        let plain = plain_quads(picture)?;
        let mut pieces = Vec::new();
        for (row, [y0, y1]) in axes[1].reaching([reach.y0, reach.y1]).into_iter().enumerate() {
            for (column, [x0, x1]) in axes[0].reaching([reach.x0, reach.x1]).into_iter().enumerate() {
                let patch = Rect::new(x0, y0, x1, y1);
                let place = [column, row];
                match &plain {
                    Some(quads) => {
                        pieces.extend(quads.iter().filter_map(|quad| Some((place, piece(quad, patch)?))));
                    }
                    // Each has a layer of its own, as each is seen at another scale.
                    None if has_area(patch) => {
                        let layer = Texture::layer(picture.clone().without_anchors(Color::WHITE), patch);
                        pieces.push((place, tile(layer, patch)));
                    }
                    None => {}
                }
            }
        }
        let mut anchors = picture.anchors()?;
        anchors.retain(|anchor| !crops || frame.inflate(SLACK, SLACK).contains(anchor.position));
        Ok(Self { axes, pieces, anchors })
    }

    /// For each axis, the widths of its two borders.
    pub(crate) fn borders(&self) -> [[f64; 2]; 2] {
        self.axes.each_ref().map(|Axis { bands: [[start, near], _, [far, end]] }| [near - start, end - far])
    }

    /// The picture, filling `frame`.
    pub(crate) fn stretched(&self, frame: Rect) -> Picture {
        let [across, down] = &self.axes;
        let columns = across.fitted([frame.x0, frame.x1]);
        let rows = down.fitted([frame.y0, frame.y1]);
        let moved = |[column, row]: [usize; 2], point: Point| {
            Point::new(across.moved(point.x, column, &columns), down.moved(point.y, row, &rows))
        };
        // A piece with no room stays, so that each keeps its key.
        let quads = self.pieces.iter().map(|(place, quad)| Quad {
            corners: quad.corners.map(|corner| moved(*place, corner)),
            ..quad.clone()
        });
        let panel = Picture::mesh(quads.collect(), frame);
        if self.anchors.is_empty() {
            return panel;
        }
        let anchors = self.anchors.iter().map(|Anchor { name, position, angle, .. }| {
            let at = moved([across.band_of(position.x), down.band_of(position.y)], *position);
            let placement = Affine::rotate(angle.to_radians()).then_translate(at.to_vec2());
            Picture::default().anchored(name.clone(), Point::ZERO).transformed(placement)
        });
        Picture::stack([panel].into_iter().chain(anchors).collect())
    }
}

impl Axis {
    fn new([start, end]: [f64; 2], borders: [f64; 2]) -> Self {
        let [_, near, far, _] = cuts([start, end], borders);
        // Borders that meet, as in a circle, leave no middle. The pixel before them is stretched instead.
        let middle = if far - near > SLACK {
            [near, far]
        } else {
            let from = (near - 1.0).max(start);
            [from, (from + 1.0).min(end)]
        };
        Self { bands: [[start, near], middle, [far, end]] }
    }

    /// The bands, with the outer two drawn out to these ends.
    fn reaching(&self, [start, end]: [f64; 2]) -> [[f64; 2]; 3] {
        let [[_, near], middle, [far, _]] = self.bands;
        [[start, near], middle, [far, end]]
    }

    /// Where the bands begin and end, once they fill this span.
    fn fitted(&self, span: [f64; 2]) -> [f64; 4] {
        let [[start, near], _, [far, end]] = self.bands;
        cuts(span, [near - start, end - far])
    }

    fn band_of(&self, place: f64) -> usize {
        usize::from(place > self.bands[0][1]) + usize::from(place > self.bands[2][0])
    }

    fn moved(&self, place: f64, band: usize, cuts: &[f64; 4]) -> f64 {
        let [from, to] = self.bands[band];
        let scale = if to - from > SLACK { (cuts[band + 1] - cuts[band]) / (to - from) } else { 1.0 };
        // Neighbours must agree to the last bit on the edge between them.
        if place >= to { cuts[band + 1] + (place - to) * scale } else { cuts[band] + (place - from) * scale }
    }
}

/// The ends of a span and the inner edges of its two borders, which shrink together if they do not fit.
fn cuts([start, end]: [f64; 2], [first, last]: [f64; 2]) -> [f64; 4] {
    if first + last <= end - start {
        return [start, start + first, end - last, end];
    }
    let meeting = start + (end - start) * first / (first + last);
    [start, meeting, meeting, end]
}

/// The picture's quads, if they are few, and each can be cut as it is.
fn plain_quads(picture: &Picture) -> Result<Option<Vec<Quad>>, LimitError> {
    if picture.part.as_ref().is_some_and(|part| part.quad_count > MAX_PLAIN_QUADS) {
        return Ok(None);
    }
    let mut list = DrawList::default();
    list.fill(picture)?;
    let is_plain = |quad: &Quad| {
        let is_upright = quad
            .sprite_mapping()
            .map(Affine::as_coeffs)
            .is_some_and(|[a, b, c, d, ..]| (b.abs() + c.abs()).min(a.abs() + d.abs()) < SLACK);
        let is_flat = matches!(quad.texture.paint(), Paint::Image { .. } | Paint::Drawing(_) | Paint::Solid);
        is_upright && is_flat && quad.colors == [quad.colors[0]; 4]
    };
    Ok(list.quads().iter().all(is_plain).then(|| list.quads().to_vec()))
}

/// As much of an upright quad as lies in a patch.
fn piece(quad: &Quad, patch: Rect) -> Option<Quad> {
    let area = Some(quad.bounds().intersect(patch)).filter(|area| has_area(*area))?;
    let to_uvs = quad.sprite_mapping()?.inverse();
    let share = to_uvs.transform_rect_bbox(area);
    let own = own_texture(&quad.texture, share);
    let uv = |corner: Point| {
        let Point { x, y } = to_uvs * corner;
        match own {
            Some(_) => [f32::from(x > share.center().x), f32::from(y > share.center().y)],
            None => [x as f32, y as f32],
        }
    };
    let tile = tile(own.clone().unwrap_or_else(|| quad.texture.clone()), area);
    Some(Quad { uvs: tile.corners.map(uv), colors: quad.colors, blend: quad.blend, ..tile })
}

/// A share of a texture as a texture of its own, into which its neighbours cannot bleed however far it is stretched.
/// One that a game can replace must stay whole.
fn own_texture(texture: &Texture, share: Rect) -> Option<Texture> {
    match texture.paint() {
        _ if texture.slot().is_some() => None,
        Paint::Drawing(drawing) => Some(Texture::drawing(drawing.share(share))),
        Paint::Image { bitmap, cell, source } => {
            let size = cell.extent();
            let edges = [
                share.x0 * size.width,
                share.y0 * size.height,
                share.x1 * size.width,
                share.y1 * size.height,
            ];
            let [left, top, right, bottom] = edges.map(|edge| edge.round() as u32);
            let part = Cell {
                origin: [cell.origin[0] + left, cell.origin[1] + top],
                size: [right - left, bottom - top],
            };
            let is_whole = edges.iter().all(|edge| (edge - edge.round()).abs() < 0.01);
            is_whole.then(|| Texture::from_file(bitmap.clone(), part, source.clone()))
        }
        _ => None,
    }
}

fn tile(texture: Texture, area: Rect) -> Quad {
    Quad { position: Some(Point::ZERO), is_tile: true, ..Quad::upright(texture, area) }
}

fn has_area(area: Rect) -> bool {
    area.width().min(area.height()) > SLACK
}
