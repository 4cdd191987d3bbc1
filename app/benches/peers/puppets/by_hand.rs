//! A skinning loop as a game's programmer would write it: keys, matrices, and then points.

use flipwire_graph::{
    Quad, Texture,
    kurbo::{Affine, Point, Vec2},
};

pub(super) const BONES: usize = 30;
pub(super) const BONE_LENGTH: f64 = 10.0;
/// Of its 500 points.
const COLUMNS: u32 = 100;
const ROWS: u32 = 5;

pub(super) struct Vertex {
    pub(super) at: Point,
    pub(super) pulls: [(usize, f64); 2],
}

/// A row of bones under one strip of triangles.
pub(super) struct Snake {
    /// For each bone, the seconds and the degrees of its keys, which close a loop of one second.
    pub(super) tracks: Vec<Vec<(f64, f64)>>,
    pub(super) points: Vec<Vertex>,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Snake {
    pub(super) fn new() -> Self {
        let track = |bone: usize| {
            let key = |key: u32| {
                (f64::from(key) / 4.0, (10.0 * (bone as f64 + f64::from(key % 4) * 1.6).sin()).round())
            };
            (0..=4).map(key).collect()
        };
        let point = |index: u32| {
            let along = f64::from(index / ROWS) / f64::from(COLUMNS) * (BONES - 1) as f64;
            let share = along.fract().clamp(0.125, 0.875);
            let at = Point::new(along * BONE_LENGTH, f64::from(index % ROWS) * 8.0 - 16.0);
            Vertex { at, pulls: [(along as usize, 1.0 - share), (along as usize + 1, share)] }
        };
        let squares = (0..(COLUMNS - 1) * ROWS).filter(|corner| corner % ROWS < ROWS - 1);
        Self {
            tracks: (0..BONES).map(track).collect(),
            points: (0..COLUMNS * ROWS).map(point).collect(),
            triangles: squares
                .flat_map(|at| [[at, at + 1, at + ROWS], [at + 1, at + ROWS + 1, at + ROWS]])
                .collect(),
        }
    }

    /// Adds its points at an instant.
    pub(super) fn skin(&self, seconds: f64, out: &mut Vec<Point>) {
        let seconds = seconds.fract();
        let mut moves = [Affine::IDENTITY; BONES];
        let mut parent = Affine::translate((-BONE_LENGTH, 0.0));
        for (bone, keys) in self.tracks.iter().enumerate() {
            let next = keys.partition_point(|(at, _)| *at <= seconds);
            let [(start, from), (end, to)] = [keys[next - 1], keys[next]];
            let degrees = from + (to - from) * (seconds - start) / (end - start);
            parent *= Affine::rotate(degrees.to_radians()).then_translate(Vec2::new(BONE_LENGTH, 0.0));
            moves[bone] = parent.pre_translate(Vec2::new(-BONE_LENGTH * bone as f64, 0.0));
        }
        let moved = |Vertex { at, pulls }: &Vertex| {
            let [first, second] = pulls.map(|(bone, weight)| (moves[bone] * *at).to_vec2() * weight);
            (first + second).to_point()
        };
        out.extend(self.points.iter().map(moved));
    }

    /// The triangles of all the snakes whose points these are.
    pub(super) fn fill(&self, points: &[Point], texture: &Texture, quads: &mut Vec<Quad>) {
        quads.clear();
        for own in points.chunks(self.points.len()) {
            let quad = |&[a, b, c]: &[u32; 3]| {
                Quad::new(texture.clone(), [a, b, c, c].map(|corner| own[corner as usize]))
            };
            quads.extend(self.triangles.iter().map(quad));
        }
    }
}
