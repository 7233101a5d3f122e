//! The macros with which both loader libraries export entry points.
//!
//! Each library exports the names of every release. A libsycl of the wrong release then loads, and
//! gets a sentence from `urLoaderInit` rather than a missing symbol from the dynamic linker.

/// Exports `$body` as `$name`, at the symbol version that libsycl binds.
macro_rules! export {
    ($name:ident($($($param:ident: $type:ty),+);*) = $body:path) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($($param: $type),+),*) -> Status {
            // SAFETY: the caller keeps the entry point's contract.
            unsafe { $body($($($param),+),*) }
        }
        #[cfg(target_os = "linux")]
        std::arch::global_asm!(concat!(
            ".symver ", stringify!($name), ", ", stringify!($name), "@@@LIBUR_LOADER_0.12"
        ));
    };
}

/// Hands each entry point of a list to the library's `export_one!`.
macro_rules! export_list {
    ($($name:ident($($params:tt)*))*) => { $(export_one!($name($($params)*));)* };
    ($($field:ident: $table:ident = $c:ident, $getter:ident { $($functions:tt)* })*) => {
        $(export_list!($($functions)*);)*
    };
}

/// Exports every entry point of 2026.x through `export_one!`, which leaves `urLoaderInit` to this
/// macro, for a library that serves the releases in `$served`.
macro_rules! export_library {
    ($served:expr) => {
        free_parameter_names!();
        with_entry_points!(export_list);
        with_loader_entry_points!(export_list);
        with_removed_entry_points!(export_list);

        export!(urLoaderInit(flags: DeviceInitFlags; config: LoaderConfigHandle) = init);

        unsafe fn init(flags: DeviceInitFlags, config: LoaderConfigHandle) -> Status {
            match unirt_loader::admit_host($served) {
                // SAFETY: the caller keeps the entry point's contract.
                Status::SUCCESS => unsafe { unirt_loader::urLoaderInit(flags, config) },
                refusal => refusal,
            }
        }
    };
}
