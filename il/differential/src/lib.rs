//! Runs one OpenCL C kernel through the translator and on OpenCL drivers, to compare the results.
//!
//! ```no_run
//! use unirt_differential::{Argument, Launch, Optimization, Target, compile};
//!
//! let source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
//! let spirv = compile(source, Optimization::O2)?;
//! let launch = Launch::new("twice", 3, vec![Argument::buffer(&[1, 2, 3])]);
//! let ours = Target::NativeCpu.build(&spirv)?.run(&launch)?;
//! assert_eq!(ours, Target::Intel.build(&spirv)?.run(&launch)?);
//! assert_eq!(ours[0].to_vec::<i32>(), [2, 4, 6]);
//! # anyhow::Ok(())
//! ```

#[macro_use]
mod target;

mod compile;
mod gpu;
mod program;

pub use compile::{Optimization, compile};
pub use program::{Argument, Bytes, Launch, Program};
pub use target::{Target, on_each_rocm, on_rocm, run_test};
