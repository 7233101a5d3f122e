//! Reads a code object, which is an ELF shared library, and lays it out in memory.

use std::ffi::{CStr, CString};

use libc::{Elf64_Ehdr, Elf64_Phdr, Elf64_Rela, Elf64_Shdr, Elf64_Sym};

use crate::abi::{Error, Status};

const MAGIC: &[u8] = b"\x7fELF\x02\x01";
const EM_AMDGPU: u16 = 224;
const EF_AMDGPU_MACH: u32 = 0xff;
const SHT_RELA: u32 = 4;
const SHT_DYNSYM: u32 = 11;
const STT_OBJECT: u8 = 1;
const SHN_UNDEF: u16 = 0;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

const INVALID: Error = Error::INVALID_CODE_OBJECT;

/// An ELF structure.
///
/// # Safety
/// It holds only integers, so any bytes are a value of it.
unsafe trait Record: Copy {}

macro_rules! records {
    ($($record:ty)*) => {$(
        // SAFETY: it holds only integers.
        unsafe impl Record for $record {}
    )*};
}
records!(Elf64_Ehdr Elf64_Phdr Elf64_Shdr Elf64_Sym Elf64_Rela);

fn bytes(file: &[u8], offset: u64, size: u64) -> Result<&[u8], Error> {
    file.get(offset as usize..).and_then(|rest| rest.get(..size as usize)).ok_or(INVALID)
}

fn records<T: Record>(file: &[u8], offset: u64, count: u64) -> Result<Vec<T>, Error> {
    let table = bytes(file, offset, count * size_of::<T>() as u64)?;
    // SAFETY: each chunk has the size of a `T`, and any bytes are one.
    let read = |chunk: &[u8]| unsafe { chunk.as_ptr().cast::<T>().read_unaligned() };
    Ok(table.chunks_exact(size_of::<T>()).map(read).collect())
}

/// A variable, or a kernel's descriptor, whose name ends in `.kd`.
pub struct Symbol {
    pub name: CString,
    pub address: u64,
    pub size: u64,
}

pub struct CodeObject<'a> {
    file: &'a [u8],
    /// The GPU that it is for.
    pub machine: u32,
    segments: Vec<Elf64_Phdr>,
    sections: Vec<Elf64_Shdr>,
}

impl<'a> CodeObject<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, Error> {
        let header: Elf64_Ehdr = records(file, 0, 1)?[0];
        INVALID.unless(file.starts_with(MAGIC) && header.e_machine == EM_AMDGPU)?;
        let mut segments: Vec<Elf64_Phdr> = records(file, header.e_phoff, header.e_phnum.into())?;
        segments.retain(|segment| segment.p_type == libc::PT_LOAD);
        let sections = records(file, header.e_shoff, header.e_shnum.into())?;
        Ok(Self { file, machine: header.e_flags & EF_AMDGPU_MACH, segments, sections })
    }

    /// How much memory it takes.
    pub fn size(&self) -> u64 {
        self.segments.iter().map(|it| it.p_vaddr.saturating_add(it.p_memsz)).max().unwrap_or(0)
    }

    /// Copies it into `image`, which holds zeros, and relocates it for there.
    pub fn load(&self, image: &mut [u8]) -> Status {
        let base = image.as_ptr() as u64;
        let mut write = |offset: u64, bytes: &[u8]| {
            let place = image.get_mut(offset as usize..).and_then(|it| it.get_mut(..bytes.len()));
            place.map(|place| place.copy_from_slice(bytes)).ok_or(INVALID)
        };
        for segment in &self.segments {
            write(segment.p_vaddr, bytes(self.file, segment.p_offset, segment.p_filesz)?)?;
        }
        for section in self.sections_of_type(SHT_RELA) {
            let symbols: Vec<Elf64_Sym> = self.entries(self.linked(section)?)?;
            for relocation in self.entries::<Elf64_Rela>(section)? {
                let offset = match relocation.r_info as u32 {
                    R_AMDGPU_RELATIVE64 => 0,
                    R_AMDGPU_ABS64 => {
                        let symbol =
                            symbols.get((relocation.r_info >> 32) as usize).ok_or(INVALID)?;
                        Error::VARIABLE_UNDEFINED.unless(symbol.st_shndx != SHN_UNDEF)?;
                        symbol.st_value
                    }
                    _ => return Err(INVALID),
                };
                let address = base.wrapping_add(offset).wrapping_add_signed(relocation.r_addend);
                write(relocation.r_offset, &address.to_le_bytes())?;
            }
        }
        Ok(())
    }

    /// What it defines, once it is loaded at `base`.
    pub fn symbols(&self, base: u64) -> Result<Vec<Symbol>, Error> {
        let Some(table) = self.sections_of_type(SHT_DYNSYM).next() else { return Ok(Vec::new()) };
        let names = self.linked(table)?;
        let names = bytes(self.file, names.sh_offset, names.sh_size)?;
        let mut entries: Vec<Elf64_Sym> = self.entries(table)?;
        entries.retain(|entry| entry.st_info & 0xf == STT_OBJECT && entry.st_shndx != SHN_UNDEF);
        let symbol = |entry: Elf64_Sym| {
            let name = CStr::from_bytes_until_nul(names.get(entry.st_name as usize..)?).ok()?;
            let is_inside = entry.st_value.checked_add(entry.st_size)? <= self.size();
            let address = is_inside.then(|| base + entry.st_value)?;
            Some(Symbol { name: name.into(), address, size: entry.st_size })
        };
        entries.into_iter().map(|entry| symbol(entry).ok_or(INVALID)).collect()
    }

    fn sections_of_type(&self, kind: u32) -> impl Iterator<Item = &Elf64_Shdr> {
        self.sections.iter().filter(move |section| section.sh_type == kind)
    }

    fn linked(&self, section: &Elf64_Shdr) -> Result<&Elf64_Shdr, Error> {
        self.sections.get(section.sh_link as usize).ok_or(INVALID)
    }

    fn entries<T: Record>(&self, section: &Elf64_Shdr) -> Result<Vec<T>, Error> {
        records(self.file, section.sh_offset, section.sh_size / size_of::<T>() as u64)
    }
}
