//! A GLSL kernel and a WGSL kernel run on a Vulkan device. Their result then travels to a device of
//! another adapter, where an OpenCL C kernel counts it into a histogram.

use unirt::{Buffer, Device, Program, Queue};

const GLSL: &[u8] = include_bytes!("kernels/squares.spv");
const WGSL: &[u8] = include_bytes!("kernels/differences.spv");
const OPENCL_C: &[u8] = include_bytes!("kernels/pipeline.spv");

const N: usize = 4096;
const BINS: usize = 2 * N;

fn main() -> unirt::Result<()> {
    let vulkan = Queue::new(&Device::preferred_for(GLSL)?)?;
    let squares = Program::new(vulkan.context(), GLSL)?.kernel("main")?;
    let differences = Program::new(vulkan.context(), WGSL)?.kernel("differences")?;
    let mut values = Buffer::<u32>::zeroed(&vulkan, N)?;
    let mut steps = Buffer::<u32>::zeroed(&vulkan, N)?;

    // A shader's bindings come first, and then its push constants.
    // SAFETY: each work-item writes its own element.
    unsafe { vulkan.launch(&squares, N, (&mut values, 7_u32)) }?;
    // SAFETY: each work-item reads within `values`, and writes its own element of `steps`.
    unsafe { vulkan.launch(&differences, N, (&values, &mut steps)) }?;

    let other = Queue::new(&Device::preferred_for(OPENCL_C)?)?;
    let histogram = Program::new(other.context(), OPENCL_C)?.kernel("histogram")?;
    let mut arrived = Buffer::<u32>::zeroed(&other, N)?;
    let mut bins = Buffer::<u32>::zeroed(&other, BINS)?;
    vulkan.send(&steps, &other, &mut arrived)?;
    // SAFETY: each work-item reads its own element, and atomically adds to one of `BINS` bins.
    unsafe { other.launch(&histogram, N, (&arrived, &mut bins, BINS as u32)) }?;

    assert!(vulkan.to_vec(&values)?.into_iter().eq((0..N as u32).map(|i| i * i + 7)));
    // Squares lie the odd numbers apart, and the last step is 0.
    let expected = (0..BINS).map(|step| u32::from(step == 0 || step % 2 == 1 && step < BINS - 1));
    assert!(other.to_vec(&bins)?.into_iter().eq(expected));
    println!("ok shaders from {} to {}", vulkan.device(), other.device());
    Ok(())
}
