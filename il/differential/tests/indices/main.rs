//! The short cuts that the translator takes for whole rows of work-items give the same results as
//! Intel's OpenCL, wherever in a row a bound lies or an index wraps.

use anyhow::{Result, ensure};
use unirt_differential::{Argument, Launch, Optimization, Target, compile};

const KERNELS: [&str; 6] =
    ["guards", "clamps", "strides", "wrapping_strides", "rounded", "histogram"];

#[test]
fn guards_clamps_and_strides_agree_at_every_edge() -> Result<()> {
    let input = Vec::from_iter((0..4096_u32).map(|index| index.wrapping_mul(0x9e37_79b9)));
    let wraps = [1 << 31, 1 << 32, 1 << 63, 0].map(|at: u64| at.wrapping_sub(101));
    for ty in ["int", "uint", "long", "ulong"] {
        let source = format!("#define T {ty}\n{}", include_str!("kernel.cl"));
        let spirv = compile(&source, Optimization::O2)?;
        let (ours, intel) = (Target::NativeCpu.build(&spirv)?, Target::Intel.build(&spirv)?);
        for (kernel, group) in KERNELS.into_iter().flat_map(|name| [(name, 1), (name, 48)]) {
            for first in [0, 3].into_iter().chain(wraps) {
                for beyond in [0, 1, 47, 48, 99, 102, 191, 192, 768, 1003] {
                    let bound = first.wrapping_add(beyond);
                    let buffers = [Argument::buffer(&[1_u32; 4096]), Argument::buffer(&input)];
                    let values = [first, bound].map(Argument::value);
                    let arguments = buffers.into_iter().chain(values).collect();
                    let launch =
                        Launch { local: vec![group], ..Launch::new(kernel, 192, arguments) };
                    ensure!(
                        ours.run(&launch)? == intel.run(&launch)?,
                        "{kernel} differs for {ty} in groups of {group}, from {first} to {bound}"
                    );
                }
            }
        }
    }
    Ok(())
}
