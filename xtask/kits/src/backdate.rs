//! Makes libraries that were built for a newer glibc load on Debian 12's.
//!
//! All that they want of the newer one is other versions of old functions, such as `fmod`, and
//! C23's `strtol` and `scanf`, which also read binary numbers. So their imports are pointed at the
//! first versions. A library that needs a new function still fails to load, and names it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use object::elf::{FileHeader64, SHT_DYNSYM};
use object::read::elf::{FileHeader, Sym};
use object::{LittleEndian, U32};

/// Debian 12 has glibc 2.36.
const NEWEST_MINOR: u32 = 36;
const FIRST_VERSION: &[u8] = b"GLIBC_2.2.5";
const C23_PREFIX: &[u8] = b"__isoc23_";

/// Backdates every library below `folder`.
pub(crate) fn libraries_in(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            libraries_in(&path)?;
        } else if entry.file_type()?.is_file()
            && entry.file_name().to_string_lossy().contains(".so")
        {
            library(&path).with_context(|| format!("cannot backdate {}", path.display()))?;
        }
    }
    Ok(())
}

fn library(path: &Path) -> Result<()> {
    let mut file = fs::read(path)?;
    if !file.starts_with(&object::elf::ELFMAG) {
        return Ok(());
    }
    for (offset, value) in changes(&file)? {
        file[offset..][..4].copy_from_slice(&value.to_le_bytes());
    }
    Ok(fs::write(path, file)?)
}

/// The fields to change, each as its offset in `file` and its new value.
fn changes(file: &[u8]) -> Result<Vec<(usize, u32)>> {
    let endian = LittleEndian;
    let offset_of = |field: &U32<LittleEndian>| (&raw const *field).addr() - file.as_ptr().addr();
    let sections = FileHeader64::<LittleEndian>::parse(file)?.sections(endian, file)?;
    let symbols = sections.symbols(endian, file, SHT_DYNSYM)?;
    let strings = symbols.strings();
    let mut changes = Vec::new();

    for symbol in symbols.iter().filter(|symbol| symbol.is_undefined(endian)) {
        if symbol.name(endian, strings)?.starts_with(C23_PREFIX) {
            let plain_name = symbol.st_name(endian) + C23_PREFIX.len() as u32;
            changes.push((offset_of(&symbol.st_name), plain_name));
        }
    }

    let Some((needs, _)) = sections.gnu_verneed(endian, file)? else { return Ok(changes) };
    let mut versions = Vec::new();
    for need in needs {
        for version in need?.1 {
            let version = version?;
            versions.push((version.name(endian, strings)?, version));
        }
    }
    let first = versions.iter().find(|(name, _)| *name == FIRST_VERSION);
    for (_, version) in versions.iter().filter(|(name, _)| is_too_new(name)) {
        let (_, first) = first.context("it imports nothing from the first glibc")?;
        changes.push((offset_of(&version.vna_name), first.vna_name.get(endian)));
        changes.push((offset_of(&version.vna_hash), first.vna_hash.get(endian)));
    }
    Ok(changes)
}

fn is_too_new(version: &[u8]) -> bool {
    let minor = str::from_utf8(version).ok().and_then(|name| name.strip_prefix("GLIBC_2."));
    minor.and_then(|minor| minor.parse::<u32>().ok()).is_some_and(|minor| minor > NEWEST_MINOR)
}
