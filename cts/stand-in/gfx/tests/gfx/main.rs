//! The interpreter, on what AMD's assembler makes of a few lines. What AMD's compiler writes is
//! tested on the rig `hip-rocm`.

mod arithmetic;
mod assembler;
mod bench;
mod faults;
mod lanes;
mod memory;
mod scheduling;
