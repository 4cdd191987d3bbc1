//! All of a project's decoded pixels, within one bound.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pixels::Reader;
use crate::{
    Bitmap,
    limits::{self, LimitError},
};

/// How much is kept that nothing uses now, in case it is wanted again: 256 MiB.
const IDLE_PIXELS: u64 = 1 << 26;
/// How much clips may hold on to. Art beyond that is decoded when it is sampled.
const HELD_PIXELS: u64 = 1 << 26;

/// Names one frame of one version of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    pub(super) file: u64,
    /// Tells apart the things that are made of a frame.
    pub(super) variant: u64,
    pub(super) frame: usize,
}

#[derive(Default)]
pub(super) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    all: BTreeMap<Key, Entry>,
    pixels: u64,
    /// How many of those were in use when that was last counted.
    used_pixels: u64,
    clock: u64,
}

struct Entry {
    content: Content,
    pixels: u64,
    last_asked: u64,
}

enum Content {
    Frame(Bitmap),
    /// An open file, which can go on from where it stopped.
    Reader(Reader),
}

impl Key {
    /// A file has a reader for each place at which it is playing.
    fn of_reader(file: u64, next_frame: usize) -> Self {
        Self { file, variant: u64::MAX, frame: next_frame }
    }
}

impl Cache {
    pub(super) fn frame(&self, key: Key) -> Option<Bitmap> {
        let entries = &mut *self.entries();
        let entry = entries.all.get_mut(&key)?;
        entries.clock += 1;
        entry.last_asked = entries.clock;
        if let Content::Frame(bitmap) = &entry.content { Some(bitmap.clone()) } else { None }
    }

    pub(super) fn keep_frame(&self, key: Key, bitmap: Bitmap) {
        let pixels = bitmap.pixels().len() as u64;
        self.entries().insert(key, Content::Frame(bitmap), pixels);
    }

    /// The reader that is nearest before `frame`. It is taken out, so that no lock is held while it decodes.
    pub(super) fn take_reader(&self, file: u64, frame: usize) -> Option<Reader> {
        let mut entries = self.entries();
        let (&key, _) =
            entries.all.range(Key::of_reader(file, 0)..=Key::of_reader(file, frame)).next_back()?;
        match entries.remove(key)?.content {
            Content::Reader(reader) => Some(reader),
            Content::Frame(_) => None,
        }
    }

    pub(super) fn keep_reader(&self, file: u64, reader: Reader) {
        let key = Key::of_reader(file, reader.next_frame);
        let pixels = reader.weight_in_pixels;
        self.entries().insert(key, Content::Reader(reader), pixels);
    }

    /// How many pixels `file` may keep in case they are wanted, without crowding out the other open files.
    pub(super) fn spare_pixels(&self, file: u64) -> u64 {
        const MOST_SHARES: usize = 4;
        let entries = self.entries();
        let readers = entries.all.iter().filter(|(_, entry)| matches!(entry.content, Content::Reader(_)));
        let files: FxHashSet<u64> = readers.map(|(key, _)| key.file).chain([file]).collect();
        IDLE_PIXELS / 2 / files.len().min(MOST_SHARES) as u64
    }

    /// Fails if the art that is in use leaves no room for this many more pixels.
    pub(super) fn make_room(&self, pixels: u64) -> Result<(), LimitError> {
        let mut entries = self.entries();
        if entries.pixels + pixels > limits::ART_PIXELS.max().min(entries.used_pixels + IDLE_PIXELS) {
            entries.evict(pixels);
        }
        limits::ART_PIXELS.check(entries.pixels + pixels)
    }

    /// Whether a clip may hold on to these frames, each given with its area.
    pub(super) fn can_hold(&self, frames: &FxHashMap<Key, u64>) -> bool {
        let entries = self.entries();
        let is_new = |(key, _): &(&Key, &u64)| !entries.all.get(key).is_some_and(Entry::is_used);
        let more: u64 = frames.iter().filter(is_new).map(|(_, pixels)| pixels).sum();
        more == 0 || entries.pixels + more <= HELD_PIXELS || entries.count_used() + more <= HELD_PIXELS
    }

    pub(super) fn forget(&self, files: &FxHashSet<u64>) {
        let mut entries = self.entries();
        entries.all.retain(|key, entry| !files.contains(&key.file) || entry.is_used());
        entries.pixels = entries.all.values().map(|entry| entry.pixels).sum();
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entries {
    fn insert(&mut self, key: Key, content: Content, pixels: u64) {
        self.remove(key);
        self.clock += 1;
        self.pixels += pixels;
        self.all.insert(key, Entry { content, pixels, last_asked: self.clock });
    }

    fn remove(&mut self, key: Key) -> Option<Entry> {
        self.all.remove(&key).inspect(|entry| self.pixels -= entry.pixels)
    }

    fn count_used(&self) -> u64 {
        self.all.values().filter(|entry| entry.is_used()).map(|entry| entry.pixels).sum()
    }

    /// Drops what has been idle longest. It frees more than `wanted`, so that it is not needed again at once.
    fn evict(&mut self, wanted: u64) {
        self.used_pixels = self.count_used();
        let goal = limits::ART_PIXELS.max().min(self.used_pixels + IDLE_PIXELS / 4 * 3);
        let idle = self.all.iter().filter(|(_, entry)| !entry.is_used());
        let mut idle: Vec<(u64, Key)> = idle.map(|(key, entry)| (entry.last_asked, *key)).collect();
        idle.sort_unstable_by_key(|(last_asked, _)| *last_asked);
        for (_, key) in idle {
            if self.pixels + wanted <= goal {
                break;
            }
            self.remove(key);
        }
    }
}

impl Entry {
    /// Dropping such an entry would free nothing.
    fn is_used(&self) -> bool {
        matches!(&self.content, Content::Frame(bitmap) if bitmap.is_shared())
    }
}
