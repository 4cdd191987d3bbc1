//! A mesh whose points follow bones.

use std::sync::Arc;

use kurbo::{Affine, Point, Vec2};
use serde_json::{Value as Json, json};

use super::SkinError;
use crate::{limits, value::Fields};

const MAX_BONES_PER_POINT: usize = limits::POINT_BONES.max() as usize;

/// The mesh of a bent part.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// In rig space, at rest.
    pub points: Vec<Point>,
    /// Each names three of the points.
    pub triangles: Vec<[u32; 3]>,
    /// For each point, a weight for each of the part's bones. They sum to 1.
    pub weights: Vec<Vec<f64>>,
}

/// A skin, laid out to be moved in every frame.
#[derive(Debug)]
pub(super) struct BoundSkin {
    pub(super) skin: Arc<Skin>,
    pub(super) triangles: Arc<[[u32; 3]]>,
    points: Vec<BoundPoint>,
}

#[derive(Debug)]
struct BoundPoint {
    at: Point,
    count: usize,
    /// A bone of the skeleton, and its weight.
    pulls: [(u32, f64); MAX_BONES_PER_POINT],
}

impl Skin {
    /// The mesh as a project file writes it, to a hundredth of a pixel and a thousandth of a weight.
    pub fn to_json(&self) -> Json {
        let rounded = |number: f64, steps: f64| match (number * steps).round() / steps {
            whole if whole.fract() == 0.0 => json!(whole as i64),
            number => json!(number),
        };
        let point = |point: &Point| json!([rounded(point.x, 100.0), rounded(point.y, 100.0)]);
        let row = |row: &Vec<f64>| row.iter().map(|weight| rounded(*weight, 1000.0)).collect::<Json>();
        json!({
            "points": self.points.iter().map(point).collect::<Json>(),
            "triangles": self.triangles,
            "weights": self.weights.iter().map(row).collect::<Json>(),
        })
    }

    /// Reads the mesh of a part that has this many bones. It has no weights if none are written.
    pub(crate) fn from_json(json: &Json, bones: usize) -> Result<Self, SkinError> {
        json.as_object().map(|mesh| Fields::new(mesh, &["points", "triangles", "weights"])).transpose()?;
        let points: Vec<[f64; 2]> = list(json, "points", "[[0, 0], [10, 0], [0, 10]]", limits::MESH_POINTS)?;
        let triangles = read_triangles(json)?;
        let has_weights = !json["weights"].is_null();
        let rows: Vec<Vec<f64>> = if !has_weights {
            Vec::new()
        } else {
            list(json, "weights", "[[1, 0], [0.5, 0.5], [0, 1]]", limits::MESH_POINTS)?
        };
        let count = points.len();
        for (point, [x, y]) in points.iter().enumerate() {
            let reach = x.abs().max(y.abs()) as u64;
            limits::COORDINATE.check(reach).map_err(|limit| SkinError::Point { point, limit })?;
        }
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&point) = corners.iter().find(|point| **point as usize >= count) {
                return Err(SkinError::NoPoint { triangle, point, count });
            }
        }
        if has_weights && rows.len() != count {
            return Err(SkinError::Rows { points: count, rows: rows.len() });
        }
        let weights = rows.into_iter().enumerate().map(|(point, row)| normalized(point, row, bones));
        Ok(Self {
            points: points.into_iter().map(|[x, y]| Point::new(x, y)).collect(),
            triangles,
            weights: weights.collect::<Result<_, _>>()?,
        })
    }
}

/// Some programs write every number with a point, as `2.0`.
fn read_triangles(mesh: &Json) -> Result<Vec<[u32; 3]>, SkinError> {
    let field = "triangles";
    let example = "[[0, 1, 2]]";
    let written: Vec<[f64; 3]> = list(mesh, field, example, limits::MESH_TRIANGLES)?;
    if written.as_flattened().iter().any(|corner| *corner < 0.0 || corner.fract() != 0.0) {
        return Err(SkinError::Shape { field, example });
    }
    Ok(written.into_iter().map(|corners| corners.map(|corner| corner as u32)).collect())
}

fn list<T: serde::de::DeserializeOwned>(
    mesh: &Json,
    field: &'static str,
    example: &'static str,
    limit: limits::Limit,
) -> Result<Vec<T>, SkinError> {
    limit.check(mesh[field].as_array().map_or(0, Vec::len))?;
    serde::Deserialize::deserialize(&mesh[field]).map_err(|_| SkinError::Shape { field, example })
}

fn normalized(point: usize, row: Vec<f64>, bones: usize) -> Result<Vec<f64>, SkinError> {
    if row.len() != bones {
        return Err(SkinError::RowLength { point, bones, given: row.len() });
    }
    let pulling = row.iter().filter(|weight| **weight != 0.0).count();
    limits::POINT_BONES.check(pulling).map_err(|limit| SkinError::Point { point, limit })?;
    let sum: f64 = row.iter().sum();
    if !sum.is_normal() || row.iter().any(|weight| *weight < 0.0) {
        return Err(SkinError::Weightless(point));
    }
    Ok(row.into_iter().map(|weight| weight / sum).collect())
}

impl BoundSkin {
    /// `bones` are the places of the part's bones in the skeleton.
    pub(super) fn new(skin: Arc<Skin>, bones: &[usize]) -> Self {
        let bind = |(at, row): (&Point, &Vec<f64>)| {
            let mut point = BoundPoint { at: *at, count: 0, pulls: Default::default() };
            let pulling = bones.iter().zip(row).filter(|(_, weight)| **weight != 0.0);
            for (pull, (bone, weight)) in point.pulls.iter_mut().zip(pulling) {
                *pull = (*bone as u32, *weight);
                point.count += 1;
            }
            point
        };
        let points = skin.points.iter().zip(&skin.weights).map(bind).collect();
        Self { triangles: skin.triangles.as_slice().into(), points, skin }
    }

    /// `moves` has, for each bone of the skeleton, how it has moved from rest.
    pub(super) fn moved(&self, moves: &[Affine]) -> Vec<Point> {
        let moved = |point: &BoundPoint| {
            let pull = |&(bone, weight): &(u32, f64)| (moves[bone as usize] * point.at).to_vec2() * weight;
            point.pulls[..point.count].iter().map(pull).fold(Vec2::ZERO, |sum, pull| sum + pull).to_point()
        };
        self.points.iter().map(moved).collect()
    }
}
