//! Reads the files in a ZIP archive, as they are needed.

use std::io::Read;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use rustc_hash::FxHashMap;

use super::Damage;
use crate::{
    assets::{ReadError, decode_leniently},
    limits::{self, Limit},
};

pub(in crate::assets) struct Archive {
    zip: ZipSliceArchive<Vec<u8>>,
    members: FxHashMap<String, Member>,
    /// What the archive is, for messages.
    format: &'static str,
}

struct Member {
    place: ZipArchiveEntryWayfinder,
    compression: CompressionMethod,
    size: u64,
}

impl Archive {
    pub(in crate::assets) fn open(bytes: Vec<u8>, format: &'static str) -> Result<Self, ReadError> {
        // The list of files comes last.
        let zip = ZipArchive::from_slice(bytes).map_err(|_| Damage::CutShort.in_format(format))?;
        let mut members = FxHashMap::default();
        let mut records = zip.entries();
        while let Some(record) =
            records.next_entry().map_err(|error| Damage::undecodable(error).in_format(format))?
        {
            let member = Member {
                place: record.wayfinder(),
                compression: record.compression_method(),
                size: record.uncompressed_size_hint(),
            };
            members.insert(tidied(&String::from_utf8_lossy(record.file_path().as_ref())), member);
        }
        Ok(Self { zip, members, format })
    }

    pub(in crate::assets) fn held_bytes(&self) -> usize {
        self.zip.get_ref().len()
    }

    pub(in crate::assets) fn names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub(in crate::assets) fn has(&self, name: &str) -> bool {
        self.members.contains_key(&tidied(name))
    }

    pub(in crate::assets) fn bytes(&self, name: &str) -> Result<Vec<u8>, ReadError> {
        self.whole(name, limits::FILE_BYTES)
    }

    pub(in crate::assets) fn text(&self, name: &str) -> Result<String, ReadError> {
        Ok(decode_leniently(&self.whole(name, limits::ART_LAYER_LIST_BYTES)?))
    }

    /// At most `count` bytes from the start of a file. A whole file is checked against its checksum.
    pub(in crate::assets) fn start(&self, name: &str, count: u64) -> Result<Vec<u8>, ReadError> {
        let member = self.member(name)?;
        let damaged = |error: &dyn std::fmt::Display| {
            Damage::undecodable(format!("in `{name}`, {error}")).in_format(self.format)
        };
        let entry = self.zip.get_entry(member.place).map_err(|error| damaged(&error))?;
        let unpacked: Box<dyn Read> = match member.compression {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
            _ => return Err(damaged(&"the compression is not Deflate")),
        };
        let mut bytes = Vec::new();
        entry
            .verifying_reader(unpacked)
            .take(count)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(&error))?;
        Ok(bytes)
    }

    fn whole(&self, name: &str, limit: Limit) -> Result<Vec<u8>, ReadError> {
        let size = self.member(name)?.size;
        limit.check(size)?;
        // Asking for one more makes the reader check that the file ends where it says.
        self.start(name, size + 1)
    }

    fn member(&self, name: &str) -> Result<&Member, ReadError> {
        self.members.get(&tidied(name)).ok_or_else(|| Damage::Lacks(name.to_owned()).in_format(self.format))
    }
}

fn tidied(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_owned()
}
