//! What kernels print. A driver holds it back, so it must not go straight to standard output.

use std::ffi::{CStr, c_char, c_void};

use unirt_native_cpu::Loaded;

/// It comes before a module's C, and has `printf` write to a buffer of the calling thread's.
pub const PRELUDE: &str = r#"
void *open_memstream(char **, __SIZE_TYPE__ *);
int vfprintf(void *, const char *, __builtin_va_list), fclose(void *);
static __thread struct { void *stream; char *text; __SIZE_TYPE__ size; } held_output;
#define printf hold_output
static int printf(const char *format, ...) {
  if (!held_output.stream) held_output.stream = open_memstream(&held_output.text, &held_output.size);
  __builtin_va_list values;
  __builtin_va_start(values, format);
  int written = held_output.stream ? vfprintf(held_output.stream, format, values) : -1;
  __builtin_va_end(values);
  return written;
}
__attribute__((visibility("default"))) char *take_output(void) {
  if (!held_output.stream) return 0;
  fclose(held_output.stream);
  held_output.stream = 0;
  return held_output.text;
}
// Intel's driver prints a failed assertion before it aborts.
int dprintf(int, const char *, ...);
static inline void abort_with_output(void) {
  char *text = take_output();
  if (text) dprintf(2, "%s", text);
  __builtin_abort();
}
#define __builtin_abort abort_with_output
"#;

unsafe extern "C" {
    fn free(memory: *mut c_void);
}

/// What the library's kernels have printed on this thread since the last call.
pub fn take(loaded: &Loaded) -> Vec<u8> {
    // SAFETY: the prelude defines it with this type.
    let take = unsafe { loaded.library().get::<extern "C" fn() -> *mut c_char>(b"take_output\0") };
    let Some(text) = take.ok().map(|take| take()).filter(|text| !text.is_null()) else {
        return Vec::new();
    };
    // SAFETY: a closed memory stream leaves a string from `malloc`, which is now ours.
    unsafe {
        let bytes = CStr::from_ptr(text).to_bytes().to_vec();
        free(text.cast());
        bytes
    }
}
