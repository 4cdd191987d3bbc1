//! The bytes of a `.flipmesh` file. `docs/mesh-format.md` gives the layout.

use std::{
    io::{self, Read, Write},
    sync::Arc,
};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use flipwire_graph::{
    Blend, Cell,
    limits::{self, LimitError},
};

use super::{
    MeshData,
    data::{Clip, Key, Track},
    program::ProgramData,
    run::Role,
};

const MAGIC: &[u8; 8] = b"FLIPMESH";
/// The newest. A mesh with no program is written as format 1.
const FORMAT: u32 = 2;
const BLENDS: [Blend; 4] = [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen];

/// Why bytes are not a mesh that this version can read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// It does not start as one does.
    #[error("it is not a Flipwire mesh")]
    NotAMesh,
    /// A later Flipwire wrote it.
    #[error("it is a mesh of format {0}, but this version reads only up to format {FORMAT}")]
    Newer(u32),
    /// It is cut short, or its parts do not fit together.
    #[error("the mesh is damaged")]
    Damaged,
    /// It is too large.
    #[error("the mesh is {0}")]
    Limit(#[from] LimitError),
}

impl MeshData {
    /// Reads a file's bytes.
    pub fn from_bytes(file: &[u8]) -> Result<Self, MeshError> {
        let mut rest = file.strip_prefix(MAGIC).ok_or(MeshError::NotAMesh)?;
        let mut word = || take::<4>(&mut rest, 1).map(|words| u32::from_le_bytes(words[0]));
        let format = word()?;
        if format > FORMAT {
            return Err(MeshError::Newer(format));
        }
        let [numbers, points, colors, text] = [word()?, word()?, word()?, word()?].map(u64::from);
        let size = 8 * numbers + 8 * points + 4 * colors + text;
        limits::MESH_BYTES.check(size)?;
        let mut body = Vec::new();
        // A program has no stated size, and runs to the end.
        let most = if format == FORMAT { limits::MESH_BYTES.max() } else { size };
        ZlibDecoder::new(rest).take(most + 1).read_to_end(&mut body).map_err(|_| MeshError::Damaged)?;

        limits::MESH_BYTES.check(body.len())?;
        let (mut text, program) = body.split_at_checked(size as usize).ok_or(MeshError::Damaged)?;
        let numbers = take::<8>(&mut text, numbers)?;
        let points = take::<4>(&mut text, 2 * points)?
            .as_chunks()
            .0
            .iter()
            .map(|point: &[_; 2]| point.map(f32::from_le_bytes));
        let points: Vec<_> = points.collect();
        let colors = take::<4>(&mut text, colors)?.to_vec();
        let is_finite = points.as_flattened().iter().all(|number| number.is_finite());
        let reader = Reader {
            numbers,
            name_count: 0,
            image_count: 0,
            point_count: points.len(),
            color_count: colors.len(),
        };
        let mut data = reader.data(text, points, colors).filter(|_| is_finite).ok_or(MeshError::Damaged)?;
        if format == FORMAT {
            let program = ProgramData::from_bytes(program, data.names.len(), data.clips.len());
            data.program = Some(program.ok_or(MeshError::Damaged)?);
        }
        Ok(data)
    }

    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let numbers = self.numbers();
        let text = self.names.concat();
        let counts =
            [numbers.len(), self.points.len(), self.colors.len(), text.len()].map(|count| count as u32);
        let format = if self.program.is_some() { FORMAT } else { 1 };
        let words = [format].into_iter().chain(counts).flat_map(u32::to_le_bytes);
        let mut out =
            ZlibEncoder::new(MAGIC.iter().copied().chain(words).collect::<Vec<u8>>(), Compression::default());
        out.write_all(&numbers.into_iter().flat_map(f64::to_le_bytes).collect::<Vec<_>>())?;
        out.write_all(
            &self.points.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>(),
        )?;
        out.write_all(self.colors.as_flattened())?;
        out.write_all(text.as_bytes())?;
        out.write_all(self.program.as_ref().map_or(&[], |program| &program.bytes))?;
        out.finish()
    }

    fn numbers(&self) -> Vec<f64> {
        fn list<T>(out: &mut Vec<f64>, items: &[T], mut write: impl FnMut(&mut Vec<f64>, &T)) {
            out.push(items.len() as f64);
            items.iter().for_each(|item| write(out, item));
        }
        let optional = |index: Option<u32>| index.map_or(-1.0, f64::from);
        let mut out = vec![self.pixel_art.into(), self.most_quads as f64];
        out.extend(self.atlas_size.map(f64::from));
        list(&mut out, &self.names, |out, name| out.push(name.len() as f64));
        list(&mut out, &self.images, |out, cell| {
            out.extend([cell.origin, cell.size].concat().into_iter().map(f64::from))
        });
        list(&mut out, &self.clips, |out, clip| {
            out.extend(
                [clip.name.into(), clip.duration, clip.loop_start.unwrap_or(-1.0)]
                    .into_iter()
                    .chain(clip.area),
            );
            list(out, &clip.markers, |out, &(seconds, name)| out.extend([seconds, name.into()]));
            list(out, &clip.tracks, |out, Track { role, keys }| {
                let blend = BLENDS.iter().position(|blend| *blend == role.blend).unwrap_or(0);
                out.extend([blend as f64, optional(role.slot), optional(role.anchor)]);
                list(out, &role.inside_slots, |out, slot| out.push((*slot).into()));
                list(out, keys, |out, key| {
                    out.extend([key.seconds, key.moves.into(), optional(key.image)]);
                    out.extend([key.quads, key.corners, key.uvs, key.colors].map(|count| count as f64));
                });
            });
        });
        out
    }
}

fn take<'a, const N: usize>(bytes: &mut &'a [u8], count: u64) -> Result<&'a [[u8; N]], MeshError> {
    Ok(bytes.split_off(..count as usize * N).ok_or(MeshError::Damaged)?.as_chunks().0)
}

/// Reads the numbers in order. It gives `None` for any that is out of range.
struct Reader<'a> {
    numbers: &'a [[u8; 8]],
    name_count: usize,
    image_count: usize,
    point_count: usize,
    color_count: usize,
}

impl Reader<'_> {
    fn data(mut self, mut text: &[u8], points: Vec<[f32; 2]>, colors: Vec<[u8; 4]>) -> Option<MeshData> {
        let side = limits::IMAGE_SIDE.max() as usize + 1;
        let pixel_art = self.index(2)? == 1;
        let most_quads = self.index(limits::SAMPLING_STEPS.max() as usize)?;
        let pair = |reader: &mut Self| Some([reader.index(side)? as u32, reader.index(side)? as u32]);
        let atlas_size = pair(&mut self)?;
        let names: Vec<Arc<str>> = self
            .list(|reader| Some(str::from_utf8(text.split_off(..reader.index(usize::MAX)?)?).ok()?.into()))?;
        let images = self.list(|reader| Some(Cell { origin: pair(reader)?, size: pair(reader)? }))?;
        self.name_count = names.len();
        self.image_count = images.len();
        let clips = self.list(|reader| reader.clip(most_quads))?;
        Some(MeshData {
            pixel_art,
            most_quads,
            atlas_size,
            images,
            names,
            clips,
            points,
            colors,
            program: None,
        })
    }

    fn clip(&mut self, most_quads: usize) -> Option<Clip> {
        let clip = Clip {
            name: self.name()?,
            duration: self.number()?,
            loop_start: Some(self.number()?).filter(|seconds| *seconds >= 0.0),
            area: [self.number()?, self.number()?, self.number()?, self.number()?],
            markers: self.list(|reader| Some((reader.number()?, reader.name()?)))?,
            tracks: self.list(Self::track)?,
        };
        // Keys share their vertices, so a small file could otherwise ask for any number of quads.
        (clip.most_quads() <= most_quads).then_some(clip)
    }

    fn track(&mut self) -> Option<Track> {
        let role = Role {
            blend: BLENDS[self.index(BLENDS.len())?],
            slot: self.optional(self.name_count)?,
            anchor: self.optional(self.name_count)?,
            inside_slots: self.list(Self::name)?,
        };
        let keys = self.list(Self::key)?;
        let leads_on =
            |[key, next]: &[Key; 2]| key.seconds <= next.seconds && (!key.moves || key.quads == next.quads);
        (keys.array_windows().all(leads_on) && keys.last().is_none_or(|last| !last.moves))
            .then_some(Track { role, keys })
    }

    fn key(&mut self) -> Option<Key> {
        let seconds = self.number()?;
        let moves = self.index(2)? == 1;
        let image = self.optional(self.image_count)?;
        let quads = self.index(self.point_count / 4 + 1)?;
        let points = self.point_count;
        let colors = self.color_count;
        let mut start = |pool: usize| self.index(pool.checked_sub(4 * quads)? + 1);
        Some(Key {
            seconds,
            moves,
            image,
            quads,
            corners: start(points)?,
            uvs: start(points)?,
            colors: start(colors)?,
        })
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.index(self.numbers.len())?).map(|_| item(self)).collect()
    }

    fn name(&mut self) -> Option<u32> {
        Some(self.index(self.name_count)? as u32)
    }

    fn optional(&mut self, count: usize) -> Option<Option<u32>> {
        let number = self.number()?;
        (number.fract() == 0.0 && (-1.0..count as f64).contains(&number))
            .then_some((number >= 0.0).then_some(number as u32))
    }

    fn index(&mut self, count: usize) -> Option<usize> {
        Some(self.optional(count)?? as usize)
    }

    fn number(&mut self) -> Option<f64> {
        Some(f64::from_le_bytes(*self.numbers.split_off_first()?) + 0.0).filter(|number| number.abs() < 1e12)
    }
}
