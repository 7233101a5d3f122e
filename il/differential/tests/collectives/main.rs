//! Collectives, votes and shuffles over whole warps and short ones give the same results on
//! GPUs as on Intel's OpenCL with sub-groups of that width.

use anyhow::{Result, bail};
use unirt_differential::{Argument, Launch, Optimization, Target, compile, on_rocm};

/// At least as many as the kernel has results for each work-item.
const ROWS: usize = 40;

/// Each width of sub-group, with the targets that have it.
type Targets<'a> = [(usize, &'a [Target]); 2];

const SIMULATED: Targets =
    [(32, &[Target::Gpu("sm_90"), Target::Gpu("gfx1100")]), (64, &[Target::Gpu("gfx90a")])];
const ROCM: Targets = [(32, &[Target::Gfx1100]), (64, &[Target::Gfx942])];

/// Each type, with its size.
fn compare(types: &[(&str, usize)], targets: Targets) -> Result<()> {
    for (width, targets) in targets {
        for &(ty, size) in types {
            let source = format!("#define T {ty}\n#define WIDTH {width}\n");
            let spirv = compile(&(source + include_str!("kernel.cl")), Optimization::O2)?;
            let intel = Target::Intel.build(&spirv)?;
            for &target in targets {
                let ours = target.build(&spirv)?;
                for group in [1, 2, 31, 32, 33, 63, 64, 65, 100, 128, 255] {
                    let out = vec![Argument::buffer(&vec![0_u8; ROWS * 2 * group * size])];
                    let launch =
                        Launch { local: vec![group], ..Launch::new("collectives", 2 * group, out) };
                    let (ours, theirs) = (ours.run(&launch)?, intel.run(&launch)?);
                    let pairs = ours[0].0.chunks(size).zip(theirs[0].0.chunks(size));
                    let wrong = pairs.enumerate().find(|(_, (ours, theirs))| ours != theirs);
                    if let Some((at, (ours, theirs))) = wrong {
                        let (result, item) = (at / (2 * group), at % (2 * group));
                        bail!(
                            "on {target:?}, in groups of {group}, result {result} of item {item} \
                             is the {ty} {ours:x?}, not {theirs:x?}"
                        );
                    }
                }
            }
        }
    }
    Ok(())
}

#[test]
fn collectives_of_longs_agree() -> Result<()> {
    compare(&[("long", 8)], SIMULATED)
}

#[test]
#[ignore = "nightly"]
fn collectives_of_other_types_agree() -> Result<()> {
    compare(&[("uint", 4), ("double", 8)], SIMULATED)
}

#[test]
#[ignore = "nightly"]
fn collectives_agree_in_amds_machine_code() -> Result<()> {
    on_rocm("collectives_agree_in_amds_machine_code", || {
        compare(&[("long", 8), ("uint", 4), ("double", 8)], ROCM)
    })
}
