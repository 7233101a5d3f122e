//! The short cuts that the translator takes for whole rows of work-items give the same results as
//! Intel's OpenCL, wherever in a row a bound lies or an index wraps.

use std::{sync::mpsc, thread, time::Duration};

use anyhow::{Context, Result, ensure};
use unirt_differential::{Argument, Launch, Optimization, Target, compile};

const KERNELS: [&str; 7] =
    ["guards", "clamps", "strides", "wrapping_strides", "rounded", "histogram", "fields"];

/// The short cuts for loops need their tests at the top, where SYCL's compiler leaves them.
fn module(ty: &str) -> Result<Vec<u8>> {
    compile(&format!("#define T {ty}\n{}", include_str!("kernel.cl")), Optimization::Sycl)
}

#[test]
fn guards_clamps_and_strides_agree_at_every_edge() -> Result<()> {
    let input = Vec::from_iter((0..4096_u32).map(|index| index.wrapping_mul(0x9e37_79b9)));
    let wraps = [1 << 31, 1 << 32, 1 << 63, 0].map(|at: u64| at.wrapping_sub(101));
    for ty in ["int", "uint", "long", "ulong"] {
        let spirv = module(ty)?;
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

#[test]
fn an_item_releases_a_lock_before_the_next_waits_for_it() -> Result<()> {
    let spirv = module("int")?;
    for (kernel, terms) in
        [("lock_in_strides", 500), ("lock_behind_guard", 3 * 192), ("lock_after_barrier", 500)]
    {
        let buffers = [Argument::buffer(&[1_u32, 0]), Argument::buffer(&[1_u32; 4096])];
        let arguments = buffers.into_iter().chain([3_u64, 500].map(Argument::value)).collect();
        let launch = Launch { local: vec![48], ..Launch::new(kernel, 192, arguments) };
        let ((sender, results), spirv) = (mpsc::channel(), spirv.clone());
        thread::spawn(move || {
            sender.send(Target::NativeCpu.build(&spirv).and_then(|program| program.run(&launch)))
        });
        let ended = results.recv_timeout(Duration::from_secs(120));
        let buffers = ended.with_context(|| format!("{kernel} does not end"))??;
        assert_eq!(buffers[0].to_vec::<u32>(), [1, terms], "{kernel}");
    }
    Ok(())
}
