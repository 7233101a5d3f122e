//! The C boundary: status codes, and pointers that the caller passes.

use std::ffi::{CStr, c_char, c_void};
use std::num::NonZeroU32;
use std::slice;

use crate::report;

/// `hsa_status_t`. The language guarantees that `Ok(())` is passed as zero.
pub type Status = Result<(), Error>;

/// Any `hsa_status_t` but success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Error(NonZeroU32);

macro_rules! errors {
    ($($name:ident = $code:literal,)*) => {
        impl Error {
            $(pub const $name: Self = Self(NonZeroU32::new($code).unwrap());)*

            /// Its name in `hsa.h`, with a NUL.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => concat!("HSA_STATUS_ERROR_", stringify!($name), "\0"),)*
                    _ => "HSA_STATUS_ERROR\0",
                }
            }
        }
    };
}

errors! {
    INVALID_ARGUMENT = 0x1001,
    INVALID_ALLOCATION = 0x1003,
    INVALID_AGENT = 0x1004,
    INVALID_QUEUE = 0x1007,
    OUT_OF_RESOURCES = 0x1008,
    INVALID_PACKET_FORMAT = 0x1009,
    RESOURCE_FREE = 0x100a,
    INCOMPATIBLE_ARGUMENTS = 0x100d,
    INVALID_CODE_OBJECT = 0x1010,
    INVALID_SYMBOL_NAME = 0x1013,
    VARIABLE_UNDEFINED = 0x1015,
    EXCEPTION = 0x1016,
}

impl Error {
    /// Fails with this error unless `condition` holds.
    pub fn unless(self, condition: bool) -> Status {
        if condition { Ok(()) } else { Err(self) }
    }
}

/// Refuses a query that the stand-in has no answer to. It says so, because ROCr would have had one.
pub fn unknown_attribute(subject: &str, attribute: u32) -> Status {
    report(format_args!("attribute {attribute:#x} of {subject} is not implemented"));
    Err(Error::INVALID_ARGUMENT)
}

/// The caller's own argument to its callback.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct UserData(usize);

/// The callback of an iteration. Any status but success ends it.
pub type Visitor<T> = extern "C" fn(T, UserData) -> Status;

/// Where the caller wants a result. Only C makes one.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn put(self, value: T) -> Status {
        Error::INVALID_ARGUMENT.unless(!self.0.is_null())?;
        // SAFETY: the caller of the exported function gave room for a `T`.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }
}

/// Where the caller wants the answer to a query, whose attribute decides the type.
#[repr(transparent)]
pub struct Answer(*mut c_void);

impl Answer {
    pub fn put<T>(self, value: T) -> Status {
        Out(self.0.cast()).put(value)
    }

    /// Gives `text` and a NUL.
    pub fn put_text(self, text: &str) -> Status {
        let mut bytes = text.bytes().chain([0]).enumerate();
        bytes.try_for_each(|(index, byte)| Out(self.0.cast::<u8>().wrapping_add(index)).put(byte))
    }
}

/// An array of the caller's, whose length is another argument. Only C makes one.
#[repr(transparent)]
pub struct Array<T>(*const T);

impl<T> Array<T> {
    pub fn first(&self, count: usize) -> &[T] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: the caller of the exported function gave `count` elements.
        unsafe { slice::from_raw_parts(self.0, count) }
    }
}

/// A string of the caller's. Only C makes one.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Result<&CStr, Error> {
        Error::INVALID_ARGUMENT.unless(!self.0.is_null())?;
        // SAFETY: the caller of the exported function gave a string that ends in a NUL.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }
}
