//! Computes y = a * x + y on every device.

use unirt::{Buffer, Device, Program, Queue};

const N: usize = 1 << 16;

fn main() -> unirt::Result<()> {
    let numbers = Vec::from_iter((0..N).map(|i| i as f32));
    let expected = Vec::from_iter(numbers.iter().map(|x| 2.0 * x + 1.0));

    for device in Device::all()? {
        if !device.properties().has_spirv {
            println!("skipped {device}, which takes no kernel SPIR-V");
            continue;
        }
        let queue = Queue::new(&device)?;
        let program = Program::new(queue.context(), include_bytes!("kernels/saxpy.spv"))?;
        let saxpy = program.kernel("saxpy")?;
        let x = Buffer::from_slice(&queue, &numbers)?;
        let mut y = Buffer::filled(&queue, 1.0_f32, N)?;

        // SAFETY: each work-item reads its element of `x`, and updates its element of `y`.
        unsafe { queue.launch(&saxpy, N, (2.0_f32, &x, &mut y)) }?;

        assert!(queue.to_vec(&y)? == expected, "wrong result on {device}");
        println!("ok saxpy on {device}");
    }
    Ok(())
}
