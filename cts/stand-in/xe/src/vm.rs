//! A GPU's address space: its page table, and reads and writes through it.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use crate::buffer::Buffer;
use crate::{Result, lock};

/// An engine has used this address, and nothing is there.
#[derive(Debug, PartialEq, Eq)]
pub struct PageFault(pub u64);

/// The size of a number in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Dword = 4,
    Qword = 8,
}

/// Memory of this process that a range of addresses leads to.
#[derive(Clone)]
pub struct Pages {
    pub host: u64,
    pub size: u64,
    /// None for the application's own memory.
    pub buffer: Option<Arc<Buffer>>,
}

impl Pages {
    fn after(&self, offset: u64) -> Self {
        Self { host: self.host + offset, size: self.size - offset, buffer: self.buffer.clone() }
    }
}

pub struct Vm {
    address_mask: u64,
    table: Mutex<BTreeMap<u64, Pages>>,
    /// A GPU ignores how the host has protected its pages, and so does this file. The driver
    /// protects shared USM while it is on the device.
    own_memory: File,
}

impl Vm {
    pub fn new(address_bits: u32) -> Result<Self> {
        Ok(Self {
            address_mask: (1 << address_bits) - 1,
            table: Mutex::default(),
            own_memory: File::options().read(true).write(true).open("/proc/self/mem")?,
        })
    }

    /// Replaces whatever a range of addresses leads to.
    pub fn bind(&self, address: u64, size: u64, pages: Option<Pages>) {
        let start = address & self.address_mask;
        let end = start.saturating_add(size);
        let mut table = lock(&self.table);
        split(&mut table, start);
        split(&mut table, end);
        while let Some((&inside, _)) = table.range(start..end).next() {
            table.remove(&inside);
        }
        table.extend(pages.map(|pages| (start, pages)));
    }

    /// The pages from `address` to the end of its binding.
    pub fn pages_at(&self, address: u64) -> Result<Pages, PageFault> {
        let address = address & self.address_mask;
        match lock(&self.table).range(..=address).next_back() {
            Some((start, pages)) if address - start < pages.size => {
                Ok(pages.after(address - start))
            }
            _ => Err(PageFault(address)),
        }
    }

    pub fn load(&self, address: u64, width: Width) -> Result<u64, PageFault> {
        self.update(address, width, |_| None)
    }

    pub fn store(&self, address: u64, width: Width, value: u64) -> Result<(), PageFault> {
        self.update(address, width, |_| Some(value)).map(drop)
    }

    /// Changes a number atomically, unless `change` gives none, and gives what it was.
    pub fn update(
        &self,
        address: u64,
        width: Width,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Result<u64, PageFault> {
        // An engine ignores the low bits of an address.
        let pages = self.pages_at(address & !(width as u64 - 1))?;
        let (Ok(old) | Err(old)) = match width {
            Width::Dword => {
                // SAFETY: the number is aligned, and so lies within the bound pages.
                let number = unsafe { AtomicU32::from_ptr(pages.host as _) };
                let change = |old: u32| change(old.into()).map(|new| new as u32);
                number.fetch_update(SeqCst, SeqCst, change).map(u64::from).map_err(u64::from)
            }
            Width::Qword => {
                // SAFETY: the number is aligned, and so lies within the bound pages.
                unsafe { AtomicU64::from_ptr(pages.host as _) }.fetch_update(SeqCst, SeqCst, change)
            }
        };
        Ok(old)
    }

    pub fn read(&self, mut address: u64, mut bytes: &mut [u8]) -> Result<(), PageFault> {
        while !bytes.is_empty() {
            let pages = self.pages_at(address)?;
            let (part, rest) = bytes.split_at_mut(bytes.len().min(pages.size as usize));
            if pages.buffer.is_some() {
                // SAFETY: the part is no longer than the pages, whose buffer is held.
                unsafe { part.as_mut_ptr().copy_from(pages.host as _, part.len()) };
            } else {
                self.own_memory.read_exact_at(part, pages.host).map_err(|_| PageFault(address))?;
            }
            address += part.len() as u64;
            bytes = rest;
        }
        Ok(())
    }

    pub fn write(&self, mut address: u64, mut bytes: &[u8]) -> Result<(), PageFault> {
        while !bytes.is_empty() {
            let pages = self.pages_at(address)?;
            let (part, rest) = bytes.split_at(bytes.len().min(pages.size as usize));
            if pages.buffer.is_some() {
                // SAFETY: the part is no longer than the pages, whose buffer is held.
                unsafe { part.as_ptr().copy_to(pages.host as _, part.len()) };
            } else {
                self.own_memory.write_all_at(part, pages.host).map_err(|_| PageFault(address))?;
            }
            address += part.len() as u64;
            bytes = rest;
        }
        Ok(())
    }
}

/// Cuts in two the binding that has `address` inside it.
fn split(table: &mut BTreeMap<u64, Pages>, address: u64) {
    if let Some((start, pages)) = table.range_mut(..address).next_back()
        && address - start < pages.size
    {
        let tail = pages.after(address - start);
        pages.size -= tail.size;
        table.insert(address, tail);
    }
}
