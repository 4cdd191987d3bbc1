//! What a mesh file holds, and what it shows at an instant.

use std::{collections::BTreeSet, sync::Arc};

use flipwire_graph::{
    Bitmap, Cell, Color, Picture, Quad, Texture,
    kurbo::{Point, Rect},
    limits::{self, LimitError},
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{
    program::ProgramData,
    run::{Role, Run},
};

/// The numbers that a key takes in a file.
pub(super) const KEY_NUMBERS: usize = 7;
/// A file holds single-precision numbers, so a smaller tolerance would gain nothing.
const FINEST_PX: f64 = 1e-6;
/// UVs are rounded to this.
const UV_STEP: f64 = 1.0 / 65_536.0;

/// The content of a `.flipmesh` file: quads over time, markers and anchors.
#[derive(Debug)]
pub struct MeshData {
    pub(super) pixel_art: bool,
    /// The most that any instant has.
    pub(super) most_quads: usize,
    pub(super) atlas_size: [u32; 2],
    pub(super) images: Vec<Cell>,
    pub(super) names: Vec<Arc<str>>,
    pub(super) clips: Vec<Clip>,
    /// Corners and UVs.
    pub(super) points: Vec<[f32; 2]>,
    pub(super) colors: Vec<[u8; 4]>,
    /// With one, the file is of format 2.
    pub(super) program: Option<ProgramData>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Clip {
    pub(super) name: u32,
    /// Its intro and one period, if it loops.
    pub(super) duration: f64,
    pub(super) loop_start: Option<f64>,
    /// The left, top, width and height of its canvas.
    pub(super) area: [f64; 4],
    pub(super) markers: Vec<(f64, u32)>,
    /// Back to front.
    pub(super) tracks: Vec<Track>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Track {
    pub(super) role: Role,
    pub(super) keys: Vec<Key>,
}

/// What a track shows from one instant on. `corners`, `uvs` and `colors` say where its vertices start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    pub(super) seconds: f64,
    /// Whether it moves towards the next key, which then has as many quads, or else holds.
    pub(super) moves: bool,
    pub(super) image: Option<u32>,
    pub(super) quads: usize,
    pub(super) corners: usize,
    pub(super) uvs: usize,
    pub(super) colors: usize,
}

/// The vertices of all keys. Equal lists are stored once.
pub(super) struct Pools {
    /// What corners are rounded to, so that they compress.
    step_px: f64,
    pub(super) points: Vec<[f32; 2]>,
    pub(super) colors: Vec<[u8; 4]>,
    known_points: FxHashMap<u128, usize>,
    known_colors: FxHashMap<u128, usize>,
    key_count: usize,
}

impl MeshData {
    /// What a player shows of a clip at an instant of its intro or first period, with no slot replaced. `None`
    /// if there is no such clip, or if it is live or a rig, which only a player runs.
    pub fn picture(&self, clip: &str, seconds: f64, atlas: &Bitmap) -> Option<Picture> {
        let index = self.clips.iter().position(|own| *self.names[own.name as usize] == *clip)?;
        let is_recorded =
            self.program.as_ref().is_none_or(|program| program.has_operations.get(index) == Some(&false));
        let clip = is_recorded.then_some(&self.clips[index])?;
        let mut quads = Vec::new();
        for Track { role, keys } in &clip.tracks {
            let reached = keys.partition_point(|key| key.seconds <= seconds);
            let Some(key) = reached.checked_sub(1).map(|index| keys[index]) else { continue };
            let Some(image) = key.image else { continue };
            let next = keys.get(reached).filter(|_| key.moves).unwrap_or(&key);
            let share = if key.moves { (seconds - key.seconds) / (next.seconds - key.seconds) } else { 0.0 };
            let point = |from: usize, to: usize| {
                let [from, to] =
                    [from, to].map(|index| self.points[index]).map(|[x, y]| Point::new(x.into(), y.into()));
                from.lerp(to, share)
            };
            let color = |vertex: usize| {
                let [from, to] =
                    [key.colors, next.colors].map(|start| Color::from_bytes(self.colors[start + vertex]).0);
                Color(std::array::from_fn(|channel| {
                    from[channel] + (to[channel] - from[channel]) * share as f32
                }))
            };
            let texture = Texture::cell(atlas.clone(), self.images[image as usize]);
            for vertices in (0..key.quads).map(|quad| [0, 1, 2, 3].map(|corner| 4 * quad + corner)) {
                let mut quad =
                    Quad::new(texture.clone(), vertices.map(|at| point(key.corners + at, next.corners + at)));
                quad.uvs = vertices
                    .map(|at| point(key.uvs + at, next.uvs + at))
                    .map(|uv| [uv.x as f32, uv.y as f32]);
                quad.colors = vertices.map(color);
                quad.blend = role.blend;
                quads.push(quad);
            }
        }
        let [left, top, width, height] = clip.area;
        Some(Picture::mesh(quads, Rect::new(left, top, left + width, top + height)))
    }

    /// The slots that a game can replace, in alphabetical order.
    pub fn slots(&self) -> Vec<String> {
        let numbers = self.clips.iter().flat_map(|clip| &clip.tracks).filter_map(|track| track.role.slot);
        let names: BTreeSet<&str> = numbers.map(|number| &*self.names[number as usize]).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    /// How many keys all its tracks and curves have.
    pub fn key_count(&self) -> usize {
        let of_tracks = self.clips.iter().flat_map(|clip| &clip.tracks).map(|track| track.keys.len());
        of_tracks.chain(self.program.as_ref().map(|program| program.piece_count)).sum()
    }
}

impl Clip {
    /// The most that any instant has.
    pub(super) fn most_quads(&self) -> usize {
        let mut changes: Vec<(f64, i64)> = Vec::new();
        for Track { keys, .. } in &self.tracks {
            let before = [0].into_iter().chain(keys.iter().map(|key| key.quads as i64));
            changes.extend(
                keys.iter().zip(before).map(|(key, before)| (key.seconds, key.quads as i64 - before)),
            );
        }
        changes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let totals = changes.iter().scan(0, |shown, (_, change)| {
            *shown += change;
            Some(*shown)
        });
        totals.fold(0, i64::max) as usize
    }
}

impl Track {
    /// Adds a key, which the last one moves to if it `is_reached_smoothly`. One that changes nothing is left
    /// out again as soon as that is known.
    fn push(&mut self, key: Key, is_reached_smoothly: bool) {
        let looks_alike = |a: &Key, b: &Key| Key { seconds: b.seconds, moves: b.moves, ..*a } == *b;
        if let Some(last) = self.keys.last_mut().filter(|_| is_reached_smoothly) {
            last.moves = !looks_alike(last, &key);
        }
        let is_idle = |[before, last]: &[Key; 2]| {
            !before.moves && !last.moves && (looks_alike(before, last) || last.seconds == key.seconds)
        };
        let is_repeated = self.keys.last().is_some_and(|last| *last == key);
        if self.keys.last_chunk().is_some_and(is_idle) || is_repeated {
            self.keys.pop();
        }
        self.keys.push(key);
    }
}

impl Pools {
    pub(super) fn new(tolerance_px: f64) -> Self {
        Self {
            step_px: step_for(tolerance_px),
            points: Vec::new(),
            colors: Vec::new(),
            known_points: Default::default(),
            known_colors: Default::default(),
            key_count: 0,
        }
    }

    /// For the keys that follow.
    pub(super) fn set_tolerance(&mut self, tolerance_px: f64) {
        self.step_px = step_for(tolerance_px);
    }

    /// The farthest that rounding moves a corner.
    pub(super) fn rounding_px(&self) -> f64 {
        self.step_px * std::f64::consts::FRAC_1_SQRT_2
    }

    /// Stores a run as a track's next key, which the last one moves to if it `is_reached_smoothly`.
    pub(super) fn add_key(
        &mut self,
        track: &mut Track,
        seconds: f64,
        run: &Run,
        is_reached_smoothly: bool,
    ) -> Result<(), LimitError> {
        let vertices = || run.quads.as_flattened().iter();
        check_reach(vertices().map(|vertex| vertex.at))?;
        let rounded =
            |point: Point, step: f64| [point.x, point.y].map(|at| ((at / step).round() * step + 0.0) as f32);
        let corners = vertices().map(|vertex| rounded(vertex.at, self.step_px)).collect();
        let uvs = vertices().map(|vertex| rounded(vertex.uv, UV_STEP)).collect();
        let colors = vertices().map(|vertex| Color(vertex.color).to_bytes()).collect();
        let [corners, uvs] =
            [corners, uvs].map(|points| stored(points, &mut self.points, &mut self.known_points));
        let colors = stored(colors, &mut self.colors, &mut self.known_colors);
        let key =
            Key { seconds, moves: false, image: run.image, quads: run.quads.len(), corners, uvs, colors };
        self.key_count -= track.keys.len();
        track.push(key, is_reached_smoothly);
        self.key_count += track.keys.len();
        limits::MESH_BYTES
            .check(8 * self.points.len() + 4 * self.colors.len() + 8 * KEY_NUMBERS * self.key_count)
    }
}

fn step_for(tolerance_px: f64) -> f64 {
    libm::exp2(libm::log2(tolerance_px.clamp(FINEST_PX, 1.0) / 8.0).floor())
}

pub(super) fn check_reach(points: impl IntoIterator<Item = Point>) -> Result<(), LimitError> {
    points.into_iter().try_for_each(|Point { x, y }| limits::COORDINATE.check(x.abs().max(y.abs()) as u64))
}

fn stored<T: bytemuck::Pod>(items: Vec<T>, pool: &mut Vec<T>, known: &mut FxHashMap<u128, usize>) -> usize {
    *known.entry(xxh3_128(bytemuck::cast_slice(&items))).or_insert_with(|| {
        pool.extend(&items);
        pool.len() - items.len()
    })
}
