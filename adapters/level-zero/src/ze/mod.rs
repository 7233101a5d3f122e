//! Calling the loader: its functions, and the shapes that their calls share.

use std::{ffi::*, ops::BitOr};

use unirt_runtime::{
    prelude::*,
    support::library::{self, Layout},
};

pub use unirt_level_zero_sys::*;
functions!(unirt_runtime::table);

const LOADER: &str = if cfg!(windows) { "ze_loader.dll" } else { "libze_loader.so.1" };

static TABLE: OnceLock<Table> = OnceLock::new();

/// Calls a function, and gives its code. An optional one is written `f?(…)`.
macro_rules! code {
    ($name:ident($($argument:expr),* $(,)?)) => {
        code!(@ Some($crate::ze::table().$name), $($argument),*)
    };
    ($name:ident?($($argument:expr),* $(,)?)) => {
        code!(@ $crate::ze::table().$name, $($argument),*)
    };
    (@ $function:expr, $($argument:expr),*) => {
        match $function {
            _ if $crate::layer::has_ended() => $crate::ze::ZE_RESULT_ERROR_UNINITIALIZED,
            Some(function) => function($($argument),*),
            None => $crate::ze::ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
        }
    };
}

/// Likewise, and turns the code into a `Result`.
macro_rules! ze {
    ($name:ident $($call:tt)+) => { $crate::ze::check(stringify!($name), code!($name $($call)+)) };
}

/// Likewise, for a function that tells whether something has finished.
macro_rules! ready {
    ($name:ident $($call:tt)+) => {
        match code!($name $($call)+) {
            $crate::ze::ZE_RESULT_NOT_READY => Ok(false),
            code => $crate::ze::check(stringify!($name), code).map(|()| true),
        }
    };
}

/// A structure with its `stype`, these fields, and zero in the rest.
macro_rules! tagged {
    ($type:ident: $stype:ident $(, $field:ident: $value:expr)* $(,)?) => {{
        #[allow(clippy::needless_update, reason = "some uses name every field")]
        let structure = $type { stype: $stype, $($field: $value,)* ..Default::default() };
        structure
    }};
}

// They use those macros.
mod codes;
mod object;

pub use self::{
    codes::check,
    object::{Kind, Object},
};

/// Whether the process has the loader already.
pub fn is_loaded() -> bool {
    library::already_loaded(&library::loaded(), &[LOADER]).is_some()
}

/// Opens the loader, or says why not.
pub fn load() -> Result<(), String> {
    let layout = Layout { drivers: &["/run/opengl-driver/lib"], ..Layout::default() };
    let table = library::search(&layout, &[LOADER], |file| {
        Table::of(Box::leak(Box::new(library::open(file)?)))
            .map_err(|name| format!("{file:?} has no {name}"))
    });
    let advice = "install the Level Zero loader (Debian: libze1; conda-forge: level-zero)";
    let table = table.map_err(|why| format!("{why}; {advice}"))?;
    TABLE.get_or_init(|| table);
    Ok(())
}

#[inline]
pub fn table() -> &'static Table {
    TABLE.get().expect("every object comes from a platform, and those from the loader")
}

/// Gets a list in two calls: for its length, then for its items, which start out as `blank`.
pub fn list<T: Clone, N: Copy + Default + TryInto<usize>>(
    blank: T,
    get: impl Fn(*mut N, *mut T) -> Result,
) -> Result<Vec<T>> {
    let mut count = N::default();
    get(&raw mut count, ptr::null_mut())?;
    let mut items = vec![blank; count.try_into().unwrap_or(0)];
    if !items.is_empty() {
        get(&raw mut count, items.as_mut_ptr())?;
        items.truncate(count.try_into().unwrap_or(0));
    }
    Ok(items)
}

/// UR's flags for those of the driver, by a table of pairs.
pub fn translate_flags<F: Copy + Default + BitOr<Output = F>>(flags: u32, pairs: &[(u32, F)]) -> F {
    pairs.iter().filter(|pair| flags & pair.0 != 0).fold(F::default(), |all, pair| all | pair.1)
}

/// A version as `ZE_MAKE_VERSION` packs it, as (major, minor).
pub fn version(packed: u32) -> (u32, u32) {
    (packed >> 16, packed & 0xffff)
}
