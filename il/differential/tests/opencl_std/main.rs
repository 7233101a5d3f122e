//! Each function of `OpenCL.std`, at its edge values and at random ones, through the translator and
//! on Intel's driver.

mod cases;
mod number;

use std::{env, process::Command};

use anyhow::{Result, ensure};
use cases::{Case, cases};
use number::Number::{self, *};
use unirt_differential::{
    Argument, Bytes, Launch, Optimization, Target, compile, on_each_rocm, on_rocm, run_test,
};

/// The size of a work-group. It is odd, so that both a vectorised loop and its remainder run.
const GROUP: usize = 75;

const FLOATS: [Number; 3] = [Float(16), Float(32), Float(64)];

fn integers() -> impl Iterator<Item = Number> {
    [8, 16, 32, 64].into_iter().flat_map(|bits| [Signed(bits), Unsigned(bits)])
}

/// A kernel whose second dimension chooses the case. Each has a row of 8 bytes for each input.
fn source(ty: Number, cases: &[Case], target: Target) -> String {
    let arm = |(index, case): (usize, &Case)| {
        let reference = case.reference.as_ref().filter(|_| target == Target::Intel);
        let (result, expression) = (case.result.name(), reference.unwrap_or(&case.expression));
        format!("case {index}: {{ INPUTS ((global {result} *)row)[i] = {expression}; }} break;\n")
    };
    let [signed, unsigned] = [Signed, Unsigned].map(|kind| kind(ty.bits()).name());
    let types = format!("#define T {}\n#define S {signed}\n#define U {unsigned}\n", ty.name());
    let arms: String = cases.iter().enumerate().map(arm).collect();
    types + &include_str!("kernel.cl").replace("CASES", &arms)
}

/// `[x, y, z, n]`: every pair of edge values, then so many random ones at least.
fn inputs(ty: Number, random: usize) -> Vec<[u64; 4]> {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state ^ state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
    };
    let sizes = [0, 1, 2, 3, 4, 7, 24, 127, 150, 1075, (1 << 24) + 1, i32::MAX];
    let ints: Vec<_> = sizes.into_iter().flat_map(|n| [n, -n]).chain([i32::MIN]).collect();
    let (edges, mut inputs) = (ty.edges(), Vec::new());
    for &x in &edges {
        for (&y, &n) in edges.iter().zip(ints.iter().cycle()) {
            inputs.push([x, y, edges[next() as usize % edges.len()], n as u64]);
        }
    }
    for index in inputs.len()..(inputs.len() + random).next_multiple_of(GROUP) {
        let [x, y, z] = [1, 2, 4].map(|bit| ty.random(next(), index & bit == 0));
        inputs.push([x, y, z, (next() % 41).wrapping_sub(20)]);
    }
    inputs
}

/// The results of each case, for each input.
fn run(ty: Number, cases: &[Case], inputs: &[[u64; 4]], target: Target) -> Result<Vec<Vec<u64>>> {
    let column = |(index, ty): (usize, Number)| {
        let bytes = |input: &[u64; 4]| input[index].to_le_bytes().into_iter().take(size(ty));
        Argument::Buffer(Bytes(inputs.iter().flat_map(bytes).collect()))
    };
    let mut arguments: Vec<_> =
        [ty, ty, ty, Signed(32)].into_iter().enumerate().map(column).collect();
    arguments.push(Argument::buffer(&vec![0_u64; cases.len() * inputs.len()]));
    let launch = Launch {
        global: vec![inputs.len(), cases.len()],
        local: vec![GROUP, 1],
        ..Launch::new("cases", 0, arguments)
    };
    let spirv = compile(&source(ty, cases, target), Optimization::O2)?;
    let buffers = target.build(&spirv)?.run(&launch)?;
    let read = |(case, row): (&Case, &[u8])| {
        let value = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
        row.chunks(size(case.result)).take(inputs.len()).map(value).collect()
    };
    Ok(cases.iter().zip(buffers[4].0.chunks(8 * inputs.len())).map(read).collect())
}

fn size(ty: Number) -> usize {
    ty.bits() as usize / 8
}

fn compare(ty: Number, random: usize, targets: &[Target]) -> Result<()> {
    let (mut cases, inputs) = (cases(ty), inputs(ty, random));
    if targets.iter().all(|target| Target::ROCM.contains(target)) {
        // OpenCL sets no bound for lgamma, and AMD's has none near its negative roots.
        for case in cases.iter_mut().filter(|case| case.expression.starts_with("lgamma")) {
            case.expression = case.expression.replace("(x", "(fabs(x)");
        }
    }
    let intels = run(ty, &cases, &inputs, Target::Intel)?;
    targets.iter().try_for_each(|&target| {
        let ours = run(ty, &cases, &inputs, target)?;
        let report = differences(ty, &cases, &inputs, [&ours, &intels]);
        ensure!(report.is_empty(), "for {} on {target:?}:{report}", ty.name());
        Ok(())
    })
}

/// A few lines for each case whose results disagree.
fn differences(
    ty: Number,
    cases: &[Case],
    inputs: &[[u64; 4]],
    [ours, intels]: [&[Vec<u64>]; 2],
) -> String {
    let mut report = String::new();
    for ((Case { expression, result, ulps, .. }, ours), intels) in
        cases.iter().zip(ours).zip(intels)
    {
        let differ = |&index: &usize| !result.agree(ours[index], intels[index], *ulps);
        let wrong: Vec<_> = (0..inputs.len()).filter(differ).collect();
        for &index in wrong.iter().step_by(wrong.len() / 3 + 1) {
            let [x, y, z] = [0, 1, 2].map(|place| ty.show(inputs[index][place]));
            let (n, count) = (inputs[index][3] as i32, wrong.len());
            let [ours, intels] = [ours[index], intels[index]].map(|bits| result.show(bits));
            report += &format!(
                "\n{expression} is {ours}, not {intels}, for x={x} y={y} z={z} n={n} (1 of {count})"
            );
        }
    }
    report
}

#[test]
fn functions_of_halves_agree() -> Result<()> {
    compare(Float(16), 4000, &Target::OURS[..3])
}

#[test]
fn functions_of_floats_agree() -> Result<()> {
    compare(Float(32), 4000, &Target::OURS[..2])
}

#[test]
fn functions_of_doubles_agree() -> Result<()> {
    compare(Float(64), 4000, &Target::OURS[..2])
}

#[test]
fn functions_of_integers_agree() -> Result<()> {
    let count = |ty| if matches!(ty, Signed(8) | Unsigned(64)) { 2 } else { 1 };
    integers().try_for_each(|ty| compare(ty, 4000, &Target::OURS[..count(ty)]))
}

#[test]
#[ignore = "slow"]
fn functions_of_integers_agree_on_every_gpu() -> Result<()> {
    integers().try_for_each(|ty| compare(ty, 4000, &Target::OURS[1..]))
}

#[test]
#[ignore = "slow"]
fn floating_point_functions_agree_at_many_random_values() -> Result<()> {
    FLOATS.into_iter().try_for_each(|ty| compare(ty, 100_000, &Target::OURS))
}

#[test]
fn functions_of_halves_and_longs_agree_on_rocm() -> Result<()> {
    on_rocm("functions_of_halves_and_longs_agree_on_rocm", || {
        compare(Unsigned(64), 1000, &[Target::Gfx1100])?;
        compare(Float(16), 1000, &[Target::Gfx942])
    })
}

#[test]
#[ignore = "slow"]
fn floating_point_functions_agree_in_amds_machine_code() -> Result<()> {
    on_each_rocm("floating_point_functions_agree_in_amds_machine_code", || {
        FLOATS.into_iter().try_for_each(|ty| compare(ty, 4000, &Target::ROCM))
    })
}

#[test]
#[ignore = "slow"]
fn functions_of_integers_agree_in_amds_machine_code() -> Result<()> {
    on_each_rocm("functions_of_integers_agree_in_amds_machine_code", || {
        integers().try_for_each(|ty| compare(ty, 4000, &Target::ROCM))
    })
}

#[test]
fn no_edge_value_meets_undefined_behaviour() -> Result<()> {
    const CC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/opencl_std/sanitize.sh");
    // The compiler is chosen once for a process, so the test starts another.
    if env::var("CC").as_deref() != Ok(CC) {
        let name = "no_edge_value_meets_undefined_behaviour";
        return run_test(name, Command::new(env::current_exe()?).env("CC", CC));
    }
    for ty in integers().chain(FLOATS) {
        run(ty, &cases(ty), &inputs(ty, 1000), Target::NativeCpu)?;
    }
    Ok(())
}
