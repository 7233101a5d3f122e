//! What a face needs at its C boundary: errors, and what its arguments become.

use std::ffi::{CStr, c_char};

use crate::engine;

/// A face's list of what its calls can return.
pub trait Codes: Copy {
    /// For a pointer that may not be null.
    const NULL: Self;

    /// The error of a caller that has broken a rule.
    fn because(self, why: impl Into<String>) -> Error<Self> {
        Error { code: self, broken: Some(why.into()) }
    }

    /// [`Self::because`], for `map_err`.
    fn as_cause(self) -> impl Fn(String) -> Error<Self> {
        move |why| self.because(why)
    }
}

/// A failed call.
pub struct Error<C> {
    /// What it returns.
    pub code: C,
    /// The rule that the caller broke. None for an answer that a correct caller can get.
    pub broken: Option<String>,
}

impl<C> Error<C> {
    /// Puts the rule that was broken in a call, if any was, in the ledger.
    pub fn report(&self, call: &str) {
        if let Some(why) = &self.broken {
            engine().ledger.forbidden(&format!("{call}: {why}"));
        }
    }
}

impl<C> From<C> for Error<C> {
    fn from(code: C) -> Self {
        Self { code, broken: None }
    }
}

/// Fails the call as a forbidden use, with one of the face's `error::Code`s, unless a condition
/// holds.
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "the codes are the face's")]
macro_rules! require {
    ($condition:expr, $code:ident, $($why:tt)*) => {
        if !$condition {
            return Err($crate::Codes::because(crate::error::Code::$code, format!($($why)*)));
        }
    };
}

/// An argument as a face takes it. Handles and addresses become numbers.
pub trait FromC<C> {
    /// Converts it.
    ///
    /// # Safety
    /// A pointer is null, or valid for the call.
    unsafe fn from_c(argument: C) -> Self;
}

/// Defines conversions of arguments.
#[macro_export]
macro_rules! from_c {
    ($([$($generic:tt)*] $argument:ident: $from:ty => $to:ty = $value:expr;)*) => {$(
        impl<$($generic)*> $crate::FromC<$from> for $to {
            unsafe fn from_c($argument: $from) -> Self {
                $value
            }
        }
    )*};
}

from_c! {
    [T] same: T => T = same;
    [] address: u64 => usize = address as usize;
    [T] pointer: *mut T => usize = pointer as usize;
    [T] pointer: *const T => usize = pointer as usize;
    [T, C: Codes] pointer: *mut T => Out<T, C> = Out(pointer, C::NULL);
    ['a, T] pointer: *const T => Option<&'a T> = {
        // SAFETY: the caller's promise.
        unsafe { pointer.as_ref() }
    };
    [] text: *const c_char => String = {
        // SAFETY: the caller's promise.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        text.unwrap_or_default().to_string_lossy().into_owned()
    };
}

/// Where the caller wants an answer.
pub struct Out<T, C>(*mut T, C);

impl<T, C: Codes> Out<T, C> {
    fn place(&self) -> Result<*mut T, Error<C>> {
        let null = || self.1.because("the place for the answer is null");
        (!self.0.is_null()).then_some(self.0).ok_or_else(null)
    }

    /// What the caller has left there.
    pub fn get(&self) -> Result<T, Error<C>>
    where
        T: Copy,
    {
        // SAFETY: `from_c` was promised a valid pointer.
        self.place().map(|place| unsafe { place.read_unaligned() })
    }

    /// Gives the answer that `make` gives, which is not asked if there is no place for it.
    pub fn make(self, make: impl FnOnce() -> Result<T, Error<C>>) -> Result<(), Error<C>> {
        self.place()?;
        self.offer(make()?);
        Ok(())
    }

    /// Gives an answer that the caller must take.
    pub fn put(self, value: T) -> Result<(), Error<C>> {
        self.make(|| Ok(value))
    }

    /// Gives an answer that the caller may decline.
    pub fn offer(self, value: T) {
        self.offer_with(|| value);
    }

    /// As [`Self::offer`], for an answer that is made only if it is wanted.
    pub fn offer_with(self, make: impl FnOnce() -> T) {
        if !self.0.is_null() {
            // SAFETY: `from_c` was promised a valid pointer.
            unsafe { self.0.write_unaligned(make()) };
        }
    }
}

impl<C: Codes> Out<c_char, C> {
    /// Gives as much of a text as fits, and a NUL.
    ///
    /// # Safety
    /// There is room for `capacity` characters.
    pub unsafe fn put_text(self, capacity: i32, text: &str) -> Result<(), Error<C>> {
        if capacity <= 0 {
            return Err(self.1.because("there is no room for the text"));
        }
        let place = self.place()?;
        // SAFETY: the caller's promise.
        copy_text(unsafe { std::slice::from_raw_parts_mut(place, capacity as usize) }, text);
        Ok(())
    }
}

/// Puts as much of a text as fits, and a NUL, in an array.
pub fn copy_text(to: &mut [c_char], text: &str) {
    let bytes = text.bytes().take(to.len() - 1).chain([0]);
    to.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte as c_char);
}
