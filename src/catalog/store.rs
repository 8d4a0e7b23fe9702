//! The index file: an immutable hash table. A lookup reads one slot, one bucket and one value, so its
//! cost does not depend on the file's size, and each is checksummed, so damage is noticed.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Mutex;

use crate::bundle::BUILD;
use crate::parallel;

/// The build's stamp, the number of slots, and their checksum.
const HEADER: usize = 16;
/// A span: offset, length and checksum.
const SPAN: usize = 16;
const KEYS_PER_BUCKET: usize = 4;

#[derive(Debug)]
pub struct Damaged;

enum Backing {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

pub struct Store {
    backing: Backing,
    size: u64,
    slots: u32,
}

fn span(offset: usize, bytes: &[u8]) -> [u8; SPAN] {
    let mut span = [0; SPAN];
    span[..8].copy_from_slice(&(offset as u64).to_le_bytes());
    span[8..12].copy_from_slice(&(bytes.len() as u32).to_le_bytes());
    span[12..].copy_from_slice(&checksum(offset as u64, bytes).to_le_bytes());
    span
}

/// Covers the offset too, so that a run of zeros is no valid span.
fn checksum(offset: u64, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&offset.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize()
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn slot_of(key: &str, slots: u32) -> usize {
    (crc32fast::hash(key.as_bytes()) % slots) as usize
}

/// The bytes of a store that holds `entries`. Of two with one key, the first is found.
pub fn build(entries: &[(Cow<str>, &[u8])]) -> Vec<u8> {
    let slots = (entries.len() / KEYS_PER_BUCKET + 1) as u32;
    let table_end = HEADER + slots as usize * SPAN;
    let mut file = Vec::with_capacity(
        table_end + entries.iter().map(|(key, value)| key.len() + value.len() + SPAN + 4).sum::<usize>(),
    );
    file.extend(BUILD.to_le_bytes());
    file.extend(slots.to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file.resize(table_end, 0);
    let mut buckets = vec![Vec::new(); slots as usize];
    for (key, value) in entries {
        let bucket: &mut Vec<u8> = &mut buckets[slot_of(key, slots)];
        bucket.extend((key.len() as u32).to_le_bytes());
        bucket.extend(key.as_bytes());
        bucket.extend(span(file.len(), value));
        file.extend(*value);
    }
    for (slot, bucket) in buckets.iter().enumerate() {
        let span = span(file.len(), bucket);
        file[HEADER + slot * SPAN..][..SPAN].copy_from_slice(&span);
        file.extend(bucket);
    }
    file
}

impl Store {
    /// `None` for a file that is missing, or that another build wrote.
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        Self::over(file.metadata().ok()?.len(), Backing::File(Mutex::new(file))).ok()
    }

    pub fn in_memory(bytes: Vec<u8>) -> Result<Self, Damaged> {
        Self::over(bytes.len() as u64, Backing::Memory(bytes))
    }

    fn over(size: u64, backing: Backing) -> Result<Self, Damaged> {
        let mut store = Self { backing, size, slots: 0 };
        let header = store.read(0, HEADER as u64)?;
        store.slots = number(&header[8..12]) as u32;
        let is_sound =
            number(&header[..8]) == BUILD && number(&header[12..]) == u64::from(crc32fast::hash(&header[..12]));
        if is_sound && store.slots > 0 { Ok(store) } else { Err(Damaged) }
    }

    fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>, Damaged> {
        let end = offset.checked_add(length).filter(|end| *end <= self.size).ok_or(Damaged)?;
        match &self.backing {
            Backing::Memory(bytes) => Ok(bytes[offset as usize..end as usize].to_vec()),
            Backing::File(file) => {
                let mut file = parallel::lock(file);
                let mut bytes = vec![0; length as usize];
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).map_err(|_| Damaged)?;
                Ok(bytes)
            }
        }
    }

    fn follow(&self, span: &[u8]) -> Result<Vec<u8>, Damaged> {
        let offset = number(&span[..8]);
        let bytes = self.read(offset, number(&span[8..12]))?;
        if u64::from(checksum(offset, &bytes)) == number(&span[12..]) { Ok(bytes) } else { Err(Damaged) }
    }

    pub fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Damaged> {
        let bucket = self.follow(&self.read((HEADER + slot_of(key, self.slots) * SPAN) as u64, SPAN as u64)?)?;
        let mut rest = &bucket[..];
        while let Some((length, after)) = rest.split_at_checked(4) {
            let (found, after) = after.split_at_checked(number(length) as usize).ok_or(Damaged)?;
            let (span, after) = after.split_at_checked(SPAN).ok_or(Damaged)?;
            if found == key.as_bytes() {
                return self.follow(span).map(Some);
            }
            rest = after;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_is_noticed_and_never_misread() {
        let entries: Vec<_> =
            (0..20).map(|number| (format!("key{number}"), format!("value{number}").into_bytes())).collect();
        let sound = build(&entries.iter().map(|(key, value)| (key.into(), &value[..])).collect::<Vec<_>>());
        for position in 0..sound.len() {
            let mut bytes = sound.clone();
            bytes[position] ^= 0x10;
            let Ok(store) = Store::in_memory(bytes) else { continue };
            let found: Vec<_> = entries
                .iter()
                .map(|(key, value)| store.get(key).map(|read| assert_eq!(read.as_ref(), Some(value))))
                .collect();
            let unused_slot = (HEADER..HEADER + store.slots as usize * SPAN).contains(&position);
            assert!(found.iter().any(Result::is_err) || unused_slot, "byte {position}");
        }
    }
}
