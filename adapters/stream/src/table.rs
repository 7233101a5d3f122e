//! The macros with which a vendor's crate calls its functions.

use unirt_runtime::Error;

/// Lets [`call!`](crate::call) treat a required function as it does an optional one, for which
/// `Option`'s own method of this name is chosen.
pub trait Required: Sized {
    /// The function, which is always there.
    fn ok_or_else(self, _: impl FnOnce() -> Error) -> Result<Self, Error> {
        Ok(self)
    }
}

impl<Function> Required for Function {}

/// The error for an optional function that is not there.
#[cold]
pub fn absent(name: &str) -> Error {
    error!(ERROR_UNSUPPORTED_FEATURE, "the driver has no {name}")
}

/// Whether `$api.table` has all of these optional functions.
#[macro_export]
macro_rules! has {
    ($api:ident: $($name:ident)+) => { $($api.table.$name.is_some())&&+ };
}

/// Calls a function of `$api.table`, and has `$api.check` turn its code into a `Result`.
///
/// - `api.f(x)` gives `()`.
/// - `api.f(_, x)` and `api.f(x, _)` give what `f` wrote through the parameter at `_`.
/// - `api.f(x) or CODE` gives whether it succeeded, where `CODE` is no error.
///
/// For the methods of [`Api`](crate::Api) alone, whose callers vouch for the arguments.
#[macro_export]
#[allow(clippy::macro_metavars_in_unsafe, reason = "every use is a call of a C function")]
macro_rules! call {
    ($api:ident.$name:ident(_ $(, $argument:expr)*)) => {{
        let mut out = Default::default();
        $crate::call!($api.$name(&raw mut out $(, $argument)*)).map(|()| out)
    }};
    ($api:ident.$name:ident($first:expr, _)) => {{
        let mut out = Default::default();
        $crate::call!($api.$name($first, &raw mut out)).map(|()| out)
    }};
    ($api:ident.$name:ident($($argument:expr),*) $(or $harmless:ident)?) => {{
        #[allow(unused_imports, reason = "an optional function does not need it")]
        use $crate::Required as _;
        match $api.table.$name.ok_or_else(|| $crate::absent(stringify!($name))) {
            Ok(function) => {
                // SAFETY: the contract of `Api`.
                let code = unsafe { function($($argument),*) };
                $crate::call!(@check $api $name code $($harmless)?)
            }
            Err(absent) => Err(absent),
        }
    }};
    (@check $api:ident $name:ident $code:ident) => { $api.check(stringify!($name), $code) };
    (@check $api:ident $name:ident $code:ident $harmless:ident) => {
        if $code == $harmless { Ok(false) } else { $crate::call!(@check $api $name $code).map(|()| true) }
    };
}
