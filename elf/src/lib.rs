//! Reads one section of an ELF file, and little else of it.

#![forbid(unsafe_code)]

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

const MAGIC: &[u8] = b"\x7fELF\x02\x01";
const HEADER_SIZE: u64 = 64;
const SECTION_HEADER_SIZE: usize = 64;
/// How much of one section is read.
const SECTION_LIMIT: u64 = 1 << 16;

/// The first 64 KiB of the first section whose name starts with `name`. It is empty if there is no
/// such section, or the file is not 64-bit little-endian ELF.
///
/// # Errors
/// If the file cannot be read, or is an ELF file that was cut short.
pub fn section(path: &Path, name: &[u8]) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(Vec::new());
    }
    let file = &File::open(path)?;
    let read = |offset, length| read(file, metadata.len(), offset, length);
    if metadata.len() < MAGIC.len() as u64 || read(0, MAGIC.len() as u64)? != MAGIC {
        return Ok(Vec::new());
    }
    let header = read(0, HEADER_SIZE)?;
    let (e_shoff, e_shnum, e_shstrndx) =
        (number(&header[40..48]), number(&header[60..62]), number(&header[62..64]));
    let table = read(e_shoff, e_shnum * SECTION_HEADER_SIZE as u64)?;
    let (entries, _) = table.as_chunks::<SECTION_HEADER_SIZE>();
    let contents = |entry: Option<&[u8; SECTION_HEADER_SIZE]>| match entry {
        Some(entry) => read(number(&entry[24..32]), number(&entry[32..40]).min(SECTION_LIMIT)),
        None => Ok(Vec::new()),
    };
    let names = contents(entries.get(e_shstrndx as usize))?;
    contents(entries.iter().find(|entry| {
        names.get(number(&entry[..4]) as usize..).is_some_and(|rest| rest.starts_with(name))
    }))
}

fn read(mut file: &File, size: u64, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    if offset.saturating_add(length) > size {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "the ELF file is cut short"));
    }
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
