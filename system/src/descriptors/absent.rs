//! The systems on which unirt shares no open files.

use std::{
    ffi::c_int,
    fs::File,
    io::{ErrorKind::Unsupported, Result},
};

use super::Lock;

pub fn memory_file() -> Result<File> {
    Err(Unsupported.into())
}

pub fn reopen(_: &File) -> Result<File> {
    Err(Unsupported.into())
}

pub fn lock(_: &File, _: u64, _: Lock) -> Result<()> {
    Err(Unsupported.into())
}

pub fn is_locked(_: &File, _: u64) -> Result<bool> {
    Err(Unsupported.into())
}

pub fn number(_: &File) -> Result<c_int> {
    Err(Unsupported.into())
}

pub unsafe fn adopt(_: c_int) -> Result<File> {
    Err(Unsupported.into())
}

pub enum Loan {}

impl Loan {
    pub fn new(_: File) -> Result<Self> {
        Err(Unsupported.into())
    }

    pub fn ticket(&self) -> Vec<u8> {
        match *self {}
    }
}

pub fn borrow(_: &[u8]) -> Result<File> {
    Err(Unsupported.into())
}
